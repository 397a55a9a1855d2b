/* Whether the ratios are shaped as the model expects, and which are outliers. */
#include "compare/check.h"

#include "stats/moments.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

/* Past MOST_PAIRS the check sees every so many of the sorted ratios: with all of 100,000 it would
 * take seconds, to object to departures too slight to matter. */
enum { MOST_PAIRS = 1000 };
/* Simulating stops once that many tables have fallen on each side of the data (Besag and Clifford's
 * sequential test), so that only the close calls take the most. */
enum { ENOUGH_EACH_SIDE = 12, MOST_REPLICATES = 500 };
/* Of good tables, 2% are called heavy-tailed, 1% flat and 2% lopsided. */
#define RARE 0.02
/* Meters differ by this much, so ratios this close together make no outlier of the next. */
#define LEAST_SPREAD 0.005

static bool is_settled(int above, int replicates) {
    return above >= ENOUGH_EACH_SIDE && replicates - above >= ENOUGH_EACH_SIDE;
}

static void replicate(const wt_log_ratios *data, const wt_posterior *posterior, gsl_rng *random,
                      wt_shape_check *check) {
    double values[MOST_PAIRS];
    size_t count = data->count < MOST_PAIRS ? data->count : MOST_PAIRS;
    for (size_t i = 0; i < count; i++) {
        values[i] = data->sorted[(2 * i + 1) * data->count / (2 * count)];
    }
    if (values[count - 1] - values[0] < 10 * WT_LEAST_SIGMA) {
        return; /* they differ by rounding alone */
    }
    wt_moments seen = wt_moments_of(values, count);
    int heavier = 0;
    int leaning = 0;
    int done = 0;
    for (; done < MOST_REPLICATES && !(is_settled(heavier, done) && is_settled(leaning, done));
         done++) {
        wt_parameters parameters = wt_posterior_draw(posterior, random);
        for (size_t i = 0; i < count; i++) {
            values[i] = wt_draw_log_ratio(&parameters, random);
        }
        wt_moments simulated = wt_moments_of(values, count);
        heavier += simulated.kurtosis >= seen.kurtosis;
        leaning += simulated.skew >= seen.skew;
    }
    check->p_tails = (double)heavier / done;
    check->p_skew = (double)leaning / done;
}

/* By the median and its deviation, which outliers cannot hide behind. That deviation is worth 37%
 * of the pairs in degrees of freedom; the bar gives about one normal table in twenty an outlier. */
static bool find_outliers(const wt_log_ratios *data, wt_shape_check *check, wattle_error *error) {
    double *work = calloc(data->count, sizeof *work);
    if (!work) {
        return wt_no_memory(error);
    }
    double n = (double)data->count;
    double median = gsl_stats_median_from_sorted_data(data->sorted, 1, data->count);
    for (size_t i = 0; i < data->count; i++) {
        /* Shuffled by a stride, since selection is slow on values that fall and then rise. */
        work[i] = fabs(data->sorted[i * 2654435761U % data->count] - median);
    }
    double spread = fmax(1.4826 * gsl_stats_median(work, 1, data->count), LEAST_SPREAD);
    free(work);
    double reach = spread * gsl_cdf_tdist_Qinv(0.025 / n, fmax(0.37 * n, 3));
    for (size_t i = 0; i < data->count; i++) {
        check->low_outliers += data->sorted[i] < median - reach;
        check->high_outliers += data->sorted[i] > median + reach;
    }
    return true;
}

bool wt_check_shape(const wt_pairing *pairing, const wt_posterior *posterior, wt_shape_check *check,
                    wattle_error *error) {
    *check = (wt_shape_check){.p_tails = NAN, .p_skew = NAN};
    if (pairing->ratios.count < WT_LEAST_CHECKED_PAIRS) {
        return true;
    }
    gsl_rng *random = wt_generator(pairing->data->options->seed);
    if (!random) {
        return wt_no_memory(error);
    }
    replicate(&pairing->ratios, posterior, random, check);
    gsl_rng_free(random);
    return pairing->run_against_run || find_outliers(&pairing->ratios, check, error);
}

bool wt_has_heavy_tails(const wt_shape_check *check) {
    return check->p_tails < RARE;
}

bool wt_is_flat(const wt_shape_check *check) {
    return 1 - check->p_tails < RARE / 2;
}

bool wt_is_lopsided(const wt_shape_check *check) {
    return check->p_skew < RARE / 2 || 1 - check->p_skew < RARE / 2;
}

size_t wt_outlier_count(const wt_shape_check *check) {
    return check->low_outliers + check->high_outliers;
}

const wt_pair *wt_outlier(const wt_pairing *pairing, const wt_shape_check *check, size_t index) {
    return &pairing->pairs[index < check->high_outliers ? pairing->count - 1 - index
                                                        : index - check->high_outliers];
}
