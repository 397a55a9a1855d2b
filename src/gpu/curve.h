/* A quantity against the core clock: straight between its points, and level beyond them. */
#ifndef WT_GPU_CURVE_H
#define WT_GPU_CURVE_H

#include <stddef.h>

enum { WT_CURVE_POINTS = 256 };

typedef struct {
    size_t count;
    double freq_mhz[WT_CURVE_POINTS]; /* rising */
    double value[WT_CURVE_POINTS];
} wt_curve;

/* The curve must have a point. */
double wt_curve_at(const wt_curve *curve, double freq_mhz);

/* Makes measured points into a curve that never falls, with stray readings taken out and points
 * that add less than 0.3% dropped. */
void wt_curve_clean(wt_curve *curve);

/* Continues a curve past its last clock, rising in proportion to `shape`. */
void wt_curve_extend(wt_curve *curve, const wt_curve *shape);

/* A voltage curve for a GPU whose driver does not report one, from the rise of its idle power. */
wt_curve wt_voltage_from_idle(const wt_curve *idle_w);

#endif
