/* The store: past runs, kept in one SQLite file. docs/runs.md describes it.
 *
 * `path` is the file, or NULL for $WATTLE_STORE, else wattle/runs.db under $XDG_DATA_HOME. Each
 * call opens and closes it, and any number of threads and processes may use it at once. */
#ifndef WATTLE_STORE_H
#define WATTLE_STORE_H

#include <wattle/report.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Keeps every run of a report from wattle_run_command, or none of them. */
bool wattle_store_add(const char *path, const wattle_report *runs, wattle_error *error);
/* The same, but a failure becomes a warning of the report, so that it costs nothing else. */
void wattle_store_keep(const char *path, wattle_report *runs);

/* A run must meet all that is set. Start from {0}, which like NULL chooses every run. */
typedef struct {
    const char *const *ids; /* any of these: "12", "20-29", "last" */
    size_t id_count;
    const char *const *where; /* "batch=8", "tool!=gzip", "time_s>2", "tool=gzip|zstd" */
    size_t where_count;
    const char *tool, *problem;
    const char *command;       /* a part of it */
    const char *since, *until; /* "2025-03-01", "2025-03-01 14:30", or how long ago: "90min" */
    const char *bench;         /* a benchmark's number, or "last" */
    size_t last;               /* of those that meet the rest, only the newest so many */
    WATTLE_RESERVED(8);
} wattle_store_filter;

/* The chosen runs, oldest first; a store that does not exist has none. The caller frees it. */
wattle_table *wattle_store_table(const char *path, const wattle_store_filter *filter,
                                 wattle_error *error);

enum { WATTLE_STORE_LINES = 20 };

/* These reports hold the chosen runs as wattle_run_command gave them. The text of a list has a line
 * for each of the newest `last`, or WATTLE_STORE_LINES; that of a show, all that is known. */
wattle_report *wattle_store_list(const char *path, const wattle_store_filter *filter,
                                 wattle_error *error);
wattle_report *wattle_store_show(const char *path, const wattle_store_filter *filter,
                                 wattle_error *error);
/* Removes the chosen runs for good; the report holds them. */
wattle_report *wattle_store_delete(const char *path, const wattle_store_filter *filter,
                                   wattle_error *error);

#ifdef __cplusplus
}
#endif

#endif
