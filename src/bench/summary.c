#include "bench/summary.h"

#include "base/number.h"
#include "compare/for_bench.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

size_t wt_bench_missing(const wattle_table *rows, const char *name) {
    size_t count = 0;
    for (size_t row = 0; row < wattle_table_rows(rows); row++) {
        count += isnan(wt_table_number_at(rows, row, name)) != 0;
    }
    return count;
}

bool wt_bench_has_energy(const wattle_table *rows) {
    return wt_bench_missing(rows, "energy_j") == 0;
}

const char *wt_bench_metric(const wattle_table *rows, const wattle_compare_options *options) {
    if (options && options->metric_count > 0) {
        return options->metrics[0];
    }
    return wt_bench_has_energy(rows) ? "energy_j" : "cpu_time_s";
}

static size_t number_of(wt_keys *keys, const char *text) {
    return wt_keys_add(keys, text, strlen(text));
}

bool wt_roster_make(wt_roster *roster, const wattle_table *rows, const wt_keys *tools) {
    roster->rows = rows;
    roster->pair_of_row = calloc(wattle_table_rows(rows) + 1, sizeof *roster->pair_of_row);
    bool ok = roster->pair_of_row != NULL;
    for (size_t i = 0; ok && tools && i < tools->count; i++) {
        ok = number_of(&roster->tools, wt_keys_get(tools, i)) != WT_NO_KEY;
    }
    for (size_t row = 0; ok && row < wattle_table_rows(rows); row++) {
        size_t pair[] = {number_of(&roster->tools, wt_table_text_at(rows, row, "tool")),
                         number_of(&roster->problems, wt_table_text_at(rows, row, "problem"))};
        roster->pair_of_row[row] = wt_keys_add(&roster->pairs, pair, sizeof pair);
        ok = pair[0] != WT_NO_KEY && pair[1] != WT_NO_KEY && roster->pair_of_row[row] != WT_NO_KEY;
    }
    return ok;
}

static size_t tool_of_pair(const wt_roster *roster, size_t pair) {
    size_t tool = 0;
    memcpy(&tool, wt_keys_get(&roster->pairs, pair), sizeof tool);
    return tool;
}

size_t wt_roster_tool(const wt_roster *roster, size_t row) {
    return tool_of_pair(roster, roster->pair_of_row[row]);
}

size_t wt_roster_pair(const wt_roster *roster, size_t tool, size_t problem) {
    return wt_keys_find(&roster->pairs, (size_t[]){tool, problem}, 2 * sizeof(size_t));
}

void wt_roster_free(wt_roster *roster) {
    wt_keys_free(&roster->tools);
    wt_keys_free(&roster->problems);
    wt_keys_free(&roster->pairs);
    free(roster->pair_of_row);
}

/* An interruption can leave a problem that only some commands ran, which would skew their sums. */
static bool is_shared(const wt_roster *roster, size_t pair) {
    size_t key[2];
    memcpy(key, wt_keys_get(&roster->pairs, pair), sizeof key);
    for (size_t tool = 0; tool < roster->tools.count; tool++) {
        if (wt_roster_pair(roster, tool, key[1]) == WT_NO_KEY) {
            return false;
        }
    }
    return true;
}

typedef struct {
    double count, mean, squares;
} moments;

/* For each pair; NULL when out of memory. */
static moments *find_moments(const wt_roster *roster, const char *column) {
    moments *pairs = calloc(roster->pairs.count + 1, sizeof *pairs);
    for (size_t row = 0; pairs && row < wattle_table_rows(roster->rows); row++) {
        double value = wt_table_number_at(roster->rows, row, column);
        moments *pair = &pairs[roster->pair_of_row[row]];
        double step = value - pair->mean;
        pair->mean += step / ++pair->count;
        pair->squares += step * (value - pair->mean);
    }
    return pairs;
}

