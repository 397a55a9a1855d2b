/* NVML for the simulated GPU, which is always busy. However many it claims, they are all that one.
 */
#include "gpu.h"

#include "device/nvml_setters.h"
#include "meter/clock.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define DECLARE(ours, symbol, ...) wt_nvml_result symbol(__VA_ARGS__);
WT_NVML_FUNCTIONS(DECLARE)
WT_NVML_SETTERS(DECLARE)

enum {
    MOST_GPUS = 8,
    BAD_ARGUMENT = WT_NVML_BAD_ARGUMENT,
    MEMORY_MHZ = 1593,
    LEAST_MW = 100000,
    MOST_MW = 480000
};

static struct nvmlDevice_st { unsigned index; } cards[MOST_GPUS];

static wt_nvml_result state(void) {
    return gpu_read("lost", 0) ? WT_NVML_GPU_LOST : WT_NVML_SUCCESS;
}

static wt_nvml_result give(wt_nvml_device device, unsigned *to, unsigned value) {
    *to = value;
    return device ? state() : BAD_ARGUMENT;
}

/* Brings the counter up to now. Each process has its own. */
static double count_mj(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static double counted_s;
    static double energy_mj = 1e6;
    pthread_mutex_lock(&lock);
    double now_s = wt_now_s();
    energy_mj += counted_s > 0 ? 1e3 * gpu_power_w(gpu_clock_mhz()) * (now_s - counted_s) : 0;
    counted_s = now_s;
    double result = energy_mj;
    pthread_mutex_unlock(&lock);
    return result;
}

static wt_nvml_result change(wt_nvml_device device, const char *call, const char *name,
                             unsigned value) {
    wt_nvml_result result = device ? gpu_read("refuse", state()) : BAD_ARGUMENT;
    gpu_log(call, value);
    count_mj();
    if (result == WT_NVML_SUCCESS && !gpu_read("ignore", 0)) {
        gpu_write(name, value);
    }
    unsigned late_error = gpu_read("fail_once", 0);
    gpu_write("fail_once", 0);
    return result ? result : late_error;
}

wt_nvml_result nvmlInit_v2(void) {
    return WT_NVML_SUCCESS;
}

wt_nvml_result nvmlDeviceGetCount_v2(unsigned *count) {
    *count = gpu_read("count", 1);
    return WT_NVML_SUCCESS;
}

wt_nvml_result nvmlDeviceGetHandleByIndex_v2(unsigned index, wt_nvml_device *device) {
    *device = &cards[index % MOST_GPUS];
    (*device)->index = index;
    return state();
}

wt_nvml_result nvmlDeviceGetName(wt_nvml_device device, char *name, unsigned size) {
    const char *chosen = getenv("SIMULATED_NAME");
    snprintf(name, size, "%s", chosen ? chosen : "Simulated GPU");
    return device ? state() : BAD_ARGUMENT;
}

wt_nvml_result nvmlDeviceGetUUID(wt_nvml_device device, char *uuid, unsigned size) {
    snprintf(uuid, size, "GPU-simulated-%u", device->index + gpu_read("hidden", 0));
    return state();
}

wt_nvml_result nvmlDeviceGetTotalEnergyConsumption(wt_nvml_device device,
                                                   unsigned long long *energy) {
    *energy = (unsigned long long)count_mj();
    return device ? state() : BAD_ARGUMENT;
}

wt_nvml_result nvmlDeviceGetPowerUsage(wt_nvml_device device, unsigned *power) {
    return give(device, power, (unsigned)(1e3 * gpu_power_w(gpu_clock_mhz())));
}

wt_nvml_result nvmlDeviceGetPowerManagementLimit(wt_nvml_device device, unsigned *limit) {
    return give(device, limit, gpu_read("cap_mw", USUAL_CAP_MW));
}

wt_nvml_result nvmlDeviceGetEnforcedPowerLimit(wt_nvml_device device, unsigned *limit) {
    return give(device, limit, gpu_read("enforced_mw", gpu_read("cap_mw", USUAL_CAP_MW)));
}

wt_nvml_result nvmlDeviceGetPowerManagementLimitConstraints(wt_nvml_device device, unsigned *least,
                                                            unsigned *most) {
    *least = LEAST_MW;
    return give(device, most, MOST_MW);
}

wt_nvml_result nvmlDeviceGetClockInfo(wt_nvml_device device, unsigned clock, unsigned *mhz) {
    return give(device, mhz, clock == WT_NVML_CLOCK_SM ? gpu_clock_mhz() : MEMORY_MHZ);
}

wt_nvml_result nvmlDeviceGetCurrentClocksEventReasons(wt_nvml_device device,
                                                      unsigned long long *reasons) {
    bool capped = gpu_clock_mhz() < gpu_wanted_mhz() && !gpu_read("no_reasons", 0);
    *reasons = capped ? WT_NVML_POWER_CAP : 0;
    return device ? state() : BAD_ARGUMENT;
}

wt_nvml_result nvmlDeviceGetSupportedMemoryClocks(wt_nvml_device device, unsigned *count,
                                                  unsigned *clocks) {
    clocks[0] = MEMORY_MHZ;
    return give(device, count, 1);
}

/* From the highest down, as the driver lists them. */
wt_nvml_result nvmlDeviceGetSupportedGraphicsClocks(wt_nvml_device device, unsigned memory_mhz,
                                                    unsigned *count, unsigned *clocks) {
    unsigned listed = 0;
    for (unsigned mhz = HIGHEST_MHZ; mhz >= LOWEST_MHZ && listed < *count; mhz -= STEP_MHZ) {
        clocks[listed++] = mhz;
    }
    return memory_mhz == MEMORY_MHZ ? give(device, count, listed) : WT_NVML_NOT_FOUND;
}

wt_nvml_result nvmlDeviceSetGpuLockedClocks(wt_nvml_device device, unsigned least, unsigned most) {
    return least == most ? change(device, "lock ", "lock_mhz", most) : BAD_ARGUMENT;
}

wt_nvml_result nvmlDeviceResetGpuLockedClocks(wt_nvml_device device) {
    return change(device, "reset ", "lock_mhz", 0);
}

wt_nvml_result nvmlDeviceSetPowerManagementLimit(wt_nvml_device device, unsigned limit) {
    return limit < LEAST_MW || limit > MOST_MW ? BAD_ARGUMENT
                                               : change(device, "cap ", "cap_mw", limit);
}
