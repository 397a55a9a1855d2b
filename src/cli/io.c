#include "cli/cli.h"

#include "base/text.h"
#include "cli/values.h"
#include "table/table.h"

#include <stdlib.h>
#include <string.h>

static void print_line(const char *prefix, const char *text) {
    fputs(prefix, stderr);
    wt_write_safely(stderr, text, false);
    fputc('\n', stderr);
}

static void print_remedy(const char *remedy) {
    while (*remedy) {
        char line[sizeof((wattle_error *)NULL)->remedy];
        size_t length = strcspn(remedy, "\n");
        snprintf(line, sizeof line, "%.*s", (int)length, remedy);
        print_line("  ", line);
        remedy += length + (remedy[length] != '\0');
    }
}

void cli_print_error(const wattle_error *error) {
    print_line("wattle: ", error->message);
    print_remedy(error->remedy);
}

void cli_print_warning(const char *warning, const char *remedy) {
    print_line("wattle: warning: ", warning);
    print_remedy(remedy);
}

/* Does nothing for line 0. */
static void warn_at(const wattle_table *table, size_t line, const char *what, const char *remedy) {
    if (line > 0) {
        char warning[400];
        snprintf(warning, sizeof warning, "%.280s:%zu: %s", wt_table_name(table), line, what);
        cli_print_warning(warning, remedy);
    }
}

wattle_table *cli_read_table(const cli_args *args, const char *path, wattle_error *error) {
    wattle_decimal decimal = WATTLE_DECIMAL_DETECT;
    wattle_table *table =
        cli_decimal(args, &decimal, error) ? wattle_table_read(path, decimal, error) : NULL;
    if (table) {
        warn_at(table, table->summary_line, "left out the closing rows that sum up those above",
                "");
        warn_at(table, table->guess_line, "took the point in such numbers as 1.234 for decimals",
                "pass --decimal comma if it marks thousands, or else --decimal point");
    }
    return table;
}

const wattle_table **cli_read_tables(const cli_args *args, wattle_error *error) {
    const wattle_table **tables = calloc(args->operand_count + 1, sizeof(const wattle_table *));
    bool ok = tables || wt_no_memory(error);
    for (size_t i = 0; ok && i < args->operand_count; i++) {
        tables[i] = cli_read_table(args, args->operands[i], error);
        ok = tables[i] != NULL;
    }
    if (!ok) {
        cli_free_tables(tables);
    }
    return ok ? tables : NULL;
}

void cli_free_tables(const wattle_table **tables) {
    for (size_t i = 0; tables && tables[i]; i++) {
        wattle_table_free((wattle_table *)tables[i]);
    }
    free(tables);
}
