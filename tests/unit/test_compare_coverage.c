/* How often the intervals hold the truth, and the checks cry wolf, on simulated tables. */
#include "support.h"

#include "base/array.h"
#include "compare/for_bench.h"
#include "compare/posterior.h"
#include "report/report.h"

#include <gsl/gsl_randist.h>
#include <math.h>

typedef struct {
    int problems, least_repeats, most_repeats;
    double size_sd, ratio_sd; /* of the logarithms, between problems */
    double noise, noise_sd;   /* of a run, and of its logarithm between cells */
} design;

/* The typical ratio is 0.8. */
static wattle_table *simulate(const design *d, gsl_rng *random, double *ratio_of_totals) {
    wattle_table *table = wattle_table_new();
    double totals[2] = {0};
    size_t row = 0;
    for (int problem = 0; problem < d->problems; problem++) {
        double mean = gsl_ran_lognormal(random, 5, d->size_sd);
        for (int tool = 0; tool < 2; tool++) {
            mean *= tool ? gsl_ran_lognormal(random, log(0.8), d->ratio_sd) : 1;
            totals[tool] += mean;
            double noise = gsl_ran_lognormal(random, log(d->noise), d->noise_sd);
            int repeats = d->least_repeats +
                          (int)gsl_rng_uniform_int(random, d->most_repeats - d->least_repeats + 1);
            for (int i = 0; i < repeats; i++, row++) {
                wattle_table_set_number(table, row, "problem", problem);
                wattle_table_set_text(table, row, "tool", tool ? "b" : "a");
                wattle_table_set_number(table, row, "energy_j",
                                        mean *
                                            gsl_ran_lognormal(random, -noise * noise / 2, noise));
            }
        }
    }
    *ratio_of_totals = totals[1] / totals[0];
    return table;
}

static void the_interval_of_the_totals_covers_95_percent(void **state) {
    (void)state;
    enum { TRIALS = 4000 };
    const design designs[] = {
        {1, 2, 2, 0, 0.5, 0.05, 0},  {1, 10, 10, 0, 0.5, 0.2, 0.7}, {3, 3, 3, 2, 0.5, 0.1, 0},
        {10, 2, 2, 3, 0.5, 0.05, 0}, {10, 3, 3, 2, 0.5, 0.1, 0.7},  {10, 1, 5, 2, 0.5, 0.05, 0},
    };
    gsl_rng *random = wt_generator(1);
    for (const design *d = designs; d < designs + WT_COUNT(designs); d++) {
        int covered = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            double truth = 0;
            wattle_table *table = simulate(d, random, &truth);
            wt_compare_interval interval;
            assert_true(wt_compare_precision(table, NULL, &interval, NULL));
            covered += interval.low <= truth && truth <= interval.high;
            wattle_table_free(table);
        }
        print_message("%d problems, %d to %d repeats: %.1f%%\n", d->problems, d->least_repeats,
                      d->most_repeats, 100.0 * covered / TRIALS);
        assert_in_range(covered, TRIALS * 93 / 100, TRIALS * 97 / 100);
    }
    gsl_rng_free(random);
}

/* Each block has a drift of its own, five times the noise. The last lacks a side. */
static wattle_table *simulate_blocks(int problems, int blocks, gsl_rng *random) {
    wattle_table *table = wattle_table_new();
    size_t row = 0;
    for (int block = 0; block <= problems * blocks; block++) {
        double mean = pow(3, block % problems) * gsl_ran_lognormal(random, 0, 0.1);
        for (int tool = 0; tool < (block < problems * blocks ? 2 : 1); tool++, row++) {
            wattle_table_set_number(table, row, "problem", block % problems);
            wattle_table_set_number(table, row, "block", block);
            wattle_table_set_text(table, row, "tool", tool ? "b" : "a");
            wattle_table_set_number(table, row, "energy_j",
                                    mean * gsl_ran_lognormal(random, tool * log(0.8), 0.02));
        }
    }
    return table;
}

