/* From a run's channels to a reading like the meter's own. */
#include "logs/log.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const wt_integral *wt_channel_integral(const wt_log_channel *channel) {
    const wt_integral *counter = &channel->counter;
    const wt_integral *power = &channel->power;
    /* Without stamps, a counter spans one interval fewer than the powers beside it. */
    double needed_s = 0.9 * (power->energy.time_s - wt_integral_step_s(power));
    bool by_counter = counter->energy.amount > 0 && counter->energy.time_s >= needed_s;
    return by_counter || power->readings == 0 ? counter : power;
}

static double energy_of(const wt_log_channel *channel) {
    const wt_integral *integral = wt_channel_integral(channel);
    return integral->pieces ? integral->energy.amount : channel->total_j;
}

wt_stretch wt_log_span(const wt_log *log) {
    wt_stretch span = wt_no_stretch();
    for (size_t i = 0; i < log->names.count; i++) {
        const wt_integral *integral = wt_channel_integral(log->channels[i]);
        if (integral->pieces) {
            span = wt_stretch_union(span, (wt_stretch){integral->first_s, integral->last_s});
        }
    }
    return span;
}

/* The time for which anything was recorded, so that a pause does not lower the mean power. */
static double duration_s(const wt_log *log) {
    wt_stretch span = wt_log_span(log);
    double covered_s = NAN;
    bool broken = false;
    for (size_t i = 0; i < log->names.count; i++) {
        const wt_integral *integral = wt_channel_integral(log->channels[i]);
        covered_s = integral->pieces ? fmax(covered_s, integral->energy.time_s) : covered_s;
        broken |= integral->gaps || integral->setbacks || integral->jumps;
    }
    return isnan(covered_s) ? log->time_s : broken ? covered_s : span.to_s - span.from_s;
}

/* Devices are read in turn, so each may fall short of the whole by part of a step. */
static bool falls_short(const wt_integral *integral, double time_s) {
    double lacking_s = time_s - integral->energy.time_s;
    return integral->pieces && lacking_s > 0.01 * time_s &&
           lacking_s > 0.99 * wt_integral_step_s(integral);
}

static bool add_share(const wt_log *log, const wt_log_channel *channel, wattle_reading *reading) {
    const wt_integral *integral = wt_channel_integral(channel);
    double energy_j = energy_of(channel);
    wt_sum energy = {energy_j > 0 ? energy_j : NAN,
                     integral->pieces ? integral->energy.time_s : reading->time_s};
    wt_method method = integral == &channel->power ? WT_BY_POWER : WT_BY_COUNTER;
    wt_share *share = wt_reading_add(reading, &channel->domain, method, energy);
    if (!share) {
        return false;
    }
    share->tally.freq = channel->state.freq;
    share->tally.busy_freq = channel->state.busy_freq;
    share->tally.throttled = channel->state.throttled;
    share->tally.awake_s = reading->time_s;
    bool is_short = falls_short(integral, reading->time_s);
    share->partial = share->works && (is_short || integral->gaps || integral->resets);
    if (!share->works) {
        wt_warn(&reading->warnings, WT_ALWAYS, "%s has no reading%s", channel->domain.name,
                energy_j == 0 ? " but 0" : "");
    } else if (is_short && !integral->resets) {
        wt_warn(&reading->warnings, WT_ALWAYS, "%s has readings for only %s of the %s",
                channel->domain.name, wt_quantity(energy.time_s, WT_SECONDS).text,
                wt_quantity(reading->time_s, WT_SECONDS).text);
    }
    if (share->works) {
        wt_log_doubt_channel(log, channel, &reading->warnings);
    }
    return true;
}

/* A column that is no series of readings still gives a number, which must not be shown. */
static bool check_channel(const wt_log *log, const wt_log_channel *channel, wattle_error *error) {
    const wt_integral *integral = wt_channel_integral(channel);
    size_t most = 2 + integral->readings / 8;
    if (integral->setbacks > most) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: the time goes back %zu times in %zu rows",
                     log->lines->name, integral->setbacks, integral->readings);
        return wt_remedy(error, "sort the rows by time, or name the column that tells devices "
                                "apart \"device\" with --columns");
    }
    /* The ends of the run are known only to a stamp's step, which must be under 1% of it. */
    if (log->is_rounded && integral->readings > 0 && integral->steps.amount < 100) {
        wt_error_set(
            error, WATTLE_BAD_INPUT,
            "%s: the times are rounded, as a spreadsheet saves them, so that many rows share one",
            log->lines->name);
        return wt_remedy(
            error,
            "pass the time between readings, such as --interval 1s, or save the times in full");
    }
    if (integral->resets > most) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "%s: the energy of %s falls %zu times in %zu rows, so it is no running total",
                     log->lines->name, channel->domain.name, integral->resets, integral->readings);
        return wt_remedy(error, "give a log of power, or of a cumulative counter");
    }
    return true;
}

static void doubt_total(wattle_reading *reading) {
    if (!isnan(wt_reading_kind_j(reading, WT_KIND_CORE)) &&
        isnan(wt_reading_kind_j(reading, WT_KIND_PACKAGE)) &&
        isnan(wt_reading_kind_j(reading, WT_KIND_PLATFORM))) {
        wt_warn(&reading->warnings, WT_ALWAYS,
                "the log has the cores' energy but not the package's, so the CPU is in no total");
        wt_advise(&reading->warnings,
                  "record the package too: power/energy-pkg/ for perf, PkgWatt for turbostat");
    }
}

wattle_reading *wt_log_conclude(const wt_log *log, const wt_keys *unused, wattle_error *error) {
    wattle_reading *reading = wt_reading_new(duration_s(log));
    bool ok = reading || wt_no_memory(error);
    for (size_t i = 0; ok && i < log->names.count; i++) {
        const wt_log_channel *channel = log->channels[i];
        const char *name = channel->domain.name;
        if (wt_keys_find(unused, name, strlen(name)) == WT_NO_KEY &&
            (!channel->optional || energy_of(channel) > 0)) {
            ok = check_channel(log, channel, error) &&
                 (add_share(log, channel, reading) || wt_no_memory(error));
        }
    }
    if (ok) {
        wt_reading_total(reading);
        doubt_total(reading);
        wt_warnings_copy(&reading->warnings, &log->warnings, WT_ALWAYS);
        wt_log_doubt_clock(log, &reading->warnings);
        wt_log_doubt_lines(log, &reading->warnings);
        ok = !(reading->warnings.failed || log->warnings.failed) || wt_no_memory(error);
    }
    if (!ok) {
        wattle_reading_free(reading);
    }
    return ok ? reading : NULL;
}
