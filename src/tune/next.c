/* Which setting to measure next: for a live search, and for advice on a table. */
#include "tune/analysis.h"

#include <math.h>
#include <string.h>

/* Optima lie between half and four fifths of the highest clock that holds. */
static const double STEP_DOWN = 0.78;
/* Closer than this, as a share of the setting, a new point would only repeat an old one. */
static const double APART = 0.025;

/* The setting nearest `wanted`, or NAN if that is as good as measured. */
static double if_new(const wt_analysis *analysis, double wanted) {
    const wt_sweep *sweep = analysis->sweep;
    double setting = wt_setting_near(sweep, analysis->available, wanted);
    for (size_t i = 0; i < sweep->count; i++) {
        if (fabs(sweep->points[i].setting - setting) <= APART * setting) {
            return NAN;
        }
    }
    return setting;
}

/* What a point's setting came to: the clock that ran, or the power that was drawn. */
static double in_effect(const wt_sweep *sweep, const wt_point *point) {
    double actual =
        sweep->knob == WATTLE_KNOB_CAP ? point->power_w / sweep->devices : point->actual_mhz;
    return fmin(point->setting, actual);
}

static double below_all(const wt_analysis *analysis) {
    return if_new(analysis, STEP_DOWN * in_effect(analysis->sweep, analysis->sweep->points));
}

/* The middle of the widest gap that reaches into a range, of those below the plateau. */
static double in_widest_gap(const wt_analysis *analysis, double low, double high) {
    const wt_sweep *sweep = analysis->sweep;
    double widest = 0;
    double best = NAN;
    for (size_t i = 1; i < sweep->count && i <= analysis->plateau.first; i++) {
        double from = sweep->points[i - 1].setting;
        double to =
            (i == analysis->plateau.first ? analysis->plateau.level : sweep->points[i]).setting;
        double middle = if_new(analysis, (from + to) / 2);
        if (to >= low && from <= high && to - from > widest && !isnan(middle)) {
            widest = to - from;
            best = middle;
        }
    }
    return best;
}

double wt_next_setting(const wt_analysis *analysis) {
    const wt_sweep *sweep = analysis->sweep;
    if (!analysis->choices || analysis->verdict == WT_NO_TREND ||
        analysis->verdict == WT_NEVER_BOUND) {
        bool wide = sweep->points[0].setting < 0.5 * sweep->points[sweep->count - 1].setting &&
                    analysis->plateau.first > 1;
        double gap = in_widest_gap(analysis, 0, INFINITY);
        return wide ? wt_first_known(gap, below_all(analysis))
                    : wt_first_known(below_all(analysis), gap);
    }
    const wt_ranged *best = &analysis->best[WT_GOAL_WITHIN].setting;
    bool at_bottom = best->value <= (1 + APART) * sweep->points[0].setting;
    double next =
        wt_first_known(at_bottom ? below_all(analysis) : NAN, if_new(analysis, best->value));
    next = wt_first_known(
        next, in_widest_gap(analysis, (1 - APART) * best->value, (1 + APART) * best->value));
    return wt_first_known(next, in_widest_gap(analysis, best->low, best->high));
}

size_t wt_more_settings(const wt_sweep *sweep, wt_settings available, size_t total, double *added) {
    wt_point points[WT_ENOUGH_SETTINGS];
    wt_sweep longer = *sweep;
    memcpy(points, sweep->points, sweep->count * sizeof *points);
    longer.points = points;
    size_t count = 0;
    while (longer.count < total) {
        double next = wt_next_setting(&(wt_analysis){
            .sweep = &longer, .available = available, .plateau = {.first = longer.count}});
        if (isnan(next)) {
            break;
        }
        size_t i = longer.count++;
        for (; i > 0 && points[i - 1].setting > next; i--) {
            points[i] = points[i - 1];
        }
        points[i] = (wt_point){.setting = next, .power_w = NAN, .actual_mhz = NAN};
        added[count++] = next;
    }
    return count;
}
