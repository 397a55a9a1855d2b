#include "workload/kernel.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(wt_kernel) == sizeof(wt_op) + sizeof(wt_precision) + sizeof(wt_gemm),
               "kernels are compared as bytes, so they must have no padding");

bool wt_op_multiplies(wt_op op) {
    return op <= WT_ATTENTION;
}

wt_class wt_op_class(wt_op op) {
    static const wt_class classes[WT_OP_COUNT] = {
        [WT_GEMM] = WT_CLASS_GEMM,
        [WT_CONV] = WT_CLASS_CONV,
        [WT_ATTENTION] = WT_CLASS_ATTENTION,
        [WT_DEPTHWISE] = WT_CLASS_CONV,
        [WT_SOFTMAX] = WT_CLASS_SOFTMAX,
        [WT_LAYER_NORM] = WT_CLASS_NORM,
        [WT_BATCH_NORM] = WT_CLASS_NORM,
        [WT_ARITHMETIC] = WT_CLASS_ELEMENTWISE,
        [WT_ACTIVATION] = WT_CLASS_ELEMENTWISE,
        [WT_BROADCAST] = WT_CLASS_ELEMENTWISE,
        [WT_SELECT] = WT_CLASS_ELEMENTWISE,
        [WT_REDUCE] = WT_CLASS_ELEMENTWISE,
        [WT_CAST] = WT_CLASS_COPY,
        [WT_COPY] = WT_CLASS_COPY,
    };
    return classes[op];
}

const char *wt_class_name(wt_class kernel_class) {
    static const char *const names[WT_CLASS_COUNT] = {"gemm", "convolution", "attention", "softmax",
                                                      "norm", "elementwise", "copy"};
    return names[kernel_class];
}

double wt_alignment(double length) {
    uint64_t bits = (uint64_t)length | 8U;
    return (double)(bits & (~bits + 1));
}

wt_kernel wt_gemm_kernel(wt_precision precision, double batch, double m, double n, double k) {
    double alignment = fmin(wt_alignment(n), wt_alignment(k));
    return (wt_kernel){WT_GEMM, precision, .gemm = {batch, m, n, k, batch * m * k, alignment}};
}

wt_kernel wt_stream_kernel(wt_op op, wt_precision precision, double rows, double width,
                           double inputs) {
    double bytes = wt_precision_bytes(precision);
    wt_kernel kernel = {op, precision, .gemm = {0}};
    kernel.stream = (wt_stream){rows, width, inputs * bytes, op == WT_REDUCE ? 0 : bytes};
    return kernel;
}

wt_kernel wt_cast_kernel(wt_precision from, wt_precision to, double elements) {
    wt_kernel kernel = wt_stream_kernel(WT_CAST, from, 1, elements, 1);
    kernel.stream.write_bytes = wt_precision_bytes(to);
    return kernel;
}

void wt_workload_add(wt_workload *workload, wt_kernel kernel, double count) {
    if (workload->failed || count == 0) {
        return;
    }
    size_t number = wt_keys_add(&workload->index, &kernel, sizeof kernel);
    if (number == WT_NO_KEY || !WT_RESERVE(workload->kernels, workload->capacity, number + 1)) {
        workload->failed = true;
        return;
    }
    workload->count = workload->index.count;
    workload->kernels[number].kernel = kernel;
    workload->kernels[number].count += count;
}

bool wt_workload_equal(const wt_workload *a, const wt_workload *b) {
    const void *a_bytes = a->kernels;
    return a->count == b->count && memcmp(a_bytes, b->kernels, a->count * sizeof *a->kernels) == 0;
}

static double kernel_flops(const wt_kernel *kernel) {
    if (kernel->op == WT_GEMM || kernel->op == WT_CONV) {
        const wt_gemm *g = &kernel->gemm;
        return 2 * g->batch * g->m * g->n * g->k;
    }
    if (kernel->op == WT_ATTENTION) {
        const wt_attention *a = &kernel->attention;
        return 4 * a->batch * a->heads * a->tokens * a->keys * a->head_dim;
    }
    return 0;
}

double wt_workload_flops(const wt_workload *workload, wt_precision precision) {
    double flops = 0;
    for (size_t i = 0; i < workload->count; i++) {
        const wt_launches *each = &workload->kernels[i];
        flops +=
            each->kernel.precision == precision ? each->count * kernel_flops(&each->kernel) : 0;
    }
    return flops;
}

void wt_workload_free(wt_workload *workload) {
    free(workload->kernels);
    wt_keys_free(&workload->index);
    *workload = (wt_workload){0};
}
