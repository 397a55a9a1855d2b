/* Whether the model suits the data. */
#ifndef WT_COMPARE_CHECK_H
#define WT_COMPARE_CHECK_H

#include "compare/pairs.h"

/* With fewer pairs, no check could tell anything. */
enum { WT_LEAST_CHECKED_PAIRS = 5 };

typedef struct {
    /* Of tables simulated from the posterior, the share with heavier tails than the data, and the
     * share that lean further toward high ratios. NAN if not checked. */
    double p_tails, p_skew;
    size_t low_outliers, high_outliers; /* that many of the first pairs, and of the last */
} wt_shape_check;

/* check_shape.c */
bool wt_check_shape(const wt_pairing *pairing, const wt_posterior *posterior, wt_shape_check *check,
                    wattle_error *error);
bool wt_has_heavy_tails(const wt_shape_check *check);
/* Flatter than the model, as two humps are. */
bool wt_is_flat(const wt_shape_check *check);
bool wt_is_lopsided(const wt_shape_check *check);
size_t wt_outlier_count(const wt_shape_check *check);
/* The highest first, and then the lowest. */
const wt_pair *wt_outlier(const wt_pairing *pairing, const wt_shape_check *check, size_t index);

/* check_size.c: the log ratio as a line in log size. All is NAN if it was not checked. */
typedef struct {
    double intercept, slope, low, high; /* the ends are the slope's */
    double least_size, most_size;
    bool depends;
    double break_even, break_even_low, break_even_high; /* NAN unless within the sizes seen */
} wt_size_check;

bool wt_check_size(const wt_pairing *pairing, wt_size_check *check, wattle_error *error);
/* The size column's, else the baseline's own reading; NAN if it has none. */
double wt_pair_size(const wt_pairing *pairing, const wt_pair *pair);
const wt_metric *wt_size_metric(const wt_pairing *pairing);

#endif
