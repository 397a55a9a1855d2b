/* What tells one sweep from another, and what each is called. */
#include "tune/sweep.h"

#include "base/array.h"

#include <math.h>
#include <string.h>

void wt_append_labels(wt_text *key, const wt_column *columns, size_t count, size_t row) {
    for (size_t i = 0; i < count; i++) {
        const char *text = wt_column_text(&columns[i], row);
        double value = 0;
        bool is_number = text && wt_number_parse(text, &value);
        wt_short_text number = is_number ? wt_number_text(value, 15) : (wt_short_text){""};
        text = text && !is_number ? text : number.text;
        wt_text_append(key, text, strlen(text) + 1);
    }
}

static bool copy_label(wt_sweeps *sweeps, const wt_trial *trial, const char *name,
                       wattle_error *error) {
    wt_column column;
    if (!wt_column_find(trial->table, name, &column, error)) {
        return false;
    }
    const char *text = wt_column_text(&column, trial->row);
    double value = NAN;
    if (text && column.unit != WT_PLAIN && wt_column_number(&column, trial->row, &value, NULL)) {
        wattle_table_set_number(sweeps->labels, sweeps->count - 1, name, value);
    } else if (text) {
        wt_table_put_copy(sweeps->labels, sweeps->count - 1, wt_table_column(sweeps->labels, name),
                          trial->table, trial->row, column.index);
    }
    return true;
}

bool wt_sweeps_label(wt_sweeps *sweeps, const wt_trials *trials, const wt_trial *trial,
                     wattle_error *error) {
    size_t row = sweeps->count - 1;
    wattle_table_set_text(sweeps->labels, row, "gpu", trial->gpu);
    wattle_table_set_text(sweeps->labels, row, "workload", trial->workload);
    for (size_t i = 0; i < trials->key_count; i++) {
        if (!copy_label(sweeps, trial, trials->keys[i], error)) {
            return false;
        }
    }
    bool of_caps = sweeps->items[row].knob == WATTLE_KNOB_CAP;
    double other = of_caps ? trial->freq_mhz : trial->cap_w;
    if (!isnan(other)) {
        wattle_table_set_number(sweeps->labels, row,
                                wt_knob(of_caps ? WATTLE_KNOB_CLOCK : WATTLE_KNOB_CAP)->column,
                                other);
    }
    return !sweeps->labels->failed || wt_no_memory(error);
}

const char *wt_sweep_label(const wt_sweeps *sweeps, size_t index, const char *column) {
    size_t found = wt_keys_find(&sweeps->labels->names, column, strlen(column));
    const char *text = wattle_table_text(sweeps->labels, index, found);
    return *text ? text : NULL;
}

void wt_append_fleet(wt_text *key, const wt_sweeps *sweeps, size_t index) {
    static const char *const shared[] = {"gpu", "mem_mhz", "freq_mhz", "power_cap_w"};
    wt_text_printf(key, "%d", sweeps->items[index].knob);
    for (size_t i = 0; i < WT_COUNT(shared); i++) {
        const char *text = wt_sweep_label(sweeps, index, shared[i]);
        wt_text_printf(key, "\n%s", text ? text : "");
    }
}

static bool varies(const wattle_table *labels, size_t column) {
    for (size_t row = 1; row < wattle_table_rows(labels); row++) {
        if (strcmp(wattle_table_text(labels, row, column), wattle_table_text(labels, 0, column)) !=
            0) {
            return true;
        }
    }
    return false;
}

/* A number means nothing without its column's name. */
static void add_to_names(wt_sweeps *sweeps, size_t column, bool says_what) {
    const char *header = wattle_table_column_name(sweeps->labels, column);
    for (size_t i = 0; i < sweeps->count; i++) {
        const char *text = wattle_table_text(sweeps->labels, i, column);
        wt_text *name = &sweeps->items[i].name;
        double value = 0;
        bool bare = says_what || !wt_number_parse(text, &value);
        if (*text) {
            wt_text_printf(name, "%s%s%s%.200s", name->length ? ", " : "", bare ? "" : header,
                           bare ? "" : " ", text);
        }
    }
}

bool wt_sweeps_name(wt_sweeps *sweeps, wattle_error *error) {
    for (size_t column = 0; column < wattle_table_columns(sweeps->labels); column++) {
        const char *header = wattle_table_column_name(sweeps->labels, column);
        bool says_what =
            column < 2 || strcmp(header, "model") == 0 || strcmp(header, "kernel") == 0;
        if (says_what || varies(sweeps->labels, column)) {
            add_to_names(sweeps, column, says_what);
        }
    }
    bool failed = false;
    for (size_t i = 0; i < sweeps->count; i++) {
        wt_text *name = &sweeps->items[i].name;
        if (name->length == 0) {
            wt_text_printf(name, "the workload");
        }
        failed |= name->failed;
    }
    return !failed || wt_no_memory(error);
}
