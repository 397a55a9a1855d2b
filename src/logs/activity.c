#include "logs/activity.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { LEVELS_AN_OCTAVE = 16, OCTAVES_BELOW_A_WATT = 4 };

/* Idle power wanders by less than this factor, and even light work at a low clock raises it more.
 */
static const double IDLE_SPREAD = 1.3;
/* Work starts this far up from the lowest power to the highest: above a GPU that has merely woken.
 */
static const double WORKING_SHARE = 0.25;

wt_stretch wt_no_stretch(void) {
    return (wt_stretch){INFINITY, -INFINITY};
}

wt_stretch wt_stretch_union(wt_stretch a, wt_stretch b) {
    return (wt_stretch){fmin(a.from_s, b.from_s), fmax(a.to_s, b.to_s)};
}

wt_activity *wt_activity_new(void) {
    wt_activity *activity = malloc(sizeof *activity);
    if (activity) {
        *activity = (wt_activity){.low_w = INFINITY};
        for (size_t i = 0; i < WT_ACTIVITY_LEVELS; i++) {
            activity->levels[i] = wt_no_stretch();
        }
    }
    return activity;
}

static size_t level_of(double power_w) {
    double level = LEVELS_AN_OCTAVE * (log2(power_w) + OCTAVES_BELOW_A_WATT);
    return (size_t)fmin(fmax(level, 0), WT_ACTIVITY_LEVELS - 1);
}

void wt_activity_add_power(wt_activity *activity, wt_stretch when, double power_w) {
    wt_stretch *level = &activity->levels[level_of(power_w)];
    *level = wt_stretch_union(*level, when);
    activity->low_w = fmin(activity->low_w, power_w);
    activity->high_w = fmax(activity->high_w, power_w);
}

static wt_stretch above(const wt_activity *activity, double power_w) {
    wt_stretch stretch = wt_no_stretch();
    for (size_t i = level_of(power_w); i < WT_ACTIVITY_LEVELS; i++) {
        stretch = wt_stretch_union(stretch, activity->levels[i]);
    }
    return stretch;
}

/* `low_w` and `high_w` are those of all the devices together. */
static wt_stretch judge_by_power(const wt_activity *device, double low_w, double high_w) {
    double rise_w = device->high_w - device->low_w;
    if (device->high_w > IDLE_SPREAD * device->low_w && rise_w >= 0.1 * (high_w - low_w)) {
        return above(device, device->low_w + WORKING_SHARE * rise_w);
    }
    /* Its power is steady, so it worked throughout or not at all. */
    bool outdone =
        high_w > 1.5 * device->high_w && device->high_w < low_w + WORKING_SHARE * (high_w - low_w);
    return outdone ? wt_no_stretch() : above(device, 0);
}

void wt_activity_judge(const wt_activity *const *devices, size_t count, wt_stretch *worked) {
    double low_w = INFINITY;
    double high_w = 0;
    for (size_t i = 0; i < count; i++) {
        low_w = fmin(low_w, devices[i]->low_w);
        high_w = fmax(high_w, devices[i]->high_w);
    }
    for (size_t i = 0; i < count; i++) {
        worked[i] = judge_by_power(devices[i], low_w, high_w);
    }
}
