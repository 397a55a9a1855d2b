/* Runs whose readings could be true, but are unlike those of their repeats or of other tools. */
#include "compare/dataset.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

/* A program that dies on starting takes milliseconds; with a runtime to load, a few tenths. */
#define START_UP_S 0.5
/* No cache or clock makes the same work this many times faster. */
#define FAILED_FACTOR 10.0
/* Another tool may really be this many times faster, so that only raises a doubt. */
#define SUSPECT_S 0.1
#define SUSPECT_FACTOR 50.0
#define STRAY_FACTOR 2.0

/* Sorts a cell's readings that are above 0 into `sorted`, and counts them. */
static size_t sort_cell(const wt_repeats *cell, const double *values, const bool *failed,
                        double *sorted) {
    size_t count = 0;
    for (size_t i = cell->first; i < cell->first + cell->count; i++) {
        if (values[i] > 0 && !(failed && failed[i])) {
            sorted[count++] = values[i];
        }
    }
    gsl_sort(sorted, 1, count);
    return count;
}

/* Leaves out the very short runs, if at least half of the repeats, and at least two, took far
 * longer: one slow run among quick ones is a cold cache. Returns the median time of the rest. */
static double drop_short_runs(wt_dataset *data, const wt_repeats *cell, const wt_metric *time,
                              double *sorted, bool *failed) {
    size_t count = sort_cell(cell, time->values, failed, sorted);
    if (count < 3) {
        return count ? sorted[count - 1] : NAN;
    }
    double usual = sorted[count / 2];
    double longest = fmin(START_UP_S, usual / FAILED_FACTOR);
    for (size_t i = cell->first; i < cell->first + cell->count; i++) {
        if (!failed[i] && time->values[i] > 0 && time->values[i] < longest) {
            wt_dataset_flaw(data,
                            (wt_flaw){WT_FLAW_FAILED, data->runs[i], time, time->values[i], usual});
            failed[i] = true;
        }
    }
    return usual;
}

typedef struct {
    double log_sum;
    size_t count;
} tally;

static void note_suspects(wt_dataset *data, const wt_metric *time, const double *usual,
                          const tally *by_problem) {
    for (size_t c = 0; c < data->first_cell[data->tools.count]; c++) {
        wt_repeats *cell = &data->cells[c];
        const tally *all = &by_problem[cell->problem];
        if (!(usual[c] < SUSPECT_S) || all->count < 2) {
            continue;
        }
        double others = exp((all->log_sum - log(usual[c])) / (double)(all->count - 1));
        cell->suspect = others > SUSPECT_FACTOR * usual[c];
        for (size_t i = cell->first; cell->suspect && i < cell->first + cell->count; i++) {
            wt_dataset_flaw(
                data, (wt_flaw){WT_FLAW_SUSPECT, data->runs[i], time, time->values[i], others});
        }
    }
}

bool wt_find_failed_runs(wt_dataset *data, double *scratch, bool *failed, wattle_error *error) {
    const wt_metric *time = wt_metric_with_role(data, WT_ROLE_TIME);
    if (!time || time->unit_unstated) {
        return true;
    }
    size_t cells = data->first_cell[data->tools.count];
    double *usual = calloc(cells + 1, sizeof *usual);
    tally *by_problem = calloc(data->problems.count + 1, sizeof *by_problem);
    bool ok = (usual && by_problem) || wt_no_memory(error);
    for (size_t c = 0; ok && c < cells; c++) {
        usual[c] = drop_short_runs(data, &data->cells[c], time, scratch, failed);
        if (usual[c] > 0) {
            by_problem[data->cells[c].problem].log_sum += log(usual[c]);
            by_problem[data->cells[c].problem].count++;
        }
    }
    if (ok) {
        note_suspects(data, time, usual, by_problem);
    }
    free(usual);
    free(by_problem);
    return ok;
}

void wt_find_strays(wt_dataset *data, const wt_metric *metric, double *scratch) {
    for (size_t c = 0; c < data->first_cell[data->tools.count]; c++) {
        const wt_repeats *cell = &data->cells[c];
        size_t count = cell->count < 3 ? 0 : sort_cell(cell, metric->values, NULL, scratch);
        if (count < 3 || cell->suspect) {
            continue;
        }
        double median = gsl_stats_median_from_sorted_data(scratch, 1, count);
        for (size_t i = cell->first; i < cell->first + cell->count; i++) {
            double value = metric->values[i];
            if (value > 0 && fmax(value / median, median / value) > STRAY_FACTOR) {
                wt_dataset_flaw(data,
                                (wt_flaw){WT_FLAW_STRAY, data->runs[i], metric, value, median});
            }
        }
    }
}
