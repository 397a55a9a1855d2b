/* Finds the separator and the header from the first rows, then reads the rest. */
#include "table/csv.h"

#include "base/number.h"
#include "table/csv_rows.h"

#include <string.h>

#define SEPARATORS ",;\t|"

enum { SAMPLE_ROWS = 100 };

typedef struct {
    size_t count, filled, extent, line, numbers;
    bool is_comment;
} row_shape;

typedef struct {
    row_shape rows[SAMPLE_ROWS];
    size_t count;
    char separator;
} sample;

static const char *next_cell(const char *cell) {
    return cell + strlen(cell) + 1;
}

static bool note_shape(const wt_csv_row *row, void *context) {
    sample *s = context;
    row_shape shape = {row->count, row->filled, row->extent, row->line, 0, row->is_comment};
    const char *cell = row->cells;
    for (size_t i = 0; i < row->count; i++, cell = next_cell(cell)) {
        double value = 0;
        shape.numbers += wt_number_parse(cell, &value);
    }
    s->rows[s->count++] = shape;
    return s->count < SAMPLE_ROWS;
}

/* The lines of a title, which in a short file may outnumber the rest. */
static size_t leading_single_cells(const sample *s) {
    size_t count = 0;
    while (count < s->count && s->rows[count].extent == 1) {
        count++;
    }
    return count + 2 <= s->count ? count : 0;
}

/* The width that at least half the rows reach. */
static size_t usual_extent(const sample *s) {
    size_t rows = s->count - leading_single_cells(s);
    size_t usual = 0;
    for (size_t i = 0; i < s->count; i++) {
        size_t reaching = 0;
        for (size_t j = 0; j < s->count; j++) {
            reaching += s->rows[j].extent >= s->rows[i].extent;
        }
        if (2 * reaching >= rows && s->rows[i].extent > usual) {
            usual = s->rows[i].extent;
        }
    }
    return usual;
}

/* Data can be wider than their header, as when decimal commas are not quoted. That must end in an
 * error, not in a row of data that passes for the header. */
static bool is_data_below(const row_shape *row, const row_shape *above) {
    return row->numbers > 0 && above->numbers == 0 && !above->is_comment &&
           (above->filled > 1 || row->numbers == row->filled);
}

/* The header is the first row that is about as wide as the data and looks no less like a header
 * than the row after it. Narrower rows above it are a title. */
static size_t header_row(const sample *s) {
    size_t usual = usual_extent(s);
    for (size_t i = 0; i < s->count; i++) {
        const row_shape *row = &s->rows[i];
        const row_shape *next = i + 1 < s->count ? row + 1 : NULL;
        bool wide = 2 * row->filled > usual || (row->extent >= usual && usual > 1);
        bool outdone = next && next->numbers == 0 &&
                       (next->filled > row->extent || (row->is_comment && next->filled > 1));
        if (wide && !outdone) {
            return i > 0 && is_data_below(row, row - 1) ? i - 1 : i;
        }
    }
    return 0;
}

/* A separator is as good as the number of rows that it cuts to the header's width. A tie goes
 * against the comma, which is also at home in numbers and in headers ("Energy, J"); then the wider
 * the better. */
static size_t score(const sample *s) {
    if (s->count == 0) {
        return 0;
    }
    size_t first = header_row(s);
    const row_shape *header = &s->rows[first];
    size_t agreeing = 0;
    for (size_t i = first; i < s->count; i++) {
        agreeing += s->rows[i].count > 1 && s->rows[i].extent <= header->count;
    }
    size_t rank = 2 * agreeing + (s->separator != ',');
    size_t width = header->count < WT_MAX_COLUMNS ? header->count : WT_MAX_COLUMNS;
    return width > 1 ? 2 * (rank * (WT_MAX_COLUMNS + 1) + width) + (header->numbers == 0) : 0;
}

