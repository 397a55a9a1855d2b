#include "workload/eager.h"

void wt_eager_rms_norm(wt_workload *workload, wt_precision precision, double rows, double width,
                       double count) {
    double elements = rows * width;
    if (wt_precision_bytes(precision) < 4) {
        wt_workload_add(workload, wt_cast_kernel(precision, WT_FP32, elements), count);
        wt_workload_add(workload, wt_cast_kernel(WT_FP32, precision, elements), count);
    }
    /* x^2, its mean, + epsilon and rsqrt of that, x times the result, and times the weights. */
    wt_workload_add(workload, wt_stream_kernel(WT_ARITHMETIC, WT_FP32, 1, elements, 1), count);
    wt_workload_add(workload, wt_stream_kernel(WT_REDUCE, WT_FP32, rows, width, 1), count);
    wt_workload_add(workload, wt_stream_kernel(WT_ARITHMETIC, WT_FP32, 1, rows, 1), 2 * count);
    wt_workload_add(workload, wt_stream_kernel(WT_BROADCAST, WT_FP32, 1, elements, 1), count);
    wt_workload_add(workload, wt_stream_kernel(WT_BROADCAST, precision, 1, elements, 1), count);
}

void wt_eager_rotary(wt_workload *workload, wt_precision precision, double elements, double count) {
    /* x cos + cat(-x2, x1) sin */
    wt_workload_add(workload, wt_stream_kernel(WT_BROADCAST, precision, 1, elements, 1), 2 * count);
    wt_workload_add(workload, wt_stream_kernel(WT_COPY, precision, 1, elements / 2, 1), count);
    wt_workload_add(workload, wt_stream_kernel(WT_COPY, precision, 1, elements, 1), count);
    wt_workload_add(workload, wt_stream_kernel(WT_ARITHMETIC, precision, 1, elements, 2), count);
}

void wt_eager_head_copies(wt_workload *workload, wt_precision precision, double elements,
                          double count) {
    wt_workload_add(workload, wt_stream_kernel(WT_COPY, precision, 1, elements, 1), 4 * count);
}

void wt_eager_conv(wt_workload *workload, wt_kernel conv, double count) {
    wt_workload_add(workload, conv, count);
    const wt_gemm *g = &conv.gemm;
    double outputs = g->batch * g->m * g->n;
    bool is_plain_gemm = g->left_elements == g->batch * g->m * g->k; /* 1 x 1, or patches */
    if (conv.precision != WT_FP32 && !is_plain_gemm) {
        wt_workload_add(workload, wt_stream_kernel(WT_COPY, conv.precision, 1, g->left_elements, 1),
                        count);
        wt_workload_add(workload, wt_stream_kernel(WT_COPY, conv.precision, 1, outputs, 1), count);
    }
}
