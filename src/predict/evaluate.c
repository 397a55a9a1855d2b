#include "base/array.h"
#include "predict/fit.h"
#include "predict/score.h"
#include "report/plot.h"

#include <stdlib.h>
#include <wattle/predict.h>

typedef struct {
    const wattle_evaluate_options *options;
    wt_measurements set;
    wt_answer *answers;
    wattle_report *report;
    wattle_error *error;
} evaluation;

static bool predict_all(const evaluation *e) {
    for (size_t i = 0; i < e->set.count; i++) {
        const wt_measurement *m = &e->set.items[i];
        if (!wt_answer_question(m->question.gpu, &m->question, &m->task, &e->answers[i],
                                e->error)) {
            return false;
        }
    }
    return true;
}

/* What these rows would fit starts from its priors, since the profile may have seen them. */
static bool validate_rows(const evaluation *e, const wt_groups *groups, const wt_rows *rows) {
    const wt_gpu *gpu = rows->items[0]->question.gpu;
    wt_gpu start = *gpu;
    wt_gpu_reset(&start, wt_lists_to_fit(gpu, rows));
    const wt_validation validation = {&e->set, groups, rows, &start, .most_singly = 50};
    wt_dealing dealt;
    if (!wt_cross_validate(&validation, e->answers, &dealt, e->error)) {
        return false;
    }
    if (dealt.groups == 1) {
        wt_report_warn(e->report, "%s has only one %s, so its rows are predicted without a fit",
                       gpu->name, e->options->cross_validate);
    } else if (dealt.groups > dealt.folds) {
        wt_report_warn(e->report,
                       "the %zu groups of %s were left out in %zu batches, not one by one",
                       dealt.groups, gpu->name, dealt.folds);
    }
    return true;
}

static bool validate_all(const evaluation *e) {
    wt_groups groups = {0};
    bool ok = wt_group_by_column(&e->set, e->options->cross_validate, &groups, e->error);
    for (size_t i = 0; ok && i < e->set.count; i++) {
        const wt_measurement *m = &e->set.items[i];
        if (e->answers[i].outcome.time_s == 0) { /* else with the first row of its GPU and kind */
            wt_rows rows;
            ok = (wt_rows_of(&e->set, m->question.gpu, m->task.parts[0].kind, &rows) ||
                  wt_no_memory(e->error)) &&
                 validate_rows(e, &groups, &rows);
            free(rows.items);
        }
    }
    wt_groups_free(&groups);
    return ok;
}

/* A refit has no interval of its own, so this is for profiles as they stand. */
static void show_coverage(const evaluation *e) {
    size_t rows = 0;
    size_t covered = 0;
    for (size_t i = 0; !e->options->cross_validate && i < e->set.count; i++) {
        double error = wt_relative_error(&e->set.items[i], &e->answers[i].outcome, WT_ENERGY);
        rows += !isnan(error);
        covered += fabs(log1p(error)) <= log(e->answers[i].confidence.factor);
    }
    double coverage = rows ? (double)covered / (double)rows : NAN;
    wt_report_set(e->report, e->report->document, "energy_coverage", wt_json_number(coverage));
    if (rows) {
        wt_report_say(e->report, WT_BLOCK_SENTENCE,
                      "The 90%% intervals hold %s of the measured energies.",
                      wt_percent(coverage).text);
    }
}

static bool show_overall(const evaluation *e) {
    wt_scores scores;
    if (!wt_score_answers(&e->set, e->answers, NULL, &scores, e->error)) {
        return false;
    }
    wattle_report *report = e->report;
    const char *column = e->options->cross_validate;
    wt_report_title(report, "Predictions against measurements");
    wt_report_say(report, WT_BLOCK_ANSWER,
                  "Mean absolute error on %zu row%s: time %s, power %s, energy %s", e->set.count,
                  wt_plural(e->set.count), wt_percent(scores.metrics[WT_TIME].errors.mean).text,
                  wt_percent(scores.metrics[WT_POWER].errors.mean).text,
                  wt_percent(scores.metrics[WT_ENERGY].errors.mean).text);
    if (column) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "Each %s was predicted by a fresh fit to the others.", column);
    } else {
        wt_report_say(
            report, WT_BLOCK_SENTENCE,
            "If the profile was fitted on these rows, --cross-validate is the fair test.");
    }
    wt_measurements_say_left_aside(&e->set, report);
    wt_report_set(report, report->document, "cross_validate", wt_json_text(column));
    show_coverage(e);
    wt_scores_show(report, &scores);
    wt_scores_put(report->rows, NULL, NULL, &scores);
    return true;
}

static void show_group(wattle_report *report, const char *name, const wt_scores *scores) {
    const wt_score *time = &scores->metrics[WT_TIME];
    wt_report_cell(report, "%s", *name ? name : "(empty)");
    wt_report_cell(report, "%zu", time->rows + time->zero_rows + time->missing_rows);
    for (size_t i = 0; i < WT_METRIC_COUNT; i++) {
        const wt_error_summary *s = &scores->metrics[i].errors;
        const double figures[] = {s->mean, s->median, s->p90, s->worst};
        for (size_t j = 0; j < WT_COUNT(figures); j++) {
            wt_report_cell(report, "%s", wt_percent(figures[j]).text);
        }
    }
}

