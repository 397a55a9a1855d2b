#include "logs/integral.h"

#include <math.h>

/* A logger under load misses seconds. One silent for a minute, and ten steps, was not running. */
static const double LEAST_GAP_S = 60;
enum { GAP_STEPS = 10 };

static const double HOUR_S = 3600;

bool wt_is_pause(double time_s, double usual_step_s) {
    return time_s > LEAST_GAP_S && time_s > GAP_STEPS * usual_step_s;
}

/* fmin and fmax are calls, for the sake of NAN, and these run for every row. */
static inline double least(double a, double b) {
    return a < b ? a : b;
}

static inline double most(double a, double b) {
    return a > b ? a : b;
}

static bool in_window(const wt_integral *integral, double time_s) {
    return time_s >= integral->rules->from_s && time_s <= integral->rules->to_s;
}

static void draw(const wt_integral *integral, double time_s, double power_w) {
    if (integral->plot) {
        wt_series_add(integral->plot, fabs(time_s - integral->rules->origin_s), power_w);
    }
}

static void add_piece(wt_integral *integral, double from_s, double to_s, double from_w,
                      double to_w) {
    integral->steps.amount++;
    integral->steps.time_s += to_s - from_s;
    double start_s = most(from_s, integral->rules->from_s);
    double end_s = least(to_s, integral->rules->to_s);
    double time_s = end_s - start_s;
    if (!(time_s > 0)) {
        return;
    }
    double middle = (start_s - from_s + time_s / 2) / (to_s - from_s);
    integral->energy.amount += (from_w + middle * (to_w - from_w)) * time_s;
    integral->energy.time_s += time_s;
    integral->first_s = integral->pieces ? least(integral->first_s, start_s) : start_s;
    integral->last_s = integral->pieces ? most(integral->last_s, end_s) : end_s;
    integral->pieces++;
    if (time_s > integral->longest_s) {
        integral->longest_s = time_s;
        integral->longest_at_s = start_s;
    }
}

/* NAN before the first. */
static double usual_step_s(const wt_integral *integral) {
    return integral->steps.amount > 0 ? integral->steps.time_s / integral->steps.amount : NAN;
}

static bool is_gap(const wt_integral *integral, double time_s) {
    if (integral->rules->max_gap_s > 0) {
        return time_s > integral->rules->max_gap_s;
    }
    return wt_is_pause(time_s, usual_step_s(integral));
}

/* Covers the time between two readings, unless that is too long to guess at. */
static void bridge(wt_integral *integral, double from_s, double to_s, double from_w, double to_w) {
    if (!is_gap(integral, to_s - from_s)) {
        add_piece(integral, from_s, to_s, from_w, to_w);
        return;
    }
    double time_s = least(to_s, integral->rules->to_s) - most(from_s, integral->rules->from_s);
    if (time_s > 0) {
        integral->gap_at_s = integral->gaps++ ? integral->gap_at_s : from_s;
        integral->gap_s += time_s;
    }
    draw(integral, from_s, NAN);
}

static void note_jump(wt_integral *integral, double at_s, double size_s) {
    integral->jump_at_s = integral->jumps++ ? integral->jump_at_s : at_s;
    integral->skew_s += fabs(size_s);
}

/* How far daylight saving moved the clock between two readings: it did if they are an hour, give or
 * take a usual step, apart, and that step would have reached the full hour. */
static double daylight_saving_s(wt_integral *integral, double before_s, double now_s) {
    if (fabs(now_s - before_s) < HOUR_S / 4) {
        return 0;
    }
    double size_s = now_s > before_s ? HOUR_S : -HOUR_S;
    double step_s = (now_s - size_s - before_s) * (integral->rules->newest_first ? -1 : 1);
    double usual_s = usual_step_s(integral);
    if (!integral->rules->is_local_time || !(step_s > 0 && step_s <= 2 * usual_s + 1) ||
        usual_s > HOUR_S / 4 || floor(before_s / HOUR_S) == floor((now_s - size_s) / HOUR_S)) {
        return 0;
    }
    note_jump(integral, before_s, size_s);
    return size_s;
}

