/* Fitting a profile to measurements. Each kind of workload is fitted by itself, in the order of
 * wt_work_kind, so that whole runs are fitted on top of what single kernels have shown. */
#ifndef WT_PREDICT_FIT_H
#define WT_PREDICT_FIT_H

#include "predict/measurements.h"

/* Some measurements of one kind on one GPU. */
typedef struct {
    wt_work_kind kind;
    const wt_measurement **items;
    size_t count;
    bool has_power;
} wt_rows;

/* fit.c. Those of `set`, usable or not, for the caller to free. False when out of memory. */
bool wt_rows_of(const wt_measurements *set, const wt_gpu *gpu, wt_work_kind kind, wt_rows *rows);
/* The kind's own coefficients, and those of power if no earlier kind has fitted them. */
wt_coefficient_set wt_lists_to_fit(const wt_gpu *gpu, const wt_rows *rows);
/* Moves those coefficients to fit the rows, and no further than they demand. */
bool wt_fit(wt_gpu *gpu, const wt_rows *rows, wattle_error *error);

/* learn.c. Fits the corrections of which there are enough rows, and leaves the rest. */
bool wt_can_learn(const wt_rows *rows, size_t lattice);
bool wt_learn(wt_gpu *gpu, const wt_rows *rows, wattle_error *error);

/* Beyond this many rows, a fifth of the groups is left out at a time. */
enum { WT_MANY_ROWS = 1000 };

typedef struct {
    const wt_measurements *set;
    const wt_groups *groups;
    const wt_rows *rows;
    const wt_gpu *start; /* where each fit starts */
    size_t most_singly;  /* of more groups than this, a tenth is left out at a time */
    wt_gpu *first_fit;   /* if not NULL, only the first fold is tried, and its fit is left here */
} wt_validation;

typedef struct {
    size_t groups; /* among the rows */
    size_t folds;  /* that they were dealt out into */
} wt_dealing;

/* validate.c. Predicts each row from a fit that has seen nothing of its group, into `answers` at
 * the row's index in the set. */
bool wt_cross_validate(const wt_validation *validation, wt_answer *answers, wt_dealing *dealt,
                       wattle_error *error);

#endif
