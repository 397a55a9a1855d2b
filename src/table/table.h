/* The table's storage, for the rest of the library. */
#ifndef WT_TABLE_TABLE_H
#define WT_TABLE_TABLE_H

#include "base/keys.h"

#include <wattle/table.h>

#define WT_NO_COLUMN SIZE_MAX
enum { WT_MAX_COLUMNS = 4096, WT_MAX_CELLS = 1 << 27 };

/* What JSON makes of a cell. One from CSV is a number if its whole column is. */
typedef enum {
    WT_CELL_UNTYPED = 1,
    WT_CELL_TEXT,
    WT_CELL_NUMBER,
    WT_CELL_JSON,
    WT_CELL_DOUBTFUL /* a "1.234" that may be 1234: text, which is refused as a number */
} wt_cell_type;

typedef struct {
    uint32_t *cells; /* offsets into the table's text; 0, or beyond `capacity`, is an empty cell */
    size_t capacity;
} wt_column_data;

struct wattle_table {
    wt_text text;  /* for each cell its wt_cell_type, its text and a NUL */
    wt_keys names; /* a column's number from its name */
    wt_column_data *columns;
    size_t column_capacity, row_count;
    char *source;  /* the path that was read, or NULL */
    size_t *lines; /* where each row starts in it; 0, or beyond `line_capacity`, if unknown */
    size_t line_capacity;
    bool lacks_header;   /* its first row was data, so its columns are named by position */
    size_t summary_line; /* of the first of the closing rows of totals that were dropped, or 0 */
    size_t guess_line;   /* of a "1.234" among semicolons that was taken for no 1234, or 0 */
    bool failed;         /* it ran out of memory, and has ignored every change since */
};

/* The column with exactly that name, added if new. WT_NO_COLUMN once the table has failed. */
size_t wt_table_column(wattle_table *table, const char *name);
/* `text` must not point into this table. A length of 0 empties the cell. */
void wt_table_put(wattle_table *table, size_t row, size_t column, wt_cell_type type,
                  const char *text, size_t length);
/* From another table, with its type. */
void wt_table_put_copy(wattle_table *table, size_t row, size_t column, const wattle_table *from,
                       size_t from_row, size_t from_column);
void wt_table_put_number(wattle_table *table, size_t row, size_t column, double value);
void wt_table_set_flag(wattle_table *table, size_t row, const char *name, bool value);
void wt_table_set_line(wattle_table *table, size_t row, size_t line);
wt_cell_type wt_table_type(const wattle_table *table, size_t row, size_t column);
/* With its source and lines; NULL when out of memory. */
wattle_table *wt_table_copy(const wattle_table *table);

/* table_edit.c */
void wt_table_remove_row(wattle_table *table, size_t row);
void wt_table_remove_first_column(wattle_table *table);

/* Refuses a table that lacks its header, as every search for a column does. */
bool wt_table_check_header(const wattle_table *table, wattle_error *error);
/* For readers, before they add a row or a column. */
bool wt_table_check_size(size_t rows, size_t columns, wattle_error *error);

/* Whether a cell is empty, or says so as R, pandas, a spreadsheet or nvidia-smi does. */
bool wt_is_missing(const char *text);

/* "runs.csv", or "the table" if it was not read from a file. */
const char *wt_table_name(const wattle_table *table);
/* "runs.csv:14" or "runs.json: row 3"; "" for the only row of a table made in memory. */
typedef struct {
    char text[320];
} wt_place;
wt_place wt_table_place(const wattle_table *table, size_t row);
/* Puts the row's place before the error just set. Always false. */
bool wt_table_at(const wattle_table *table, size_t row, wattle_error *error);

#endif
