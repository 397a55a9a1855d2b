/* What a benchmark asks of a comparison, beyond what anyone may. */
#ifndef WT_COMPARE_FOR_BENCH_H
#define WT_COMPARE_FOR_BENCH_H

#include "base/keys.h"

#include <wattle/compare.h>

/* The 95% interval of total over total, in the first metric, for the candidate where it is widest.
 * With one problem, that is the ratio of the tools' mean runs. */
typedef struct {
    double ratio, low, high; /* the ends are NAN without repeats */
    double half_width;       /* high / ratio - 1; INFINITY without repeats */
} wt_compare_interval;

/* For deciding whether to measure more. It fits no model and writes no report, so it is cheap
 * enough to ask after every block. */
bool wt_compare_precision(const wattle_table *table, const wattle_compare_options *options,
                          wt_compare_interval *widest, wattle_error *error);

/* What sentences call the tools: the n-th of `names` stands for the n-th of `tools`. */
typedef struct {
    const wt_keys *tools, *names;
} wt_short_names;

/* As wattle_compare. But whoever chose the problems asks first about exactly those, and about every
 * command: so if the totals have intervals, they are said in `opening` and not in the result. */
wattle_report *wt_compare_benchmark(const wattle_table *table,
                                    const wattle_compare_options *options,
                                    const wt_short_names *names, wattle_report *opening,
                                    wattle_error *error);

#endif
