/* The Student-t likelihood, on a grid of log sigma, log nu and a position for mu. The position is
 * stretched by sinh, so that one grid serves both the narrow mu of a small sigma and the wide mu of
 * a large one. */
#include "compare/posterior_likelihood.h"
#include "compare/posterior_student_sums.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

enum { SIGMA, NU, POSITION };
enum { CDF_NODES = 49 };
/* Nodes with less mass do not move a quantile of the new problem. */
#define LEAST_MASS 1e-9

typedef struct {
    const wt_posterior *posterior;
    wt_student_sums *sums;
} fitting;

static double mu_at(const wt_posterior *p, double position) {
    return p->student.centre + p->student.scale * sinh(position);
}

static void log_density(const wt_nodes *axes, double *values, const void *context) {
    const fitting *f = context;
    const wt_posterior *p = f->posterior;
    double n = (double)p->data.count;
    size_t positions = axes[POSITION].count;
    double mu[WT_MOST_NODES];
    double mu_prior[WT_MOST_NODES];
    for (size_t k = 0; k < positions; k++) {
        double position = wt_node(&axes[POSITION], k);
        mu[k] = mu_at(p, position);
        mu_prior[k] = log(cosh(position)) - pow((mu[k] - p->model.mu_mean) / p->model.mu_sd, 2) / 2;
    }
    double nu[WT_MOST_NU_NODES];
    double of_nu[WT_MOST_NU_NODES];
    for (size_t j = 0; j < axes[NU].count; j++) {
        double log_nu = wt_node(&axes[NU], j);
        int sign = 0;
        nu[j] = exp(log_nu);
        double each = lgamma_r((nu[j] + 1) / 2, &sign) - lgamma_r(nu[j] / 2, &sign) - log_nu / 2;
        of_nu[j] = n * each + 2 * log_nu - 2 * nu[j] / p->model.nu_mean;
    }
    wt_student_sums_tabulate(f->sums, mu, positions, 2 * axes[SIGMA].low + axes[NU].low,
                             2 * axes[SIGMA].high + axes[NU].high);
    for (size_t i = 0; i < axes[SIGMA].count; i++) {
        double log_sigma = wt_node(&axes[SIGMA], i);
        double of_sigma = wt_sigma_prior(&p->model, log_sigma) - n * log_sigma;
        for (size_t j = 0; j < axes[NU].count; j++, values += positions) {
            wt_student_sums_at(f->sums, 2 * log_sigma + wt_node(&axes[NU], j), values);
            for (size_t k = 0; k < positions; k++) {
                values[k] = of_sigma + of_nu[j] + mu_prior[k] - (nu[j] + 1) / 2 * values[k];
            }
        }
    }
}

/* Maps the positive half of the line to [0, 1), on which the distribution function is smooth. */
static double squeezed(double z) {
    return z / (2 + z);
}

static bool tabulate_cdfs(wt_posterior *p, wattle_error *error) {
    for (size_t j = 0; j < p->grid.axes[NU].count; j++) {
        double nu = exp(wt_node(&p->grid.axes[NU], j));
        double x[CDF_NODES];
        double y[CDF_NODES];
        for (size_t k = 0; k < CDF_NODES; k++) {
            x[k] = (double)k / (CDF_NODES - 1);
            y[k] = x[k] < 1 ? gsl_cdf_tdist_P(2 * x[k] / (1 - x[k]), nu) : 1;
        }
        p->student.cdf[j] = gsl_spline_alloc(gsl_interp_cspline, CDF_NODES);
        if (!p->student.cdf[j] || gsl_spline_init(p->student.cdf[j], x, y, CDF_NODES)) {
            return wt_no_memory(error);
        }
    }
    return true;
}

/* Every second or fourth node is enough to integrate over, if they hold just their share of the
 * mass. */
static size_t stride_for(const wt_marginal *marginal) {
    double shares[4] = {0};
    for (size_t i = 0; i < marginal->nodes.count; i++) {
        shares[i % 4] += marginal->mass[i];
    }
    double every_second = fabs(shares[0] + shares[2] - 0.5);
    double every_fourth = fmax(fabs(shares[0] - 0.25), fabs(shares[1] - 0.25));
    return every_second > 2e-5 ? 1 : every_fourth > 2e-6 ? 2 : 4;
}

static bool integrate(wt_posterior *p, const wt_nodes *domain, const fitting *f,
                      wattle_error *error) {
    wt_quadrature_free(&p->grid);
    wt_marginal_free(&p->student.position);
    wt_marginal_free(&p->student.log_nu);
    return wt_quadrature_fit(3, domain, log_density, f, &p->grid, error) &&
           wt_quadrature_marginal(&p->grid, NU, &p->student.log_nu, error) &&
           wt_quadrature_marginal(&p->grid, POSITION, &p->student.position, error);
}

/* Doubles the nodes of each variable that has too few; false if none has. Data in two humps can put
 * mu far from the centre, where its nodes are sparse. Lopsided data can press nu steeply against
 * its limit of 1, and the sum over its nodes then differs from the area under their spline. */
