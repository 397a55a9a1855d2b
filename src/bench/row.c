/* A window as a row of the table. */
#include "bench/session.h"

#include "base/number.h"
#include "bench/script.h"
#include "store/store.h"

#include <math.h>
#include <string.h>

/* Whether it adds up over repeats, as energy and time do and power does not. */
static bool accumulates(const char *name) {
    const char *unit = strrchr(name, '_');
    return unit ? strcmp(unit, "_j") == 0 || strcmp(unit, "_s") == 0
                : strcmp(name, "low") == 0 || strcmp(name, "high") == 0;
}

static double each(double total, size_t repeats) {
    return round(total / (double)repeats * 1e9) / 1e9;
}

static void divide_cells(wattle_table *rows, size_t row, size_t repeats) {
    for (size_t i = 0; i < wattle_table_columns(rows); i++) {
        double value = 0;
        if (accumulates(wattle_table_column_name(rows, i)) &&
            wt_number_parse(wattle_table_text(rows, row, i), &value)) {
            wt_table_put_number(rows, row, i, each(value, repeats));
        }
    }
}

static void divide_details(wattle_report *report, json_t *details, size_t repeats) {
    for (size_t i = 0; i < json_array_size(details); i++) {
        divide_details(report, json_array_get(details, i), repeats);
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(details, key, value) {
        if (json_is_number(value) && accumulates(key)) {
            wt_report_set(report, details, key,
                          wt_json_number(each(json_number_value(value), repeats)));
        } else {
            divide_details(report, value, repeats);
        }
    }
}

static void add_record(wt_session *session, const wt_window *window) {
    const wt_text *strings = &window->errand->strings;
    char *line = strings->data + window->errand->line_start;
    char *through_shell[] = {(char *)session->plan.shell, "-c", line, NULL};
    char *words[WT_MOST_WORDS + 2] = {0};
    char *word = line;
    for (size_t i = 0; (word += strlen(word) + 1) < strings->data + strings->length; i++) {
        words[i] = word;
    }
    const wt_reply *result = window->result;
    wt_record record = {.argv = words[0] ? words : through_shell,
                        .reading = window->reading,
                        .outcome = {.exit_status = result->exit_status,
                                    .signal = result->signal,
                                    .cpu_time_s = result->cpu_time_s}};
    wattle_report *report = session->report;
    size_t row = wattle_table_rows(report->rows);
    wt_record_add_row(&record, report);
    json_t *details = json_array_get(report->row_extras, row);
    divide_cells(report->rows, row, result->repeats);
    divide_details(report, details, result->repeats);
    if (!words[0]) {
        wt_report_set(report, details, "command_line", wt_json_text(line));
    }
}

void wt_session_add_row(wt_session *session, const wt_window *window) {
    const wt_plan *plan = &session->plan;
    wattle_table *rows = session->report->rows;
    size_t row = wattle_table_rows(rows);
    add_record(session, window);
    wattle_table_set_text(rows, row, "problem", window->errand->problem);
    wattle_table_set_text(rows, row, "tool", window->errand->tool);
    wattle_table_set_number(rows, row, "block", (double)window->block + 1);
    wattle_table_set_number(rows, row, "repeats", (double)window->result->repeats);
    if (!isnan(window->outcome)) {
        wattle_table_set_number(rows, row, "outcome", window->outcome);
    }
    if (plan->shard.count) {
        char shard[48]; /* not I/N, which a spreadsheet takes for a date */
        snprintf(shard, sizeof shard, "%zu of %zu", plan->shard.index, plan->shard.count);
        wattle_table_set_text(rows, row, "shard", shard);
        wattle_table_set_text(rows, row, "host", wt_this_host().name);
    }
    for (size_t i = 0; i < plan->given->label_count; i++) {
        wattle_table_set_text(rows, row, plan->given->labels[i].name, plan->given->labels[i].value);
    }
}
