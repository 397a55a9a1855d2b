#include "gpu/confidence.h"
#include "report/report.h"
#include "table/embedded.h"

#include "base/number.h"

#include <wattle/predict.h>

static void add_row(wattle_table *table, size_t row, const wt_gpu *gpu) {
    const wt_calibration *c = &gpu->calibration;
    wattle_table_set_text(table, row, "name", gpu->name);
    wattle_table_set_text(table, row, "driver_name", gpu->driver_name);
    wattle_table_set_text(table, row, "basis",
                          wt_basis_name(wt_gpu_is_calibrated(gpu) ? WT_CALIBRATED : WT_FORECAST));
    wattle_table_set_text(table, row, "memory", gpu->memory->name);
    wattle_table_set_number(table, row, "memory_gib", gpu->memory_gib);
    wattle_table_set_number(table, row, "memory_gb_s", gpu->memory_gb_s);
    wattle_table_set_number(table, row, "sm_count", gpu->sm_count);
    wattle_table_set_number(table, row, "bf16_tflops", gpu->tflops[WT_BF16]);
    wattle_table_set_number(table, row, "fp32_tflops", gpu->tflops[WT_FP32]);
    wattle_table_set_number(table, row, "min_freq_mhz", gpu->min_freq_mhz);
    wattle_table_set_number(table, row, "max_freq_mhz", gpu->max_freq_mhz);
    wattle_table_set_number(table, row, "power_cap_w", gpu->power_cap_w);
    wattle_table_set_number(table, row, "calibration_rows", c->rows);
    wattle_table_set_number(table, row, "calibrated_least_freq_mhz", c->least_freq_mhz);
    wattle_table_set_number(table, row, "calibrated_most_freq_mhz", c->most_freq_mhz);
    wattle_table_set_number(table, row, "time_mape", c->time_mape);
    wattle_table_set_number(table, row, "power_mape", c->power_mape);
    wattle_table_set_number(table, row, "energy_mape", c->energy_mape);
}

static void show(wattle_report *report, const wt_gpu *gpu) {
    const wt_calibration *c = &gpu->calibration;
    wt_report_cell(report, "%s", gpu->name);
    wt_report_cell(report, "%.0f GiB", gpu->memory_gib);
    wt_report_cell(report, "%.0f", gpu->tflops[WT_BF16]);
    wt_report_cell(report, "%.0f to %.0f", gpu->min_freq_mhz, gpu->max_freq_mhz);
    wt_report_cell(report, "%.0f W", gpu->power_cap_w);
    if (c->least_freq_mhz < c->most_freq_mhz) {
        wt_report_cell(report, "%.0f to %.0f MHz", c->least_freq_mhz, c->most_freq_mhz);
    } else {
        wt_report_cell(report, "%.0f MHz", c->most_freq_mhz);
    }
    wt_report_cell(report, "%s", wt_percent(c->energy_mape).text);
}

wattle_report *wattle_gpus(wattle_error *error) {
    wattle_report *report = wt_report_new(error);
    if (!report) {
        return NULL;
    }
    report->rows_key = "gpus";
    wt_report_grid(report, "GPU|Memory|bf16 TFLOPS|Clock, MHz|Cap|Calibrated at|Energy error");
    bool ok = true;
    for (size_t i = 0; ok && wt_embedded_gpus[i].name; i++) {
        wt_gpu gpu;
        ok = wt_gpu_builtin(wt_embedded_gpus[i].name, &gpu, error);
        if (ok) {
            add_row(report->rows, i, &gpu);
            show(report, &gpu);
        }
    }
    wt_report_say(report, WT_BLOCK_NOTE,
                  "The error is the mean absolute one, on workloads left out of the fit.");
    wt_report_say(
        report, WT_BLOCK_SENTENCE,
        "--gpu also takes the path of a datasheet, or of a profile from wattle calibrate.");
    return wt_report_finish(report, ok, error);
}
