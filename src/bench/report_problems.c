/* The results problem by problem. */
#include "bench/report.h"

#include "compare/report_words.h"
#include "table/column.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_IN_TEXT = 12, MOST_COMMANDS_IN_TEXT = 4, MOST_CELLS = 10000 };

static void add_row(wattle_report *report, const wt_breakdown *b, const wt_total *means,
                    wt_unit unit, size_t problem) {
    const wt_roster *roster = b->roster;
    double values[WT_MOST_COMMANDS] = {0};
    wt_report_cell(report, "%s", wt_keys_get(&roster->problems, problem));
    for (size_t tool = 0; tool < roster->tools.count; tool++) {
        size_t pair = wt_roster_pair(roster, tool, problem);
        wt_total mean = pair == WT_NO_KEY ? (wt_total){.value = NAN, .margin = NAN} : means[pair];
        values[tool] = mean.value;
        wt_bench_total_cell(report, mean, unit);
    }
    for (size_t tool = 0; tool < roster->tools.count; tool++) {
        bool has_ratio = values[tool] > 0 && values[b->baseline] > 0;
        if (tool != b->baseline) {
            wt_report_cell(report, "%s",
                           has_ratio ? wt_ratio_figure(values[tool] / values[b->baseline]).text
                                     : "-");
        }
    }
}

/* In the order given if that is known, and not the shuffled one in which they were run. */
static void add_rows(wattle_report *report, const wt_breakdown *b, const wt_total *means,
                     wt_unit unit) {
    const wt_keys *problems = &b->roster->problems;
    for (size_t i = 0; i < (b->given ? b->given->problem_count : problems->count); i++) {
        const char *name = b->given ? b->given->problems[i] : NULL;
        size_t problem = name ? wt_keys_find(problems, name, strlen(name)) : i;
        if (problem != WT_NO_KEY) {
            add_row(report, b, means, unit, problem);
        }
    }
}

static void add_grid(wattle_report *report, const wt_breakdown *b, const char *column) {
    size_t tools = b->roster->tools.count;
    wt_total *means = wt_roster_means(b->roster, column);
    if (!means) {
        report->failed = true;
        return;
    }
    wt_report_bare_grid(report, 2 * tools);
    wt_report_cell(report, "%s of a run", wt_bench_heading(column));
    for (size_t tool = 0; tool < tools; tool++) {
        wt_report_cell(report, "%s", wt_keys_get(b->names, tool));
    }
    for (size_t tool = 0; tool < tools; tool++) {
        if (tool != b->baseline) {
            wt_report_cell(report, "%s ratio", wt_keys_get(b->names, tool));
        }
    }
    wt_unit unit = WT_PLAIN;
    wt_header_scale(column, &unit);
    add_rows(report, b, means, unit);
    free(means);
}

void wt_bench_break_down(wattle_report *report, const wt_breakdown *breakdown, const char *metric) {
    const wt_roster *roster = breakdown->roster;
    if (roster->problems.count < 2 || roster->problems.count * roster->tools.count > MOST_CELLS) {
        return;
    }
    report->pages_only =
        roster->problems.count > MOST_IN_TEXT || roster->tools.count > MOST_COMMANDS_IN_TEXT;
    add_grid(report, breakdown, metric);
    if (wt_bench_missing(roster->rows, "outcome") == 0 && strcmp(metric, "outcome") != 0) {
        add_grid(report, breakdown, "outcome");
    }
    report->pages_only = false;
}
