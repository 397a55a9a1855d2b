/* What a benchmark's rows come to, for each command. */
#ifndef WT_BENCH_SUMMARY_H
#define WT_BENCH_SUMMARY_H

#include "table/lookup.h"

#include <wattle/compare.h>

/* How many runs have no number in that column. */
size_t wt_bench_missing(const wattle_table *rows, const char *name);
/* Whether every run has a measured energy. */
bool wt_bench_has_energy(const wattle_table *rows);
/* The first metric of `options`, which may be NULL; else energy if it was measured, else CPU time.
 */
const char *wt_bench_metric(const wattle_table *rows, const wattle_compare_options *options);

/* Which tool, and which pair of tool and problem, each row is of. Start from {0}, and free it
 * whatever happens. It borrows the rows. */
typedef struct {
    const wattle_table *rows;
    wt_keys tools, problems, pairs;
    size_t *pair_of_row;
} wt_roster;

/* `tools`, which may be NULL, fixes the order of those in it. False when out of memory. */
bool wt_roster_make(wt_roster *roster, const wattle_table *rows, const wt_keys *tools);
size_t wt_roster_tool(const wt_roster *roster, size_t row);
/* WT_NO_KEY if the tool has no run of the problem. */
size_t wt_roster_pair(const wt_roster *roster, size_t tool, size_t problem);
void wt_roster_free(wt_roster *roster);

/* The mean run, summed over the problems that every tool ran. What is unknown is NAN. */
typedef struct {
    double value;
    double margin;      /* of its 95% interval, either way */
    double least, most; /* of single runs */
    size_t runs, problems;
} wt_total;

/* Fills one for each tool. False when out of memory. */
bool wt_roster_totals(const wt_roster *roster, const char *column, wt_total *totals);
/* The `value` and `margin` of the mean run of each pair, to be freed; NULL when out of memory. */
wt_total *wt_roster_means(const wt_roster *roster, const char *column);

/* The options with which compare reads these rows. `given` and `baseline` may be NULL. */
wattle_compare_options wt_bench_comparison(const wattle_table *rows,
                                           const wattle_compare_options *given,
                                           const char *baseline);
/* How far the interval of the least certain ratio reaches, or with one command that of its total;
 * NAN if there is none yet. */
double wt_bench_precision(const wattle_table *rows, const wattle_compare_options *options,
                          size_t tool_count);

#endif