static bool show_groups(const evaluation *e, const char *column, const wt_groups *groups) {
    wt_scores *scores = calloc(groups->names.count, sizeof *scores);
    bool ok = (scores || wt_no_memory(e->error)) &&
              wt_score_answers(&e->set, e->answers, groups, scores, e->error);
    wt_report_say(e->report, WT_BLOCK_HEADING, "By %s: MAPE, median, 90th percentile and worst",
                  column);
    wt_report_grid(e->report,
                   "|Rows| Time|med|p90|worst| Power|med|p90|worst| Energy|med|p90|worst");
    for (size_t g = 0; ok && g < groups->names.count; g++) {
        show_group(e->report, wt_keys_get(&groups->names, g), &scores[g]);
        wt_scores_put(e->report->rows, column, wt_keys_get(&groups->names, g), &scores[g]);
    }
    free(scores);
    return ok;
}

static void put_row(wattle_table *table, size_t row, const wt_measurement *m, const wt_answer *a) {
    static const char *const error_columns[] = {"time_error", "power_error", "energy_error"};
    for (size_t c = 0; c < wattle_table_columns(m->table); c++) {
        size_t column = wt_table_column(table, wattle_table_column_name(m->table, c));
        wt_table_put_copy(table, row, column, m->table, m->row, c);
    }
    wt_answer_put(table, row, &m->question, a);
    for (wt_metric i = 0; i < WT_METRIC_COUNT; i++) {
        wattle_table_set_number(table, row, error_columns[i], wt_relative_error(m, &a->outcome, i));
    }
}

static void plot_metric(const evaluation *e, wt_metric metric) {
    static const struct {
        const char *name, *measured, *predicted;
        wt_unit unit;
    } axes[] = {{"time", "Measured time", "Predicted time", WT_SECONDS},
                {"power", "Measured power", "Predicted power", WT_WATTS},
                {"energy", "Measured energy", "Predicted energy", WT_JOULES}};
    enum { MOST_POINTS = 3000 };
    double least = INFINITY;
    double most = 0;
    wt_plot *plot = NULL;
    wt_series *points = NULL;
    const wt_gpu *gpu = NULL;
    for (size_t i = 0; i < e->set.count; i += 1 + e->set.count / MOST_POINTS) {
        const wt_measurement *m = &e->set.items[i];
        double measured = m->measured[metric];
        if (!(measured > 0)) {
            continue;
        }
        const wt_plot_options options = {
            .name = axes[metric].name,
            .x = {axes[metric].measured, axes[metric].unit, .log = true},
            .y = {axes[metric].predicted, axes[metric].unit, .log = true}};
        plot = most > 0 ? plot
                        : wt_report_plot(e->report, &options, "Predicted against measured %s",
                                         axes[metric].name);
        points = m->question.gpu == gpu
                     ? points
                     : wt_plot_series(plot, WT_SERIES_POINTS, m->question.gpu->name);
        gpu = m->question.gpu;
        wt_series_add(points, measured, wt_outcome_metric(&e->answers[i].outcome, metric));
        wt_series_label(points, "%s", wt_table_place(m->table, m->row).text);
        least = fmin(least, measured);
        most = fmax(most, measured);
    }
    if (most > 0) {
        wt_series *exact = wt_plot_series(plot, WT_SERIES_GUIDE, "exact");
        wt_series_add(exact, least / 2, least / 2);
        wt_series_add(exact, most * 2, most * 2);
    }
}

static bool list_rows(const evaluation *e) {
    wattle_table_free(e->report->rows);
    e->report->rows = wattle_table_new();
    e->report->rows_key = "predictions";
    for (size_t i = 0; e->report->rows && i < e->set.count; i++) {
        put_row(e->report->rows, i, &e->set.items[i], &e->answers[i]);
    }
    return e->report->rows || wt_no_memory(e->error);
}

static bool evaluate(evaluation *e, wt_groups *groupings) {
    const wattle_evaluate_options *options = e->options;
    bool ok = true;
    /* First, so that a mistyped column does not cost a whole cross-validation. */
    for (size_t i = 0; ok && i < options->by_count; i++) {
        ok = wt_group_by_column(&e->set, options->by[i], &groupings[i], e->error);
    }
    e->report->rows_key = "errors";
    ok = ok && (options->cross_validate ? validate_all(e) : predict_all(e)) && show_overall(e);
    for (size_t i = 0; ok && i < options->by_count; i++) {
        ok = show_groups(e, options->by[i], &groupings[i]);
    }
    for (wt_metric metric = 0; ok && metric < WT_METRIC_COUNT; metric++) {
        plot_metric(e, metric);
    }
    return ok && (!options->per_row || list_rows(e));
}

wattle_report *wattle_evaluate(const wattle_table *const *tables, size_t table_count,
                               const wattle_evaluate_options *options, wattle_error *error) {
    static const wattle_evaluate_options defaults = {0};
    evaluation e = {options ? options : &defaults, .report = wt_report_new(error), .error = error};
    bool ok = e.report &&
              wt_measurements_read(&e.set, tables, table_count, e.options->gpu, e.report, error);
    e.answers = calloc(e.set.count + 1, sizeof *e.answers);
    wt_groups *groupings = calloc(e.options->by_count + 1, sizeof *groupings);
    ok = ok && ((e.answers && groupings) || wt_no_memory(error)) && evaluate(&e, groupings);
    for (size_t i = 0; groupings && i < e.options->by_count; i++) {
        wt_groups_free(&groupings[i]);
    }
    free(groupings);
    free(e.answers);
    wt_measurements_free(&e.set);
    return wt_report_finish(e.report, ok, error);
}