static bool refine(const wt_posterior *p, wt_nodes *domain) {
    const wt_marginal *nu = &p->student.log_nu;
    bool more_mu =
        stride_for(&p->student.position) == 1 && 2 * domain[POSITION].count - 1 <= WT_MOST_NODES;
    bool more_nu =
        fabs(nu->area / wt_node_step(&nu->nodes) - 1) > 1e-4 && domain[NU].count < WT_MOST_NU_NODES;
    domain[POSITION].count += more_mu ? domain[POSITION].count - 1 : 0;
    domain[NU].count += more_nu ? domain[NU].count - 1 : 0;
    return more_mu || more_nu;
}

static bool fit(wt_posterior *p, wattle_error *error) {
    const double *sorted = p->data.sorted;
    size_t n = p->data.count;
    /* Heavy tails let the model settle on the tightest half of the data. */
    double spread = INFINITY;
    for (size_t i = 0; i + n / 2 < n; i++) {
        spread = fmin(spread, (sorted[i + n / 2] - sorted[i]) / 2);
    }
    spread = fmax(spread, WT_LEAST_SIGMA);
    p->student.centre = gsl_stats_median_from_sorted_data(sorted, 1, n);
    p->student.scale = 4 * spread / sqrt((double)n);
    double least = fmin(sorted[0], p->model.mu_mean) - 8 * p->model.mu_sd;
    double most = fmax(sorted[n - 1], p->model.mu_mean) + 8 * p->model.mu_sd;
    /* The fewer the pairs, the further the posterior is from one round hump. */
    size_t detail = n < 4 ? 4 : n < 30 ? 3 : n < 100 ? 2 : 1;
    wt_nodes domain[] = {
        [SIGMA] = wt_sigma_domain(p, 16 * detail + 17),
        [NU] = {0, log(p->model.nu_mean * (20 + sqrt((double)n))), WT_MOST_NU_NODES / 2 + 1},
        [POSITION] = {asinh((least - p->student.centre) / p->student.scale),
                      asinh((most - p->student.centre) / p->student.scale),
                      detail > 1 ? 40 * detail - 31 : 33},
    };
    fitting f = {p, wt_student_sums_new(&p->data, p->student.centre, spread)};
    bool ok = (f.sums || wt_no_memory(error)) && integrate(p, domain, &f, error);
    while (ok && refine(p, domain)) {
        ok = integrate(p, domain, &f, error);
    }
    free(f.sums);
    return ok && (p->model.mu_alone || tabulate_cdfs(p, error));
}

static double mu_cdf(double x, const void *posterior) {
    const wt_posterior *p = posterior;
    return wt_marginal_cdf(&p->student.position, asinh((x - p->student.centre) / p->student.scale));
}

static double new_cdf(double x, const void *posterior) {
    const wt_posterior *p = posterior;
    const wt_nodes *axes = p->grid.axes;
    size_t sigma_stride = stride_for(&p->log_sigma) > 1 ? 2 : 1;
    size_t mu_stride = stride_for(&p->student.position);
    double offset[WT_MOST_NODES];
    for (size_t k = 0; k < axes[POSITION].count; k++) {
        offset[k] = x - mu_at(p, wt_node(&axes[POSITION], k));
    }
    gsl_interp_accel last_place = {0};
    double total = 0;
    double counted = 0;
    for (size_t i = 0; i < axes[SIGMA].count; i += sigma_stride) {
        double sigma = exp(wt_node(&axes[SIGMA], i));
        const double *mass = p->grid.mass + i * axes[NU].count * axes[POSITION].count;
        for (size_t j = 0; j < axes[NU].count; j++, mass += axes[POSITION].count) {
            for (size_t k = 0; k < axes[POSITION].count; k += mu_stride) {
                if (mass[k] > LEAST_MASS) {
                    double z = squeezed(fabs(offset[k]) / sigma);
                    double within = gsl_spline_eval(p->student.cdf[j], z, &last_place) - 0.5;
                    total += mass[k] * copysign(within, offset[k]);
                    counted += mass[k];
                }
            }
        }
    }
    return 0.5 + total / counted;
}

static void mu_moments(const wt_posterior *p, double *mean, double *variance) {
    const wt_marginal *position = &p->student.position;
    *mean = *variance = 0;
    for (size_t k = 0; k < position->nodes.count; k++) {
        *mean += position->mass[k] * mu_at(p, wt_node(&position->nodes, k));
    }
    for (size_t k = 0; k < position->nodes.count; k++) {
        *variance += position->mass[k] * pow(mu_at(p, wt_node(&position->nodes, k)) - *mean, 2);
    }
}

static wt_parameters draw(const wt_posterior *p, size_t node, gsl_rng *random) {
    const wt_nodes *axes = p->grid.axes;
    size_t row = node / axes[POSITION].count;
    wt_parameters result;
    result.mu = mu_at(p, wt_draw_near(&axes[POSITION], node % axes[POSITION].count, random));
    result.sigma = exp(wt_draw_near(&axes[SIGMA], row / axes[NU].count, random));
    result.nu = exp(wt_draw_near(&axes[NU], row % axes[NU].count, random));
    return result;
}

const wt_likelihood wt_student_likelihood = {fit, mu_cdf, new_cdf, mu_moments, draw};
