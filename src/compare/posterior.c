#include "compare/posterior_likelihood.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

static const wt_likelihood *likelihood(const wt_posterior *p) {
    return p->model.likelihood == WATTLE_LIKELIHOOD_STUDENT ? &wt_student_likelihood
                                                            : &wt_normal_likelihood;
}

wt_log_ratios wt_log_ratios_of(const double *sorted, size_t count) {
    double mean = gsl_stats_mean(sorted, 1, count);
    double squares = gsl_stats_tss_m(sorted, 1, count, mean);
    return (wt_log_ratios){sorted, count, mean, squares, (double)count, (double)count - 1};
}

wt_nodes wt_sigma_domain(const wt_posterior *p, size_t count) {
    double scatter = sqrt(p->data.squares / p->data.weight) + fabs(p->data.mean - p->model.mu_mean);
    return (wt_nodes){log(WT_LEAST_SIGMA), log(10 * (p->model.sigma_scale + scatter)), count};
}

double wt_sigma_prior(const wt_ratio_model *model, double log_sigma) {
    return log_sigma - pow(exp(log_sigma) / model->sigma_scale, 2) / 2;
}

double wt_draw_near(const wt_nodes *nodes, size_t index, gsl_rng *random) {
    double half = wt_node_step(nodes) / 2;
    double x = wt_node(nodes, index);
    return gsl_ran_flat(random, fmax(x - half, nodes->low), fmin(x + half, nodes->high));
}

bool wt_posterior_fit(const wt_ratio_model *model, const wt_log_ratios *data,
                      wt_posterior *posterior, wattle_error *error) {
    *posterior = (wt_posterior){.model = *model, .data = *data};
    if (!likelihood(posterior)->fit(posterior, error)) {
        return false;
    }
    if (model->mu_alone) {
        return true;
    }
    if (!wt_quadrature_marginal(&posterior->grid, 0, &posterior->log_sigma, error)) {
        return false;
    }
    posterior->cumulative = malloc(posterior->grid.size * sizeof *posterior->cumulative);
    double sum = 0;
    for (size_t i = 0; posterior->cumulative && i < posterior->grid.size; i++) {
        posterior->cumulative[i] = sum += posterior->grid.mass[i];
    }
    return posterior->cumulative || wt_no_memory(error);
}

void wt_posterior_free(wt_posterior *posterior) {
    wt_quadrature_free(&posterior->grid);
    free(posterior->cumulative);
    wt_marginal_free(&posterior->log_sigma);
    wt_marginal_free(&posterior->student.position);
    wt_marginal_free(&posterior->student.log_nu);
    for (size_t i = 0; i < WT_MOST_NU_NODES; i++) {
        gsl_spline_free(posterior->student.cdf[i]);
    }
    *posterior = (wt_posterior){0};
}

double wt_posterior_mu_cdf(const wt_posterior *posterior, double x) {
    return fmin(fmax(likelihood(posterior)->mu_cdf(x, posterior), 0), 1);
}

double wt_posterior_new_cdf(const wt_posterior *posterior, double x) {
    return fmin(fmax(likelihood(posterior)->new_cdf(x, posterior), 0), 1);
}

double wt_posterior_new_quantile(const wt_posterior *posterior, double probability) {
    double mean = 0;
    double variance = 0;
    likelihood(posterior)->mu_moments(posterior, &mean, &variance);
    double reach = 4 * (exp(wt_marginal_quantile(&posterior->log_sigma, 0.5)) + sqrt(variance));
    return wt_invert_cdf(likelihood(posterior)->new_cdf, posterior, probability,
                         probability < 0.5 ? mean - reach : mean,
                         probability < 0.5 ? mean : mean + reach);
}

/* Rounding must not make a table differ from itself. */
static double snapped(double x, double sd) {
    return fabs(x) < 1e-7 * sd ? 0 : x;
}

wt_summary wt_posterior_mu(const wt_posterior *posterior) {
    double mean = 0;
    double variance = 0;
    likelihood(posterior)->mu_moments(posterior, &mean, &variance);
    double sd = sqrt(variance);
    wt_cdf *cdf = likelihood(posterior)->mu_cdf;
    return (wt_summary){
        .mean = snapped(mean, sd),
        .sd = sd,
        .low = wt_invert_cdf(cdf, posterior, 0.025, mean - 3 * sd, mean),
        .median = snapped(wt_invert_cdf(cdf, posterior, 0.5, mean - sd, mean + sd), sd),
        .high = wt_invert_cdf(cdf, posterior, 0.975, mean, mean + 3 * sd),
    };
}

static wt_summary summarize_exp(const wt_marginal *logarithm) {
    wt_summary result = {.low = exp(wt_marginal_quantile(logarithm, 0.025)),
                         .median = exp(wt_marginal_quantile(logarithm, 0.5)),
                         .high = exp(wt_marginal_quantile(logarithm, 0.975))};
    double square = 0;
    for (size_t i = 0; i < logarithm->nodes.count; i++) {
        double x = exp(wt_node(&logarithm->nodes, i));
        result.mean += logarithm->mass[i] * x;
        square += logarithm->mass[i] * x * x;
    }
    result.sd = sqrt(fmax(square - result.mean * result.mean, 0));
    return result;
}

wt_summary wt_posterior_sigma(const wt_posterior *posterior) {
    return summarize_exp(&posterior->log_sigma);
}

wt_summary wt_posterior_nu(const wt_posterior *posterior) {
    return posterior->model.likelihood == WATTLE_LIKELIHOOD_STUDENT
               ? summarize_exp(&posterior->student.log_nu)
               : (wt_summary){NAN, NAN, NAN, NAN, NAN};
}

gsl_rng *wt_generator(uint64_t seed) {
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    if (random) {
        gsl_rng_set(random, (uint32_t)(seed + (seed >> 32) + 1)); /* it takes 0 for 1 */
    }
    return random;
}

wt_parameters wt_posterior_draw(const wt_posterior *posterior, gsl_rng *random) {
    double u = gsl_rng_uniform(random);
    size_t last = posterior->grid.size - 1;
    size_t node = u < posterior->cumulative[0]
                      ? 0
                      : 1 + gsl_interp_bsearch(posterior->cumulative, u, 0, last);
    return likelihood(posterior)->draw(posterior, node, random);
}

double wt_draw_log_ratio(const wt_parameters *parameters, gsl_rng *random) {
    double z = gsl_ran_gaussian_ziggurat(random, 1);
    if (isfinite(parameters->nu)) {
        z /= sqrt(gsl_ran_gamma(random, parameters->nu / 2, 2 / parameters->nu));
    }
    return parameters->mu + parameters->sigma * z;
}
