/* Finds the most probable coefficients: robust least squares on the logarithms of time and power,
 * with a normal prior around the starting value of each. */
#include "predict/fit.h"

#include "stats/least_squares.h"

#include <stdlib.h>
#include <string.h>

/* The model's own error on a good run. Larger residuals count in proportion, as in the MAPE. */
static const double time_noise = 0.02;
static const double power_noise = 0.015;

enum { RESIDUALS_A_ROW = 2 };

typedef struct {
    wt_gpu *gpu;
    const wt_measurement *const *rows;
    size_t count;
    double start[WT_COEFFICIENT_COUNT]; /* on the free scale */
    wt_cost *costs;                     /* room for the longest workload's */
} problem;

/* The logarithm, or for a bounded coefficient the log odds, so that any step is a valid one. */
static double to_free(double value, double most) {
    return log(value / fmax(1 - value / most, 1e-3));
}

static double from_free(double free_value, double most) {
    return 1 / (exp(-free_value) + 1 / most);
}

/* x is in standard deviations of the prior. */
static void apply(const problem *p, const double *x) {
    for (size_t i = 0; i < WT_COEFFICIENT_COUNT; i++) {
        const wt_coefficient_info *info = &wt_coefficient_table[i];
        double value = from_free(p->start[i] + info->spread * x[i], info->most);
        double range = WT_COEFFICIENT_RANGE / 2; /* clear of the limit, even once rounded */
        value = fmin(fmax(value, info->prior / range), info->prior * range);
        wt_coefficient_set(&p->gpu->k, i, value);
    }
}

static double log_error(const wt_measurement *m, const wt_outcome *outcome, wt_metric metric) {
    double measured = m->measured[metric];
    return measured > 0 ? log(wt_outcome_metric(outcome, metric) / measured) : 0;
}

static void evaluate(const double *x, double *residuals, void *context) {
    const problem *p = context;
    apply(p, x);
    const wt_workload *costed = NULL;
    for (size_t i = 0; i < p->count; i++) {
        const wt_measurement *m = p->rows[i];
        const wt_workload *workload = wt_measurement_kernels(m);
        if (!costed || !wt_workload_equal(workload, costed)) { /* a sweep's rows share theirs */
            wt_workload_costs(p->gpu, workload, p->costs);
            costed = workload;
        }
        wt_outcome outcome = wt_execute(p->gpu, workload, p->costs, m->question.setting);
        *residuals++ = log_error(m, &outcome, WT_TIME) / time_noise;
        *residuals++ =
            log_error(m, &outcome, m->measured[WT_POWER] > 0 ? WT_POWER : WT_ENERGY) / power_noise;
    }
    memcpy(residuals, x, WT_COEFFICIENT_COUNT * sizeof *x);
}

/* Repeats and sweeps of one workload share the model's error on it, so n of them count as sqrt(n).
 */
static bool weigh(const problem *p, double *weights) {
    wt_keys workloads = {0};
    size_t *numbers = calloc(2 * p->count, sizeof *numbers);
    size_t *sizes = numbers ? numbers + p->count : NULL;
    bool ok = numbers != NULL;
    for (size_t i = 0; ok && i < p->count; i++) {
        const wt_workload *w = wt_measurement_kernels(p->rows[i]);
        numbers[i] = wt_keys_add(&workloads, w->kernels, w->count * sizeof *w->kernels);
        ok = numbers[i] != WT_NO_KEY && ++sizes[numbers[i]];
    }
    for (size_t i = 0; ok && i < RESIDUALS_A_ROW * p->count; i++) {
        size_t alike = sizes[numbers[i / RESIDUALS_A_ROW]];
        weights[i] = 1 / sqrt((double)alike);
    }
    wt_keys_free(&workloads);
    free(numbers);
    return ok;
}

bool wt_fit(wt_gpu *gpu, const wt_measurement *const *rows, size_t count, wattle_error *error) {
    if (count == 0) {
        return true;
    }
    problem p = {.gpu = gpu, .rows = rows, .count = count};
    for (size_t i = 0; i < WT_COEFFICIENT_COUNT; i++) {
        p.start[i] = to_free(wt_coefficient_get(&gpu->k, i), wt_coefficient_table[i].most);
    }
    size_t longest = 1;
    for (size_t i = 0; i < count; i++) {
        size_t kernels = wt_measurement_kernels(rows[i])->count;
        longest = kernels > longest ? kernels : longest;
    }
    p.costs = calloc(longest, sizeof *p.costs);
    double *weights = calloc(RESIDUALS_A_ROW * count, sizeof *weights);
    const wt_least_squares squares = {
        .parameter_count = WT_COEFFICIENT_COUNT,
        .residual_count = RESIDUALS_A_ROW * count + WT_COEFFICIENT_COUNT,
        .evaluate = evaluate,
        .context = &p,
        .robust_count = RESIDUALS_A_ROW * count,
        .weights = weights,
    };
    double x[WT_COEFFICIENT_COUNT] = {0};
    bool ok = ((p.costs && weights && weigh(&p, weights)) || wt_no_memory(error)) &&
              wt_least_squares_solve(&squares, x, error);
    apply(&p, x);
    free(p.costs);
    free(weights);
    return ok;
}
