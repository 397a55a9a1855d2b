/* What to say when a sweep does not settle the question, and what to measure next. */
#include "tune/tuning.h"

#include <math.h>

bool wt_too_few(const wt_analysis *analysis, wattle_error *error) {
    const wt_sweep *sweep = analysis->sweep;
    const char *noun = wt_knob(sweep->knob)->noun;
    if (sweep->count >= WT_LEAST_SETTINGS) {
        wt_error_set(
            error, WATTLE_BAD_INPUT,
            "%.300s: the cap or heat overruled %zu of the %zu clocks, which leaves too few",
            sweep->name.data, analysis->left_out, sweep->count);
        double held = fmin(sweep->points[0].setting, sweep->points[0].actual_mhz);
        return wt_remedy(error, "measure clocks below %s next, or raise the cap",
                         wt_setting_text(sweep->knob, round(held)).text);
    }
    if (sweep->count == 1 && sweep->unnamed_clocks) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "%.300s: the runs are at different clocks, but no column gives the setting",
                     sweep->name.data);
        return wt_remedy(error, "%s", WT_NAME_THE_CLOCK);
    }
    if (sweep->count == 1) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%.300s: there is only one %s, %s", sweep->name.data,
                     noun, wt_setting_text(sweep->knob, sweep->points[0].setting).text);
    } else {
        wt_error_set(error, WATTLE_BAD_INPUT, "%.300s: %zu %ss are too few points for a curve",
                     sweep->name.data, sweep->count, noun);
    }
    wt_text wanted = {0};
    double added[WT_ENOUGH_SETTINGS];
    size_t count = wt_more_settings(sweep, analysis->available, WT_ENOUGH_SETTINGS, added);
    for (size_t i = 0; i < count; i++) {
        wt_text_printf(&wanted, "%s%s", i ? ", " : ": ",
                       wt_setting_text(sweep->knob, added[i]).text);
    }
    wt_error_set_remedy(
        error,
        "it takes at least %d, and six do well, the default among them; measure more %ss next%s",
        WT_LEAST_SETTINGS, noun, wt_text_string(&wanted));
    wt_text_free(&wanted);
    return false;
}

static const struct {
    const char *name, *remark;
} verdicts[] = {
    [WT_CLEAR] = {"clear", ""},
    [WT_AT_BOTTOM] = {"lowest", "at the lower edge"},
    [WT_AT_TOP] = {"highest", "at the upper edge"},
    [WT_FLAT] = {"flat", "too flat to matter"},
    [WT_UNSURE] = {"unsure", "within the noise"},
    [WT_NO_TREND] = {"no_trend", "no trend"},
    [WT_NEVER_BOUND] = {"never_bound", "no cap bound"},
};

const char *wt_verdict_name(wt_verdict verdict) {
    return verdicts[verdict].name;
}

const char *wt_verdict_remark(wt_verdict verdict) {
    return verdicts[verdict].remark;
}

static void suggest_next(const wt_analysis *analysis, const char *purpose, wt_text *advice) {
    double next = wt_next_setting(analysis);
    if (!isnan(next)) {
        wt_text_printf(advice, "%sMeasure %s next%s.", advice->length ? " " : "",
                       wt_setting_text(analysis->sweep->knob, next).text, purpose);
    }
}

void wt_verdict_advice(const wt_analysis *analysis, wt_text *advice) {
    const wt_sweep *sweep = analysis->sweep;
    const char *noun = wt_knob(sweep->knob)->noun;
    const wt_ranged *best = &analysis->best[WT_GOAL_WITHIN].setting;
    switch (analysis->verdict) {
    case WT_CLEAR:
        if (sweep->count < WT_ENOUGH_SETTINGS || best->high - best->low > 0.15 * best->value) {
            suggest_next(analysis, ", to narrow that", advice);
        }
        break;
    case WT_AT_BOTTOM:
        wt_text_printf(advice,
                       "The least energy is at the edge of the sweep: a lower %s may save "
                       "more.",
                       noun);
        suggest_next(analysis, ", if the device goes that low", advice);
        break;
    case WT_AT_TOP:
        wt_text_printf(advice,
                       "The least energy is at the edge of the sweep, its highest %s. "
                       "Measure higher ones next, if the device has any.",
                       noun);
        break;
    case WT_FLAT:
        wt_text_printf(advice, "The curve is too flat there to matter: no %s saves even 2%%.",
                       noun);
        break;
    case WT_UNSURE:
        wt_text_printf(advice,
                       "That saving is within the noise. Measure each %s three times "
                       "next, or with longer runs.",
                       noun);
        break;
    case WT_NO_TREND:
        wt_text_printf(advice,
                       "Neither power nor speed follows the %s: the differences are noise, "
                       "with no trend. Check that the setting takes effect and that the "
                       "workload keeps the device busy; then measure a wider range, with "
                       "repeats or longer runs.",
                       noun);
        break;
    case WT_NEVER_BOUND:
        wt_text_printf(
            advice,
            "No cap bound: the workload draws about %s, and the differences are "
            "noise. Measure caps below that next, or sweep the clock.",
            wt_quantity(analysis->plateau.level.power_w / sweep->devices, WT_WATTS).text);
        break;
    }
}

/* Even memory-bound work slows by more than this over such a range of clocks. */
static bool has_fixed_time(const wt_sweep *sweep) {
    const wt_point *last = &sweep->points[sweep->count - 1];
    bool fixed = sweep->knob == WATTLE_KNOB_CLOCK && !sweep->by_throughput && !sweep->predicted &&
                 last->setting > 1.5 * sweep->points->setting;
    for (const wt_point *point = sweep->points; fixed && point < last; point++) {
        fixed = fabs(point->time_s / last->time_s - 1) < 0.01;
    }
    return fixed;
}

void wt_raise_doubts(const wt_analysis *analysis, wattle_report *report) {
    const wt_sweep *sweep = analysis->sweep;
    if (sweep->predicted) {
        wt_report_warn(report, "these are predictions, and the intervals leave out their error; "
                               "confirm the setting on the device with tune --live");
    }
    if (analysis->verdict != WT_NO_TREND && has_fixed_time(sweep)) {
        wt_report_warn(report,
                       "%s: the time is the same at every clock; if each run was stopped after a "
                       "fixed time, the savings are wrong: give the work's rate as throughput",
                       sweep->name.data);
    }
    for (const wt_point *point = sweep->points; point < sweep->points + sweep->count; point++) {
        double spread = point->energy_error * sqrt((double)point->repeats);
        if (spread > 0.25) {
            wt_report_warn(report,
                           "%s: the %zu rows at %s differ in energy by about %s; if they are not "
                           "repeats, --by names the columns that tell them apart",
                           sweep->name.data, point->repeats,
                           wt_setting_text(sweep->knob, point->setting).text,
                           wt_percent(expm1(spread)).text);
            break;
        }
    }
}
