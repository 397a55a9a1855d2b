#include "logs/header.h"

#include "base/array.h"
#include "table/encoding.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Between blanks, "Power (W)" is one heading; and a '#' before the first is none. */
static void join_units(wt_cells *header) {
    size_t kept = 0;
    for (size_t i = 0; i < header->count; i++) {
        wt_cell cell = header->items[i];
        if (kept > 0 && (*cell.start == '(' || *cell.start == '[')) {
            header->items[kept - 1].end = cell.end;
        } else if (!wt_cell_is(cell, "#")) {
            header->items[kept++] = cell;
        }
    }
    header->count = kept;
}

/* R's write.table starts each row with its number in quotes, and gives that no heading. */
static bool has_row_names(const wt_lines *lines, char separator, size_t width) {
    wt_peek peek = {.lines = lines};
    wt_cells cells = {0};
    const char *row = wt_peek_next(&peek);
    if (row && row[0] == '"' && row[1 + strspn(row + 1, "0123456789")] == '"') {
        wt_cells_split(&cells, row, peek.line.length, separator);
    }
    free(cells.items);
    wt_text_free(&peek.line);
    return cells.count == width + 1;
}

char wt_header_split(wt_cells *header, const char *line, const wt_lines *lines) {
    line += wt_utf8_mark_length(line); /* in the middle of files that were joined */
    char separator = wt_separator_of(line);
    wt_cells_split(header, line, strlen(line), separator);
    if (separator == ' ') {
        join_units(header);
    }
    if (*line == '"' && has_row_names(lines, separator, header->count) &&
        WT_RESERVE(header->items, header->capacity, header->count + 1)) {
        memmove(header->items + 1, header->items, header->count++ * sizeof(wt_cell));
        header->items[0] = wt_cell_of("");
    }
    wt_cells_trim(header, 0);
    return separator;
}

static inline bool is_mark(char c) {
    return isascii(c) && !isalnum(c);
}

static wt_cell without_marks(wt_cell cell) {
    while (cell.start < cell.end && is_mark(*cell.start)) {
        cell.start++;
    }
    while (cell.start < cell.end && is_mark(cell.end[-1])) {
        cell.end--;
    }
    return cell;
}

const char *wt_name_skip(wt_cell cell, const char *name) {
    const char *at = cell.start;
    for (; *name; name++) {
        if (is_mark(*name)) {
            continue;
        }
        while (at < cell.end && is_mark(*at)) {
            at++;
        }
        if (at == cell.end || tolower((unsigned char)*at++) != tolower((unsigned char)*name)) {
            return NULL;
        }
    }
    return at;
}

bool wt_name_occurs(const char *line, const char *name) {
    const char initials[] = {(char)tolower(*name), (char)toupper(*name), '\0'};
    const char *end = line + strlen(line);
    const char *at = strpbrk(line, initials);
    while (at && !wt_name_skip((wt_cell){at, end}, name)) {
        at = strpbrk(at + 1, initials);
    }
    return at != NULL;
}

static bool is_named(wt_cell cell, const char *name, bool may_have_unit) {
    const char *after = wt_name_skip(cell, name);
    if (!after) {
        return false;
    }
    wt_cell rest = without_marks((wt_cell){after, cell.end});
    wt_unit unit = WT_PLAIN;
    double scale = 1;
    return rest.start == rest.end || (may_have_unit && rest.start > after &&
                                      wt_unit_lookup(wt_cell_string(rest).text, &unit, &scale));
}

static size_t find(const wt_cells *header, const char *name, bool may_have_unit) {
    size_t found = WT_ABSENT;
    for (size_t i = 0; i < header->count; i++) {
        if (wt_cell_is(header->items[i], name)) {
            return i; /* "P+" is not "P-" */
        }
        found = found == WT_ABSENT && is_named(header->items[i], name, may_have_unit) ? i : found;
    }
    return found;
}

size_t wt_header_find(const wt_cells *header, const char *name) {
    return find(header, name, false);
}

size_t wt_header_find_quantity(const wt_cells *header, const char *name) {
    return find(header, name, true);
}
