/* Which columns hold energy and time. A metric has one name, however each table spells it. */
#include "compare/dataset.h"

#include "base/array.h"
#include "base/one_line.h"
#include "compare/input_reshape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool start_metric(const wt_dataset *data, const char *name, wt_role role,
                         wt_metric *metric) {
    *metric = (wt_metric){.role = role};
    snprintf(metric->name, sizeof metric->name, "%s", name);
    metric->columns = calloc(data->source_count, sizeof *metric->columns);
    for (size_t i = 0; metric->columns && i < data->source_count; i++) {
        metric->columns[i] = (wt_column){data->sources[i].table, WT_NO_COLUMN, WT_PLAIN, 1};
    }
    return metric->columns != NULL;
}

wt_metric *wt_metric_add(wt_dataset *data, const char *name, wt_role role) {
    bool ok = WT_RESERVE(data->metrics, data->metric_capacity, data->metric_count + 1) &&
              start_metric(data, name, role, &data->metrics[data->metric_count]);
    return ok ? &data->metrics[data->metric_count++] : NULL;
}

/* NULL if every cell is missing. */
static const char *first_cell(const wattle_table *table, size_t column) {
    for (size_t row = 0; row < table->row_count; row++) {
        if (!wt_is_missing(wattle_table_text(table, row, column))) {
            return wattle_table_text(table, row, column);
        }
    }
    return NULL;
}

/* A ratio needs no unit, so bare numbers will do where the cells do not carry one either. */
static void allow_no_unit(wt_metric *metric, wt_column *column) {
    const char *text = first_cell(column->table, column->index);
    double value = 0;
    if (isnan(column->scale) && !(text && wt_quantity_parse(text, column->unit, NAN, &value))) {
        column->scale = 1;
        metric->unit_unstated = true;
    }
}

/* Of columns with one role, the greatest claim has it. */
static int claim(const char *name, const wt_column_meaning *h) {
    return 1 + h->says_total + 2 * (h->unit[0] != '\0') +
           4 * (strcmp(name, wt_role_column(h->role)) == 0);
}

static bool is_plain(const wt_column_meaning *h) {
    return h->role != WT_ROLE_NONE && !h->rest[0] && !h->numbered;
}

static bool add_column(wt_dataset *data, size_t source, size_t index, const wt_column_meaning *h,
                       bool has_role, wattle_error *error) {
    const wattle_table *table = data->sources[source].table;
    const char *name = has_role ? wt_role_column(h->role) : wattle_table_column_name(table, index);
    bool numbered = h->numbered && !h->rest[0] && wt_role_is_part(h->role);
    wt_metric *metric = NULL;
    for (size_t i = 0; !metric && i < data->metric_count; i++) {
        metric = strcmp(data->metrics[i].name, name) == 0 ? &data->metrics[i] : NULL;
    }
    bool is_new = !metric;
    if (is_new) {
        metric = wt_metric_add(data, name, has_role || numbered ? h->role : WT_ROLE_OTHER_ENERGY);
    }
    if (!metric) {
        return wt_no_memory(error);
    }
    wt_column *column = &metric->columns[source];
    *column = (wt_column){table, index, h->quantity, NAN};
    wt_unit_lookup(h->unit, &column->unit, &column->scale);
    bool was_unstated = metric->unit_unstated;
    metric->unit = h->quantity;
    metric->numbered = numbered;
    metric->unit_unstated = false;
    allow_no_unit(metric, column);
    if (!is_new && was_unstated != metric->unit_unstated) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: only some of the tables give a unit for \"%s\"",
                     wt_table_name(table), wattle_table_column_name(table, index));
        return wt_remedy(error, "put the unit in every header, as in %s", wt_one_line(name).text);
    }
    return true;
}

/* A header with a unit promises readings, so words under it must end in an error. */
static bool holds_readings(const wattle_table *table, size_t column, const wt_column_meaning *h) {
    return h->unit[0] ? first_cell(table, column) != NULL : wt_holds_numbers(table, column);
}

static bool find_in(wt_dataset *data, size_t source, wattle_error *error) {
    const wattle_table *table = data->sources[source].table;
    int best[WT_ROLE_NONE] = {0};
    size_t holder[WT_ROLE_NONE] = {0};
    for (size_t i = 0; i < wattle_table_columns(table); i++) {
        const char *name = wattle_table_column_name(table, i);
        wt_column_meaning h = wt_column_meaning_of(name, WT_PARTS_ALWAYS);
        if (is_plain(&h) && holds_readings(table, i, &h) && claim(name, &h) > best[h.role]) {
            best[h.role] = claim(name, &h);
            holder[h.role] = i;
        }
    }
    bool ok = true;
    for (size_t i = 0; ok && i < wattle_table_columns(table); i++) {
        const char *name = wattle_table_column_name(table, i);
        wt_column_meaning h = wt_column_meaning_of(name, WT_PARTS_ALWAYS);
        bool has_role = is_plain(&h) && best[h.role] > 0 && holder[h.role] == i;
        if (has_role || (h.quantity == WT_JOULES && wt_holds_numbers(table, i) &&
                         !wt_column_qualifies_another(name, &table->names))) {
            ok = add_column(data, source, i, &h, has_role, error);
        }
    }
    return ok;
}

bool wt_metrics_find(wt_dataset *data, wattle_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < data->source_count; i++) {
        ok = find_in(data, i, error);
    }
    return ok;
}

bool wt_metric_bind(const wt_dataset *data, const char *name, wt_metric *metric,
                    wattle_error *error) {
    if (!start_metric(data, name, WT_ROLE_NONE, metric)) {
        return wt_no_memory(error);
    }
    bool found = false;
    for (size_t i = 0; i < data->source_count; i++) {
        wt_column *column = &metric->columns[i];
        if (!wt_column_find(data->sources[i].table, name, column, error)) {
            return false;
        }
        found |= column->index != WT_NO_COLUMN;
        metric->unit = column->unit;
        allow_no_unit(metric, column);
    }
    return found || wt_column_require(data->sources->table, name, metric->columns, error);
}
