/* Fused attention as PyTorch's FlashAttention-2 runs it: a block takes 128 queries of one head
 * through the keys, and the scores never leave the SM. */
#include "gpu/cost.h"

enum { BLOCK_QUERIES = 128 };

/* It uses Ampere's matrix instructions, so later tensor cores are no faster for each cycle. */
static const double most_cycle_flops = 2048;
static const double softmax_score_cycles = 0.07;

wt_cost wt_attention_cost(const wt_gpu *gpu, const wt_kernel *kernel) {
    const wt_attention *a = &kernel->attention;
    double size = wt_precision_bytes(kernel->precision);
    double blocks = a->batch * a->heads * ceil(a->tokens / BLOCK_QUERIES);
    double keys =
        fmin(a->keys + BLOCK_QUERIES / 2.0, a->tokens); /* blocks on a mask's edge run whole */
    double rate = gpu->k.attention_efficiency *
                  fmin(wt_gpu_cycle_flops(gpu, kernel->precision), most_cycle_flops * 2 / size);
    double block_cycles = gpu->k.attention_block_cycles +
                          BLOCK_QUERIES * keys * (4 * a->head_dim / rate + softmax_score_cycles);

    double scores = a->batch * a->heads * a->tokens * keys;
    double tensors = 2 * a->batch * a->tokens * (a->heads + a->kv_heads) * a->head_dim * size;
    double loaded = blocks * 2 * keys * a->head_dim * size;
    wt_cost cost = {
        .cycles = wt_waves(gpu, blocks) * block_cycles,
        .dram_bytes = tensors * wt_l2_miss_share(gpu, tensors),
        .l2_bytes = tensors + loaded,
        .shared_bytes = 5 * loaded, /* written once, and read by four warps */
        .vector_cycles = scores * softmax_score_cycles,
    };
    wt_cost_add_math(&cost, kernel->precision, 4 * scores * a->head_dim);
    return cost;
}
