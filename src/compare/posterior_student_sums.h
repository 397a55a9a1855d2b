/* All that the Student-t likelihood takes from the data: the sum of log(1 + (r - mu)^2 / width).
 *
 * Sigma and nu enter it only through width = nu * sigma^2, and smoothly, so a short table over the
 * log width serves a whole plane of them. */
#ifndef WT_COMPARE_POSTERIOR_STUDENT_SUMS_H
#define WT_COMPARE_POSTERIOR_STUDENT_SUMS_H

#include "compare/posterior.h"

typedef struct wt_student_sums wt_student_sums;

/* It borrows the data, of which the densest half lies within `spread` of about `centre`. NULL when
 * out of memory; release it with free. */
wt_student_sums *wt_student_sums_new(const wt_log_ratios *data, double centre, double spread);

/* For `count` values of mu, at most WT_MOST_NODES, and log widths from `low` to `high`. */
void wt_student_sums_tabulate(wt_student_sums *sums, const double *mu, size_t count, double low,
                              double high);

/* Fills in the sum for each mu of the last table. */
void wt_student_sums_at(const wt_student_sums *sums, double log_width, double *values);

#endif
