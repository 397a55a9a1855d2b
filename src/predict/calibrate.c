#include "base/output.h"
#include "predict/idle.h"
#include "predict/record.h"
#include "predict/score.h"

#include <stdlib.h>
#include <string.h>
#include <wattle/predict.h>

typedef struct {
    const wattle_calibrate_options *options;
    wt_measurements set;
    wt_answer *answers; /* each from a fit without its workload */
    wt_groups workloads;
    wt_rows rows[WT_WORK_KINDS];
    wt_gpu gpu;
    wattle_report *report;
    wattle_error *error;
} calibration;

static bool start_from_base(calibration *c) {
    const wt_gpu *base = c->set.items[0].question.gpu;
    for (size_t i = 1; i < c->set.count; i++) {
        const wt_measurement *m = &c->set.items[i];
        if (m->question.gpu != base) {
            wt_error_set(c->error, WATTLE_BAD_INPUT,
                         "this row is of %s, but earlier ones are of %s", m->question.gpu->name,
                         base->name);
            wt_error_set_remedy(c->error, "choose one with --gpu");
            return wt_table_at(m->table, m->row, c->error);
        }
    }
    c->gpu = *base;
    if (base->is_builtin) {
        memcpy(c->gpu.like, base->name, sizeof c->gpu.like);
    }
    if (base->is_builtin && (c->set.of_unrelated_gpu || c->rows[WT_SERVING].count > 0)) {
        c->gpu.serving_note[0] = '\0';
    }
    if (c->set.of_unrelated_gpu) { /* what the base has seen, it saw of another card */
        wt_gpu_forget_calibration(&c->gpu);
        c->gpu.driver_name[0] = '\0';
    }
    const char *name = c->options->name;
    if (name && (!*name || strlen(name) >= sizeof c->gpu.name)) {
        return wt_bad_input(c->error, "a profile's name must be 1 to %zu bytes long",
                            sizeof c->gpu.name - 1);
    }
    return !c->options->idle || wt_idle_read(c->options->idle, &c->gpu, c->report, c->error);
}

/* A kernel's time at the cap depends on the power coefficients, so where only whole runs can fit
 * those, they are roughed out before the kernels are fitted. */
static bool rough_out_power(calibration *c) {
    if (c->rows[WT_LONE_GEMM].count == 0 || c->rows[WT_LONE_GEMM].has_power) {
        return true;
    }
    for (wt_work_kind kind = WT_INFERENCE; kind < WT_WORK_KINDS; kind++) {
        if (c->rows[kind].has_power) {
            wt_gpu trial = c->gpu;
            bool ok = wt_fit(&trial, &c->rows[WT_LONE_GEMM], c->error);
            ok = ok && wt_fit(&trial, &c->rows[kind], c->error);
            for (size_t i = 0; i < WT_COEFFICIENT_COUNT; i++) {
                if (wt_coefficient_is_in(i, WT_POWER_LIST)) {
                    wt_coefficient_put(&c->gpu.k, i, wt_coefficient_get(&trial.k, i));
                }
            }
            return ok;
        }
    }
    return true;
}

/* Of many rows a fifth is left out, once; of fewer, each tenth in turn. */
static bool fit_kind(calibration *c, const wt_rows *rows) {
    bool many = rows->count > WT_MANY_ROWS;
    for (size_t i = 0; many && i < WT_CORRECTION_COUNT; i++) { /* these rows will replace them */
        c->gpu.corrections[i].learned &=
            wt_lattices[i].kind != rows->kind || !wt_can_learn(rows, i);
    }
    wt_gpu start = c->gpu;
    const wt_validation validation = {
        &c->set, &c->workloads,     rows,
        &start,  .most_singly = 10, .first_fit = many ? &c->gpu : NULL};
    wt_dealing dealt;
    return wt_cross_validate(&validation, c->answers, &dealt, c->error) &&
           (many || wt_fit(&c->gpu, rows, c->error)) && wt_learn(&c->gpu, rows, c->error) &&
           wt_record_fit(&c->gpu, &c->set, rows, c->answers, dealt.groups, c->error);
}

