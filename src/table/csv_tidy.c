/* What people and their tools add to a table that is not data: an index, a row of units, totals. */
#include "table/csv.h"

#include "base/array.h"
#include "base/nearest.h"
#include "table/column.h"

#include <math.h>
#include <string.h>

static bool is_one_of(const char *text, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (wt_same_name(text, words[i])) {
            return true;
        }
    }
    return false;
}

/* Perhaps with a unit, or with a comma that is not yet settled. */
static bool is_number(const char *text) {
    double value = 0;
    wt_unit unit = WT_PLAIN;
    const char *rest = wt_number_prefix(text, &value);
    return rest && (!rest[strspn(rest, ",.0123456789")] ||
                    wt_unit_lookup(rest + strspn(rest, " "), &unit, &value));
}

/* A header may hold numbers, as in "problem,1.0,2.0", but then it starts with such a word. */
static bool is_usual_name(const char *name) {
    static const char *const words[] = {
        "problem",   "tool",     "name",    "gpu",         "workload", "model",
        "benchmark", "id",       "run",     "test",        "case",     "input",
        "file",      "task",     "program", "size",        "n",        "index",
        "version",   "instance", "dataset", "query",       "label",    "subject",
        "family",    "session",  "block",   "repeat",      "trial",    "sample",
        "batch",     "kernel",   "app",     "application", "bench",    "commit"};
    return is_one_of(name, words, WT_COUNT(words));
}

wt_first_row wt_csv_judge_header(const wt_csv_row *row) {
    bool has_number = false;
    bool has_name = !*row->cells || is_usual_name(row->cells);
    const char *cell = row->cells;
    for (size_t i = 0; i < row->extent; i++, cell = wt_csv_next_cell(cell)) {
        has_number |= is_number(cell);
        has_name |= !is_number(cell) && wt_header_scale(cell, NULL) > 0;
    }
    return !has_number ? WT_ROW_OF_NAMES : (has_name ? WT_ROW_WITH_NUMBERS : WT_ROW_OF_DATA);
}

/* "ms", "(ms)" or "[ms]", without the brackets. */
static wt_short_text bare_unit(const char *cell) {
    wt_short_text unit;
    cell += strspn(cell, "([");
    snprintf(unit.text, sizeof unit.text, "%.*s", (int)strcspn(cell, ")]"), cell);
    return unit;
}

/* No numbers, a unit above some number, and no other word above a word. */
static bool has_units_row(const wattle_table *table) {
    static const char *const blanks[] = {"", "unit", "units"};
    bool has_unit = false;
    for (size_t i = 0; table->row_count > 1 && i < wattle_table_columns(table); i++) {
        wt_short_text cell = bare_unit(wattle_table_text(table, 0, i));
        const char *below = wattle_table_text(table, 1, i);
        bool over_word = !is_number(below) && !wt_is_missing(below);
        if (is_number(cell.text) ||
            (over_word && !is_one_of(cell.text, blanks, WT_COUNT(blanks)))) {
            return false;
        }
        wt_unit unit = WT_PLAIN;
        double scale = 0;
        has_unit |= is_number(below) && wt_unit_lookup(cell.text, &unit, &scale);
    }
    return has_unit;
}

/* Adds the column's name to `names`, with the unit that stands under it. */
static bool name_with_unit(const wattle_table *table, size_t column, wt_keys *names,
                           wattle_error *error) {
    const char *name = wattle_table_column_name(table, column);
    wt_short_text spelling = bare_unit(wattle_table_text(table, 0, column));
    wt_unit unit = WT_PLAIN;
    wt_unit named = WT_PLAIN;
    double scale = 0;
    double named_scale = wt_header_scale(name, &named);
    bool is_new =
        wt_unit_lookup(spelling.text, &unit, &scale) && (named_scale != scale || named != unit);
    if (is_new && named_scale > 0) {
        wt_error_set(error, WATTLE_BAD_INPUT, "the unit under %.200s is %s", name, spelling.text);
        wt_error_set_remedy(error, "make the two agree");
        return wt_table_at(table, 0, error);
    }
    wt_text joined = {0};
    wt_text_printf(&joined, is_new ? "%s (%s)" : "%s", name, spelling.text);
    size_t number = joined.failed ? WT_NO_KEY : wt_keys_add(names, joined.data, joined.length);
    bool ok = (number != WT_NO_KEY || wt_no_memory(error)) &&
              (number == column || wt_bad_input(error, "%s: two columns are called \"%.200s\"",
                                                wt_table_name(table), joined.data));
    wt_text_free(&joined);
    return ok;
}

