#include "logs/cells.h"

#include "base/array.h"
#include "table/table.h"

#include <string.h>
#include <strings.h>

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static inline wt_cell trim(wt_cell cell) {
    while (cell.start < cell.end && is_blank(*cell.start)) {
        cell.start++;
    }
    while (cell.start < cell.end && is_blank(cell.end[-1])) {
        cell.end--;
    }
    return cell;
}

wt_cell wt_cell_trim(wt_cell cell) {
    return trim(cell);
}

static inline void push(wt_cells *cells, wt_cell cell) {
    if (cells->count == cells->capacity &&
        !WT_RESERVE(cells->items, cells->capacity, cells->count + 1)) {
        cells->failed = true;
        return;
    }
    cells->items[cells->count++] = cell;
}

/* The quote that ends a cell opened at `at`; NULL if there is none. */
static const char *closing_quote(const char *at, const char *end) {
    while ((at = memchr(at + 1, '"', (size_t)(end - at - 1))) && at + 1 < end && at[1] == '"') {
        at++;
    }
    return at;
}

static void split_words(wt_cells *cells, const char *at, const char *end) {
    while (at < end) {
        const char *start = at;
        const char *quote = *at == '"' ? closing_quote(at, end) : NULL;
        for (at = quote ? quote : at; at < end && !is_blank(*at);) {
            at++;
        }
        if (at > start) {
            push(cells, quote ? trim((wt_cell){start + 1, quote}) : (wt_cell){start, at});
        } else {
            at++;
        }
    }
}

void wt_cells_split(wt_cells *cells, const char *line, size_t length, char separator) {
    const char *end = line + length;
    cells->count = 0;
    if (separator == ' ') {
        split_words(cells, line, end);
        return;
    }
    for (const char *at = line; at;) {
        at += at < end && *at == ' ';
        const char *quote = at < end && *at == '"' ? closing_quote(at, end) : NULL;
        const char *from = quote ? quote : at;
        const char *next = memchr(from, separator, (size_t)(end - from));
        push(cells, trim(quote ? (wt_cell){at + 1, quote} : (wt_cell){at, next ? next : end}));
        at = next ? next + 1 : NULL;
    }
}

void wt_cells_trim(wt_cells *cells, size_t width) {
    while (cells->count > width && wt_cell_length(cells->items[cells->count - 1]) == 0) {
        cells->count--;
    }
}

char wt_separator_of(const char *line) {
    static const char separators[] = "\t;,|";
    size_t counts[sizeof separators] = {0};
    bool quoted = false;
    for (; *line; line++) {
        const char *found = quoted ? NULL : strchr(separators, *line);
        quoted ^= *line == '"';
        if (found) {
            counts[found - separators]++;
        }
    }
    /* Beside tabs or semicolons, up to two commas for each are likely to be decimal marks. */
    counts[2] = counts[0] || counts[1] ? counts[2] / 2 : counts[2];
    size_t best = 0;
    for (size_t i = 1; separators[i]; i++) {
        best = counts[i] > counts[best] ? i : best;
    }
    return (char)(counts[best] ? separators[best] : ' ');
}

wt_cell wt_cell_of(const char *text) {
    return (wt_cell){text, text + strlen(text)};
}

bool wt_cell_starts(wt_cell cell, const char *text) {
    size_t length = strlen(text);
    return wt_cell_length(cell) >= length && strncasecmp(cell.start, text, length) == 0;
}

bool wt_cell_ends(wt_cell cell, const char *text) {
    size_t length = strlen(text);
    return wt_cell_length(cell) >= length && strncasecmp(cell.end - length, text, length) == 0;
}

bool wt_cell_is(wt_cell cell, const char *text) {
    return wt_cell_length(cell) == strlen(text) && wt_cell_starts(cell, text);
}

wt_cell_copy wt_cell_string(wt_cell cell) {
    wt_cell_copy copy;
    size_t length = wt_cell_length(cell);
    length = length < sizeof copy.text ? length : sizeof copy.text - 1;
    memcpy(copy.text, cell.start, length);
    copy.text[length] = '\0';
    return copy;
}

bool wt_cell_is_missing(wt_cell cell) {
    static const char *const starts[] = {"[", "<", "n/a", "not ", "unavailable", "unknown", "none"};
    for (size_t i = 0; i < WT_COUNT(starts); i++) {
        if (wt_cell_starts(cell, starts[i])) {
            return true;
        }
    }
    return wt_cell_is(cell, "-") || wt_cell_is(cell, "--") || wt_cell_is(cell, "ERR!") ||
           wt_cell_ends(cell, "...") || wt_is_missing(wt_cell_string(cell).text);
}
