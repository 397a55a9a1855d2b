/* Giving a channel its readings: placing them in time, and refusing those that cannot be true. */
#include "logs/log.h"

#include <math.h>

enum { MOST_CURVES = 16 };

/* A desktop keeps an otherwise idle GPU in single figures. */
static const double BUSY_PERCENT = 10;
/* Drivers report errors as 65535 W or 4294967 W. Only a meter can have more behind it. */
static const double MOST_DEVICE_W = 10000;

wt_log_sample wt_log_power(double power_w) {
    return (wt_log_sample){power_w, NAN, NAN, NAN, NAN, NAN};
}

/* A sensor that the machine lacks reads 0, and gets no curve. */
static void start_curve(wt_log *log, wt_log_channel *channel, wt_integral *integral) {
    wt_kind kind = channel->domain.kind;
    if (!log->plot_owner || log->curves == MOST_CURVES || channel->power.plot ||
        channel->counter.plot || kind == WT_KIND_CORE || kind == WT_KIND_UNCORE) {
        return;
    }
    if (log->curves++ == 0) {
        wt_plot_options options = {
            .x = WT_AXIS(log->rules.newest_first ? "Time before the end" : "Time", WT_SECONDS),
            .y = {.label = "Power", .unit = WT_WATTS, .from_zero = true}};
        log->plot =
            wt_report_plot(log->plot_owner, &options, "Power over time, %s", log->lines->name);
    }
    integral->plot = wt_plot_series(log->plot, WT_SERIES_LINE, channel->domain.name);
}

static bool accepts(wt_log_channel *channel, double power_w) {
    bool possible =
        power_w >= 0 && power_w < (wt_kind_encloses(channel->domain.kind) ? 1e9 : MOST_DEVICE_W);
    channel->impossible += !possible && !isnan(power_w);
    return possible;
}

static void add_power(wt_log *log, wt_log_channel *channel, wt_stretch when, double power_w) {
    if (!channel->power.plot && (power_w > 0 || !channel->optional)) {
        start_curve(log, channel, &channel->power);
    }
    if (when.to_s > when.from_s) {
        wt_integral_mean(&channel->power, when.from_s, when.to_s, power_w);
    } else {
        wt_integral_point(&channel->power, when.to_s, power_w);
    }
    if (channel->activity) {
        wt_activity_add_power(channel->activity, when, power_w);
    }
}

static void count_row(wt_log *log, wt_log_channel *channel, wt_stretch when) {
    channel->rows++;
    if (isnan(log->rules.origin_s)) {
        log->rules.origin_s = when.from_s;
        log->rules.is_local_time = log->clock.started && isnan(log->clock.zone_s);
    }
}

void wt_log_add_mean(wt_log *log, wt_log_channel *channel, wt_stretch when, double power_w) {
    count_row(log, channel, when);
    channel->missing += isnan(power_w) != 0;
    if (accepts(channel, power_w)) {
        add_power(log, channel, when, power_w);
    }
}

static void add_counter(wt_log *log, wt_log_channel *channel, double time_s, double value_j) {
    wt_integral *counter = &channel->counter;
    if (!counter->plot && (value_j > 0 || !channel->optional)) {
        start_curve(log, channel, counter);
    }
    wt_sum before = counter->energy;
    wt_integral_counter(counter, time_s, value_j, channel->may_wrap);
    double step_s = counter->energy.time_s - before.time_s;
    if (channel->activity && step_s > 0 && channel->power.readings == 0) {
        wt_activity_add_power(channel->activity, (wt_stretch){time_s - step_s, time_s},
                              (counter->energy.amount - before.amount) / step_s);
    }
}

static void add_state(const wt_log *log, wt_log_channel *channel, wt_stretch when,
                      const wt_log_sample *sample) {
    if (sample->use >= BUSY_PERCENT) {
        channel->used = wt_stretch_union(channel->used, when);
    }
    channel->knows_use |= !isnan(sample->use);
    double middle_s = (when.from_s + when.to_s) / 2;
    if (middle_s < log->rules.from_s || middle_s > log->rules.to_s) {
        return;
    }
    wt_sum_add_sample(&channel->state.freq, sample->freq_mhz);
    if (!(sample->use < BUSY_PERCENT)) {
        wt_sum_add_sample(&channel->state.busy_freq, sample->freq_mhz);
        wt_sum_add_sample(&channel->state.throttled, sample->throttled);
    }
    if (sample->power_cap_w > 0) {
        channel->domain.power_cap_w = sample->power_cap_w;
    }
}

bool wt_log_add(wt_log *log, wt_log_channel *channel, double time_s, const wt_log_sample *sample,
                wattle_error *error) {
    wt_stretch when = {time_s, time_s};
    double interval_s = log->options->interval_s;
    if (isnan(time_s) && interval_s > 0 && isnan(log->dated_s)) {
        double row = (double)channel->rows;
        when = (wt_stretch){row * interval_s, (row + 1) * interval_s};
    } else if (isnan(time_s)) {
        /* A date that heads many rows says when they began, and not how long they took. */
        if (isnan(log->dated_s) || channel->date_line == log->date_line) {
            return wt_log_ask_interval(log, error);
        }
        channel->date_line = log->date_line;
        when = (wt_stretch){log->dated_s, log->dated_s};
    }
    count_row(log, channel, when);
    channel->missing += isnan(sample->power_w) && isnan(sample->counter_j);
    if (accepts(channel, sample->power_w)) {
        add_power(log, channel, when, sample->power_w);
    }
    if (sample->counter_j >= 0 && sample->counter_j < 1e15) { /* DCGM's "blank" is near 2^63 mJ */
        add_counter(log, channel, when.to_s, sample->counter_j);
    }
    add_state(log, channel, when, sample);
    return true;
}
