#include "gpu/profile_format.h"

#include "base/array.h"
#include "base/nearest.h"

#include <string.h>

const wt_number_key wt_datasheet_keys[] = {
    {"sm_count", offsetof(wt_gpu, sm_count), 1, 1e5},
    {"min_freq_mhz", offsetof(wt_gpu, min_freq_mhz), 10, 2e4},
    {"max_freq_mhz", offsetof(wt_gpu, max_freq_mhz), 100, 2e4},
    {"power_cap_w", offsetof(wt_gpu, power_cap_w), 1, 1e5},
    {"l2_mib", offsetof(wt_gpu, l2_mib), 0.1, 1e5},
    {"memory_gib", offsetof(wt_gpu, memory_gib), 0.1, 1e6},
    {"memory_gb_s", offsetof(wt_gpu, memory_gb_s), 1, 1e7},
    {"fp32_tflops", offsetof(wt_gpu, tflops[WT_FP32]), 0.01, 1e6},
    {"tensor_freq_mhz", offsetof(wt_gpu, tensor_freq_mhz), 100, 2e4},
    {0},
};

const wt_number_key wt_calibration_keys[] = {
    {"rows", offsetof(wt_calibration, rows), 0, 1e12},
    {"workloads", offsetof(wt_calibration, workloads), 0, 1e12},
    {"least_freq_mhz", offsetof(wt_calibration, least_freq_mhz), 0, 2e4},
    {"most_freq_mhz", offsetof(wt_calibration, most_freq_mhz), 0, 2e4},
    {"time_mape", offsetof(wt_calibration, time_mape), 0, INFINITY},
    {"power_mape", offsetof(wt_calibration, power_mape), 0, INFINITY},
    {"energy_mape", offsetof(wt_calibration, energy_mape), 0, INFINITY},
    {"device_bound_factor", offsetof(wt_calibration, device_bound_factor), 1, INFINITY},
    {"host_bound_factor", offsetof(wt_calibration, host_bound_factor), 1, INFINITY},
    {0},
};

/* HBM2's and GDDR6's are round figures from fits to an A100 and an A10; the others are assumed from
 * those. They are held nearly fixed, since one clock cannot tell DRAM's energy from the chip's. */
static const wt_memory_type memory_types[] = {
    {"hbm2", 70},   {"hbm2e", 65},  {"hbm3", 60},   {"hbm3e", 55}, {"hbm4", 48},
    {"gddr5", 130}, {"gddr6", 100}, {"gddr6x", 95}, {"gddr7", 70}, {"lpddr5x", 55},
};

typedef struct {
    const wt_document *document;
    wattle_error *error;
} source;

static bool read_numbers(const source *s, const json_t *object, const wt_number_key *keys,
                         void *into) {
    for (; keys->key; keys++) {
        double *value = (double *)((char *)into + keys->offset);
        if (!wt_document_number(s->document, object, keys->key, keys->least, keys->most, value,
                                s->error)) {
            return false;
        }
    }
    return true;
}

static bool read_name(const source *s, const char *key, char *into, size_t size) {
    const char *text = "";
    if (!wt_document_text(s->document, s->document->root, key, &text, s->error)) {
        return false;
    }
    if ((size_t)snprintf(into, size, "%s", text) >= size) {
        wt_error_set(s->error, WATTLE_BAD_INPUT, "%s is longer than %zu bytes", key, size - 1);
        return wt_document_at(s->document, key, s->error);
    }
    return true;
}

/* A mistyped key would otherwise be filled from `like` without a word. */
static bool check_keys(const source *s, json_t *object, const char *const *known, size_t count) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        size_t index = 0;
        if (!wt_choose("key", key, known, count, &index, s->error)) {
            return wt_document_at(s->document, key, s->error);
        }
        if (strcmp(key, known[index]) != 0) {
            wt_error_set(s->error, WATTLE_BAD_INPUT, "write \"%s\" as \"%s\"", key, known[index]);
            return wt_document_at(s->document, key, s->error);
        }
    }
    return true;
}

static bool check_top_keys(const source *s) {
    static const char *const others[] = {
        "format", "name",       "like",          "notes",        "driver_name", "memory",
        "idle_w", "voltage_mv", "tensor_tflops", "coefficients", "calibration"};
    const char *known[WT_COUNT(others) + WT_COUNT(wt_datasheet_keys)];
    memcpy(known, others, sizeof others);
    size_t count = WT_COUNT(others);
    for (const wt_number_key *k = wt_datasheet_keys; k->key; k++) {
        known[count++] = k->key;
    }
    return check_keys(s, s->document->root, known, count);
}

