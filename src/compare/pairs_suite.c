/* The problems are fixed here, so only the noise of the repeats is uncertain. A run moves its
 * side's log total by its share of that total, and the variances of those shares add. */
#include "compare/pairs.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

typedef struct {
    size_t runs;
    double amount, outcome; /* means */
} cell_means;

static bool is_usable(const wt_pairing *p, const double *outcomes, size_t run) {
    return p->metric->values[run] > 0 && !(outcomes && isnan(outcomes[run]));
}

static cell_means means_of(const wt_pairing *p, const wt_repeats *cell, const double *outcomes) {
    cell_means m = {0};
    for (size_t i = cell->first; i < cell->first + cell->count; i++) {
        if (is_usable(p, outcomes, i)) {
            m.runs++;
            m.amount += (p->metric->values[i] - m.amount) / (double)m.runs;
            m.outcome += outcomes ? (outcomes[i] - m.outcome) / (double)m.runs : 0;
        }
    }
    return m;
}

/* A pair's cells. Of runs in blocks, a last one that lacks its fellow is left out: it would bring
 * its block's drift into one total alone. */
typedef struct {
    wt_repeats cells[WT_SIDES];
    cell_means means[WT_SIDES];
    bool blocked;
} pair_means;

static bool both_means(const wt_pairing *p, const wt_pair *pair, const double *outcomes,
                       pair_means *m) {
    m->blocked = wt_pair_is_blocked(p, pair);
    size_t end[] = {pair->cells[0]->first, pair->cells[1]->first};
    for (size_t run[] = {end[0], end[1]}; m->blocked && wt_pair_next_runs(p, pair, run);) {
        end[0] = ++run[0];
        end[1] = ++run[1];
    }
    for (int side = 0; side < WT_SIDES; side++) {
        m->cells[side] = *pair->cells[side];
        m->cells[side].count = m->blocked ? end[side] - m->cells[side].first : m->cells[side].count;
        m->means[side] = means_of(p, &m->cells[side], outcomes);
    }
    return m->means[WT_BASELINE].runs > 0 && m->means[WT_CANDIDATE].runs > 0;
}

/* Sums over the cells with repeats. A `load` is what a cell would add to the variance if all were
 * equally noisy for their size. */
typedef struct {
    double variance, variance_doubt, load, load_doubt;
    double pooled_squares, pooled_freedom;
    size_t cells;
    double lone_load; /* of the cells with a single run */
} noise;

/* How far a run moves its side's log total, or its log total for each unit of outcome. */
static double influence(const wt_pairing *p, const wt_suite *s, int side, const cell_means *m,
                        const double *outcomes, size_t run) {
    double bought = outcomes ? (outcomes[run] - m->outcome) / s->outcome[side] : 0;
    return (p->metric->values[run] - m->amount) / s->total[side] - bought;
}

static double load_of(const wt_suite *s, int side, const cell_means *m) {
    return pow(m->amount / s->total[side], 2) / (double)m->runs;
}

static void add_noise(noise *n, size_t runs, double squares, double load) {
    if (runs == 1) {
        n->lone_load += load;
        return;
    }
    double freedom = (double)runs - 1;
    double variance = squares / freedom / (double)runs;
    n->cells++;
    n->variance += variance;
    n->variance_doubt += variance * variance / freedom;
    n->load += load;
    n->load_doubt += load * load / freedom;
    n->pooled_squares += load > 0 ? variance / load * freedom : 0;
    n->pooled_freedom += freedom;
}

static void add_cell(const wt_pairing *p, const wt_suite *s, int side, const wt_repeats *cell,
                     const cell_means *m, const double *outcomes, noise *n) {
    double squares = 0;
    for (size_t i = cell->first; i < cell->first + cell->count; i++) {
        squares += is_usable(p, outcomes, i) ? pow(influence(p, s, side, m, outcomes, i), 2) : 0;
    }
    add_noise(n, m->runs, squares, load_of(s, side, m));
}

