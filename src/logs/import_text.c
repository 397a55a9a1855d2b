/* An import for people. */
#include "logs/import.h"

#include "base/array.h"
#include "run/record.h"
#include "table/lookup.h"

#include <math.h>
#include <string.h>

enum { MOST_ROWS = 60, MOST_LABELS = 4, MOST_WARNINGS = 20 };

void wt_import_warn(wt_import *import, const char *message, const char *remedy) {
    wt_text key = {0};
    wt_text_append(&key, message, strlen(message) + 1);
    wt_text_append(&key, remedy, strlen(remedy));
    size_t number = key.failed ? WT_NO_KEY : wt_keys_add(&import->messages, key.data, key.length);
    wt_text_free(&key);
    if (number == WT_NO_KEY || !WT_RESERVE(import->notices, import->notice_capacity, number + 1)) {
        import->report->failed = true;
        return;
    }
    wt_import_notice *notice = &import->notices[number];
    size_t log = import->logs.count - 1;
    notice->first_log = notice->logs ? notice->first_log : log;
    notice->logs += notice->logs == 0 || notice->last_log != log;
    notice->last_log = log;
}

static void give_warnings(const wt_import *import) {
    size_t count = import->messages.count;
    for (size_t i = 0; i < count && i < MOST_WARNINGS; i++) {
        const char *message = wt_keys_get(&import->messages, i);
        const wt_import_notice *notice = &import->notices[i];
        wt_text text = {0};
        wt_text_printf(&text, "%s", wt_keys_get(&import->logs, notice->first_log));
        if (notice->logs > 1) {
            wt_text_printf(&text, " (and %zu more)", notice->logs - 1);
        }
        wt_text_printf(&text, ": %s", message);
        wt_report_advise(import->report, wt_text_string(&text), message + strlen(message) + 1);
        import->report->failed |= text.failed;
        wt_text_free(&text);
    }
    if (count > MOST_WARNINGS) {
        wt_report_warn(import->report, "there are %zu more warnings; --json lists each run's",
                       count - MOST_WARNINGS);
    }
}

static void describe_one(wt_import *import) {
    wattle_report *report = import->report;
    wattle_reading reading = *import->first;
    double cpu_time_s = NAN;
    reading.warnings = (wt_warnings){0}; /* they are given with the log's name */
    wattle_table_number(report->rows, 0, "cpu_time_s", &cpu_time_s, NULL);
    const char *source = wt_keys_get(&import->sources, 0);
    wt_record record = {.reading = &reading,
                        .source = strcmp(source, wt_format_table.name) == 0 ? "the log" : source,
                        .outcome.cpu_time_s = fmax(cpu_time_s, 0)};
    if (isnan(reading.energy_j)) {
        wt_report_say(report, WT_BLOCK_ANSWER,
                      "The log has only parts of a machine, which make no total.");
        wt_reading_list_domains(&reading, report);
    } else {
        wt_record_describe(&record, report);
    }
    if (import->trimming.length > 0) {
        wt_report_say(report, WT_BLOCK_NOTE, "%s.", import->trimming.data);
    }
}

static void say_total(const wt_import *import) {
    const wattle_table *rows = import->report->rows;
    size_t count = wattle_table_rows(rows);
    wt_sum total = {0};
    bool partial = import->measured < count;
    for (size_t row = 0; row < count; row++) {
        double energy_j = wt_table_number_at(rows, row, "energy_j");
        total.amount += fmax(energy_j, 0);
        total.time_s += isnan(energy_j) ? 0 : wt_table_number_at(rows, row, "time_s");
        partial |= wt_table_flag_at(rows, row, "partial");
    }
    wt_report_say(import->report, WT_BLOCK_ANSWER, "The %zu runs used %s%s in %s, a mean of %s.",
                  count, partial ? "at least " : "", wt_quantity(total.amount, WT_JOULES).text,
                  wt_quantity(total.time_s, WT_SECONDS).text,
                  wt_quantity(wt_sum_mean(total), WT_WATTS).text);
    if (import->measured < count) {
        wt_report_say(import->report, WT_BLOCK_SENTENCE, "No energy is known for %zu of them.",
                      count - import->measured);
    }
}

