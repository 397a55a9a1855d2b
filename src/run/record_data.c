/* A run for machines: a row of the table, and the keys that only JSON has. */
#include "run/record.h"

#include "base/array.h"
#include "base/nearest.h"

#include <math.h>

bool wt_record_is_result(const char *name) {
    /* A label may replace gpu or power_cap_w: a user can know those better than the driver. */
    static const char *const results[] = {
        "time_s",
        "cpu_time_s",
        "energy_j",
        "cpu_j",
        "dram_j",
        "gpu_j",
        "exit_status",
        "partial",
        "net_energy_j",
        "estimated_energy_j",
        "idle_w",
        "idle_least_w",
        "idle_most_w",
        "power_w",
        "source",
        "actual_freq_mhz",
        "throttled",
        "command",
        "signal",
        "domains",
        "estimate",
        "warnings",
        "remedies",
        "own_share",
        "estimated_own_energy_j",
        "pid",
        "cost",
        "carbon_g",
        "cpu_throttled",
    };
    for (size_t i = 0; i < WT_COUNT(results); i++) {
        if (wt_same_name(name, results[i])) {
            return true;
        }
    }
    return false;
}

static void set_gpu_cells(const wt_record *record, wattle_table *rows, size_t row) {
    wt_gpu_state gpus = wt_record_gpus(record);
    if (gpus.model[0]) {
        wattle_table_set_text(rows, row, "gpu", gpus.model);
    }
    if (!isnan(gpus.freq_mhz)) {
        wattle_table_set_number(rows, row, "actual_freq_mhz", gpus.freq_mhz);
    }
    if (!isnan(gpus.power_cap_w)) {
        wattle_table_set_number(rows, row, "power_cap_w", gpus.power_cap_w);
    }
    if (!isnan(gpus.throttled)) {
        wt_table_set_flag(rows, row, "throttled", wt_gpu_state_is_throttled(&gpus));
    }
}

/* Below a millionth of a second, joule or watt there is only rounding. */
static double tidy(double value) {
    return round(value * 1e6) / 1e6;
}

static void set_cells(const wt_record *record, wattle_table *rows, size_t row) {
    const wattle_reading *reading = record->reading;
    wattle_table_set_text(rows, row, "problem", NULL);
    wattle_table_set_text(rows, row, "tool", NULL);
    wattle_table_set_number(rows, row, "time_s", tidy(reading->time_s));
    wattle_table_set_number(rows, row, "cpu_time_s", wt_record_cpu_time_s(record));
    wattle_table_set_number(rows, row, "energy_j", reading->energy_j);
    wattle_table_set_number(rows, row, "cpu_j", wt_reading_kind_j(reading, WT_KIND_PACKAGE));
    wattle_table_set_number(rows, row, "dram_j", wt_reading_kind_j(reading, WT_KIND_DRAM));
    wattle_table_set_number(rows, row, "gpu_j", wt_reading_kind_j(reading, WT_KIND_GPU));
    wattle_table_set_number(rows, row, "estimated_energy_j",
                            tidy(wt_record_estimate(record).energy_j));
    if (record->idle) {
        wattle_table_set_number(rows, row, "idle_w", tidy(wt_record_idle_w(record)));
        wattle_table_set_number(rows, row, "net_energy_j", tidy(wt_record_net_j(record)));
    }
    wt_table_set_flag(rows, row, "partial", reading->partial);
    if (record->argv) {
        wattle_table_set_number(rows, row, "exit_status", record->outcome.exit_status);
    }
    set_gpu_cells(record, rows, row);
    wt_record_set_extra_cells(record, rows, row);
    for (size_t i = 0; record->labels && i < wattle_table_columns(record->labels); i++) {
        size_t column = wt_table_column(rows, wattle_table_column_name(record->labels, i));
        wt_table_put_copy(rows, row, column, record->labels, 0, i);
    }
}

static json_t *text_or_null(const char *text) {
    return wt_json_text(text && *text ? text : NULL);
}

