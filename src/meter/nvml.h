/* NVIDIA's GPUs, in NVML's order. */
#ifndef WT_METER_NVML_H
#define WT_METER_NVML_H

#include "meter/meter.h"
#include "meter/nvml_api.h"
#include "meter/pci.h"

typedef struct {
    wt_nvml_device handle;
    wt_nvml_result opening; /* unless this is success, the handle must not be used */
    wt_pci_address address;
    char name[WT_NVML_NAME_SIZE], uuid[WT_NVML_UUID_SIZE]; /* either may be empty */
    bool chosen, sliced, described;
} wt_nvml_gpu;

typedef struct {
    wt_nvml_api api;
    wt_nvml_gpu *gpus;
    size_t count;
    char *sysfs, *library;
    bool deferred; /* the only GPU was asleep, and NVML is started when it wakes */
} wt_nvml_state;

/* nvml_visible.c. Chooses the GPUs that CUDA would use, given their names and UUIDs. */
void wt_nvml_choose(wt_nvml_state *nvml, const wt_machine *machine, wt_warnings *warnings);

#endif