static void describe_kind(wattle_report *report, wt_work_kind kind, const wt_calibration *record) {
    const double mapes[WT_METRIC_COUNT] = {record->time_mape, record->power_mape,
                                           record->energy_mape};
    wt_report_cell(report, "%s", wt_work_kind_name(kind));
    wt_report_cell(report, "%.0f", record->rows);
    wt_report_cell(report, "%.0f", record->workloads);
    for (wt_metric metric = 0; metric < WT_METRIC_COUNT; metric++) {
        wt_report_cell(report, "%s", wt_percent(mapes[metric]).text);
    }
    if (record->workloads < WT_ENOUGH_WORKLOADS) {
        wt_report_warn(report,
                       "with fewer than %d different workloads, the errors and intervals say "
                       "little; measure ten or more, of different sizes",
                       WT_ENOUGH_WORKLOADS);
    }
    if (fmax(record->time_mape, kind > WT_LONE_GEMM && wt_is_lone(kind) ? 0 : record->power_mape) >
        0.25) {
        wt_report_warn(report,
                       "the fit of the %s rows is poor; check that each is one pass on this GPU, "
                       "and that the units are right",
                       wt_work_kind_name(kind));
    }
}

static void describe(const calibration *c) {
    wattle_report *report = c->report;
    double rows = 0;
    double workloads = 0;
    for (wt_work_kind kind = 0; kind < WT_WORK_KINDS; kind++) {
        rows += c->rows[kind].count ? c->gpu.calibrations[kind].rows : 0;
        workloads += c->rows[kind].count ? c->gpu.calibrations[kind].workloads : 0;
    }
    wt_report_title(report, "Calibration of %s", c->gpu.name);
    wt_report_say(report, WT_BLOCK_ANSWER,
                  "Fitted %s to %.0f row%s of %.0f workload%s, and saved it as %s", c->gpu.name,
                  rows, wt_plural((size_t)rows), workloads, wt_plural((size_t)workloads),
                  c->options->output);
    wt_measurements_say_left_aside(&c->set, report);
    wt_report_say(report, WT_BLOCK_SENTENCE,
                  "These are its mean errors on workloads left out of the fit:");
    wt_report_grid(report, "Kind|Rows|Workloads|Time|Power|Energy");
    report->rows_key = "errors";
    for (wt_work_kind kind = 0; kind < WT_WORK_KINDS; kind++) {
        if (c->rows[kind].count > 0) {
            describe_kind(report, kind, &c->gpu.calibrations[kind]);
        }
    }
    wt_report_set(report, report->document, "name", wt_json_text(c->gpu.name));
    wt_report_set(report, report->document, "output", wt_json_text(c->options->output));
    wt_report_set(report, report->document, "rows", wt_json_number(rows));
    wt_report_set(report, report->document, "workloads", wt_json_number(workloads));
}

static bool calibrate(calibration *c) {
    c->answers = calloc(c->set.count, sizeof *c->answers);
    bool ok = c->answers != NULL;
    for (wt_work_kind kind = 0; ok && kind < WT_WORK_KINDS; kind++) {
        ok = wt_rows_of(&c->set, c->set.items[0].question.gpu, kind, &c->rows[kind]);
    }
    ok = (ok || wt_no_memory(c->error)) && start_from_base(c) &&
         wt_group_by_workload(&c->set, &c->workloads, c->error) && rough_out_power(c);
    for (wt_work_kind kind = 0; ok && kind < WT_WORK_KINDS; kind++) {
        ok = c->rows[kind].count == 0 || fit_kind(c, &c->rows[kind]);
    }
    if (!ok) {
        return false;
    }
    if (c->options->name) {
        snprintf(c->gpu.name, sizeof c->gpu.name, "%s", c->options->name);
    }
    wt_scores scores;
    if (!wt_score_answers(&c->set, c->answers, NULL, &scores, c->error)) {
        return false;
    }
    wt_scores_put(c->report->rows, NULL, NULL, &scores);
    describe(c);
    return wt_gpu_save(&c->gpu, c->options->output, c->error);
}

wattle_report *wattle_calibrate(const wattle_table *const *tables, size_t table_count,
                                const wattle_calibrate_options *options, wattle_error *error) {
    if (!options || !options->output) {
        wt_error_set(error, WATTLE_BAD_INPUT, "there is nowhere to save the profile");
        wt_error_set_remedy(error, "give --output FILE");
        return NULL;
    }
    calibration c = {.options = options, .report = wt_report_new(error), .error = error};
    bool ok = c.report && wt_output_check(options->output, error) &&
              wt_measurements_read(&c.set, tables, table_count, options->gpu, c.report, error) &&
              calibrate(&c);
    free(c.answers);
    for (wt_work_kind kind = 0; kind < WT_WORK_KINDS; kind++) {
        free(c.rows[kind].items);
    }
    wt_groups_free(&c.workloads);
    wt_measurements_free(&c.set);
    return wt_report_finish(c.report, ok, error);
}
