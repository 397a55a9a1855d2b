#include "logs/window.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    bool is_stamp;
    wt_stamp stamp;
    double offset_s; /* negative from the end */
} bound;

bool wt_window_is_asked(const wattle_import_options *options) {
    return options->from || options->to || options->active;
}

static bool parse_bound(const char *flag, const char *text, bound *found, wattle_error *error) {
    const char *rest = wt_stamp_leading(text, &found->stamp);
    found->is_stamp = rest && !*rest;
    if (found->is_stamp || wt_quantity_parse(text, WT_SECONDS, 1, &found->offset_s)) {
        return true;
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "--%s is \"%.200s\", which is not a time", flag, text);
    return wt_remedy(error, "give 30s after the start, -30s before the end, 14:05:00, or "
                            "'2024-03-08 14:05:00'");
}

bool wt_window_check(const wattle_import_options *options, wattle_error *error) {
    bound found;
    return (!options->from || parse_bound("from", options->from, &found, error)) &&
           (!options->to || parse_bound("to", options->to, &found, error));
}

/* A time of day is looked for from `after_s` on. */
static bool place(const wt_log *log, const char *flag, const char *text, wt_stretch whole,
                  double after_s, double *time_s, wattle_error *error) {
    bound found;
    if (!text || !parse_bound(flag, text, &found, error)) {
        return !text;
    }
    if (!found.is_stamp) {
        *time_s = found.offset_s + (signbit(found.offset_s) ? whole.to_s : whole.from_s);
        return true;
    }
    *time_s = log->clock.started
                  ? wt_stamp_clock_place(&log->clock, &found.stamp, after_s, whole.to_s)
                  : NAN;
    if (isnan(*time_s)) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: --%s is %s, but the log has no %s",
                     log->lines->name, flag, text, log->clock.started ? "dates" : "times of day");
        return wt_remedy(error, "give a time since its start, such as --%s 30s", flag);
    }
    return true;
}

/* Where the clock was set, a time of the log is no longer one place in it. */
static bool check_clock(const wt_log *log, wattle_error *error) {
    for (size_t i = 0; (log->options->from || log->options->to) && i < log->names.count; i++) {
        const wt_integral *integral = wt_channel_integral(log->channels[i]);
        if (integral->pieces && integral->skew_s > 0.01 * integral->energy.time_s) {
            wt_error_set(
                error, WATTLE_BAD_INPUT,
                "%s: the clock jumps by %s, so --from and --to could cut in the wrong place",
                log->lines->name, wt_quantity(integral->skew_s, WT_SECONDS).text);
            return wt_remedy(error, "cut the log by its lines instead, or use --active");
        }
    }
    return true;
}

static bool cut_to_bounds(const wt_log *log, wt_log_window *window, wattle_error *error) {
    wt_stretch whole = window->whole;
    wt_stretch *kept = &window->kept;
    if (!place(log, "from", log->options->from, whole, whole.from_s, &kept->from_s, error) ||
        !place(log, "to", log->options->to, whole, fmax(kept->from_s, whole.from_s), &kept->to_s,
               error)) {
        return false;
    }
    if (fmax(kept->from_s, whole.from_s) < fmin(kept->to_s, whole.to_s)) {
        return true;
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "%s: --from and --to leave nothing of the log",
                 log->lines->name);
    return wt_remedy(error, "it lasts %s, from %s to %s",
                     wt_quantity(whole.to_s - whole.from_s, WT_SECONDS).text,
                     wt_stamp_clock_text(&log->clock, whole.from_s).text,
                     wt_stamp_clock_text(&log->clock, whole.to_s).text);
}

static bool is_of_kind(const wt_log_channel *channel, wt_kind kind) {
    return channel->domain.kind == kind && wt_channel_integral(channel)->energy.amount > 0;
}

/* When devices of one kind worked. GPUs that never did are noted, if any did. */
static bool find_work(const wt_log *log, wt_kind kind, wt_keys *unused, wt_stretch *work) {
    const wt_activity *devices[WT_MAX_CHANNELS];
    const wt_log_channel *channels[WT_MAX_CHANNELS];
    wt_stretch worked[WT_MAX_CHANNELS];
    size_t count = 0;
    for (size_t i = 0; i < log->names.count; i++) {
        if (is_of_kind(log->channels[i], kind)) {
            channels[count] = log->channels[i];
            devices[count++] = log->channels[i]->activity;
        }
    }
    if (count == 0) {
        return true;
    }
    wt_activity_judge(devices, count, worked);
    for (size_t i = 0; i < count; i++) {
        worked[i] = channels[i]->knows_use ? channels[i]->used : worked[i];
        *work = wt_stretch_union(*work, worked[i]);
    }
    bool ok = true;
    for (size_t i = 0; ok && kind == WT_KIND_GPU && work->from_s < work->to_s && i < count; i++) {
        const char *name = channels[i]->domain.name;
        ok = worked[i].from_s <= worked[i].to_s ||
             wt_keys_add(unused, name, strlen(name)) != WT_NO_KEY;
    }
    return ok;
}

static bool cut_to_work(const wt_log *log, wt_log_window *window, wattle_error *error) {
    static const wt_kind witnesses[] = {WT_KIND_MODULE, WT_KIND_GPU, WT_KIND_PACKAGE,
                                        WT_KIND_PLATFORM, WT_KIND_WALL};
    for (size_t i = 0; i < sizeof witnesses / sizeof *witnesses; i++) {
        wt_stretch work = wt_no_stretch();
        if (!find_work(log, witnesses[i], &window->unused, &work)) {
            return wt_no_memory(error);
        }
        work = (wt_stretch){fmax(work.from_s, window->kept.from_s),
                            fmin(work.to_s, window->kept.to_s)};
        if (work.from_s < work.to_s) {
            window->kept = work;
            return true;
        }
    }
    wt_keys_free(&window->unused);
    window->no_work = true;
    return true;
}

bool wt_window_plan(const wt_log *log, wt_log_window *window, wattle_error *error) {
    *window = (wt_log_window){.kept = {-INFINITY, INFINITY}, .whole = wt_log_span(log)};
    if (window->whole.from_s <= window->whole.to_s) {
        return check_clock(log, error) && cut_to_bounds(log, window, error) &&
               (!log->options->active || cut_to_work(log, window, error));
    }
    if (!isnan(log->time_s) && (log->options->from || log->options->to)) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "%s: this %s log has only totals, which cannot be cut", log->lines->name,
                     log->source);
        return wt_remedy(error, "leave out --from and --to");
    }
    return true;
}
