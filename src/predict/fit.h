/* Fitting a profile's coefficients to measurements. */
#ifndef WT_PREDICT_FIT_H
#define WT_PREDICT_FIT_H

#include "predict/measurements.h"

/* fit.c. Moves `gpu->k` to fit the rows, and no further from where it starts than they demand. */
bool wt_fit(wt_gpu *gpu, const wt_measurement *const *rows, size_t count, wattle_error *error);

typedef struct {
    const wt_measurements *set;
    const wt_groups *groups;
    const wt_gpu *whose; /* only rows of this GPU take part */
    const wt_gpu *start; /* where each fit starts */
    size_t most_folds;   /* more groups than this are dealt out into this many folds */
} wt_validation;

/* validate.c. Predicts each row from a fit that has seen nothing of its group, into `answers` at
 * the row's index, and sets `group_count` to the number of groups that this GPU has. */
bool wt_cross_validate(const wt_validation *validation, wt_answer *answers, size_t *group_count,
                       wattle_error *error);

#endif
