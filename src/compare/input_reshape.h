/* Tables that are not yet a row a run under a header. Each result keeps the lines of its source. */
#ifndef WT_COMPARE_INPUT_RESHAPE_H
#define WT_COMPARE_INPUT_RESHAPE_H

#include "table/table.h"

/* Whether at least half of the column's first cells that are not missing are numbers. */
bool wt_holds_numbers(const wattle_table *table, size_t column);

bool wt_check_tool_count(const wattle_table *table, size_t count, wattle_error *error);

/* Where a row starts in its file; 0 if that is not known. */
size_t wt_line_of(const wattle_table *table, size_t row);

/* An empty table from the same file; NULL when out of memory. */
wattle_table *wt_reshape_start(const wattle_table *table);
/* Returns `result` if `ok` and nothing was lost; otherwise frees it and returns NULL. */
wattle_table *wt_reshape_finish(wattle_table *result, bool ok, wattle_error *error);

/* The table under the names in `header`, in place of any that it has. */
wattle_table *wt_reshape_named(const wattle_table *table, const char *header, wattle_error *error);

/* The table with a column energy_j, if it has power and time but no energy; otherwise `result` is
 * NULL. */
bool wt_reshape_power(const wattle_table *table, wattle_table **result, wattle_error *error);

/* input_wide.c. A table with columns for each tool, as one with the column "tool". The columns in
 * `pair` name the problem, and keep their order at the front; if there are none, each row is a
 * problem, named in a first column. `result` is NULL if the table is not of that shape. */
bool wt_reshape_wide(const wattle_table *table, const size_t *pair, size_t pair_count,
                     wattle_table **result, wattle_error *error);

#endif
