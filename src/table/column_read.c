/* Reading the cells of a column that has been found. */
#include "table/column.h"

#include "base/one_line.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

const char *wt_column_text(const wt_column *column, size_t row) {
    const char *text = wattle_table_text(column->table, row, column->index);
    return wt_is_missing(text) ? NULL : text;
}

static void explain_doubt(const wt_column *column, const char *text, const char *mark,
                          wattle_error *error) {
    wt_error_set(error, WATTLE_BAD_INPUT,
                 "%s is \"%.60s\", and the file does not show whether a %s marks decimals or "
                 "thousands",
                 wattle_table_column_name(column->table, column->index), text, mark);
    wt_error_set_remedy(error, "fix the cell, or pass --decimal comma or --decimal point");
}

static void explain_bad_number(const wt_column *column, size_t row, wattle_error *error) {
    const char *text = wattle_table_text(column->table, row, column->index);
    bool from_csv = wt_table_type(column->table, row, column->index) == WT_CELL_UNTYPED;
    const char *name = wattle_table_column_name(column->table, column->index);
    double value = 0;
    if (wt_quantity_parse(text, column->unit, 1, &value) && isnan(column->scale)) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s is %.60s, in no stated unit", name, text);
        wt_error_set_remedy(error, "put the unit in the header, as in %s_%s",
                            wt_one_line(name).text, wt_unit_suffix(column->unit));
    } else if (from_csv && column->table->source && strchr(text, ',') &&
               strspn(text, "+-.,0123456789") == strlen(text)) {
        explain_doubt(column, text, "comma", error);
    } else {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s is \"%.60s\", which is not a %snumber", name,
                     text, isdigit((unsigned char)text[0]) ? "usable " : "");
        wt_error_set_remedy(error, "give a plain number, such as 8 or 0.25");
    }
}

bool wt_column_number(const wt_column *column, size_t row, double *value, wattle_error *error) {
    const char *text = wt_column_text(column, row);
    *value = NAN;
    if (text && wt_table_type(column->table, row, column->index) == WT_CELL_DOUBTFUL) {
        explain_doubt(column, text, "point", error);
        return wt_table_at(column->table, row, error);
    }
    if (!text || wt_quantity_parse(text, column->unit, column->scale, value)) {
        return true;
    }
    explain_bad_number(column, row, error);
    return wt_table_at(column->table, row, error);
}

bool wattle_table_number(const wattle_table *table, size_t row, const char *name, double *value,
                         wattle_error *error) {
    wt_column column;
    if (!wt_column_find(table, name, &column, error) ||
        !wt_column_number(&column, row, value, error)) {
        return false;
    }
    double scale = wt_header_scale(name, NULL);
    *value /= scale > 0 ? scale : 1;
    return true;
}
