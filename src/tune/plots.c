/* The plots of one sweep. */
#include "tune/tuning.h"

#include "report/plot.h"

#include <math.h>

enum { CURVE_STEPS = 80, ISO_LINES = 5 };

static wt_plot *start(const wt_sweep *sweep, wt_plot_options options, const char *title,
                      wattle_report *report) {
    if (!options.x.label) {
        options.x = (wt_axis)WT_AXIS(wt_knob(sweep->knob)->title, wt_knob(sweep->knob)->unit);
    }
    return wt_report_plot(report, &options, "%s: %s", title, sweep->name.data);
}

/* Where a plot's points go, by whether the fit used them. */
typedef struct {
    wt_series *kinds[2];
} dots;

static dots dots_of(const wt_analysis *analysis, wt_plot *plot) {
    const wt_sweep *sweep = analysis->sweep;
    dots result = {
        {wt_plot_series(plot, WT_SERIES_POINTS, sweep->predicted ? "predicted" : "measured")}};
    if (analysis->left_out) {
        result.kinds[1] = wt_plot_series(
            plot, WT_SERIES_EXCLUDED, sweep->knob == WATTLE_KNOB_CAP ? "did not bind" : "capped");
    }
    return result;
}

static wt_series *add_dot(dots to, const wt_point *point, double x, double y, double error) {
    double margin = wt_point_margin(point, error);
    wt_series_add_range(to.kinds[point->left_out], x, y, y * exp(-margin), y * exp(margin));
    return to.kinds[point->left_out];
}

static void plot_power(const wt_analysis *analysis, wattle_report *report) {
    const wt_sweep *sweep = analysis->sweep;
    const wt_fit *fit = &analysis->power;
    wt_plot *plot =
        start(sweep, (wt_plot_options){.y = WT_AXIS("Power", WT_WATTS)}, "Power", report);
    dots series = dots_of(analysis, plot);
    for (const wt_point *point = sweep->points; point < sweep->points + sweep->count; point++) {
        add_dot(series, point, point->setting, point->power_w, point->power_error);
    }
    wt_series *line = wt_plot_series(plot, WT_SERIES_LINE, "fit");
    double to = wt_highest_fitted(sweep);
    for (size_t i = 0; i < analysis->choice_count && analysis->choices[i].setting <= to; i++) {
        double setting = analysis->choices[i].setting;
        wt_series_add(line, setting, wt_hinge(fit->terms, setting));
    }
    if (wt_fit_has(fit, WT_KNOT)) {
        wt_plot_span(plot, fit->low[WT_KNOT], fit->high[WT_KNOT], NULL);
        wt_plot_mark_x(plot, fit->terms[WT_KNOT], "transition");
    }
}

/* Optima that coincide share a label. */
static void mark_optima(const wt_analysis *analysis, bool on_front, wt_plot *plot) {
    static const char *const names[] = {"energy", "EDP", "ED²P", "energy within the slowdown"};
    wt_series *series = wt_plot_series(plot, WT_SERIES_HIGHLIGHT, NULL);
    for (wt_goal goal = 0; goal < WT_GOAL_COUNT && analysis->verdict < WT_NO_TREND; goal++) {
        const wt_optimum *best = &analysis->best[goal];
        bool shown = false;
        for (wt_goal earlier = 0; earlier < goal; earlier++) {
            shown |= analysis->best[earlier].setting.value == best->setting.value;
        }
        if (shown) {
            continue;
        }
        double energy = 1 + best->energy_change.value;
        wt_series_add(series, on_front ? 1 + best->time_change.value : best->setting.value,
                      on_front ? energy : 1 / energy);
        wt_series_label(series, "least %s: %s", names[goal],
                        wt_setting_text(analysis->sweep->knob, best->setting.value).text);
    }
}

static void plot_efficiency(const wt_analysis *analysis, wt_choice base, wattle_report *report) {
    const wt_sweep *sweep = analysis->sweep;
    wt_plot *plot = start(
        sweep,
        (wt_plot_options){.y = {.label = "Work for each joule, of the default's", .percent = true}},
        "Efficiency", report);
    dots series = dots_of(analysis, plot);
    for (const wt_point *point = sweep->points; point < sweep->points + sweep->count; point++) {
        add_dot(series, point, point->setting, base.energy_j / wt_point_energy_j(analysis, point),
                point->energy_error);
    }
    wt_series *line = wt_plot_series(plot, WT_SERIES_LINE, "expected");
    for (size_t i = 0; i < analysis->choice_count; i++) {
        const wt_choice *choice = &analysis->choices[i];
        wt_series_add(line, choice->setting, base.energy_j / choice->energy_j);
    }
    mark_optima(analysis, false, plot);
}

/* Lines of equal energy times time, from the least, a fifth apart. */
static void add_iso_lines(const wt_analysis *analysis, double from, double to, wt_plot *plot) {
    const wt_optimum *best = &analysis->best[WT_GOAL_EDP];
    double least = (1 + best->energy_change.value) * (1 + best->time_change.value);
    for (int i = 0; i < ISO_LINES; i++) {
        wt_text name = {0};
        wt_text_printf(&name, i ? "EDP +%d%%" : "least EDP", 20 * i);
        wt_series *line = wt_plot_series(plot, WT_SERIES_GUIDE, name.data);
        wt_text_free(&name);
        for (int step = 0; step <= CURVE_STEPS; step++) {
            double time = from + (to - from) * step / CURVE_STEPS;
            wt_series_add(line, time, least * (1 + 0.2 * i) / time);
        }
    }
}

/* Points far slower than the least energy would squeeze the front into a corner. */
static void plot_front(const wt_analysis *analysis, wt_choice base, wattle_report *report) {
    const wt_sweep *sweep = analysis->sweep;
    wt_plot *plot = start(
        sweep,
        (wt_plot_options){.caption = "Along a grey line, energy times time is constant. Settings "
                                     "far slower than the front are not shown.",
                          .x = {.label = "Time, of the default's", .percent = true},
                          .y = {.label = "Energy, of the default's", .percent = true}},
        "Pareto front", report);
    double slowest = 1.4 * fmax(1, 1 + analysis->best[WT_GOAL_ENERGY].time_change.value);
    double fastest = 1;
    dots series = dots_of(analysis, plot);
    wt_series *front = wt_plot_series(plot, WT_SERIES_LINE, "Pareto front");
    for (size_t i = sweep->count; i-- > 0;) {
        const wt_point *point = &sweep->points[i];
        double time = point->time_s / base.time_s;
        double energy = wt_point_energy_j(analysis, point) / base.energy_j;
        bool on_front = wt_is_pareto(analysis, point);
        if (on_front) {
            wt_series_add(front, time, energy);
        }
        if (on_front || time <= slowest) {
            wt_series_label(add_dot(series, point, time, energy, point->energy_error), "%s",
                            wt_setting_text(sweep->knob, point->setting).text);
        }
        fastest = fmin(fastest, time);
    }
    add_iso_lines(analysis, 0.9 * fastest, 1.1 * slowest, plot);
    mark_optima(analysis, true, plot);
}

void wt_plot_sweep(const wt_analysis *analysis, wattle_report *report) {
    wt_choice base = wt_choice_at(analysis, analysis->default_setting);
    plot_power(analysis, report);
    plot_efficiency(analysis, base, report);
    plot_front(analysis, base, report);
}
