/* perf stat with the power/energy-* events: a run for each time that it was called. */
#include "logs/formats.h"
#include "logs/perf_line.h"

#include "base/array.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *event, *name;
    wt_kind kind;
} events[] = {
    {"energy-pkg", "package", WT_KIND_PACKAGE}, {"energy-ram", "dram", WT_KIND_DRAM},
    {"energy-core", "core", WT_KIND_CORE},      {"energy-gpu", "uncore", WT_KIND_UNCORE},
    {"energy-psys", "psys", WT_KIND_PLATFORM},
};

/* Of the run under way. */
typedef struct {
    bool has_banner;
    double from_s, until_s; /* the latest interval; 0 without -I */
    wt_keys seen;           /* the events and places in that interval, or in the run */
    double duration_s, clock_s;
    double running_s; /* of an energy event */
    bool per_place;   /* so `running_s` is not a sum over sockets */
} reader;

static bool recognises(const char *line) {
    wt_perf_count count;
    return strstr(line, "Performance counter stats for") ||
           (strstr(line, "energy-") && wt_perf_parse(line, &count) &&
            strstr(count.event.text, "energy-"));
}

/* CSV and JSON have no line for the elapsed time. */
static double infer_time_s(const reader *self, wt_log *log) {
    if (self->duration_s > 0 || self->running_s == 0) {
        return self->duration_s > 0 ? self->duration_s : self->clock_s > 0 ? self->clock_s : NAN;
    }
    double sockets = self->per_place         ? 1
                     : log->options->devices ? (double)log->options->devices
                     : self->clock_s > 0     ? fmax(1, round(self->running_s / self->clock_s))
                                             : NAN;
    if (isnan(sockets)) {
        wt_warn(&log->warnings, WT_ALWAYS,
                "the time is how long the event was counted, which perf sums over sockets; one "
                "socket is assumed");
        wt_advise(&log->warnings, "pass their number as --devices, or record -e duration_time too");
    }
    return self->running_s / (isnan(sockets) ? 1 : sockets);
}

static bool end_run(reader *self, wt_log *log, wattle_error *error) {
    if (isnan(log->time_s) && self->until_s == 0 && log->names.count > 0) {
        log->time_s = infer_time_s(self, log);
    }
    wt_keys_free(&self->seen);
    *self = (reader){0};
    return wt_log_end_run(log, error);
}

static bool take_energy(reader *self, wt_log *log, const wt_perf_count *count,
                        wattle_error *error) {
    size_t i = 0;
    while (i < WT_COUNT(events) && !strstr(count->event.text, events[i].event)) {
        i++;
    }
    if (i == WT_COUNT(events) || isnan(count->value)) {
        return true;
    }
    wt_cell where = wt_cell_of(count->where.text);
    where.start += *where.start == 'S' && !strchr(where.start, '-');
    wt_log_channel *channel = wt_log_find_device(log, events[i].name, where, events[i].kind, error);
    if (!channel) {
        return false;
    }
    channel->optional = events[i].kind != WT_KIND_PACKAGE;
    if (self->until_s > 0) {
        wt_log_add_mean(log, channel, (wt_stretch){self->from_s, self->until_s},
                        count->value / (self->until_s - self->from_s));
        return true;
    }
    channel->total_j = count->value;
    if (count->running_s > 0 && (self->running_s == 0 || events[i].kind == WT_KIND_PACKAGE)) {
        self->running_s = count->running_s;
        self->per_place = count->where.text[0] != '\0';
    }
    return true;
}

static void take_clock(reader *self, const wt_perf_count *count) {
    if (strstr(count->event.text, "duration_time") && count->value > 0) {
        self->duration_s = count->value / 1e9;
    } else if (count->cpus_utilized >= 0.01) { /* it has three decimals */
        self->clock_s = count->value / 1000 / count->cpus_utilized;
    }
}

static bool take_count(reader *self, wt_log *log, const wt_perf_count *count, wattle_error *error) {
    char key[2 * sizeof count->event.text];
    size_t length =
        (size_t)snprintf(key, sizeof key, "%s %s", count->where.text, count->event.text);
    bool timed = count->until_s > 0;
    if (count->is_summary || (!timed && self->until_s > 0)) {
        return true; /* the --summary of the intervals */
    }
    bool repeated = wt_keys_find(&self->seen, key, length) != WT_NO_KEY;
    bool restarted =
        timed ? count->until_s < self->until_s || (self->until_s == 0 && self->seen.count > 0)
              : repeated && !self->has_banner;
    if (restarted && !end_run(self, log, error)) {
        return false;
    }
    if (count->until_s > self->until_s) {
        self->from_s = self->until_s;
        self->until_s = count->until_s;
        wt_keys_free(&self->seen);
    } else if (repeated && !restarted) {
        return true; /* an event that was asked for twice */
    }
    if (wt_keys_add(&self->seen, key, length) == WT_NO_KEY) {
        return wt_no_memory(error);
    }
    if (strstr(count->event.text, "energy-")) {
        return take_energy(self, log, count, error);
    }
    take_clock(self, count);
    return true;
}

static bool take_banner(reader *self, wt_log *log, const char *line, wattle_error *error) {
    if (self->until_s > 0) {
        return true;
    }
    bool ok = end_run(self, log, error);
    self->has_banner = true;
    const char *runs = strrchr(line, '(');
    if (runs && strstr(runs, " runs)")) {
        wt_warn(&log->warnings, WT_ALWAYS, "these are perf's means over %.*s runs",
                (int)strspn(runs + 1, "0123456789"), runs + 1);
    }
    return ok;
}

static bool take_line(reader *self, wt_log *log, const char *line, wattle_error *error) {
    wt_perf_count count;
    if (strncmp(line, "# started on", 12) == 0) {
        return end_run(self, log, error);
    }
    if (strstr(line, "Performance counter stats for")) {
        return take_banner(self, log, line, error);
    }
    if (strstr(line, "seconds time elapsed")) {
        log->time_s = wt_perf_seconds(line);
        self->has_banner = false;
    } else if (strstr(line, " seconds user") || strstr(line, " seconds sys")) {
        log->cpu_time_s = fmax(log->cpu_time_s, 0) + wt_perf_seconds(line);
    } else if (wt_perf_parse(line, &count)) {
        return take_count(self, log, &count, error);
    } else if (strstr(line, "/energy-") && strpbrk(line, "0123456789") &&
               !wt_perf_is_command(line)) {
        wt_log_skip(log);
    }
    return true;
}

static bool read_log(wt_log *log, wattle_error *error) {
    reader self = {0};
    bool ok = true;
    for (const char *line; ok && (line = wt_lines_next(log->lines));) {
        ok = take_line(&self, log, line, error);
    }
    ok = ok && end_run(&self, log, error);
    wt_keys_free(&self.seen);
    if (ok && log->runs == 0) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: this perf log has no energy that was counted",
                     log->lines->name);
        return wt_remedy(error,
                         "record it with perf stat -a -e power/energy-pkg/,power/energy-ram/");
    }
    return ok;
}

const wt_log_format wt_format_perf = {"perf", recognises, read_log, false};
