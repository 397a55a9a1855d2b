/* What a user should know before trusting a log's figure. */
#include "logs/log.h"

#include <math.h>

/* A few missed readings are routine. */
enum { NOTABLE_STEPS = 5 };

static void doubt_time(const wt_log *log, const char *name, const wt_integral *integral,
                       bool is_counter, wt_warnings *warnings) {
    double step_s = wt_integral_step_s(integral);
    if (integral->gaps) {
        wt_warn(
            warnings, WT_ALWAYS,
            "%s has %zu gap%s, %s in all, the first at %s; that time and its energy are left out",
            name, integral->gaps, wt_plural(integral->gaps),
            wt_quantity(integral->gap_s, WT_SECONDS).text,
            wt_stamp_clock_text(&log->clock, integral->gap_at_s).text);
        wt_advise(warnings, "to interpolate across a gap, pass a --max-gap that is longer");
    }
    if (integral->longest_s > NOTABLE_STEPS * step_s &&
        integral->longest_s > 0.01 * integral->energy.time_s) {
        wt_warn(warnings, WT_ALWAYS, "%s has a gap of %s at %s, among readings %s apart; %s", name,
                wt_quantity(integral->longest_s, WT_SECONDS).text,
                wt_stamp_clock_text(&log->clock, integral->longest_at_s).text,
                wt_quantity(step_s, WT_SECONDS).text,
                is_counter ? "the counter covers it, unless it went all the way round"
                           : "power is interpolated across it");
        if (!is_counter) {
            wt_advise(warnings, "to leave a gap out, pass a --max-gap that is shorter");
        }
    }
    if (integral->setbacks) {
        wt_warn(warnings, WT_ALWAYS,
                "the time of %s goes back %zu time%s; the step across each is left out", name,
                integral->setbacks, wt_plural(integral->setbacks));
    }
}

static void doubt_counter(const wt_log_channel *channel, wt_warnings *warnings) {
    const char *name = channel->domain.name;
    const wt_integral *counter = &channel->counter;
    if (counter->resets) {
        wt_warn(warnings, WT_ALWAYS,
                "the counter of %s was reset %zu time%s; the step across each is left out", name,
                counter->resets, wt_plural(counter->resets));
    }
    double counter_w = wt_sum_mean(counter->energy);
    double sampled_w = wt_sum_mean(channel->power.energy);
    if (fabs(counter_w - sampled_w) > 0.2 * sampled_w) {
        wt_warn(warnings, WT_ALWAYS,
                "the counter of %s, which is used, gives a mean of %s, but its power readings %s",
                name, wt_quantity(counter_w, WT_WATTS).text, wt_quantity(sampled_w, WT_WATTS).text);
    }
}

void wt_log_doubt_channel(const wt_log *log, const wt_log_channel *channel, wt_warnings *warnings) {
    const char *name = channel->domain.name;
    const wt_integral *integral = wt_channel_integral(channel);
    if (channel->missing) {
        wt_warn(warnings, WT_ALWAYS, "%s lacks a reading in %zu of %zu rows", name,
                channel->missing, channel->rows);
    }
    if (channel->impossible) {
        wt_warn(warnings, WT_ALWAYS,
                "%s has a negative or impossibly high power in %zu of %zu rows, which are not used",
                name, channel->impossible, channel->rows);
    }
    doubt_time(log, name, integral, integral == &channel->counter, warnings);
    if (integral == &channel->counter) {
        doubt_counter(channel, warnings);
    }
}

void wt_log_doubt_clock(const wt_log *log, wt_warnings *warnings) {
    for (size_t i = 0; i < log->names.count; i++) {
        const wt_integral *integral = wt_channel_integral(log->channels[i]);
        if (integral->jumps) {
            wt_warn(warnings, WT_ALWAYS,
                    "the clock jumps at %s, as for daylight saving, a correction or a suspend; the "
                    "jump is not counted as time",
                    wt_stamp_clock_text(&log->clock, integral->jump_at_s).text);
            break;
        }
    }
    if (log->clock.has_guessed_order && !log->clock.knows_order) {
        wt_warn(warnings, WT_ALWAYS,
                "the dates could have the day or the month first, and are taken with the %s first",
                log->clock.month_first ? "month" : "day");
        wt_advise(warnings, "to settle it, pass the time between readings, such as --interval 24h");
    }
}

void wt_log_doubt_lines(const wt_log *log, wt_warnings *warnings) {
    const wt_lines *lines = log->lines;
    if (log->skipped == 1 && lines->unended && log->first_skipped == lines->number) {
        wt_warn(warnings, WT_ALWAYS, "the last line, %zu, is cut short, and is left out",
                lines->number);
    } else if (log->skipped == 1) {
        wt_warn(warnings, WT_ALWAYS, "line %zu cannot be read, and is left out",
                log->first_skipped);
    } else if (log->skipped) {
        wt_warn(warnings, WT_ALWAYS, "%zu lines cannot be read, and are left out; the first is %zu",
                log->skipped, log->first_skipped);
    }
    if (lines->truncated) {
        wt_warn(warnings, WT_ALWAYS, "the gzip file is cut short; what it holds is used");
    }
}
