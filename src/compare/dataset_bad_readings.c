/* A reading that cannot be true is left out of its own metric, and of any total that it is in. */
#include "compare/dataset.h"

#include "table/flag.h"

#include <math.h>
#include <stdlib.h>

static size_t first_run(const wt_dataset *data, size_t tool) {
    size_t cell = data->first_cell[tool];
    return cell < data->first_cell[data->tools.count] ? data->cells[cell].first : data->run_count;
}

static bool any_positive(const double *values, size_t first, size_t end) {
    while (first < end && !(values[first] > 0)) {
        first++;
    }
    return first < end;
}

static bool all_missing(const double *values, size_t first, size_t end) {
    while (first < end && isnan(values[first])) {
        first++;
    }
    return first == end;
}

static bool is_partial(const wt_metric *partial, const wt_observation *run) {
    return wt_flag_parse(wt_column_text(&partial->columns[run->source], run->row)) == WT_FLAG_TRUE;
}

/* A sensor that can never be read, such as DRAM's without permission, marks every run alike. */
static void heed_partial(wt_dataset *data, const wt_metric *partial, bool *failed) {
    size_t count = 0;
    for (size_t i = 0; i < data->run_count; i++) {
        count += is_partial(partial, &data->runs[i]);
    }
    if (count == data->run_count) {
        wt_report_warn(data->report,
                       "every run is partial, so the ratios are of what the sensors saw");
        return;
    }
    for (size_t i = 0; count > 0 && i < data->run_count; i++) {
        if (!failed[i] && is_partial(partial, &data->runs[i])) {
            wt_dataset_flaw(data, (wt_flaw){WT_FLAW_PARTIAL, data->runs[i], NULL, NAN, NAN});
            failed[i] = true;
        }
    }
}

/* What `wattle run` says of its own runs. */
static void heed_records(wt_dataset *data, bool *failed) {
    wt_metric status;
    wt_metric partial;
    bool heeded = wt_metric_bind(data, "exit_status", &status, NULL) && !data->options->trust_runs;
    for (size_t i = 0; heeded && i < data->run_count; i++) {
        const wt_observation *run = &data->runs[i];
        double code = 0;
        if (wt_column_number(&status.columns[run->source], run->row, &code, NULL) &&
            fabs(code) > 0) {
            wt_dataset_flaw(data, (wt_flaw){WT_FLAW_EXITED, *run, NULL, code, NAN});
            failed[i] = true;
        }
    }
    if (wt_metric_bind(data, "partial", &partial, NULL)) {
        heed_partial(data, &partial, failed);
    }
    free(status.columns);
    free(partial.columns);
}

static void screen_tool(wt_dataset *data, wt_metric *metric, size_t tool, const bool *failed) {
    double *values = metric->values;
    size_t first = first_run(data, tool);
    size_t end = first_run(data, tool + 1);
    bool unread = all_missing(values, first, end);
    bool never_used = !any_positive(values, first, end);
    /* Every run needs a processor and takes time, but a tool may leave the GPU to some problems. */
    bool optional = metric->role > WT_ROLE_CPU && metric->role <= WT_ROLE_OTHER_ENERGY;
    for (size_t c = data->first_cell[tool]; c < data->first_cell[tool + 1]; c++) {
        const wt_repeats *cell = &data->cells[c];
        size_t cell_end = cell->first + cell->count;
        bool unused = optional ? !any_positive(values, cell->first, cell_end)
                               : never_used && metric->role == WT_ROLE_CPU;
        for (size_t i = cell->first; i < cell_end; i++) {
            if (failed[i]) {
                values[i] = NAN;
            } else if (!unread && !(values[i] > 0) && !(values[i] == 0 && unused)) {
                wt_flaw_kind kind = isnan(values[i]) ? WT_FLAW_MISSING
                                    : values[i] < 0  ? WT_FLAW_NEGATIVE
                                                     : WT_FLAW_ZERO;
                wt_dataset_flaw(data, (wt_flaw){kind, data->runs[i], metric, values[i], NAN});
                values[i] = NAN;
            }
        }
    }
}

/* A tool with no GPU readings at all is taken to use no GPU. Any other part that was not read for
 * one tool is left out for all, or the totals would not be of the same things. */
