/* One entry of a kernel list -> one kernel, checked. */
#include "workload/list.h"

#include "base/array.h"
#include "base/nearest.h"
#include "base/number.h"

#include <math.h>
#include <string.h>
#include <strings.h>

typedef enum {
    BATCH,
    DIM_M,
    DIM_N,
    DIM_K,
    PREC_M,
    USE_TENSOR_CORE,
    IMAGES,
    CHANNELS_IN,
    CHANNELS_OUT,
    SIDE,
    FILTER,
    STRIDE,
    PADDING,
    DIM,
    PREC,
    OP,
    PREC_A,
    GROUPS
} field;

static const char *const keys[] = {"batch",   "dimM", "dimN", "dimK", "precM", "useTensorCore",
                                   "b",       "c",    "m",    "hw",   "rs",    "stride",
                                   "padding", "dim",  "prec", "op",   "precA", "groups"};
_Static_assert(WT_COUNT(keys) == WT_LIST_FIELDS, "one key for each field");

size_t wt_list_field(const char *key) {
    size_t i = 0;
    while (i < WT_LIST_FIELDS && strcasecmp(keys[i], key) != 0) {
        i++;
    }
    return i;
}

static bool has(const wt_list_entry *entry, field f) {
    return entry->fields[f].type != WT_FIELD_ABSENT;
}

static bool expect(const wt_list_entry *entry, field f, unsigned type, const char *wanted,
                   wattle_error *error) {
    if (!has(entry, f)) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s has no \"%s\"", entry->class_name, keys[f]);
        return wt_remedy(error, "add it to the parameters, as %s", wanted);
    }
    const char *quote = entry->fields[f].type == WT_FIELD_TEXT ? "\"" : "";
    return entry->fields[f].type == type ||
           wt_bad_input(error, "%s is %s%s%s, which is not %s", keys[f], quote,
                        entry->fields[f].text, quote, wanted);
}

static bool size_between(const wt_list_entry *entry, field f, double least, double most,
                         double *value, wattle_error *error) {
    *value = entry->fields[f].number;
    return expect(entry, f, WT_FIELD_NUMBER, "a number", error) &&
           wt_check_whole(keys[f], *value, least, most, error);
}

static bool size(const wt_list_entry *entry, field f, double *value, wattle_error *error) {
    return size_between(entry, f, 1, WT_MAX_DIMENSION, value, error);
}

static bool precision(const wt_list_entry *entry, field f, wt_precision *value,
                      wattle_error *error) {
    return expect(entry, f, WT_FIELD_TEXT, "a precision such as \"bf16\"", error) &&
           wt_precision_parse(entry->fields[f].text, value, error);
}

static bool check_elements(double elements, wattle_error *error) {
    return wt_check_whole("the number of elements in one tensor", elements, 1, WT_MAX_ELEMENTS,
                          error);
}

/* precA, the accumulator's, is checked but costs nothing. Without tensor cores every precision is
 * multiplied as fp32; with them, fp32 is tf32. */
static bool gemm_precision(const wt_list_entry *entry, wt_precision *value, wattle_error *error) {
    wt_precision accumulator = WT_FP32;
    if (!precision(entry, PREC_M, value, error) ||
        (has(entry, PREC_A) && !precision(entry, PREC_A, &accumulator, error))) {
        return false;
    }
    if (!has(entry, USE_TENSOR_CORE)) {
        return true;
    }
    bool tensor_cores = entry->fields[USE_TENSOR_CORE].number != 0;
    *value = !tensor_cores ? WT_FP32 : *value == WT_FP32 ? WT_TF32 : *value;
    return expect(entry, USE_TENSOR_CORE, WT_FIELD_FLAG, "true or false", error);
}

