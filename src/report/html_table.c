#include "report/grid.h"
#include "report/html.h"
#include "report/markup.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 1000, LONGEST_CELL = 500, WRAPPED_CELL = 32, CELL_MARKUP = 24, TALL_ROWS = 32 };

/* Returns about how many bytes it took. */
static size_t write_cell(FILE *stream, bool is_header, bool is_figure, const char *text) {
    size_t length = strlen(text);
    const char *tag = is_header ? "th" : "td";
    fprintf(stream, "<%s%s>", tag,
            is_figure ? " class=\"n\"" : (length > WRAPPED_CELL ? " class=\"long\"" : ""));
    wt_write_markup_part(stream, text, LONGEST_CELL);
    fprintf(stream, "%s</%s>", length > LONGEST_CELL ? "…" : "", tag);
    return (length < LONGEST_CELL ? length : LONGEST_CELL) + CELL_MARKUP;
}

/* A tall one scrolls in a box, so that what follows it stays within reach. */
static void start_table(FILE *stream, size_t rows) {
    fprintf(stream, "<div class=\"table%s\" tabindex=\"0\"><table>\n<thead>",
            rows > TALL_ROWS ? " tall" : "");
}

static void end_row(FILE *stream, size_t line) {
    fputs(line == 0 ? "</tr></thead><tbody>\n" : "</tr>\n", stream);
}

static void end_table(FILE *stream, size_t shown, size_t rows) {
    fputs("</tbody></table></div>\n", stream);
    if (shown < rows) {
        fprintf(stream, "<p class=\"aside\">The first %s of %s rows.</p>\n",
                wt_fixed((double)shown, 0).text, wt_fixed((double)rows, 0).text);
    }
}

static bool has_room(size_t line, size_t spent, size_t bytes) {
    return line <= 10 || (line <= MOST_ROWS && spent < bytes);
}

bool wt_html_grid(const wt_block *grid, size_t bytes, FILE *stream) {
    if (grid->cell_count == 0) {
        return true;
    }
    wt_grid_column *columns = wt_grid_measure(grid);
    if (!columns) {
        return false;
    }
    size_t lines = (grid->cell_count + grid->columns - 1) / grid->columns;
    const char *cursor = grid->text.data;
    start_table(stream, lines - 1);
    size_t line = 0;
    for (size_t spent = 0; line < lines && has_room(line, spent, bytes); line++) {
        bool faint = grid->faint_from > 0 && line >= grid->faint_from;
        fputs(faint ? "<tr class=\"faint\">" : "<tr>", stream);
        for (size_t i = 0; i < grid->columns && line * grid->columns + i < grid->cell_count; i++) {
            spent += write_cell(stream, line == 0, !columns[i].has_words, wt_grid_next(&cursor));
        }
        end_row(stream, line);
    }
    end_table(stream, line - 1, lines - 1);
    free(columns);
    return true;
}

static size_t write_value(FILE *stream, const wattle_table *table, size_t row, size_t column,
                          bool is_figure) {
    const char *text = wattle_table_text(table, row, column);
    double value = 0;
    if (wt_table_type(table, row, column) == WT_CELL_NUMBER && wt_number_parse(text, &value) &&
        value != floor(value) && fabs(value) < 1e6) {
        return write_cell(stream, false, is_figure, wt_number_text(value, 6).text);
    }
    return write_cell(stream, false, is_figure, text);
}

bool wt_html_rows(const wattle_table *table, size_t bytes, FILE *stream) {
    size_t rows = wattle_table_rows(table);
    size_t columns = wattle_table_columns(table);
    bool *has_words = calloc(columns + 1, sizeof *has_words);
    if (!has_words) {
        return false;
    }
    start_table(stream, rows);
    fputs("<tr>", stream);
    for (size_t i = 0; i < columns; i++) {
        for (size_t row = 0; row < rows && row < MOST_ROWS; row++) {
            has_words[i] |= !wt_is_figure(wattle_table_text(table, row, i));
        }
        write_cell(stream, true, !has_words[i], wattle_table_column_name(table, i));
    }
    end_row(stream, 0);
    size_t row = 0;
    for (size_t spent = 0; row < rows && has_room(row + 1, spent, bytes); row++) {
        fputs("<tr>", stream);
        for (size_t i = 0; i < columns; i++) {
            spent += write_value(stream, table, row, i, !has_words[i]);
        }
        end_row(stream, row + 1);
    }
    end_table(stream, row, rows);
    free(has_words);
    return true;
}
