/* What a workload will cost on a GPU, without running it; and how good such predictions are.
 *
 * Questions and measurements are rows of a table, with the columns of docs/predict.md. Each
 * function borrows its arguments and returns a report for the caller to free, or NULL with the
 * cause in `error`. Start options from {0}: later releases add fields, whose default is 0. */
#ifndef WATTLE_PREDICT_H
#define WATTLE_PREDICT_H

#include <wattle/report.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The report's table is `questions` with predicted_ columns added. `overrides` is NULL, or one row
 * whose cells replace those of every question. */
wattle_report *wattle_predict(const wattle_table *questions, const wattle_table *overrides,
                              wattle_error *error);

typedef struct {
    /* Limits that a choice should meet; 0 for none. Any of them ranks the rows. */
    double max_time_s, max_first_token_s, max_token_s;
    double rate;         /* requests a second to be served, which ranks by energy a request */
    double host_power_w; /* what the rest of the node draws for each GPU */
    double pue;          /* the building's energy over the node's; 0 for 1 */
    double price_per_kwh, carbon_g_per_kwh;
    bool rank;               /* even with no list and no limit */
    bool explain;            /* each kernel of a single prediction */
    double max_memory_bytes; /* one more limit: what a model may need on each GPU */
    WATTLE_RESERVED(16);
} wattle_predict_options;

/* The same, with more to say. A cell of `overrides` may be a list, such as "1,8,64", or "all" for
 * gpu, freq_mhz and power_cap_w: every combination is predicted, and the rows are ranked by energy
 * for each token or sample. `questions` may be NULL, leaving it all to `overrides`. */
wattle_report *wattle_predict_with(const wattle_table *questions, const wattle_table *overrides,
                                   const wattle_predict_options *options, wattle_error *error);

/* For many questions asked one at a time, as by a scheduler: it loads each GPU and model once, and
 * builds no report, so it gives no warnings. One thread may use it at a time. */
typedef struct wattle_predictor wattle_predictor;

typedef struct {
    double time_s, power_w, energy_j, energy_low_j, energy_high_j;
    double first_token_s, token_s, token_j; /* NAN where they do not apply */
    const char *basis;                      /* "calibrated", "extrapolated" or "forecast" */
    bool fits;                              /* in the GPUs' memory */
    WATTLE_RESERVED(8);
} wattle_prediction;

/* NULL when out of memory. */
wattle_predictor *wattle_predictor_new(void);
bool wattle_predictor_ask(wattle_predictor *predictor, const wattle_table *questions, size_t row,
                          wattle_prediction *prediction, wattle_error *error);
void wattle_predictor_free(wattle_predictor *predictor);

/* The built-in profiles. */
wattle_report *wattle_gpus(wattle_error *error);

typedef struct {
    const char *gpu;            /* a profile to judge, in place of those that the rows name */
    const char *cross_validate; /* a column; each of its groups is predicted by a fit to the rest */
    const char *const *by;      /* columns to break the errors down by */
    size_t by_count;
    bool per_row; /* the report's table has each row's errors, rather than the summary */
    WATTLE_RESERVED(16);
} wattle_evaluate_options;

/* Compares predictions with the measurements in `tables`. `options` may be NULL. */
wattle_report *wattle_evaluate(const wattle_table *const *tables, size_t table_count,
                               const wattle_evaluate_options *options, wattle_error *error);

typedef struct {
    const char *output;       /* where the profile is saved; required */
    const char *gpu;          /* the profile to start from; by default the one that the rows name */
    const char *name;         /* of the new profile; by default the same */
    const wattle_table *idle; /* idle power, and perhaps voltage, against the clock */
    WATTLE_RESERVED(16);
} wattle_calibrate_options;

/* Fits a profile to the measurements in `tables`, and saves it. */
wattle_report *wattle_calibrate(const wattle_table *const *tables, size_t table_count,
                                const wattle_calibrate_options *options, wattle_error *error);

#ifdef __cplusplus
}
#endif

#endif
