/* A GEMM, as a library runs it: the result is cut into tiles, each SM works through its share, and
 * the library takes whichever tile is fastest. A convolution is its implicit GEMM. */
#include "gpu/cost.h"

#include "base/array.h"

typedef struct {
    double m, n;
    double resident;  /* how many an SM holds at once; each hides the others' latency */
    double doublings; /* of the operands loaded for each FLOP, against the largest tile */
} tile;

static const tile tiles[] = {{256, 128, 1, 0},  {128, 256, 1, 0}, {128, 128, 2, 0.415},
                             {128, 64, 3, 1},   {64, 128, 3, 1},  {64, 64, 4, 1.415},
                             {16, 64, 4, 2.74}, {64, 16, 4, 2.74}};

typedef struct {
    tile tile;
    double splits; /* of k, to give idle SMs work */
    double count;  /* of tiles, before splitting */
    double cycles;
} plan;

static double math_rate(const wt_gpu *gpu, const wt_kernel *kernel) {
    const wt_coefficients *k = &gpu->k;
    double rate = wt_gpu_cycle_flops(gpu, kernel->precision);
    if (kernel->precision == WT_FP32) {
        /* An SM issues 128 instructions a cycle, and about one in six is not a multiply-add. */
        rate = k->fp32_efficiency * fmin(rate, 2 * 128 * 5.0 / 6);
    } else {
        /* Unaligned rows are loaded in narrower pieces, by older kernels. */
        double halvings = log2(8 / kernel->gemm.alignment);
        rate *= k->tensor_efficiency / (1 + k->unaligned_slowdown * halvings);
    }
    return kernel->op == WT_CONV ? rate * k->conv_efficiency : rate;
}

static double plan_cycles(const wt_gpu *gpu, const wt_kernel *kernel, const plan *p,
                          double step_cycles) {
    const wt_coefficients *k = &gpu->k;
    double waves = wt_waves(gpu, p->count * p->splits);
    double steps = ceil(kernel->gemm.k / p->splits / 16) * 16;
    double store_cycles = p->tile.m * p->tile.n * k->tile_store_cycles;
    if (kernel->precision != WT_FP32) {
        store_cycles *= 1 + k->unaligned_slowdown * (8 / kernel->gemm.alignment - 1);
    }
    double cycles = waves * (steps * step_cycles + store_cycles) +
                    fmax(waves / p->tile.resident, 1) * k->tile_latency_cycles;
    if (p->splits > 1) { /* a second kernel sums the fp32 parts */
        double bytes = 2 * 4 * p->splits * p->count * p->tile.m * p->tile.n;
        cycles += k->launch_cycles + bytes / (gpu->sm_count * k->l2_cycle_bytes);
    }
    return cycles;
}

static plan fastest_plan(const wt_gpu *gpu, const wt_kernel *kernel) {
    const wt_gemm *g = &kernel->gemm;
    double rate = math_rate(gpu, kernel);
    double load_rate = gpu->k.tile_cycle_bytes / wt_precision_bytes(kernel->precision);
    plan best = {tiles[0], 1, 1, INFINITY};
    for (size_t i = 0; i < WT_COUNT(tiles); i++) {
        tile t = tiles[i];
        plan p = {t, 1, g->batch * ceil(g->m / t.m) * ceil(g->n / t.n), 0};
        double slowdown = kernel->precision == WT_FP32 ? gpu->k.fp32_small_tile_slowdown
                                                       : gpu->k.small_tile_slowdown;
        double math_cycles = 2 * t.m * t.n / rate * (1 + slowdown * t.doublings);
        double step_cycles = wt_overlap(math_cycles, (t.m + t.n) / load_rate);
        for (int splits = 1; splits <= 16 && (splits == 1 || p.count < 2 * gpu->sm_count);
             splits *= 2) {
            p.splits = splits;
            p.cycles = plan_cycles(gpu, kernel, &p, step_cycles);
            best = p.cycles < best.cycles ? p : best;
        }
    }
    return best;
}

static double dram_bytes(const wt_gpu *gpu, const wt_kernel *kernel) {
    const wt_gemm *g = &kernel->gemm;
    double size = wt_precision_bytes(kernel->precision);
    double left = g->left_elements * size;
    double right = g->batch * g->k * g->n * size;
    double result = g->batch * g->m * g->n * size;
    /* Weights are never still in L2, but what the previous kernel wrote may be. */
    double miss = wt_l2_miss_share(gpu, left + right + result);
    double once = (left + right) * (g->batch > 1 ? miss : 1) + result * miss;
    /* The tiles that run together, roughly a square, share their operands. The next such square
     * reads them again, unless L2 holds the smaller operand whole. */
    double side = 128 * sqrt(gpu->sm_count);
    double again = left * fmax(g->n / side - 1, 0) + right * fmax(g->m / side - 1, 0);
    return once + gpu->k.reread_share * again * wt_l2_miss_share(gpu, fmin(left, right) / g->batch);
}

/* Traffic and math are counted for a standard tile, not the fastest, so that energy does not jump
 * where two tiles tie. */
wt_cost wt_gemm_cost(const wt_gpu *gpu, const wt_kernel *kernel) {
    const wt_gemm *g = &kernel->gemm;
    double size = wt_precision_bytes(kernel->precision);
    double loaded = g->batch * g->k * (g->m * ceil(g->n / 128) + g->n * ceil(g->m / 128)) * size;
    double stored = g->batch * g->m * g->n * size;
    wt_cost cost = {
        .cycles = fastest_plan(gpu, kernel).cycles,
        .dram_bytes = dram_bytes(gpu, kernel),
        .l2_bytes = loaded + stored,
        .shared_bytes = 3 * loaded + 2 * stored, /* written once, and read by two warps */
    };
    wt_cost_add_math(&cost, kernel->precision, 2 * g->batch * g->m * g->n * g->k);
    return cost;
}
