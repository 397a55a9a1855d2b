/* The errors of a set of predictions, in a report. */
#ifndef WT_PREDICT_SCORE_H
#define WT_PREDICT_SCORE_H

#include "predict/measurements.h"
#include "stats/errors.h"

typedef struct {
    wt_error_summary errors;
    size_t rows, zero_rows, missing_rows;
    const wt_measurement *worst;
} wt_score;

typedef struct {
    wt_score metrics[WT_METRIC_COUNT];
} wt_scores;

/* `answers` has one for each measurement. With `groups`, `scores` has room for one for each group;
 * without, for the one of all rows. */
bool wt_score_answers(const wt_measurements *set, const wt_answer *answers, const wt_groups *groups,
                      wt_scores *scores, wattle_error *error);

/* A grid of the three metrics, and a sentence on any rows that were skipped. */
void wt_scores_show(wattle_report *report, const wt_scores *scores);
/* Appends a row for each metric. `by` and `group` are NULL for the score of all rows. */
void wt_scores_put(wattle_table *table, const char *by, const char *group, const wt_scores *scores);

#endif
