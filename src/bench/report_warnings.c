/* Reasons to doubt a benchmark. */
#include "bench/report.h"

#include "base/number.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *remedy_for(const json_t *details, const json_t *warning) {
    const json_t *remedies = json_object_get(details, "remedies");
    for (size_t i = 0; i < json_array_size(remedies); i++) {
        const json_t *entry = json_array_get(remedies, i);
        const char *remedy = json_string_value(json_object_get(entry, "remedy"));
        if (remedy && json_equal(json_object_get(entry, "warning"), warning)) {
            return remedy;
        }
    }
    return "";
}

/* Warnings that differ only in their figures, and the units of those, are one warning. */
static bool is_new(wt_keys *seen, const char *warning) {
    wt_text words = {0};
    for (const char *c = warning; *c; c += strspn(c, " ")) {
        size_t length = strcspn(c, " ");
        bool is_figure = strchr("0123456789", *c) != NULL;
        wt_text_append(&words, c, is_figure ? 0 : length);
        c += length + strspn(c + length, " ");
        c += is_figure ? strcspn(c, " ") : 0;
    }
    size_t before = seen->count;
    wt_keys_add(seen, wt_text_string(&words), words.length);
    wt_text_free(&words);
    return seen->count > before;
}

static void pass_on_warnings(wattle_report *report) {
    wt_keys seen = {0};
    for (size_t row = 0; row < json_array_size(report->row_extras); row++) {
        const json_t *details = json_array_get(report->row_extras, row);
        const json_t *warnings = json_object_get(details, "warnings");
        for (size_t i = 0; i < json_array_size(warnings); i++) {
            const json_t *warning = json_array_get(warnings, i);
            if (json_is_string(warning) && is_new(&seen, json_string_value(warning))) {
                wt_report_advise(report, json_string_value(warning), remedy_for(details, warning));
            }
        }
    }
    wt_keys_free(&seen);
}

static void count_flaws(wattle_report *report) {
    const wattle_table *rows = report->rows;
    size_t runs = wattle_table_rows(rows);
    size_t failed = 0;
    size_t partial = 0;
    size_t throttled = 0;
    for (size_t row = 0; row < runs; row++) {
        failed += wt_table_number_at(rows, row, "exit_status") > 0;
        partial += wt_table_flag_at(rows, row, "partial");
        throttled += wt_table_flag_at(rows, row, "throttled");
    }
    if (failed) {
        wt_report_warn(report, "%zu of the %zu runs failed, and are counted", failed, runs);
    }
    if (partial) {
        wt_report_warn(report, "the energy of %zu of the %zu runs is partial", partial, runs);
    }
    if (throttled) {
        wt_report_warn(report, "power or heat throttled the GPU in %zu of the %zu runs", throttled,
                       runs);
    }
}

/* For each run, the log of its ratio to the typical run of its command and problem. */
static bool find_deviations(const wt_roster *roster, double *deviations) {
    const char *metric = wt_bench_metric(roster->rows, NULL);
    size_t runs = wattle_table_rows(roster->rows);
    double(*sums)[2] = calloc(roster->pairs.count, sizeof *sums);
    bool ok = sums != NULL;
    for (size_t row = 0; ok && row < runs; row++) {
        deviations[row] = log(wt_table_number_at(roster->rows, row, metric));
        sums[roster->pair_of_row[row]][0] += deviations[row];
        sums[roster->pair_of_row[row]][1]++;
        ok = isfinite(deviations[row]);
    }
    for (size_t row = 0; ok && row < runs; row++) {
        const double *sum = sums[roster->pair_of_row[row]];
        deviations[row] -= sum[0] / sum[1];
    }
    free(sums);
    return ok;
}

/* The first third against the last, if they are 10% and four standard errors apart. */
static void warn_of_drift(wattle_report *report, const double *deviations, size_t runs) {
    size_t third = runs / 3;
    const double *late = deviations + runs - third;
    double change = gsl_stats_mean(late, 1, third) - gsl_stats_mean(deviations, 1, third);
    double variance = gsl_stats_variance(late, 1, third) + gsl_stats_variance(deviations, 1, third);
    if (fabs(change) > fmax(log(1.1), 4 * sqrt(variance / (double)third))) {
        char warning[200];
        snprintf(warning, sizeof warning, "the last third of the runs cost %s %s than the first",
                 wt_percent(fabs(expm1(change))).text, change > 0 ? "more" : "less");
        wt_report_advise(report, warning,
                         "Interleaving shares such drift out fairly, but it widens the intervals.\n"
                         "Try a longer --warmup or a --cooldown, and look for other programs.");
    }
}

/* Over 1.5 times the usual, and ten robust standard deviations: far beyond a mere long tail. */
static void warn_of_outliers(wattle_report *report, const wt_roster *roster,
                             const double *deviations, double *work) {
    size_t runs = wattle_table_rows(roster->rows);
    double bound = fmax(log(1.5), 10 * gsl_stats_mad(deviations, 1, runs, work));
    size_t worst = gsl_stats_max_index(deviations, 1, runs);
    size_t count = 0;
    for (size_t row = 0; row < runs; row++) {
        count += deviations[row] > bound;
    }
    if (count > 0) {
        char warning[400];
        snprintf(warning, sizeof warning,
                 "%zu run%s cost far more than usual, up to %s times (%.200s, in block %.20s)",
                 count, wt_plural(count), wt_rounded(exp(deviations[worst])).text,
                 wt_table_text_at(roster->rows, worst, "tool"),
                 wt_table_text_at(roster->rows, worst, "block"));
        wt_report_advise(report, warning,
                         "Every run is counted. Close other programs, or if a cache was cold, use "
                         "--warmup or --prepare.");
    }
}

void wt_bench_warn(wattle_report *report, const wt_roster *roster) {
    pass_on_warnings(report);
    count_flaws(report);
    size_t runs = wattle_table_rows(roster->rows);
    double *deviations = calloc(2 * runs, sizeof *deviations);
    if (deviations && runs >= 12 && runs >= 3 * roster->pairs.count &&
        find_deviations(roster, deviations)) {
        warn_of_drift(report, deviations, runs);
        warn_of_outliers(report, roster, deviations, deviations + runs);
    }
    free(deviations);
}
