#include "predict/answer.h"

#include <stdlib.h>
#include <string.h>
#include <wattle/predict.h>

struct wattle_predictor {
    wt_catalog catalog;
    wt_questions rows;
    wt_text header; /* the column names for which `rows` was opened; empty if it was not */
};

/* Finding the columns takes longer than predicting, so it is done only when the header changes. */
static bool open_table(wattle_predictor *p, const wattle_table *table, wattle_error *error) {
    const wt_text *names = &table->names.bytes;
    if (p->header.length > 0 && p->header.length == names->length &&
        memcmp(p->header.data, names->data, names->length) == 0) {
        p->rows.table = table;
        for (size_t i = 0; i < WT_INPUT_COUNT; i++) {
            p->rows.columns[i].table = table;
        }
        return true;
    }
    wt_text_free(&p->header);
    p->rows = (wt_questions){.catalog = &p->catalog};
    if (!wt_questions_open(&p->rows, table, NULL, error)) {
        return false;
    }
    wt_text_append(&p->header, names->data, names->length);
    return true;
}

wattle_predictor *wattle_predictor_new(void) {
    return calloc(1, sizeof(wattle_predictor));
}

bool wattle_predictor_ask(wattle_predictor *predictor, const wattle_table *questions, size_t row,
                          wattle_prediction *prediction, wattle_error *error) {
    if (row >= wattle_table_rows(questions)) {
        return wt_bad_input(error, "%s has no row %zu", wt_table_name(questions), row);
    }
    wt_question q;
    wt_task task = {0};
    wt_answer a;
    bool ok = open_table(predictor, questions, error) &&
              wt_question_read(&predictor->rows, row, &q, NULL, error) &&
              wt_question_task(&q, &task, error) && wt_answer_question(q.gpu, &q, &task, &a, error);
    wt_task_free(&task);
    if (ok) {
        const wt_outcome *out = &a.outcome;
        *prediction = (wattle_prediction){.time_s = out->time_s,
                                          .power_w = out->power_w,
                                          .energy_j = out->energy_j,
                                          .energy_low_j = out->energy_j / a.confidence.factor,
                                          .energy_high_j = out->energy_j * a.confidence.factor,
                                          .first_token_s = wt_first_token_s(&q, &a),
                                          .token_s = wt_token_s(&q, &a),
                                          .token_j = wt_token_j(&q, &a),
                                          .basis = wt_basis_name(a.confidence.basis),
                                          .fits = wt_question_fits(&q)};
    }
    return ok;
}

void wattle_predictor_free(wattle_predictor *predictor) {
    if (predictor) {
        wt_catalog_free(&predictor->catalog);
        wt_text_free(&predictor->header);
        free(predictor);
    }
}
