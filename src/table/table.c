#include "table/table.h"

#include "base/array.h"
#include "base/number.h"
#include "table/input.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Beyond any sensor's resolution, and short of where rounding errors show. */
enum { NUMBER_DIGITS = 12 };

wattle_table *wattle_table_new(void) {
    return calloc(1, sizeof(wattle_table));
}

void wattle_table_free(wattle_table *table) {
    if (!table) {
        return;
    }
    for (size_t i = 0; i < table->column_capacity; i++) {
        free(table->columns[i].cells);
    }
    free(table->columns);
    free(table->source);
    free(table->lines);
    wt_keys_free(&table->names);
    wt_text_free(&table->text);
    free(table);
}

size_t wattle_table_rows(const wattle_table *table) {
    return table->row_count;
}

size_t wattle_table_columns(const wattle_table *table) {
    return table->names.count;
}

const char *wattle_table_column_name(const wattle_table *table, size_t column) {
    return column < table->names.count ? wt_keys_get(&table->names, column) : "";
}

static uint32_t cell_offset(const wattle_table *table, size_t row, size_t column) {
    bool inside = column < table->names.count && row < table->columns[column].capacity;
    return inside ? table->columns[column].cells[row] : 0;
}

const char *wattle_table_text(const wattle_table *table, size_t row, size_t column) {
    uint32_t offset = cell_offset(table, row, column);
    return offset ? table->text.data + offset : "";
}

wt_cell_type wt_table_type(const wattle_table *table, size_t row, size_t column) {
    uint32_t offset = cell_offset(table, row, column);
    return offset ? (wt_cell_type)table->text.data[offset - 1] : WT_CELL_UNTYPED;
}

size_t wt_table_column(wattle_table *table, const char *name) {
    size_t column = WT_NO_KEY;
    if (!table->failed &&
        WT_RESERVE(table->columns, table->column_capacity, table->names.count + 1)) {
        column = wt_keys_add(&table->names, name, strlen(name));
    }
    table->failed = column == WT_NO_KEY;
    return table->failed ? WT_NO_COLUMN : column;
}

void wt_table_put(wattle_table *table, size_t row, size_t column, wt_cell_type type,
                  const char *text, size_t length) {
    if (table->failed) {
        return;
    }
    wt_column_data *data = &table->columns[column];
    size_t offset = length ? table->text.length + 1 : 0;
    char *stored = length ? wt_text_extend(&table->text, length + 2) : NULL;
    if (stored) {
        stored[0] = (char)type;
        memcpy(stored + 1, text, length);
        stored[length + 1] = '\0';
    }
    table->failed =
        table->text.failed || offset > UINT32_MAX || row >= WT_MAX_CELLS ||
        (length && row >= data->capacity && !WT_RESERVE(data->cells, data->capacity, row + 1));
    if (!table->failed) {
        if (row < data->capacity) {
            data->cells[row] = (uint32_t)offset;
        }
        table->row_count = row < table->row_count ? table->row_count : row + 1;
    }
}

void wt_table_put_copy(wattle_table *table, size_t row, size_t column, const wattle_table *from,
                       size_t from_row, size_t from_column) {
    const char *text = wattle_table_text(from, from_row, from_column);
    wt_table_put(table, row, column, wt_table_type(from, from_row, from_column), text,
                 strlen(text));
}

void wt_table_put_number(wattle_table *table, size_t row, size_t column, double value) {
    bool whole = value == floor(value) && fabs(value) < 1e15;
    wt_short_text number = wt_number_text(value, whole ? 15 : NUMBER_DIGITS);
    wt_table_put(table, row, column, WT_CELL_NUMBER, number.text,
                 isfinite(value) ? strlen(number.text) : 0);
}

bool wattle_table_set_text(wattle_table *table, size_t row, const char *name, const char *text) {
    char *copy = strdup(text ? text : ""); /* it may be another cell of this table */
    table->failed |= !copy;
    if (copy) {
        wt_table_put(table, row, wt_table_column(table, name), WT_CELL_TEXT, copy, strlen(copy));
    }
    free(copy);
    return !table->failed;
}

bool wattle_table_set_number(wattle_table *table, size_t row, const char *name, double value) {
    wt_table_put_number(table, row, wt_table_column(table, name), value);
    return !table->failed;
}

void wt_table_set_flag(wattle_table *table, size_t row, const char *name, bool value) {
    const char *text = value ? "true" : "false";
    wt_table_put(table, row, wt_table_column(table, name), WT_CELL_JSON, text, strlen(text));
}

void wt_table_set_line(wattle_table *table, size_t row, size_t line) {
    if (WT_RESERVE(table->lines, table->line_capacity, row + 1)) {
        table->lines[row] = line;
    } else {
        table->failed = true;
    }
}

wattle_table *wt_table_copy(const wattle_table *table) {
    wattle_table *copy = wattle_table_new();
    if (!copy) {
        return NULL;
    }
    copy->source = table->source ? strdup(table->source) : NULL;
    copy->failed = table->failed || (table->source && !copy->source);
    copy->lacks_header = table->lacks_header;
    for (size_t column = 0; column < table->names.count; column++) {
        wt_table_column(copy, wattle_table_column_name(table, column));
        for (size_t row = 0; row < table->row_count; row++) {
            wt_table_put_copy(copy, row, column, table, row, column);
        }
    }
    for (size_t row = 0; row < table->row_count && row < table->line_capacity; row++) {
        wt_table_set_line(copy, row, table->lines[row]);
    }
    if (copy->failed) {
        wattle_table_free(copy);
        return NULL;
    }
    return copy;
}

bool wt_table_check_header(const wattle_table *table, wattle_error *error) {
    if (!table->lacks_header) {
        return true;
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "%s: has no header: its first row looks like data",
                 wt_table_name(table));
    return wt_remedy(error,
                     "add a line that names its %zu columns, such as problem,tool,energy_j; "
                     "compare also takes --columns\n"
                     "if that row is the header, call its first column \"name\"",
                     wattle_table_columns(table));
}

bool wt_table_check_size(size_t rows, size_t columns, wattle_error *error) {
    if (columns <= WT_MAX_COLUMNS && rows * columns <= WT_MAX_CELLS) {
        return true;
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "a table may have at most %d columns and %d cells",
                 WT_MAX_COLUMNS, WT_MAX_CELLS);
    return wt_remedy(error, "split it, or leave out the columns that are not needed");
}

bool wt_is_missing(const char *text) {
    static const char *const words[] = {
        "",     "na",   "n/a", "[n/a]", "<na>", "nan",
        "null", "#n/a", "#nv", "#n/d",  "#n/b"}; /* Excel's, in English, German, Spanish and Dutch
                                                  */
    for (size_t i = 0; strchr("nN#[<", *text) && i < WT_COUNT(words); i++) {
        if (wt_is_word(text, words[i])) {
            return true;
        }
    }
    return false;
}

const char *wt_table_name(const wattle_table *table) {
    return table->source ? wt_input_name(table->source) : "the table";
}

wt_place wt_table_place(const wattle_table *table, size_t row) {
    wt_place place = {""};
    if (row < table->line_capacity && table->lines[row]) {
        snprintf(place.text, sizeof place.text, "%.280s:%zu", wt_table_name(table),
                 table->lines[row]);
    } else if (table->source || table->row_count > 1) {
        snprintf(place.text, sizeof place.text, "%.280s: row %zu", wt_table_name(table), row + 1);
    }
    return place;
}

bool wt_table_at(const wattle_table *table, size_t row, wattle_error *error) {
    wt_place place = wt_table_place(table, row);
    return place.text[0] && wt_at(error, "%s", place.text);
}
