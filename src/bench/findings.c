#include "bench/findings.h"

#include "base/units.h"
#include "compare/report_words.h"

#include <math.h>
#include <string.h>

static void say_alone(wattle_report *report, const wt_roster *roster) {
    bool measured = wt_bench_has_energy(roster->rows);
    wt_unit unit = measured ? WT_JOULES : WT_SECONDS;
    wt_total total;
    report->failed |= !wt_roster_totals(roster, wt_bench_metric(roster->rows), &total);
    char interval[128] = "";
    if (!isnan(total.margin)) {
        snprintf(interval, sizeof interval, "95%%: %s to %s; ",
                 wt_quantity(fmax(total.value - total.margin, 0), unit).text,
                 wt_quantity(total.value + total.margin, unit).text);
    }
    wt_report_say(report, WT_BLOCK_ANSWER, "%s %s %s%s %s (%s%zu run%s)",
                  wt_keys_get(&roster->tools, 0), measured ? "uses" : "takes",
                  wt_quantity(total.value, unit).text, measured ? "" : " of CPU time",
                  total.problems > 1 ? "for all the problems together" : "a run", interval,
                  total.runs, wt_plural(total.runs));
}

static void say_unmeasured(wattle_report *report) {
    size_t missing = wt_bench_missing(report->rows, "energy_j");
    size_t runs = wattle_table_rows(report->rows);
    if (missing == runs) {
        wt_report_say(
            report, WT_BLOCK_SENTENCE,
            "No sensor measured energy, so this is CPU time, with a rough estimate from it.");
    } else if (missing > 0) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "No sensor measured %zu of the %zu runs, so this is CPU time, not energy.",
                      missing, runs);
    }
}

static double figure_of(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* Whoever chose the problems asks first about exactly those, and about every command; compare leads
 * with the typical problem and the best command. False if it has no such figures. */
static bool say_totals(wattle_report *report, const wt_roster *roster, const json_t *verdict) {
    const char *baseline = json_string_value(json_object_get(verdict, "baseline"));
    const json_t *comparisons = json_object_get(verdict, "comparisons");
    bool measured = wt_bench_has_energy(roster->rows);
    size_t said = 0;
    for (size_t i = 0; baseline && i + 1 < roster->tools.count; i++) {
        const json_t *comparison = json_array_get(comparisons, i);
        const char *candidate = json_string_value(json_object_get(comparison, "candidate"));
        const char *metric = json_string_value(json_object_get(comparison, "metric"));
        const json_t *suite = json_object_get(comparison, "suite");
        double ratio = figure_of(suite, "ratio");
        double low = figure_of(suite, "low");
        double high = figure_of(suite, "high");
        if (candidate && metric && strcmp(metric, wt_bench_metric(roster->rows)) == 0 && low > 0) {
            wt_report_say(report, said++ ? WT_BLOCK_SENTENCE : WT_BLOCK_ANSWER,
                          "%s%s %s %s %s %s %s %s (95%%: %s).",
                          low < 1 && high > 1 ? "No clear difference: " : "", candidate,
                          measured ? "uses" : "takes", wt_change_words(ratio).text,
                          measured ? "energy" : "CPU time", ratio >= 2 ? "as" : "than", baseline,
                          roster->problems.count > 1 ? "over all the problems" : "on average",
                          wt_change_range_words(low, high).text);
        }
    }
    return said > 0;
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

static wattle_report *judge(wattle_report *report, const wattle_compare_options *options) {
    const wattle_table *rows = report->rows;
    wattle_error cause = {0};
    wattle_report *verdict = wattle_compare(&rows, 1, options, &cause);
    if (!verdict) {
        wt_report_say(report, WT_BLOCK_ANSWER, "There is no verdict: %s", cause.message);
        /* A benchmark that answers nothing, and above all a gate, has not succeeded. */
        report->exit_status = report->exit_status ? report->exit_status : (int)cause.status;
    }
    return verdict;
}

static void describe(wattle_report *report, const wt_roster *roster, const wt_course *course,
                     const wattle_compare_options *compare) {
    const char *first = wt_keys_get(&roster->tools, 0);
    size_t tools = roster->tools.count;
    wattle_compare_options options = wt_bench_comparison(report->rows, compare, first);
    wt_report_title(report, "Benchmark of %s%s%s%s", first, tools > 1 ? " against " : "",
                    tools > 1 ? wt_keys_get(&roster->tools, 1) : "",
                    tools > 2 ? " and others" : "");
    wattle_report *verdict = tools > 1 ? judge(report, &options) : NULL;
    bool led = verdict && say_totals(report, roster, verdict->document);
    if (tools == 1) {
        say_alone(report, roster);
    } else if (verdict && !led) {
        take_opening(report, verdict, WT_BLOCK_ANSWER);
    }
    say_unmeasured(report);
    wt_report_set(report, report->document, "measured",
                  json_boolean(wt_bench_has_energy(report->rows)));
    wt_bench_tabulate(report, roster);
    if (course) {
        wt_course_describe(report, course, wt_bench_precision(report->rows, &options, tools));
    }
    wt_bench_plot(report, roster);
    wt_bench_doubt(report, roster);
    if (led) {
        wt_report_say(report, WT_BLOCK_HEADING, "Verdict");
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