static bool read_memory(const source *s, wt_gpu *gpu) {
    const char *name = NULL;
    const char *names[WT_COUNT(memory_types)];
    for (size_t i = 0; i < WT_COUNT(names); i++) {
        names[i] = memory_types[i].name;
    }
    size_t index = 0;
    if (!wt_document_text(s->document, s->document->root, "memory", &name, s->error)) {
        return false;
    }
    if (name && !wt_choose("memory", name, names, WT_COUNT(names), &index, s->error)) {
        return wt_document_at(s->document, "memory", s->error);
    }
    gpu->memory = name ? &memory_types[index] : gpu->memory;
    return true;
}

/* Precisions left out keep their ratio to the 16-bit rate. Those that wattle does not model, such
 * as fp8, are on datasheets, and are passed over. */
static bool read_tensor_rates(const source *s, wt_gpu *gpu) {
    static const char *const keys[] = {"tf32", "fp16", "bf16", "fp64", "fp8",
                                       "fp6",  "fp4",  "int8", "int4"};
    json_t *rates = NULL;
    double given[WT_PRECISION_COUNT] = {NAN, NAN, NAN, NAN};
    bool ok = wt_document_child(s->document, s->document->root, "tensor_tflops", JSON_OBJECT,
                                &rates, s->error);
    for (wt_precision p = WT_TF32; ok && p < WT_PRECISION_COUNT; p++) {
        ok = wt_document_number(s->document, rates, wt_precision_name(p), 0, 1e7, &given[p],
                                s->error);
    }
    ok = ok && check_keys(s, rates, keys, WT_COUNT(keys));
    double new_half = fmax(given[WT_BF16], given[WT_FP16]);
    double old_half = fmax(gpu->tflops[WT_BF16], gpu->tflops[WT_FP16]);
    for (wt_precision p = WT_TF32; p < WT_PRECISION_COUNT; p++) {
        double kept = gpu->tflops[p] * (new_half >= 0 && old_half > 0 ? new_half / old_half : 1);
        gpu->tflops[p] = isnan(given[p]) ? kept : given[p];
    }
    if (new_half >= 0 && !json_object_get(s->document->root, "tensor_freq_mhz")) {
        gpu->tensor_freq_mhz = gpu->max_freq_mhz;
    }
    return ok;
}

static bool read_curve(const source *s, const char *key, wt_curve *curve) {
    json_t *points = NULL;
    if (!wt_document_child(s->document, s->document->root, key, JSON_ARRAY, &points, s->error)) {
        return false;
    }
    size_t count = json_array_size(points);
    bool ok = !points || (count > 0 && count <= WT_CURVE_POINTS);
    for (size_t i = 0; ok && i < count; i++) {
        double *f = &curve->freq_mhz[i];
        double *v = &curve->value[i];
        ok = json_unpack(json_array_get(points, i), "[FF!]", f, v) == 0 && *v >= 0.01 &&
             *v <= 1e5 && *f <= 2e4 && (i == 0 ? *f > 0 : *f >= f[-1] + 0.2 && *v >= v[-1]);
        curve->count = i + 1;
    }
    if (!ok) {
        wt_error_set(s->error, WATTLE_BAD_INPUT, "%s is not a curve", key);
        wt_error_set_remedy(s->error,
                            "give up to %d pairs of [MHz, value], with the clock rising and the "
                            "value above 0 and never falling",
                            WT_CURVE_POINTS);
        return wt_document_at(s->document, key, s->error);
    }
    return true;
}

static bool read_coefficients(const source *s, wt_coefficients *k) {
    json_t *object = NULL;
    const char *names[WT_COEFFICIENT_COUNT];
    bool ok = wt_document_child(s->document, s->document->root, "coefficients", JSON_OBJECT,
                                &object, s->error);
    for (size_t i = 0; ok && i < WT_COEFFICIENT_COUNT; i++) {
        const wt_coefficient_info *info = &wt_coefficient_table[i];
        double value = wt_coefficient_get(k, i);
        names[i] = info->name;
        ok = wt_document_number(s->document, object, info->name, info->prior / WT_COEFFICIENT_RANGE,
                                fmin(info->most, info->prior * WT_COEFFICIENT_RANGE), &value,
                                s->error);
        wt_coefficient_set(k, i, value);
    }
    return ok && check_keys(s, object, names, WT_COEFFICIENT_COUNT);
}

