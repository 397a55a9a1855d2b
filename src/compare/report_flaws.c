/* Naming every flaw: one warning for each kind, with a line for each problem and tool. */
#include "compare/report.h"

#include "base/one_line.h"
#include "compare/input_reshape.h"

#include <math.h>

/* The JSON has them all. */
enum { MOST_LINES = 24, MOST_PLACES = 4 };

static const struct {
    const char *key;
    bool left_out;
    const char *noun, *finding, *advice;
} kinds[WT_FLAW_KINDS] = {
    [WT_FLAW_UNNAMED] = {"unnamed", true, "row", "without a tool or a problem", NULL},
    [WT_FLAW_SUMMARY] = {"summary", true, "row", "named as a summary of the others",
                         "--trust-runs keeps them"},
    [WT_FLAW_EXITED] = {"exited", true, "run", "that exited with an error",
                        "--trust-runs keeps them"},
    [WT_FLAW_FAILED] = {"failed", true, "run", "that plainly failed, ending almost at once",
                        "--trust-runs keeps them"},
    [WT_FLAW_PARTIAL] = {"partial", true, "run", "whose sensor failed part of the way", NULL},
    [WT_FLAW_MISSING] = {"missing", true, "missing reading", "", NULL},
    [WT_FLAW_NEGATIVE] = {"negative", true, "negative reading", "",
                          "a counter that wraps round gives these"},
    [WT_FLAW_ZERO] = {"zero", true, "reading", "of zero",
                      "a sensor that failed gives these, and so does a run too short for it"},
    [WT_FLAW_SUSPECT] =
        {"suspect", false, "run", "that may have failed, ending almost at once",
         "--exclude NAME leaves out a tool or a problem; --trust-runs ends this doubt"},
    [WT_FLAW_STRAY] = {"stray", false, "run", "over twice or under half the median of the repeats",
                       "a cold start, other work on the machine, or a changed program can do this"},
};

static const wattle_table *table_of(const wt_dataset *data, const wt_flaw *flaw) {
    return data->sources[flaw->run.source].table;
}

static size_t line_of(const wt_dataset *data, const wt_flaw *flaw) {
    return wt_line_of(table_of(data, flaw), flaw->run.row);
}

static bool belong_together(const wt_flaw *a, const wt_flaw *b) {
    return a->kind == b->kind && a->metric == b->metric && a->run.source == b->run.source &&
           a->run.tool == b->run.tool && a->run.problem == b->run.problem;
}

/* "runs.csv:14,15: gpu on p13: cpu_j is 0 J" */
static void describe(const wt_dataset *data, const wt_flaw *flaws, size_t count, wt_text *text) {
    const wattle_table *table = table_of(data, flaws);
    if (table->source) {
        wt_text_printf(text, "%s", wt_table_place(table, flaws->run.row).text);
    } else {
        wt_text_printf(text, "row %zu", flaws->run.row + 1);
    }
    size_t named = 1;
    for (; named < count && named < MOST_PLACES && line_of(data, &flaws[named]); named++) {
        wt_text_printf(text, ",%zu", line_of(data, &flaws[named]));
    }
    if (named < count) {
        wt_text_printf(text, " and %zu more", count - named);
    }
    const char *tool = wt_dataset_tool(data, flaws->run.tool);
    const char *problem = wt_dataset_problem(data, flaws->run.problem);
    wt_text_printf(text, "%s%.200s", tool ? ": " : "", tool ? tool : "");
    if (problem && *problem) {
        wt_text_printf(text, " on %.200s", problem);
    }
    if (flaws->metric) {
        wt_short_text amount = wt_metric_amount(flaws->metric, flaws->value);
        wt_text_printf(text, ": %s is %s", flaws->metric->name,
                       isnan(flaws->value) ? "missing" : amount.text);
    }
    if (flaws->metric && isfinite(flaws->usual)) {
        wt_text_printf(text, ", against %s%s", wt_metric_amount(flaws->metric, flaws->usual).text,
                       flaws->kind == WT_FLAW_SUSPECT ? " for other tools" : "");
    }
}

