#include "table/lookup.h"

#include "base/nearest.h"
#include "base/number.h"
#include "table/flag.h"

#include <math.h>
#include <string.h>

size_t wt_table_find(const wattle_table *table, const char *name) {
    size_t column = wt_keys_find(&table->names, name, strlen(name));
    for (size_t i = 0; column == WT_NO_COLUMN && i < wattle_table_columns(table); i++) {
        column = wt_same_name(wattle_table_column_name(table, i), name) ? i : column;
    }
    return column;
}

const char *wt_table_text_at(const wattle_table *table, size_t row, const char *name) {
    return wattle_table_text(table, row, wt_table_find(table, name));
}

double wt_table_number_at(const wattle_table *table, size_t row, const char *name) {
    double value = 0;
    return wt_number_parse(wt_table_text_at(table, row, name), &value) ? value : NAN;
}

bool wt_table_flag_at(const wattle_table *table, size_t row, const char *name) {
    return wt_flag_parse(wt_table_text_at(table, row, name)) == WT_FLAG_TRUE;
}
