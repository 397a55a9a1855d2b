/* A wattle_store_filter, read once and then put to each run. */
#ifndef WT_STORE_FILTER_H
#define WT_STORE_FILTER_H

#include "base/number.h"
#include "store/database.h"

#include <jansson.h>
#include <wattle/store.h>

typedef struct {
    char *name;
    const char *value;
    double number;           /* the value, if it is one; else NAN */
    bool below, same, above; /* which ways a cell may lie from the value */
    bool name_seen;          /* in any run that it was put to */
} wt_condition;

typedef struct {
    double first, last;
} wt_id_range;

/* Start from {0}, and free it whatever happens. It borrows what it was read from. */
typedef struct {
    const wattle_store_filter *given;
    wt_id_range *ranges;
    wt_id_range span; /* of all the ranges */
    wt_condition *conditions;
    char since[32], until[32];            /* as the store writes times */
    long long bench;                      /* -1 for any */
    const char *tool, *problem, *command; /* those given, as the store would have kept them */
    json_t *texts;                        /* owns those, and the conditions' values */
    bool failed;                          /* memory ran out */
} wt_filter;

bool wt_filter_read(wt_filter *filter, const wattle_store_filter *given, wt_db *db,
                    wattle_error *error);
/* All but the times, the command and the benchmark, which SQL tests faster. */
bool wt_filter_passes(wt_filter *filter, const json_t *run);
void wt_filter_free(wt_filter *filter);

/* moment.c. A date stands for its start, or if `is_end` for its last second. */
bool wt_moment_parse(const char *text, bool is_end, char utc[static 32], wattle_error *error);
/* A time as the store writes it, in the local zone and to the minute. */
wt_short_text wt_moment_local(const char *utc);

#endif
