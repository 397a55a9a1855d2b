#include "store/describe.h"

#include "base/array.h"
#include "base/units.h"
#include "store/filter.h"
#include "table/json_fields.h"
#include "table/lookup.h"

#include <math.h>
#include <string.h>

enum { WIDEST_TEXT = 48 };

static wt_short_text energy(const wattle_table *rows, size_t row) {
    return wt_quantity(wt_table_number_at(rows, row, "energy_j"), WT_JOULES);
}

/* An estimate is shown as its range or not at all. False if that is not what the run has. */
static bool add_estimate_cell(wattle_report *report, size_t row) {
    const json_t *estimate = json_object_get(json_array_get(report->row_extras, row), "estimate");
    double low_j = wt_number_at(estimate, "low");
    double high_j = wt_number_at(estimate, "high");
    bool shown = isnan(wt_table_number_at(report->rows, row, "energy_j")) && low_j <= high_j;
    if (shown) {
        wt_report_cell(report, "~%s to %s", wt_quantity(low_j, WT_JOULES).text,
                       wt_quantity(high_j, WT_JOULES).text);
    }
    return shown;
}

static void add_short_cell(wattle_report *report, const char *text) {
    bool fits = wt_utf8_width(text) <= WIDEST_TEXT;
    size_t length = 0;
    for (size_t i = 0; text[length] && (fits || i < WIDEST_TEXT - 3); i++) {
        size_t more = wt_utf8_length(text + length);
        length += more ? more : 1;
    }
    wt_report_cell(report, "%.*s%s", (int)length, text, fits ? "" : "...");
}

/* Whether any row from `first` on has something other than `usual` in it. */
static bool says_anything(const wattle_table *rows, size_t first, const char *name,
                          const char *usual) {
    for (size_t row = first; row < wattle_table_rows(rows); row++) {
        if (strcmp(wt_table_text_at(rows, row, name), usual) != 0) {
            return true;
        }
    }
    return false;
}

static void add_lines(wattle_report *report, size_t first) {
    const wattle_table *rows = report->rows;
    const char *const optional[][3] = {
        {"exit_status", "exit", "0"}, {"host", "host", wt_table_text_at(rows, first, "host")},
        {"bench", "bench", ""},       {"problem", "problem", ""},
        {"tool", "tool", ""},         {"command", "command", ""}};
    const char *names[WT_COUNT(optional)];
    size_t count = 0;
    char headers[128] = "id|recorded|time|energy";
    for (size_t i = 0; i < WT_COUNT(optional); i++) {
        if (says_anything(rows, first, optional[i][0], optional[i][2])) {
            names[count++] = optional[i][0];
            size_t length = strlen(headers);
            snprintf(headers + length, sizeof headers - length, "|%s", optional[i][1]);
        }
    }
    wt_report_grid(report, headers);
    bool any_estimate = false;
    bool any_partial = false;
    for (size_t row = first; row < wattle_table_rows(rows); row++) {
        wt_report_cell(report, "%s", wt_table_text_at(rows, row, "id"));
        wt_report_cell(report, "%s",
                       wt_moment_local(wt_table_text_at(rows, row, "recorded_at")).text);
        wt_report_cell(report, "%s",
                       wt_quantity(wt_table_number_at(rows, row, "time_s"), WT_SECONDS).text);
        if (add_estimate_cell(report, row)) {
            any_estimate = true;
        } else {
            bool partial = wt_table_flag_at(rows, row, "partial");
            any_partial |= partial;
            wt_report_cell(report, "%s%s", partial ? ">" : "", energy(rows, row).text);
        }
        for (size_t i = 0; i < count; i++) {
            add_short_cell(report, wt_table_text_at(rows, row, names[i]));
        }
    }
    if (any_estimate) {
        wt_report_say(report, WT_BLOCK_NOTE, "~ is a rough estimate from CPU time, not measured.");
    }
    if (any_partial) {
        wt_report_say(report, WT_BLOCK_NOTE, "> is partial: a sensor missed some of the run.");
    }
}

void wt_runs_list(wattle_report *report, const char *path, size_t total, size_t last) {
    size_t count = wattle_table_rows(report->rows);
    size_t first = last || count <= WATTLE_STORE_LINES ? 0 : count - WATTLE_STORE_LINES;
    if (total == 0) {
        wt_report_say(report, WT_BLOCK_ANSWER, "No runs in %s", path);
        wt_report_say(report, WT_BLOCK_SENTENCE, "wattle run and wattle bench keep theirs there.");
    } else if (count == total) {
        wt_report_say(report, WT_BLOCK_ANSWER, "%zu run%s in %s", count, wt_plural(count), path);
    } else {
        wt_report_say(report, WT_BLOCK_ANSWER, "%zu of the %zu run%s in %s", count, total,
                      wt_plural(total), path);
    }
    if (first > 0 || (last == WATTLE_STORE_LINES && count == last && count < total)) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "These are the newest %d; --last N or --all lists more.", WATTLE_STORE_LINES);
    }
    if (count > 0) {
        add_lines(report, first);
    }
}

static void add_fields(wattle_report *report, size_t row) {
    const wattle_table *rows = report->rows;
    wt_report_grid(report, "column|value");
    for (size_t i = 1; i < wattle_table_columns(rows); i++) {
        const char *name = wattle_table_column_name(rows, i);
        const char *text = wattle_table_text(rows, row, i);
        if (*text) {
            wt_report_cell(report, "%s", name);
            wt_report_cell(report, "%s", text);
        }
    }
}

static void add_domains(wattle_report *report, const json_t *domains) {
    if (json_array_size(domains) > 0) {
        wt_report_grid(report, "domain|kind|energy|in total|note");
    }
    for (size_t i = 0; i < json_array_size(domains); i++) {
        const json_t *domain = json_array_get(domains, i);
        wt_report_cell(report, "%s", wt_text_at(domain, "name"));
        wt_report_cell(report, "%s", wt_text_at(domain, "kind"));
        wt_report_cell(report, "%s", wt_quantity(wt_number_at(domain, "energy_j"), WT_JOULES).text);
        wt_report_cell(report, wt_flag_at(domain, "in_total") ? "yes" : "no");
        wt_report_cell(report, "%s", wt_text_at(domain, "note"));
    }
}

static void detail(wattle_report *report, size_t row) {
    const wattle_table *rows = report->rows;
    const char *id = wt_table_text_at(rows, row, "id");
    wt_short_text time = wt_quantity(wt_table_number_at(rows, row, "time_s"), WT_SECONDS);
    if (isnan(wt_table_number_at(rows, row, "energy_j"))) {
        wt_report_say(report, WT_BLOCK_ANSWER, "Run %s took %s; its energy was not measured", id,
                      time.text);
    } else {
        wt_report_say(report, WT_BLOCK_ANSWER, "Run %s used %s%s in %s", id,
                      wt_table_flag_at(rows, row, "partial") ? "at least " : "",
                      energy(rows, row).text, time.text);
    }
    add_fields(report, row);
    const json_t *details = json_array_get(report->row_extras, row);
    add_domains(report, json_object_get(details, "domains"));
    const json_t *warnings = json_object_get(details, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const char *warning = json_string_value(json_array_get(warnings, i));
        wt_report_say(report, i ? WT_BLOCK_SENTENCE : WT_BLOCK_NOTE, "Warned at the time: %s",
                      warning ? warning : "");
    }
}

void wt_runs_detail(wattle_report *report) {
    for (size_t row = 0; row < wattle_table_rows(report->rows); row++) {
        detail(report, row);
    }
}
