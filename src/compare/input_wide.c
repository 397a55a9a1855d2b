/* Tables with a column for each tool. */
#include "compare/input_reshape.h"

#include "base/array.h"
#include "base/nearest.h"
#include "compare/column_meaning.h"

#include <stdlib.h>
#include <string.h>

#define ALL_TOOLS (WT_NO_KEY - 1)

/* Where a wide table's column goes. */
typedef struct {
    size_t tool; /* or ALL_TOOLS; WT_NO_KEY if it is not placed yet */
    char name[200];
    double scale; /* to the unit of that name, which tools share; 0 to copy as it stands */
} placement;

typedef struct {
    const wattle_table *table;
    placement *columns;
    wt_keys tools;
    size_t *taken; /* the columns that make up the runs of one tool */
    size_t taken_count;
} layout;

/* Numbers that count rows or describe the problem, and so are no tool's readings. */
static bool is_bookkeeping(const char *name) {
    static const char *const names[] = {"index", "id",         "run",   "rep",  "repeat", "trial",
                                        "seed",  "repetition", "block", "size", "n",      "X"};
    bool found = strncmp(name, "column_", 7) == 0 || strncmp(name, "Unnamed", 7) == 0;
    for (size_t i = 0; i < WT_COUNT(names); i++) {
        found |= wt_same_name(name, names[i]);
    }
    return found;
}

/* What `predict` writes has many energies in a row, and they are all of one workload. */
static bool is_prediction(const wattle_table *table) {
    bool found = false;
    for (size_t i = 0; i < wattle_table_columns(table); i++) {
        found |= wt_same_name(wattle_table_column_name(table, i), "predicted_basis");
    }
    return found;
}

/* Places the columns that name a tool and a quantity, or with `bare` a tool alone. True if two
 * tools then have a metric in common. */
static bool place_metrics(layout *l, wt_parts parts, bool bare) {
    wt_keys_free(&l->tools);
    size_t first_with[WT_ROLE_NONE] = {0}; /* a tool's number plus 1 */
    bool shared = false;
    for (size_t i = 0; i < wattle_table_columns(l->table); i++) {
        placement *p = &l->columns[i];
        const char *name = wattle_table_column_name(l->table, i);
        wt_column_meaning h = wt_column_meaning_of(name, parts);
        if (p->tool == ALL_TOOLS || !wt_holds_numbers(l->table, i)) {
            continue;
        }
        *p = (placement){.tool = WT_NO_KEY};
        bool is_memory = wt_same_name(h.rest, "dram") || wt_same_name(h.rest, "ram");
        if (h.role != WT_ROLE_NONE && (bare || !h.rest[0] || is_memory)) {
            return false; /* "time_s" and "dram_j" are of the one run that the row holds */
        }
        if (bare ? is_bookkeeping(name) : h.role == WT_ROLE_NONE) {
            continue;
        }
        const char *tool = bare ? name : h.rest;
        wt_role role = bare ? WT_ROLE_TOTAL : h.role;
        p->tool = wt_keys_add(&l->tools, tool, strlen(tool));
        bool has_unit = !bare && wt_unit_lookup(h.unit, &h.quantity, &p->scale);
        snprintf(p->name, sizeof p->name, "%s",
                 has_unit ? wt_role_column(role) : wt_role_noun(role));
        shared |= first_with[role] && first_with[role] != p->tool + 1;
        first_with[role] = p->tool + 1;
    }
    return shared;
}

/* "zstd_bytes" is the tool's "bytes"; a column that names no tool is true of all. */
static void place_other(layout *l, size_t column) {
    const char *name = wattle_table_column_name(l->table, column);
    placement *p = &l->columns[column];
    size_t length = strlen(name);
    p->tool = ALL_TOOLS;
    snprintf(p->name, sizeof p->name, "%s", name);
    for (size_t at = 1; at + 1 < length; at++) {
        if (strchr(" _-.", name[at])) {
            size_t before = wt_keys_find(&l->tools, name, at);
            size_t after = wt_keys_find(&l->tools, name + at + 1, length - at - 1);
            if (before != WT_NO_KEY) {
                p->tool = before;
                snprintf(p->name, sizeof p->name, "%s", name + at + 1);
            } else if (after != WT_NO_KEY && p->tool == ALL_TOOLS) {
                p->tool = after;
                snprintf(p->name, sizeof p->name, "%.*s", (int)at, name);
            }
        }
    }
}

