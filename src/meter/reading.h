/* What was used in a window: each domain's share, and their total. */
#ifndef WT_METER_READING_H
#define WT_METER_READING_H

#include "meter/track.h"
#include "meter/warnings.h"

#include <wattle/meter.h>

typedef enum { WT_BY_NOTHING, WT_BY_COUNTER, WT_BY_POWER } wt_method;

typedef struct {
    wt_domain domain;
    wt_track track; /* at the window's end */
    wt_tally tally; /* within the window */
    wt_method method;
    double energy_j; /* NAN if the method is WT_BY_NOTHING */
    bool works;      /* it may be chosen for the total */
    bool partial;
    bool repeated; /* another domain stands for the same hardware */
    bool in_total;
} wt_share;

struct wattle_reading {
    wt_share *shares;
    size_t share_count;
    double start_s, time_s;
    double suspended_s; /* which is not in that time */
    double energy_j;
    bool partial;
    bool brief_on_purpose; /* so that being too short is worth no warning */
    wt_warnings warnings;
};

/* reading_build.c, for figures that come from no meter. Add the domains, then call
 * wt_reading_total; wt_warn adds warnings. Both give NULL when out of memory. */
wattle_reading *wt_reading_new(double time_s);
/* `energy` is the joules, or NAN, and the time that they cover. Until the next is added, the caller
 * may set the share's `partial`, and the clocks in its tally. */
wt_share *wt_reading_add(wattle_reading *reading, const wt_domain *domain, wt_method method,
                         wt_sum energy);

/* share.c. Fills in a share from its domain, track and tally. */
void wt_share_settle(wt_share *share);
/* The joules of a tally by the share's method. */
wt_sum wt_share_sum(const wt_share *share, const wt_tally *tally);
/* The mean over the time that it accounts for; NAN if none. */
double wt_share_power_w(const wt_share *share);
/* Whether its counter could be read, and stood still. */
bool wt_share_is_stuck(const wt_share *share);
/* For how long a counter that also kept moving in the window was stuck. That is taken off its time.
 */
double wt_share_stalled_s(const wt_share *share);
/* Whether its counter and its power readings tell different stories. */
bool wt_share_disagrees(const wt_share *share);
bool wt_share_slept(const wt_share *share);
/* "counter", "integrated" or NULL. */
const char *wt_method_name(wt_method method);

/* total.c. Chooses among the shares that work, and adds them up. */
void wt_reading_total(wattle_reading *reading);
/* The energy of one kind, in the total or not, with no hardware counted twice; NAN if none. */
double wt_reading_kind_j(const wattle_reading *reading, wt_kind kind);
/* That of an enclosing meter, with those that it is added to. */
double wt_reading_circuit_j(const wattle_reading *reading, const wt_share *share);
/* The sum of those of the two that are not NAN; NAN if both are. */
double wt_add_known(double sum, double value);
/* What a platform's sensor cannot be less than; NAN if nothing inside it was measured. */
double wt_reading_enclosed_j(const wattle_reading *reading);

/* doubts.c. Adds a warning for each reason to doubt a figure. */
void wt_reading_raise_doubts(wattle_reading *reading);
/* Whether that sensor is refreshed too few times in it. */
bool wt_reading_is_too_short(const wattle_reading *reading, const wt_share *share);

#endif
