/* What is asked of an NVIDIA GPU once it is open. */
#include "meter/nvml.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double field_w(const wt_nvml_api *api, wt_nvml_device handle, unsigned id, unsigned scope) {
    wt_nvml_field field = {.fieldId = id, .scopeId = scope, .nvmlReturn = WT_NVML_NOT_SUPPORTED};
    if (WT_NVML_CALL(api, fields, handle, 1, &field) != WT_NVML_SUCCESS ||
        field.nvmlReturn != WT_NVML_SUCCESS) {
        return NAN;
    }
    switch (field.valueType) {
    case WT_NVML_DOUBLE:
        return field.value.dVal / 1e3;
    case WT_NVML_UNSIGNED_LONG:
    case WT_NVML_UNSIGNED_LONG_LONG:
        return (double)field.value.ullVal / 1e3;
    default:
        return field.value.uiVal / 1e3;
    }
}

double wt_nvml_scope_w(const wt_nvml_api *api, wt_nvml_device handle, unsigned scope) {
    double power_w = field_w(api, handle, WT_NVML_POWER_INSTANT, scope);
    return power_w > 0 ? power_w : field_w(api, handle, WT_NVML_POWER_AVERAGE, scope);
}

static wt_nvml_result read_counter(const wt_nvml_api *api, wt_nvml_device handle,
                                   wt_sample *sample) {
    unsigned long long energy_mj = 0;
    wt_nvml_result result = WT_NVML_CALL(api, energy_mj, handle, &energy_mj);
    sample->counter_j = result == WT_NVML_SUCCESS ? (double)energy_mj / 1e3 : NAN;
    return result;
}

/* Since Ampere the usual call averages over a second, and lags so far behind the counter that a
 * short run would seem to disagree with itself. The instant field is preferred where it exists. */
static wt_nvml_result read_power(const wt_nvml_api *api, wt_nvml_gpu *gpu, wt_sample *sample) {
    unsigned power_mw = 0;
    wt_nvml_result result = WT_NVML_CALL(api, power_mw, gpu->handle, &power_mw);
    sample->power_w = result == WT_NVML_SUCCESS ? power_mw / 1e3 : NAN;
    if (result == WT_NVML_SUCCESS && !gpu->lacks_instant_power) {
        double instant_w = field_w(api, gpu->handle, WT_NVML_POWER_INSTANT, WT_NVML_SCOPE_GPU);
        gpu->lacks_instant_power = gpu->samples == 0 && !(instant_w > 0);
        sample->power_w = instant_w > 0 ? instant_w : sample->power_w;
    }
    return result;
}

static void read_energy(const wt_nvml_api *api, wt_nvml_gpu *gpu, wt_sample *sample) {
    if (gpu->on_module) {
        sample->power_w = wt_nvml_scope_w(api, gpu->handle, WT_NVML_SCOPE_GPU);
        sample->fault = "the driver does not tell the GPU from the rest of its module";
        return;
    }
    wt_nvml_result counter = read_counter(api, gpu->handle, sample);
    wt_nvml_result power = read_power(api, gpu, sample);
    bool no_counter = counter == WT_NVML_NOT_SUPPORTED || counter == WT_NVML_NO_FUNCTION;
    sample->fault = wt_nvml_cause(no_counter && power != WT_NVML_NO_FUNCTION ? power : counter);
}

static void read_state(const wt_nvml_api *api, wt_nvml_gpu *gpu, wt_sample *sample) {
    static const unsigned long long throttling = WT_NVML_POWER_CAP | WT_NVML_SLOWDOWN |
                                                 WT_NVML_SOFT_THERMAL | WT_NVML_HARD_THERMAL |
                                                 WT_NVML_POWER_BRAKE;
    wt_nvml_device handle = gpu->handle;
    unsigned value = 0;
    if (WT_NVML_CALL(api, clock_mhz, handle, WT_NVML_CLOCK_SM, &value) == WT_NVML_SUCCESS) {
        sample->freq_mhz = value;
    }
    if (gpu->samples++ % WT_SAMPLES_A_TEMPERATURE == 0) {
        wt_nvml_result result = WT_NVML_CALL(api, temperature_c, handle, WT_NVML_DIE, &value);
        gpu->temperature_c = result == WT_NVML_SUCCESS ? (double)value : NAN;
    }
    sample->temperature_c = gpu->temperature_c;
    unsigned long long reasons = 0;
    sample->knows_state = WT_NVML_CALL(api, reasons, handle, &reasons) == WT_NVML_SUCCESS ||
                          WT_NVML_CALL(api, old_reasons, handle, &reasons) == WT_NVML_SUCCESS;
    sample->idle = sample->knows_state && (reasons & WT_NVML_IDLE);
    sample->throttled = sample->knows_state && (reasons & throttling);
}

wt_sample wt_nvml_read_gpu(const wt_nvml_api *api, wt_nvml_gpu *gpu) {
    wt_sample sample = wt_empty_sample();
    read_energy(api, gpu, &sample);
    read_state(api, gpu, &sample);
    return sample;
}

wt_sample wt_nvml_read_module(const wt_nvml_api *api, const wt_nvml_gpu *gpu) {
    wt_sample sample = wt_empty_sample();
    sample.fault = wt_nvml_cause(read_counter(api, gpu->handle, &sample));
    sample.power_w = wt_nvml_scope_w(api, gpu->handle, WT_NVML_SCOPE_MODULE);
    return sample;
}

bool wt_nvml_read_users(const wt_nvml_api *api, wt_nvml_gpu *gpu, wt_users *users) {
    wt_nvml_use uses[WT_MOST_USERS];
    unsigned count = WT_MOST_USERS;
    wt_nvml_result result = WT_NVML_CALL(api, uses, gpu->handle, uses, &count, gpu->users_seen_us);
    for (unsigned i = 0; result == WT_NVML_SUCCESS && i < count && i < WT_MOST_USERS; i++) {
        users->items[users->count++] = (wt_user){(pid_t)uses[i].pid, uses[i].smUtil};
        if (uses[i].timeStamp > gpu->users_seen_us) {
            gpu->users_seen_us = uses[i].timeStamp;
        }
    }
    return result == WT_NVML_SUCCESS || result == WT_NVML_NOT_FOUND; /* nobody used it */
}
