#include "table/csv.h"

#include "base/number.h"

#include <string.h>

bool wt_csv_needs_guard(const char *text) {
    double value = 0;
    char first = text[strspn(text, "'")];
    return first && strchr("=+-@", first) && !wt_number_parse(text, &value);
}

/* Every separator is quoted: spreadsheets in some locales split on others than the comma, and so
 * may our reader. It would also take a leading '#' for a comment, and a bracket for JSON. */
static bool needs_quotes(const char *text, bool starts_line) {
    size_t length = strlen(text);
    return length > 0 && (text[0] == ' ' || text[length - 1] == ' ' ||
                          strpbrk(text, ",;\t|\"\r\n") || (starts_line && strchr("#[{", text[0])));
}

static void write_cell(const char *text, bool quoted, FILE *stream) {
    fputs(quoted ? "\"" : "", stream);
    fputs(wt_csv_needs_guard(text) ? "'" : "", stream);
    for (const char *quote = strchr(text, '"'); quote; quote = strchr(text, '"')) {
        fwrite(text, 1, (size_t)(quote - text), stream);
        fputs("\"\"", stream);
        text = quote + 1;
    }
    fputs(text, stream);
    fputs(quoted ? "\"" : "", stream);
}

void wt_csv_write(const wattle_table *table, FILE *stream) {
    size_t columns = wattle_table_columns(table);
    for (size_t line = 0; line <= table->row_count; line++) {
        for (size_t column = 0; column < columns; column++) {
            const char *text = line == 0 ? wattle_table_column_name(table, column)
                                         : wattle_table_text(table, line - 1, column);
            bool blank_line = columns == 1 && !*text;
            write_cell(text, blank_line || needs_quotes(text, column == 0), stream);
            fputc(column + 1 < columns ? ',' : '\n', stream);
        }
    }
}
