/* The report on a benchmark's rows, whether they were just run, resumed or merged from shards. */
#ifndef WT_BENCH_REPORT_H
#define WT_BENCH_REPORT_H

#include "base/units.h"
#include "bench/pace.h"
#include "bench/summary.h"
#include "report/report.h"

/* How the runs were made. */
typedef struct {
    const wt_plan *plan;
    wt_stop stop;
    int signal;                  /* if WT_INTERRUPTED */
    const wattle_error *failure; /* if WT_FAILED */
    long long id;                /* in the store, or 0 */
    double window_s;
    size_t remeasured;
    double other_cpus; /* kept busy by other processes while energy was measured, or NAN */
} wt_course;

/* report.c. `course` is NULL for merged shards, and `compare` may be. */
void wt_bench_conclude(wattle_report *report, const wt_course *course,
                       const wattle_compare_options *compare);

/* report_course.c. Says why it ended early, if it did, and sets the exit status to match. */
void wt_course_announce(wattle_report *report, const wt_course *course);
/* `precision` is what was reached, or NAN. */
void wt_course_describe(wattle_report *report, const wt_course *course, double precision);

/* report_totals.c. The grid of commands, and its JSON. */
void wt_bench_tabulate(wattle_report *report, const wt_roster *roster);
void wt_bench_plot(wattle_report *report, const wt_roster *roster);
/* "CPU time", or the column's name. */
const char *wt_bench_heading(const char *column);
/* "238 ms ± 4.6%" */
void wt_bench_total_cell(wattle_report *report, wt_total total, wt_unit unit);

/* report_problems.c. A row for each problem; only on the pages if there are many. */
typedef struct {
    const wt_roster *roster;
    const wt_keys *names; /* of its tools, for the headers */
    size_t baseline;
    const wattle_bench_options *given; /* NULL for merged shards */
} wt_breakdown;

void wt_bench_break_down(wattle_report *report, const wt_breakdown *breakdown, const char *metric);

/* report_names.c. Adds each command's program, or the name that it was given. False if those do
 * not tell the commands apart. Free `names` either way. */
bool wt_bench_shorten(const wt_plan *plan, wt_keys *names);

/* report_warnings.c. Warns of what the runs were warned of, once each, and of outliers and drift.
 */
void wt_bench_warn(wattle_report *report, const wt_roster *roster);

#endif