/* A cell that is not plainly a number is left for the reader to refuse, or to take its unit. */
static void copy_cell(const layout *l, size_t row, size_t column, wattle_table *result, size_t to) {
    const placement *p = &l->columns[column];
    double value = 0;
    if (p->scale != 0 && p->scale != 1 &&
        wt_table_type(l->table, row, column) != WT_CELL_DOUBTFUL &&
        wt_number_parse(wattle_table_text(l->table, row, column), &value)) {
        wt_table_put_number(result, to, wt_table_column(result, p->name), value * p->scale);
    } else {
        wt_table_put_copy(result, to, wt_table_column(result, p->name), l->table, row, column);
    }
}

static void add_run(const layout *l, size_t row, size_t tool, bool by_row, wattle_table *result) {
    bool ran = false;
    for (const size_t *i = l->taken; i < l->taken + l->taken_count; i++) {
        ran |= l->columns[*i].tool == tool && !wt_is_missing(wattle_table_text(l->table, row, *i));
    }
    if (!ran) {
        return;
    }
    size_t to = result->row_count;
    for (size_t i = 0; i < l->taken_count; i++) {
        copy_cell(l, row, l->taken[i], result, to);
    }
    if (by_row) {
        char name[32];
        snprintf(name, sizeof name, "row %zu", row + 1);
        wattle_table_set_text(result, to, "problem", name);
    }
    wattle_table_set_text(result, to, "tool", wt_keys_get(&l->tools, tool));
    wt_table_set_line(result, to, wt_line_of(l->table, row));
}

static void take_columns(layout *l, size_t tool) {
    l->taken_count = 0;
    for (size_t i = 0; i < wattle_table_columns(l->table); i++) {
        if (l->columns[i].tool == tool || l->columns[i].tool == ALL_TOOLS) {
            l->taken[l->taken_count++] = i;
        }
    }
}

/* Places the columns that are left. Each that names no tool is copied for every tool, so a small
 * file can make a table beyond the limits. */
static bool place_others(layout *l, wattle_error *error) {
    size_t shared = 0;
    for (size_t i = 0; i < wattle_table_columns(l->table); i++) {
        if (l->columns[i].tool == WT_NO_KEY) {
            place_other(l, i);
        }
        shared += l->columns[i].tool == ALL_TOOLS;
    }
    return wt_check_tool_count(l->table, l->tools.count, error) &&
           (wt_table_check_size(l->table->row_count * l->tools.count, shared + 2, error) ||
            wt_at(error, "%s, with a row for each tool", wt_table_name(l->table)));
}

static wattle_table *lengthen(layout *l, const size_t *pair, size_t pair_count) {
    wattle_table *result = wt_reshape_start(l->table);
    if (!result) {
        return NULL;
    }
    for (size_t i = 0; i < pair_count || i == 0; i++) {
        wt_table_column(result, pair_count ? l->columns[pair[i]].name : "problem");
    }
    /* Tool by tool, so that the first column is the baseline even if its first cell is empty. */
    for (size_t tool = 0; tool < l->tools.count; tool++) {
        take_columns(l, tool);
        for (size_t row = 0; row < l->table->row_count; row++) {
            add_run(l, row, tool, pair_count == 0, result);
        }
    }
    return result;
}

bool wt_reshape_wide(const wattle_table *table, const size_t *pair, size_t pair_count,
                     wattle_table **result, wattle_error *error) {
    size_t columns = wattle_table_columns(table);
    layout l = {.table = table,
                .columns = calloc(columns + 1, sizeof *l.columns),
                .taken = calloc(columns + 1, sizeof *l.taken)};
    *result = NULL;
    if (!l.columns || !l.taken) {
        free(l.columns);
        free(l.taken);
        return wt_no_memory(error);
    }
    for (size_t i = 0; i < columns; i++) {
        l.columns[i].tool = WT_NO_KEY;
    }
    for (size_t i = 0; i < pair_count; i++) {
        placement *p = &l.columns[pair[i]];
        p->tool = ALL_TOOLS;
        snprintf(p->name, sizeof p->name, "%s", wattle_table_column_name(table, pair[i]));
    }
    bool is_wide = !is_prediction(table) && (place_metrics(&l, WT_PARTS_AFTER_NAME, false) ||
                                             place_metrics(&l, WT_PARTS_NEVER, false) ||
                                             place_metrics(&l, WT_PARTS_NEVER, true));
    if (is_wide && place_others(&l, error)) {
        *result = wt_reshape_finish(lengthen(&l, pair, pair_count), true, error);
    }
    wt_keys_free(&l.tools);
    free(l.columns);
    free(l.taken);
    return !is_wide || *result;
}