static bool read_gemm(const wt_list_entry *entry, wt_kernel *kernel, wattle_error *error) {
    wt_gemm g = {.batch = 1};
    wt_precision p = WT_BF16;
    if ((has(entry, BATCH) && !size(entry, BATCH, &g.batch, error)) ||
        !size(entry, DIM_M, &g.m, error) || !size(entry, DIM_N, &g.n, error) ||
        !size(entry, DIM_K, &g.k, error) || !gemm_precision(entry, &p, error)) {
        return false;
    }
    *kernel = wt_gemm_kernel(p, g.batch, g.m, g.n, g.k);
    /* Lists give a linear layer's tokens as either M or N, and tokens need no alignment. */
    kernel->gemm.alignment = fmin(wt_alignment(g.k), fmax(wt_alignment(g.m), wt_alignment(g.n)));
    return check_elements(g.batch * fmax(g.m * g.n, g.k * fmax(g.m, g.n)), error);
}

static bool read_groups(const wt_list_entry *entry, wt_listed *listed, wattle_error *error) {
    return !has(entry, GROUPS) ||
           (size(entry, GROUPS, &listed->groups, error) &&
            (listed->groups == 1 || listed->groups == listed->channels_in ||
             wt_bad_input(error, "groups is %.0f, but only 1 and c (depthwise) are supported",
                          listed->groups)));
}

static bool read_conv(const wt_list_entry *entry, wt_listed *listed, wattle_error *error) {
    wt_kernel *kernel = &listed->kernel;
    double images = 0;
    double channels = 0;
    double side = 0;
    if (!read_gemm(entry, kernel, error) || !size(entry, IMAGES, &images, error) ||
        !size(entry, CHANNELS_IN, &channels, error) || !size(entry, SIDE, &side, error)) {
        return false;
    }
    /* The implicit GEMM already reflects these. */
    static const field implied[] = {CHANNELS_OUT, FILTER, STRIDE, PADDING};
    for (size_t i = 0; i < WT_COUNT(implied); i++) {
        double value = 0;
        if (has(entry, implied[i]) && !size_between(entry, implied[i], implied[i] != PADDING,
                                                    WT_MAX_DIMENSION, &value, error)) {
            return false;
        }
    }
    const wt_gemm *g = &kernel->gemm;
    if ((has(entry, CHANNELS_OUT) && entry->fields[CHANNELS_OUT].number != g->n) ||
        fmod(g->batch * g->m, images) != 0) {
        wt_error_set(error, WATTLE_BAD_INPUT, "b or m contradicts dimM or dimN");
        return wt_remedy(error, "dimM is b times the output's pixels, and dimN is m");
    }
    kernel->op = WT_CONV;
    kernel->gemm.left_elements = images * channels * side * side;
    kernel->gemm.alignment = wt_alignment(channels);
    listed->channels_in = channels;
    listed->filter_area =
        has(entry, FILTER) ? pow(entry->fields[FILTER].number, 2) : ceil(kernel->gemm.k / channels);
    return check_elements(kernel->gemm.left_elements, error) && read_groups(entry, listed, error);
}

static bool read_rows(const wt_list_entry *entry, wt_op op, wt_kernel *kernel,
                      wattle_error *error) {
    double rows = 0;
    double width = 0;
    wt_precision p = WT_BF16;
    if (!size_between(entry, BATCH, 1, WT_MAX_ELEMENTS, &rows, error) ||
        !size(entry, DIM, &width, error) || !precision(entry, PREC, &p, error)) {
        return false;
    }
    *kernel = wt_stream_kernel(op, p, rows, width, 1);
    return check_elements(rows * width, error);
}

