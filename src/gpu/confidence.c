#include "gpu/confidence.h"

/* These widths, as logarithms, are judgement: nothing measures what was not measured. They add in
 * quadrature to the cross-validated width. */
static const double forecast_width = 0.4;
static const double unseen_kernel_width = 0.35; /* times those kernels' share of the time */
static const double unseen_clock_width = 0.35;  /* times the logarithm of the clocks' ratio */
static const double unseen_power_width = 0.25;

/* Kernels with less of the time than this neither teach a fit nor spoil a prediction. */
static const double negligible_share = 0.03;

const char *wt_basis_name(wt_basis basis) {
    static const char *const names[] = {"calibrated", "extrapolated", "forecast"};
    return names[basis];
}

double wt_host_boundness(const wt_outcome *outcome) {
    /* A host that is 30% slower than usual, as they sometimes are, sets the pace from 0.77 up. */
    return fmin(fmax((outcome->host_s / outcome->device_s - 0.7) / 0.3, 0), 1);
}

typedef struct {
    double classes[WT_CLASS_COUNT];
    double precisions[WT_PRECISION_COUNT]; /* of the matrix products, which alone depend on it */
    double unaligned;
} time_shares;

static time_shares share_out(const wt_gpu *gpu, const wt_workload *workload, const wt_cost *costs,
                             const wt_outcome *outcome) {
    time_shares shares = {{0}, {0}, 0};
    for (size_t i = 0; i < workload->count; i++) {
        const wt_kernel *kernel = &workload->kernels[i].kernel;
        double share = workload->kernels[i].count *
                       wt_kernel_time_s(gpu, &costs[i], outcome->freq_mhz) / outcome->device_s;
        shares.classes[wt_op_class(kernel->op)] += share;
        shares.precisions[kernel->precision] += wt_op_multiplies(kernel->op) ? share : 0;
        bool unaligned =
            kernel->op == WT_GEMM && kernel->precision != WT_FP32 && kernel->gemm.alignment < 4;
        shares.unaligned += unaligned ? share : 0;
    }
    return shares;
}

static double mark_unseen(const double *shares, const bool *seen, size_t count, bool *unseen) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        unseen[i] = !seen[i] && shares[i] >= negligible_share;
        sum += unseen[i] ? shares[i] : 0;
    }
    return sum;
}

static double measured_width(const wt_calibration *c, const wt_outcome *outcome) {
    double host = wt_host_boundness(outcome);
    double width = (1 - host) * log(c->device_bound_factor) + host * log(c->host_bound_factor);
    return isnan(width) ? forecast_width : width;
}

wt_confidence wt_assess(const wt_gpu *gpu, const wt_workload *workload, const wt_cost *costs,
                        const wt_outcome *outcome) {
    if (!wt_gpu_is_calibrated(gpu)) {
        return (wt_confidence){WT_FORECAST, .factor = exp(forecast_width)};
    }
    const wt_calibration *c = &gpu->calibration;
    wt_confidence result = {.unseen_power = !c->has_power};
    time_shares shares = share_out(gpu, workload, costs, outcome);
    double unseen_share =
        fmax(mark_unseen(shares.classes, c->classes, WT_CLASS_COUNT, result.unseen_classes),
             mark_unseen(shares.precisions, c->precisions, WT_PRECISION_COUNT,
                         result.unseen_precisions));
    unseen_share = fmin(unseen_share + mark_unseen(&shares.unaligned, &c->has_unaligned, 1,
                                                   &result.unseen_unaligned),
                        1);
    double nearest_mhz = fmin(fmax(outcome->freq_mhz, c->least_freq_mhz), c->most_freq_mhz);
    double clock_distance = fmin(fabs(log(outcome->freq_mhz / nearest_mhz)), 1);
    result.unseen_clock = clock_distance > 0.02;

    double widths[] = {measured_width(c, outcome), unseen_kernel_width * unseen_share,
                       unseen_clock_width * clock_distance,
                       unseen_power_width * result.unseen_power};
    result.factor = exp(hypot(hypot(widths[0], widths[1]), hypot(widths[2], widths[3])));
    bool unseen = unseen_share > 0 || result.unseen_clock || result.unseen_power;
    result.basis = unseen ? WT_EXTRAPOLATED : WT_CALIBRATED;
    return result;
}

void wt_calibration_cover(wt_calibration *c, const wt_gpu *gpu, const wt_workload *workload,
                          const wt_cost *costs, wt_setting setting) {
    wt_outcome outcome = wt_execute(gpu, workload, costs, setting);
    time_shares shares = share_out(gpu, workload, costs, &outcome);
    for (size_t i = 0; i < WT_CLASS_COUNT; i++) {
        c->classes[i] |= shares.classes[i] >= negligible_share / 2;
    }
    for (size_t i = 0; i < WT_PRECISION_COUNT; i++) {
        c->precisions[i] |= shares.precisions[i] >= negligible_share / 2;
    }
    c->has_unaligned |= shares.unaligned >= negligible_share / 2;
    double freq_mhz = round(outcome.freq_mhz);
    c->least_freq_mhz = c->least_freq_mhz > 0 ? fmin(c->least_freq_mhz, freq_mhz) : freq_mhz;
    c->most_freq_mhz = fmax(c->most_freq_mhz, freq_mhz);
}
