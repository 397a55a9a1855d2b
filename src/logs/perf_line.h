/* One line of perf stat's counts, in any of its styles and locales. */
#ifndef WT_LOGS_PERF_LINE_H
#define WT_LOGS_PERF_LINE_H

#include "logs/cells.h"

/* What is not on the line is NAN, or empty. */
typedef struct {
    double until_s;     /* with -I, the end of its interval */
    bool is_summary;    /* of the intervals, by its label */
    wt_cell_copy where; /* with --per-socket or -A: "S0", "CPU12" */
    double value;
    wt_cell_copy unit, event;
    double running_s;     /* how long it was counted, summed over CPUs or sockets */
    double cpus_utilized; /* beside a clock */
} wt_perf_count;

/* Whether the line names events and does not count them, as an echoed command does. */
bool wt_perf_is_command(const char *line);
/* True only for energy, and for the events that tell how long a run took. */
bool wt_perf_parse(const char *line, wt_perf_count *count);
/* Those of a line that has "seconds", as in "5.01 +- 0.02 seconds time elapsed". */
double wt_perf_seconds(const char *line);

#endif
