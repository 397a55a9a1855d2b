#include "predict/answer.h"

#include <string.h>
#include <wattle/predict.h>

static void list_answer(wattle_report *report, const wt_question *q, const wt_answer *a) {
    const wt_outcome *out = &a->outcome;
    const char *slash = strrchr(q->subject, '/');
    bool is_generic_name = !slash || !slash[1] || strcmp(slash + 1, "config.json") == 0;
    wt_report_cell(report, "%s", is_generic_name ? q->subject : slash + 1);
    wt_report_cell(report, "%s", q->model ? wt_precision_name(q->pass.precision) : "");
    wt_report_cell(report, "%s", q->model ? wt_number_text(q->pass.batch, 15).text : "");
    wt_report_cell(report, "%s",
                   q->model && !isnan(q->pass.tokens) ? wt_number_text(q->pass.tokens, 15).text
                                                      : "");
    wt_report_cell(report, "%s", q->gpu->name);
    wt_report_cell(report, "%.0f", out->freq_mhz);
    wt_report_cell(report, "%s", wt_quantity(out->time_s, WT_SECONDS).text);
    wt_report_cell(report, "%s", wt_quantity(out->power_w, WT_WATTS).text);
    wt_report_cell(report, "%s", wt_quantity(out->energy_j, WT_JOULES).text);
    wt_report_cell(report, "%s to %s",
                   wt_quantity(out->energy_j / a->confidence.factor, WT_JOULES).text,
                   wt_quantity(out->energy_j * a->confidence.factor, WT_JOULES).text);
    wt_report_cell(report, "%s", wt_basis_name(a->confidence.basis));
}

static bool predict_row(const wt_questions *questions, size_t row, wattle_report *report,
                        wattle_error *error) {
    wt_question question;
    if (!wt_question_read(questions, row, &question, error)) {
        return false;
    }
    wt_workload storage = {0};
    wt_answer answer;
    const wt_workload *workload = wt_question_kernels(&question, &storage, error);
    bool ok =
        workload && wt_answer_question(question.gpu, workload, question.setting, &answer, error);
    wt_workload_free(&storage);
    if (!ok) {
        return false;
    }
    if (answer.outcome.cap_unreachable) {
        wt_caution_row(questions->cautions, questions->table, row, question.gpu,
                       "%s exceeds a cap of %.0f W even at its lowest clock, and is taken to pause "
                       "between kernels; a real one may refuse the cap or overshoot it",
                       question.gpu->name, question.setting.power_cap_w);
    }
    wt_answer_put(report->rows, row, &question, &answer);
    (wattle_table_rows(questions->table) == 1 ? wt_answer_explain : list_answer)(report, &question,
                                                                                 &answer);
    return true;
}

/* The result shows the values that were used, in the unit of the column that they replace. */
static bool show_overrides(const wt_questions *questions, wattle_table *result,
                           wattle_error *error) {
    for (size_t i = 0; i < WT_INPUT_COUNT; i++) {
        const wt_column *used = &questions->columns[i];
        if (used->table == questions->table) {
            continue;
        }
        wt_column replaced;
        double value = NAN;
        if (!wt_column_find(result, wt_input_columns[i], &replaced, error) ||
            (used->unit != WT_PLAIN && !wt_column_number(used, 0, &value, error))) {
            return false;
        }
        bool reusable = replaced.index != WT_NO_COLUMN && !isnan(replaced.scale);
        size_t column = reusable ? replaced.index : wt_table_column(result, wt_input_columns[i]);
        for (size_t row = 0; row < wattle_table_rows(result); row++) {
            if (used->unit == WT_PLAIN) {
                wt_table_put_copy(result, row, column, used->table, 0, used->index);
            } else {
                wt_table_put_number(result, row, column, reusable ? value / replaced.scale : value);
            }
        }
    }
    return true;
}

static bool predict_rows(const wt_questions *questions, wattle_report *report,
                         wattle_error *error) {
    wattle_table_free(report->rows);
    report->rows = wt_table_copy(questions->table);
    report->rows_key = "predictions";
    if (!(report->rows || wt_no_memory(error)) || !show_overrides(questions, report->rows, error)) {
        return false;
    }
    size_t rows = wattle_table_rows(questions->table);
    if (rows > 1) {
        wt_report_say(report, WT_BLOCK_ANSWER,
                      "%zu predictions, each of one pass in eager PyTorch, for the GPU alone",
                      rows);
        wt_report_grid(report, "Workload|Precision|Batch|Tokens|GPU|MHz|Time|Power|Energy|90% "
                               "interval|Basis");
    }
    for (size_t row = 0; row < rows; row++) {
        if (!predict_row(questions, row, report, error)) {
            return false;
        }
    }
    return true;
}

wattle_report *wattle_predict(const wattle_table *questions, const wattle_table *overrides,
                              wattle_error *error) {
    wattle_report *report = wt_report_new(error);
    if (!report) {
        return NULL;
    }
    wt_catalog catalog = {0};
    wt_cautions cautions = {0};
    wt_questions rows = {.catalog = &catalog, .cautions = &cautions};
    bool ok =
        wt_questions_open(&rows, questions, overrides, error) && predict_rows(&rows, report, error);
    wt_cautions_flush(&cautions, report);
    wt_catalog_free(&catalog);
    return wt_report_finish(report, ok, error);
}
