/* Which columns of a table name its problems and its tools. */
#include "compare/column_meaning.h"
#include "compare/input.h"
#include "compare/input_reshape.h"
#include "table/column.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char *const problem_names[] = {"problem",  "program", "benchmark", "workload", "task",
                                            "instance", "test",    "case",      "input",    NULL};
static const char *const tool_names[] = {"tool",     "variant", "implementation", "framework",
                                         "language", "library", "method",         NULL};

static bool add_column(const wattle_table *table, const char *name, wt_name_columns *key,
                       wattle_error *error) {
    wt_column column;
    if (key->count == WT_MOST_KEY_COLUMNS) {
        return wt_bad_input(error, "a name can be made of at most %d columns", WT_MOST_KEY_COLUMNS);
    }
    if (!wt_column_require(table, name, &column, error)) {
        return false;
    }
    key->columns[key->count++] = column.index;
    return true;
}

/* The columns that were `asked` for, else the first of the `usual` ones. A `keyword` means none. */
static bool find_key(const wattle_table *table, const char *asked, const char *keyword,
                     const char *const *usual, wt_name_columns *key, wattle_error *error) {
    for (; !asked && *usual; usual++) {
        asked = wt_has_column(table, *usual) ? *usual : NULL;
    }
    if (asked && wt_has_column(table, asked)) {
        return add_column(table, asked, key, error);
    }
    while (asked && *asked && strcmp(asked, keyword) != 0) {
        char name[256];
        size_t length = strcspn(asked, ",");
        snprintf(name, sizeof name, "%.*s", (int)length, asked);
        if (!add_column(table, name, key, error)) {
            return false;
        }
        asked += length + strspn(asked + length, ", ");
    }
    return true;
}

size_t wt_source_distinct_names(const wt_source *source, const wt_name_columns *columns) {
    wt_keys names = {0};
    wt_text name = {0};
    for (size_t row = 0; row < source->table->row_count; row++) {
        wt_source_name(source, columns, row, &name);
        wt_keys_add(&names, wt_text_string(&name), name.length);
    }
    size_t count = names.count;
    wt_keys_free(&names);
    wt_text_free(&name);
    return count;
}

static bool starts_with_word(const char *name, const char *const *words) {
    char first[32];
    name += strspn(name, " _#");
    snprintf(first, sizeof first, "%.*s", (int)strcspn(name, " _-.([#"), name);
    while (*words && strcasecmp(first, *words) != 0) {
        words++;
    }
    return *words != NULL;
}

/* Names may well be problems, unless they count repeats; numbers only if their header says so. */
static bool may_name_problems(const wt_source *source, size_t column) {
    static const char *const repeats[] = {"run",  "rep",   "repeat",    "repetition", "trial",
                                          "seed", "block", "iteration", NULL};
    static const char *const numbers[] = {"id", "n", "size", "batch", "dataset", "query", NULL};
    const char *name = wattle_table_column_name(source->table, column);
    for (size_t k = 0; k < source->tool.count; k++) {
        if (source->tool.columns[k] == column) {
            return false;
        }
    }
    if (!wt_holds_numbers(source->table, column)) {
        return !starts_with_word(name, repeats);
    }
    return wt_column_meaning_of(name, WT_PARTS_ALWAYS).role == WT_ROLE_NONE &&
           (starts_with_word(name, problem_names) || starts_with_word(name, numbers));
}

/* Taking different problems for repeats of one would give a confident answer to another question,
 * so a column that may name them is taken to, aloud. Names come before numbers. */
static void guess_problem(wt_source *source, wattle_report *report) {
    const wattle_table *table = source->table;
    size_t columns = wattle_table_columns(table);
    for (size_t i = 0; i < 2 * columns; i++) {
        size_t column = i < columns ? i : i - columns;
        wt_name_columns guess = {{column}, 1};
        bool tried =
            wt_holds_numbers(table, column) == (i >= columns) && may_name_problems(source, column);
        size_t names = tried ? wt_source_distinct_names(source, &guess) : 0;
        if (names > 1 && (source->tool.count == 0 || names < table->row_count)) {
            source->problem = guess;
            wt_report_warn(report,
                           "there is no column \"problem\", so runs are paired by \"%s\"; --pair "
                           "names another, and --pair none makes all runs repeats of one problem",
                           wattle_table_column_name(table, column));
            return;
        }
    }
}

bool wt_source_find_names(wt_source *source, const wattle_compare_options *options,
                          wattle_report *report, wattle_error *error) {
    const wattle_table *table = source->table;
    bool ok = find_key(table, options->pair, "none", problem_names, &source->problem, error) &&
              find_key(table, options->group, "file", tool_names, &source->tool, error);
    if (ok && !options->pair && source->problem.count == 0) {
        guess_problem(source, report);
    }
    return ok;
}

wt_name_columns wt_source_usual_tool(const wt_source *source) {
    wt_name_columns tool = {0};
    (void)find_key(source->table, NULL, "", tool_names, &tool, NULL);
    return tool;
}

void wt_source_name(const wt_source *source, const wt_name_columns *columns, size_t row,
                    wt_text *name) {
    name->length = 0;
    wt_text_append(name, "", 0);
    for (size_t i = 0; i < columns->count; i++) {
        const char *cell = wattle_table_text(source->table, row, columns->columns[i]);
        wt_text_append(name, "/", name->length > 0 && *cell);
        wt_text_append(name, cell, strlen(cell));
    }
}
