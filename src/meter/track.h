/* All that is kept of one domain's samples, in constant space. */
#ifndef WT_METER_TRACK_H
#define WT_METER_TRACK_H

#include "meter/counter.h"
#include "meter/domain.h"

#include <math.h>

/* A sum, and the time that it accounts for. */
typedef struct {
    double amount, time_s;
} wt_sum;

/* For samples that weigh the same, and so count as a second each. A missing one adds nothing. */
static inline void wt_sum_add_sample(wt_sum *sum, double value) {
    if (!isnan(value)) {
        sum->amount += value;
        sum->time_s++;
    }
}

/* Everything here only grows, so what happened in a window is the difference of two tallies. */
typedef struct {
    double awake_s, asleep_s;
    wt_sum counter, power;  /* joules */
    wt_sum freq, busy_freq; /* megahertz-seconds */
    wt_sum throttled;       /* seconds, of those not idle */
    wt_sum temperature;     /* degree-seconds */
    double stalled_s;       /* for which a counter that had been rising stood still */
    double caught_up_s;     /* of those, the ones whose energy it showed afterwards */
    size_t moves, resets, jumps;
    size_t outages;     /* spells of failed reads that have ended */
    size_t lapses;      /* gaps long enough to hide a whole lap of the counter */
    size_t implausible; /* powers that were discarded */
} wt_tally;

/* Start from {0}. */
typedef struct {
    wt_tally tally;
    wt_counter counter;
    bool started, asleep, failing, has_power;
    double sampled_s, answered_s; /* the last attempt, and the last that gave a value */
    double power_w, power_s;
    double still_s; /* since the counter last rose */
    bool stalled;
    /* The latest of each kind of trouble, for warnings. */
    const char *fault;
    double reset_s, stall_s, outage_start_s, outage_end_s, implausible_w;
} wt_track;

void wt_track_add(wt_track *track, const wt_domain *domain, wt_sample sample, double now_s);
/* Forgets the last values, so that nothing before now is counted into what follows. */
void wt_track_break(wt_track *track);

wt_tally wt_tally_since(const wt_tally *now, const wt_tally *then);
/* NAN if it accounts for no time. */
double wt_sum_mean(wt_sum sum);

#endif
