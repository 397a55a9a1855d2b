#include "gpu/cost.h"

double wt_l2_miss_share(const wt_gpu *gpu, double bytes) {
    double fill = bytes / (gpu->k.l2_usable_share * gpu->l2_mib * 0x1p20);
    return fill * fill / (1 + fill * fill);
}

double wt_waves(const wt_gpu *gpu, double blocks) {
    double exact = blocks / gpu->sm_count;
    return exact <= 1 ? 1 : exact + gpu->k.wave_rounding * (ceil(exact) - exact);
}

void wt_cost_add_math(wt_cost *cost, wt_precision precision, double flops) {
    if (precision == WT_FP32) {
        cost->fp32_flops += flops;
    } else {
        cost->tensor_flops += flops * wt_precision_bytes(precision) / 2;
    }
}

static double dispatch_us(const wt_coefficients *k, const wt_kernel *kernel) {
    switch (wt_op_class(kernel->op)) {
    case WT_CLASS_GEMM:
        return kernel->gemm.batch > 1 ? k->host_batched_gemm_us : k->host_gemm_us;
    case WT_CLASS_ATTENTION: /* with the views that split and join its heads, like two of those */
        return 2 * k->host_batched_gemm_us;
    case WT_CLASS_CONV:
        return k->host_conv_us;
    case WT_CLASS_NORM:
        return k->host_norm_us;
    case WT_CLASS_COPY:
        return k->host_copy_us;
    default:
        return k->host_elementwise_us;
    }
}

wt_cost wt_kernel_cost(const wt_gpu *gpu, const wt_kernel *kernel) {
    wt_cost cost = kernel->op == WT_GEMM || kernel->op == WT_CONV ? wt_gemm_cost(gpu, kernel)
                   : kernel->op == WT_ATTENTION                   ? wt_attention_cost(gpu, kernel)
                                                                  : wt_stream_cost(gpu, kernel);
    cost.host_s = 1e-6 * dispatch_us(&gpu->k, kernel) / gpu->k.host_speed;
    return cost;
}
