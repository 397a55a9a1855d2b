/* Single cells by their column's name, for tables in our own names and units. Anyone else's table
 * is read through column.h, which converts units and explains a bad cell. */
#ifndef WT_TABLE_LOOKUP_H
#define WT_TABLE_LOOKUP_H

#include "table/table.h"

/* The column with that name, or else with one that is the same by wt_same_name; or WT_NO_COLUMN. */
size_t wt_table_find(const wattle_table *table, const char *name);
/* These give "", NAN and false if the column or the cell is missing, or holds something else. */
const char *wt_table_text_at(const wattle_table *table, size_t row, const char *name);
double wt_table_number_at(const wattle_table *table, size_t row, const char *name);
bool wt_table_flag_at(const wattle_table *table, size_t row, const char *name);

#endif
