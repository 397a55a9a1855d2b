/* The back end for NVIDIA's GPUs. */
#include "meter/nvml.h"

#include "meter/sysfs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void identify(const wt_nvml_api *api, wt_nvml_gpu *gpu) {
    if (WT_NVML_CALL(api, name, gpu->handle, gpu->name, sizeof gpu->name) != WT_NVML_SUCCESS) {
        gpu->name[0] = '\0';
    }
    if (WT_NVML_CALL(api, uuid, gpu->handle, gpu->uuid, sizeof gpu->uuid) != WT_NVML_SUCCESS) {
        gpu->uuid[0] = '\0';
    }
}

static void describe(const wt_nvml_api *api, wt_nvml_gpu *gpu, wt_domain *domain) {
    identify(api, gpu);
    snprintf(domain->device, sizeof domain->device, "%s", gpu->name);
    snprintf(domain->id, sizeof domain->id, "%s", gpu->uuid);
    unsigned least_mw = 0;
    unsigned mw = 0;
    if ((WT_NVML_CALL(api, cap_mw, gpu->handle, &mw) == WT_NVML_SUCCESS ||
         WT_NVML_CALL(api, soft_cap_mw, gpu->handle, &mw) == WT_NVML_SUCCESS) &&
        mw > 0) {
        domain->power_cap_w = mw / 1e3;
    }
    if (WT_NVML_CALL(api, cap_range_mw, gpu->handle, &least_mw, &mw) == WT_NVML_SUCCESS && mw > 0) {
        domain->most_w = mw / 1e3;
    } else {
        domain->most_w = 2 * domain->power_cap_w; /* a cap can be set to about half the maximum */
    }
    gpu->described = true;
}

static void open_gpu(const wt_nvml_api *api, unsigned index, wt_nvml_gpu *gpu) {
    wt_nvml_pci pci = {0};
    gpu->opening = api->by_index(index, &gpu->handle);
    if (gpu->opening == WT_NVML_SUCCESS &&
        WT_NVML_CALL(api, pci, gpu->handle, &pci) == WT_NVML_SUCCESS) {
        snprintf(gpu->address.text, sizeof gpu->address.text, "%04x:%02x:%02x.0", pci.domain,
                 pci.bus, pci.device);
    }
}

static bool add_gpu(wattle_meter *meter, const wt_nvml_gpu *gpu, size_t index) {
    wt_domain domain = wt_domain_of(WT_KIND_GPU, "nvml");
    snprintf(domain.name, sizeof domain.name, "gpu-%zu", index);
    domain.update_s = 0.1;
    domain.note = gpu->sliced ? "the whole card" : NULL;
    if (gpu->opening != WT_NVML_SUCCESS) {
        domain.unusable = "cannot be opened";
        wt_warn(&meter->warnings, WT_ALWAYS, "%s cannot be opened (%s), so it is not measured",
                domain.name, wt_nvml_cause(gpu->opening));
        wt_advise(&meter->warnings, "%s", wt_nvml_remedy(gpu->opening));
    }
    return wt_meter_add(meter, &domain, index);
}

static void warn_not_started(wattle_meter *meter, const wt_nvml_state *nvml,
                             wt_nvml_result result) {
    if (result != WT_NVML_NO_LIBRARY) {
        wt_warn(&meter->warnings, WT_ALWAYS,
                "NVIDIA GPUs are not measured, since NVML did not start: %s (error %u)",
                wt_nvml_cause(result), result);
    } else {
        /* A library that is missing is news only where its driver is not. */
        wt_when when = wt_sysfs_exists(nvml->sysfs, "module/nvidia") ? WT_ALWAYS : WT_IF_ASKED;
        wt_warn(&meter->warnings, when, "NVIDIA GPUs are not measured, since %s cannot be loaded",
                nvml->library ? nvml->library : "libnvidia-ml.so.1");
    }
    wt_advise(&meter->warnings, "%s", wt_nvml_remedy(result));
}

static bool add_gpus(wattle_meter *meter, const wt_machine *machine, wt_nvml_state *nvml) {
    unsigned count = 0;
    wt_nvml_result result = wt_nvml_start(&nvml->api, nvml->library);
    result = result == WT_NVML_SUCCESS ? nvml->api.count(&count) : result;
    if (result != WT_NVML_SUCCESS) {
        warn_not_started(meter, nvml, result);
        return true;
    }
    nvml->gpus = calloc((size_t)count + 1, sizeof *nvml->gpus);
    if (!nvml->gpus) {
        return false;
    }
    nvml->count = count;
    for (unsigned i = 0; i < count; i++) {
        open_gpu(&nvml->api, i, &nvml->gpus[i]);
        if (machine->visible_gpus && nvml->gpus[i].opening == WT_NVML_SUCCESS) {
            identify(&nvml->api, &nvml->gpus[i]);
        }
    }
    if (machine->visible_gpus) {
        wt_nvml_choose(nvml, machine, &meter->warnings);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = (machine->visible_gpus && !nvml->gpus[i].chosen) || add_gpu(meter, &nvml->gpus[i], i);
    }
    return ok;
}

