/* Telling what a comparison found. These files work nothing out. */
#ifndef WT_COMPARE_REPORT_H
#define WT_COMPARE_REPORT_H

#include "compare/report_words.h"

/* report_json.c: the JSON, and the rows. */
bool wt_compare_add_json(const wt_comparison *comparison, wattle_error *error);
/* report_warnings.c */
void wt_compare_add_warnings(const wt_comparison *comparison);
/* report_draws.c */
bool wt_compare_save_draws(const wt_comparison *comparison, wattle_error *error);

/* report_flaws.c: as warnings, and in the JSON. */
void wt_compare_add_flaws(const wt_dataset *data);
/* Makes the commonest reason for leaving readings out, if any were, the remedy of an error. */
void wt_blame_flaws(const wt_dataset *data, wattle_error *error);

/* report_text.c, which puts together the parts below. */
bool wt_compare_add_text(const wt_comparison *comparison, wattle_error *error);
/* A sentence for each candidate whose total has an interval; false if none has. */
bool wt_compare_say_totals(const wt_comparison *comparison, wattle_report *report);

/* report_grids.c */
void wt_say_metrics(const wt_comparison *comparison);
void wt_say_ranking(const wt_comparison *comparison);

/* report_metric_notes.c */
bool wt_say_metric_notes(const wt_comparison *comparison, wattle_error *error);

/* report_checks.c. With `briefly`, only what is amiss. */
void wt_say_disagreement(wattle_report *report, const wt_finding *finding);
void wt_say_prior(wattle_report *report, const wt_finding *finding);
void wt_say_checks(wattle_report *report, const wt_finding *finding, bool briefly);
bool wt_fails_a_check(const wt_finding *finding);

/* report_plots.c */
bool wt_plot_posterior(wattle_report *report, const wt_finding *finding, wattle_error *error);
bool wt_plot_checks(wattle_report *report, const wt_finding *finding, bool in_text,
                    wattle_error *error);
void wt_plot_ranking(const wt_comparison *comparison);

#endif
