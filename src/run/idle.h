/* The machine at rest, before a run. It is read in parts, to show how steady it was. */
#ifndef WT_RUN_IDLE_H
#define WT_RUN_IDLE_H

#include "meter/reading.h"

enum { WT_IDLE_PARTS = 4 };

/* Start from {0}, which is no measurement, and free it whatever happens. */
typedef struct {
    wattle_reading *so_far[WT_IDLE_PARTS]; /* from the start to the end of each part */
} wt_idle;

bool wt_idle_measure(wt_idle *idle, wattle_meter *meter, double time_s, wattle_error *error);
/* NULL if it was not measured. */
const wattle_reading *wt_idle_whole(const wt_idle *idle);
void wt_idle_free(wt_idle *idle);

/* The rest are of exactly the domains in the total of `run`, and are NAN if any is unknown. */
double wt_idle_power_w(const wt_idle *idle, const wattle_reading *run);

typedef struct {
    double least_w, most_w;
} wt_idle_range;
/* Of the parts; unknown too if they are shorter than a sensor's update. */
wt_idle_range wt_idle_power_range(const wt_idle *idle, const wattle_reading *run);

/* Warns in `run` of a counter that moves too seldom for so short a rest. */
void wt_idle_warn(const wt_idle *idle, wattle_reading *run);

#endif
