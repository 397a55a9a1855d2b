#include "predict/choices.h"
#include "predict/listing.h"

#include "base/array.h"

#include <stdlib.h>

typedef struct {
    const wattle_predict_options *options;
    wt_questions questions;
    wt_choices choices;
    bool has_lists; /* or "all" */
    /* Where each override is shown in the result, and what its unit is worth there. */
    wt_column shown[WT_INPUT_COUNT];
    wt_entry *entries;
    size_t count, capacity;
    wattle_error impossible; /* why the first combination that was left out could not be done */
    wattle_report *report;
    wattle_error *error;
} prediction;

/* The result has the table's columns, and then those that only the overrides have. */
static bool lay_out(prediction *p) {
    const wattle_table *table = p->questions.table;
    wattle_table *result = p->report->rows;
    for (size_t c = 0; c < wattle_table_columns(table); c++) {
        wt_table_column(result, wattle_table_column_name(table, c));
    }
    for (size_t i = 0; i < WT_INPUT_COUNT; i++) {
        wt_column *shown = &p->shown[i];
        *shown = p->questions.columns[i];
        if (shown->table != table) {
            if (!wt_column_find(result, wt_input_columns[i], shown, p->error)) {
                return false;
            }
            if (shown->index == WT_NO_COLUMN || isnan(shown->scale)) {
                *shown = (wt_column){result, wt_table_column(result, wt_input_columns[i]),
                                     p->questions.columns[i].unit, 1};
            }
        }
    }
    p->report->rows_key = "predictions";
    return true;
}

static bool is_overridden(const prediction *p, wt_input input) {
    return p->questions.columns[input].table != p->questions.table;
}

/* The result shows the values that were used, in the unit of the column that they replace. */
static bool copy_inputs(const prediction *p, size_t row, const wt_question *q) {
    wattle_table *result = p->report->rows;
    for (size_t c = 0; c < wattle_table_columns(p->questions.table); c++) {
        wt_table_put_copy(result, p->count, c, p->questions.table, row, c);
    }
    for (wt_input i = 0; i < WT_INPUT_COUNT; i++) {
        const wt_column *used = &p->questions.columns[i];
        bool swept =
            (i == WT_IN_FREQ || i == WT_IN_POWER_CAP) && wt_question_is_all(&p->questions, row, i);
        double value = i == WT_IN_FREQ ? q->setting.freq_mhz : q->setting.power_cap_w;
        if (!swept && is_overridden(p, i) && used->unit == WT_PLAIN) {
            wt_table_put_copy(result, p->count, p->shown[i].index, used->table, 0, used->index);
        } else if (swept || is_overridden(p, i)) {
            if (!swept && !wt_column_number(used, 0, &value, p->error)) {
                return false;
            }
            wt_table_put_number(result, p->count, p->shown[i].index, value / p->shown[i].scale);
        }
    }
    return true;
}

static bool explain(const prediction *p, const wt_question *q, const wt_task *task,
                    const wt_answer *answer) {
    wattle_report *report = p->report;
    const wt_entry *entry = &p->entries[0];
    wt_answer_describe(report, q, answer);
    wt_site_describe(report, p->options, &entry->site);
    wt_say_limits(report, p->options, entry, 1);
    if (entry->verdict == WT_TOO_SLOW || entry->verdict == WT_OVER_LIMIT) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "It does not meet the limit%s.",
                      entry->verdict == WT_TOO_SLOW ? "s on time" : " on memory");
    }
    report->row_extras = json_array();
    json_t *extras = wt_report_push(report, report->row_extras, json_object());
    return wt_answer_explain(report, extras, q, task, answer, p->options->explain, p->error);
}

static bool is_single(const prediction *p) {
    return !p->has_lists && wattle_table_rows(p->questions.table) == 1;
}

