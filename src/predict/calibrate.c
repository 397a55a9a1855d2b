#include "base/output.h"
#include "predict/fit.h"
#include "predict/idle.h"
#include "predict/score.h"

#include <stdlib.h>
#include <string.h>
#include <wattle/predict.h>

enum { FOLDS = 10, ENOUGH_WORKLOADS = 3 };
static const double coverage = 0.9;
/* The best that the model has done on a GPU measured across many families. A table of like
 * workloads can do better on itself, which says nothing of the rest. */
static const double least_factor = 1.07;

typedef struct {
    const wattle_calibrate_options *options;
    wt_measurements set;
    wt_answer *answers; /* each from a fit without its workload */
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
    if (c->set.of_unrelated_gpu) { /* what the base has seen, it saw of another card */
        c->gpu.calibration = wt_no_calibration();
        c->gpu.driver_name[0] = '\0';
    }
    const char *name = c->options->name;
    if (name && (!*name || strlen(name) >= sizeof c->gpu.name)) {
        return wt_bad_input(c->error, "a profile's name must be 1 to %zu bytes long",
                            sizeof c->gpu.name - 1);
    }
    return !c->options->idle || wt_idle_read(c->options->idle, &c->gpu, c->report, c->error);
}

static bool fit_all(calibration *c) {
    const wt_measurement **rows = calloc(c->set.count, sizeof(const wt_measurement *));
    for (size_t i = 0; rows && i < c->set.count; i++) {
        rows[i] = &c->set.items[i];
    }
    bool ok = (rows || wt_no_memory(c->error)) && wt_fit(&c->gpu, rows, c->set.count, c->error);
    free(rows);
    return ok;
}

/* Adds to what the base had seen, since the fit keeps what it knew of the rest. */
static bool record_coverage(calibration *c) {
    wt_calibration *record = &c->gpu.calibration;
    record->rows = 0;
    for (size_t i = 0; i < c->set.count; i++) {
        const wt_measurement *m = &c->set.items[i];
        if (!wt_measurement_is_usable(m)) {
            continue;
        }
        const wt_workload *workload = wt_measurement_kernels(m);
        wt_cost *costs = calloc(workload->count, sizeof *costs);
        if (!costs) {
            return wt_no_memory(c->error);
        }
        wt_workload_costs(&c->gpu, workload, costs);
        wt_calibration_cover(record, &c->gpu, workload, costs, m->question.setting);
        free(costs);
        record->has_power |= m->measured[WT_POWER] > 0 || m->measured[WT_ENERGY] > 0;
        record->rows++;
    }
    return true;
}

/* The factor within which 90% of the left-out energies lay, among rows that are, or are not, bound
 * by the host. Times stand in where no energy was measured. */
static double interval_factor(const calibration *c, bool host_bound, double *sizes) {
    size_t count = 0;
    for (size_t i = 0; i < c->set.count; i++) {
        const wt_measurement *m = &c->set.items[i];
        const wt_outcome *outcome = &c->answers[i].outcome;
        double error =
            wt_relative_error(m, outcome, m->measured[WT_ENERGY] > 0 ? WT_ENERGY : WT_TIME);
        if (!isnan(error) && (wt_host_boundness(outcome) > 0.5) == host_bound) {
            sizes[count++] = fabs(log1p(error));
        }
    }
    return count < ENOUGH_WORKLOADS
               ? NAN
               : fmax(exp(wt_prediction_bound(sizes, count, coverage)), least_factor);
}

static bool record_errors(calibration *c, const wt_scores *scores) {
    wt_calibration *record = &c->gpu.calibration;
    double *sizes = calloc(c->set.count, sizeof *sizes);
    if (!sizes) {
        return wt_no_memory(c->error);
    }
    bool enough = record->workloads >= ENOUGH_WORKLOADS;
    double device = enough ? interval_factor(c, false, sizes) : NAN;
    double host = enough ? interval_factor(c, true, sizes) : NAN;
    free(sizes);
    /* The profile still answers for all that its base had seen, so it is no surer than that was. */
    record->device_bound_factor = fmax(device, record->device_bound_factor);
    record->host_bound_factor = fmax(host, record->host_bound_factor);
    if (record->host_bound_factor < record->device_bound_factor) {
        record->host_bound_factor = record->device_bound_factor;
    }
    record->time_mape = scores->metrics[WT_TIME].errors.mean;
    record->power_mape = scores->metrics[WT_POWER].errors.mean;
    record->energy_mape = scores->metrics[WT_ENERGY].errors.mean;
    if (!enough) {
        wt_report_warn(c->report,
                       "with fewer than %d different workloads, the errors and intervals "
                       "say little; measure ten or more, of different sizes",
                       ENOUGH_WORKLOADS);
    }
    return true;
}

static bool validate(calibration *c, wt_scores *scores) {
    wt_groups groups = {0};
    size_t workloads = 0;
    const wt_validation validation = {&c->set, &groups, c->set.items[0].question.gpu, &c->gpu,
                                      FOLDS};
    bool ok = wt_group_by_workload(&c->set, &groups, c->error) &&
              wt_cross_validate(&validation, c->answers, &workloads, c->error) &&
              wt_score_answers(&c->set, c->answers, NULL, scores, c->error);
    wt_groups_free(&groups);
    c->gpu.calibration.workloads = (double)workloads;
    return ok && record_errors(c, scores);
}

static void describe(const calibration *c, const wt_scores *scores) {
    wattle_report *report = c->report;
    const wt_calibration *record = &c->gpu.calibration;
    wt_report_say(report, WT_BLOCK_ANSWER,
                  "Fitted %s to %.0f row%s of %.0f workload%s, and saved it as %s", c->gpu.name,
                  record->rows, wt_plural((size_t)record->rows), record->workloads,
                  wt_plural((size_t)record->workloads), c->options->output);
    wt_measurements_say_left_aside(&c->set, report);
    wt_report_say(report, WT_BLOCK_SENTENCE,
                  "These are its errors on workloads left out of the fit:");
    wt_scores_show(report, scores);
    if (fmax(record->time_mape, record->power_mape) > 0.25) {
        wt_report_warn(report, "the fit is poor; check that each row is one pass on this GPU, and "
                               "that the units are right");
    }
    report->rows_key = "errors";
    wt_scores_put(report->rows, NULL, NULL, scores);
    wt_report_set(report, report->document, "name", wt_json_text(c->gpu.name));
    wt_report_set(report, report->document, "output", wt_json_text(c->options->output));
    wt_report_set(report, report->document, "rows", wt_json_number(record->rows));
    wt_report_set(report, report->document, "workloads", wt_json_number(record->workloads));
}

static bool calibrate(calibration *c) {
    wt_scores scores;
    c->answers = calloc(c->set.count, sizeof *c->answers);
    if (!(c->answers || wt_no_memory(c->error)) || !start_from_base(c) || !validate(c, &scores) ||
        !fit_all(c) || !record_coverage(c)) {
        return false;
    }
    if (c->options->name) {
        snprintf(c->gpu.name, sizeof c->gpu.name, "%s", c->options->name);
    }
    describe(c, &scores);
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
    wt_measurements_free(&c.set);
    return wt_report_finish(c.report, ok, error);
}
