#include <wattle/windows.h>

#include "run/record.h"

bool wattle_labels_check(const wattle_table *labels, wattle_error *error) {
    for (size_t i = 0; labels && i < wattle_table_columns(labels); i++) {
        const char *name = wattle_table_column_name(labels, i);
        if (wt_record_is_result(name)) {
            return wt_bad_input(error, "the label \"%.100s\" would hide a result", name);
        }
    }
    return true;
}

wattle_report *wattle_reading_report(const wattle_reading *reading, const char *name,
                                     double cpu_time_s, const wattle_table *labels,
                                     wattle_error *error) {
    wattle_report *report = wattle_labels_check(labels, error) ? wt_report_new(error) : NULL;
    if (!report) {
        return NULL;
    }
    wt_record record = {.labels = labels, .reading = reading, .outcome.cpu_time_s = cpu_time_s};
    wt_table_column(report->rows, "window"); /* so that it comes first */
    wt_record_add_row(&record, report);
    wattle_table_set_text(report->rows, 0, "window", name);

    /* The text speaks of the window as of a command, but its row has no exit status. */
    char *const words[] = {(char *)name, NULL};
    record.argv = words;
    wt_report_title(report, "Energy of %s", name);
    wt_record_describe(&record, report);
    return wt_report_finish(report, true, error);
}

static void add_sum(const wattle_window_sum *sum, size_t row, wattle_report *report) {
    wattle_table_set_text(report->rows, row, "window", sum->name);
    wattle_table_set_number(report->rows, row, "count", (double)sum->count);
    wattle_table_set_number(report->rows, row, "time_s", sum->time_s);
    wattle_table_set_number(report->rows, row, "energy_j", sum->energy_j);
    wattle_table_set_number(report->rows, row, "power_w", sum->energy_j / sum->time_s);
    wt_table_set_flag(report->rows, row, "partial", sum->partial);

    wt_window_sum_add_cells(sum, report);
    wt_report_cell(report, "%s", sum->partial ? "partial" : "");
}

wattle_report *wattle_meter_report(wattle_meter *meter, wattle_error *error) {
    wattle_report *report = wt_report_new(error);
    if (!report) {
        return NULL;
    }
    report->rows_key = "windows";
    wt_report_title(report, "Energy by window");
    wattle_window_sum sum;
    if (wattle_meter_sum(meter, 0, &sum)) {
        wt_report_grid(report, "window|count|time|energy|power|");
    } else {
        wt_report_say(report, WT_BLOCK_ANSWER, "No window has ended yet.");
    }
    for (size_t row = 0; wattle_meter_sum(meter, row, &sum); row++) {
        add_sum(&sum, row, report);
    }
    return wt_report_finish(report, true, error);
}
