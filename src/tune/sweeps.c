/* Trials -> sweeps. A trial that gives both a clock and a cap may belong to a sweep of each. */
#include "tune/pool.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const wattle_tune_options *options;
    wt_trials trials;
    wt_entry *members; /* by group, then setting */
    size_t count;
    size_t *widths; /* for each trial, the settings in its group of clocks, then of caps */
    wt_omissions omissions;
} sorter;

static int by_group(const void *left, const void *right) {
    const wt_entry *a = left;
    const wt_entry *b = right;
    if (a->group != b->group) {
        return a->group < b->group ? -1 : 1;
    }
    if (a->setting != b->setting) {
        return a->setting < b->setting ? -1 : 1;
    }
    return a->trial < b->trial ? -1 : 1;
}

static bool enrol(sorter *s, wt_keys *groups, size_t index, wattle_knob knob) {
    const wt_trial *trial = &s->trials.items[index];
    double setting = knob == WATTLE_KNOB_CAP ? trial->cap_w : trial->freq_mhz;
    double other = knob == WATTLE_KNOB_CAP ? trial->freq_mhz : trial->cap_w;
    if (isnan(setting) || (s->options->knob && s->options->knob != knob)) {
        return true;
    }
    double key[] = {(double)trial->family, knob, isnan(other) || s->options->by_count ? 0 : other};
    size_t group = wt_keys_add(groups, key, sizeof key);
    s->members[s->count++] = (wt_entry){group, index, knob, setting};
    return group != WT_NO_KEY;
}

static size_t group_end(const sorter *s, size_t start) {
    size_t end = start;
    while (end < s->count && s->members[end].group == s->members[start].group) {
        end++;
    }
    return end;
}

static size_t count_settings(const wt_entry *members, size_t count) {
    size_t settings = 1;
    for (size_t i = 1; i < count; i++) {
        settings += members[i].setting != members[i - 1].setting;
    }
    return settings;
}

static bool sort_trials(sorter *s, wattle_error *error) {
    size_t trials = s->trials.count;
    s->members = calloc(2 * trials + 1, sizeof *s->members);
    s->widths = calloc(2 * trials + 1, sizeof *s->widths);
    wt_keys groups = {0};
    bool ok = s->members && s->widths;
    for (size_t i = 0; ok && i < trials; i++) {
        ok = enrol(s, &groups, i, WATTLE_KNOB_CLOCK) && enrol(s, &groups, i, WATTLE_KNOB_CAP);
    }
    wt_keys_free(&groups);
    if (!ok) {
        return wt_no_memory(error);
    }
    qsort(s->members, s->count, sizeof *s->members, by_group);
    for (size_t start = 0, end; start < s->count; start = end) {
        end = group_end(s, start);
        size_t width = count_settings(s->members + start, end - start);
        for (const wt_entry *m = s->members + start; m < s->members + end; m++) {
            s->widths[2 * m->trial + (m->knob == WATTLE_KNOB_CAP)] = width;
        }
    }
    return true;
}

/* A group is a sweep if it is the natural home of any of its trials: that is the sweep of clocks,
 * unless it is too short and that of caps is longer. */
static bool is_sweep(const sorter *s, const wt_entry *members, size_t count) {
    for (const wt_entry *m = members; m < members + count; m++) {
        size_t clocks = s->widths[2 * m->trial];
        bool of_caps = clocks < WT_LEAST_SETTINGS && s->widths[2 * m->trial + 1] > clocks;
        if (of_caps == (m->knob == WATTLE_KNOB_CAP)) {
            return true;
        }
    }
    return false;
}

static bool take_hours(wt_sweep *sweep, const wt_trial *trial, wattle_error *error) {
    if (fabs(trial->hours - sweep->hours) > 0) {
        wt_error_set(error, WATTLE_BAD_INPUT, "the weight is %s, but %s elsewhere in this sweep",
                     wt_number_text(trial->hours, 9).text, wt_number_text(sweep->hours, 9).text);
        wt_error_set_remedy(error, "give a workload's hours once, or the same on each of its rows");
        return wt_table_at(trial->table, trial->row, error);
    }
    sweep->hours = fmax(sweep->hours, trial->hours);
    return true;
}

/* Powers summed over different numbers of GPUs make no curve. A row that gives no number is taken
 * to have the others'. */
static bool take_devices(wt_sweep *sweep, const wt_trial *trial, wattle_error *error) {
    sweep->devices = wt_first_known(sweep->devices, trial->devices);
    if (isnan(trial->devices) || trial->devices == sweep->devices) {
        return true;
    }
    wt_error_set(error, WATTLE_BAD_INPUT,
                 "the number of GPUs is %s, but %s elsewhere in this sweep",
                 wt_number_text(trial->devices, 9).text, wt_number_text(sweep->devices, 9).text);
    wt_error_set_remedy(error, "remove the row, or keep them apart: --by gpu,workload,gpu_count");
    return wt_table_at(trial->table, trial->row, error);
}

