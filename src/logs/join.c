#include "logs/join.h"

#include "base/nearest.h"
#include "base/one_line.h"
#include "run/record.h"
#include "table/column.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KEYS = 64 };

typedef struct {
    const wattle_table *table;
    wt_column ours[MOST_KEYS], theirs[MOST_KEYS];
    size_t count;
    bool by_file_name; /* the table names files without their folders */
    wt_keys keys;
    size_t *rows; /* of the table, for each key */
} joiner;

static bool is_file(const wt_column *column) {
    return wt_same_name(wattle_table_column_name(column->table, column->index), "file");
}

static bool find_keys(joiner *self, const wattle_table *runs, const wt_keys *labels,
                      wattle_error *error) {
    wt_text names = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < labels->count && self->count < MOST_KEYS; i++) {
        const char *name = wt_keys_get(labels, i);
        wt_column *theirs = &self->theirs[self->count];
        wt_text_printf(&names, "%s%s", i ? ", " : "", name);
        ok = wt_column_find(self->table, name, theirs, error) &&
             wt_column_find(runs, name, &self->ours[self->count], error);
        if (ok && theirs->index != WT_NO_COLUMN) {
            theirs->scale = isnan(theirs->scale) ? 1 : theirs->scale;
            self->by_file_name |=
                is_file(theirs) && !strchr(wattle_table_text(self->table, 0, theirs->index), '/');
            self->count++;
        }
    }
    if (ok && self->count == 0) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: has no column that the runs could be matched on",
                     wt_table_name(self->table));
        ok = wt_remedy(error,
                       "call one of its columns as a label is (%s), or take more labels from the "
                       "logs' names with --name",
                       wt_one_line(wt_text_string(&names)).text);
    }
    wt_text_free(&names);
    return ok;
}

/* Numbers match by value, so that 1410 is 1410.0 and 1.41 GHz. */
static void make_key(const joiner *self, const wt_column *columns, size_t row, wt_text *key) {
    key->length = 0;
    for (size_t i = 0; i < self->count; i++) {
        const char *text = wattle_table_text(columns[i].table, row, columns[i].index);
        const char *slash = self->by_file_name && is_file(&columns[i]) ? strrchr(text, '/') : NULL;
        double value = NAN;
        bool is_number = wt_column_number(&columns[i], row, &value, NULL) && !isnan(value);
        wt_text_printf(key, "%s%s", i ? ", " : "",
                       is_number ? wt_number_text(value, 15).text
                       : slash   ? slash + 1
                                 : text);
    }
}

static bool index_rows(joiner *self, wt_text *key, wattle_error *error) {
    self->rows = calloc(wattle_table_rows(self->table) + 1, sizeof *self->rows);
    for (size_t row = 0; self->rows && row < wattle_table_rows(self->table); row++) {
        make_key(self, self->theirs, row, key);
        size_t known = self->keys.count;
        size_t number = wt_keys_add(&self->keys, wt_text_string(key), key->length);
        if (number == WT_NO_KEY) {
            return wt_no_memory(error);
        }
        if (number < known) {
            wt_error_set(error, WATTLE_BAD_INPUT, "a second row has the labels \"%.200s\"",
                         key->data);
            wt_error_set_remedy(error, "remove one, or add what tells them apart to --name");
            return wt_table_at(self->table, row, error);
        }
        self->rows[number] = row;
    }
    return self->rows || wt_no_memory(error);
}

static bool is_key(const joiner *self, size_t column) {
    for (size_t i = 0; i < self->count; i++) {
        if (self->theirs[i].index == column) {
            return true;
        }
    }
    return false;
}

static void copy_row(const joiner *self, size_t from, wattle_table *runs, size_t to) {
    for (size_t i = 0; i < wattle_table_columns(self->table); i++) {
        const char *name = wattle_table_column_name(self->table, i);
        char renamed[128];
        snprintf(renamed, sizeof renamed, "joined_%.100s", name);
        if (*name && !is_key(self, i) && *wattle_table_text(self->table, from, i)) {
            size_t column = wt_table_column(runs, wt_record_is_result(name) ? renamed : name);
            wt_table_put_copy(runs, to, column, self->table, from, i);
        }
    }
}

