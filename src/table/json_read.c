/* A table from JSON. The text is walked twice: first only to check it, so that a table beyond a
 * limit is refused before it takes any memory. */
#include "table/json.h"

#include "base/number.h"
#include "table/csv.h"
#include "table/input.h"
#include "table/json_events.h"
#include "table/json_layout.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    wattle_table *table;
    wt_json_layout layout;
    bool fills;
    wattle_error *error;
    wt_keys labels;                   /* a row's number from its name */
    wt_text key;                      /* of the next value */
    size_t member;                    /* of the top object, from 1 */
    size_t items, cells, first_cells; /* of the outer list, of this item, and of the first */
    size_t labels_listed;
    bool has_keys; /* this item is an object */
    size_t row, column;
    const char *nested; /* where the cell began, if it is an object or an array */
} reader;

static void put_number(reader *r, const wt_json_event *event) {
    size_t digits = strspn(event->text, "-0123456789");
    double value = 0;
    if (digits >= event->length && digits <= 15) {
        wt_table_put(r->table, r->row, r->column, WT_CELL_NUMBER, event->text, event->length);
    } else if (digits >= event->length && digits <= 19) { /* a time in ns keeps every digit */
        wt_table_put(r->table, r->row, r->column, WT_CELL_JSON, event->text, event->length);
    } else if (wt_number_prefix(event->text, &value)) {
        wt_short_text number = wt_number_text(value, 15);
        wt_table_put(r->table, r->row, r->column, WT_CELL_NUMBER, number.text, strlen(number.text));
    } else {
        wt_table_put(r->table, r->row, r->column, WT_CELL_TEXT, event->text, event->length);
    }
}

/* One that is too large to make a tree of is kept as plain text. */
static void put_nested(reader *r, const char *text, size_t length) {
    json_t *value = length <= WT_MIB ? json_loadb(text, length, 0, NULL) : NULL;
    char *compact = value ? json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(15)) : NULL;
    wt_table_put(r->table, r->row, r->column, compact ? WT_CELL_JSON : WT_CELL_TEXT,
                 compact ? compact : text, compact ? strlen(compact) : length);
    free(compact);
    json_decref(value);
}

/* Takes a scalar, or either bracket of anything else. */
static bool put_cell(reader *r, const wt_json_event *event) {
    if (!r->fills) {
        return wt_table_check_size(r->row + 1, wattle_table_columns(r->table), r->error);
    }
    if (*wattle_table_text(r->table, r->row, r->column)) {
        return wt_bad_input(r->error, "\"%.200s\" is a duplicate key", wt_text_string(&r->key));
    }
    if (event->kind == WT_JSON_OBJECT || event->kind == WT_JSON_ARRAY) {
        r->nested = event->text;
    } else if (event->kind == WT_JSON_END) {
        put_nested(r, r->nested, (size_t)(event->text + 1 - r->nested));
    } else if (event->kind == WT_JSON_NUMBER) {
        put_number(r, event);
    } else {
        wt_table_put(r->table, r->row, r->column,
                     event->kind == WT_JSON_FLAG ? WT_CELL_JSON : WT_CELL_TEXT, event->text,
                     event->length);
    }
    return true;
}

/* Moves to the row that the key names. */
static void find_row(reader *r) {
    r->row = wt_keys_add(&r->labels, wt_text_string(&r->key), r->key.length);
    r->table->failed |= r->row == WT_NO_KEY;
    if (r->fills && !*wattle_table_text(r->table, r->row, 0)) {
        wt_table_put(r->table, r->row, 0, WT_CELL_UNTYPED, r->key.data, r->key.length);
    }
}

static bool refuse_item(const reader *r) {
    wt_error_set(r->error, WATTLE_BAD_INPUT, "is not an object with keys");
    return wt_remedy(r->error, "write each row as {\"column\": value, ...}\n"
                               "pandas does with to_json(orient=\"records\")");
}

static bool begin_item(reader *r, const wt_json_event *event) {
    r->has_keys = event->kind == WT_JSON_OBJECT;
    r->cells = 0;
    r->row = r->items++;
    if (r->layout.by_column) {
        r->column = wt_table_column(r->table, wt_text_string(&r->key));
        return true;
    }
    if (r->layout.names_member) {
        return event->kind == WT_JSON_ARRAY || wt_bad_input(r->error, "is not an array");
    }
    if (r->layout.labelled) {
        find_row(r);
    }
    return r->has_keys || refuse_item(r);
}

