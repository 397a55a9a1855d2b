/* All that is known of one candidate in one metric, and the comparison that holds every such
 * finding. */
#ifndef WT_COMPARE_FINDING_H
#define WT_COMPARE_FINDING_H

#include "compare/check.h"

/* How sure a regression must be to fail on. */
#define WT_GATE_CHANCE 0.95

typedef struct {
    wt_pairing pairing; /* if it has no pairs, nothing below is filled in */
    wt_ratio_model model;
    wt_summary mu, sigma, nu;
    double p_lower, p_equal;
    struct {
        double low, high, p_lower;
    } new_problem;
    wt_summary wide_mu; /* under a prior ten times as wide */
    bool prior_matters;
    wt_suite suite, per_outcome;
    bool disagree; /* the typical problem and the total */
    bool suspect;  /* most of its pairs have runs that may have failed */
    wt_shape_check shape;
    wt_size_check size;
    double pairs_needed; /* in all, for the wanted precision */
    bool gated;
    double p_worse; /* by the gate's margin */
} wt_finding;

typedef struct {
    wattle_compare_options options; /* with the defaults filled in */
    wattle_report *report;
    wt_dataset data;
    wt_finding *findings; /* metric by metric, each with the candidates in ranked order */
    size_t count, candidates;
    const wt_finding *headline; /* those of the first metric in which any has pairs */
    bool totals_said;           /* already, in a benchmark's own report */
} wt_comparison;

/* The caller has made the pairing, which has pairs. */
bool wt_finding_work_out(wt_finding *finding, wattle_error *error);
/* The caller frees it either way. Fitting again is cheaper than holding every grid. */
bool wt_finding_posterior(const wt_finding *finding, wt_posterior *posterior, wattle_error *error);

const char *wt_finding_tool(const wt_finding *finding, int side);
const char *wt_finding_problem(const wt_finding *finding, const wt_pair *pair);
bool wt_finding_wants_student(const wt_finding *finding);

/* What a tool spent on a metric that has no ratio. */
typedef struct {
    size_t read, used; /* problems with a reading, and with one above 0 */
    double total;      /* over those, each with the mean of its repeats */
    double median;     /* of those where it is used */
} wt_usage;

bool wt_finding_usage(const wt_finding *finding, int side, wt_usage *usage, wattle_error *error);

/* How many candidates rank ahead of the baseline. */
size_t wt_baseline_place(const wt_comparison *comparison);

#endif
