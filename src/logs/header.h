/* A header's cells, and finding a tool's names among them however they have been respelled: R
 * saves "power.draw [W]" as "power.draw..W.", and people as "Power Draw (W)". Only letters and
 * digits count, in any case. */
#ifndef WT_LOGS_HEADER_H
#define WT_LOGS_HEADER_H

#include "logs/cells.h"
#include "logs/lines.h"

#include <stdint.h>

/* A column that the header lacks. Its cell is empty in every row. */
#define WT_ABSENT SIZE_MAX

/* Gives a cell for each of a row's, and returns what separates them. The rows are the next of
 * `lines`. */
char wt_header_split(wt_cells *header, const char *line, const wt_lines *lines);

/* The first column of that name, or WT_ABSENT. */
size_t wt_header_find(const wt_cells *header, const char *name);
/* The same, but a unit may follow the name. */
size_t wt_header_find_quantity(const wt_cells *header, const char *name);

/* What follows `name` at the start of the cell; NULL if it starts otherwise. */
const char *wt_name_skip(wt_cell cell, const char *name);
/* Whether the name, which starts with a letter or a digit, is anywhere in the line. */
bool wt_name_occurs(const char *line, const char *name);

#endif
