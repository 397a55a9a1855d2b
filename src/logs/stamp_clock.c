#include "logs/stamp.h"

#include "base/units.h"

#include <math.h>
#include <time.h>

static double seconds_of(const wt_stamp *stamp, bool month_first) {
    bool by_month = isnan(stamp->day_first_s) || (month_first && !isnan(stamp->month_first_s));
    return by_month ? stamp->month_first_s : stamp->day_first_s;
}

/* A time with no date starts again at midnight, and a stopwatch's on the hour. */
static double step_without_date(double step_s, bool is_stopwatch) {
    double lap_s = is_stopwatch ? 3600 : WT_DAY_S;
    double longest_s = is_stopwatch ? 300 : WT_DAY_S / 2.0; /* that is believed to cross a lap */
    step_s = fmod(step_s, lap_s);
    if (step_s + lap_s < longest_s) {
        return step_s + lap_s;
    }
    return step_s > lap_s - lap_s / 24 ? step_s - lap_s : step_s; /* rows out of order */
}

/* The order of day and month matters only when the date changes, and the wrong one then leaps by a
 * month or so: the shorter step is right, or the one that the user expects. */
static double step_between_dates(wt_stamp_clock *clock, const wt_stamp *stamp) {
    double by_day_s = stamp->day_first_s - clock->last.day_first_s;
    double by_month_s = stamp->month_first_s - clock->last.month_first_s;
    if (by_day_s == by_month_s) {
        return by_day_s;
    }
    clock->knows_order |= isnan(by_day_s) || isnan(by_month_s);
    if (isnan(by_day_s) && isnan(by_month_s)) {
        return seconds_of(stamp, false) - seconds_of(&clock->last, false);
    }
    double expected_s = clock->expected_step_s;
    clock->month_first =
        isnan(by_day_s) || fabs(fabs(by_month_s) - expected_s) < fabs(fabs(by_day_s) - expected_s);
    clock->has_guessed_order |=
        expected_s == 0 && fmin(fabs(by_day_s), fabs(by_month_s)) >= WT_DAY_S;
    return clock->month_first ? by_month_s : by_day_s;
}

double wt_stamp_clock_read(wt_stamp_clock *clock, const wt_stamp *stamp) {
    if (!clock->started) {
        clock->started = true;
        clock->month_first |= stamp->is_american;
        clock->zone_s = stamp->zone_s;
        clock->now_s = seconds_of(stamp, clock->month_first);
    } else if (stamp->has_date && clock->last.has_date) {
        double zone_change_s = stamp->zone_s - clock->last.zone_s;
        clock->now_s +=
            step_between_dates(clock, stamp) - (isnan(zone_change_s) ? 0 : zone_change_s);
    } else {
        double step_s = seconds_of(stamp, false) - seconds_of(&clock->last, false);
        clock->now_s += step_without_date(step_s, stamp->is_stopwatch && clock->last.is_stopwatch);
    }
    clock->last = *stamp;
    return clock->now_s;
}

/* How far the readings are from the calendar: not 0 if the first guess at the order was wrong. */
static double error_s(const wt_stamp_clock *clock) {
    double difference_s = clock->now_s - seconds_of(&clock->last, clock->month_first);
    return clock->last.has_date ? round(difference_s / WT_DAY_S) * WT_DAY_S : 0;
}

double wt_stamp_clock_place(const wt_stamp_clock *clock, const wt_stamp *stamp, double first_s,
                            double last_s) {
    double zone_s = clock->zone_s - stamp->zone_s;
    double time_s = seconds_of(stamp, clock->month_first) + (isnan(zone_s) ? 0 : zone_s);
    if (stamp->has_date) {
        return clock->last.has_date ? time_s + error_s(clock) : NAN;
    }
    time_s += ceil((first_s - time_s) / WT_DAY_S) * WT_DAY_S;
    bool nearer_before = time_s - last_s > first_s - (time_s - WT_DAY_S);
    return nearer_before ? time_s - WT_DAY_S : time_s;
}

wt_short_text wt_stamp_clock_text(const wt_stamp_clock *clock, double time_s) {
    wt_short_text result;
    struct tm parts;
    time_t whole = clock->started && fabs(time_s) < 1e12 ? (time_t)(time_s - error_s(clock)) : 0;
    if (!clock->started || !gmtime_r(&whole, &parts)) {
        return wt_quantity(time_s, WT_SECONDS);
    }
    strftime(result.text, sizeof result.text, clock->last.has_date ? "%F %T" : "%T", &parts);
    return result;
}
