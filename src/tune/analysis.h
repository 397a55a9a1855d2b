/* All that is worked out about one sweep. */
#ifndef WT_TUNE_ANALYSIS_H
#define WT_TUNE_ANALYSIS_H

#include "tune/fit.h"
#include "tune/plateau.h"

/* The first three minimize energy times the time to that power. */
typedef enum { WT_GOAL_ENERGY, WT_GOAL_EDP, WT_GOAL_ED2P, WT_GOAL_WITHIN, WT_GOAL_COUNT } wt_goal;

typedef struct {
    double value, low, high;
} wt_ranged;

/* Changes are fractions, against the default setting. */
typedef struct {
    wt_ranged setting, energy_change, time_change;
} wt_optimum;

/* What to expect at a setting that could be recommended. Energy includes the host's. */
typedef struct {
    double setting, energy_j, time_s;
    double cautious_time_s; /* no less than a straight line between the points gives */
} wt_choice;

typedef enum {
    WT_CLEAR,
    WT_AT_BOTTOM, /* energy is still falling at the lowest setting */
    WT_AT_TOP,
    WT_FLAT,     /* the saving is too small to matter */
    WT_UNSURE,   /* or may be none */
    WT_NO_TREND, /* neither power nor speed follows the setting */
    WT_NEVER_BOUND
} wt_verdict;

/* The settings that a device has, ascending; {0} if they are unknown. */
typedef struct {
    const double *values;
    size_t count;
} wt_settings;

/* Set `sweep` and `options`, perhaps `available`, and leave the rest 0. Free it whatever happens.
 */
typedef struct {
    wt_sweep *sweep;
    const wattle_tune_options *options;
    wt_settings available;

    wt_plateau plateau;
    size_t left_out;
    double default_setting;
    wt_choice *choices; /* ascending, over the swept range */
    size_t choice_count;
    wt_optimum best[WT_GOAL_COUNT]; /* with no limit on slowdown, the last is the first */
    wt_verdict verdict;

    wt_fit power;                   /* against the setting */
    wt_fit time;                    /* against the highest setting over the setting */
    double fit_optimum;             /* the least energy by those two alone */
    double moved[WT_TERM_COUNT][2]; /* that, with a term of power at each end of its interval */
} wt_analysis;

/* analysis.c. The first marks the plateau, and says whether enough points are left for the rest. */
bool wt_analysis_screen(wt_analysis *analysis);
/* Once screened: whether it has that many, and enough of them held for a curve. */
bool wt_analysis_has_points(const wt_analysis *analysis, size_t least);
/* With `explain`, the fits too. */
bool wt_analyse(wt_analysis *analysis, bool explain, wattle_error *error);
void wt_analysis_free(wt_analysis *analysis);
/* With the host's. */
double wt_point_energy_j(const wt_analysis *analysis, const wt_point *point);
/* Whether no other point is as fast and as frugal, and better in one. */
bool wt_is_pareto(const wt_analysis *analysis, const wt_point *point);

/* choices.c. Lists the settings, with nothing expected of them yet. */
bool wt_choices_list(wt_analysis *analysis, wattle_error *error);
/* At any setting in the swept range. */
wt_choice wt_choice_at(const wt_analysis *analysis, double setting);
/* The round number, or the clock of a GPU, nearest a setting. */
double wt_setting_near(const wt_sweep *sweep, wt_settings available, double setting);

/* optima.c. Fills in the choices, and the best of them. With `flat`, all are alike. */
bool wt_optima_find(wt_analysis *analysis, bool flat, gsl_rng *random, wattle_error *error);
/* That many posterior draws of the change in energy between two settings in the swept range. */
enum { WT_DRAWS = 400 };
bool wt_draw_energy_changes(const wt_analysis *analysis, double from, double to, gsl_rng *random,
                            double *changes, wattle_error *error);

/* explain.c */
bool wt_explain(wt_analysis *analysis, gsl_rng *random, wattle_error *error);
/* The point after a step up in power far larger than its neighbours'; NULL if there is none. */
const wt_point *wt_power_jump(const wt_analysis *analysis);

/* next.c. The setting most worth measuring next; NAN if there is none. It needs only the screening,
 * and is better after the analysis. */
double wt_next_setting(const wt_analysis *analysis);
/* Adds settings to a short sweep's, up to six in all, as a search would that learned nothing on the
 * way. Returns how many it put in `added`. */
enum { WT_ENOUGH_SETTINGS = 6 };
size_t wt_more_settings(const wt_sweep *sweep, wt_settings available, size_t total, double *added);

#endif
