#include "tune/pool.h"

#include "tune/plateau.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

size_t wt_setting_end(const wt_entry *members, size_t count, size_t start) {
    size_t end = start;
    while (end < count && members[end].setting == members[start].setting) {
        end++;
    }
    return end;
}

/* The geometric mean of power^a time^b, and the standard error of its logarithm. */
static double pool(const wt_trial *trials, const wt_entry *members, size_t count, double a,
                   double b, double *error) {
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        const wt_trial *trial = &trials[members[i].trial];
        double value = a * log(trial->power_w) + b * log(trial->time_s);
        double before = value - mean;
        mean += before / (double)(i + 1);
        squares += before * (value - mean);
    }
    *error = count > 1 ? sqrt(squares / (double)(count - 1) / (double)count) : NAN;
    return exp(mean);
}

wt_point wt_pool(const wt_trial *trials, const wt_entry *members, size_t count) {
    wt_point point = {.setting = members->setting, .repeats = count};
    point.power_w = pool(trials, members, count, 1, 0, &point.power_error);
    point.time_s = pool(trials, members, count, 0, 1, &point.time_error);
    pool(trials, members, count, 1, 1, &point.energy_error);
    double actuals = 0;
    double flags = 0;
    for (size_t i = 0; i < count; i++) {
        const wt_trial *trial = &trials[members[i].trial];
        actuals += !isnan(trial->actual_mhz);
        flags += !isnan(trial->throttled);
        point.actual_mhz += isnan(trial->actual_mhz) ? 0 : trial->actual_mhz;
        point.throttled += isnan(trial->throttled) ? 0 : trial->throttled;
    }
    point.actual_mhz = actuals > 0 ? point.actual_mhz / actuals : NAN;
    point.throttled = flags > 0 ? point.throttled / flags : NAN;
    return point;
}

double wt_point_margin(const wt_point *point, double error) {
    return isnan(error) ? NAN : error * gsl_cdf_tdist_Pinv(0.975, (double)point->repeats - 1);
}

static bool was_overruled(const wt_trial *trials, const wt_entry *member) {
    const wt_trial *trial = &trials[member->trial];
    return member->knob == WATTLE_KNOB_CLOCK &&
           wt_clock_overruled(&(wt_point){.setting = member->setting,
                                          .actual_mhz = trial->actual_mhz,
                                          .throttled = trial->throttled});
}

size_t wt_drop_overruled(const wt_trial *trials, wt_entry *members, size_t count,
                         wt_omissions *omissions) {
    size_t kept = 0;
    for (size_t start = 0, end; start < count; start = end) {
        end = wt_setting_end(members, count, start);
        size_t overruled = 0;
        for (size_t i = start; i < end; i++) {
            overruled += was_overruled(trials, &members[i]);
        }
        for (size_t i = start; i < end; i++) {
            const wt_trial *trial = &trials[members[i].trial];
            if (2 * overruled <= end - start && was_overruled(trials, &members[i])) {
                wt_omit(omissions, trial->table, trial->row,
                        "a cap or heat overruled a clock that held in other runs");
            } else {
                members[kept++] = members[i];
            }
        }
    }
    return kept;
}

bool wt_level_shards(wt_trial *trials, const wt_entry *members, size_t count) {
    size_t top = count - 1;
    while (top > 0 && members[top - 1].setting == members[count - 1].setting) {
        top--;
    }
    wt_keys shards = {0};
    struct {
        double runs, power, time;
    } *sums = calloc(count - top, sizeof *sums);
    bool ok = sums != NULL;
    wt_point all = wt_pool(trials, members + top, count - top);
    for (size_t i = top; ok && i < count; i++) {
        const wt_trial *trial = &trials[members[i].trial];
        size_t shard = wt_keys_add(&shards, &trial->shard, sizeof trial->shard);
        if ((ok = shard != WT_NO_KEY)) {
            sums[shard].runs++;
            sums[shard].power += log(all.power_w / trial->power_w);
            sums[shard].time += log(all.time_s / trial->time_s);
        }
    }
    for (size_t i = 0; ok && shards.count > 1 && i < count; i++) {
        wt_trial *trial = &trials[members[i].trial];
        size_t shard = wt_keys_find(&shards, &trial->shard, sizeof trial->shard);
        if (shard != WT_NO_KEY) {
            trial->power_w *= exp(sums[shard].power / sums[shard].runs);
            trial->time_s *= exp(sums[shard].time / sums[shard].runs);
        }
    }
    wt_keys_free(&shards);
    free(sums);
    return ok;
}
