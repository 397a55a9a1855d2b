#include "meter/nvml_api.h"

#include "base/array.h"
#include "meter/symbol.h"

static const struct {
    wt_nvml_result result;
    const char *cause, *remedy;
} failures[] = {
    {WT_NVML_NOT_SUPPORTED, "not supported by this GPU", ""},
    {WT_NVML_NO_PERMISSION, "no permission",
     "Join the group that owns /dev/nvidia*, or ask the scheduler for a GPU."},
    {WT_NVML_NOT_FOUND, "not found", ""},
    {WT_NVML_NO_POWER, "a GPU's power cables are not properly attached", ""},
    {WT_NVML_BAD_INTERRUPT, "the kernel found a fault in a GPU's interrupts",
     "The kernel's log (dmesg) may say more."},
    {WT_NVML_NO_DRIVER, "the NVIDIA driver is not loaded",
     "If this machine has an NVIDIA GPU, load its driver:\n  sudo modprobe nvidia"},
    {WT_NVML_NO_LIBRARY, "the NVML library cannot be loaded",
     "libnvidia-ml.so.1 comes with NVIDIA's driver; a container gets it from docker run --gpus "
     "all. WATTLE_NVML names one in an unusual place."},
    {WT_NVML_NO_FUNCTION, "the library lacks a function that is needed", "Update NVIDIA's driver."},
    {WT_NVML_GPU_LOST, "the GPU is lost: it has fallen off the bus",
     "The kernel's log (dmesg) may say why; it usually takes a reboot."},
    {WT_NVML_RESET_NEEDED, "the GPU needs a reset",
     "Ask the administrator to reset it, or reboot."},
    {WT_NVML_BLOCKED, "the operating system blocks access to the GPU",
     "Ask the scheduler or the container runtime for a GPU."},
    {WT_NVML_VERSION_MISMATCH, "version mismatch between the driver and its library",
     "The driver was probably updated since it was loaded: reboot."},
    {WT_NVML_NOT_READY, "the GPU is not ready", ""},
};

const char *wt_nvml_cause(wt_nvml_result result) {
    for (size_t i = 0; i < WT_COUNT(failures); i++) {
        if (failures[i].result == result) {
            return failures[i].cause;
        }
    }
    return "an unknown error in the driver";
}

const char *wt_nvml_remedy(wt_nvml_result result) {
    for (size_t i = 0; i < WT_COUNT(failures); i++) {
        if (failures[i].result == result) {
            return failures[i].remedy;
        }
    }
    return "See whether nvidia-smi works.";
}

static void *load(const char *path) {
    /* The name without a version comes last: it is often the toolkit's stub. */
    static const char *const usual[] = {"libnvidia-ml.so.1", "/usr/lib/wsl/lib/libnvidia-ml.so.1",
                                        "libnvidia-ml.so"};
    /* It is never unmapped, since threads that it started may outlive its shutdown. */
    int flags = RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE;
    if (path) {
        return dlopen(path, flags);
    }
    void *library = NULL;
    for (size_t i = 0; !library && i < WT_COUNT(usual); i++) {
        library = dlopen(usual[i], flags);
    }
    return library;
}

wt_nvml_result wt_nvml_start(wt_nvml_api *api, const char *path) {
    api->library = load(path);
    if (!api->library) {
        return WT_NVML_NO_LIBRARY;
    }
#define BIND(ours, symbol, ...) wt_bind_symbol(api->library, #symbol, &api->ours);
    WT_NVML_FUNCTIONS(BIND)
    if (!api->init || !api->count || !api->by_index) {
        return WT_NVML_NO_FUNCTION;
    }
    wt_nvml_result result = api->init();
    api->started = result == WT_NVML_SUCCESS;
    return result;
}

void wt_nvml_stop(wt_nvml_api *api) {
    if (api->started && api->shutdown) {
        api->shutdown();
    }
    if (api->library) {
        dlclose(api->library);
    }
    *api = (wt_nvml_api){0};
}
