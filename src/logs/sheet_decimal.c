/* A sheet's decimal mark: its readings' own, or else the one on which all other columns agree. */
#include "logs/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    wattle_decimal own;
    bool point, comma; /* among the other columns */
    size_t point_line; /* of the first reading such as "1.234", or 0 */
    bool has_whole;    /* reading, such as "987" */
} evidence;

static bool is_reading(const wt_sheet *sheet, size_t column) {
    bool found = false;
    for (size_t i = 0; i < sheet->gauge_count; i++) {
        found |= column == sheet->gauges[i].power || column == sheet->gauges[i].counter;
    }
    return found;
}

static void weigh(const wt_sheet *sheet, size_t column, wt_cell cell, size_t line, evidence *seen) {
    wt_cell rest;
    double value = wt_cell_number(cell, WATTLE_DECIMAL_DETECT, &rest);
    if (isnan(value) || wt_cell_length(rest) > 3) {
        return;
    }
    wattle_decimal mark = wt_cell_decimal(cell);
    if (is_reading(sheet, column)) {
        bool has_point = memchr(cell.start, '.', wt_cell_length(cell)) != NULL;
        seen->own = mark;
        seen->point_line = seen->point_line || !has_point ? seen->point_line : line;
        seen->has_whole |= !has_point && value != 0;
        return;
    }
    /* Neither "192.168.178.100" nor a quoted list, "0,1", shows a decimal comma. */
    seen->point |= mark == WATTLE_DECIMAL_POINT;
    seen->comma |= mark == WATTLE_DECIMAL_COMMA && sheet->separator != ',' &&
                   memchr(cell.start, ',', wt_cell_length(cell));
}

/* Semicolons are the separator where a point groups thousands. */
static bool doubt_points(wt_log *log, const evidence *seen, wattle_error *error) {
    static const char remedy[] =
        "pass --decimal comma if it marks thousands, or else --decimal point";
    if (seen->has_whole) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "%s:%zu: the file does not show whether the point in such readings as 1.234 "
                     "marks decimals or thousands",
                     log->lines->name, seen->point_line);
        return wt_remedy(error, "%s", remedy);
    }
    wt_warn(&log->warnings, WT_ALWAYS, "the point in such readings as 1.234 is taken for decimals");
    wt_advise(&log->warnings, "%s", remedy);
    return true;
}

bool wt_sheet_find_decimal(wt_log *log, const wt_dialect *dialect, wt_sheet *sheet,
                           wattle_error *error) {
    wt_peek peek = {.lines = log->lines};
    wt_sheet_row row = {0};
    evidence seen = {.own = log->options->decimal};
    for (size_t rows = 1; !seen.own && rows <= WT_SURVEYED_ROWS && wt_peek_next(&peek); rows++) {
        bool is_row = wt_sheet_split(sheet, dialect, peek.line.data, peek.line.length, &row) &&
                      row.cells.count >= sheet->width;
        for (size_t i = 0; is_row && !seen.own && i < row.cells.count; i++) {
            weigh(sheet, i, row.cells.items[i], log->lines->number + rows, &seen);
        }
    }
    free(row.cells.items);
    wt_text_free(&peek.line);
    sheet->decimal = seen.own;
    if (!seen.own && seen.point != seen.comma) {
        sheet->decimal = seen.comma ? WATTLE_DECIMAL_COMMA : WATTLE_DECIMAL_POINT;
    }
    return sheet->decimal || sheet->separator != ';' || !seen.point_line ||
           doubt_points(log, &seen, error);
}
