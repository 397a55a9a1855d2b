/* What each likelihood gives posterior.c: one file each. */
#ifndef WT_COMPARE_POSTERIOR_LIKELIHOOD_H
#define WT_COMPARE_POSTERIOR_LIKELIHOOD_H

#include "compare/posterior.h"

typedef struct {
    /* Fills `grid`, whose first variable is log sigma, and the likelihood's own part. */
    bool (*fit)(wt_posterior *posterior, wattle_error *error);
    wt_cdf *mu_cdf, *new_cdf; /* their context is the posterior */
    void (*mu_moments)(const wt_posterior *posterior, double *mean, double *variance);
    /* From the neighbourhood of one node of the grid. */
    wt_parameters (*draw)(const wt_posterior *posterior, size_t node, gsl_rng *random);
} wt_likelihood;

extern const wt_likelihood wt_normal_likelihood, wt_student_likelihood;

/* Limits of log sigma that leave out no mass, with that many nodes. */
wt_nodes wt_sigma_domain(const wt_posterior *posterior, size_t count);
/* The log prior density of log sigma, up to a constant. */
double wt_sigma_prior(const wt_ratio_model *model, double log_sigma);
/* A uniform draw from the cell around a node. */
double wt_draw_near(const wt_nodes *nodes, size_t index, gsl_rng *random);

#endif
