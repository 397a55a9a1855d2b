#include "predict/score.h"

#include <stdlib.h>

static const char *const metric_names[WT_METRIC_COUNT] = {"time", "power", "energy"};

static void tally(wt_score *score, const wt_measurement *m, wt_metric metric, double size) {
    if (isnan(size)) {
        ++*(m->measured[metric] == 0 ? &score->zero_rows : &score->missing_rows);
    } else if (score->rows++ == 0 || size > score->errors.worst) {
        score->errors.worst = size;
        score->worst = m;
    }
}

/* `sizes` has room for every row's error, laid out a group after another; `ends` for each group. */
static void score_metric(const wt_measurements *set, const wt_answer *answers,
                         const wt_groups *groups, wt_metric metric, wt_scores *scores,
                         double *sizes, size_t *ends) {
    size_t group_count = groups ? groups->names.count : 1;
    for (size_t i = 0; i < set->count; i++) {
        double size = fabs(wt_relative_error(&set->items[i], &answers[i].outcome, metric));
        tally(&scores[groups ? groups->of[i] : 0].metrics[metric], &set->items[i], metric, size);
    }
    for (size_t g = 0, start = 0; g < group_count; start += scores[g++].metrics[metric].rows) {
        ends[g] = start;
    }
    for (size_t i = 0; i < set->count; i++) {
        double size = fabs(wt_relative_error(&set->items[i], &answers[i].outcome, metric));
        if (!isnan(size)) {
            sizes[ends[groups ? groups->of[i] : 0]++] = size;
        }
    }
    for (size_t g = 0; g < group_count; g++) {
        wt_score *score = &scores[g].metrics[metric];
        score->errors = wt_summarize_errors(sizes + ends[g] - score->rows, score->rows);
    }
}

bool wt_score_answers(const wt_measurements *set, const wt_answer *answers, const wt_groups *groups,
                      wt_scores *scores, wattle_error *error) {
    size_t group_count = groups ? groups->names.count : 1;
    double *sizes = calloc(set->count, sizeof *sizes);
    size_t *ends = calloc(group_count, sizeof *ends);
    bool ok = (sizes && ends) || wt_no_memory(error);
    for (size_t g = 0; g < group_count; g++) {
        scores[g] = (wt_scores){0};
    }
    for (wt_metric metric = 0; ok && metric < WT_METRIC_COUNT; metric++) {
        score_metric(set, answers, groups, metric, scores, sizes, ends);
    }
    free(sizes);
    free(ends);
    return ok;
}

static wt_place worst_place(const wt_score *score) {
    return score->worst ? wt_table_place(score->worst->table, score->worst->row) : (wt_place){""};
}

void wt_scores_show(wattle_report *report, const wt_scores *scores) {
    wt_report_grid(report, "Error in|Rows|MAPE|Median|90th pct|Worst|Worst at");
    for (size_t i = 0; i < WT_METRIC_COUNT; i++) {
        const wt_score *s = &scores->metrics[i];
        wt_report_cell(report, "%s", metric_names[i]);
        wt_report_cell(report, "%zu", s->rows);
        wt_report_cell(report, "%s", wt_percent(s->errors.mean).text);
        wt_report_cell(report, "%s", wt_percent(s->errors.median).text);
        wt_report_cell(report, "%s", wt_percent(s->errors.p90).text);
        wt_report_cell(report, "%s", wt_percent(s->errors.worst).text);
        wt_report_cell(report, "%s", worst_place(s).text);
    }
    wt_block_kind kind = WT_BLOCK_NOTE;
    for (size_t i = 0; i < WT_METRIC_COUNT; i++) {
        const wt_score *s = &scores->metrics[i];
        const size_t skipped[] = {s->zero_rows, s->missing_rows};
        for (size_t j = 0; j < 2; j++) {
            if (skipped[j] > 0) {
                wt_report_say(report, kind, "Skipped for %s: %zu row%s whose measurement is %s.",
                              metric_names[i], skipped[j], wt_plural(skipped[j]),
                              j ? "missing" : "0");
                kind = WT_BLOCK_SENTENCE;
            }
        }
    }
}

void wt_scores_put(wattle_table *table, const char *by, const char *group,
                   const wt_scores *scores) {
    for (size_t i = 0; i < WT_METRIC_COUNT; i++) {
        const wt_score *s = &scores->metrics[i];
        size_t row = wattle_table_rows(table);
        wattle_table_set_text(table, row, "by", by);
        wattle_table_set_text(table, row, "group", group);
        wattle_table_set_text(table, row, "metric", wt_metric_columns[i]);
        wattle_table_set_number(table, row, "rows", (double)s->rows);
        wattle_table_set_number(table, row, "skipped_zero", (double)s->zero_rows);
        wattle_table_set_number(table, row, "skipped_missing", (double)s->missing_rows);
        wattle_table_set_number(table, row, "mape", s->errors.mean);
        wattle_table_set_number(table, row, "median", s->errors.median);
        wattle_table_set_number(table, row, "p90", s->errors.p90);
        wattle_table_set_number(table, row, "worst", s->errors.worst);
        wattle_table_set_text(table, row, "worst_at", worst_place(s).text);
    }
}
