#include "bench/report.h"

#include "base/units.h"
#include "compare/for_bench.h"
#include "table/column.h"

#include <math.h>
#include <string.h>

/* A benchmark that answers nothing, and above all a gate, has not succeeded. */
static void fail(wattle_report *report, wattle_status status) {
    report->exit_status = report->exit_status ? report->exit_status : (int)status;
}

static void say_alone(wattle_report *report, const wt_roster *roster, const char *metric) {
    const char *tool = wt_keys_get(&roster->tools, 0);
    wt_unit unit = WT_PLAIN;
    wt_header_scale(metric, &unit);
    wt_total total;
    report->failed |= !wt_roster_totals(roster, metric, &total);
    if (isnan(total.value)) {
        wt_report_say(report, WT_BLOCK_ANSWER, "Not every run of %s has a reading of %s", tool,
                      metric);
        fail(report, WATTLE_BAD_INPUT);
        return;
    }
    char interval[128] = "";
    if (!isnan(total.margin)) {
        snprintf(interval, sizeof interval, "95%%: %s to %s; ",
                 wt_quantity(fmax(total.value - total.margin, 0), unit).text,
                 wt_quantity(total.value + total.margin, unit).text);
    }
    const char *noun = strcmp(metric, "cpu_time_s") == 0 ? "CPU time" : metric;
    bool evident = strcmp(metric, "energy_j") == 0 || strcmp(metric, "time_s") == 0;
    wt_report_say(report, WT_BLOCK_ANSWER, "%s %s %s%s%s %s (%s%zu run%s)", tool,
                  unit == WT_JOULES    ? "uses"
                  : unit == WT_SECONDS ? "takes"
                                       : "has",
                  wt_quantity(total.value, unit).text, evident ? "" : " of ", evident ? "" : noun,
                  total.problems > 1 ? "for all the problems together" : "a run", interval,
                  total.runs, wt_plural(total.runs));
}

static void say_unmeasured(wattle_report *report, const char *metric) {
    size_t missing = wt_bench_missing(report->rows, "energy_j");
    size_t runs = wattle_table_rows(report->rows);
    bool instead = strcmp(metric, "cpu_time_s") == 0;
    if (missing == runs) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "No sensor measured energy%s.",
                      instead ? ", so this is CPU time" : "");
    } else if (missing > 0) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "No sensor measured %zu of the %zu runs%s.",
                      missing, runs, instead ? ", so this is CPU time, not energy" : "");
    }
}

/* Moves the sentences that the verdict opens with. Its tables and plots, which would bury ours on a
 * terminal, are left for the pages. */
static void take_opening(wattle_report *report, wattle_report *verdict, wt_block_kind first) {
    bool opening = true;
    size_t kept = 0;
    for (size_t i = 0; i < verdict->block_count; i++) {
        wt_block block = verdict->blocks[i];
        opening &= block.kind == WT_BLOCK_ANSWER || block.kind == WT_BLOCK_SENTENCE ||
                   block.kind == WT_BLOCK_NOTE;
        block.kind = i == 0 && opening ? first : block.kind;
        wt_block *moved = opening ? wt_report_add_block(report, block.kind) : NULL;
        *(moved ? moved : &verdict->blocks[kept++]) = block;
    }
    verdict->block_count = kept;
}

static wattle_report *judge(wattle_report *report, const wattle_compare_options *options,
                            const wt_short_names *names) {
    wattle_error cause = {0};
    wattle_report *verdict = wt_compare_benchmark(report->rows, options, names, report, &cause);
    if (!verdict) {
        wt_report_say(report, WT_BLOCK_ANSWER, "There is no verdict: %s", cause.message);
        fail(report, cause.status);
    }
    return verdict;
}

static void describe(wattle_report *report, const wt_roster *roster, const wt_course *course,
                     const wattle_compare_options *compare) {
    const char *first = wt_keys_get(&roster->tools, 0);
    size_t tools = roster->tools.count;
    wattle_compare_options options = wt_bench_comparison(report->rows, compare, first);
    wt_keys programs = {0};
    bool shortened = course && wt_bench_shorten(course->plan, &programs);
    const wt_keys *names = shortened ? &programs : &roster->tools;
    wt_report_title(report, "Benchmark of %s%s%s%s", wt_keys_get(names, 0),
                    tools > 1 ? " against " : "", tools > 1 ? wt_keys_get(names, 1) : "",
                    tools > 2 ? " and others" : "");
    const char *metric = wt_bench_metric(report->rows, &options);
    size_t blocks_before = report->block_count;
    wattle_report *verdict =
        tools > 1 ? judge(report, &options, &(wt_short_names){&roster->tools, names}) : NULL;
    bool led = verdict && report->block_count > blocks_before;
    if (tools == 1) {
        say_alone(report, roster, metric);
    } else if (verdict && !led) {
        take_opening(report, verdict, WT_BLOCK_ANSWER);
    }
    say_unmeasured(report, metric);
    wt_report_set(report, report->document, "measured",
                  json_boolean(wt_bench_has_energy(report->rows)));
    wt_bench_tabulate(report, roster);
    size_t baseline = wt_keys_find(&roster->tools, options.baseline, strlen(options.baseline));
    wt_breakdown breakdown = {roster, names, baseline == WT_NO_KEY ? 0 : baseline,
                              course ? course->plan->given : NULL};
    wt_bench_break_down(report, &breakdown, metric);
    wt_keys_free(&programs);
    if (course) {
        wt_course_describe(report, course, wt_bench_precision(report->rows, &options, tools));
    }
    wt_bench_plot(report, roster);
    wt_bench_warn(report, roster);
    if (led) {
        wt_report_say(report, WT_BLOCK_HEADING, "In more detail");
        take_opening(report, verdict, WT_BLOCK_SENTENCE);
    }
    report->pages_only = true;
    wt_report_append(report, verdict);
    report->pages_only = false;
}

void wt_bench_conclude(wattle_report *report, const wt_course *course,
                       const wattle_compare_options *compare) {
    report->rows_key = "runs";
    if (course) {
        wt_course_announce(report, course);
    }
    wt_roster roster = {0};
    if (!wt_roster_make(&roster, report->rows, course ? &course->plan->tools : NULL)) {
        report->failed = true;
    } else if (wattle_table_rows(report->rows) >= roster.tools.count) {
        describe(report, &roster, course, compare);
    }
    wt_roster_free(&roster);
}
