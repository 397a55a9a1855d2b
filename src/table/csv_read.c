#include "table/csv.h"

#include <string.h>

typedef struct {
    wattle_table *table;
    wt_csv_layout layout;
    wt_text header; /* its cells, if no row of data could be the same */
    size_t header_count;
    wattle_error *error;
} reader;

static const char *unguarded(const char *cell) {
    return cell[0] == '\'' && wt_csv_needs_guard(cell + 1) ? cell + 1 : cell;
}

/* An unnamed column is named by its position. */
static bool add_column(reader *r, const char *name) {
    size_t index = wattle_table_columns(r->table);
    char unnamed[32];
    snprintf(unnamed, sizeof unnamed, "column_%zu", index + 1);
    if (wt_table_column(r->table, *name ? name : unnamed) < index) {
        wt_error_set(r->error, WATTLE_BAD_INPUT, "two columns are called \"%.200s\"",
                     *name ? name : unnamed);
        bool stacked = strcmp(wattle_table_column_name(r->table, 0), "column_1") == 0;
        return wt_remedy(r->error, "rename or remove one%s",
                         stacked ? "\nif the header has several rows, make it one: in pandas, "
                                   "with stack().reset_index()"
                                 : "");
    }
    return !r->table->failed || wt_no_memory(r->error);
}

static bool read_cells(reader *r, const wt_csv_row *row) {
    wattle_table *table = r->table;
    if (row->extent > r->header_count) {
        wt_error_set(r->error, WATTLE_BAD_INPUT,
                     "this row has %zu cells, but the %s on line %zu has %zu", row->extent,
                     table->lacks_header ? "first" : "header", r->layout.header_line,
                     r->header_count);
        return wt_remedy(r->error, r->header_count == 1 && r->layout.separator == ','
                                       ? "if its commas mark decimals, pass --decimal comma"
                                       : "put quotes around any cell that holds the separator, "
                                         "and give every column a name");
    }
    size_t index = table->row_count;
    size_t columns = wattle_table_columns(table);
    bool ok =
        wt_table_check_size(index + 1, row->extent > columns ? row->extent : columns, r->error);
    while (ok && wattle_table_columns(table) < row->extent) {
        ok = add_column(r, "");
    }
    const char *cell = row->cells;
    for (size_t i = 0; ok && i < row->extent; i++, cell = wt_csv_next_cell(cell)) {
        const char *text = unguarded(cell);
        wt_table_put(table, index, i, WT_CELL_UNTYPED, text, strlen(text));
    }
    wt_table_set_line(table, index, row->line);
    return ok && (!table->failed || wt_no_memory(r->error));
}

static bool read_header(reader *r, const wt_csv_row *row) {
    if (!wt_table_check_size(1, row->extent + r->layout.has_row_names, r->error)) {
        return false;
    }
    r->header_count = row->count + r->layout.has_row_names;
    wt_first_row kind = wt_csv_judge_header(row);
    if (kind == WT_ROW_OF_DATA) {
        r->table->lacks_header = true;
        return read_cells(r, row);
    }
    if (kind == WT_ROW_OF_NAMES) {
        wt_text_append(&r->header, row->cells, row->length);
    }
    bool ok = (!r->header.failed || wt_no_memory(r->error)) &&
              (!r->layout.has_row_names || add_column(r, ""));
    const char *cell = row->cells;
    for (size_t i = 0; ok && i < row->extent; i++, cell = wt_csv_next_cell(cell)) {
        ok = add_column(r, unguarded(cell));
    }
    return ok;
}

/* A comment, the end of a code fence, or the header again where files were joined. */
static bool is_clutter(const reader *r, const wt_csv_row *row) {
    const wt_text *header = &r->header;
    return r->header_count > 1 &&
           ((row->count == 1 && (row->is_comment || strcmp(row->cells, "```") == 0)) ||
            (row->length == header->length && memcmp(row->cells, header->data, row->length) == 0));
}

static bool read_row(const wt_csv_row *row, void *context) {
    reader *r = context;
    if (row->line < r->layout.header_line || is_clutter(r, row)) {
        return true;
    }
    return (row->line == r->layout.header_line ? read_header(r, row) : read_cells(r, row)) ||
           wt_at(r->error, "%s:%zu", wt_table_name(r->table), row->line);
}

bool wt_csv_parse(wattle_table *table, const wt_text *text, wattle_decimal decimal,
                  wattle_error *error) {
    reader r = {.table = table, .layout = wt_csv_find_layout(text->data, decimal), .error = error};
    bool ok =
        wt_csv_rows(wt_table_name(table), text->data, r.layout.separator, read_row, &r, error);
    wt_text_free(&r.header);
    if (!ok || !wt_csv_take_units_row(table, error)) {
        return false;
    }
    if (wattle_table_columns(table) == 0) {
        return wt_bad_input(error, "%s: is empty but for separators", wt_table_name(table));
    }
    wt_csv_settle_decimals(table, r.layout.separator, decimal);
    wt_csv_drop_totals(table);
    if (!table->lacks_header) {
        wt_csv_drop_index(table);
    }
    return !table->failed || wt_no_memory(error);
}
