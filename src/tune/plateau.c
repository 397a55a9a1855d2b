#include "tune/plateau.h"

#include <math.h>

bool wt_clock_overruled(const wt_point *point) {
    /* Drivers round a clock to a step of up to 15 MHz. */
    return point->actual_mhz < 0.985 * point->setting - 7.5 ||
           point->throttled >= WT_THROTTLED_SHARE;
}

wt_short_text wt_overruled_text(const wt_point *point) {
    wt_short_text result = {"cap-limited"};
    if (!isnan(point->actual_mhz)) {
        snprintf(result.text, sizeof result.text, "cap-limited at %.0f MHz", point->actual_mhz);
    }
    return result;
}

/* The relative change in power, and in speed, for each relative change in the setting. */
static double power_gain(const wt_point *from, const wt_point *to) {
    return log(to->power_w / from->power_w) / log(to->setting / from->setting);
}

static double speed_gain(const wt_point *from, const wt_point *to) {
    return log(from->time_s / to->time_s) / log(to->setting / from->setting);
}

/* The point some way below another: far enough for noise not to set the slope between them. */
static const wt_point *well_below(const wt_point *points, size_t index) {
    size_t below = index - 1;
    while (below > 0 && points[below].setting > 0.92 * points[index].setting) {
        below--;
    }
    return &points[below];
}

/* Two or more points within 2% of the peak, over 3% of the clock. A gentle line has those too, so
 * power must also have been rising three times as fast before them. */
static size_t level_from(const wt_sweep *sweep) {
    const wt_point *points = sweep->points;
    const wt_point *last = &points[sweep->count - 1];
    double peak_w = 0;
    for (size_t i = 0; i < sweep->count; i++) {
        peak_w = fmax(peak_w, points[i].power_w);
    }
    size_t first = sweep->count;
    while (first > 0 && points[first - 1].power_w >= 0.98 * peak_w) {
        first--;
    }
    if (first == 0 || first + 2 > sweep->count || points[first].setting > 0.97 * last->setting) {
        return sweep->count;
    }
    double before = power_gain(well_below(points, first), &points[first]);
    bool level = before > 0.3 && power_gain(&points[first], last) < before / 3 &&
                 speed_gain(&points[first], last) < 0.3;
    return level ? first : sweep->count;
}

/* A sparse sweep may have one point on its plateau. That shows only as a last gap in which speed
 * and power both stop rising, and matters only if the least energy is at that gap's start: a curve
 * across it would then hide the climb. */
static bool stalls(const wt_sweep *sweep) {
    if (sweep->count < 3) {
        return false;
    }
    const wt_point *start = &sweep->points[sweep->count - 2];
    for (size_t i = 0; i < sweep->count; i++) {
        if (sweep->points[i].power_w * sweep->points[i].time_s < start->power_w * start->time_s) {
            return false;
        }
    }
    double speed_before = speed_gain(start - 1, start);
    return start[1].setting > 1.1 * start->setting && speed_before > 0.5 &&
           speed_gain(start, start + 1) < speed_before / 2 &&
           power_gain(start, start + 1) < 1.25 * power_gain(start - 1, start);
}

static bool is_unbound(const wt_sweep *sweep, const wt_point *point) {
    const wt_point *last = &sweep->points[sweep->count - 1];
    if (!isnan(point->throttled)) {
        return point->throttled < WT_THROTTLED_SHARE;
    }
    /* Bursts reach a cap that the mean does not, so it must also have made no difference. */
    return point->power_w < 0.9 * point->setting * sweep->devices &&
           point->power_w > 0.97 * last->power_w;
}

static wt_rule mark(wt_sweep *sweep) {
    wt_point *points = sweep->points;
    size_t first = sweep->count;
    wt_rule rule = WT_RULE_NONE;
    bool reported = false;
    for (size_t i = 0; i < sweep->count; i++) {
        reported |= !isnan(points[i].actual_mhz) || !isnan(points[i].throttled);
        points[i].left_out = sweep->knob == WATTLE_KNOB_CLOCK && wt_clock_overruled(&points[i]);
        rule = points[i].left_out ? WT_RULE_REPORTED : rule;
    }
    if (sweep->knob == WATTLE_KNOB_CAP) {
        while (first > 0 && is_unbound(sweep, &points[first - 1])) {
            first--;
        }
        rule = first < sweep->count ? WT_RULE_UNBOUND : WT_RULE_NONE;
    } else if (!reported && (first = level_from(sweep)) < sweep->count) {
        rule = WT_RULE_LEVEL;
    } else if (!reported && stalls(sweep)) {
        first = sweep->count - 1;
        rule = WT_RULE_STALLED;
    }
    for (size_t i = first; i < sweep->count; i++) {
        points[i].left_out = true;
    }
    return rule;
}

static wt_point merge(const wt_point *points, size_t count) {
    wt_point level = {.power_error = NAN, .time_error = NAN, .energy_error = NAN, .left_out = true};
    for (const wt_point *point = points; point < points + count; point++) {
        level.repeats += point->repeats;
        level.power_w += log(point->power_w) / (double)count;
        level.time_s += log(point->time_s) / (double)count;
        level.actual_mhz += point->actual_mhz / (double)count;
    }
    level.power_w = exp(level.power_w);
    level.time_s = exp(level.time_s);
    return level;
}

/* The clock that really ran: as reported, or else the one at which speed, rising as it was, would
 * have reached the plateau's. */
static double onset(const wt_sweep *sweep, size_t first, const wt_point *level) {
    const wt_point *points = sweep->points;
    if (first == 0 || sweep->knob == WATTLE_KNOB_CAP) {
        return points[first].setting;
    }
    const wt_point *before = &points[first - 1];
    double mhz = level->actual_mhz;
    double gain = first > 1 ? speed_gain(well_below(points, first - 1), before) : 0;
    if (isnan(mhz) && gain > 0.05) {
        mhz = before->setting * pow(before->time_s / level->time_s, 1 / gain);
    }
    return isnan(mhz) ? points[first].setting
                      : fmin(fmax(mhz, 1.01 * before->setting), points[first].setting);
}

/* One hot card among several, or bursts that touch the cap, overrule a clock while power goes on
 * rising with it. Such points are not one operating point. */
static bool is_on_plateau(const wt_sweep *sweep, wt_rule rule, const wt_point *point) {
    double ratio = point->power_w / sweep->points[sweep->count - 1].power_w;
    return point->left_out && (rule != WT_RULE_REPORTED || fabs(ratio - 1) < 0.05);
}

wt_plateau wt_plateau_find(wt_sweep *sweep) {
    wt_plateau plateau = {.rule = mark(sweep), .first = sweep->count};
    while (plateau.first > 0 &&
           is_on_plateau(sweep, plateau.rule, &sweep->points[plateau.first - 1])) {
        plateau.first--;
    }
    if (plateau.first < sweep->count) {
        plateau.level = merge(sweep->points + plateau.first, sweep->count - plateau.first);
        plateau.level.setting = onset(sweep, plateau.first, &plateau.level);
    }
    return plateau;
}

double wt_highest_fitted(const wt_sweep *sweep) {
    size_t end = sweep->count;
    while (end > 0 && sweep->points[end - 1].left_out) {
        end--;
    }
    return end ? sweep->points[end - 1].setting : 0;
}