static json_t *domain_json(const wt_share *share, wattle_report *report) {
    json_t *object = json_object();
    wt_report_set(report, object, "name", wt_json_text(share->domain.name));
    wt_report_set(report, object, "kind", wt_json_text(wt_kind_name(share->domain.kind)));
    wt_report_set(report, object, "energy_j", wt_json_number(share->energy_j));
    wt_report_set(report, object, "in_total", json_boolean(share->in_total));
    wt_report_set(report, object, "partial", json_boolean(share->partial));
    wt_report_set(report, object, "method", wt_json_text(wt_method_name(share->method)));
    wt_report_set(report, object, "sensor", wt_json_text(share->domain.sensor));
    wt_report_set(report, object, "id", text_or_null(share->domain.id));
    wt_report_set(report, object, "device", text_or_null(share->domain.device));
    wt_report_set(report, object, "note", text_or_null(wt_share_remark(share)));
    return object;
}

static json_t *estimate_json(const wt_record *record, wattle_report *report) {
    wt_estimate estimate = wt_record_estimate(record);
    if (isnan(estimate.energy_j)) {
        return json_null();
    }
    json_t *object = json_object();
    wt_report_set(report, object, "energy_j", wt_json_number(tidy(estimate.energy_j)));
    wt_report_set(report, object, "low", wt_json_number(tidy(estimate.low_j)));
    wt_report_set(report, object, "high", wt_json_number(tidy(estimate.high_j)));
    wt_report_set(report, object, "assumptions", wt_json_text(estimate.assumptions));
    return object;
}

json_t *wt_remedies_json(const wt_warnings *warnings, wattle_report *report) {
    json_t *array = json_array();
    for (size_t i = 0; i < warnings->count; i++) {
        const wt_warning *warning = &warnings->items[i];
        if (warning->remedy.length > 0) {
            json_t *object = wt_report_push(report, array, json_object());
            wt_report_set(report, object, "warning", wt_json_text(warning->message.data));
            wt_report_set(report, object, "remedy", wt_json_text(warning->remedy.data));
        }
    }
    return array;
}

static void set_extras(const wt_record *record, wattle_report *report, json_t *run) {
    const wattle_reading *reading = record->reading;
    wt_report_set(report, run, "source", wt_json_text(record->source ? record->source : "wattle"));
    json_t *command = wt_report_set(report, run, "command", json_array());
    for (char *const *word = record->argv; word && *word; word++) {
        wt_report_push(report, command, wt_json_text(*word));
    }
    int signal = record->outcome.signal;
    wt_report_set(report, run, "signal", signal ? json_integer(signal) : json_null());
    wt_report_set(report, run, "power_w",
                  wt_json_number(tidy(reading->energy_j / reading->time_s)));
    wt_report_set(report, run, "net_energy_j", wt_json_number(tidy(wt_record_net_j(record))));
    if (record->idle) {
        wt_idle_range range = wt_idle_power_range(record->idle, reading);
        wt_report_set(report, run, "idle_least_w", wt_json_number(tidy(range.least_w)));
        wt_report_set(report, run, "idle_most_w", wt_json_number(tidy(range.most_w)));
    }
    wt_report_set(report, run, "estimate", estimate_json(record, report));
    if (record->own) {
        wt_report_set(report, run, "own_share", wt_record_own_json(record, report));
    }
    if (record->pid) {
        wt_report_set(report, run, "pid", json_integer(record->pid));
    }
    json_t *domains = wt_report_set(report, run, "domains", json_array());
    for (size_t i = 0; i < reading->share_count; i++) {
        wt_report_push(report, domains, domain_json(&reading->shares[i], report));
    }
    json_t *warnings = wt_report_set(report, run, "warnings", json_array());
    for (size_t i = 0; i < reading->warnings.count; i++) {
        wt_report_push(report, warnings, wt_json_text(wattle_reading_warning(reading, i)));
    }
    wt_report_set(report, run, "remedies", wt_remedies_json(&reading->warnings, report));
}

void wt_record_add_row(const wt_record *record, wattle_report *report) {
    report->rows_key = "runs";
    if (!report->row_extras) {
        report->row_extras = json_array();
    }
    set_cells(record, report->rows, wattle_table_rows(report->rows));
    set_extras(record, report, wt_report_push(report, report->row_extras, json_object()));
}
