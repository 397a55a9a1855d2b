/* Tables of measured runs, as evaluate and calibrate read them. */
#ifndef WT_PREDICT_MEASUREMENTS_H
#define WT_PREDICT_MEASUREMENTS_H

#include "predict/answer.h"

typedef enum { WT_TIME, WT_POWER, WT_ENERGY, WT_METRIC_COUNT } wt_metric;

/* "time_s" and so on. */
extern const char *const wt_metric_columns[WT_METRIC_COUNT];

typedef struct {
    const wattle_table *table;
    size_t row;
    wt_question question;
    wt_task task;
    bool borrows_task;                /* from the row before */
    double measured[WT_METRIC_COUNT]; /* NAN if missing; a 0 is kept, for callers to count */
} wt_measurement;

/* Start from {0}, and free it whatever happens. It borrows the tables. */
typedef struct {
    wt_measurement *items;
    size_t count, capacity;
    size_t other_gpu_rows; /* that were passed over */
    bool of_unrelated_gpu; /* to the profile that stands for it */
    wt_catalog catalog;
} wt_measurements;

/* If `gpu` names a profile, it is every row's; of tables with several GPUs, only its rows are read.
 */
bool wt_measurements_read(wt_measurements *set, const wattle_table *const *tables,
                          size_t table_count, const char *gpu, wattle_report *report,
                          wattle_error *error);
/* A sentence on the rows of other GPUs, if there were any. */
void wt_measurements_say_left_aside(const wt_measurements *set, wattle_report *report);
void wt_measurements_free(wt_measurements *set);

/* Whether it has any measurement above 0. */
bool wt_measurement_is_usable(const wt_measurement *measurement);
/* Its power, or else its energy, if that can be trusted; WT_METRIC_COUNT if neither. */
wt_metric wt_power_metric(const wt_measurement *measurement);
double wt_outcome_metric(const wt_outcome *outcome, wt_metric metric);
/* Predicted over measured, less 1; NAN if the measurement is missing or 0, or nothing was
 * predicted. */
double wt_relative_error(const wt_measurement *measurement, const wt_outcome *outcome,
                         wt_metric metric);

/* Rows that share a value. Start from {0}. */
typedef struct {
    wt_keys names;
    size_t *of; /* each measurement's group */
} wt_groups;

/* groups.c. By a column that every table must have. */
bool wt_group_by_column(const wt_measurements *set, const char *name, wt_groups *groups,
                        wattle_error *error);
/* By workload: the `name` column where a row has one; else a served model, whatever its shape; else
 * the file, or the model or kernel and its shape. */
bool wt_group_by_workload(const wt_measurements *set, wt_groups *groups, wattle_error *error);
void wt_groups_free(wt_groups *groups);

#endif
