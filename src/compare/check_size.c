/* Whether the ratio depends on the problem's size, and where the tools break even. */
#include "compare/check.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_fit.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

enum { LEAST_LOCAL_PAIRS = 6 };

typedef struct {
    double x, y;     /* log size and log ratio */
    double distance; /* from a crossing */
} point;

enum { STRIDE = sizeof(point) / sizeof(double) };

typedef struct {
    double a, b, var_a, cov, var_b;
    double t; /* for 95% */
} line;

const wt_metric *wt_size_metric(const wt_pairing *pairing) {
    return pairing->data->size.values ? &pairing->data->size : pairing->metric;
}

double wt_pair_size(const wt_pairing *pairing, const wt_pair *pair) {
    const double *sizes = pairing->data->size.values;
    if (!sizes) {
        return exp(pair->log_mean[WT_BASELINE]);
    }
    double size = wt_repeats_mean(pair->cells[WT_BASELINE], pairing->metric, sizes);
    return size > 0 ? size : NAN;
}

static line fit_line(const point *points, size_t count) {
    line l = {.t = gsl_cdf_tdist_Pinv(0.975, (double)count - 2)};
    double squares = 0;
    gsl_fit_linear(&points->x, STRIDE, &points->y, STRIDE, count, &l.a, &l.b, &l.var_a, &l.cov,
                   &l.var_b, &squares);
    return l;
}

static bool slopes(const line *l) {
    return fabs(l->b) > l->t * sqrt(l->var_b);
}

typedef struct {
    double x, low, high;
} crossing;

/* Fieller's interval: the sizes at which the line cannot be told from 0. The line must slope. */
static crossing cross(const line *l) {
    double t2 = l->t * l->t;
    double square = l->b * l->b - t2 * l->var_b;
    double half_linear = l->a * l->b - t2 * l->cov;
    double constant = l->a * l->a - t2 * l->var_a;
    double root = sqrt(fmax(half_linear * half_linear - square * constant, 0));
    return (crossing){-l->a / l->b, (-half_linear - root) / square, (-half_linear + root) / square};
}

static int compare_distances(const void *left, const void *right) {
    const point *a = left;
    const point *b = right;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

/* A fixed start-up cost bends the line, and then only the problems near the crossing can place it.
 * Theirs is taken if it is the tighter, or rules out the whole line's. */
static crossing refine(point *points, size_t count, const line *whole) {
    crossing best = cross(whole);
    size_t near = count / 3 > LEAST_LOCAL_PAIRS ? count / 3 : LEAST_LOCAL_PAIRS;
    for (int round = 0; round < 2 && near < count; round++) {
        for (size_t i = 0; i < count; i++) {
            points[i].distance = fabs(points[i].x - best.x);
        }
        qsort(points, count, sizeof *points, compare_distances);
        line l = fit_line(points, near);
        if (!slopes(&l) || l.b * whole->b < 0) {
            break;
        }
        crossing local = cross(&l);
        if (local.high - local.low >= best.high - best.low && best.x >= local.low &&
            best.x <= local.high) {
            break;
        }
        best = local;
    }
    return best;
}

/* Noise in the baseline's reading raises the size as it lowers the ratio, which looks like a slope.
 * Against the candidate's reading such a slope turns round; a real one does not, unless the
 * candidate hardly grows at all, and then size explains most of the ratio. */
static bool is_artefact(const point *points, size_t count, const line *l) {
    double x_variance = gsl_stats_variance(&points->x, STRIDE, count);
    double y_variance = gsl_stats_variance(&points->y, STRIDE, count);
    double covariance = l->b * x_variance;
    return l->b < 0 && covariance + y_variance > 0 && l->b * covariance < y_variance / 2;
}

static void judge(const wt_pairing *pairing, point *points, size_t count, wt_size_check *check) {
    double least = 0;
    double most = 0;
    gsl_stats_minmax(&least, &most, &points->x, STRIDE, count);
    if (most - least < log(2)) {
        return; /* they are all of a size */
    }
    line l = fit_line(points, count);
    check->intercept = l.a;
    check->slope = l.b;
    check->low = l.b - l.t * sqrt(l.var_b);
    check->high = l.b + l.t * sqrt(l.var_b);
    check->least_size = exp(least);
    check->most_size = exp(most);
    check->depends = slopes(&l) &&
                     fabs(l.b) * (most - least) > log1p(pairing->data->options->rope) &&
                     (pairing->data->size.values || !is_artefact(points, count, &l));
    bool both_win = pairing->sorted[0] < 0 && pairing->sorted[pairing->count - 1] > 0;
    crossing c = check->depends && both_win ? refine(points, count, &l) : (crossing){NAN, NAN, NAN};
    if (c.x >= least && c.x <= most) {
        check->break_even = exp(c.x);
        check->break_even_low = exp(c.low);
        check->break_even_high = exp(c.high);
    }
}

bool wt_check_size(const wt_pairing *pairing, wt_size_check *check, wattle_error *error) {
    *check = (wt_size_check){NAN, NAN, NAN, NAN, NAN, NAN, false, NAN, NAN, NAN};
    point *points = calloc(pairing->count + 1, sizeof *points);
    if (!points) {
        return wt_no_memory(error);
    }
    size_t count = 0;
    for (size_t i = 0; i < pairing->count; i++) {
        const wt_pair *pair = &pairing->pairs[i];
        points[count] = (point){log(wt_pair_size(pairing, pair)), pair->log_ratio, 0};
        count += isfinite(points[count].x) != 0;
    }
    if (count >= WT_LEAST_CHECKED_PAIRS) {
        judge(pairing, points, count, check);
    }
    free(points);
    return true;
}