/* Whether the separator occurs outside quoted cells, before it is known what separates those. */
static bool occurs_bare(const char *text, char separator) {
    char previous = '\n';
    for (; *text && *text != separator; previous = *text++) {
        if (*text == '"' && strchr(SEPARATORS "\r\n\"", previous)) {
            text = strchr(text + 1, '"');
            if (!text) {
                return true; /* reading will say where the quote was left open */
            }
        }
    }
    return *text != '\0';
}

static sample take_sample(const char *text) {
    sample best = {.separator = ','};
    size_t best_score = 0;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        sample s = {.separator = *separator};
        if (*separator == ',' || occurs_bare(text, *separator)) {
            wt_csv_rows("", text, *separator, note_shape, &s, NULL);
        }
        if (*separator == ',' || score(&s) > best_score) {
            best = s;
            best_score = score(&s);
        }
    }
    return best;
}

typedef struct {
    wattle_table *table;
    size_t header_line, header_count;
    wattle_error *error;
} reader;

static const char *unguarded(const char *cell) {
    return cell[0] == '\'' && wt_csv_needs_guard(cell + 1) ? cell + 1 : cell;
}

/* An unnamed column, such as pandas's index, is named by its position. */
static bool add_column(reader *r, const char *name) {
    size_t index = wattle_table_columns(r->table);
    char unnamed[32];
    snprintf(unnamed, sizeof unnamed, "column_%zu", index + 1);
    if (wt_table_column(r->table, *name ? name : unnamed) < index) {
        wt_error_set(r->error, WATTLE_BAD_INPUT, "two columns are called \"%.200s\"",
                     *name ? name : unnamed);
        return wt_remedy(r->error, "rename or remove one");
    }
    return !r->table->failed || wt_no_memory(r->error);
}

static bool read_header(reader *r, const wt_csv_row *row) {
    r->header_count = row->count;
    bool ok = wt_table_check_size(1, row->extent, r->error);
    const char *cell = row->cells;
    for (size_t i = 0; ok && i < row->extent; i++, cell = next_cell(cell)) {
        ok = add_column(r, unguarded(cell));
    }
    return ok;
}

static bool read_cells(reader *r, const wt_csv_row *row) {
    wattle_table *table = r->table;
    if (row->extent > r->header_count) {
        wt_error_set(r->error, WATTLE_BAD_INPUT,
                     "this row has %zu cells, but the header on line %zu has %zu", row->extent,
                     r->header_line, r->header_count);
        return wt_remedy(r->error, "put quotes around any cell that holds the separator");
    }
    size_t index = table->row_count;
    size_t columns = wattle_table_columns(table);
    bool ok =
        wt_table_check_size(index + 1, row->extent > columns ? row->extent : columns, r->error);
    while (ok && wattle_table_columns(table) < row->extent) {
        ok = add_column(r, "");
    }
    const char *cell = row->cells;
    for (size_t i = 0; ok && i < row->extent; i++, cell = next_cell(cell)) {
        const char *text = unguarded(cell);
        wt_table_put(table, index, i, WT_CELL_UNTYPED, text, strlen(text));
    }
    wt_table_set_line(table, index, row->line);
    return ok && (!table->failed || wt_no_memory(r->error));
}

static bool read_row(const wt_csv_row *row, void *context) {
    reader *r = context;
    if (row->line < r->header_line) {
        return true;
    }
    return (row->line == r->header_line ? read_header(r, row) : read_cells(r, row)) ||
           wt_at(r->error, "%s:%zu", wt_table_name(r->table), row->line);
}

bool wt_csv_parse(wattle_table *table, const wt_text *text, wattle_decimal decimal,
                  wattle_error *error) {
    sample s = take_sample(text->data);
    reader r = {.table = table, .error = error};
    r.header_line = s.count ? s.rows[header_row(&s)].line : 0;
    if (!wt_csv_rows(wt_table_name(table), text->data, s.separator, read_row, &r, error)) {
        return false;
    }
    if (wattle_table_columns(table) == 0) {
        return wt_bad_input(error, "%s: is empty but for separators", wt_table_name(table));
    }
    wt_csv_settle_decimals(table, s.separator, decimal);
    return !table->failed || wt_no_memory(error);
}