bool wt_csv_take_units_row(wattle_table *table, wattle_error *error) {
    if (!has_units_row(table)) {
        return true;
    }
    wt_keys names = {0};
    for (size_t i = 0; i < wattle_table_columns(table); i++) {
        if (!name_with_unit(table, i, &names, error)) {
            wt_keys_free(&names);
            return false;
        }
    }
    wt_keys_free(&table->names);
    table->names = names;
    wt_table_remove_row(table, 0);
    return true;
}

static bool has_index_name(const wattle_table *table) {
    static const char *const names[] = {"column_1", "Unnamed: 0", "Unnamed: 0.1", "Unnamed: 0.2",
                                        "X",        "X.1",        "...1",         "...2"};
    bool found = false;
    for (size_t i = 0; i < WT_COUNT(names); i++) {
        found |= strcmp(wattle_table_column_name(table, 0), names[i]) == 0;
    }
    return found;
}

static bool counts_rows(const wattle_table *table) {
    bool counts = table->row_count > 0;
    double first = strcmp(wattle_table_text(table, 0, 0), "1") == 0;
    for (size_t row = 0; counts && row < table->row_count; row++) {
        double value = 0;
        counts = wt_number_parse(wattle_table_text(table, row, 0), &value) &&
                 value == first + (double)row;
    }
    return counts;
}

/* Only a plain count of the rows goes: any other index says something about them. A table gains
 * one each time that it is read and saved again. */
void wt_csv_drop_index(wattle_table *table) {
    while (wattle_table_columns(table) > 1 && has_index_name(table) && counts_rows(table)) {
        wt_table_remove_first_column(table);
    }
}

static bool is_labelled_summary(const wattle_table *table, size_t row) {
    static const char *const labels[] = {"total", "totals", "total:", "grand total",
                                         "sum",   "mean",   "average"};
    size_t column = 0;
    while (column + 1 < wattle_table_columns(table) && !*wattle_table_text(table, row, column)) {
        column++;
    }
    return is_one_of(wattle_table_text(table, row, column), labels, WT_COUNT(labels));
}

/* Whether the row has numbers, and each is the sum or the mean of the first `rows` above it. */
static bool summarises(const wattle_table *table, size_t row, size_t rows) {
    bool any = false;
    for (size_t column = 0; column < wattle_table_columns(table); column++) {
        double claimed = 0;
        if (!wt_number_prefix(wattle_table_text(table, row, column), &claimed)) {
            continue;
        }
        double sum = 0;
        double count = 0;
        for (size_t above = 0; above < rows; above++) {
            double value = 0;
            bool counts = wt_number_prefix(wattle_table_text(table, above, column), &value) != NULL;
            sum += counts ? value : 0;
            count += counts;
        }
        double rounding = 0.005 * fabs(claimed);
        if (!(fabs(sum - claimed) <= rounding || fabs(sum / count - claimed) <= rounding)) {
            return false;
        }
        any = true;
    }
    return any;
}

void wt_csv_drop_totals(wattle_table *table) {
    size_t rows = table->row_count;
    while (rows > 2 && table->row_count - rows < 3 && is_labelled_summary(table, rows - 1)) {
        rows--;
    }
    while (!table->failed && table->row_count > rows &&
           summarises(table, table->row_count - 1, rows)) {
        table->summary_line = table->lines[table->row_count - 1];
        wt_table_remove_row(table, table->row_count - 1);
    }
}
