/* The store, for the rest of the library. */
#ifndef WT_STORE_STORE_H
#define WT_STORE_STORE_H

#include "report/report.h"

#include <wattle/store.h>

/* A benchmark numbers its runs, so that it can be resumed and compared. {0} is none. */
typedef struct {
    const char *plan; /* any text that is the same for benchmarks that may continue each other */
    long long id;     /* 0 until it has a run in the store */
} wt_stored_bench;

/* add.c. Keeps the rows from `first_row` on, as runs of that benchmark. */
bool wt_store_add(const char *path, const wattle_report *runs, size_t first_row,
                  wt_stored_bench *bench, wattle_error *error);
/* Tells the report's reader that `cause` kept its runs out of the store. */
void wt_store_warn(wattle_report *report, const wattle_error *cause);

/* select.c. Finds the newest benchmark with the same plan, if there is one, and fills an empty
 * report with its runs, just as they were added. */
bool wt_store_recall(const char *path, wt_stored_bench *bench, wattle_report *runs,
                     wattle_error *error);

/* place.c. Appends the file that `path` stands for. */
bool wt_store_locate(const char *path, wt_text *found, wattle_error *error);
/* Whether it is, or would be made, on a file system that hosts may share. */
bool wt_store_is_remote(const char *path);

/* host.c */
typedef struct {
    char name[80];
    char processor[120]; /* "AMD EPYC 7763 64-Core Processor, 128 threads" */
} wt_host;
wt_host wt_this_host(void);

#endif
