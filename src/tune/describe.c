/* One sweep, for people. */
#include "tune/tuning.h"

#include <math.h>
#include <stdio.h>

/* The text lists the points of a sweep up to this long; a page always does. */
enum { MOST_LISTED = 24 };

wt_short_text wt_change_text(double fraction) {
    wt_short_text result = {"0%"};
    if (!(fabs(fraction) < 0.0005)) {
        snprintf(result.text, sizeof result.text, "%s%.32s", fraction > 0 ? "+" : "",
                 wt_percent(fraction).text);
    }
    return result;
}

static void answer(const wt_analysis *analysis, wt_block_kind kind, wattle_report *report) {
    const wt_sweep *sweep = analysis->sweep;
    const wattle_tune_options *options = analysis->options;
    const wt_optimum *best = &analysis->best[WT_GOAL_WITHIN];
    const char *noun = wt_knob(sweep->knob)->noun;
    wt_short_text base = wt_setting_text(sweep->knob, analysis->default_setting);
    char limit[96] = "";
    if (options->limit_slowdown) {
        snprintf(limit, sizeof limit, " within a slowdown of %s",
                 wt_percent(options->max_slowdown).text);
    }
    if (best->setting.value == analysis->default_setting) {
        wt_report_say(report, kind, "Keep the %s at %s: no other is seen to save energy%s.", noun,
                      base.text, limit);
        return;
    }
    wt_report_say(
        report, kind, "A %s of %s %s %s of the %senergy (95%%: %s to %s), and takes %s %s than %s.",
        noun, wt_setting_text(sweep->knob, best->setting.value).text,
        sweep->predicted ? "is predicted to save" : "saves",
        wt_percent(-best->energy_change.value).text, options->host_power_w > 0 ? "node's " : "",
        wt_percent(-best->energy_change.high).text, wt_percent(-best->energy_change.low).text,
        wt_percent(fabs(best->time_change.value)).text,
        best->time_change.value < 0 ? "less time" : "longer", base.text);
    if (best->setting.low < best->setting.high) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "The best %s%s lies between %s and %s (95%%).",
                      noun, limit, wt_number_text(best->setting.low, 6).text,
                      wt_setting_text(sweep->knob, best->setting.high).text);
    } else if (*limit) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "That is the best %s%s.", noun, limit);
    }
}

static void list_optima(const wt_analysis *analysis, wattle_report *report) {
    static const char *const goals[] = {"least energy", "least EDP", "least ED²P"};
    wattle_knob knob = analysis->sweep->knob;
    wt_report_grid(report, "Goal|Setting|95%|Energy|Time");
    for (wt_goal goal = 0; goal < WT_GOAL_WITHIN; goal++) {
        const wt_optimum *best = &analysis->best[goal];
        wt_report_cell(report, "%s", goals[goal]);
        wt_report_cell(report, "%s", wt_setting_text(knob, best->setting.value).text);
        wt_report_cell(report, "%s to %s", wt_number_text(best->setting.low, 6).text,
                       wt_number_text(best->setting.high, 6).text);
        wt_report_cell(report, "%s", wt_change_text(best->energy_change.value).text);
        wt_report_cell(report, "%s", wt_change_text(best->time_change.value).text);
    }
    wt_trade trades[WT_MOST_TRADES];
    size_t count = wt_trades(analysis, trades);
    for (const wt_trade *trade = trades; trade < trades + count; trade++) {
        wt_report_cell(report, "at most %.0f%% slower", 100 * trade->max_slowdown);
        wt_report_cell(report, "%s", wt_setting_text(knob, trade->setting).text);
        wt_report_cell(report, "%s", "");
        wt_report_cell(report, "%s", wt_change_text(trade->energy_change).text);
        wt_report_cell(report, "%s", wt_change_text(trade->time_change).text);
    }
}

static void change_cell(double fraction, double error, wattle_report *report) {
    if (isnan(error)) {
        wt_report_cell(report, "%s", wt_change_text(fraction).text);
    } else {
        wt_report_cell(report, "%s ± %s", wt_change_text(fraction).text,
                       wt_percent(error * (1 + fraction)).text);
    }
}

static void remark_cell(const wt_analysis *analysis, const wt_point *point, wattle_report *report) {
    if (!point->left_out) {
        wt_report_cell(report, "%s", wt_is_pareto(analysis, point) ? "Pareto" : "");
    } else if (analysis->sweep->knob == WATTLE_KNOB_CAP) {
        wt_report_cell(report, "did not bind");
    } else {
        wt_report_cell(report, "%s", wt_overruled_text(point).text);
    }
}

static void list_points(const wt_analysis *analysis, wattle_report *report) {
    const wt_sweep *sweep = analysis->sweep;
    wt_choice base = wt_choice_at(analysis, analysis->default_setting);
    bool repeated = false;
    for (const wt_point *point = sweep->points; point < sweep->points + sweep->count; point++) {
        repeated |= point->repeats > 1;
        if (point->setting == base.setting) {
            base.energy_j = wt_point_energy_j(analysis, point);
            base.time_s = point->time_s;
        }
    }
    bool was_pages_only = report->pages_only;
    report->pages_only |= sweep->count > MOST_LISTED && !analysis->options->details;
    wt_report_say(report, WT_BLOCK_HEADING, "As %s%s", sweep->predicted ? "predicted" : "measured",
                  repeated ? " (± is the 95% interval of the repeats' mean)" : "");
    wt_report_grid(report, "Setting|Power|Energy|Time|");
    for (const wt_point *point = sweep->points; point < sweep->points + sweep->count; point++) {
        wt_report_cell(report, "%s", wt_setting_text(sweep->knob, point->setting).text);
        wt_report_cell(report, "%s", wt_quantity(point->power_w, WT_WATTS).text);
        change_cell(wt_point_energy_j(analysis, point) / base.energy_j - 1,
                    wt_point_margin(point, point->energy_error), report);
        change_cell(point->time_s / base.time_s - 1, wt_point_margin(point, point->time_error),
                    report);
        remark_cell(analysis, point, report);
    }
    report->pages_only = was_pages_only;
}

void wt_describe_sweep(const wt_analysis *analysis, bool first, wattle_report *report) {
    if (!first) {
        wt_report_say(report, WT_BLOCK_HEADING, "%s", analysis->sweep->name.data);
    }
    answer(analysis, first ? WT_BLOCK_ANSWER : WT_BLOCK_SENTENCE, report);
    wt_text advice = {0};
    wt_verdict_advice(analysis, &advice);
    if (advice.length) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "%s", advice.data);
    }
    report->failed |= advice.failed;
    wt_text_free(&advice);
    if (analysis->verdict < WT_NO_TREND) {
        list_optima(analysis, report);
        wt_describe_fit(analysis, report);
    }
    wt_plot_sweep(analysis, report);
    list_points(analysis, report);
}
