#include "run/record.h"

#include <math.h>
#include <string.h>

double wt_record_cpu_time_s(const wt_record *record) {
    return record->argv || record->pid || record->outcome.cpu_time_s > 0
               ? record->outcome.cpu_time_s
               : NAN;
}

double wt_record_idle_w(const wt_record *record) {
    return record->idle ? wt_idle_power_w(record->idle, record->reading) : NAN;
}

double wt_record_net_j(const wt_record *record) {
    const wattle_reading *reading = record->reading;
    for (size_t i = 0; i < reading->share_count; i++) {
        if (reading->shares[i].in_total && reading->shares[i].partial) {
            return NAN; /* idle energy would be taken off for time that was not measured */
        }
    }
    return reading->energy_j - wt_record_idle_w(record) * reading->time_s;
}

static void pool(wt_sum *sum, wt_sum more) {
    sum->amount += more.amount;
    sum->time_s += more.time_s;
}

static void name_model(wt_gpu_state *state, const wattle_reading *reading, size_t index) {
    const char *model = reading->shares[index].domain.device;
    for (size_t i = 0; i < index; i++) {
        if (strcmp(reading->shares[i].domain.device, model) == 0) {
            return;
        }
    }
    size_t length = strlen(state->model);
    snprintf(state->model + length, sizeof state->model - length, "%s%s",
             length && *model ? " + " : "", model);
}

wt_gpu_state wt_record_gpus(const wt_record *record) {
    wt_gpu_state state = {.power_cap_w = NAN, .temperature_c = NAN};
    wt_tally all = {0};
    size_t count = 0;
    for (size_t i = 0; i < record->reading->share_count; i++) {
        const wt_share *share = &record->reading->shares[i];
        if (share->domain.kind != WT_KIND_GPU || share->tally.awake_s == 0) {
            continue;
        }
        name_model(&state, record->reading, i);
        bool same_cap = count++ == 0 || state.power_cap_w == share->domain.power_cap_w;
        state.power_cap_w = same_cap ? share->domain.power_cap_w : NAN;
        state.temperature_c =
            fmax(state.temperature_c, round(wt_sum_mean(share->tally.temperature)));
        pool(&all.freq, share->tally.freq);
        pool(&all.busy_freq, share->tally.busy_freq);
        pool(&all.throttled, share->tally.throttled);
    }
    state.freq_mhz = round(wt_sum_mean(all.busy_freq.time_s > 0 ? all.busy_freq : all.freq));
    state.throttled = wt_sum_mean(all.throttled);
    return state;
}

size_t wt_reading_gpu_count(const wattle_reading *reading) {
    size_t count = 0;
    for (size_t i = 0; i < reading->share_count; i++) {
        count += reading->shares[i].in_total && reading->shares[i].domain.kind == WT_KIND_GPU;
    }
    return count;
}

bool wt_gpu_state_is_throttled(const wt_gpu_state *state) {
    return state->throttled >= 0.05; /* most loads touch the cap for a moment as they start */
}

wt_estimate wt_record_estimate(const wt_record *record) {
    /* From one thread's share of a full server (360 W over 192 threads) to one desktop core at its
     * highest clock. The middle is geometric, so that it errs by the same factor either way. */
    double cpu_time_s = isnan(record->reading->energy_j) ? wt_record_cpu_time_s(record) : NAN;
    double low_j = 2 * cpu_time_s;
    double high_j = 30 * cpu_time_s;
    return (wt_estimate){sqrt(low_j * high_j), low_j, high_j,
                         "2 to 30 W for each busy CPU thread, and nothing for idle power, memory "
                         "or GPUs"};
}