static void drift_that_a_block_shares_does_not_widen_it(void **state) {
    (void)state;
    enum { TRIALS = 2000 };
    const int designs[][2] = {{1, 3}, {1, 10}, {4, 5}};
    gsl_rng *random = wt_generator(1);
    for (size_t i = 0; i < WT_COUNT(designs); i++) {
        int covered = 0;
        double width = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            wattle_table *table = simulate_blocks(designs[i][0], designs[i][1], random);
            wt_compare_interval interval;
            assert_true(wt_compare_precision(table, NULL, &interval, NULL));
            covered += interval.low <= 0.8 && 0.8 <= interval.high;
            width += interval.half_width / TRIALS;
            wattle_table_free(table);
        }
        print_message("%d problems, %d blocks: %.1f%%\n", designs[i][0], designs[i][1],
                      100.0 * covered / TRIALS);
        assert_in_range(covered, TRIALS * 93 / 100, TRIALS * 97 / 100);
        assert_true(width < 0.15 / sqrt(designs[i][1]));
    }
    gsl_rng_free(random);
}

static void without_repeats_there_is_no_precision(void **state) {
    (void)state;
    gsl_rng *random = wt_generator(1);
    double truth = 0;
    wattle_table *table = simulate(&(design){5, 1, 1, 1, 0.5, 1e-9, 0}, random, &truth);
    wt_compare_interval interval;
    assert_true(wt_compare_precision(table, NULL, &interval, NULL));
    assert_near(interval.ratio, truth, 1e-6);
    assert_true(isnan(interval.low) && isinf(interval.half_width));
    wattle_table_free(table);
    gsl_rng_free(random);
}

typedef struct {
    int covered, student, outliers, size;
} tally;

static tally run_trials(const design *d, int trials) {
    gsl_rng *random = wt_generator(2);
    tally t = {0};
    for (int trial = 0; trial < trials; trial++) {
        double truth = 0;
        wattle_table *table = simulate(d, random, &truth);
        wattle_report *report = wattle_compare((const wattle_table *[]){table}, 1, NULL, NULL);
        assert_non_null(report);
        double low = 0;
        double high = 0;
        int student = 0;
        int size = 0;
        json_t *outliers = NULL;
        assert_int_equal(json_unpack(report->document, "{s[{s{sFsF} s{sb so s{sb}}}]}",
                                     "comparisons", "ratio", "low", &low, "high", &high, "checks",
                                     "recommend_student", &student, "outliers", &outliers, "size",
                                     "depends", &size),
                         0);
        t.covered += low <= 0.8 && 0.8 <= high;
        t.student += student;
        t.outliers += json_array_size(outliers) > 0;
        t.size += size;
        wattle_report_free(report);
        wattle_table_free(table);
    }
    gsl_rng_free(random);
    return t;
}

static void good_tables_seldom_fail_a_check(void **state) {
    (void)state;
    /* The second has noise as large as the sizes' spread, which mimics a trend with size. */
    const design designs[] = {{12, 1, 1, 2, 0.5, 0.02, 0}, {60, 1, 1, 0.5, 0, 0.3, 0}};
    for (size_t i = 0; i < WT_COUNT(designs); i++) {
        tally t = run_trials(&designs[i], 400);
        assert_in_range(t.covered, 368, 394);
        assert_in_range(t.student, 0, 24);
        assert_in_range(t.outliers, 0, 32);
        assert_in_range(t.size, 0, 32);
    }
}

static void run_against_run_covers_too(void **state) {
    (void)state;
    assert_in_range(run_trials(&(design){1, 6, 20, 0, 0, 0.03, 0.7}, 600).covered, 558, 588);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_of_the_totals_covers_95_percent),
        cmocka_unit_test(drift_that_a_block_shares_does_not_widen_it),
        cmocka_unit_test(without_repeats_there_is_no_precision),
        cmocka_unit_test(good_tables_seldom_fail_a_check),
        cmocka_unit_test(run_against_run_covers_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
