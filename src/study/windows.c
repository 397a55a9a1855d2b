#include "study/windows.h"

#include "base/array.h"
#include "table/column.h"
#include "table/flag.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    wt_column family, block, flops, time, energy, idle;
    wt_column bytes, session, domain, excluded;
} columns;

static bool find_columns(const wattle_table *table, columns *c, wattle_error *error) {
    return wt_column_require(table, "family", &c->family, error) &&
           wt_column_require(table, "block", &c->block, error) &&
           wt_column_require(table, "flops", &c->flops, error) &&
           wt_column_require(table, "time_s", &c->time, error) &&
           wt_column_require(table, "energy_j", &c->energy, error) &&
           wt_column_require(table, "idle_w", &c->idle, error) &&
           wt_column_find(table, "bytes", &c->bytes, error) &&
           wt_column_find(table, "session", &c->session, error) &&
           wt_column_find(table, "domain", &c->domain, error) &&
           wt_column_find(table, "excluded", &c->excluded, error);
}

static bool refuse_cell(const wt_column *column, size_t row, const char *wanted,
                        wattle_error *error) {
    const char *text = wattle_table_text(column->table, row, column->index);
    wt_error_set(error, WATTLE_BAD_INPUT, "%s is \"%.60s\", but must be %s",
                 wattle_table_column_name(column->table, column->index), text, wanted);
    wt_error_set_remedy(error, "fix the cell, or say why to leave the row out in a column "
                               "\"excluded\"");
    return wt_table_at(column->table, row, error);
}

static bool read_number(const wt_column *column, size_t row, double least, bool may_be_missing,
                        double *value, wattle_error *error) {
    if (!wt_column_number(column, row, value, error)) {
        return false;
    }
    if (fabs(*value) > WT_LARGEST_FIGURE) {
        return refuse_cell(column, row, "at most 1e60", error);
    }
    return *value >= least || (may_be_missing && isnan(*value)) ||
           refuse_cell(column, row, least > 0 ? "more than 0" : "0 or more", error);
}

static bool read_figures(const columns *c, size_t row, wt_family_window *window,
                         wattle_error *error) {
    double energy_j = NAN;
    double idle_w = NAN;
    bool ok = read_number(&c->flops, row, 1 / WT_LARGEST_FIGURE, false, &window->flops, error) &&
              read_number(&c->time, row, 1 / WT_LARGEST_FIGURE, false, &window->time_s, error) &&
              read_number(&c->bytes, row, 0, true, &window->bytes, error) &&
              read_number(&c->energy, row, -INFINITY, true, &energy_j, error) &&
              read_number(&c->idle, row, 0, true, &idle_w, error);
    window->net_j = energy_j - idle_w * window->time_s;
    return ok;
}

/* The column holds reasons, or flags in anyone's spelling. */
static bool is_excluded(const columns *c, size_t row) {
    const char *reason = wt_column_text(&c->excluded, row);
    return reason && wt_flag_parse(reason) != WT_FLAG_FALSE;
}

static wt_window_set *set_of(wt_window_sets *sets, const columns *c, size_t row,
                             wattle_error *error) {
    const char *session = wt_column_text(&c->session, row);
    const char *domain = wt_column_text(&c->domain, row);
    wt_text name = {0};
    wt_text_printf(&name, "%s%c%s", session ? session : "", '\0', domain ? domain : "");
    size_t index = name.failed ? WT_NO_KEY : wt_keys_add(&sets->names, name.data, name.length);
    wt_text_free(&name);
    if (index == WT_NO_KEY || !WT_RESERVE(sets->sets, sets->capacity, index + 1)) {
        (void)wt_no_memory(error);
        return NULL;
    }
    if (index >= WT_MAX_WINDOW_SETS) {
        wt_error_set(error, WATTLE_BAD_INPUT, "there are more than %d sessions and domains",
                     WT_MAX_WINDOW_SETS);
        wt_table_at(c->family.table, row, error);
        return NULL;
    }
    if (index == sets->count) {
        sets->sets[sets->count++] = (wt_window_set){.session = session, .domain = domain};
    }
    return &sets->sets[index];
}

static bool add_row(wt_window_set *set, const columns *c, size_t row, wattle_error *error) {
    wt_family_window window = {.row = row};
    if (!wt_column_text(&c->family, row) || !wt_column_text(&c->block, row)) {
        return refuse_cell(wt_column_text(&c->family, row) ? &c->block : &c->family, row,
                           "a name or a number", error);
    }
    if (!read_figures(c, row, &window, error)) {
        return false;
    }
    if (!WT_RESERVE(set->windows, set->capacity, set->count + 1)) {
        return wt_no_memory(error);
    }
    set->windows[set->count++] = window;
    set->has_energy |= !isnan(window.net_j);
    return true;
}

static bool number_cell(wt_keys *keys, const wt_column *column, size_t row, size_t *number,
                        wattle_error *error) {
    const char *text = wt_column_text(column, row);
    *number = wt_keys_add(keys, text, strlen(text));
    return *number != WT_NO_KEY || wt_no_memory(error);
}

/* Drops the windows with no reading, and numbers the families and blocks of those that are left. */
static bool settle(wt_window_set *set, const columns *c, wattle_error *error) {
    /* Where every row was excluded there is no array yet, and its readers add to the pointer. */
    if (!WT_RESERVE(set->windows, set->capacity, 1)) {
        return wt_no_memory(error);
    }
    size_t kept = 0;
    set->has_bytes = true;
    for (size_t i = 0; i < set->count; i++) {
        wt_family_window window = set->windows[i];
        if (set->has_energy && isnan(window.net_j)) {
            set->first_unread = set->unread++ ? set->first_unread : window.row;
            continue;
        }
        if (!number_cell(&set->families, &c->family, window.row, &window.family, error) ||
            !number_cell(&set->blocks, &c->block, window.row, &window.block, error)) {
            return false;
        }
        if (window.family >= WT_MAX_FAMILIES) {
            wt_error_set(error, WATTLE_BAD_INPUT, "there are more than %d families",
                         WT_MAX_FAMILIES);
            return wt_table_at(c->family.table, window.row, error);
        }
        set->has_bytes &= window.bytes > 0;
        set->windows[kept++] = window;
    }
    set->count = kept;
    return true;
}

bool wt_window_sets_read(const wattle_table *table, wt_window_sets *sets, wattle_error *error) {
    columns c;
    bool ok = find_columns(table, &c, error);
    for (size_t row = 0; ok && row < wattle_table_rows(table); row++) {
        wt_window_set *set = set_of(sets, &c, row, error);
        if (set && is_excluded(&c, row)) {
            set->excluded++;
        } else {
            ok = set && add_row(set, &c, row, error);
        }
    }
    for (size_t i = 0; ok && i < sets->count; i++) {
        ok = settle(&sets->sets[i], &c, error);
    }
    return ok;
}

void wt_window_sets_free(wt_window_sets *sets) {
    for (size_t i = 0; i < sets->count; i++) {
        wt_keys_free(&sets->sets[i].families);
        wt_keys_free(&sets->sets[i].blocks);
        free(sets->sets[i].windows);
    }
    free(sets->sets);
    wt_keys_free(&sets->names);
}
