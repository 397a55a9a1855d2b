/* A table as JSON. */
#include "table/json.h"

#include "base/number.h"

#include <stdlib.h>
#include <string.h>

/* "007" and a 20-digit id would not survive as numbers. */
static bool survives_as_number(const char *text) {
    double value = 0;
    const char *digits = text + (*text == '-');
    size_t leading = strspn(digits, "0123456789");
    return wt_number_parse(text, &value) && *text != '+' && leading <= 15 &&
           (leading < 2 || *digits != '0');
}

static bool is_numeric(const wattle_table *table, size_t column) {
    bool any = false;
    for (size_t row = 0; row < table->row_count; row++) {
        const char *text = wattle_table_text(table, row, column);
        if (!wt_is_missing(text)) {
            if (!survives_as_number(text)) {
                return false;
            }
            any = true;
        }
    }
    return any;
}

static json_t *cell_value(const wattle_table *table, size_t row, size_t column, bool numeric) {
    const char *text = wattle_table_text(table, row, column);
    wt_cell_type type = wt_table_type(table, row, column);
    if (type == WT_CELL_JSON) {
        json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
        return value ? value : json_loads(text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    }
    if (type == WT_CELL_NUMBER || (type == WT_CELL_UNTYPED && numeric)) {
        double value = 0;
        return wt_number_parse(text, &value) ? wt_json_number(value) : json_null();
    }
    return wt_json_text(*text ? text : NULL);
}

static bool write_row(const wattle_table *table, size_t row, const json_t *keys,
                      const bool *numeric, json_t *extra, FILE *stream) {
    json_t *object = json_object();
    bool ok = object != NULL;
    for (size_t i = 0; ok && i < wattle_table_columns(table); i++) {
        ok = json_object_set_new_nocheck(object, json_string_value(json_array_get(keys, i)),
                                         cell_value(table, row, i, numeric[i])) == 0;
    }
    ok = ok && (!extra || json_object_update(object, extra) == 0);
    if (ok) {
        fputs(row ? ",\n    " : "\n    ", stream);
        wt_json_write(object, 0, stream);
    }
    json_decref(object);
    return ok;
}

bool wt_json_write_table(const wattle_table *table, const json_t *extras, FILE *stream) {
    size_t columns = wattle_table_columns(table);
    bool *numeric = calloc(columns + 1, sizeof *numeric);
    json_t *keys = json_array();
    bool ok = numeric && keys;
    for (size_t i = 0; ok && i < columns; i++) {
        numeric[i] = is_numeric(table, i);
        ok = json_array_append_new(keys, wt_json_text(wattle_table_column_name(table, i))) == 0;
    }
    fputc('[', stream);
    for (size_t row = 0; ok && row < table->row_count; row++) {
        ok = write_row(table, row, keys, numeric, json_array_get(extras, row), stream);
    }
    fputs(table->row_count ? "\n  ]" : "]", stream);
    json_decref(keys);
    free(numeric);
    return ok;
}
