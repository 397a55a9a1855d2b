/* The files that `wattle run --job-dir` leaves, as runs: one for each job and set of labels. */
#ifndef WT_LOGS_JOB_H
#define WT_LOGS_JOB_H

#include "base/keys.h"
#include "meter/reading.h"
#include "report/report.h"

#include <wattle/logs.h>

/* job.c. Lists the nodes' files among `paths` and in its folders. With any, a path that has none is
 * refused. */
bool wt_job_find(const char *const *paths, size_t count, wt_keys *files, wattle_error *error);
bool wt_job_import(const wt_keys *files, const wattle_import_options *options,
                   wattle_report *report, wattle_error *error);

/* What follows is for the job's own files. A `name` is a number in wt_job_files.names. */

/* For qsort. */
#define WT_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* One domain of one node over a stretch of that node's monotonic clock. */
typedef struct {
    size_t hardware, device; /* names */
    wt_kind kind;
    wt_method method;
    bool in_total;
    double start_s, end_s;
    double energy_j, counter_j, range_j; /* each may be NAN; the counter is at the end */
} wt_job_span;

/* One node in one step. */
typedef struct {
    size_t node, boot, sensors; /* names */
    size_t step;
    size_t first_span, span_count;
    size_t first_rank, rank_count;
    size_t first_warning, warning_count;
    size_t lost_ranks;
    double started, start_s, end_s, cpu_time_s;
    int exit_status;
    bool ended, partial;
} wt_job_file;

/* One launch, as its files describe it. */
typedef struct {
    size_t job, node_list; /* names */
    size_t nodes, ranks;   /* 0 if unknown */
    json_t *labels, *command;
    double price_per_kwh, carbon_g_per_kwh; /* NAN for none */
} wt_job_step;

/* Start from {0}. */
typedef struct {
    wt_keys names, ids, step_names;
    wt_job_file *files; /* as many as there are ids */
    wt_job_step *steps; /* as many as there are step names */
    wt_job_span *spans;
    long *ranks;      /* -1 if unknown */
    size_t *warnings; /* names: each a warning, a NUL and a remedy */
    size_t span_count, rank_count, warning_count;
    size_t file_capacity, step_capacity, span_capacity, rank_capacity, warning_capacity;
} wt_job_files;

/* job_read.c. A copy of a file that has been read adds nothing. */
bool wt_job_read(wt_job_files *all, const char *path, wattle_error *error);
void wt_job_files_free(wt_job_files *all);

typedef struct {
    size_t name, ranks;
    double time_s, cpu_time_s;
    double energy_j, cpu_j, dram_j, gpu_j; /* NAN if unknown */
    bool partial, ended;
} wt_job_node;

/* The sum of some steps. Start from {0}, and free it whatever happens. */
typedef struct {
    const wt_job_files *all;
    const wt_job_file **files; /* borrowed, and reordered */
    size_t file_count;
    const char *name; /* the job's; may be "" */

    wt_job_node *nodes;
    size_t node_count, node_capacity;
    wattle_reading *reading; /* a share for each kind of domain; and the warnings */
    size_t steps, ranks, lost_ranks;
    double cpu_time_s;
    int exit_status;
    bool guessed_overlap; /* two windows overlapped, on a sensor with no counter to join them by */

    wt_keys missing_nodes;
    size_t missing_node_count, missing_rank_count; /* with those that cannot be named */
    wt_text missing_ranks;                         /* "2-3, 6" */
} wt_job_total;

/* job_sum.c. Dates each machine's files from its first one, by its monotonic clock, since the wall
 * clock may have been set between them. Reorders `files`. */
void wt_job_steady_dates(wt_job_file *files, size_t count);
/* Fills in the nodes and the reading. False when out of memory. */
bool wt_job_sum(wt_job_total *total);
/* job_steps.c. Then the time, and what is missing. */
bool wt_job_check_steps(wt_job_total *total, wattle_error *error);
/* job_doubts.c. Then the warnings, and whether it is partial. */
void wt_job_raise_doubts(wt_job_total *total);

/* job_report.c */
void wt_job_add_run(const wt_job_total *total, const wattle_import_options *options,
                    wattle_report *report);
/* `alone` is whether it is the only run. */
void wt_job_describe(const wt_job_total *total, bool alone, wattle_report *report);

#endif
