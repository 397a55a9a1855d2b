/* Fits a correction's weights to what the physical model has left of each kernel's time: the least
 * absolute error, with the surfaces kept smooth and near 0, and with a penalty wherever they would
 * make more work take less time. */
#include "predict/fit.h"

#include "base/array.h"
#include "stats/sparse_fit.h"

#include <gsl/gsl_rng.h>
#include <stdlib.h>

enum { LEAST_ROWS = 300, PROBES = 20000, ROUNDS = 8, STEPS = 40 };

/* Against a well-fitted row's weight of 1. Chosen by cross-validation. */
static const double smoothness = 0.4;
static const double shrinkage = 0.03;
static const double probe_weight = 10;
/* Errors beyond this count in proportion. */
static const double noise = 0.03;

typedef struct {
    const wt_gpu *gpu; /* without this correction */
    size_t lattice;
    const wt_measurement **rows;
    size_t row_count;
    wt_sparse system; /* the rows' equations, then the probes', then the penalties */
    size_t probe_end;
} lesson;

static double log_time(const lesson *l, const wt_measurement *m, const wt_kernel *kernel) {
    wt_launches launches = {*kernel, 1};
    const wt_workload workload = {m->task.parts[0].kind, &launches, .count = 1};
    wt_cost cost = wt_kernel_cost(l->gpu, kernel, workload.kind);
    return log(wt_execute(l->gpu, &workload, &cost, m->question.setting).time_s);
}

static void add_terms(lesson *l, const wt_kernel *kernel, double sign) {
    wt_stencil stencil;
    wt_find_stencil(kernel, &stencil);
    for (size_t i = 0; i < stencil.count; i++) {
        wt_sparse_term(&l->system, stencil.index[i], sign * stencil.share[i]);
    }
}

/* Scales one of the sizes that only add work, keeping it aligned as it was. */
static void scale_one(wt_lone *lone, gsl_rng *random, double factor) {
    double *gemm[] = {&lone->m, &lone->n, &lone->k, &lone->m};
    double *attention[] = {&lone->batch, &lone->tokens, &lone->heads, &lone->head_dim};
    double *experts[] = {&lone->tokens, &lone->hidden, &lone->intermediate, &lone->tokens};
    double *size = (lone->op == WT_GEMM      ? gemm
                    : lone->op == WT_EXPERTS ? experts
                                             : attention)[gsl_rng_uniform_int(random, 4)];
    double unit = size == &lone->heads          ? lone->kv_heads
                  : size == &lone->intermediate ? 16 * lone->tp
                  : fmod(*size, 16) == 0        ? 16
                  : *size > 64                  ? 4
                                                : 1;
    *size += unit * ceil(*size * (factor - 1) / unit);
}

/* Near a measured kernel, a larger one must take no less time than a smaller one. */
static void add_probe(lesson *l, gsl_rng *random) {
    const wt_measurement *m = l->rows[gsl_rng_uniform_int(random, l->row_count)];
    wt_lone lone = m->question.lone;
    scale_one(&lone, random, exp2((double)gsl_rng_uniform_int(random, 7) - 3));
    scale_one(&lone, random, exp2((double)gsl_rng_uniform_int(random, 7) - 3));
    wt_kernel less = wt_lone_kernel(&lone);
    scale_one(&lone, random, gsl_rng_uniform(random) < 0.5 ? 2 : exp2(2 * gsl_rng_uniform(random)));
    wt_kernel more = wt_lone_kernel(&lone);
    add_terms(l, &more, 1);
    add_terms(l, &less, -1);
    wt_sparse_end(&l->system, fmin(log_time(l, m, &less) - log_time(l, m, &more), 0), 0);
}

static void add_difference(wt_sparse *system, size_t a, size_t b) {
    wt_sparse_term(system, a, 1);
    wt_sparse_term(system, b, -1);
    wt_sparse_end(system, 0, smoothness);
}

