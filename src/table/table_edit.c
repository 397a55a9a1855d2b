/* Taking things out of a table. Their text stays behind, unused, until the table is freed. */
#include "table/table.h"

#include <stdlib.h>
#include <string.h>

static void close_gap(void *items, size_t count, size_t size, size_t index) {
    if (index < count) {
        char *gap = (char *)items + index * size;
        memmove(gap, gap + size, (count - index - 1) * size);
        memset((char *)items + (count - 1) * size, 0, size);
    }
}

void wt_table_remove_row(wattle_table *table, size_t row) {
    for (size_t i = 0; i < table->names.count; i++) {
        wt_column_data *column = &table->columns[i];
        close_gap(column->cells, column->capacity, sizeof *column->cells, row);
    }
    close_gap(table->lines, table->line_capacity, sizeof *table->lines, row);
    table->row_count--;
}

void wt_table_remove_first_column(wattle_table *table) {
    free(table->columns[0].cells);
    close_gap(table->columns, table->column_capacity, sizeof *table->columns, 0);
    wt_keys names = {0};
    for (size_t i = 1; i < table->names.count; i++) {
        const char *name = wt_keys_get(&table->names, i);
        table->failed |= wt_keys_add(&names, name, strlen(name)) == WT_NO_KEY;
    }
    wt_keys_free(&table->names);
    table->names = names;
}
