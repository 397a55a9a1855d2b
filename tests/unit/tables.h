/* Reading and writing tables in one line, for the tests of tables and reports. */
#ifndef WT_TESTS_TABLES_H
#define WT_TESTS_TABLES_H

#include "support.h"

#include "base/array.h"
#include "table/csv.h"

#include <stdlib.h>
#include <string.h>

static inline wattle_table *read_path(const char *path, wattle_decimal decimal) {
    wattle_error error;
    wattle_table *table = wattle_table_read(path, decimal, &error);
    if (!table) {
        fail_msg("%s", error.message);
        abort(); /* never reached, but cmocka does not tell the analyzer so */
    }
    return table;
}

static inline wattle_table *read_text(const char *text) {
    return read_path(scratch_file("in", text), WATTLE_DECIMAL_DETECT);
}

/* Checks and frees a table. `expected` is its header and rows, with '|' between cells and '/'
 * after each row. */
static inline void assert_cells(wattle_table *table, const char *expected) {
    wt_text cells = {0};
    size_t columns = wattle_table_columns(table);
    for (size_t line = 0; line <= wattle_table_rows(table); line++) {
        for (size_t i = 0; i < columns; i++) {
            wt_text_printf(&cells, "%s%c",
                           line ? wattle_table_text(table, line - 1, i)
                                : wattle_table_column_name(table, i),
                           i + 1 < columns ? '|' : '/');
        }
    }
    assert_string_equal(wt_text_string(&cells), expected);
    wt_text_free(&cells);
    wattle_table_free(table);
}

#define assert_reads_as(text, expected) assert_cells(read_text(text), expected)

static inline void assert_path_refused(const char *path, const char *part) {
    wattle_error error;
    assert_null(wattle_table_read(path, WATTLE_DECIMAL_DETECT, &error));
    assert_int_equal(error.status, WATTLE_BAD_INPUT);
    assert_contains(error.message, part);
}

/* The file is called "in". */
#define assert_refused(text, part) assert_path_refused(scratch_file("in", text), part)

static inline double number_at(const wattle_table *table, size_t row, const char *name) {
    double value = 0;
    wattle_error error;
    if (!wattle_table_number(table, row, name, &value, &error)) {
        fail_msg("%s", error.message);
    }
    return value;
}

/* The number in the first row of a file. */
static inline double first_number(const char *text, const char *name) {
    wattle_table *table = read_text(text);
    double value = number_at(table, 0, name);
    wattle_table_free(table);
    return value;
}

/* The error from the first row of a file in which that column is no number. */
static inline wattle_error number_error(const char *text, const char *name) {
    wattle_table *table = read_text(text);
    wattle_error error = {0};
    double value = 0;
    size_t row = 0;
    while (row < wattle_table_rows(table) &&
           wattle_table_number(table, row, name, &value, &error)) {
        row++;
    }
    wattle_table_free(table);
    assert_int_equal(error.status, WATTLE_BAD_INPUT);
    return error;
}

/* Write to start_capture(&c), then read captured(&c). */
typedef struct {
    FILE *stream;
    char text[1 << 14];
} capture;

static inline FILE *start_capture(capture *c) {
    c->text[0] = '\0';
    c->stream = fmemopen(c->text, sizeof c->text, "w");
    assert_non_null(c->stream);
    return c->stream;
}

static inline const char *captured(capture *c) {
    assert_int_equal(fclose(c->stream), 0);
    return c->text;
}

#endif
