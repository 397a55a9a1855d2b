/* One setting for all the workloads of a GPU type. */
#ifndef WT_TUNE_FLEET_H
#define WT_TUNE_FLEET_H

#include "tune/tuning.h"

typedef struct {
    const wt_analysis *analysis;
    size_t fleet; /* the same for sweeps of one GPU type and knob, with its other settings alike */
    double hours; /* at the default setting */
} wt_member;

/* Changes are against the default, for the same work. */
typedef struct {
    double setting, energy_change;
    double mean_time_change, worst_time_change;
    double cautious_slowdown; /* whichever of those is limited, from cautious times */
} wt_fleet_choice;

typedef struct {
    const wt_member *members;
    size_t count;
    const wt_analysis *finest; /* the member whose settings are chosen from */
    double low, high; /* the settings that all of them swept; low > high if there are none */
    double default_setting;
    wt_fleet_choice best;
    double energy_low, energy_high; /* around the best's change; NAN before wt_fleet_interval */
} wt_fleet;

/* A member for each analysis, in order of fleet. The caller frees them. */
wt_member *wt_fleet_members(const wt_tuning *tuning, wattle_error *error);
/* The fleet that starts at `members`, of which `left` remain. */
wt_fleet wt_fleet_solve(const wt_member *members, size_t left);
/* Of a fleet that has a best setting: the 95% interval of the change in energy there. */
bool wt_fleet_interval(wt_fleet *fleet, wattle_error *error);

/* At any setting from `low` to `high`. */
wt_fleet_choice wt_fleet_at(const wt_fleet *fleet, double setting);
/* Its least energy within another limit, which may be infinite. */
wt_fleet_choice wt_fleet_best(const wt_fleet *fleet, double max_slowdown);

/* For one member, against the fleet's default. */
void wt_member_changes(const wt_fleet *fleet, const wt_member *member, double setting,
                       double *energy_change, double *time_change);

/* fleet_plot.c. Its energy and time against the setting. `name` is of its GPU, or NULL. */
void wt_plot_fleet(const wt_fleet *fleet, const char *name, wattle_report *report);

#endif
