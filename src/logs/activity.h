/* When a device was at work. What counts as work is known only at a log's end, so the first and
 * last time at each level of power are kept: that answers for any threshold, in constant space. */
#ifndef WT_LOGS_ACTIVITY_H
#define WT_LOGS_ACTIVITY_H

#include <stddef.h>

/* Empty if from_s > to_s. */
typedef struct {
    double from_s, to_s;
} wt_stretch;

wt_stretch wt_no_stretch(void);
wt_stretch wt_stretch_union(wt_stretch a, wt_stretch b);

enum { WT_ACTIVITY_LEVELS = 320 };

typedef struct {
    double low_w, high_w;
    wt_stretch levels[WT_ACTIVITY_LEVELS];
} wt_activity;

/* The caller frees it; NULL when out of memory. */
wt_activity *wt_activity_new(void);
void wt_activity_add_power(wt_activity *activity, wt_stretch when, double power_w);

/* Fills in when each of some like devices worked, by its power; empty for one that never did. */
void wt_activity_judge(const wt_activity *const *devices, size_t count, wt_stretch *worked);

#endif
