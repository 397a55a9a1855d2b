/* One candidate against the baseline in one metric: the log ratios, and the totals. */
#ifndef WT_COMPARE_PAIRS_H
#define WT_COMPARE_PAIRS_H

#include "compare/dataset.h"
#include "compare/posterior.h"

enum { WT_BASELINE, WT_CANDIDATE, WT_SIDES };

typedef struct {
    const wt_repeats *cells[WT_SIDES];
    double log_mean[WT_SIDES]; /* of the geometric mean of the repeats */
    double log_ratio;
} wt_pair;

typedef struct {
    const wt_dataset *data;
    const wt_metric *metric;
    size_t tools[WT_SIDES];
    wt_pair *pairs; /* the problems with usable runs on both sides, by rising log ratio */
    size_t count;
    size_t *unpaired; /* the problems that a side ran, but that have no ratio */
    size_t unpaired_count;
    size_t runs[WT_SIDES]; /* that are in the pairs */
    bool run_against_run;  /* one problem, repeated: the model is then of its runs */
    wt_log_ratios ratios;
    double *sorted;
} wt_pairing;

/* The caller frees the pairing either way. */
bool wt_pairing_make(const wt_dataset *data, const wt_metric *metric, size_t candidate,
                     wt_pairing *pairing, wattle_error *error);
void wt_pairing_free(wt_pairing *pairing);

/* The mean of `values` over the runs of a cell whose reading of `metric` is usable; NAN if none. */
double wt_repeats_mean(const wt_repeats *cell, const wt_metric *metric, const double *values);

/* Whether a pair's usable runs were made side by side, in two or more blocks, as bench makes them.
 * The n-th run of one side then goes with the n-th of the other, and what they share cancels. The
 * last block may lack a side. */
bool wt_pair_is_blocked(const wt_pairing *pairing, const wt_pair *pair);
/* Moves each side's `run` on to its cell's next usable one, from there; false if either has none.
 */
bool wt_pair_next_runs(const wt_pairing *pairing, const wt_pair *pair, size_t run[WT_SIDES]);

/* pairs_suite.c: total over total, where each problem counts with the mean of its repeats. */
typedef struct {
    double total[WT_SIDES];
    double outcome[WT_SIDES]; /* 1 unless the ratio is for each unit of an outcome */
    double ratio, low, high;  /* the 95% interval is NAN without repeats */
    double error, freedom;    /* the log ratio is Student's t of that scale */
    size_t problems;
} wt_suite;

/* `outcomes` is NULL, or has a value for each run. */
wt_suite wt_suite_of(const wt_pairing *pairing, const double *outcomes);
/* A side's total for each unit of its outcome; NAN unless that is above 0. */
double wt_suite_each(const wt_suite *suite, int side);
/* NAN without repeats. */
double wt_suite_chance_above(const wt_suite *suite, double ratio);

#endif