/* A clock coarser than the sampling gives several readings one stamp: they count as their mean. */
static void close_group(wt_integral *integral) {
    double time_s = integral->group_s;
    double power_w = integral->group_sum_w / (double)integral->group_count;
    integral->previous_s += daylight_saving_s(integral, integral->previous_s, time_s);
    if (!integral->has_previous) {
        integral->has_previous = true;
    } else if ((time_s < integral->previous_s) != integral->rules->newest_first) {
        integral->setbacks++;
        integral->skew_s += fabs(time_s - integral->previous_s);
    } else if (integral->rules->newest_first) {
        bridge(integral, time_s, integral->previous_s, power_w, integral->previous_w);
    } else {
        bridge(integral, integral->previous_s, time_s, integral->previous_w, power_w);
    }
    draw(integral, time_s, power_w);
    integral->previous_s = time_s;
    integral->previous_w = power_w;
    integral->group_sum_w = 0;
    integral->group_count = 0;
}

void wt_integral_point(wt_integral *integral, double time_s, double power_w) {
    if (integral->group_count && time_s != integral->group_s) {
        close_group(integral);
    }
    integral->readings++;
    integral->group_s = time_s;
    integral->group_sum_w += power_w;
    integral->group_count++;
}

void wt_integral_mean(wt_integral *integral, double from_s, double to_s, double power_w) {
    if (integral->readings++ && from_s - integral->previous_s > 1e-3 * (to_s - from_s)) {
        bridge(integral, integral->previous_s, from_s, integral->previous_w, power_w);
    } else if (integral->readings > 1 && to_s < integral->previous_s) {
        note_jump(integral, integral->previous_s, from_s - integral->previous_s);
    }
    add_piece(integral, from_s, to_s, power_w, power_w);
    draw(integral, from_s, power_w);
    draw(integral, to_s, power_w);
    integral->previous_s = to_s;
    integral->previous_w = power_w;
}

/* No log states the range. RAPL has 32 bits of a unit that is a power of two, 2^-18 J or more; or
 * 15.3 uJ, in a server's memory. A counter about to wrap is just below the next of those. */
static double rapl_range_j(double value_j) {
    static const double SERVER_DRAM_J = 65712.999613;
    if (value_j > 0x1p16 && value_j <= SERVER_DRAM_J) {
        return SERVER_DRAM_J;
    }
    return value_j > 0x1p13 && value_j <= 0x1p20 ? exp2(ceil(log2(value_j))) : NAN;
}

/* Whether the counter rose too far for one step, so that readings are missing whatever the clock
 * did. */
static bool has_leapt(const wt_integral *integral, double value_j) {
    return (value_j - integral->counter.last_j) * integral->steps.amount > 3 * integral->counted_j;
}

void wt_integral_counter(wt_integral *integral, double time_s, double value_j, bool may_wrap) {
    double direction = integral->rules->newest_first ? -1 : 1;
    wt_counter *counter = &integral->counter;
    if (!has_leapt(integral, direction * value_j)) {
        counter->last_s +=
            direction * daylight_saving_s(integral, direction * counter->last_s, time_s);
    }
    double before_s = direction * counter->last_s;
    if (integral->readings++ && direction * time_s < counter->last_s) {
        integral->setbacks++;
        integral->skew_s += fabs(time_s - before_s);
        *counter = (wt_counter){0};
    }
    bool fell = may_wrap && direction > 0 && value_j < counter->last_j;
    wt_step step = wt_counter_step(counter, fell ? rapl_range_j(counter->last_j) : NAN,
                                   direction * value_j, direction * time_s);
    integral->resets += step.reset && in_window(integral, time_s);
    integral->held_j += step.energy_j;
    if (step.time_s > 0) {
        double power_w = integral->held_j / step.time_s;
        add_piece(integral, least(before_s, time_s), most(before_s, time_s), power_w, power_w);
        draw(integral, before_s, power_w);
        draw(integral, time_s, power_w);
        integral->counted_j += integral->held_j;
        integral->held_j = 0;
    }
}

void wt_integral_finish(wt_integral *integral, double lone_s) {
    if (integral->group_count) {
        bool lone = !integral->has_previous;
        close_group(integral);
        if (lone && lone_s > 0) {
            double time_s = integral->previous_s;
            double length_s = lone_s * (double)integral->readings;
            add_piece(integral, time_s, time_s + length_s, integral->previous_w,
                      integral->previous_w);
        }
    }
    if (integral->pieces && in_window(integral, fabs(integral->counter.last_s))) {
        integral->energy.amount += integral->held_j;
    }
}

double wt_integral_step_s(const wt_integral *integral) {
    return integral->pieces < 2
               ? integral->energy.time_s
               : (integral->energy.time_s - integral->longest_s) / (double)(integral->pieces - 1);
}
