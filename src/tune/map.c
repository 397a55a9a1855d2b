/* The map of the optimal clock over baseline power and curvature, for work that scales with the
 * clock and a smooth join: sqrt(ft^2 + P0 / a2). docs/tune-method.md derives it. */
#include "tune/fleet.h"

#include "report/plot.h"

#include <math.h>
#include <stdlib.h>

enum { COLUMNS = 40, ROWS = 30, MOST_MAPS = 12, MOST_LABELLED = 8 };

typedef struct {
    double baseline_w, curvature, transition_mhz, top_mhz;
} place;

/* A workload is left off a map that misses its optimum by more than this. */
static const double MOST_MISS = 0.05;

static double optimum_at(place at) {
    return fmin(sqrt(pow(at.transition_mhz, 2) + at.baseline_w / at.curvature), at.top_mhz);
}

/* A fit's bend is folded into the curvature that gives the same power at its highest clock. */
static bool place_of(const wt_analysis *analysis, place *at) {
    const double *terms = analysis->power.terms;
    if (analysis->power.shape != WT_PIECEWISE) {
        return false;
    }
    double top_mhz = wt_highest_fitted(analysis->sweep);
    *at = (place){terms[WT_CONSTANT] + analysis->options->host_power_w,
                  terms[WT_CURVATURE] + terms[WT_BEND] / (top_mhz - terms[WT_KNOT]), terms[WT_KNOT],
                  top_mhz};
    return at->baseline_w > 0 && at->curvature > 0;
}

/* Whether a map with that transition and top clock gives the optimum that the report does. Work
 * that is bound by memory is best far below it. */
static bool agrees(const wt_analysis *analysis, place at, place map) {
    double best = analysis->best[WT_GOAL_ENERGY].setting.value;
    double mhz = optimum_at((place){at.baseline_w, at.curvature, map.transition_mhz, map.top_mhz});
    return analysis->verdict < WT_NO_TREND && fabs(mhz / best - 1) <= MOST_MISS;
}

/* The mean transition and the top clock of the workloads that a map of their own would suit. */
static place typical_of(const wt_member *members, size_t count) {
    place typical = {0};
    size_t suited = 0;
    for (size_t i = 0; i < count; i++) {
        place at;
        if (place_of(members[i].analysis, &at) && agrees(members[i].analysis, at, at)) {
            typical.transition_mhz +=
                (at.transition_mhz - typical.transition_mhz) / (double)++suited;
            typical.top_mhz = fmax(typical.top_mhz, at.top_mhz);
        }
    }
    return typical;
}

static void paint(wt_plot *plot, place typical, place least, place most) {
    double values[ROWS * COLUMNS];
    wt_heat_map map = {.z = WT_AXIS("Least energy, if compute-bound", WT_MEGAHERTZ),
                       .columns = COLUMNS,
                       .rows = ROWS,
                       .from_x = 0,
                       .to_x = 3 * most.baseline_w,
                       .from_y = least.curvature / 10,
                       .to_y = 3 * most.curvature,
                       .values = values};
    for (int row = 0; row < ROWS; row++) {
        double curvature = map.from_y * pow(map.to_y / map.from_y, (double)row / (ROWS - 1));
        for (int column = 0; column < COLUMNS; column++) {
            double baseline_w = map.to_x * column / (COLUMNS - 1);
            values[row * COLUMNS + column] =
                optimum_at((place){baseline_w, curvature, typical.transition_mhz, typical.top_mhz});
        }
    }
    wt_plot_heat_map(plot, &map);
}

static bool plot_map(const wt_tuning *tuning, const wt_member *members, size_t count,
                     wattle_report *report) {
    place least = {.curvature = INFINITY};
    place most = {0};
    place typical = typical_of(members, count);
    place at;
    size_t placed = 0;
    for (size_t i = 0; i < count; i++) {
        if (place_of(members[i].analysis, &at) && agrees(members[i].analysis, at, typical)) {
            least.curvature = fmin(least.curvature, at.curvature);
            most.curvature = fmax(most.curvature, at.curvature);
            most.baseline_w = fmax(most.baseline_w, at.baseline_w);
            placed++;
        }
    }
    if (placed == 0) {
        return false;
    }
    const char *gpu =
        wt_sweep_label(&tuning->sweeps, wt_tuning_row(tuning, members->analysis), "gpu");
    wt_plot_options options = {
        .caption = "For work that scales with the clock, power that bends smoothly at the "
                   "transition, and no limit on slowdown. Workloads whose best clock it "
                   "misses, such as those bound by memory, are left off. More baseline power, such "
                   "as the rest of the node's, moves a "
                   "workload to the right and its optimum up.",
        .x = WT_AXIS("Baseline power", WT_WATTS),
        .y = {.label = "Quadratic coefficient (W/MHz²)", .log = true}};
    wt_plot *plot =
        wt_report_plot(report, &options, "Optimal clock%s%s, with a transition at %.0f MHz",
                       gpu ? ": " : "", gpu ? gpu : "", typical.transition_mhz);
    paint(plot, typical, least, most);
    wt_series *series =
        wt_plot_series(plot, placed > MOST_LABELLED ? WT_SERIES_POINTS : WT_SERIES_HIGHLIGHT, NULL);
    for (size_t i = 0; i < count; i++) {
        if (place_of(members[i].analysis, &at) && agrees(members[i].analysis, at, typical)) {
            wt_series_add(series, at.baseline_w, at.curvature);
            wt_series_label(series, "%s", members[i].analysis->sweep->name.data);
        }
    }
    return true;
}

void wt_plot_maps(const wt_tuning *tuning, wattle_report *report) {
    wt_member *members = wt_fleet_members(tuning, NULL);
    report->failed |= !members;
    size_t maps = 0;
    for (size_t start = 0, end = 0; members && start < tuning->count && maps < MOST_MAPS;
         start = end) {
        while (end < tuning->count && members[end].fleet == members[start].fleet) {
            end++;
        }
        maps += plot_map(tuning, members + start, end - start, report);
    }
    free(members);
}
