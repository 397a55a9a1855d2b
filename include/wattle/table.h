/* The table that every verb reads and writes: named columns of cells that are text, numbers or
 * missing. docs/formats.md says which spellings of a file and of a column are understood. */
#ifndef WATTLE_TABLE_H
#define WATTLE_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <wattle/error.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wattle_table wattle_table;

/* The decimal mark of a CSV file. It needs saying only where the numbers leave doubt ("1,234"). */
typedef enum { WATTLE_DECIMAL_DETECT, WATTLE_DECIMAL_POINT, WATTLE_DECIMAL_COMMA } wattle_decimal;

/* An empty table; NULL when out of memory. */
wattle_table *wattle_table_new(void);
/* Reads CSV or JSON, gzipped or not, telling them apart by content. "-" is standard input. */
wattle_table *wattle_table_read(const char *path, wattle_decimal decimal, wattle_error *error);
void wattle_table_free(wattle_table *table);

size_t wattle_table_rows(const wattle_table *table);
size_t wattle_table_columns(const wattle_table *table);

/* Strings belong to the table, and are valid until it is next changed. */
const char *wattle_table_column_name(const wattle_table *table, size_t column);
/* The cell as text; "" if it is empty or outside the table. */
const char *wattle_table_text(const wattle_table *table, size_t row, size_t column);
/* The cell of the column called `name`, in the unit that ends `name`: asking for "energy_j" reads
 * "Energy (kJ)" too. NAN if the cell or the column is missing; false if it is not a number. */
bool wattle_table_number(const wattle_table *table, size_t row, const char *name, double *value,
                         wattle_error *error);

/* These set a cell of the column with exactly that name, adding the column and any rows up to
 * `row` if need be. NULL and NAN are missing. False when out of memory, and from then on. */
bool wattle_table_set_text(wattle_table *table, size_t row, const char *name, const char *text);
bool wattle_table_set_number(wattle_table *table, size_t row, const char *name, double value);

#ifdef __cplusplus
}
#endif

#endif
