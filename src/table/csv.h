/* CSV in and out. */
#ifndef WT_TABLE_CSV_H
#define WT_TABLE_CSV_H

#include "table/table.h"

/* Fills an empty table, whose `source` is set, from CSV as people save it. */
bool wt_csv_parse(wattle_table *table, const wt_text *text, wattle_decimal decimal,
                  wattle_error *error);

/* Rewrites the numbers of a parsed table with a decimal point and no thousands marks. Numbers that
 * could be read either way are left, and are refused if they are ever used. */
void wt_csv_settle_decimals(wattle_table *table, char separator, wattle_decimal decimal);

/* Write errors are left on the stream. */
void wt_csv_write(const wattle_table *table, FILE *stream);

/* Whether a spreadsheet would run the cell as a formula, or it is such a cell behind apostrophes.
 * The writer puts one more apostrophe before these, and the reader takes one off. */
bool wt_csv_needs_guard(const char *text);

#endif
