/* A sheet's header: what parts its cells, how many there are, and the units below them. */
#include "logs/sheet.h"

#include <stdlib.h>
#include <string.h>

static char separator_of_rows(const wt_log *log) {
    wt_peek peek = {.lines = log->lines};
    char separator = ',';
    bool found = false;
    while (!found && wt_peek_next(&peek)) {
        const char *line = wt_text_string(&peek.line);
        found = line[0] != '#' && strpbrk(line, "0123456789");
        separator = (char)(found ? wt_separator_of(line) : separator);
    }
    wt_text_free(&peek.line);
    return separator;
}

void wt_sheet_split_header(wt_sheet *sheet, const wt_dialect *dialect, const wt_log *log,
                           bool is_given, const char *line, wt_sheet_row *row) {
    wt_cells *cells = &row->cells;
    if (is_given) {
        sheet->separator = (char)(strchr(line, ',') ? separator_of_rows(log) : '\t');
        wt_cells_split(cells, line, strlen(line), ',');
    } else if (dialect->split) {
        sheet->separator = ' ';
        wt_sheet_split(sheet, dialect, line, strlen(line), row);
    } else {
        sheet->separator = wt_header_split(cells, line, log->lines);
        /* Under a lone heading, "60.50 W" is one cell. */
        sheet->separator =
            (char)(sheet->separator == ' ' && cells->count == 1 ? '\t' : sheet->separator);
    }
    wt_cells_trim(cells, 0);
    sheet->width = cells->count;
}

/* "kW", "[s]". */
static bool is_unit(wt_cell cell) {
    if (wt_cell_length(cell) > 2 && strchr("([", *cell.start)) {
        cell = (wt_cell){cell.start + 1, cell.end - 1};
    }
    wt_unit unit = WT_PLAIN;
    double scale = 1;
    return wt_unit_lookup(wt_cell_string(cell).text, &unit, &scale);
}

bool wt_sheet_add_units(wt_text *header, const wt_lines *lines) {
    wt_peek peek = {.lines = lines};
    wt_cells names = {0};
    wt_cells below = {0};
    char separator = wt_header_split(&names, header->data, lines);
    if (wt_peek_next(&peek) && !strpbrk(peek.line.data, "0123456789")) {
        wt_cells_split(&below, peek.line.data, peek.line.length, separator);
        wt_cells_trim(&below, names.count);
    }
    wt_text joined = {0};
    bool found = false;
    for (size_t i = 0; below.count == names.count && i < names.count; i++) {
        wt_cell unit = is_unit(below.items[i]) ? below.items[i] : wt_cell_of("");
        found |= unit.start < unit.end;
        wt_text_printf(&joined, "%.*s\"%s %s\"", i > 0, &separator,
                       wt_cell_string(names.items[i]).text, wt_cell_string(unit).text);
    }
    wt_text_free(found ? header : &joined);
    *header = found ? joined : *header;
    free(names.items);
    free(below.items);
    wt_text_free(&peek.line);
    return found;
}
