/* What each setting would save a fleet, and cost it. */
#include "tune/fleet.h"

#include "report/plot.h"

#include <math.h>

/* Settings far slower than the least energy would flatten the rest. */
static double lowest_shown(const wt_fleet *fleet) {
    wt_fleet_choice least = wt_fleet_best(fleet, INFINITY);
    double slowest = fmax(0.5, 1.5 * least.worst_time_change);
    for (size_t i = 0; i < fleet->finest->choice_count; i++) {
        double setting = fleet->finest->choices[i].setting;
        if (setting >= fleet->low && wt_fleet_at(fleet, setting).worst_time_change <= slowest) {
            return fmin(setting, fleet->best.setting);
        }
    }
    return fleet->low;
}

void wt_plot_fleet(const wt_fleet *fleet, const char *name, wattle_report *report) {
    const wattle_tune_options *options = fleet->finest->options;
    wattle_knob knob = fleet->finest->sweep->knob;
    wt_plot_options look = {
        .caption = "For the same work, with each workload weighed by its hours. Settings far "
                   "slower than the least energy are not shown.",
        .x = WT_AXIS(wt_knob(knob)->title, wt_knob(knob)->unit),
        .y = {.label = "Change from the default", .percent = true}};
    wt_plot *plot = wt_report_plot(report, &look, "Fleet energy and time%s%s", name ? ": " : "",
                                   name ? name : "");
    wt_series *energy = wt_plot_series(plot, WT_SERIES_LINE,
                                       options->host_power_w > 0 ? "energy, with the host's"
                                                                 : "energy, without the host's");
    bool several = fleet->count > 1;
    wt_series *mean = wt_plot_series(plot, WT_SERIES_LINE, several ? "mean time" : "time");
    wt_series *worst = several ? wt_plot_series(plot, WT_SERIES_LINE, "worst time") : NULL;
    double from = lowest_shown(fleet);
    for (size_t i = 0; i < fleet->finest->choice_count; i++) {
        double setting = fleet->finest->choices[i].setting;
        if (setting >= from && setting <= fleet->high) {
            wt_fleet_choice total = wt_fleet_at(fleet, setting);
            wt_series_add(energy, setting, total.energy_change);
            wt_series_add(mean, setting, total.mean_time_change);
            wt_series_add(worst, setting, total.worst_time_change);
        }
    }
    if (options->limit_slowdown) {
        wt_plot_mark_y(plot, options->max_slowdown, "limit");
    }
    wt_plot_mark_x(plot, fleet->best.setting, NULL);
    wt_series *answer = wt_plot_series(plot, WT_SERIES_HIGHLIGHT, NULL);
    wt_series_add(answer, fleet->best.setting, fleet->best.energy_change);
    wt_series_label(answer, "%s: %s", wt_setting_text(knob, fleet->best.setting).text,
                    wt_change_text(fleet->best.energy_change).text);
}