static bool add_prediction(prediction *p, size_t row, const wt_question *q, const wt_task *task) {
    if (p->count == WT_MOST_COMBINATIONS && p->has_lists) {
        wt_error_set(p->error, WATTLE_BAD_INPUT, "the lists make more than %d predictions",
                     WT_MOST_COMBINATIONS);
        return wt_remedy(p->error, "shorten them");
    }
    wt_answer answer;
    wt_site site;
    if (!wt_answer_question(q->gpu, q, task, &answer, p->error) || !copy_inputs(p, row, q) ||
        !(WT_RESERVE(p->entries, p->capacity, p->count + 1) || wt_no_memory(p->error))) {
        return false;
    }
    if (!wt_site_of(p->options, q, &answer, &site, p->error)) {
        return wt_table_at(p->questions.table, row, p->error);
    }
    if (answer.outcome.cap_unreachable) {
        wt_caution_row(p->questions.cautions, p->questions.table, row, q->gpu,
                       "%s exceeds a cap of %.0f W even at its lowest clock, and is taken to pause "
                       "between kernels; a real one may refuse the cap or overshoot it",
                       q->gpu->name, q->setting.power_cap_w);
    }
    wt_answer_put(p->report->rows, p->count, q, &answer);
    wt_site_put(p->report->rows, p->count, &site);
    p->entries[p->count] = wt_entry_of(p->options, q, &answer, &site);
    p->entries[p->count].row = p->count;
    if (p->options->max_first_token_s > 0 && isnan(p->entries[p->count].first_token_s)) {
        wt_caution_row(
            p->questions.cautions, p->questions.table, row, NULL,
            "this has no first token, so the limit on that is ignored; --phase generate has one");
    }
    if (p->options->max_token_s > 0 && isnan(p->entries[p->count].token_s)) {
        wt_caution_row(p->questions.cautions, p->questions.table, row, NULL,
                       "this generates no tokens, so the limit on their time is ignored");
    }
    if (p->options->max_memory_bytes > 0 && !q->model) {
        wt_caution_row(p->questions.cautions, p->questions.table, row, NULL,
                       "only a model's memory is known, so the limit on that is ignored");
    }
    p->count++;
    return !is_single(p) || explain(p, q, task, &answer);
}

/* Of several combinations, those that cannot be done are left out. */
static bool leave_out(prediction *p, const wattle_error *why) {
    if (p->impossible.status == WATTLE_OK) {
        p->impossible = *why;
    }
    wt_report_warn(p->report, "left out: %s", why->message);
    return true;
}

static bool predict_row(prediction *p, size_t row) {
    wt_question q;
    wattle_error why;
    bool impossible = false;
    if (!wt_question_read(&p->questions, row, &q, &impossible, &why)) {
        if (impossible && p->choices.combinations > 1) {
            return leave_out(p, &why);
        }
        if (p->error) {
            *p->error = why;
        }
        return false;
    }
    wt_settings clocks = {1, {q.setting.freq_mhz}};
    wt_settings caps = {1, {q.setting.power_cap_w}};
    if (wt_question_is_all(&p->questions, row, WT_IN_FREQ)) {
        clocks = wt_all_clocks(q.gpu);
        p->has_lists = true;
    }
    if (wt_question_is_all(&p->questions, row, WT_IN_POWER_CAP)) {
        caps = wt_all_caps(q.gpu);
        p->has_lists = true;
    }
    wt_task task = {0};
    bool ok = wt_question_task(&q, &task, p->error);
    for (size_t i = 0; ok && i < clocks.count * caps.count; i++) {
        q.setting = (wt_setting){clocks.values[i / caps.count], caps.values[i % caps.count]};
        ok = add_prediction(p, row, &q, &task);
    }
    wt_task_free(&task);
    return ok;
}

static bool predict_all(prediction *p) {
    const wattle_predict_options *options = p->options;
    p->has_lists = p->choices.combinations > 1;
    for (size_t row = 0; row < wattle_table_rows(p->questions.table); row++) {
        for (size_t i = 0; i < p->choices.combinations; i++) {
            wt_choices_select(&p->choices, i);
            if (!predict_row(p, row)) {
                return false;
            }
        }
    }
    if (p->count == 0) {
        if (p->error) {
            *p->error = p->impossible;
        }
        return false;
    }
    bool ranked = p->has_lists || options->rank || options->rate > 0 || wt_has_limits(options);
    if (ranked && !wt_rank_entries(p->report, options, p->entries, p->count, p->error)) {
        return false;
    }
    if (!is_single(p)) {
        wt_list_entries(p->report, options, p->entries, p->count, ranked);
    }
    if (!is_single(p) && options->explain) {
        wt_report_warn(p->report, "--explain is for one prediction, and is ignored");
    }
    return true;
}

wattle_report *wattle_predict_with(const wattle_table *questions, const wattle_table *overrides,
                                   const wattle_predict_options *options, wattle_error *error) {
    static const wattle_predict_options defaults = {0};
    static const wattle_table blank = {.row_count = 1};
    wt_catalog catalog = {0};
    wt_cautions cautions = {0};
    prediction p = {options ? options : &defaults,
                    {&catalog, &cautions, .sweeps = true},
                    .report = wt_report_new(error),
                    .error = error};
    if (!p.report) {
        return NULL;
    }
    bool ok =
        wt_site_check(p.options, error) &&
        wt_choices_open(&p.choices, overrides, p.report, error) &&
        wt_questions_open(&p.questions, questions ? questions : &blank, p.choices.row, error) &&
        lay_out(&p) && predict_all(&p);
    wt_cautions_flush(&cautions, p.report);
    wt_catalog_free(&catalog);
    wt_choices_free(&p.choices);
    free(p.entries);
    return wt_report_finish(p.report, ok, error);
}

wattle_report *wattle_predict(const wattle_table *questions, const wattle_table *overrides,
                              wattle_error *error) {
    return wattle_predict_with(questions, overrides, NULL, error);
}
