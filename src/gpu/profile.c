/* Finding a profile by name or path. */
#include "gpu/profile_format.h"

#include "base/nearest.h"
#include "table/embedded.h"

#include <string.h>

wt_calibration wt_no_calibration(void) {
    return (wt_calibration){.time_mape = NAN,
                            .power_mape = NAN,
                            .energy_mape = NAN,
                            .device_bound_factor = NAN,
                            .host_bound_factor = NAN};
}

void wt_gpu_reset(wt_gpu *gpu) {
    gpu->k = wt_coefficient_priors();
    gpu->calibration = wt_no_calibration();
}

bool wt_gpu_is_calibrated(const wt_gpu *gpu) {
    return gpu->calibration.rows > 0;
}

double wt_gpu_cycle_flops(const wt_gpu *gpu, wt_precision precision) {
    double freq_mhz = precision == WT_FP32 ? gpu->max_freq_mhz : gpu->tensor_freq_mhz;
    return gpu->tflops[precision] * 1e6 / (freq_mhz * gpu->sm_count);
}

/* Built-in profiles are whole: none is `like` another. */
static bool open_embedded(const wt_embedded *file, wt_gpu *gpu, wattle_error *error) {
    *gpu = (wt_gpu){.is_builtin = true, .k = wt_coefficient_priors()};
    wt_document document;
    bool ok = wt_document_parse(file->name, file->text, &document, error) &&
              wt_profile_read(&document, gpu, error);
    wt_document_free(&document);
    return ok;
}

static const wt_embedded *find_embedded(const char *name) {
    for (const wt_embedded *file = wt_embedded_gpus; file->name; file++) {
        if (wt_same_name(name, file->name)) {
            return file;
        }
    }
    for (const wt_embedded *file = wt_embedded_gpus; file->name; file++) {
        wt_gpu gpu;
        if (open_embedded(file, &gpu, NULL) && gpu.driver_name[0] &&
            wt_same_name(name, gpu.driver_name)) {
            return file;
        }
    }
    return NULL;
}

bool wt_gpu_builtin(const char *name, wt_gpu *gpu, wattle_error *error) {
    const wt_embedded *file = find_embedded(name);
    return file ? open_embedded(file, gpu, error)
                : wt_embedded_choose("GPU", name, wt_embedded_gpus, error) != NULL;
}

static bool check_format(const wt_document *document, wattle_error *error) {
    double format = WT_PROFILE_FORMAT;
    if (!wt_document_whole(document, document->root, "format", 1, 1e9, &format, error)) {
        return false;
    }
    if (format > WT_PROFILE_FORMAT) {
        wt_error_set(error, WATTLE_BAD_INPUT, "format %.0f is newer than this wattle reads (%d)",
                     format, WT_PROFILE_FORMAT);
        wt_error_set_remedy(error, "upgrade wattle");
        return wt_document_at(document, "format", error);
    }
    return true;
}

static bool start_from_like(const wt_document *document, wt_gpu *gpu, wattle_error *error) {
    *gpu = (wt_gpu){.k = wt_coefficient_priors()};
    const char *like = NULL;
    if (!wt_document_text(document, document->root, "like", &like, error)) {
        return false;
    }
    if (like && !wt_gpu_builtin(like, gpu, error)) {
        return wt_document_at(document, "like", error);
    }
    memcpy(gpu->like, gpu->name, sizeof gpu->like);
    gpu->is_builtin = false;
    return true;
}

bool wt_gpu_read(const char *path, wt_gpu *gpu, wattle_error *error) {
    wt_document document;
    bool ok = wt_document_read(path, "a GPU profile", &document, error) &&
              check_format(&document, error) && start_from_like(&document, gpu, error) &&
              wt_profile_read(&document, gpu, error);
    wt_document_free(&document);
    return ok;
}