/* Drift that both runs of a block share moves both totals, and so not their ratio. False if an
 * outcome is missing. */
static bool add_blocks(const wt_pairing *p, const wt_suite *s, const wt_pair *pair,
                       const cell_means *m, const double *outcomes, noise *n) {
    size_t blocks = 0;
    double squares = 0;
    for (size_t run[] = {pair->cells[0]->first, pair->cells[1]->first};
         wt_pair_next_runs(p, pair, run); run[0]++, run[1]++, blocks++) {
        squares += pow(influence(p, s, 1, &m[1], outcomes, run[1]) -
                           influence(p, s, 0, &m[0], outcomes, run[0]),
                       2);
    }
    if (isnan(squares)) {
        return false;
    }
    add_noise(n, blocks, squares, load_of(s, 0, &m[0]) + load_of(s, 1, &m[1]));
    return true;
}

/* Satterthwaite's degrees of freedom rest on each cell's own variance, which two runs hardly tell:
 * the interval then covers up to 98%. So with few repeats they lean on the loads instead. */
static void set_interval(wt_suite *s, noise n) {
    double borrowed = n.lone_load * n.pooled_squares / n.pooled_freedom;
    double variance = n.variance + borrowed;
    double by_load = pow(n.load + n.lone_load, 2) /
                     (n.load_doubt + n.lone_load * n.lone_load / n.pooled_freedom);
    double by_variance =
        variance * variance / (n.variance_doubt + borrowed * borrowed / n.pooled_freedom);
    double lean = isfinite(by_variance) ? (double)n.cells / n.pooled_freedom : 1;
    s->freedom = fmin(pow(by_load, lean) * pow(by_variance, 1 - lean), n.pooled_freedom);
    s->error = sqrt(variance);
    double reach = exp(gsl_cdf_tdist_Pinv(0.975, s->freedom) * s->error);
    s->low = s->ratio / reach;
    s->high = s->ratio * reach;
}

wt_suite wt_suite_of(const wt_pairing *pairing, const double *outcomes) {
    wt_suite s = {
        .outcome = {!outcomes, !outcomes}, .low = NAN, .high = NAN, .error = NAN, .freedom = NAN};
    pair_means m;
    size_t repeated = 0;
    for (size_t i = 0; i < pairing->count; i++) {
        bool paired = both_means(pairing, &pairing->pairs[i], outcomes, &m);
        s.problems += paired;
        for (int side = 0; paired && side < WT_SIDES; side++) {
            s.total[side] += m.means[side].amount;
            s.outcome[side] += m.means[side].outcome;
            repeated += m.means[side].runs > 1;
        }
    }
    s.ratio = s.total[WT_CANDIDATE] / s.total[WT_BASELINE] *
              (s.outcome[WT_BASELINE] / s.outcome[WT_CANDIDATE]);
    if (!isfinite(s.ratio) || s.ratio <= 0 || s.outcome[WT_BASELINE] < 0) {
        s.ratio = NAN;
        return s;
    }
    noise n = {0};
    for (size_t i = 0; repeated > 0 && i < pairing->count; i++) {
        const wt_pair *pair = &pairing->pairs[i];
        if (both_means(pairing, pair, outcomes, &m) &&
            !(m.blocked && add_blocks(pairing, &s, pair, m.means, outcomes, &n))) {
            for (int side = 0; side < WT_SIDES; side++) {
                add_cell(pairing, &s, side, &m.cells[side], &m.means[side], outcomes, &n);
            }
        }
    }
    if (repeated > 0) {
        set_interval(&s, n);
    }
    return s;
}

double wt_suite_each(const wt_suite *suite, int side) {
    return suite->outcome[side] > 0 ? suite->total[side] / suite->outcome[side] : NAN;
}

double wt_suite_chance_above(const wt_suite *suite, double ratio) {
    if (isnan(suite->error)) {
        return NAN;
    }
    return suite->error > 0
               ? gsl_cdf_tdist_P(log(suite->ratio / ratio) / suite->error, suite->freedom)
               : suite->ratio > ratio;
}