/* The labels that tell the runs apart; the file only if no other does. */
static size_t choose_labels(const wt_import *import, size_t *columns) {
    const wattle_table *rows = import->report->rows;
    size_t count = 0;
    for (size_t i = 1; i <= import->labels.count && count < MOST_LABELS; i++) {
        bool is_file = i == import->labels.count;
        const char *name = wt_keys_get(&import->labels, is_file ? 0 : i);
        size_t column = wt_table_find(rows, name);
        bool varies = false;
        for (size_t row = 1; !varies && row < wattle_table_rows(rows); row++) {
            varies = strcmp(wattle_table_text(rows, row, column),
                            wattle_table_text(rows, 0, column)) != 0;
        }
        if (varies && strcmp(name, "run_id") != 0 &&
            (!is_file || !import->options->name || count == 0)) {
            columns[count++] = column;
        }
    }
    return count;
}

static void list_runs(const wt_import *import) {
    static const struct {
        const char *heading, *name;
        wt_unit unit;
    } figures[] = {{"time", "time_s", WT_SECONDS},
                   {"energy", "energy_j", WT_JOULES},
                   {"power", "power_w", WT_WATTS},
                   {"clock", "actual_freq_mhz", WT_MEGAHERTZ},
                   {"throughput", "throughput", WT_PLAIN}};
    wattle_report *report = import->report;
    const wattle_table *rows = report->rows;
    size_t labels[MOST_LABELS];
    size_t label_count = choose_labels(import, labels);
    size_t shown[WT_COUNT(figures)];
    size_t figure_count = 0;
    for (size_t i = 0; i < WT_COUNT(figures); i++) {
        shown[figure_count] = i;
        figure_count += wt_table_find(rows, figures[i].name) != WT_NO_COLUMN;
    }
    wt_report_bare_grid(report, 1 + label_count + figure_count);
    wt_report_cell(report, "run");
    for (size_t i = 0; i < label_count + figure_count; i++) {
        wt_report_cell(report, "%s",
                       i < label_count ? wattle_table_column_name(rows, labels[i])
                                       : figures[shown[i - label_count]].heading);
    }
    bool any_throttled = false;
    for (size_t row = 0; row < wattle_table_rows(rows) && row < MOST_ROWS; row++) {
        bool throttled = wt_table_flag_at(rows, row, "throttled");
        any_throttled |= throttled;
        wt_report_cell(report, "%s%zu", throttled ? "*" : "", row + 1);
        for (size_t i = 0; i < label_count; i++) {
            wt_report_cell(report, "%s", wattle_table_text(rows, row, labels[i]));
        }
        for (size_t i = 0; i < figure_count; i++) {
            double value = wt_table_number_at(rows, row, figures[shown[i]].name);
            wt_report_cell(report, "%s", wt_quantity(value, figures[shown[i]].unit).text);
        }
    }
    if (any_throttled) {
        wt_report_say(report, WT_BLOCK_NOTE, "* is throttled: power or heat held its GPUs back.");
    }
    if (wattle_table_rows(rows) > MOST_ROWS) {
        wt_report_say(report, WT_BLOCK_NOTE, "These are the first %d; --csv lists them all.",
                      MOST_ROWS);
    }
}

static void say_method(const wt_import *import) {
    wattle_report *report = import->report;
    wt_text sources = {0};
    for (size_t i = 0; i < import->sources.count; i++) {
        wt_text_printf(&sources, "%s%s", i ? ", " : "", wt_keys_get(&import->sources, i));
    }
    wt_report_say(
        report, WT_BLOCK_METHOD,
        "The figures are another tool's readings, and as accurate as its sensors. A counter "
        "gives energy by its differences; power is integrated over the log's own times, for "
        "each device, by the trapezoid rule. Domains that lie inside others count once.");
    wt_report_fact(report, "Format", "%s", wt_text_string(&sources));
    if (import->options->interval_s > 0) {
        wt_report_fact(report, "Interval, where a log has no times", "%s",
                       wt_quantity(import->options->interval_s, WT_SECONDS).text);
    }
    wt_text_free(&sources);
}

void wt_import_describe(wt_import *import) {
    if (import->logs.count == 1) {
        wt_report_title(import->report, "Energy in %s", wt_keys_get(&import->logs, 0));
    } else {
        wt_report_title(import->report, "Energy of %zu runs",
                        wattle_table_rows(import->report->rows));
    }
    if (wattle_table_rows(import->report->rows) == 1) {
        describe_one(import);
    } else {
        say_total(import);
        list_runs(import);
    }
    say_method(import);
    give_warnings(import);
}
