/* Several sweeps, a line each. */
#include "tune/tuning.h"

#include <math.h>

static void answer(const wt_tuning *tuning, wt_block_kind kind, wattle_report *report) {
    double saved[] = {INFINITY, -INFINITY};
    double added[] = {INFINITY, -INFINITY};
    for (size_t i = 0; i < tuning->count; i++) {
        const wt_optimum *best = &tuning->analyses[i].best[WT_GOAL_WITHIN];
        saved[0] = fmin(saved[0], fabs(best->energy_change.value));
        saved[1] = fmax(saved[1], fabs(best->energy_change.value));
        added[0] = fmin(added[0], best->time_change.value);
        added[1] = fmax(added[1], best->time_change.value);
    }
    wt_report_say(report, kind,
                  "Over %zu sweeps, the best setting%s saves %s to %s of the %senergy, and changes "
                  "the time by %s to %s.",
                  tuning->count, tuning->options->limit_slowdown ? " within the slowdown" : "",
                  saved[0] ? wt_percent(saved[0]).text : "0%",
                  saved[1] ? wt_percent(saved[1]).text : "0%",
                  tuning->options->host_power_w > 0 ? "node's " : "", wt_change_text(added[0]).text,
                  wt_change_text(added[1]).text);
}

static void add_line(const wt_analysis *analysis, wattle_report *report) {
    const wt_sweep *sweep = analysis->sweep;
    const wt_optimum *best = &analysis->best[WT_GOAL_WITHIN];
    wt_report_cell(report, "%s", sweep->name.data);
    wt_report_cell(report, "%s", wt_setting_text(sweep->knob, analysis->default_setting).text);
    wt_report_cell(report, "%s", wt_setting_text(sweep->knob, best->setting.value).text);
    wt_report_cell(report, "%s to %s", wt_number_text(best->setting.low, 6).text,
                   wt_number_text(best->setting.high, 6).text);
    wt_report_cell(report, "%s", wt_change_text(best->energy_change.value).text);
    wt_report_cell(report, "%s", wt_change_text(best->time_change.value).text);
    wt_report_cell(report, "%s",
                   wt_setting_text(sweep->knob, analysis->best[WT_GOAL_EDP].setting.value).text);
    if (analysis->verdict == WT_CLEAR && analysis->plateau.level.repeats) {
        wt_report_cell(report, "%s %s",
                       sweep->knob == WATTLE_KNOB_CAP ? "draws at most" : "capped at",
                       wt_quantity(analysis->plateau.level.power_w, WT_WATTS).text);
    } else {
        wt_report_cell(report, "%s", wt_verdict_remark(analysis->verdict));
    }
}

void wt_summarize_sweeps(const wt_tuning *tuning, bool first, wattle_report *report) {
    answer(tuning, first ? WT_BLOCK_ANSWER : WT_BLOCK_NOTE, report);
    wt_report_grid(report, "Sweep|Default|Best|95%|Energy|Time|Least EDP|");
    size_t open = 0;
    for (size_t i = 0; i < tuning->count; i++) {
        wt_verdict verdict = tuning->analyses[i].verdict;
        add_line(&tuning->analyses[i], report);
        open += verdict == WT_AT_BOTTOM || verdict >= WT_UNSURE;
    }
    if (open && !tuning->options->details) {
        wt_report_say(report, WT_BLOCK_NOTE,
                      "%zu of these need%s more data; --details says what to measure next.", open,
                      open == 1 ? "s" : "");
    }
}
