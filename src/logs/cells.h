/* Pieces of a line, and the numbers in them. The table reader holds a whole file and copies every
 * cell; a log may be gigabytes, so these only point into the line. */
#ifndef WT_LOGS_CELLS_H
#define WT_LOGS_CELLS_H

#include "base/units.h"

#include <wattle/table.h>

typedef struct {
    const char *start, *end;
} wt_cell;

/* Start from {0}, and free `items`. */
typedef struct {
    wt_cell *items;
    size_t count, capacity;
    bool failed;
} wt_cells;

/* Cells lose their quotes and the blanks around them. A separator of ' ' is any run of blanks. */
void wt_cells_split(wt_cells *cells, const char *line, size_t length, char separator);
/* Empty past the last. */
static inline wt_cell wt_cells_at(const wt_cells *cells, size_t index) {
    static const char nothing[] = "";
    return index < cells->count ? cells->items[index] : (wt_cell){nothing, nothing};
}
/* Drops the empty cells at the end, down to `width` cells. */
void wt_cells_trim(wt_cells *cells, size_t width);
/* Whichever of tab, ';', ',' and '|' is commonest outside quotes; ' ' if there is none. */
char wt_separator_of(const char *line);

static inline bool wt_is_digit(char c) {
    return c >= '0' && c <= '9';
}
static inline size_t wt_cell_length(wt_cell cell) {
    return (size_t)(cell.end - cell.start);
}
wt_cell wt_cell_of(const char *text);
wt_cell wt_cell_trim(wt_cell cell);
/* These ignore letter case. */
bool wt_cell_is(wt_cell cell, const char *text);
bool wt_cell_starts(wt_cell cell, const char *text);
bool wt_cell_ends(wt_cell cell, const char *text);

/* A copy, cut short if need be. */
typedef struct {
    char text[96];
} wt_cell_copy;
wt_cell_copy wt_cell_string(wt_cell cell);
/* Whether it is a tool's way to say that it has no reading: "-", "[N/A]", "[Unknown Error]"; or
 * one that had no room, "9123...". */
bool wt_cell_is_missing(wt_cell cell);

/* The decimal mark that a number shows; WATTLE_DECIMAL_DETECT if it has none, or if that may group
 * thousands. */
wattle_decimal wt_cell_decimal(wt_cell cell);
/* Whether it reads "1,234", which is a thousand times more in some places than in others. */
bool wt_cell_is_doubtful(wt_cell cell);
/* The number that starts the cell, in any locale, or NAN. `mark` settles "1,234" and "1.234";
 * without one the first is NAN. What follows the number goes in `rest`, unless that is NULL. */
double wt_cell_number(wt_cell cell, wattle_decimal mark, wt_cell *rest);
/* For a figure that is never grouped, so that "1,234" and "1.234" are a little over 1. */
double wt_cell_ungrouped(wt_cell cell, wt_cell *rest);
/* For a whole number, so that both are 1234. */
double wt_cell_grouped(wt_cell cell, wt_cell *rest);
/* As wt_cell_number, in `unit`, which may follow the number; a bare one is multiplied by `scale`.
 */
double wt_cell_quantity(wt_cell cell, wattle_decimal mark, wt_unit unit, double scale);

#endif
