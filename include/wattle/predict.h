/* What a workload will cost on a GPU, without running it; and how good such predictions are.
 *
 * Questions and measurements are rows of a table, with the columns of docs/predict.md. Each
 * function borrows its arguments and returns a report for the caller to free, or NULL with the
 * cause in `error`. Start options from {0}: later releases add fields, whose default is 0. */
#ifndef WATTLE_PREDICT_H
#define WATTLE_PREDICT_H

#include <wattle/report.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The report's table is `questions` with predicted_ columns added. `overrides` is NULL, or one row
 * whose cells replace those of every question. */
wattle_report *wattle_predict(const wattle_table *questions, const wattle_table *overrides,
                              wattle_error *error);

/* The built-in profiles. */
wattle_report *wattle_gpus(wattle_error *error);

typedef struct {
    const char *gpu;            /* a profile to judge, in place of those that the rows name */
    const char *cross_validate; /* a column; each of its groups is predicted by a fit to the rest */
    const char *const *by;      /* columns to break the errors down by */
    size_t by_count;
    bool per_row; /* the report's table has each row's errors, rather than the summary */
} wattle_evaluate_options;

/* Compares predictions with the measurements in `tables`. `options` may be NULL. */
wattle_report *wattle_evaluate(const wattle_table *const *tables, size_t table_count,
                               const wattle_evaluate_options *options, wattle_error *error);

typedef struct {
    const char *output;       /* where the profile is saved; required */
    const char *gpu;          /* the profile to start from; by default the one that the rows name */
    const char *name;         /* of the new profile; by default the same */
    const wattle_table *idle; /* idle power, and perhaps voltage, against the clock */
} wattle_calibrate_options;

/* Fits a profile to the measurements in `tables`, and saves it. */
wattle_report *wattle_calibrate(const wattle_table *const *tables, size_t table_count,
                                const wattle_calibrate_options *options, wattle_error *error);

#ifdef __cplusplus
}
#endif

#endif
