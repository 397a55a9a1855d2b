/* How tight a comparison is so far: for deciding whether to measure more. It fits no model and
 * writes no report, so it is cheap enough to ask after every block. */
#ifndef WT_COMPARE_FOR_BENCH_H
#define WT_COMPARE_FOR_BENCH_H

#include <wattle/compare.h>

/* The 95% interval of total over total, in the first metric, for the candidate where it is widest.
 * With one problem, that is the ratio of the tools' mean runs. */
typedef struct {
    double ratio, low, high; /* the ends are NAN without repeats */
    double half_width;       /* high / ratio - 1; INFINITY without repeats */
} wt_compare_interval;

bool wt_compare_precision(const wattle_table *table, const wattle_compare_options *options,
                          wt_compare_interval *widest, wattle_error *error);

#endif