static void add_line(wt_text *lines, wt_text *line) {
    wt_text_printf(lines, "%s\n", wt_one_line(wt_text_string(line)).text);
    lines->failed |= line->failed;
    wt_text_free(line);
}

static void warn(const wt_dataset *data, wt_flaw_kind kind) {
    wt_text lines = {0};
    wt_text first = {0};
    size_t total = 0;
    size_t named = 0;
    for (size_t i = 0, count = 1, shown = 0; i < data->flaw_count; i += count) {
        const wt_flaw *flaws = &data->flaws[i];
        for (count = 1; i + count < data->flaw_count && belong_together(flaws, flaws + count);) {
            count++;
        }
        total += flaws->kind == kind ? count : 0;
        if (flaws->kind == kind && shown < MOST_LINES) {
            wt_text line = {0};
            describe(data, flaws, count, shown++ ? &line : &first);
            named += count;
            if (shown > 1) {
                add_line(&lines, &line);
            }
        }
    }
    if (total > named) {
        wt_text_printf(&lines, "and %zu more, which --json lists\n", total - named);
    }
    wt_text_printf(&lines, "%s", kinds[kind].advice ? kinds[kind].advice : "");
    wt_text warning = {0};
    wt_text_printf(&warning, "%s %zu %s%s%s%s: %s", kinds[kind].left_out ? "left out" : "kept",
                   total, kinds[kind].noun, wt_plural(total), *kinds[kind].finding ? " " : "",
                   kinds[kind].finding, wt_text_string(&first));
    if (total > 0) {
        wt_report_advise(data->report, wt_text_string(&warning), wt_text_string(&lines));
    }
    data->report->failed |= warning.failed || lines.failed || first.failed;
    wt_text_free(&warning);
    wt_text_free(&lines);
    wt_text_free(&first);
}

void wt_blame_flaws(const wt_dataset *data, wattle_error *error) {
    size_t counts[WT_FLAW_KINDS] = {0};
    const wt_flaw *commonest = NULL;
    for (const wt_flaw *flaw = data->flaws; flaw && flaw < data->flaws + data->flaw_count; flaw++) {
        counts[flaw->kind] += kinds[flaw->kind].left_out;
        if (counts[flaw->kind] > (commonest ? counts[commonest->kind] : 0)) {
            commonest = flaw;
        }
    }
    if (commonest) {
        wt_flaw_kind kind = commonest->kind;
        wt_error_set_remedy(
            error, "left out %zu %s%s%s%s, such as %s\n%s", counts[kind], kinds[kind].noun,
            wt_plural(counts[kind]), *kinds[kind].finding ? " " : "", kinds[kind].finding,
            wt_one_line(wt_table_place(table_of(data, commonest), commonest->run.row).text).text,
            kinds[kind].advice ? kinds[kind].advice : "");
    }
}

static json_t *flaw_json(const wt_dataset *data, const wt_flaw *flaw) {
    size_t line = line_of(data, flaw);
    return json_pack("{ss sb so so so so so so}", "kind", kinds[flaw->kind].key, "left_out",
                     kinds[flaw->kind].left_out, "file", wt_json_text(table_of(data, flaw)->source),
                     "line", wt_json_number(line ? (double)line : NAN), "problem",
                     wt_json_text(wt_dataset_problem(data, flaw->run.problem)), "tool",
                     wt_json_text(wt_dataset_tool(data, flaw->run.tool)), "metric",
                     wt_json_text(flaw->metric ? flaw->metric->name : NULL), "value",
                     wt_json_number(flaw->value));
}

void wt_compare_add_flaws(const wt_dataset *data) {
    wattle_report *report = data->report;
    for (wt_flaw_kind kind = 0; data->flaw_count > 0 && kind < WT_FLAW_KINDS; kind++) {
        warn(data, kind);
    }
    json_t *flaws = wt_report_set(report, report->document, "flaws", json_array());
    for (size_t i = 0; i < data->flaw_count; i++) {
        wt_report_push(report, flaws, flaw_json(data, &data->flaws[i]));
    }
}
