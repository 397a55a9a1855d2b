/* The machine that we are on, as the environment describes it. */
#include "meter/clock.h"
#include "meter/window.h"

#include "base/environment.h"

#include <fcntl.h>
#include <stdlib.h>

static const char *first_set(const char *variable, const char *otherwise) {
    const char *value = getenv(variable);
    return value && *value ? value : otherwise;
}

const char *wt_sysfs_root(void) {
    const char *root = wt_trusted_variable("WATTLE_SYSFS");
    return root ? root : "/sys";
}

wattle_meter *wattle_meter_new(wattle_error *error) {
    return wattle_meter_new_for(NULL, error);
}

wattle_meter *wattle_meter_new_for(const char *gpus, wattle_error *error) {
    const char *hip_gpus = getenv("HIP_VISIBLE_DEVICES");
    wt_machine machine = {.sysfs = wt_sysfs_root(),
                          .nvml = wt_trusted_variable("WATTLE_NVML"),
                          .visible_gpus = getenv("CUDA_VISIBLE_DEVICES"),
                          .gpu_order = getenv("CUDA_DEVICE_ORDER"),
                          .now_s = wt_now_s,
                          .suspended_s = wt_suspended_s,
                          .perf = !wt_trusted_variable("WATTLE_SYSFS"),
                          .picked_gpus = gpus,
                          .slurm_gpus =
                              first_set("SLURM_STEP_GPUS", first_set("SLURM_JOB_GPUS", NULL)),
                          .rocr_gpus = getenv("ROCR_VISIBLE_DEVICES"),
                          .hip_gpus = hip_gpus ? hip_gpus : getenv("GPU_DEVICE_ORDINAL"),
                          .intel_gpus = getenv("ZE_AFFINITY_MASK"),
                          .intel_hierarchy = getenv("ZE_FLAT_DEVICE_HIERARCHY")};
    wattle_meter *meter = wt_meter_open(&machine, error);
    if (meter && meter->channel_count > 0 && !wt_sampler_start(meter, error)) {
        wattle_meter_free(meter);
        return NULL;
    }
    const char *log = wt_trusted_variable(WT_WINDOW_LOG);
    if (meter && log) {
        meter->window_log = open(log, O_WRONLY | O_APPEND | O_CLOEXEC | O_NONBLOCK);
    }
    return meter;
}
