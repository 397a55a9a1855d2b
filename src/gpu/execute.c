#include "gpu/execute.h"

/* What follows from the clock alone. */
typedef struct {
    double freq_mhz;
    double chip_j; /* what a picojoule in the coefficients comes to at this voltage */
    double idle_w;
} clock_state;

static double idle_w(const wt_gpu *gpu, double freq_mhz) {
    return gpu->k.idle_scale * wt_curve_at(&gpu->idle_w, freq_mhz);
}

double wt_least_cap_w(const wt_gpu *gpu) {
    return idle_w(gpu, gpu->min_freq_mhz) / gpu->k.cap_fill;
}

static clock_state state_at(const wt_gpu *gpu, double freq_mhz) {
    double rise = wt_curve_at(&gpu->voltage_mv, freq_mhz) / gpu->voltage_mv.value[0] - 1;
    double voltage = 1 + gpu->k.voltage_gain * rise;
    return (clock_state){
        .freq_mhz = freq_mhz,
        .chip_j = 1e-12 * gpu->k.chip_energy * voltage * voltage,
        .idle_w = idle_w(gpu, freq_mhz),
    };
}

double wt_kernel_time_s(const wt_gpu *gpu, const wt_cost *cost, double freq_mhz) {
    double cycle_s = 1e-6 / freq_mhz;
    double byte_s = 1e-9 / (gpu->memory_gb_s * gpu->k.dram_efficiency);
    return 1e-6 * gpu->k.launch_us + gpu->k.launch_cycles * cycle_s +
           wt_overlap(cost->cycles * cycle_s, cost->dram_bytes * byte_s);
}

/* Adds the energy above idle of `count` launches to each unit's, and returns its sum. */
static double add_energy(const wt_gpu *gpu, const clock_state *clock, const wt_cost *cost,
                         double time_s, double count, double unit_j[WT_UNIT_COUNT]) {
    const wt_coefficients *k = &gpu->k;
    const double each_j[WT_UNIT_COUNT] = {
        [WT_UNIT_CLOCKS] =
            clock->chip_j * k->busy_cycle_pj * gpu->sm_count * time_s * 1e6 * clock->freq_mhz,
        [WT_UNIT_DRAM] = 1e-12 * k->dram_energy * gpu->memory->byte_pj * cost->dram_bytes,
        [WT_UNIT_L2] = clock->chip_j * k->l2_byte_pj * cost->l2_bytes,
        [WT_UNIT_SHARED] = clock->chip_j * k->shared_byte_pj * cost->shared_bytes,
        [WT_UNIT_TENSOR] = clock->chip_j * k->tensor_flop_pj * cost->tensor_flops,
        [WT_UNIT_VECTOR] = clock->chip_j * (k->fp32_flop_pj * cost->fp32_flops +
                                            k->vector_cycle_pj * cost->vector_cycles),
    };
    double sum_j = 0;
    for (size_t unit = 0; unit < WT_UNIT_COUNT; unit++) {
        unit_j[unit] += count * each_j[unit];
        sum_j += count * each_j[unit];
    }
    return sum_j;
}

/* The host queues kernels while the GPU runs earlier ones, so the slower of the two sets the pace,
 * with some stalling where they are close. */
static double side_by_side(double a_s, double b_s, double sharpness) {
    double longer_s = fmax(a_s, b_s);
    return longer_s * pow(1 + pow(fmin(a_s, b_s) / longer_s, sharpness), 1 / sharpness);
}

