#include "run/response.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

/* The stretch over which noise is stated: the sampler's period. */
static const double BIN_S = 0.1;

/* The looks at which the energy is known. */
typedef struct {
    wt_look *looks;
    size_t count;
} curve;

/* The last look at or before a time; or else the first. */
static const wt_look *look_at(const curve *known, double time_s) {
    size_t low = 0;
    for (size_t high = known->count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(known->looks[middle].time_s <= time_s ? &low : &high) = middle;
    }
    return &known->looks[low];
}

static double slope_w(const wt_look *from, const wt_look *to) {
    return to > from ? (to->energy_j - from->energy_j) / (to->time_s - from->time_s) : NAN;
}

/* From one update to another, since a stretch that cut an update in two would look like noise. */
static double power_w(const curve *known, double from_s, double to_s) {
    return known->count ? slope_w(look_at(known, from_s), look_at(known, to_s)) : NAN;
}

/* Under load, when even a coarse sensor has something new to say at each update. */
static bool find_update(const wt_history *history, wt_response *response) {
    double *gaps_s = calloc(history->count + 1, sizeof *gaps_s);
    size_t gaps = 0;
    size_t looks = 0;
    double last_s = NAN;
    for (size_t i = 0; gaps_s && i < history->count; i++) {
        const wt_look *look = &history->looks[i];
        if (look->time_s < history->load_start_s) {
            continue;
        }
        looks++;
        if (look->changed && !isnan(last_s)) {
            gaps_s[gaps++] = look->time_s - last_s;
        }
        last_s = look->changed ? look->time_s : last_s;
    }
    if (gaps > 0) {
        response->update_s = gsl_stats_median(gaps_s, 1, gaps);
        response->update_is_most = (double)gaps > 0.8 * (double)looks;
    }
    bool ok = gaps_s != NULL;
    free(gaps_s);
    return ok;
}

/* Returns the number of stretches that it comes from. */
static double find_noise(const wt_history *history, const curve *known, wt_response *response) {
    double bin_s = fmax(BIN_S, response->update_s);
    double squares = 0;
    double count = 0;
    for (int i = 0; history->load_start_s - (i + 1) * bin_s >= history->looks[0].time_s; i++) {
        double end_s = history->load_start_s - i * bin_s;
        double bin_w = power_w(known, end_s - bin_s, end_s);
        squares += isnan(bin_w) ? 0 : pow(bin_w - response->idle_w, 2);
        count += !isnan(bin_w);
    }
    response->idle_noise_w = count > 1 ? sqrt(squares / (count - 1)) : NAN;
    return count;
}

/* Against a line that rises at the halfway power, the energy falls behind until the sensor responds
 * and gains from then on. So the lowest point is the turn, which one noisy update cannot fake. */
static double find_lag(const wt_history *history, const curve *known, double halfway_w) {
    const wt_look *turn = look_at(known, history->load_start_s);
    const wt_look *last = look_at(known, history->load_end_s);
    for (const wt_look *look = turn + 1; look < last; look++) {
        turn = slope_w(turn, look) < halfway_w ? look : turn;
    }
    return turn < last ? turn[1].time_s - history->load_start_s : NAN;
}

static void compare(const wt_history *history, const curve *known, wt_response *response) {
    double middle_s = (history->load_start_s + history->load_end_s) / 2;
    response->idle_w = power_w(known, history->looks[0].time_s, history->load_start_s);
    response->load_w = power_w(known, middle_s, history->load_end_s);
    double bins = find_noise(history, known, response);
    /* A part that is switched off at rest does not count at all until there is work. */
    double rest_w = fmax(response->idle_w, 0);
    double chance_w = 4 * response->idle_noise_w / sqrt(bins);
    response->responds = response->load_w - rest_w > fmax(0.05 * rest_w, chance_w);
    if (response->responds) {
        response->lag_s = find_lag(history, known, (rest_w + response->load_w) / 2);
    }
}

bool wt_response_analyze(const wt_history *history, wt_response *response) {
    *response = (wt_response){.domain = response->domain,
                              .loaded = response->loaded,
                              .answered = history->count > 0,
                              .idle_w = NAN,
                              .idle_noise_w = NAN,
                              .load_w = NAN,
                              .update_s = NAN,
                              .lag_s = NAN};
    curve known = {.looks = calloc(history->count + 1, sizeof *known.looks)};
    bool ok = known.looks && find_update(history, response);
    for (size_t i = 0; ok && i < history->count; i++) {
        if (history->looks[i].changed || !history->counts) {
            known.looks[known.count++] = history->looks[i];
        }
    }
    if (ok && known.count > 0) {
        compare(history, &known, response);
    }
    free(known.looks);
    return ok;
}
