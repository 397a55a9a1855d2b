/* Finding a column under any of the spellings that people use, and reading it in our units. */
#ifndef WT_TABLE_COLUMN_H
#define WT_TABLE_COLUMN_H

#include "base/units.h"
#include "table/table.h"

typedef struct {
    const wattle_table *table;
    size_t index; /* WT_NO_COLUMN if the table has none: every cell is then missing */
    wt_unit unit;
    double scale; /* of a bare number; NAN if the header should name a unit and does not */
} wt_column;

/* Looks for `name`, written our way ("energy_j", "kv_heads"). A column that is absent is no error;
 * two that match equally well are. */
bool wt_column_find(const wattle_table *table, const char *name, wt_column *column,
                    wattle_error *error);
/* The same, but absence is an error that suggests the nearest column. */
bool wt_column_require(const wattle_table *table, const char *name, wt_column *column,
                       wattle_error *error);

/* Whether any column matches; several may. */
bool wt_has_column(const wattle_table *table, const char *name);
/* What the unit in a header is worth, or 0 if it names none. `unit` may be NULL. */
double wt_header_scale(const char *name, wt_unit *unit);

/* column_read.c. NULL if the cell is missing. */
const char *wt_column_text(const wt_column *column, size_t row);
/* NAN if the cell is missing. Errors name the row's place. */
bool wt_column_number(const wt_column *column, size_t row, double *value, wattle_error *error);

#endif
