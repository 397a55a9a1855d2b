/* Splitting CSV text into rows of cells, with the line that each starts on. */
#ifndef WT_TABLE_CSV_ROWS_H
#define WT_TABLE_CSV_ROWS_H

#include "base/text.h"

#include <string.h>

typedef struct {
    const char *cells;    /* NUL-terminated strings in a row: no more than a table may have */
    size_t count, length; /* of all the cells; of those strings, in bytes */
    size_t filled;        /* cells that are not empty */
    size_t extent;        /* cells up to the last of those */
    size_t line;
    bool is_comment; /* it starts with a '#' that is neither quoted nor a whole cell */
    bool starts_quoted;
} wt_csv_row;

static inline const char *wt_csv_next_cell(const char *cell) {
    return cell + strlen(cell) + 1;
}

/* Returns false to stop. */
typedef bool wt_csv_visitor(const wt_csv_row *row, void *context);

/* Visits each row that is not blank. False if the visitor stopped, which leaves `error` alone, or
 * if the quoting is broken. */
bool wt_csv_rows(const char *name, const char *text, char separator, wt_csv_visitor *visit,
                 void *context, wattle_error *error);

#endif
