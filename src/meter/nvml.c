/* The back end for NVIDIA's GPUs. */
#include "meter/nvml.h"

#include "meter/gpu_list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void identify(const wt_nvml_api *api, wt_nvml_gpu *gpu) {
    if (gpu->uuid[0]) {
        return;
    }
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
        gpu->address = wt_pci_address_of(pci.domain, pci.bus, pci.device);
    }
}

static wt_domain name_gpu(const wt_nvml_gpu *gpu, size_t index) {
    wt_domain domain = wt_domain_of(WT_KIND_GPU, "nvml");
    snprintf(domain.name, sizeof domain.name, "gpu-%zu", index);
    snprintf(domain.id, sizeof domain.id, "%s", gpu->uuid);
    return domain;
}

static bool add_gpu(wattle_meter *meter, wt_nvml_state *nvml, size_t index) {
    wt_nvml_gpu *gpu = &nvml->gpus[index];
    if (gpu->opening == WT_NVML_SUCCESS && !nvml->deferred && !wt_device_is_asleep(&gpu->status)) {
        identify(&nvml->api, gpu);
        if (!wt_nvml_add_module(meter, nvml, index)) {
            return false;
        }
    }
    wt_domain domain = name_gpu(gpu, index);
    domain.never_counts = gpu->on_module;
    domain.update_s = 0.1;
    domain.note = gpu->sliced ? "the whole card" : gpu->on_module ? "inside the module" : NULL;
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

static void choose(wattle_meter *meter, const wt_machine *machine, wt_nvml_state *nvml) {
    const char *list = machine->picked_gpus ? machine->picked_gpus : machine->visible_gpus;
    /* Asking a GPU who it is wakes it, which only a list that may name it is worth. */
    bool by_name = list && (!machine->picked_gpus || strstr(list, "GPU-"));
    for (size_t i = 0; i < nvml->count; i++) {
        wt_nvml_gpu *gpu = &nvml->gpus[i];
        if (by_name && gpu->opening == WT_NVML_SUCCESS) {
            identify(&nvml->api, gpu);
        }
        wt_domain domain = name_gpu(gpu, i);
        gpu->chosen = machine->picked_gpus ? wt_gpu_is_picked(meter, machine, &domain, i) : !list;
    }
    if (list && !machine->picked_gpus) {
        wt_nvml_choose(nvml, machine, &meter->warnings);
    } else if (!list && machine->slurm_gpus) {
        wt_nvml_choose_allocated(nvml, machine->slurm_gpus);
    }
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
    bool ok = true;
    for (unsigned i = 0; ok && i < count; i++) {
        open_gpu(&nvml->api, i, &nvml->gpus[i]);
        ok = wt_pci_open_status(&nvml->gpus[i].status, nvml->sysfs, &nvml->gpus[i].address);
    }
    choose(meter, machine, nvml);
    for (size_t i = 0; ok && i < count; i++) {
        ok = !nvml->gpus[i].chosen || add_gpu(meter, nvml, i);
    }
    return ok;
}

/* A laptop's GPU sleeps when it is unused, and even starting NVML would wake it. */
static bool only_gpu_sleeps(wattle_meter *meter, const wt_machine *machine, wt_nvml_gpu *gpu) {
    wt_domain domain = name_gpu(gpu, 0);
    bool wanted =
        machine->picked_gpus || !machine->visible_gpus || strcmp(machine->visible_gpus, "0") == 0;
    return wanted && wt_pci_find_gpus(machine->sysfs, "0x10de", &gpu->address) == 1 &&
           wt_pci_open_status(&gpu->status, machine->sysfs, &gpu->address) &&
           wt_device_is_asleep(&gpu->status) &&
           (!machine->picked_gpus || wt_gpu_is_picked(meter, machine, &domain, 0));
}

static bool add_sleeper_or_gpus(wattle_meter *meter, const wt_machine *machine,
                                wt_nvml_state *nvml) {
    wt_nvml_gpu gpu = {0};
    nvml->deferred = only_gpu_sleeps(meter, machine, &gpu);
    nvml->gpus = nvml->deferred ? malloc(sizeof gpu) : NULL;
    if (!nvml->gpus) {
        wt_sysfs_close(&gpu.status);
        return !nvml->deferred && add_gpus(meter, machine, nvml);
    }
    nvml->gpus[nvml->count++] = gpu;
    return add_gpu(meter, nvml, 0);
}

static bool discover(wattle_meter *meter, const wt_machine *machine, void **state) {
    if (machine->picked_gpus && strcmp(machine->picked_gpus, "none") == 0) {
        return true;
    }
    const char *visible = machine->picked_gpus ? NULL : machine->visible_gpus;
    /* The last is what older releases of Slurm give a job that asked for no GPU. */
    if (visible && (!*visible || *visible == '-' || strcmp(visible, "NoDevFiles") == 0)) {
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
    return nvml->sysfs && (!machine->nvml || nvml->library) &&
           add_sleeper_or_gpus(meter, machine, nvml);
}

static void start_late(wt_nvml_state *nvml) {
    nvml->deferred = false;
    nvml->gpus->opening = wt_nvml_start(&nvml->api, nvml->library);
    if (nvml->gpus->opening == WT_NVML_SUCCESS) {
        open_gpu(&nvml->api, 0, nvml->gpus);
    }
}

static wt_sample read_gpu(void *state, size_t slot, wt_domain *domain) {
    wt_nvml_state *nvml = state;
    if (slot >= nvml->count) {
        return wt_nvml_read_module(&nvml->api, &nvml->gpus[slot - nvml->count]);
    }
    wt_nvml_gpu *gpu = &nvml->gpus[slot];
    wt_sample sample = wt_empty_sample();
    sample.asleep = wt_device_is_asleep(&gpu->status);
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
    return wt_nvml_read_gpu(&nvml->api, gpu);
}

static bool read_users(void *state, size_t slot, wt_users *users) {
    wt_nvml_state *nvml = state;
    return slot < nvml->count && nvml->gpus[slot].described &&
           wt_nvml_read_users(&nvml->api, &nvml->gpus[slot], users);
}

static void close_gpus(void *state) {
    wt_nvml_state *nvml = state;
    wt_nvml_stop(&nvml->api);
    for (size_t i = 0; i < nvml->count; i++) {
        wt_sysfs_close(&nvml->gpus[i].status);
    }
    free(nvml->gpus);
    free(nvml->sysfs);
    free(nvml->library);
    free(nvml);
}

const wt_back_end wt_nvml = {
    .discover = discover, .read = read_gpu, .close = close_gpus, .users = read_users};
