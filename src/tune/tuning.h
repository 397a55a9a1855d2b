/* Every sweep of some tables, analysed; and the parts of the report on them. */
#ifndef WT_TUNE_TUNING_H
#define WT_TUNE_TUNING_H

#include "tune/analysis.h"

typedef struct {
    const wattle_tune_options *options;
    wt_sweeps sweeps;
    wt_analysis *analyses; /* of the sweeps that have enough points */
    size_t count;
} wt_tuning;

/* tune.c. wattle_tune, for a device whose settings are known. `best` may be NULL; it gets the last
 * sweep's recommendation. */
wattle_report *wt_tune(const wattle_table *const *tables, size_t table_count,
                       const wattle_tune_options *options, wt_settings available, double *best,
                       wattle_error *error);
bool wt_tune_check(const wattle_tune_options *options, wattle_error *error);
/* Its row among the labels. */
size_t wt_tuning_row(const wt_tuning *tuning, const wt_analysis *analysis);

/* advice.c. Why a sweep cannot be analysed, and what to measure. Always false. */
bool wt_too_few(const wt_analysis *analysis, wattle_error *error);
const char *wt_verdict_name(wt_verdict verdict);
/* For a table's last column; "" if it is clear. */
const char *wt_verdict_remark(wt_verdict verdict);
/* What the verdict means, and what to measure next; nothing if it is clear. */
void wt_verdict_advice(const wt_analysis *analysis, wt_text *advice);
/* Doubts about the data. */
void wt_raise_doubts(const wt_analysis *analysis, wattle_report *report);

/* tradeoff.c. The least energy within each of some usual slowdowns, where they differ. */
enum { WT_MOST_TRADES = 6 };
extern const double wt_usual_slowdowns[WT_MOST_TRADES];
typedef struct {
    double max_slowdown, setting, energy_change, time_change;
} wt_trade;
size_t wt_trades(const wt_analysis *analysis, wt_trade *trades);

/* describe.c. `first` says that this is the report's answer. */
void wt_describe_sweep(const wt_analysis *analysis, bool first, wattle_report *report);
/* A fraction with its sign: "+4.2%". */
wt_short_text wt_change_text(double fraction);
/* describe_fit.c */
void wt_describe_fit(const wt_analysis *analysis, wattle_report *report);
/* summary.c. Of several sweeps. */
void wt_summarize_sweeps(const wt_tuning *tuning, bool first, wattle_report *report);

/* document.c. The JSON's "sweeps", and the rows. */
void wt_document_sweeps(const wt_tuning *tuning, wattle_report *report);
json_t *wt_labels_json(const wt_tuning *tuning, size_t row, wattle_report *report);
void wt_set_number(wattle_report *report, json_t *object, const char *key, double value);

/* rivals.c. Clock against cap, for workloads that had both swept. */
void wt_compare_knobs(const wt_tuning *tuning, wattle_report *report);

/* fleet_report.c. One setting for each GPU type. */
bool wt_report_fleets(const wt_tuning *tuning, wattle_report *report, wattle_error *error);

/* plots.c and map.c */
void wt_plot_sweep(const wt_analysis *analysis, wattle_report *report);
void wt_plot_maps(const wt_tuning *tuning, wattle_report *report);

#endif
