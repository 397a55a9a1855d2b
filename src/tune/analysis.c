#include "tune/analysis.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

/* A saving below this is within what sensors and workloads vary by from day to day. */
static const double LEAST_SAVING = 0.02;

bool wt_analysis_has_points(const wt_analysis *analysis, size_t least) {
    const wt_sweep *sweep = analysis->sweep;
    return sweep->count >= least &&
           (sweep->knob == WATTLE_KNOB_CAP || sweep->count - analysis->left_out >= 2);
}

bool wt_analysis_screen(wt_analysis *analysis) {
    wt_sweep *sweep = analysis->sweep;
    double top = sweep->points[sweep->count - 1].setting;
    double wanted = analysis->options->default_setting;
    analysis->default_setting = wanted >= sweep->points[0].setting && wanted <= top ? wanted : top;
    analysis->plateau = wt_plateau_find(sweep);
    analysis->left_out = 0;
    for (size_t i = 0; i < sweep->count; i++) {
        analysis->left_out += sweep->points[i].left_out;
    }
    return wt_analysis_has_points(analysis, WT_LEAST_SETTINGS);
}

double wt_point_energy_j(const wt_analysis *analysis, const wt_point *point) {
    return (point->power_w + analysis->options->host_power_w) * point->time_s;
}

bool wt_is_pareto(const wt_analysis *analysis, const wt_point *point) {
    const wt_sweep *sweep = analysis->sweep;
    double energy_j = wt_point_energy_j(analysis, point);
    for (const wt_point *other = sweep->points; other < sweep->points + sweep->count; other++) {
        double other_j = wt_point_energy_j(analysis, other);
        if (other->time_s <= point->time_s && other_j <= energy_j &&
            (other->time_s < point->time_s || other_j < energy_j || other < point)) {
            return false;
        }
    }
    return true;
}

/* Whether y goes up with x by more than chance would have it. */
static bool rises(const double *x, const double *y, size_t count) {
    double r = fmin(gsl_stats_correlation(x, 1, y, 1, count), 1 - 1e-12);
    double spare = (double)count - 2;
    bool moves = gsl_stats_sd(y, 1, count) > 1e-9;
    return moves && gsl_cdf_tdist_Q(r * sqrt(spare / (1 - r * r)), spare) < 0.01;
}

/* Whether the first value is plainly below the rest, as when only the lowest setting bites. */
static bool starts_low(const double *y, size_t count) {
    double gap = gsl_stats_mean(y + 1, 1, count - 1) - y[0];
    return gap > 0.2 || (gap > 0.05 && gap > 5 * gsl_stats_sd(y + 1, 1, count - 1));
}

static bool has_trend(const wt_analysis *analysis, bool *trend, wattle_error *error) {
    const wt_sweep *sweep = analysis->sweep;
    size_t count = sweep->count;
    double *logs = calloc(3 * count, sizeof *logs);
    if (!logs) {
        return wt_no_memory(error);
    }
    const wt_point *level = &analysis->plateau.level;
    for (size_t i = 0; i < count; i++) {
        const wt_point *point = &sweep->points[i];
        logs[i] = log(level->repeats ? fmin(point->setting, level->setting) : point->setting);
        logs[count + i] = log(point->power_w);
        logs[2 * count + i] = -log(point->time_s);
    }
    *trend = analysis->plateau.first > 0 &&
             (starts_low(logs + count, count) || rises(logs, logs + count, count) ||
              rises(logs, logs + 2 * count, count));
    free(logs);
    return true;
}

static wt_verdict judge(const wt_analysis *analysis, bool trend) {
    const wt_optimum *best = &analysis->best[WT_GOAL_ENERGY];
    const wt_sweep *sweep = analysis->sweep;
    if (!trend) {
        return analysis->plateau.first == 0 ? WT_NEVER_BOUND : WT_NO_TREND;
    }
    double most_j = 0;
    for (size_t i = 0; i < analysis->choice_count; i++) {
        most_j = fmax(most_j, analysis->choices[i].energy_j);
    }
    bool level = wt_choice_at(analysis, best->setting.value).energy_j > (1 - LEAST_SAVING) * most_j;
    if (!level && best->setting.value == sweep->points[sweep->count - 1].setting) {
        return WT_AT_TOP;
    }
    if (best->energy_change.value > -LEAST_SAVING) {
        return WT_FLAT;
    }
    if (best->energy_change.high >= 0) {
        return WT_UNSURE;
    }
    return best->setting.value == sweep->points[0].setting ? WT_AT_BOTTOM : WT_CLEAR;
}

bool wt_analyse(wt_analysis *analysis, bool explain, wattle_error *error) {
    gsl_set_error_handler_off();
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    if (!random) {
        return wt_no_memory(error);
    }
    /* The same for every sweep, so that a result does not depend on what else is in the table. */
    gsl_rng_set(random, analysis->options->seed + 1);
    bool trend = false;
    bool ok = has_trend(analysis, &trend, error) && wt_choices_list(analysis, error) &&
              wt_optima_find(analysis, !trend, random, error) &&
              (!explain || wt_explain(analysis, random, error));
    if (ok) {
        analysis->verdict = judge(analysis, trend);
    }
    gsl_rng_free(random);
    return ok;
}

void wt_analysis_free(wt_analysis *analysis) {
    free(analysis->choices);
    analysis->choices = NULL;
    analysis->choice_count = 0;
}
