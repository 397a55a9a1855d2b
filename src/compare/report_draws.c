/* Draws from each posterior, in the JSON that arviz.from_json reads. They are independent: the
 * chains are there because ArviZ's diagnostics expect some. */
#include "compare/report.h"

#include "base/output.h"

#include <math.h>
#include <stdlib.h>

enum { CHAINS = 4, DRAWS = 1000 };
enum { MU, SIGMA, RATIO, NEW_PROBLEM, NU, VARIABLES };

static const char *const variables[] = {"mu", "sigma", "ratio", "new_problem", "nu"};

typedef struct {
    const wt_comparison *comparison;
    gsl_rng *random;
    double (*values)[VARIABLES];
} drawing;

/* "mu" for the headline; "mu_time_s" for another metric; "mu_zstd" among several candidates. */
static bool write_name(const wt_comparison *c, const wt_finding *f, int variable, FILE *stream) {
    wt_text name = {0};
    wt_text_printf(&name, "%s", variables[variable]);
    if (c->candidates > 1) {
        wt_text_printf(&name, "_%s", wt_finding_tool(f, WT_CANDIDATE));
    }
    if (f->pairing.metric != c->headline->pairing.metric) {
        wt_text_printf(&name, "_%s", f->pairing.metric->name);
    }
    json_t *key = name.failed ? NULL : wt_json_text(wt_text_string(&name));
    bool ok = key != NULL;
    wt_json_write(key, 0, stream);
    json_decref(key);
    wt_text_free(&name);
    return ok;
}

static bool draw(const drawing *d, const wt_finding *f, wattle_error *error) {
    wt_posterior posterior;
    bool ok = wt_finding_posterior(f, &posterior, error);
    for (int i = 0; ok && i < CHAINS * DRAWS; i++) {
        wt_parameters p = wt_posterior_draw(&posterior, d->random);
        d->values[i][MU] = p.mu;
        d->values[i][SIGMA] = p.sigma;
        d->values[i][RATIO] = exp(p.mu);
        d->values[i][NEW_PROBLEM] = exp(wt_draw_log_ratio(&p, d->random));
        d->values[i][NU] = p.nu;
    }
    wt_posterior_free(&posterior);
    return ok;
}

static void write_chains(const drawing *d, int variable, FILE *stream) {
    for (int i = 0; i < CHAINS * DRAWS; i++) {
        fputs(i == 0 ? ": [[" : i % DRAWS == 0 ? "], [" : ", ", stream);
        /* A heavy tail can pass the largest number that JSON holds. */
        fputs(wt_number_text(fmin(d->values[i][variable], 1e300), 9).text, stream);
    }
    fputs("]]", stream);
}

static bool write_draws(const void *subject, FILE *stream, wattle_error *error) {
    const drawing *d = subject;
    const wt_comparison *c = d->comparison;
    int count = c->options.likelihood == WATTLE_LIKELIHOOD_STUDENT ? VARIABLES : NU;
    const char *separator = "{\"format\": 1, \"posterior\": {\n  ";
    for (const wt_finding *f = c->findings; f < c->findings + c->count; f++) {
        if (f->pairing.count > 0 && !draw(d, f, error)) {
            return false;
        }
        for (int variable = 0; f->pairing.count > 0 && variable < count; variable++) {
            fputs(separator, stream);
            separator = ",\n  ";
            if (!write_name(c, f, variable, stream)) {
                return wt_no_memory(error);
            }
            write_chains(d, variable, stream);
        }
    }
    fputs("\n}}\n", stream);
    return true;
}

bool wt_compare_save_draws(const wt_comparison *comparison, wattle_error *error) {
    drawing d = {comparison, wt_generator(comparison->options.seed),
                 calloc((size_t)CHAINS * DRAWS, sizeof *d.values)};
    bool ok = ((d.random && d.values) || wt_no_memory(error)) &&
              wt_output_save(comparison->options.draws_path, write_draws, &d, error);
    gsl_rng_free(d.random);
    free(d.values);
    return ok;
}
