/* Opening a profile, with those that it is `like`; and what can be asked of one. */
#include "gpu/profile_format.h"

#include "base/nearest.h"
#include "gpu/names.h"

#include <string.h>

static const wt_calibration no_calibration = {.time_mape = NAN,
                                              .power_mape = NAN,
                                              .energy_mape = NAN,
                                              .device_bound_factor = NAN,
                                              .host_bound_factor = NAN,
                                              .mixture_factor = NAN};

void wt_gpu_forget_calibration(wt_gpu *gpu) {
    for (wt_work_kind kind = 0; kind < WT_WORK_KINDS; kind++) {
        gpu->calibrations[kind] = no_calibration;
    }
}

void wt_gpu_reset(wt_gpu *gpu, wt_coefficient_set lists) {
    for (size_t i = 0; i < WT_COEFFICIENT_COUNT; i++) {
        if (wt_coefficient_is_in(i, lists)) {
            wt_coefficient_put(&gpu->k, i, wt_coefficient_table[i].prior);
        }
    }
    for (size_t i = 0; i < WT_CORRECTION_COUNT; i++) {
        if (lists >> wt_lattices[i].kind & 1) {
            gpu->corrections[i] = (wt_weights){0};
        }
    }
    for (wt_work_kind kind = 0; kind < WT_WORK_KINDS; kind++) {
        gpu->calibrations[kind] = lists >> kind & 1 ? no_calibration : gpu->calibrations[kind];
    }
}

bool wt_gpu_is_calibrated(const wt_gpu *gpu) {
    double rows = 0;
    for (wt_work_kind kind = 0; kind < WT_WORK_KINDS; kind++) {
        rows += gpu->calibrations[kind].rows;
    }
    return rows > 0;
}

bool wt_gpu_is_called(const wt_gpu *gpu, const char *name) {
    return wt_same_name(name, gpu->name) || wt_same_name(name, gpu->driver_name);
}

wt_precision wt_gpu_math(const wt_gpu *gpu, wt_precision precision) {
    if (gpu->tflops[precision] > 0 && precision != WT_INT4) {
        return precision;
    }
    return precision == WT_TF32 ? WT_FP32 : gpu->tflops[WT_FP16] > 0 ? WT_FP16 : WT_BF16;
}

double wt_gpu_cycle_flops(const wt_gpu *gpu, wt_precision precision) {
    double freq_mhz = precision == WT_FP32 ? gpu->max_freq_mhz : gpu->tensor_freq_mhz;
    return gpu->tflops[precision] * 1e6 / (freq_mhz * gpu->sm_count);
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

/* A relative's habit of timing kernels in bursts is not this GPU's. */
static void inherit(wt_gpu *gpu) {
    memcpy(gpu->like, gpu->name, sizeof gpu->like);
    gpu->k.gemm_throttling = gpu->k.fp8_throttling = 1;
    gpu->k.prefill_throttling = gpu->k.moe_throttling = 1;
    gpu->is_builtin = false;
}

/* The built-in that a document is `like`; NULL, with `ok` still true, if it names none. */
static const wt_embedded *find_like(const wt_document *document, bool *ok, wattle_error *error) {
    const char *like = NULL;
    *ok = wt_document_text(document, document->root, "like", &like, error);
    const wt_embedded *file = like ? wt_find_gpu_file(like) : NULL;
    if (like && !file) {
        wt_embedded_choose("GPU", like, wt_embedded_gpus, error);
        *ok = wt_document_at(document, "like", error);
    }
    return file;
}

/* A built-in forecast is like a built-in that calibration saved, and that is whole. */
static bool open_document(const wt_document *document, wt_gpu *gpu, wattle_error *error) {
    enum { LONGEST_LINE = 3 };
    wt_document line[LONGEST_LINE] = {*document};
    size_t length = 1;
    bool ok = check_format(document, error);
    while (ok && length < LONGEST_LINE && !wt_profile_is_whole(&line[length - 1])) {
        const wt_embedded *file = find_like(&line[length - 1], &ok, error);
        if (!file) {
            break;
        }
        ok = wt_document_parse(file->name, file->text, &line[length++], error);
    }
    *gpu = (wt_gpu){.k = wt_coefficient_priors()};
    for (size_t i = length; i-- > 0;) {
        if (i + 1 < length) {
            inherit(gpu);
        }
        ok = ok && wt_profile_read(&line[i], gpu, error);
        if (i > 0) {
            wt_document_free(&line[i]);
        }
    }
    return ok;
}

bool wt_gpu_builtin(const char *name, wt_gpu *gpu, wattle_error *error) {
    const wt_embedded *file = wt_find_gpu_file(name);
    if (!file) {
        return wt_refuse_gpu_name(name, error);
    }
    wt_document document;
    bool ok = wt_document_parse(file->name, file->text, &document, error) &&
              open_document(&document, gpu, error);
    gpu->is_builtin = true;
    wt_document_free(&document);
    return ok;
}

bool wt_gpu_read(const char *path, wt_gpu *gpu, wattle_error *error) {
    wt_document document;
    bool ok = wt_document_read(path, "a GPU profile", &document, error) &&
              open_document(&document, gpu, error);
    wt_document_free(&document);
    return ok;
}
