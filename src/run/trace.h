/* Power against time, as CSV. Each row is written as it is known, so a trace takes no memory and
 * can be followed while it grows. */
#ifndef WT_RUN_TRACE_H
#define WT_RUN_TRACE_H

#include "meter/reading.h"

/* Start from {0}, which writes nothing until it is opened. */
typedef struct {
    FILE *stream;
    double interval_s;
    wattle_reading *last, *before_last;
    int failure; /* the errno that ended the writing, or 0 */
} wt_trace;

bool wt_trace_open(wt_trace *trace, const char *path, double interval_s, wattle_error *error);
/* Adds the row that ends at this reading of the run's window. */
void wt_trace_write(wt_trace *trace, const wattle_reading *reading);
/* The same, and takes the reading over, for the next row to start from. */
void wt_trace_advance(wt_trace *trace, wattle_reading *reading);
void wt_trace_close(wt_trace *trace);

#endif
