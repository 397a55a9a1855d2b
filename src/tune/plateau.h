/* Where a setting stops mattering: clocks that the cap or heat overruled, and caps that did not
 * bind. docs/tune-method.md states the rules. */
#ifndef WT_TUNE_PLATEAU_H
#define WT_TUNE_PLATEAU_H

#include "tune/sweep.h"

typedef enum {
    WT_RULE_NONE,
    WT_RULE_REPORTED, /* by actual_freq_mhz or throttled */
    WT_RULE_LEVEL,    /* power stopped rising */
    WT_RULE_STALLED,  /* the last gap alone, in which speed stopped rising */
    WT_RULE_UNBOUND   /* caps above what the workload draws */
} wt_rule;

/* The left-out points at the end of a sweep that are all one operating point. */
typedef struct {
    wt_rule rule;
    size_t first;   /* the sweep's count if there are none */
    wt_point level; /* its setting is the lowest that gives that operating point */
} wt_plateau;

/* Marks the points that are left out, which need not all be at the end. */
wt_plateau wt_plateau_find(wt_sweep *sweep);
/* The highest setting that is not left out, or 0. */
double wt_highest_fitted(const wt_sweep *sweep);

/* Most loads touch the cap for a moment, which is less than this share of the time. */
#define WT_THROTTLED_SHARE 0.05

/* Whether a point's own columns show that its clock did not hold. */
bool wt_clock_overruled(const wt_point *point);
/* What to call such a point: "cap-limited at 1410 MHz". */
wt_short_text wt_overruled_text(const wt_point *point);

#endif