static void add_term(wt_dataset *data, wt_metric *part, wt_metric *sum) {
    for (size_t tool = 0; part->role != WT_ROLE_GPU && tool < data->tools.count; tool++) {
        size_t first = first_run(data, tool);
        size_t end = first_run(data, tool + 1);
        if (first < end && all_missing(part->values, first, end)) {
            wt_report_warn(data->report, "%s has no readings of %s, so no tool's total includes it",
                           wt_dataset_tool(data, tool), part->name);
            part->in_sum = false;
            return;
        }
    }
    for (size_t tool = 0; tool < data->tools.count; tool++) {
        size_t first = first_run(data, tool);
        size_t end = first_run(data, tool + 1);
        if (first < end && all_missing(part->values, first, end)) {
            wt_report_warn(data->report,
                           "%s has no readings of %s, so its total takes it to use no GPU",
                           wt_dataset_tool(data, tool), part->name);
            continue;
        }
        for (size_t i = first; i < end; i++) {
            sum->values[i] += part->values[i];
        }
    }
}

static void add_up(wt_dataset *data, wt_metric *sum, const bool *failed) {
    for (size_t i = 0; i < data->run_count; i++) {
        sum->values[i] = failed[i] ? NAN : 0;
    }
    for (size_t i = 0; i < data->metric_count; i++) {
        if (data->metrics[i].in_sum) {
            add_term(data, &data->metrics[i], sum);
        }
    }
    for (size_t i = 0; i < data->run_count; i++) {
        sum->values[i] = isfinite(sum->values[i]) ? sum->values[i] : NAN;
    }
}

/* An outcome can be a loss, as when a compressor makes a file larger. To leave that run out would
 * hide what it cost. */
static void screen_outcome(wt_dataset *data, const bool *failed) {
    const wt_metric *outcome = &data->outcome;
    size_t losses = 0;
    for (size_t i = 0; outcome->values && i < data->run_count; i++) {
        if (!failed[i] && isnan(outcome->values[i])) {
            wt_dataset_flaw(data, (wt_flaw){WT_FLAW_MISSING, data->runs[i], outcome, NAN, NAN});
        }
        losses += !failed[i] && outcome->values[i] < 0;
    }
    if (losses > 0) {
        wt_report_warn(data->report, "%s is negative in %zu run%s, and counts there as a loss",
                       outcome->name, losses, wt_plural(losses));
    }
}

/* A column called "energy" beside larger parts is some sensor's reading, not their sum. */
static void check_total(const wt_dataset *data, const wt_metric *total) {
    for (size_t m = 0; !total->unit_unstated && m < data->metric_count; m++) {
        const wt_metric *part = &data->metrics[m];
        size_t above = 0;
        bool comparable = wt_role_is_part(part->role) && part->values && !part->unit_unstated;
        for (size_t i = 0; comparable && i < data->run_count; i++) {
            above += part->values[i] > 1.05 * total->values[i];
        }
        if (above > 0) {
            wt_report_warn(data->report,
                           "%s is below %s in %zu run%s, so it cannot be their total energy",
                           total->name, part->name, above, wt_plural(above));
        }
    }
}

static void warn_of_units(const wt_dataset *data, const wt_metric *metric) {
    const wt_column *column = metric->columns;
    if (metric->unit_unstated && column->index != WT_NO_COLUMN) {
        bool outranked = metric->role == WT_ROLE_OTHER_ENERGY;
        wt_report_warn(data->report,
                       "\"%s\" has no stated unit: its ratios hold whatever that is%s",
                       wattle_table_column_name(column->table, column->index),
                       outranked ? ", but it is not taken as the total, nor added to it" : "");
    }
}

bool wt_dataset_screen(wt_dataset *data, wattle_error *error) {
    bool *failed = calloc(data->run_count + 1, sizeof *failed);
    double *scratch = calloc(data->run_count + 1, sizeof *scratch);
    bool ok = (failed && scratch) || wt_no_memory(error);
    if (ok) {
        heed_records(data, failed);
        ok = data->options->trust_runs || wt_find_failed_runs(data, scratch, failed, error);
    }
    for (size_t i = 0; ok && i < data->metric_count; i++) {
        wt_metric *metric = &data->metrics[i];
        if ((metric->shown || metric->in_sum) && !metric->is_sum) {
            warn_of_units(data, metric);
            for (size_t tool = 0; tool < data->tools.count; tool++) {
                screen_tool(data, metric, tool, failed);
            }
        }
    }
    wt_metric *total = ok ? wt_metric_with_role(data, WT_ROLE_TOTAL) : NULL;
    if (total && total->shown && total->is_sum) {
        add_up(data, total, failed);
    } else if (total && total->shown) {
        check_total(data, total);
    }
    if (ok) {
        screen_outcome(data, failed);
        wt_find_strays(data, data->metrics, scratch);
    }
    free(failed);
    free(scratch);
    return ok;
}
