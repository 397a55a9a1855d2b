/* CSV in and out. */
#ifndef WT_TABLE_CSV_H
#define WT_TABLE_CSV_H

#include "table/csv_rows.h"
#include "table/table.h"

/* Fills an empty table, whose `source` is set, from CSV as people save it. */
bool wt_csv_parse(wattle_table *table, const wt_text *text, wattle_decimal decimal,
                  wattle_error *error);

typedef struct {
    char separator;
    size_t header_line; /* SIZE_MAX if every row is blank */
    size_t columns;     /* that the header names */
    bool has_row_names; /* each row starts with a cell that the header lacks */
} wt_csv_layout;

wt_csv_layout wt_csv_find_layout(const char *text, wattle_decimal decimal);

typedef enum { WT_ROW_OF_NAMES, WT_ROW_WITH_NUMBERS, WT_ROW_OF_DATA } wt_first_row;

/* csv_tidy.c */
wt_first_row wt_csv_judge_header(const wt_csv_row *row);
/* Moves a row of units, if there is one, into the header. */
bool wt_csv_take_units_row(wattle_table *table, wattle_error *error);
void wt_csv_drop_index(wattle_table *table);
void wt_csv_drop_totals(wattle_table *table);

/* Rewrites the numbers of a parsed table with a decimal point and no thousands marks. Numbers that
 * could be read either way are left, and are refused if they are ever used. */
void wt_csv_settle_decimals(wattle_table *table, char separator, wattle_decimal decimal);

/* Write errors are left on the stream. */
void wt_csv_write(const wattle_table *table, FILE *stream);

/* Whether a spreadsheet would run the cell as a formula, or it is such a cell behind apostrophes.
 * The writer puts one more apostrophe before these, and the reader takes one off. */
bool wt_csv_needs_guard(const char *text);

#endif
