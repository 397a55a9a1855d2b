/* Energy from one column of a log, in constant space: readings become pieces of time, each with its
 * power, which are cut to the window and added up. */
#ifndef WT_LOGS_INTEGRAL_H
#define WT_LOGS_INTEGRAL_H

#include "meter/track.h"
#include "report/plot.h"

typedef struct {
    double from_s, to_s; /* the window; infinite where it is open */
    double max_gap_s;    /* 0 to go by the usual step */
    double origin_s;     /* where plots start */
    bool newest_first;
    bool is_local_time; /* so that daylight saving may move it by an hour */
} wt_integral_rules;

/* Start from {0}, and set `rules`. */
typedef struct {
    const wt_integral_rules *rules;
    wt_series *plot; /* may be NULL */

    wt_sum energy; /* within the window, as are the rest of this group */
    double first_s, last_s;
    size_t pieces;
    double longest_s, longest_at_s; /* of the pieces between two readings */
    size_t gaps;                    /* pauses that were left out */
    double gap_s, gap_at_s;
    size_t resets, setbacks; /* of the counter, and of the clock */
    size_t jumps;            /* of the clock, across which the time that really passed is known */
    double jump_at_s;
    double skew_s; /* the size of all setbacks and jumps together */

    size_t readings;
    wt_sum steps; /* the count and length of all pieces, in the window or not */
    bool has_previous;
    double previous_s, previous_w;
    double group_s, group_sum_w; /* the readings that share the latest stamp */
    size_t group_count;
    wt_counter counter;
    double counted_j; /* in the window or not */
    double held_j;    /* counted, and waiting for the clock to move */
} wt_integral;

/* Power at an instant; it is taken to change evenly between two. */
void wt_integral_point(wt_integral *integral, double time_s, double power_w);
/* The mean power over a stretch of time. */
void wt_integral_mean(wt_integral *integral, double from_s, double to_s, double power_w);
/* A cumulative counter. One that `may_wrap` does so as RAPL's do. */
void wt_integral_counter(wt_integral *integral, double time_s, double value_j, bool may_wrap);
/* After the last reading. If there was but one instant, it stands for `lone_s`, which may be 0. */
void wt_integral_finish(wt_integral *integral, double lone_s);

/* Whether a step is so long that the logger cannot have been running. */
bool wt_is_pause(double time_s, double usual_step_s);
/* The mean of the pieces but for the longest; 0 if there are none. */
double wt_integral_step_s(const wt_integral *integral);

#endif
