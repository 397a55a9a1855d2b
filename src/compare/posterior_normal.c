/* The normal likelihood. Given sigma, mu is conjugate, which leaves one variable to integrate. */
#include "compare/posterior_likelihood.h"

#include <gsl/gsl_randist.h>
#include <math.h>

static void log_density(const wt_nodes *axes, double *values, const void *context) {
    const wt_posterior *p = context;
    double offset = p->data.mean - p->model.mu_mean;
    for (size_t i = 0; i < axes->count; i++) {
        double log_sigma = wt_node(axes, i);
        double variance = exp(2 * log_sigma);
        double of_mean = p->model.mu_sd * p->model.mu_sd + variance / p->data.weight;
        values[i] = wt_sigma_prior(&p->model, log_sigma) - p->data.freedom * log_sigma -
                    (p->data.squares / variance + log(of_mean) + offset * offset / of_mean) / 2;
    }
}

static double sigma_at(const wt_posterior *p, size_t node) {
    return exp(wt_node(p->grid.axes, node));
}

static bool fit(wt_posterior *p, wattle_error *error) {
    /* With few pairs, log sigma is spread widely but still falls off sharply. */
    wt_nodes domain = wt_sigma_domain(p, p->data.freedom < 30 ? WT_MOST_NODES : 97);
    if (!wt_quadrature_fit(1, &domain, log_density, p, &p->grid, error)) {
        return false;
    }
    double prior = 1 / (p->model.mu_sd * p->model.mu_sd);
    for (size_t i = 0; i < p->grid.size; i++) {
        double data = p->data.weight / pow(sigma_at(p, i), 2);
        p->normal.variance[i] = 1 / (prior + data);
        p->normal.mean[i] = (prior * p->model.mu_mean + data * p->data.mean) / (prior + data);
    }
    return true;
}

static double mixture_cdf(const wt_posterior *p, double x, bool of_new_problem) {
    double total = 0;
    for (size_t i = 0; i < p->grid.size; i++) {
        double variance = p->normal.variance[i] + (of_new_problem ? pow(sigma_at(p, i), 2) : 0);
        total += p->grid.mass[i] * erfc((p->normal.mean[i] - x) / sqrt(2 * variance)) / 2;
    }
    return total;
}

static double mu_cdf(double x, const void *posterior) {
    return mixture_cdf(posterior, x, false);
}

static double new_cdf(double x, const void *posterior) {
    return mixture_cdf(posterior, x, true);
}

static void mu_moments(const wt_posterior *p, double *mean, double *variance) {
    *mean = *variance = 0;
    for (size_t i = 0; i < p->grid.size; i++) {
        *mean += p->grid.mass[i] * p->normal.mean[i];
    }
    for (size_t i = 0; i < p->grid.size; i++) {
        *variance += p->grid.mass[i] * (p->normal.variance[i] + pow(p->normal.mean[i] - *mean, 2));
    }
}

static wt_parameters draw(const wt_posterior *p, size_t node, gsl_rng *random) {
    double offset = gsl_ran_gaussian_ziggurat(random, sqrt(p->normal.variance[node]));
    double sigma = exp(wt_draw_near(p->grid.axes, node, random));
    return (wt_parameters){p->normal.mean[node] + offset, sigma, INFINITY};
}

const wt_likelihood wt_normal_likelihood = {fit, mu_cdf, new_cdf, mu_moments, draw};
