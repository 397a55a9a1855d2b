#include "compare/input_reshape.h"

#include "base/units.h"
#include "compare/column_meaning.h"
#include "table/column.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_number(const char *text) {
    double value = 0;
    wt_unit unit = WT_PLAIN;
    const char *rest = wt_number_prefix(text, &value);
    return rest &&
           (!*rest || *rest == ',' || wt_unit_lookup(rest + strspn(rest, " "), &unit, &value));
}

/* One bad cell at the top must end in an error, not in a column that is passed over. */
bool wt_holds_numbers(const wattle_table *table, size_t column) {
    enum { SAMPLE = 16 };
    size_t filled = 0;
    size_t numbers = 0;
    for (size_t row = 0; row < table->row_count && filled < SAMPLE; row++) {
        const char *text = wattle_table_text(table, row, column);
        filled += !wt_is_missing(text);
        numbers += is_number(text);
    }
    return numbers > 0 && 2 * numbers >= filled;
}

bool wt_check_tool_count(const wattle_table *table, size_t count, wattle_error *error) {
    enum { MOST_TOOLS = 1000 };
    if (count > MOST_TOOLS) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: has %zu tools, and the limit is %d",
                     wt_table_name(table), count, MOST_TOOLS);
        return wt_remedy(error, "check that --group names the column of tools");
    }
    return true;
}

wattle_table *wt_reshape_start(const wattle_table *table) {
    wattle_table *result = wattle_table_new();
    if (result && table->source) {
        result->source = strdup(table->source);
        result->failed |= !result->source;
    }
    return result;
}

wattle_table *wt_reshape_finish(wattle_table *result, bool ok, wattle_error *error) {
    if (ok && ((result && !result->failed) || wt_no_memory(error))) {
        return result;
    }
    wattle_table_free(result);
    return NULL;
}

size_t wt_line_of(const wattle_table *table, size_t row) {
    return row < table->line_capacity ? table->lines[row] : 0;
}

/* A first row such as "test,12,0.5" passes for a header, until the user says that there is none. */
static bool header_is_data(const wattle_table *table) {
    bool found = false;
    for (size_t i = 0; !table->lacks_header && i < wattle_table_columns(table); i++) {
        found |= is_number(wattle_table_column_name(table, i));
    }
    return found;
}

static void copy_column(const wattle_table *table, size_t from, size_t offset, wattle_table *result,
                        size_t to) {
    const char *first = wattle_table_column_name(table, from);
    if (offset > 0) {
        wt_table_put(result, 0, to, WT_CELL_UNTYPED, first, strlen(first));
    }
    for (size_t row = 0; row < table->row_count; row++) {
        wt_table_put_copy(result, row + offset, to, table, row, from);
    }
}

wattle_table *wt_reshape_named(const wattle_table *table, const char *header, wattle_error *error) {
    wattle_table *result = wt_reshape_start(table);
    size_t columns = wattle_table_columns(table);
    size_t offset = header_is_data(table);
    size_t count = 0;
    bool ok = true;
    for (const char *name = header; ok && result && name; count++) {
        const char *end = strchr(name, ',');
        char *copy = strndup(name + strspn(name, " "), strcspn(name + strspn(name, " "), ","));
        size_t known = wattle_table_columns(result);
        size_t column = copy && *copy ? wt_table_column(result, copy) : WT_NO_COLUMN;
        result->failed |= !copy;
        ok = column >= known || wt_bad_input(error, "--columns names \"%.200s\" twice", copy);
        free(copy);
        if (column != WT_NO_COLUMN && count < columns) {
            copy_column(table, count, offset, result, column);
        }
        name = end ? end + 1 : NULL;
    }
    for (size_t row = 0; result && row < table->row_count + offset; row++) {
        wt_table_set_line(result, row, row >= offset ? wt_line_of(table, row - offset) : 1);
    }
    ok = ok && (!result || count == columns ||
                wt_bad_input(error, "%s: has %zu columns, but --columns names %zu",
                             wt_table_name(table), columns, count) ||
                wt_remedy(error, "leave a name empty to pass over its column: problem,,time_ms"));
    return wt_reshape_finish(result, ok, error);
}

/* Absent, ambiguous or in no stated unit, it is of no use. */
static bool find_factor(const wattle_table *table, const char *name, wt_column *column) {
    return wt_column_find(table, name, column, NULL) && column->index != WT_NO_COLUMN &&
           !isnan(column->scale) && wt_holds_numbers(table, column->index);
}

bool wt_reshape_power(const wattle_table *table, wattle_table **result, wattle_error *error) {
    wt_column power;
    wt_column time;
    bool wanted = find_factor(table, "power_w", &power) && find_factor(table, "time_s", &time);
    for (size_t i = 0; wanted && i < wattle_table_columns(table); i++) {
        const char *name = wattle_table_column_name(table, i);
        wanted = wt_column_meaning_of(name, WT_PARTS_ALWAYS).quantity != WT_JOULES;
    }
    *result = wanted ? wt_table_copy(table) : NULL;
    for (size_t row = 0; *result && row < table->row_count; row++) {
        /* A cell that is no number leaves the energy missing, which is named as a flaw. */
        double power_w = NAN;
        double time_s = NAN;
        bool read = wt_column_number(&power, row, &power_w, NULL) &&
                    wt_column_number(&time, row, &time_s, NULL);
        wattle_table_set_number(*result, row, "energy_j", read ? power_w * time_s : NAN);
    }
    *result = wanted ? wt_reshape_finish(*result, true, error) : NULL;
    return !wanted || *result;
}
