#include "stats/errors.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

wt_error_summary wt_summarize_errors(double *errors, size_t count) {
    if (count == 0) {
        return (wt_error_summary){NAN, NAN, NAN, NAN};
    }
    gsl_sort(errors, 1, count);
    return (wt_error_summary){
        .mean = gsl_stats_mean(errors, 1, count),
        .median = gsl_stats_median_from_sorted_data(errors, 1, count),
        .p90 = gsl_stats_quantile_from_sorted_data(errors, 1, count, 0.9),
        .worst = errors[count - 1],
    };
}

double wt_prediction_bound(double *values, size_t count, double coverage) {
    if (count == 0) {
        return NAN;
    }
    gsl_sort(values, 1, count);
    /* A new value is as likely to fall in any of the count + 1 gaps. */
    size_t rank = (size_t)ceil(coverage * (double)(count + 1) - 1e-9);
    if (rank <= count) {
        return values[rank - 1];
    }
    return values[count - 1] * -log(1 - coverage) / log((double)count + 1);
}