/* A laptop's GPU sleeps when it is unused, and even starting NVML would wake it. */
static bool only_gpu_sleeps(const wt_machine *machine, wt_pci_address *address) {
    return (!machine->visible_gpus || strcmp(machine->visible_gpus, "0") == 0) &&
           wt_pci_find_gpus(machine->sysfs, "0x10de", address) == 1 &&
           wt_pci_is_asleep(machine->sysfs, address);
}

static bool add_sleeper(wattle_meter *meter, wt_nvml_state *nvml, wt_pci_address address) {
    nvml->gpus = calloc(1, sizeof *nvml->gpus);
    if (!nvml->gpus) {
        return false;
    }
    nvml->count = 1;
    nvml->deferred = true;
    nvml->gpus->address = address;
    return add_gpu(meter, nvml->gpus, 0);
}

static bool discover(wattle_meter *meter, const wt_machine *machine, void **state) {
    const char *visible = machine->visible_gpus;
    if (visible && (!*visible || *visible == '-')) {
        wt_warn(&meter->warnings, WT_IF_NO_ENERGY, "CUDA_VISIBLE_DEVICES hides every NVIDIA GPU");
        return true;
    }
    wt_nvml_state *nvml = calloc(1, sizeof *nvml);
    *state = nvml;
    if (!nvml) {
        return false;
    }
    nvml->sysfs = strdup(machine->sysfs);
    nvml->library = machine->nvml ? strdup(machine->nvml) : NULL;
    if (!nvml->sysfs || (machine->nvml && !nvml->library)) {
        return false;
    }
    wt_pci_address address = {""};
    return only_gpu_sleeps(machine, &address) ? add_sleeper(meter, nvml, address)
                                              : add_gpus(meter, machine, nvml);
}

static void start_late(wt_nvml_state *nvml) {
    nvml->deferred = false;
    nvml->gpus->opening = wt_nvml_start(&nvml->api, nvml->library);
    if (nvml->gpus->opening == WT_NVML_SUCCESS) {
        open_gpu(&nvml->api, 0, nvml->gpus);
    }
}

static void read_energy(const wt_nvml_api *api, wt_nvml_device handle, wt_sample *sample) {
    unsigned long long energy_mj = 0;
    unsigned power_mw = 0;
    wt_nvml_result counter = WT_NVML_CALL(api, energy_mj, handle, &energy_mj);
    wt_nvml_result power = WT_NVML_CALL(api, power_mw, handle, &power_mw);
    sample->counter_j = counter == WT_NVML_SUCCESS ? (double)energy_mj / 1e3 : NAN;
    sample->power_w = power == WT_NVML_SUCCESS ? power_mw / 1e3 : NAN;
    bool no_counter = counter == WT_NVML_NOT_SUPPORTED || counter == WT_NVML_NO_FUNCTION;
    sample->fault = wt_nvml_cause(no_counter && power != WT_NVML_NO_FUNCTION ? power : counter);
}

static void read_clock(const wt_nvml_api *api, wt_nvml_device handle, wt_sample *sample) {
    static const unsigned long long throttling = WT_NVML_POWER_CAP | WT_NVML_SLOWDOWN |
                                                 WT_NVML_SOFT_THERMAL | WT_NVML_HARD_THERMAL |
                                                 WT_NVML_POWER_BRAKE;
    unsigned freq_mhz = 0;
    if (WT_NVML_CALL(api, clock_mhz, handle, WT_NVML_CLOCK_SM, &freq_mhz) == WT_NVML_SUCCESS) {
        sample->freq_mhz = freq_mhz;
    }
    unsigned long long reasons = 0;
    sample->knows_state = WT_NVML_CALL(api, reasons, handle, &reasons) == WT_NVML_SUCCESS ||
                          WT_NVML_CALL(api, old_reasons, handle, &reasons) == WT_NVML_SUCCESS;
    sample->idle = sample->knows_state && (reasons & WT_NVML_IDLE);
    sample->throttled = sample->knows_state && (reasons & throttling);
}

static wt_sample read_gpu(void *state, size_t slot, wt_domain *domain) {
    wt_nvml_state *nvml = state;
    wt_nvml_gpu *gpu = &nvml->gpus[slot];
    wt_sample sample = wt_empty_sample();
    sample.asleep = wt_pci_is_asleep(nvml->sysfs, &gpu->address);
    if (sample.asleep) {
        return sample;
    }
    if (nvml->deferred) {
        start_late(nvml);
    }
    if (gpu->opening != WT_NVML_SUCCESS) {
        sample.fault = wt_nvml_cause(gpu->opening);
        return sample;
    }
    if (!gpu->described) {
        describe(&nvml->api, gpu, domain);
    }
    read_energy(&nvml->api, gpu->handle, &sample);
    read_clock(&nvml->api, gpu->handle, &sample);
    return sample;
}

static void close_gpus(void *state) {
    wt_nvml_state *nvml = state;
    wt_nvml_stop(&nvml->api);
    free(nvml->gpus);
    free(nvml->sysfs);
    free(nvml->library);
    free(nvml);
}

const wt_back_end wt_nvml = {discover, read_gpu, close_gpus};