static size_t named_columns(const reader *r) {
    return wattle_table_columns(r->table) - r->layout.labelled;
}

/* Cells that go by position would otherwise slip out of line unseen. */
static bool end_item(reader *r) {
    r->first_cells = r->items == 1 ? r->cells : r->first_cells;
    size_t wanted = r->layout.by_column ? r->first_cells : named_columns(r);
    if (r->has_keys) {
        return r->cells > 0 || r->layout.by_column || refuse_item(r);
    }
    return r->cells == wanted ||
           wt_bad_input(r->error, "%.200s has %zu cell%s, not %zu",
                        r->layout.by_column ? wt_text_string(&r->key) : "this row", r->cells,
                        wt_plural(r->cells), wanted);
}

static void find_cell(reader *r) {
    size_t position = r->cells++;
    if (r->layout.by_column && r->has_keys) {
        find_row(r);
    } else if (r->layout.by_column) {
        r->row = position;
    } else {
        r->column = r->has_keys ? wt_table_column(r->table, wt_text_string(&r->key))
                                : position + r->layout.labelled;
    }
}

static bool read_rows(reader *r, const wt_json_event *event) {
    bool is_value = wt_json_is_value(event);
    if (event->depth == r->layout.depth) {
        return is_value ? begin_item(r, event) : end_item(r);
    }
    if (is_value) {
        find_cell(r);
    }
    return put_cell(r, event);
}

/* The two lists beside the rows of pandas' "split". */
static bool read_heading(reader *r, const wt_json_event *event) {
    if (r->member == r->layout.labels_member) {
        r->row = wt_json_is_value(event) ? r->labels_listed++ : r->row;
        r->column = 0;
        return put_cell(r, event);
    }
    if (r->fills) {
        return true;
    }
    if (event->kind != WT_JSON_TEXT && event->kind != WT_JSON_NUMBER) {
        return wt_bad_input(r->error, "each of \"columns\" must be one name");
    }
    r->key.length = 0;
    wt_text_append(&r->key, event->text, event->length);
    size_t next = wattle_table_columns(r->table);
    return wt_table_column(r->table, wt_text_string(&r->key)) >= next
               ? wt_table_check_size(1, next + 1, r->error)
               : wt_bad_input(r->error, "two columns are called \"%.200s\"",
                              wt_text_string(&r->key));
}

static bool read_event(const wt_json_event *event, void *context) {
    reader *r = context;
    const wt_json_layout *layout = &r->layout;
    if (event->depth > layout->depth + 1) {
        return true;
    }
    if (event->kind == WT_JSON_KEY) {
        r->key.length = 0;
        wt_text_append(&r->key, event->text, event->length);
        return true;
    }
    if (event->depth < layout->depth) {
        r->member = event->depth == 0 ? 0 : r->member + wt_json_is_value(event);
        return true;
    }
    bool ok = true;
    if (r->member == layout->rows_member) {
        ok =
            read_rows(r, event) ||
            (layout->by_column ? wt_at(r->error, "%s", wt_table_name(r->table))
                               : wt_at(r->error, "%s: row %zu", wt_table_name(r->table), r->items));
    } else if (event->depth == layout->depth &&
               (r->member == layout->names_member || r->member == layout->labels_member)) {
        ok = read_heading(r, event) || wt_at(r->error, "%s", wt_table_name(r->table));
    }
    return ok && (!(r->table->failed || r->key.failed) || wt_no_memory(r->error));
}

static bool walk(wattle_table *table, const wt_text *text, wt_json_layout layout, bool fills,
                 wattle_error *error) {
    reader r = {.table = table, .layout = layout, .fills = fills, .error = error};
    bool ok = wt_json_events(wt_table_name(table), text, read_event, &r, error);
    wt_keys_free(&r.labels);
    wt_text_free(&r.key);
    return ok;
}

bool wt_json_to_table(wattle_table *table, wt_text *text, wattle_error *error) {
    wt_json_mend_python(text);
    wt_json_layout layout;
    if (!wt_json_find_layout(wt_table_name(table), text, &layout, error)) {
        return false;
    }
    if (layout.labelled) {
        wt_table_column(table, "column_1"); /* as an index is called in CSV */
    }
    if (!walk(table, text, layout, false, error) || !walk(table, text, layout, true, error)) {
        return false;
    }
    if (layout.labelled) {
        wt_csv_drop_index(table);
    }
    return !table->failed || wt_no_memory(error);
}