/* The work's own time is not the log's, and would otherwise be lost on `tune`. */
static bool find_time(const wattle_table *table, wt_column *time, wattle_error *error) {
    wt_column throughput;
    if (!wt_column_find(table, "throughput", &throughput, error) ||
        !wt_column_find(table, "time_s", time, error)) {
        return false;
    }
    time->index = throughput.index == WT_NO_COLUMN ? time->index : WT_NO_COLUMN;
    time->scale = isnan(time->scale) ? 1 : time->scale;
    return true;
}

static bool match_runs(const joiner *self, wattle_report *report, wt_text *key,
                       wattle_error *error) {
    wt_column time;
    size_t unmatched = 0;
    char first[200] = "";
    bool ok = find_time(self->table, &time, error);
    size_t count = wattle_table_rows(report->rows);
    for (size_t row = 0; ok && row < count; row++) {
        make_key(self, self->ours, row, key);
        size_t number = wt_keys_find(&self->keys, wt_text_string(key), key->length);
        double time_s = NAN;
        if (number != WT_NO_KEY) {
            copy_row(self, self->rows[number], report->rows, row);
            ok = wt_column_number(&time, self->rows[number], &time_s, error);
        } else if (unmatched++ == 0) {
            snprintf(first, sizeof first, "%s", wt_text_string(key));
        }
        if (time_s > 0) {
            wattle_table_set_number(report->rows, row, "throughput", 1 / time_s);
        }
    }
    if (ok && unmatched == count) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "%s: no row has the labels of any run, such as \"%s\"",
                     wt_table_name(self->table), first);
        return wt_remedy(error, "spell them as the logs' names do");
    }
    if (unmatched > 0) {
        wt_report_warn(report, "%s has no row for %zu of the %zu runs; the first is \"%s\"",
                       wt_table_name(self->table), unmatched, count, first);
    }
    return ok;
}

static bool join_one(wattle_report *report, const wt_keys *labels, const wattle_table *table,
                     wattle_error *error) {
    joiner self = {.table = table};
    wt_text key = {0};
    bool ok = find_keys(&self, report->rows, labels, error) && index_rows(&self, &key, error) &&
              match_runs(&self, report, &key, error) && (!key.failed || wt_no_memory(error));
    wt_text_free(&key);
    wt_keys_free(&self.keys);
    free(self.rows);
    return ok;
}

/* "runtime (s)", "latency" or "step_ms", but not "gpu_hours" or "timestamp". */
static bool may_be_a_duration(const char *name) {
    wt_unit unit = WT_PLAIN;
    double scale = wt_header_scale(name, &unit);
    return (unit == WT_SECONDS && scale < 3600) || strcasestr(name, "latency") ||
           strcasestr(name, "seconds") || (strcasestr(name, "time") && !strcasestr(name, "stamp"));
}

/* Without a throughput, `tune` would take the length of each log for the work's time. */
static void doubt_times(wattle_report *report, const wt_keys *labels, const wattle_table *table) {
    for (size_t i = 0; i < wattle_table_columns(table); i++) {
        const char *name = wattle_table_column_name(table, i);
        double value = 0;
        if (may_be_a_duration(name) && !wt_record_is_result(name) &&
            wt_keys_find(labels, name, strlen(name)) == WT_NO_KEY &&
            wt_number_prefix(wattle_table_text(table, 0, i), &value)) {
            char warning[512];
            snprintf(warning, sizeof warning,
                     "%.280s: tune will go by the logs' lengths, and not by \"%.100s\"",
                     wt_table_name(table), name);
            wt_report_advise(
                report, warning,
                "if that is the work's own time, rename it time_s, or time_ms for milliseconds");
            return;
        }
    }
}

const wattle_table *wt_join_table(const wattle_import_options *options, size_t index) {
    if (options->join && index-- == 0) {
        return options->join;
    }
    return options->more_joins ? options->more_joins[index] : NULL;
}

bool wt_join(wattle_report *report, const wt_keys *labels, const wattle_import_options *options,
             wattle_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && wt_join_table(options, i); i++) {
        ok = join_one(report, labels, wt_join_table(options, i), error);
    }
    bool has_speed = wt_has_column(report->rows, "throughput");
    for (size_t i = 0; ok && !has_speed && wt_join_table(options, i); i++) {
        doubt_times(report, labels, wt_join_table(options, i));
    }
    return ok;
}
