#include "table/csv.h"
#include "table/encoding.h"
#include "table/input.h"
#include "table/json.h"

#include <string.h>

enum { LIMIT_MIB = 1024 };

/* By lines, since parsing that many cells would take seconds and most of a gigabyte. */
static bool check_cells(const char *piece, bool is_first, size_t *line, void *context,
                        wattle_error *error) {
    wt_csv_layout *layout = context;
    if (is_first) {
        *layout = wt_csv_find_layout(piece, WATTLE_DECIMAL_DETECT);
    }
    size_t rows = *line > layout->header_line ? *line - layout->header_line : 0;
    if (wt_table_check_size(rows, layout->columns, error)) {
        return true;
    }
    bool too_wide = layout->columns > WT_MAX_COLUMNS;
    *line = layout->header_line + (too_wide ? 0 : WT_MAX_CELLS / layout->columns + 1);
    return false;
}

static bool parse(wattle_table *table, wt_text *text, wattle_decimal decimal, wattle_error *error) {
    if (wt_input_is_json(text->data)) {
        return wt_json_to_table(table, text, error);
    }
    wt_decode_windows(text);
    return wt_csv_parse(table, text, decimal, error);
}

wattle_table *wattle_table_read(const char *path, wattle_decimal decimal, wattle_error *error) {
    wattle_table *table = wattle_table_new();
    if (table) {
        table->source = strdup(path);
    }
    wt_text text = {0};
    wt_csv_layout layout;
    bool ok = ((table && table->source) || wt_no_memory(error)) &&
              wt_input_read_checked(path, LIMIT_MIB, check_cells, &layout, &text, error) &&
              parse(table, &text, decimal, error);
    wt_text_free(&text);
    if (!ok) {
        wattle_table_free(table);
        return NULL;
    }
    return table;
}