static void add_penalties(lesson *l) {
    const wt_lattice *lattice = &wt_lattices[l->lattice];
    for (size_t s = 0, i = 0; s < lattice->surface_count; s++) {
        size_t height = lattice->axes[lattice->surfaces[s][0]].knots;
        size_t width = lattice->axes[lattice->surfaces[s][1]].knots;
        for (size_t row = 0; row < height; row++) {
            for (size_t column = 0; column < width; column++, i++) {
                wt_sparse_term(&l->system, i, 1);
                wt_sparse_end(&l->system, 0, shrinkage);
                if (column > 0) {
                    add_difference(&l->system, i, i - 1);
                }
                if (row > 0) {
                    add_difference(&l->system, i, i - width);
                }
            }
        }
    }
}

static bool pose(lesson *l) {
    for (size_t i = 0; i < l->row_count; i++) {
        const wt_measurement *m = l->rows[i];
        const wt_kernel *kernel = &m->task.parts[0].kernels[0].kernel;
        add_terms(l, kernel, 1);
        wt_sparse_end(&l->system, log(m->measured[WT_TIME]) - log_time(l, m, kernel), 1);
    }
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    for (size_t i = 0; random && i < PROBES; i++) {
        add_probe(l, random);
    }
    gsl_rng_free(random);
    l->probe_end = l->system.count;
    add_penalties(l);
    return random && !l->system.failed;
}

/* A row's weight makes its square count as its percentage error. A probe's pull is eased on and
 * off, or it would swing from round to round. */
static void reweigh(lesson *l, const double *x) {
    for (size_t i = 0; i < l->probe_end; i++) {
        double residual = wt_sparse_residual(&l->system, i, x);
        double *weight = &l->system.equations[i].weight;
        if (i < l->row_count) {
            *weight = exp(fmin(residual, 1)) * noise / hypot(noise, residual);
        } else {
            *weight = residual < -0.005 ? probe_weight : residual > 0.01 ? 0 : *weight / 2;
        }
    }
}

static bool learn(lesson *l, wt_weights *weights, wattle_error *error) {
    size_t size = wt_lattice_size(&wt_lattices[l->lattice]);
    double x[WT_MOST_WEIGHTS] = {0};
    bool ok = pose(l) || wt_no_memory(error);
    for (int round = 0; ok && round < ROUNDS; round++) {
        reweigh(l, x);
        ok = wt_sparse_solve(&l->system, x, size, STEPS, error);
    }
    for (size_t i = 0; i < size; i++) {
        weights->weights[i] =
            (int16_t)fmin(fmax(round(x[i] / WT_WEIGHT_UNIT), -WT_MOST_WEIGHT), WT_MOST_WEIGHT);
    }
    weights->learned = true;
    wt_sparse_free(&l->system);
    return ok;
}

static bool teaches(const wt_measurement *m, size_t lattice) {
    const wt_workload *workload = m->task.parts;
    return workload->kind == wt_lattices[lattice].kind && m->measured[WT_TIME] > 0 &&
           wt_lattice_of(&workload->kernels[0].kernel) == lattice;
}

bool wt_can_learn(const wt_rows *rows, size_t lattice) {
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        count += teaches(rows->items[i], lattice);
    }
    return count >= LEAST_ROWS;
}

bool wt_learn(wt_gpu *gpu, const wt_rows *rows, wattle_error *error) {
    const wt_measurement **own = calloc(rows->count + 1, sizeof(const wt_measurement *));
    bool ok = own || wt_no_memory(error);
    for (size_t lattice = 0; ok && lattice < WT_CORRECTION_COUNT; lattice++) {
        lesson l = {gpu, lattice, own, .row_count = 0};
        for (size_t i = 0; i < rows->count; i++) {
            own[l.row_count] = rows->items[i];
            l.row_count += teaches(rows->items[i], lattice);
        }
        if (l.row_count >= LEAST_ROWS) {
            gpu->corrections[lattice].learned = false;
            ok = learn(&l, &gpu->corrections[lattice], error);
        }
    }
    free(own);
    return ok;
}