static wt_outcome run_at(const wt_gpu *gpu, const wt_workload *workload, const wt_cost *costs,
                         double freq_mhz) {
    clock_state clock = state_at(gpu, freq_mhz);
    wt_outcome out = {.freq_mhz = freq_mhz, .idle_w = clock.idle_w};
    double unit_j[WT_UNIT_COUNT] = {0};
    for (size_t i = 0; i < workload->count; i++) {
        double count = workload->kernels[i].count;
        double time_s = wt_kernel_time_s(gpu, &costs[i], clock.freq_mhz);
        out.device_s += count * time_s;
        out.host_s += count * costs[i].host_s;
        out.energy_j += add_energy(gpu, &clock, &costs[i], time_s, count, unit_j);
    }
    out.time_s = side_by_side(out.device_s, out.host_s, gpu->k.host_overlap);
    out.energy_j += out.idle_w * out.time_s;
    out.power_w = out.energy_j / out.time_s;
    return out;
}

/* The clock at which power meets `limit_w`, by false position in its Illinois form. Power is below
 * the limit at `low` and above it at `high`. */
static wt_outcome solve_clock(const wt_gpu *gpu, const wt_workload *workload, const wt_cost *costs,
                              wt_outcome low, wt_outcome high, double limit_w) {
    double other_mhz = low.freq_mhz;
    double other_excess_w = low.power_w - limit_w;
    wt_outcome latest = high;
    for (int step = 0; step < 60 && fabs(latest.power_w - limit_w) > 1e-10 * limit_w; step++) {
        double excess_w = latest.power_w - limit_w;
        double share = excess_w / (excess_w - other_excess_w);
        wt_outcome next =
            run_at(gpu, workload, costs, latest.freq_mhz + share * (other_mhz - latest.freq_mhz));
        if ((next.power_w > limit_w) != (excess_w > 0)) {
            other_mhz = latest.freq_mhz;
            other_excess_w = excess_w;
        } else {
            other_excess_w /= 2;
        }
        latest = next;
    }
    return latest;
}

wt_outcome wt_execute(const wt_gpu *gpu, const wt_workload *workload, const wt_cost *costs,
                      wt_setting setting) {
    double limit_w = gpu->k.cap_fill * setting.power_cap_w;
    wt_outcome asked = run_at(gpu, workload, costs, setting.freq_mhz);
    if (asked.power_w <= limit_w) {
        return asked;
    }
    wt_outcome out = run_at(gpu, workload, costs, gpu->min_freq_mhz);
    if (out.power_w < limit_w) {
        out = solve_clock(gpu, workload, costs, out, asked, limit_w);
    } else {
        /* The floor matters only while a fit tries coefficients that put idle above the cap. */
        double headroom_w = fmax(limit_w - out.idle_w, 1e-6 * limit_w);
        out.time_s *= (out.power_w - out.idle_w) / headroom_w;
        out.power_w = limit_w;
        out.energy_j = limit_w * out.time_s;
        out.cap_unreachable = true;
    }
    out.cap_binds = true;
    return out;
}

void wt_workload_costs(const wt_gpu *gpu, const wt_workload *workload, wt_cost *costs) {
    for (size_t i = 0; i < workload->count; i++) {
        costs[i] = wt_kernel_cost(gpu, &workload->kernels[i].kernel);
    }
}

wt_breakdown wt_break_down(const wt_gpu *gpu, const wt_workload *workload, const wt_cost *costs,
                           const wt_outcome *outcome) {
    clock_state clock = state_at(gpu, outcome->freq_mhz);
    wt_breakdown parts = {.waiting_s = outcome->time_s - outcome->device_s};
    parts.waiting_j = parts.waiting_s * clock.idle_w;
    parts.unit_j[WT_UNIT_IDLE] = outcome->time_s * clock.idle_w;
    for (size_t i = 0; i < workload->count; i++) {
        wt_class c = wt_op_class(workload->kernels[i].kernel.op);
        double count = workload->kernels[i].count;
        double time_s = wt_kernel_time_s(gpu, &costs[i], clock.freq_mhz);
        parts.classes[c].launches += count;
        parts.classes[c].time_s += count * time_s;
        parts.classes[c].energy_j +=
            count * time_s * clock.idle_w +
            add_energy(gpu, &clock, &costs[i], time_s, count, parts.unit_j);
    }
    return parts;
}
