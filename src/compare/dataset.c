#include "compare/dataset.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *wt_dataset_tool(const wt_dataset *data, size_t tool) {
    return tool == WT_NO_KEY ? NULL : wt_keys_get(&data->tools, tool);
}

const char *wt_dataset_problem(const wt_dataset *data, size_t problem) {
    return problem == WT_NO_KEY ? NULL : wt_keys_get(&data->problems, problem);
}

void wt_dataset_flaw(wt_dataset *data, wt_flaw flaw) {
    if (WT_RESERVE(data->flaws, data->flaw_capacity, data->flaw_count + 1)) {
        data->flaws[data->flaw_count++] = flaw;
    } else {
        data->report->failed = true;
    }
}

static bool is_excluded(const wt_dataset *data, const char *tool, const char *problem, bool *used) {
    bool found = false;
    for (size_t i = 0; i < data->options->exclude_count; i++) {
        const char *name = data->options->exclude[i];
        if (strcmp(name, tool) == 0 || strcmp(name, problem) == 0) {
            found = used[i] = true;
        }
    }
    return found;
}

static bool add_runs(wt_dataset *data, size_t index, bool *exclusion_used) {
    const wt_source *source = &data->sources[index];
    wt_text tool = {0};
    wt_text problem = {0};
    bool ok = true;
    for (size_t row = 0; ok && row < source->table->row_count; row++) {
        wt_source_name(source, &source->tool, row, &tool);
        wt_source_name(source, &source->problem, row, &problem);
        const char *name = source->tool.count ? wt_text_string(&tool) : source->label;
        if (is_excluded(data, name, wt_text_string(&problem), exclusion_used)) {
            continue;
        }
        wt_observation run = {WT_NO_KEY, WT_NO_KEY, index, row};
        if (!*name) {
            wt_dataset_flaw(data, (wt_flaw){WT_FLAW_UNNAMED, run, NULL, NAN, NAN});
            continue;
        }
        run.tool = wt_keys_add(&data->tools, name, strlen(name));
        run.problem = wt_keys_add(&data->problems, wt_text_string(&problem), problem.length);
        data->runs[data->run_count++] = run;
        ok = run.tool != WT_NO_KEY && run.problem != WT_NO_KEY && !tool.failed && !problem.failed;
    }
    wt_text_free(&tool);
    wt_text_free(&problem);
    return ok;
}

/* A spreadsheet's last row would count as one more problem, and double the totals. */
static bool is_summary(const wt_dataset *data, size_t problem) {
    static const char *const names[] = {"total", "totals", "grand total", "average", "geomean"};
    bool found = false;
    for (size_t i = 0; i < WT_COUNT(names); i++) {
        found |= strcasecmp(wt_dataset_problem(data, problem), names[i]) == 0;
    }
    return found && data->problems.count > 2 && !data->options->trust_runs;
}

/* Where some runs name their problem, those that do not cannot be paired. */
static void drop_unpairable(wt_dataset *data) {
    size_t unnamed = data->problems.count > 1 ? wt_keys_find(&data->problems, "", 0) : WT_NO_KEY;
    size_t kept = 0;
    for (size_t i = 0; i < data->run_count; i++) {
        wt_observation run = data->runs[i];
        if (run.problem == unnamed) {
            run.problem = WT_NO_KEY;
            wt_dataset_flaw(data, (wt_flaw){WT_FLAW_UNNAMED, run, NULL, NAN, NAN});
        } else if (is_summary(data, run.problem)) {
            wt_dataset_flaw(data, (wt_flaw){WT_FLAW_SUMMARY, run, NULL, NAN, NAN});
        } else {
            data->runs[kept++] = run;
        }
    }
    data->run_count = kept;
}

static bool read_runs(wt_dataset *data, wattle_error *error) {
    size_t rows = 0;
    for (size_t i = 0; i < data->source_count; i++) {
        rows += data->sources[i].table->row_count;
    }
    data->runs = calloc(rows + 1, sizeof *data->runs);
    bool *used = calloc(data->options->exclude_count + 1, sizeof *used);
    bool ok = data->runs && used;
    for (size_t i = 0; ok && i < data->source_count; i++) {
        ok = add_runs(data, i, used);
    }
    ok = ok || wt_no_memory(error);
    for (size_t i = 0; ok && i < data->options->exclude_count; i++) {
        ok = used[i] || wt_bad_input(error, "--exclude %.200s: no tool or problem is called that",
                                     data->options->exclude[i]);
    }
    free(used);
    return ok;
}

static int compare_runs(const void *left, const void *right) {
    const wt_observation *a = left;
    const wt_observation *b = right;
    if (a->tool != b->tool) {
        return a->tool < b->tool ? -1 : 1;
    }
    if (a->problem != b->problem) {
        return a->problem < b->problem ? -1 : 1;
    }
    return (a->source != b->source ? a->source < b->source : a->row < b->row) ? -1 : 1;
}

static bool gather_repeats(wt_dataset *data, wattle_error *error) {
    drop_unpairable(data);
    qsort(data->runs, data->run_count, sizeof *data->runs, compare_runs);
    data->cells = calloc(data->run_count + 1, sizeof *data->cells);
    data->first_cell = calloc(data->tools.count + 1, sizeof *data->first_cell);
    if (!data->cells || !data->first_cell) {
        return wt_no_memory(error);
    }
    size_t count = 0;
    size_t i = 0;
    for (size_t tool = 0; tool < data->tools.count; tool++) {
        for (; i < data->run_count && data->runs[i].tool == tool; i++) {
            size_t problem = data->runs[i].problem;
            if (count == data->first_cell[tool] || data->cells[count - 1].problem != problem) {
                data->cells[count++] = (wt_repeats){.problem = problem, .first = i};
            }
            data->cells[count - 1].count++;
        }
        data->first_cell[tool + 1] = count;
    }
    return true;
}

bool wt_dataset_read(const wattle_table *const *tables, size_t table_count,
                     const wattle_compare_options *options, wattle_report *report, wt_dataset *data,
                     wattle_error *error) {
    *data = (wt_dataset){.options = options, .report = report};
    if (table_count == 0) {
        return wt_bad_input(error, "there is no table to compare");
    }
    data->sources = calloc(table_count, sizeof *data->sources);
    if (!data->sources) {
        return wt_no_memory(error);
    }
    data->source_count = table_count;
    return wt_sources_open(tables, table_count, options, data->sources, report, error) &&
           read_runs(data, error) && wt_unify_spellings(data, error) &&
           wt_choose_tools(data, error) && gather_repeats(data, error) &&
           wt_metrics_read(data, error) && wt_dataset_screen(data, error);
}

static void free_metric(wt_metric *metric) {
    free(metric->columns);
    free(metric->values);
}

void wt_dataset_free(wt_dataset *data) {
    for (size_t i = 0; i < data->source_count; i++) {
        wattle_table_free(data->sources[i].reshaped);
    }
    for (size_t i = 0; i < data->metric_count; i++) {
        free_metric(&data->metrics[i]);
    }
    free_metric(&data->outcome);
    free_metric(&data->size);
    free_metric(&data->block);
    wt_keys_free(&data->tools);
    wt_keys_free(&data->problems);
    free(data->sources);
    free(data->runs);
    free(data->cells);
    free(data->first_cell);
    free(data->metrics);
    free(data->flaws);
}
