/* Taking trials together: the repeats of a setting, and the shards of a sweep. */
#ifndef WT_TUNE_POOL_H
#define WT_TUNE_POOL_H

#include "tune/sweep.h"

/* A trial's place in a group: those of one family that agree in the other knob. */
typedef struct {
    size_t group, trial;
    wattle_knob knob;
    double setting;
} wt_entry;

/* The end of the members, in order, that have the setting of the one at `start`. */
size_t wt_setting_end(const wt_entry *members, size_t count, size_t start);

/* The members have one setting. */
wt_point wt_pool(const wt_trial *trials, const wt_entry *members, size_t count);

/* Where a clock held in at least half of its runs, the others show a hot or a weak card, and not
 * what that clock does. Removes those from the members, which are a sweep, in order, and returns
 * how many are left. */
size_t wt_drop_overruled(const wt_trial *trials, wt_entry *members, size_t count,
                         wt_omissions *omissions);

/* Shards ran on different devices, and each measured the highest setting. Scaling each so that they
 * agree there keeps the devices' differences from passing for the setting's. The members are a
 * sweep, in order. False when out of memory. */
bool wt_level_shards(wt_trial *trials, const wt_entry *members, size_t count);

#endif
