/* Dates and times as loggers write them. No zone database is consulted: seconds count from 1970 on
 * the log's own wall clock. */
#ifndef WT_LOGS_STAMP_H
#define WT_LOGS_STAMP_H

#include "base/number.h"

enum { WT_DAY_S = 86400 };

typedef struct {
    /* 03/04/2024 has two readings; one that is impossible is NAN. */
    double day_first_s, month_first_s;
    double zone_s; /* ahead of UTC; NAN unless stated */
    bool has_date;
    bool is_american; /* by its AM or PM */
    bool is_rounded;  /* to the minute, or worse */
    bool
        is_stopwatch; /* "48:08.9", as Excel saves a time with a fraction: it starts again hourly */
} wt_stamp;

/* Reads a date, a time of day or both at the start of `text`; returns what follows, or NULL. */
const char *wt_stamp_prefix(const char *text, wt_stamp *stamp);
/* Seconds, milli-, micro- or nanoseconds since 1970, by its size; false if before 2001. */
bool wt_stamp_from_epoch(double number, wt_stamp *stamp);
/* Either kind at the start of a line, in brackets or not; returns what follows, or NULL. */
const char *wt_stamp_leading(const char *line, wt_stamp *stamp);

/* Turns a log's stamps into seconds, through midnight and changes of zone. Start from {0}. */
typedef struct {
    bool month_first; /* the guess for the first stamp, and then what the stamps have shown */
    bool knows_order, has_guessed_order; /* by a day past 12; and by steps of a day or more */
    double expected_step_s;              /* by the user, or 0 */
    bool started;
    wt_stamp last;
    double zone_s; /* of the first stamp */
    double now_s;
} wt_stamp_clock;

double wt_stamp_clock_read(wt_stamp_clock *clock, const wt_stamp *stamp);
/* Where a user's stamp falls among the readings. A time of day is taken at its first occurrence
 * that is not before the span. NAN if it has a date and the log has none. */
double wt_stamp_clock_place(const wt_stamp_clock *clock, const wt_stamp *stamp, double first_s,
                            double last_s);
/* A reading as "2024-03-08 05:48:08", or "05:48:08", or "12.5 s" if the log has no stamps. */
wt_short_text wt_stamp_clock_text(const wt_stamp_clock *clock, double time_s);

#endif
