/* Parses a trace's JSON a piece at a time, and hands each event to trace_events.c. */
#ifndef WT_WORKLOAD_TRACE_JSON_H
#define WT_WORKLOAD_TRACE_JSON_H

#include "workload/trace_events.h"

/* Whether the text starts as a trace would, and a kernel list would not. */
bool wt_starts_as_trace(const char *text);

/* Replaces `piece` with the next, which is empty at the end. No piece ends within a bare word,
 * such as -Infinity. */
typedef bool wt_next_piece(void *source, wt_text *piece, wattle_error *error);

/* `piece` holds the first. Errors start with `name`. The caller frees `events` either way. */
bool wt_trace_parse(const char *name, wt_text *piece, wt_next_piece *next, void *source,
                    wt_trace_events *events, wattle_error *error);

#endif
