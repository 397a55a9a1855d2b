/* Telling the user what in a trace was not understood, and how much that may matter. */
#ifndef WT_WORKLOAD_TRACE_WARNINGS_H
#define WT_WORKLOAD_TRACE_WARNINGS_H

#include "workload/trace_nesting.h"

/* Some calls, and the time that was recorded for them. */
typedef struct {
    double count, recorded_us;
} wt_trace_share;

/* Start from {0}. */
typedef struct {
    wt_keys names;          /* of the operators that were not understood */
    wt_trace_share *shares; /* for each of those */
    size_t capacity;
    wt_trace_share unknown, all;
    bool has_wide_products; /* of fp64 or complex numbers */
    bool guessed_causality;
    bool guessed_lists;
} wt_trace_doubts;

/* Is told of every call that was picked. Both of these are false when out of memory. */
bool wt_doubts_note(wt_trace_doubts *doubts, const wt_mapping *mapping, bool understood,
                    wt_trace_share calls);
bool wt_trace_warn(const wt_trace_doubts *doubts, const wt_trace_events *events,
                   const wt_picks *picks, wt_keys *warnings);
void wt_doubts_free(wt_trace_doubts *doubts);

#endif
