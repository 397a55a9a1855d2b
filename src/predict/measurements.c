#include "predict/measurements.h"

#include "base/array.h"
#include "predict/selection.h"

#include <stdlib.h>

const char *const wt_metric_columns[WT_METRIC_COUNT] = {"time_s", "power_w", "energy_j"};

typedef struct {
    wt_questions questions;
    wt_selection selection;
    wt_column measured[WT_METRIC_COUNT];
} reader;

static bool find_measured(const wattle_table *table, wt_column measured[WT_METRIC_COUNT],
                          wattle_error *error) {
    wt_column gpu_j;
    bool ok = wt_column_find(table, "gpu_j", &gpu_j, error);
    bool any = false;
    for (size_t i = 0; ok && i < WT_METRIC_COUNT; i++) {
        ok = wt_column_find(table, wt_metric_columns[i], &measured[i], error);
        any |= ok && measured[i].index != WT_NO_COLUMN;
    }
    /* Beside gpu_j the totals are the whole machine's. With no unit, though, the match is the
     * column "gpu", naming a card by its number. */
    if (ok && gpu_j.index != WT_NO_COLUMN && !isnan(gpu_j.scale)) {
        measured[WT_ENERGY] = gpu_j;
        measured[WT_POWER].index = WT_NO_COLUMN;
    } else if (ok && !any) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: there are no measurements",
                     wt_table_name(table));
        return wt_remedy(error, "add a column time_s, power_w or energy_j");
    }
    return ok;
}

static bool read_measured(const reader *r, wt_measurement *m, wattle_error *error) {
    double *v = m->measured;
    for (size_t i = 0; i < WT_METRIC_COUNT; i++) {
        if (!wt_column_number(&r->measured[i], m->row, &v[i], error)) {
            return false;
        }
        if (v[i] < 0 || v[i] > 1e15 || (v[i] > 0 && v[i] < 1e-15)) {
            wt_error_set(error, WATTLE_BAD_INPUT, "%s is %s, which cannot be a measurement",
                         wattle_table_column_name(m->table, r->measured[i].index),
                         wt_column_text(&r->measured[i], m->row));
            wt_error_set_remedy(error, "fix the cell, or empty it");
            return wt_table_at(m->table, m->row, error);
        }
    }
    double product = v[WT_TIME] * v[WT_POWER];
    if (v[WT_ENERGY] > 0 && product > 0 && fabs(log(v[WT_ENERGY] / product)) > log(2)) {
        wt_error_set(error, WATTLE_BAD_INPUT, "the energy is %s, but time x power is %s",
                     wt_quantity(v[WT_ENERGY], WT_JOULES).text,
                     wt_quantity(product, WT_JOULES).text);
        wt_error_set_remedy(
            error, "check their units, and that all three are for one run; or leave one out");
        return wt_table_at(m->table, m->row, error);
    }
    /* Any two give the third. */
    if (isnan(v[WT_ENERGY])) {
        v[WT_ENERGY] = v[WT_TIME] * v[WT_POWER];
    } else if (isnan(v[WT_POWER]) && v[WT_TIME] > 0) {
        v[WT_POWER] = v[WT_ENERGY] / v[WT_TIME];
    } else if (isnan(v[WT_TIME]) && v[WT_POWER] > 0) {
        v[WT_TIME] = v[WT_ENERGY] / v[WT_POWER];
    }
    return true;
}

/* A recording may have many thousands of kernels, so the rows of a sweep share one copy. */
static bool find_task(wt_measurement *m, const wt_measurement *before, wattle_error *error) {
    const wt_question *q = &m->question;
    m->borrows_task = before && q->recording && q->recording == before->question.recording &&
                      q->pass.engine == before->question.pass.engine &&
                      q->pass.precision == before->question.pass.precision;
    if (m->borrows_task) {
        m->task = before->task;
    }
    return m->borrows_task || wt_question_task(q, &m->task, error);
}

