/* Choosing the metrics to compare, and reading their cells. */
#include "compare/dataset.h"

#include "base/array.h"
#include "base/nearest.h"
#include "compare/input_reshape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

wt_metric *wt_metric_with_role(const wt_dataset *data, wt_role role) {
    for (size_t i = 0; i < data->metric_count; i++) {
        if (data->metrics[i].role == role && !data->metrics[i].numbered) {
            return &data->metrics[i];
        }
    }
    return NULL;
}

const char *wt_metric_noun(const wt_metric *metric) {
    const char *noun = metric->numbered ? NULL : wt_role_noun(metric->role);
    return noun ? noun : metric->name;
}

bool wt_metric_is_predicted(const wt_metric *metric) {
    return strncasecmp(metric->name, "predicted", strlen("predicted")) == 0;
}

wt_short_text wt_metric_amount(const wt_metric *metric, double value) {
    return wt_quantity(value, metric->unit_unstated ? WT_PLAIN : metric->unit);
}

void wt_metric_terms(const wt_dataset *data, wt_text *text) {
    for (size_t i = 0, terms = 0; i < data->metric_count; i++) {
        if (data->metrics[i].in_sum) {
            wt_text_printf(text, "%s%s", terms++ ? " + " : "", data->metrics[i].name);
        }
    }
}

/* Packages, DRAM and GPUs do not overlap. Anything else may lie within one of them. */
static bool add_sum(wt_dataset *data, wattle_error *error) {
    size_t terms = 0;
    size_t unstated = 0;
    for (size_t i = 0; i < data->metric_count; i++) {
        wt_metric *m = &data->metrics[i];
        m->in_sum =
            wt_role_is_part(m->role) && !(m->numbered && wt_metric_with_role(data, m->role));
        terms += m->in_sum;
        unstated += m->in_sum && m->unit_unstated;
    }
    bool asked = false;
    for (size_t i = 0; i < data->options->metric_count; i++) {
        asked |= wt_same_name(data->options->metrics[i], "energy_j");
    }
    if (wt_metric_with_role(data, WT_ROLE_TOTAL) || terms < (asked ? 1 : 2) ||
        (unstated > 0 && unstated < terms)) {
        for (size_t i = 0; i < data->metric_count; i++) {
            data->metrics[i].in_sum = false;
        }
        return true;
    }
    wt_metric *sum = wt_metric_add(data, "energy_j", WT_ROLE_TOTAL);
    if (!sum) {
        return wt_no_memory(error);
    }
    sum->is_sum = true;
    sum->unit = WT_JOULES;
    sum->unit_unstated = unstated > 0;
    return true;
}

/* Moves a metric to the end of those shown. */
static void show(wt_dataset *data, size_t index) {
    size_t place = 0;
    while (place < index && data->metrics[place].shown) {
        place++;
    }
    wt_metric metric = data->metrics[index];
    memmove(&data->metrics[place + 1], &data->metrics[place], (index - place) * sizeof metric);
    metric.shown = true;
    data->metrics[place] = metric;
}

static bool show_all(wt_dataset *data, wattle_error *error) {
    for (wt_role role = 0; role < WT_ROLE_NONE; role++) {
        bool measured = data->metric_count > 0 && data->metrics->shown &&
                        data->metrics->role <= WT_ROLE_OTHER_ENERGY;
        for (size_t i = 0; i < data->metric_count; i++) {
            if (data->metrics[i].role == role && !(role == WT_ROLE_ESTIMATE && measured)) {
                show(data, i);
            }
        }
    }
    if (data->metric_count == 0) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: no column holds energy or time",
                     wt_table_name(data->sources->table));
        return wt_remedy(error, "give a header its unit, as in energy_j, or pass --metric COLUMN");
    }
    return true;
}

/* By our name for it, else by a table's; metric_count if it is neither. */
static size_t find_metric(const wt_dataset *data, const char *name) {
    for (size_t i = 0; i < data->metric_count; i++) {
        if (wt_same_name(data->metrics[i].name, name)) {
            return i;
        }
    }
    wt_column column;
    bool in_table =
        wt_column_find(data->sources->table, name, &column, NULL) && column.index != WT_NO_COLUMN;
    wt_column_meaning h = wt_column_meaning_of(name, WT_PARTS_ALWAYS);
    size_t i = 0;
    while (i < data->metric_count &&
           (in_table ? data->metrics[i].columns->index != column.index
                     : h.rest[0] || h.numbered || data->metrics[i].role != h.role)) {
        i++;
    }
    return i;
}