static bool lists(const json_t *array, const char *name) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        if (text && strcmp(text, name) == 0) {
            return true;
        }
    }
    return false;
}

/* Never inherited: a GPU that is only like a measured one is a forecast. */
static bool read_calibration(const source *s, wt_calibration *c) {
    *c = wt_no_calibration();
    json_t *object = NULL;
    bool ok = wt_document_child(s->document, s->document->root, "calibration", JSON_OBJECT, &object,
                                s->error) &&
              read_numbers(s, object, wt_calibration_keys, c) &&
              wt_document_flag(s->document, object, "has_power", &c->has_power, s->error) &&
              wt_document_flag(s->document, object, "has_unaligned", &c->has_unaligned, s->error);
    for (wt_class i = 0; i < WT_CLASS_COUNT; i++) {
        c->classes[i] = lists(json_object_get(object, "classes"), wt_class_name(i));
    }
    for (wt_precision i = 0; i < WT_PRECISION_COUNT; i++) {
        c->precisions[i] = lists(json_object_get(object, "precisions"), wt_precision_name(i));
    }
    return ok;
}

static void stretch(wt_curve *curve, double freq_ratio, double value_ratio) {
    for (size_t i = 0; i < curve->count; i++) {
        curve->freq_mhz[i] *= freq_ratio;
        curve->value[i] *= value_ratio;
    }
}

/* A relative's curves are stretched to this GPU's top clock, and its idle power to this GPU's size.
 */
static bool read_figures(const source *s, wt_gpu *gpu) {
    double old_freq_mhz = gpu->max_freq_mhz;
    double old_sm_count = gpu->sm_count;
    if (!read_numbers(s, s->document->root, wt_datasheet_keys, gpu)) {
        return false;
    }
    if (old_freq_mhz > 0) {
        double ratio = gpu->max_freq_mhz / old_freq_mhz;
        stretch(&gpu->idle_w, ratio, gpu->sm_count / old_sm_count);
        stretch(&gpu->voltage_mv, ratio, 1);
    }
    return read_memory(s, gpu) && read_tensor_rates(s, gpu) &&
           read_curve(s, "idle_w", &gpu->idle_w) && read_curve(s, "voltage_mv", &gpu->voltage_mv);
}

static bool missing(const source *s, const char *key) {
    wt_error_set(s->error, WATTLE_BAD_INPUT, "%s: there is no \"%s\"", s->document->name, key);
    return wt_remedy(s->error, "add it%s",
                     strcmp(key, "name") == 0
                         ? ""
                         : ", or borrow what is left out with, say, \"like\": \"h100-sxm\"");
}

static bool check_complete(const source *s, wt_gpu *gpu) {
    if (gpu->tensor_freq_mhz == 0) {
        gpu->tensor_freq_mhz = gpu->max_freq_mhz;
    }
    for (const wt_number_key *k = wt_datasheet_keys; k->key; k++) {
        if (*(const double *)((const char *)gpu + k->offset) == 0) {
            return missing(s, k->key);
        }
    }
    if (!gpu->name[0] || !gpu->memory || gpu->idle_w.count == 0) {
        return missing(s, !gpu->name[0] ? "name" : !gpu->memory ? "memory" : "idle_w");
    }
    if (gpu->voltage_mv.count == 0) {
        gpu->voltage_mv = wt_voltage_from_idle(&gpu->idle_w);
    }
    if (gpu->min_freq_mhz > gpu->max_freq_mhz) {
        wt_error_set(s->error, WATTLE_BAD_INPUT, "max_freq_mhz is below min_freq_mhz");
        return wt_document_at(s->document, "max_freq_mhz", s->error);
    }
    return true;
}

bool wt_profile_read(const wt_document *document, wt_gpu *gpu, wattle_error *error) {
    const source s = {document, error};
    return check_top_keys(&s) && read_name(&s, "name", gpu->name, sizeof gpu->name) &&
           read_name(&s, "driver_name", gpu->driver_name, sizeof gpu->driver_name) &&
           read_figures(&s, gpu) && read_coefficients(&s, &gpu->k) &&
           read_calibration(&s, &gpu->calibration) && check_complete(&s, gpu);
}
