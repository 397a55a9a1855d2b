/* Grace Hopper, on which NVML's energy counter covers the whole module, CPU included. */
#include "meter/nvml.h"

#include <math.h>
#include <string.h>

static size_t find_domain(const wattle_meter *meter, const char *name) {
    for (size_t i = 0; i < meter->channel_count; i++) {
        if (strcmp(meter->channels[i].domain.name, name) == 0) {
            return i;
        }
    }
    return WT_NO_DOMAIN;
}

static bool is_on_module(const wt_nvml_api *api, const wt_nvml_gpu *gpu, bool has_module_meter) {
    if (strstr(gpu->name, "GH200")) {
        return true;
    }
    if (strstr(gpu->name, "GB200") || strstr(gpu->name, "GB300")) {
        return false; /* two GPUs share such a module, so a counter of it would count twice */
    }
    /* A driver that knows nothing of scopes gives the GPU's power for each. Grace alone draws far
     * more than this margin, and asking twice keeps a change of load from passing for it. */
    double before_w = wt_nvml_scope_w(api, gpu->handle, WT_NVML_SCOPE_GPU);
    double module_w = wt_nvml_scope_w(api, gpu->handle, WT_NVML_SCOPE_MODULE);
    double gpu_w = module_w > 0 ? wt_nvml_scope_w(api, gpu->handle, WT_NVML_SCOPE_GPU) : NAN;
    return has_module_meter || (module_w > 0 && !(module_w < fmax(before_w, gpu_w) + 10));
}

static size_t count_module_meters(const wattle_meter *meter) {
    size_t count = 0;
    for (size_t i = 0; i < meter->channel_count; i++) {
        const wt_domain *domain = &meter->channels[i].domain;
        count += strncmp(domain->name, "module-", 7) == 0 && strcmp(domain->sensor, "hwmon") == 0;
    }
    return count;
}

bool wt_nvml_add_module(wattle_meter *meter, wt_nvml_state *nvml, size_t index) {
    wt_nvml_gpu *gpu = &nvml->gpus[index];
    size_t meters = count_module_meters(meter);
    gpu->on_module = is_on_module(&nvml->api, gpu, meters > 0);
    /* With one GPU to a socket, both are numbered by address. A job that is shown only its own GPUs
     * numbers them afresh, so its counter might stand in for the wrong module's meter. */
    if (!gpu->on_module || (meters > 0 && meters != nvml->count)) {
        return true;
    }
    wt_domain domain = wt_domain_of(WT_KIND_MODULE, "nvml");
    snprintf(domain.name, sizeof domain.name, "module-%zu", index);
    domain.same_as = find_domain(meter, domain.name);
    if (domain.same_as != WT_NO_DOMAIN) {
        snprintf(domain.name, sizeof domain.name, "module-%zu-nvml", index);
    }
    snprintf(domain.id, sizeof domain.id, "%s", gpu->uuid);
    domain.note = WT_MODULE_NOTE;
    domain.update_s = 0.1;
    return wt_meter_add(meter, &domain, nvml->count + index);
}
