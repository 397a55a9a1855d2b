/* Power against time, as CSV. Whole rows are written as they become known, so a trace takes no
 * memory and can be followed while it grows. */
#ifndef WT_RUN_POWER_TRACE_H
#define WT_RUN_POWER_TRACE_H

#include "meter/reading.h"

#include <sys/types.h>

/* Start from {0}, which writes nothing until it is opened. */
typedef struct {
    bool is_open;
    int descriptor;
    double interval_s;
    bool live;        /* it is a pipe or a terminal, whose reader waits for each row */
    wt_text pending;  /* whole rows */
    off_t written;    /* bytes */
    double flushed_s; /* the time of the last row that has been written */
    wattle_reading *last, *before_last;
    size_t skipped; /* rows for which its reader was not ready */
    int failure;    /* the errno that ended the writing, or 0 */
} wt_power_trace;

/* With no path, it only keeps the readings between which rows lie. */
bool wt_power_trace_open(wt_power_trace *trace, const char *path, double interval_s,
                         wattle_error *error);
/* The reading from which the row that ends at this one starts; NULL for the window's opening. */
const wattle_reading *wt_power_trace_row_start(const wt_power_trace *trace,
                                               const wattle_reading *reading);
/* Adds the row that ends at this reading of the run's window, and takes the reading over for the
 * next row to start from. It never waits for a reader. */
void wt_power_trace_advance(wt_power_trace *trace, wattle_reading *reading);
/* Adds the last row, unless `reading` is NULL. Only `skipped` and `failure` are left. */
void wt_power_trace_close(wt_power_trace *trace, const wattle_reading *reading);

/* The mean power of one domain, and of the total, between two readings of a window; NAN if unknown.
 * `from` is NULL for its opening. */
double wt_power_between_w(const wattle_reading *from, const wattle_reading *to, size_t index);
double wt_total_between_w(const wattle_reading *from, const wattle_reading *to);

#endif
