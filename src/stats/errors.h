/* How wrong predictions are. */
#ifndef WT_STATS_ERRORS_H
#define WT_STATS_ERRORS_H

#include <stddef.h>

/* Of absolute relative errors, as fractions, none clipped; NAN when there are none. */
typedef struct {
    double mean, median, p90, worst;
} wt_error_summary;

/* Both sort their values. */
wt_error_summary wt_summarize_errors(double *errors, size_t count);
/* The bound that a new value like these stays within with probability `coverage`, whatever their
 * distribution. With too few values for that, the largest, stretched as for an exponential tail. */
double wt_prediction_bound(double *values, size_t count, double coverage);

#endif
