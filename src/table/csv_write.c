#include "table/csv.h"

#include "base/number.h"

#include <csv.h>
#include <string.h>

bool wt_csv_needs_guard(const char *text) {
    double value = 0;
    char first = text[strspn(text, "'")];
    return first && strchr("=+-@", first) && !wt_number_parse(text, &value);
}

static void write_cell(const char *text, bool only_column, FILE *stream, wt_text *scratch) {
    if (wt_csv_needs_guard(text)) {
        scratch->length = 0;
        wt_text_printf(scratch, "'%s", text);
        text = wt_text_string(scratch);
    }
    /* Semicolons and tabs are quoted too: spreadsheets in some locales split on them. */
    size_t length = strlen(text);
    bool padded = length > 0 && (text[0] == ' ' || text[length - 1] == ' ');
    if (padded || strpbrk(text, ",;\t\"\r\n") || (only_column && length == 0)) {
        csv_fwrite(stream, text, length);
    } else {
        fputs(text, stream);
    }
}

void wt_csv_write(const wattle_table *table, FILE *stream) {
    size_t columns = wattle_table_columns(table);
    wt_text scratch = {0};
    for (size_t line = 0; line <= table->row_count; line++) {
        for (size_t column = 0; column < columns; column++) {
            const char *text = line == 0 ? wattle_table_column_name(table, column)
                                         : wattle_table_text(table, line - 1, column);
            write_cell(text, columns == 1, stream, &scratch);
            fputc(column + 1 < columns ? ',' : '\n', stream);
        }
    }
    wt_text_free(&scratch);
}