static double variance_of_mean(const moments *pair) {
    return pair->count > 1 ? pair->squares / (pair->count - 1) / pair->count : NAN;
}

wt_total *wt_roster_means(const wt_roster *roster, const char *column) {
    moments *pairs = find_moments(roster, column);
    wt_total *means = pairs ? calloc(roster->pairs.count + 1, sizeof *means) : NULL;
    for (size_t i = 0; means && i < roster->pairs.count; i++) {
        double variance = variance_of_mean(&pairs[i]);
        means[i].value = pairs[i].mean;
        means[i].margin = variance > 0
                              ? gsl_cdf_tdist_Pinv(0.975, pairs[i].count - 1) * sqrt(variance)
                              : variance;
    }
    free(pairs);
    return means;
}

/* Welch's interval for a sum of means, with Satterthwaite's degrees of freedom. */
static void add_up(const wt_roster *roster, const moments *pairs, size_t tool, wt_total *total) {
    double variance = 0;
    double doubt = 0;
    for (size_t i = 0; i < roster->pairs.count; i++) {
        const moments *pair = &pairs[i];
        if (tool_of_pair(roster, i) == tool && is_shared(roster, i)) {
            double part = variance_of_mean(pair);
            total->value += pair->mean;
            total->problems++;
            variance += part;
            doubt += part * part / (pair->count - 1);
        }
    }
    total->margin = doubt > 0
                        ? gsl_cdf_tdist_Pinv(0.975, variance * variance / doubt) * sqrt(variance)
                        : variance;
    if (total->problems == 0) {
        total->value = total->margin = NAN;
    }
}

bool wt_roster_totals(const wt_roster *roster, const char *column, wt_total *totals) {
    moments *pairs = find_moments(roster, column);
    for (size_t tool = 0; tool < roster->tools.count; tool++) {
        totals[tool] = (wt_total){.least = NAN, .most = NAN};
    }
    for (size_t row = 0; pairs && row < wattle_table_rows(roster->rows); row++) {
        double value = wt_table_number_at(roster->rows, row, column);
        wt_total *total = &totals[wt_roster_tool(roster, row)];
        total->least = fmin(total->least, value);
        total->most = fmax(total->most, value);
        total->runs++;
    }
    for (size_t tool = 0; pairs && tool < roster->tools.count; tool++) {
        add_up(roster, pairs, tool, &totals[tool]);
    }
    bool ok = pairs != NULL;
    free(pairs);
    return ok;
}

wattle_compare_options wt_bench_comparison(const wattle_table *rows,
                                           const wattle_compare_options *given,
                                           const char *baseline) {
    static const char *const cpu_time = "cpu_time_s";
    wattle_compare_options options = given ? *given : (wattle_compare_options){0};
    options.baseline = options.baseline ? options.baseline : baseline;
    options.trust_runs = true; /* one that failed is here only because the user wants it */
    size_t unmeasured = wt_bench_missing(rows, "energy_j");
    if (!options.metric_count && unmeasured > 0 && unmeasured < wattle_table_rows(rows)) {
        options.metrics = &cpu_time;
        options.metric_count = 1;
    }
    if (!options.outcome && *wt_table_text_at(rows, 0, "outcome")) {
        options.outcome = "outcome";
    }
    return options;
}

double wt_bench_precision(const wattle_table *rows, const wattle_compare_options *options,
                          size_t tool_count) {
    if (tool_count > 1) {
        wt_compare_interval widest;
        bool found = wt_compare_precision(rows, options, &widest, NULL);
        return found && isfinite(widest.half_width) ? widest.half_width : NAN;
    }
    wt_roster roster = {0};
    wt_total total = {0};
    const char *metric = wt_bench_metric(rows, options);
    bool ok = wt_roster_make(&roster, rows, NULL) && roster.tools.count == 1 &&
              wt_roster_totals(&roster, metric, &total);
    wt_roster_free(&roster);
    return ok ? total.margin / total.value : NAN;
}
