/* The runs of a comparison, sorted by tool and problem, and the readings of each metric. */
#ifndef WT_COMPARE_DATASET_H
#define WT_COMPARE_DATASET_H

#include "compare/column_meaning.h"
#include "compare/for_bench.h"
#include "compare/input.h"
#include "table/column.h"

typedef struct {
    size_t tool, problem; /* WT_NO_KEY if the row names none */
    size_t source, row;
} wt_observation;

/* The repeats of one problem by one tool. */
typedef struct {
    size_t problem, first, count;
    bool suspect; /* so short that they may all have failed */
} wt_repeats;

typedef struct {
    char name[160];
    wt_role role;
    wt_unit unit;
    bool unit_unstated;
    bool numbered;      /* one of several sockets or GPUs */
    bool in_sum;        /* of a total that no table has */
    bool is_sum;        /* that total */
    bool shown;         /* compared, rather than only read for the sake of another */
    wt_column *columns; /* in each source */
    /* For each run, once read: above 0; 0 if the tool did not use the part; NAN if left out. */
    double *values;
} wt_metric;

typedef enum {
    WT_FLAW_UNNAMED,
    WT_FLAW_SUMMARY,
    WT_FLAW_EXITED,
    WT_FLAW_FAILED,
    WT_FLAW_PARTIAL,
    WT_FLAW_MISSING,
    WT_FLAW_NEGATIVE,
    WT_FLAW_ZERO,
    WT_FLAW_SUSPECT,
    WT_FLAW_STRAY,
    WT_FLAW_KINDS
} wt_flaw_kind;

typedef struct {
    wt_flaw_kind kind;
    wt_observation run;
    const wt_metric *metric; /* NULL if it is of the whole run */
    double value, usual;     /* what was read, and what it was held against; either may be NAN */
} wt_flaw;

typedef struct {
    const wattle_compare_options *options;
    wattle_report *report; /* for warnings; running out of memory is remembered there */
    wt_source *sources;
    size_t source_count;

    wt_keys tools, problems;
    const wt_short_names *short_names; /* or NULL */
    size_t baseline;
    wt_observation *runs;
    size_t run_count;
    wt_repeats *cells;
    size_t *first_cell; /* of each tool, and then the end */

    wt_metric *metrics; /* those shown come first, in the report's order */
    size_t metric_count, metric_capacity;
    wt_metric outcome, size, block; /* without `values` if there is none */

    wt_flaw *flaws;
    size_t flaw_count, flaw_capacity;
} wt_dataset;

/* `options` has its defaults filled in. The caller frees the dataset either way. */
bool wt_dataset_read(const wattle_table *const *tables, size_t table_count,
                     const wattle_compare_options *options, wattle_report *report, wt_dataset *data,
                     wattle_error *error);
void wt_dataset_free(wt_dataset *data);

const char *wt_dataset_tool(const wt_dataset *data, size_t tool);
const char *wt_dataset_problem(const wt_dataset *data, size_t problem);
void wt_dataset_flaw(wt_dataset *data, wt_flaw flaw);

/* dataset_spellings.c: merges the tools, and the problems, that differ only in how they were typed.
 */
bool wt_unify_spellings(wt_dataset *data, wattle_error *error);

/* dataset_tools.c: sets the baseline, and drops the runs of tools that are not asked about. */
bool wt_choose_tools(wt_dataset *data, wattle_error *error);

/* dataset_columns.c: makes a metric of each column of energy or time. */
bool wt_metrics_find(wt_dataset *data, wattle_error *error);
/* Makes one of any column that some source has. */
bool wt_metric_bind(const wt_dataset *data, const char *name, wt_metric *metric,
                    wattle_error *error);
/* Appends an empty one, which moves the others; NULL when out of memory. */
wt_metric *wt_metric_add(wt_dataset *data, const char *name, wt_role role);

/* dataset_metrics.c: chooses those to compare, and reads them as they stand. */
bool wt_metrics_read(wt_dataset *data, wattle_error *error);
/* The first with that role, or NULL. */
wt_metric *wt_metric_with_role(const wt_dataset *data, wt_role role);
/* "CPU energy", or the column's name. */
const char *wt_metric_noun(const wt_metric *metric);
/* Whether it is a column of `predict`. */
bool wt_metric_is_predicted(const wt_metric *metric);
wt_short_text wt_metric_amount(const wt_metric *metric, double value);
/* Appends "cpu_j + dram_j". */
void wt_metric_terms(const wt_dataset *data, wt_text *text);

/* dataset_bad_readings.c: leaves out the readings that cannot be true, sums the total, and notes
 * every flaw. */
bool wt_dataset_screen(wt_dataset *data, wattle_error *error);
/* dataset_odd_runs.c: sets `failed` for runs that plainly did, and notes those that may have.
 * `scratch` has room for a number for each run. */
bool wt_find_failed_runs(wt_dataset *data, double *scratch, bool *failed, wattle_error *error);
/* Notes the repeats that are far from their fellows. */
void wt_find_strays(wt_dataset *data, const wt_metric *metric, double *scratch);

#endif