static const char *if_same(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0 ? a : NULL;
}

/* The first trial, less what --by has let differ. */
static wt_trial in_common(const sorter *s, const wt_entry *members, size_t count) {
    wt_trial common = s->trials.items[members->trial];
    for (size_t i = 0; s->options->by_count && i < count; i++) {
        const wt_trial *trial = &s->trials.items[members[i].trial];
        common.gpu = if_same(common.gpu, trial->gpu);
        common.workload = if_same(common.workload, trial->workload);
        common.freq_mhz = common.cap_w = NAN;
    }
    return common;
}

static bool hides_clocks(const sorter *s, const wt_entry *members, size_t count) {
    double least = INFINITY;
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        const wt_trial *trial = &s->trials.items[members[i].trial];
        least = isnan(trial->freq_mhz) ? fmin(least, trial->actual_mhz) : least;
        most = isnan(trial->freq_mhz) ? fmax(most, trial->actual_mhz) : most;
    }
    return most > 1.1 * least;
}

static bool add_sweep(const sorter *s, const wt_entry *members, size_t count, wt_sweeps *sweeps,
                      wattle_error *error) {
    const wt_trial *first = &s->trials.items[members->trial];
    size_t settings = count_settings(members, count);
    if (settings > WT_MOST_SETTINGS) {
        wt_error_set(error, WATTLE_BAD_INPUT, "this sweep has %zu settings, and the limit is %d",
                     settings, WT_MOST_SETTINGS);
        wt_error_set_remedy(error, "give the setting that was asked for, not one that was sampled");
        return wt_table_at(first->table, first->row, error);
    }
    wt_point *points = calloc(settings, sizeof *points);
    if (!points || !wt_level_shards(s->trials.items, members, count) ||
        !WT_RESERVE(sweeps->items, sweeps->capacity, sweeps->count + 1)) {
        free(points);
        return wt_no_memory(error);
    }
    wt_sweep *sweep = &sweeps->items[sweeps->count++];
    *sweep = (wt_sweep){.knob = members->knob,
                        .points = points,
                        .family = first->family,
                        .hours = NAN,
                        .devices = NAN,
                        .predicted = first->predicted,
                        .by_throughput = first->by_throughput,
                        .unnamed_clocks = hides_clocks(s, members, count)};
    for (size_t i = 0; i < count; i++) {
        const wt_trial *trial = &s->trials.items[members[i].trial];
        if (!take_devices(sweep, trial, error) || !take_hours(sweep, trial, error)) {
            return false;
        }
    }
    sweep->devices = wt_first_known(sweep->devices, 1);
    for (size_t start = 0, end; start < count; start = end) {
        end = wt_setting_end(members, count, start);
        points[sweep->count++] = wt_pool(s->trials.items, members + start, end - start);
    }
    wt_trial labelled = in_common(s, members, count);
    return wt_sweeps_label(sweeps, &s->trials, &labelled, error);
}

bool wt_sweeps_read(const wattle_table *const *tables, size_t table_count,
                    const wattle_tune_options *options, wt_sweeps *sweeps, wattle_report *report,
                    wattle_error *error) {
    sorter s = {.options = options};
    sweeps->labels = wattle_table_new();
    bool ok = (sweeps->labels || wt_no_memory(error)) &&
              wt_trials_read(tables, table_count, options, &s.trials, report, error) &&
              sort_trials(&s, error);
    for (size_t start = 0, end; ok && start < s.count; start = end) {
        end = group_end(&s, start);
        if (is_sweep(&s, s.members + start, end - start)) {
            size_t count =
                wt_drop_overruled(s.trials.items, s.members + start, end - start, &s.omissions);
            ok = add_sweep(&s, s.members + start, count, sweeps, error);
        }
    }
    wt_warn_of_omissions(&s.omissions, report);
    wt_trials_free(&s.trials);
    free(s.members);
    free(s.widths);
    return ok && wt_sweeps_name(sweeps, error) &&
           wt_sweeps_take_hours(sweeps, tables, table_count, options, report, error);
}

void wt_sweeps_free(wt_sweeps *sweeps) {
    for (size_t i = 0; i < sweeps->count; i++) {
        free(sweeps->items[i].points);
        wt_text_free(&sweeps->items[i].name);
    }
    free(sweeps->items);
    wattle_table_free(sweeps->labels);
}
