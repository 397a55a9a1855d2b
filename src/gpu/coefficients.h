/* What calibration fits: the numbers in the model that no datasheet gives.
 *
 * X(name, prior, spread, most). The prior is the value before any measurement. The spread is how
 * far calibration may move it without evidence, as a standard deviation of its logarithm. `most` is
 * the bound that physics sets. Cycles are those of one SM. Where a group has a common factor with
 * a wide spread, its members have narrow ones, so that a few rows move the group as a whole. */
#ifndef WT_GPU_COEFFICIENTS_H
#define WT_GPU_COEFFICIENTS_H

#include <math.h>
#include <stddef.h>

/* clang-format off */
#define WT_COEFFICIENTS(X)                                                                         \
    /* The host: time to dispatch each kind of kernel, all divided by its speed. */                \
    X(host_speed,               1.0,  0.7,  INFINITY)                                              \
    X(host_gemm_us,             35,   0.3,  INFINITY)                                              \
    X(host_batched_gemm_us,     50,   0.3,  INFINITY)                                              \
    X(host_conv_us,             35,   0.3,  INFINITY)                                              \
    X(host_norm_us,             25,   0.3,  INFINITY)                                              \
    X(host_elementwise_us,      12,   0.3,  INFINITY)                                              \
    X(host_copy_us,             8,    0.3,  INFINITY)                                              \
    X(host_overlap,             20,   0.4,  INFINITY) /* sharpness of max(host, device) */         \
    /* Every kernel: the gap before it, and filling and draining the GPU. */                       \
    X(launch_us,                1.0,  0.5,  INFINITY)                                              \
    X(launch_cycles,            2500, 0.5,  INFINITY)                                              \
    /* Memory. */                                                                                  \
    X(dram_efficiency,          0.85, 0.4,  1)                                                     \
    X(l2_usable_share,          0.5,  0.5,  1)                                                     \
    X(l2_cycle_bytes,           24,   0.3,  64) /* for streaming kernels */                        \
    /* GEMMs and convolutions. */                                                                  \
    X(tensor_efficiency,        0.93, 0.6,  1)                                                     \
    X(fp32_efficiency,          0.93, 0.6,  1)                                                     \
    X(conv_efficiency,          0.7,  0.6,  1)                                                     \
    X(tile_cycle_bytes,         40,   0.3,  128) /* from L2 */                                     \
    X(tile_latency_cycles,      2500, 0.5,  INFINITY)                                              \
    X(tile_store_cycles,        0.1,  0.5,  INFINITY) /* for each element of the result */         \
    X(small_tile_slowdown,      0.25, 0.7,  INFINITY) /* for each doubling of its loads */         \
    X(fp32_small_tile_slowdown, 0.25, 0.7,  INFINITY)                                              \
    X(wave_rounding,            0.7,  0.8,  1) /* how much of a part wave costs as a whole one */  \
    X(reread_share,             0.5,  0.8,  1) /* of the operands that L2 cannot hold */           \
    X(unaligned_slowdown,       0.4,  0.3,  INFINITY) /* for each halving of the alignment */      \
    /* Fused attention. */                                                                         \
    X(attention_efficiency,     0.7,  0.4,  1)                                                     \
    X(attention_block_cycles,   1e4,  0.4,  INFINITY)                                              \
    /* Streaming kernels: instructions, as cycles for each element or row. */                      \
    X(arithmetic_cycles,        0.12, 0.4,  INFINITY)                                              \
    X(activation_cycles,        0.3,  0.4,  INFINITY)                                              \
    X(broadcast_cycles,         0.7,  0.3,  INFINITY)                                              \
    X(select_cycles,            0.8,  0.4,  INFINITY)                                              \
    X(copy_cycles,              0.8,  0.4,  INFINITY)                                              \
    X(widen_cycles,             0.75, 0.4,  INFINITY)                                              \
    X(reduce_cycles,            0.3,  0.3,  INFINITY)                                              \
    X(softmax_cycles,           0.5,  0.4,  INFINITY)                                              \
    X(long_softmax_cycles,      0.6,  0.5,  INFINITY)                                              \
    X(long_softmax_row_cycles,  800,  0.7,  INFINITY)                                              \
    X(layer_norm_cycles,        0.4,  0.4,  INFINITY)                                              \
    X(layer_norm_row_cycles,    300,  0.6,  INFINITY)                                              \
    X(batch_norm_cycles,        0.7,  0.6,  INFINITY)                                              \
    X(depthwise_cycles,         0.3,  0.6,  INFINITY) /* for each tap of the filter */             \
    /* Power. On-chip energies hold at the lowest voltage, and are multiplied by chip_energy. */   \
    X(idle_scale,               1.0,  0.05, INFINITY)                                              \
    X(dram_energy,              1.0,  0.1,  INFINITY) /* times that of its type of memory */       \
    X(chip_energy,              1.0,  0.5,  INFINITY)                                              \
    X(busy_cycle_pj,            150,  0.5,  INFINITY)                                              \
    X(l2_byte_pj,               10,   0.5,  INFINITY)                                              \
    X(shared_byte_pj,           2,    0.5,  INFINITY)                                              \
    X(tensor_flop_pj,           0.35, 0.4,  INFINITY)                                              \
    X(fp32_flop_pj,             5.5,  0.4,  INFINITY)                                              \
    X(vector_cycle_pj,          400,  0.5,  INFINITY)                                              \
    X(voltage_gain,             1.5,  0.2,  INFINITY) /* its rise under load over that at idle */  \
    X(cap_fill,                 0.965, 0.1, 1) /* mean power over the cap, where that binds */
/* clang-format on */

/* No coefficient is more than this factor from its prior, in a fit or in a file. */
#define WT_COEFFICIENT_RANGE 1000.0

#define WT_COEFFICIENT_FIELD(name, prior, spread, most) double name;
typedef struct {
    WT_COEFFICIENTS(WT_COEFFICIENT_FIELD)
} wt_coefficients;

enum { WT_COEFFICIENT_COUNT = sizeof(wt_coefficients) / sizeof(double) };

typedef struct {
    const char *name;
    size_t offset;
    double prior, spread, most;
} wt_coefficient_info;

extern const wt_coefficient_info wt_coefficient_table[WT_COEFFICIENT_COUNT];

wt_coefficients wt_coefficient_priors(void);
double wt_coefficient_get(const wt_coefficients *coefficients, size_t index);
void wt_coefficient_set(wt_coefficients *coefficients, size_t index, double value);

#endif