static bool read_table(wt_measurements *set, reader *r, const wattle_table *table,
                       wattle_error *error) {
    if (!wt_questions_open(&r->questions, table, NULL, error) ||
        !find_measured(table, r->measured, error)) {
        return false;
    }
    for (size_t row = 0; row < wattle_table_rows(table); row++) {
        if (!wt_is_selected(&r->selection, wt_column_text(&r->questions.columns[WT_IN_GPU], row))) {
            set->other_gpu_rows++;
            continue;
        }
        if (!WT_RESERVE(set->items, set->capacity, set->count + 1)) {
            return wt_no_memory(error);
        }
        wt_measurement *m = &set->items[set->count++];
        *m = (wt_measurement){.table = table, .row = row};
        if (!wt_question_read(&r->questions, row, &m->question, NULL, error) ||
            !find_task(m, set->count > 1 ? m - 1 : NULL, error) || !read_measured(r, m, error)) {
            return false;
        }
    }
    return true;
}

bool wt_measurement_is_usable(const wt_measurement *measurement) {
    const double *v = measurement->measured;
    return v[WT_TIME] > 0 || v[WT_POWER] > 0 || v[WT_ENERGY] > 0;
}

static bool any_usable(const wt_measurements *set) {
    for (size_t i = 0; i < set->count; i++) {
        if (wt_measurement_is_usable(&set->items[i])) {
            return true;
        }
    }
    return false;
}

bool wt_measurements_read(wt_measurements *set, const wattle_table *const *tables,
                          size_t table_count, const char *gpu, wattle_report *report,
                          wattle_error *error) {
    if (table_count == 0) {
        return wt_bad_input(error, "there is no table of measurements");
    }
    wt_cautions cautions = {0};
    reader r = {.questions = {.catalog = &set->catalog, .cautions = &cautions, .gpu = gpu}};
    if (gpu) {
        const wt_gpu *profile = wt_catalog_gpu(&set->catalog, gpu, NULL, error);
        if (!profile || !wt_select_gpu(tables, table_count, profile, &r.selection, error)) {
            return false;
        }
        wt_selection_warn(&r.selection, tables[0], profile, report);
        set->of_unrelated_gpu = r.selection.unrelated;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < table_count; i++) {
        ok = read_table(set, &r, tables[i], error);
    }
    wt_cautions_flush(&cautions, report);
    return ok && (any_usable(set) || wt_bad_input(error, "%s: every measurement is missing or 0",
                                                  wt_table_name(tables[0])));
}

void wt_measurements_say_left_aside(const wt_measurements *set, wattle_report *report) {
    if (set->other_gpu_rows) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "Left aside: %zu row%s of other GPUs.",
                      set->other_gpu_rows, wt_plural(set->other_gpu_rows));
    }
}

void wt_measurements_free(wt_measurements *set) {
    for (size_t i = 0; i < set->count; i++) {
        if (!set->items[i].borrows_task) {
            wt_task_free(&set->items[i].task);
        }
    }
    free(set->items);
    wt_catalog_free(&set->catalog);
}

wt_metric wt_power_metric(const wt_measurement *measurement) {
    /* NVML's moving average carries the power of what ran before into a short kernel's reading. */
    static const double shortest_kernel_s = 50e-6;
    const double *v = measurement->measured;
    if (wt_is_lone(measurement->task.parts[0].kind) && v[WT_TIME] < shortest_kernel_s) {
        return WT_METRIC_COUNT;
    }
    return v[WT_POWER] > 0 ? WT_POWER : v[WT_ENERGY] > 0 ? WT_ENERGY : WT_METRIC_COUNT;
}

double wt_outcome_metric(const wt_outcome *outcome, wt_metric metric) {
    return metric == WT_TIME    ? outcome->time_s
           : metric == WT_POWER ? outcome->power_w
                                : outcome->energy_j;
}

double wt_relative_error(const wt_measurement *measurement, const wt_outcome *outcome,
                         wt_metric metric) {
    double measured = measurement->measured[metric];
    return measured > 0 && outcome->time_s > 0 ? wt_outcome_metric(outcome, metric) / measured - 1
                                               : NAN;
}
