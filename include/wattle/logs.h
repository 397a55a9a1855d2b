/* Other tools' logs, as runs. docs/import.md lists the formats and the rules. */
#ifndef WATTLE_LOGS_H
#define WATTLE_LOGS_H

#include <wattle/report.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Start from {0}. Everything is borrowed for the call. */
typedef struct {
    const char *format;  /* NULL recognises each log by its content */
    double interval_s;   /* between the samples of a log that has no times; others ignore it */
    const char *columns; /* a table's header, with commas, if it has none or a misleading one */
    const char *power;   /* the columns to add up, with commas, in a table that has several */
    size_t devices;      /* how many GPUs or sockets, in a log that does not tell them apart */
    wattle_decimal decimal;
    double max_gap_s; /* a longer pause is left out; 0 is a minute or ten steps, if that is more */

    /* The part to keep: "30s" after the start, "-30s" before the end, "14:05:00" or a date and
     * time. */
    const char *from, *to;
    bool active; /* leaves out idle ends, and GPUs that were never used */

    const char *name;           /* labels from each path: "{workload}_{freq_mhz}.csv" */
    const wattle_table *labels; /* one row, whose cells every run gets */
    const wattle_table *join;   /* each run gets the cells of the row that has its labels */
    bool plots;                 /* keeps power against time, for a page or SVG files */

    const wattle_table *const *more_joins; /* each like `join`, in turn; the list ends with NULL */
    WATTLE_RESERVED(16);
} wattle_import_options;

/* Reads logs, and every log in a folder; "-" is standard input. The report has a row for each run,
 * as that of wattle_run_command has. Memory does not grow with a log's length. `options` may be
 * NULL. */
wattle_report *wattle_import(const char *const *paths, size_t count,
                             const wattle_import_options *options, wattle_error *error);

/* The formats' names, from 0; NULL past the last. */
const char *wattle_import_format(size_t index);

#ifdef __cplusplus
}
#endif

#endif