static bool show_named(wt_dataset *data, const char *name, wattle_error *error) {
    size_t index = find_metric(data, name);
    if (index == data->metric_count) {
        if (!WT_RESERVE(data->metrics, data->metric_capacity, index + 1)) {
            return wt_no_memory(error);
        }
        if (!wt_metric_bind(data, name, &data->metrics[data->metric_count++], error)) {
            return false;
        }
    }
    wt_metric *metric = &data->metrics[index];
    if (!metric->shown) {
        snprintf(metric->name, sizeof metric->name, "%s", name);
        show(data, index);
    }
    return true;
}

static bool explain(const wt_dataset *data, const wt_observation *run, const wt_column *column,
                    wattle_error *error) {
    const char *text = wattle_table_text(column->table, run->row, column->index);
    if (strspn(text, "+-.,0123456789") == strlen(text) && strpbrk(text, "0123456789")) {
        return false; /* the reader's own advice is better: a decimal mark, or a unit */
    }
    const char *problem = wt_dataset_problem(data, run->problem);
    wt_error_set(error, WATTLE_BAD_INPUT, "%s is \"%.60s\" for %s%.200s%stool \"%.200s\"",
                 wattle_table_column_name(column->table, column->index), text,
                 *problem ? "problem \"" : "", problem, *problem ? "\", " : "",
                 wt_dataset_tool(data, run->tool));
    wt_error_set_remedy(error, "fix the cell, or pass --drop-incomplete to leave that reading out");
    return wt_table_at(column->table, run->row, error);
}

static bool read_values(const wt_dataset *data, wt_metric *metric, bool strict,
                        wattle_error *error) {
    metric->values = calloc(data->run_count + 1, sizeof *metric->values);
    if (!metric->values) {
        return wt_no_memory(error);
    }
    strict = strict && !data->options->drop_incomplete;
    for (size_t i = 0; i < data->run_count; i++) {
        const wt_observation *run = &data->runs[i];
        const wt_column *column = &metric->columns[run->source];
        if (!wt_column_number(column, run->row, &metric->values[i], strict ? error : NULL)) {
            if (strict) {
                return explain(data, run, column, error);
            }
            metric->values[i] = NAN;
        }
    }
    return true;
}

static bool read_column(wt_dataset *data, const char *name, bool strict, wt_metric *metric,
                        wattle_error *error) {
    return !name ||
           (wt_metric_bind(data, name, metric, error) && read_values(data, metric, strict, error));
}

/* The column that was `asked` for; else the `usual` one, if there is one and it holds numbers. */
static bool read_optional(wt_dataset *data, const char *asked, const char *usual, wt_metric *metric,
                          wattle_error *error) {
    wt_column column;
    bool found = wt_column_find(data->sources->table, usual, &column, NULL) &&
                 column.index != WT_NO_COLUMN && wt_holds_numbers(column.table, column.index);
    return read_column(data, !asked && found ? usual : asked, asked != NULL, metric, error);
}

bool wt_metrics_read(wt_dataset *data, wattle_error *error) {
    const wattle_compare_options *options = data->options;
    bool ok = wt_metrics_find(data, error) && add_sum(data, error) &&
              (options->metric_count > 0 || show_all(data, error));
    for (size_t i = 0; ok && i < options->metric_count; i++) {
        ok = show_named(data, options->metrics[i], error);
    }
    const wt_metric *total = ok ? wt_metric_with_role(data, WT_ROLE_TOTAL) : NULL;
    for (size_t i = 0; ok && i < data->metric_count; i++) {
        wt_metric *metric = &data->metrics[i];
        metric->in_sum = metric->in_sum && total && total->shown;
        bool needed = metric->shown || metric->in_sum;
        /* Time shows which runs failed, whatever is compared. */
        if (needed || metric->role == WT_ROLE_TIME) {
            ok = read_values(data, metric, needed, error);
        }
    }
    return ok && read_column(data, options->outcome, true, &data->outcome, error) &&
           read_optional(data, options->size, "size", &data->size, error) &&
           read_optional(data, NULL, "block", &data->block, error);
}
