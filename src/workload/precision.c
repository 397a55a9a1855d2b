#include "workload/precision.h"

#include "base/nearest.h"

#include <string.h>

static const char *const names[WT_PRECISION_COUNT] = {"fp32", "tf32", "fp16", "bf16"};
static const char *const long_names[WT_PRECISION_COUNT] = {"float32", "tensorfloat32", "float16",
                                                           "bfloat16"};

const char *wt_precision_name(wt_precision precision) {
    return names[precision];
}

double wt_precision_bytes(wt_precision precision) {
    return precision == WT_FP32 || precision == WT_TF32 ? 4 : 2;
}

bool wt_precision_parse(const char *text, wt_precision *precision, wattle_error *error) {
    const char *bare = strncmp(text, "torch.", 6) == 0 ? text + 6 : text;
    size_t index = 0;
    while (index < WT_PRECISION_COUNT && !wt_same_name(bare, long_names[index])) {
        index++;
    }
    if (index == WT_PRECISION_COUNT &&
        !wt_choose("precision", text, names, WT_PRECISION_COUNT, &index, error)) {
        return false;
    }
    *precision = (wt_precision)index;
    return true;
}
