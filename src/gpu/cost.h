/* What one launch of a kernel asks of a GPU. None of it depends on the clock: work on the chip is
 * counted in cycles, and DRAM and the host do not follow the core clock. */
#ifndef WT_GPU_COST_H
#define WT_GPU_COST_H

#include "gpu/profile.h"

typedef struct {
    double cycles; /* that it would take if DRAM were instant */
    double host_s;
    double dram_bytes, l2_bytes, shared_bytes;
    double tensor_flops; /* as 16-bit ones */
    double fp32_flops;
    double vector_cycles; /* other instructions, summed over the SMs */
} wt_cost;

/* The GPU must have a unit for the precision of a GEMM, a convolution or attention. */
wt_cost wt_kernel_cost(const wt_gpu *gpu, const wt_kernel *kernel);

/* Its parts, a file each. They leave `host_s` alone. */
wt_cost wt_gemm_cost(const wt_gpu *gpu, const wt_kernel *kernel);
wt_cost wt_attention_cost(const wt_gpu *gpu, const wt_kernel *kernel);
wt_cost wt_stream_cost(const wt_gpu *gpu, const wt_kernel *kernel);

/* The share of a working set that has to come from DRAM. */
double wt_l2_miss_share(const wt_gpu *gpu, double bytes);
/* Blocks that the busiest SM runs. */
double wt_waves(const wt_gpu *gpu, double blocks);
/* Puts the FLOPs of a matrix product on the unit that does them. */
void wt_cost_add_math(wt_cost *cost, wt_precision precision, double flops);

/* The time of two stages that overlap: the slower one's, and 19% more when they are equal. */
static inline double wt_overlap(double a, double b) {
    return sqrt(sqrt(a * a * a * a + b * b * b * b));
}

#endif