static bool read_operation(const char *name, wt_precision p, double elements, wt_listed *listed,
                           wattle_error *error) {
    enum { LAST_WITH_TWO_INPUTS = 2, LAST_CHEAP = 6 };
    static const char *const names[] = {"pointwise_add",
                                        "pointwise_mul",
                                        "unspecified_tensor",
                                        "scalar_add",
                                        "scalar_mul",
                                        "unspecified_scalar",
                                        "relu",
                                        "gelu",
                                        "silu",
                                        "tanh",
                                        "sigmoid",
                                        "unspecified_activation",
                                        "typecast_to_fp32",
                                        "typecast_to_tf32",
                                        "typecast_to_fp16",
                                        "typecast_to_bf16"};
    static const char cast[] = "typecast_to_";
    size_t index = 0;
    if (!wt_choose("elementwise op", name, names, WT_COUNT(names), &index, error)) {
        return false;
    }
    if (strncmp(names[index], cast, strlen(cast)) == 0) {
        wt_precision target = p;
        bool ok = wt_precision_parse(names[index] + strlen(cast), &target, error);
        listed->kernel = wt_cast_kernel(p, target, elements);
        return ok;
    }
    listed->kernel = wt_stream_kernel(index <= LAST_CHEAP ? WT_ARITHMETIC : WT_ACTIVATION, p, 1,
                                      elements, index <= LAST_WITH_TWO_INPUTS ? 2 : 1);
    listed->unspecified = strncmp(names[index], "unspecified", strlen("unspecified")) == 0;
    return true;
}

static bool read_elementwise(const wt_list_entry *entry, wt_listed *listed, wattle_error *error) {
    double rows = 1;
    double width = 0;
    wt_precision p = WT_BF16;
    return (!has(entry, BATCH) || size_between(entry, BATCH, 1, WT_MAX_ELEMENTS, &rows, error)) &&
           size_between(entry, DIM, 1, WT_MAX_ELEMENTS, &width, error) &&
           check_elements(rows * width, error) && precision(entry, PREC, &p, error) &&
           expect(entry, OP, WT_FIELD_TEXT, "a name such as \"gelu\"", error) &&
           read_operation(entry->fields[OP].text, p, rows * width, listed, error);
}

/* A number that its class does not read may be a size, which would be dropped in silence. */
static bool check_numbers(const wt_list_entry *entry, unsigned allowed, wattle_error *error) {
    const char *stray = entry->unknown_number[0] ? entry->unknown_number : NULL;
    for (size_t f = 0; f < WT_LIST_FIELDS; f++) {
        if (entry->fields[f].type == WT_FIELD_NUMBER && !(allowed & 1U << f)) {
            stray = keys[f];
        }
    }
    if (!stray) {
        return true;
    }
    wt_nearest nearest = {.typed = stray};
    for (size_t f = 0; f < WT_LIST_FIELDS; f++) {
        if (allowed & 1U << f) {
            wt_nearest_offer(&nearest, keys[f]);
        }
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "%s has no parameter \"%s\"", entry->class_name, stray);
    return nearest.best ? wt_remedy(error, "did you mean %s?", nearest.best)
                        : wt_remedy(error, "remove it; to repeat a kernel, list it again");
}

bool wt_list_kernel(const wt_list_entry *entry, wt_listed *listed, wattle_error *error) {
    enum { GEMM, CONV, SOFTMAX, LAYER_NORM, ELEMENTWISE };
    static const char *const classes[] = {"gemm", "conv2d", "softmax", "layernorm", "elementwise"};
    size_t index = 0;
    const unsigned common = 1U << BATCH | 1U << PREC | 1U << PREC_M | 1U << PREC_A | 1U << OP;
    const unsigned of_gemm = 1U << DIM_M | 1U << DIM_N | 1U << DIM_K | 1U << USE_TENSOR_CORE;
    const unsigned own[] = {of_gemm, ~(1U << DIM), 1U << DIM, 1U << DIM, 1U << DIM};
    if (!wt_choose("kernel class", entry->class_name, classes, WT_COUNT(classes), &index, error) ||
        !check_numbers(entry, common | own[index], error)) {
        return false;
    }
    switch (index) {
    case GEMM:
        return read_gemm(entry, &listed->kernel, error);
    case CONV:
        return read_conv(entry, listed, error);
    case ELEMENTWISE:
        return read_elementwise(entry, listed, error);
    default:
        return read_rows(entry, index == SOFTMAX ? WT_SOFTMAX : WT_LAYER_NORM, &listed->kernel,
                         error);
    }
}
