/* A table, given to each verb that reads one: their columns, names, lists and units. */
#include "support.h"

#include <wattle/bench.h>
#include <wattle/predict.h>
#include <wattle/study.h>
#include <wattle/tune.h>

static void compare(const wattle_table *table, size_t choice) {
    wattle_error error = {0};
    const wattle_compare_options options = {
        .likelihood = choice % 16 == 0 ? WATTLE_LIKELIHOOD_STUDENT : WATTLE_LIKELIHOOD_NORMAL,
        .drop_incomplete = choice & 1,
        .trust_runs = choice & 2,
        .pair = choice % 7 == 0 ? "none" : NULL,
        .outcome = choice % 11 == 0 ? "tokens" : NULL,
    };
    fuzz_finish(wattle_compare(&table, 1, &options, &error), &error);
    fuzz_finish(wattle_bench_merge(&table, 1, NULL, &error), &error);
}

static void tune(const wattle_table *table, size_t choice) {
    wattle_error error = {0};
    const wattle_tune_options options = {
        .resamples = 100,
        .fleet = choice & 1,
        .limit_slowdown = choice & 2,
        .max_slowdown = 0.05,
        .host_power_w = choice & 4 ? 100 : 0,
        .details = choice & 8,
    };
    fuzz_finish(wattle_tune(&table, 1, &options, &error), &error);
}

static void predict(const wattle_table *table, size_t choice) {
    wattle_error error = {0};
    const wattle_predict_options options = {.rank = choice & 1, .max_token_s = choice & 2 ? 1 : 0};
    fuzz_finish(wattle_predict_with(table, NULL, &options, &error), &error);
    fuzz_finish(wattle_evaluate(&table, 1, NULL, &error), &error);
}

static void analyze(const wattle_table *table) {
    wattle_error error = {0};
    const wattle_study_windows_options options = {.resamples = 100};
    fuzz_finish(wattle_study_analyze_windows(table, &options, &error), &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    wt_path path = fuzz_file("table", data, size);
    wattle_table *table = wattle_table_read(path.text, WATTLE_DECIMAL_DETECT, NULL);
    if (table) {
        size_t choice = fuzz_choice(data, size, 256);
        compare(table, choice);
        tune(table, choice);
        predict(table, choice);
        analyze(table);
    }
    wattle_table_free(table);
    return 0;
}
