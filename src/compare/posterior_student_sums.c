#include "compare/posterior_student_sums.h"

#include "stats/moments.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_EXACT_PAIRS = 600, /* beyond this the data are condensed */
    BINS = 192,             /* of BIN_WIDTH, they span every log ratio of two doubles */
    ORDER = 8,              /* rows in each interpolation */
    MOST_ROWS = 128         /* only the first searches for the mass span more, and may be rough */
};
#define BIN_WIDTH 0.25

struct wt_student_sums {
    const wt_log_ratios *data;
    size_t points; /* condensed; 0 if the data are used as they are */
    double value[2 * BINS], weight[2 * BINS];

    double first, step; /* the log widths of the rows */
    size_t rows, columns;
    double table[MOST_ROWS * WT_MOST_NODES];
};

/* Two weighted points with the count and the first three moments of a stretch of the data: Gauss's
 * rule for them, which sums any smooth function with an error of the fourth order. */
static void condense_bin(wt_student_sums *s, const double *values, size_t count) {
    wt_moments m = wt_moments_of(values, count);
    double skew = m.sd > 0 ? m.skew : 0;
    double root = sqrt(1 + skew * skew / 4);
    for (int side = -1; side <= 1; side += 2) {
        s->value[s->points] = m.mean + m.sd * (skew / 2 + side * root);
        s->weight[s->points++] = (double)count * (root - side * skew / 2) / (2 * root);
    }
}

/* Bins widen away from the centre, as the log density flattens. */
static void condense(wt_student_sums *s, double centre, double spread) {
    size_t end = 0;
    for (int bin = 1; bin <= BINS; bin++) {
        double edge =
            bin < BINS ? centre + spread * sinh(BIN_WIDTH * (bin - BINS / 2.0)) : INFINITY;
        size_t start = end;
        while (end < s->data->count && s->data->sorted[end] < edge) {
            end++;
        }
        if (end > start) {
            condense_bin(s, s->data->sorted + start, end - start);
        }
    }
}

wt_student_sums *wt_student_sums_new(const wt_log_ratios *data, double centre, double spread) {
    wt_student_sums *s = malloc(sizeof *s);
    if (s) {
        s->data = data;
        s->points = 0;
        if (data->count > MOST_EXACT_PAIRS) {
            condense(s, centre, spread);
        }
    }
    return s;
}

static double sum_condensed(const wt_student_sums *s, double mu, double precision) {
    double sum = 0;
    for (size_t i = 0; i < s->points; i++) {
        sum += s->weight[i] * log(1 + (s->value[i] - mu) * (s->value[i] - mu) * precision);
    }
    return sum;
}

/* One logarithm serves many terms. They are taken in twos, from both ends, so that the processor
 * has two products to work on. */
static double sum_exact(const wt_log_ratios *data, double mu, double precision) {
    const double *low = data->sorted;
    const double *high = low + data->count - 1;
    double sum = 0;
    double product = 1;
    for (; low < high; low++, high--) {
        product *= (1 + (*low - mu) * (*low - mu) * precision) *
                   (1 + (*high - mu) * (*high - mu) * precision);
        if (product > 1e200) {
            sum += log(product);
            product = 1;
        }
    }
    return sum + log(low == high ? product * (1 + (*low - mu) * (*low - mu) * precision) : product);
}

void wt_student_sums_tabulate(wt_student_sums *s, const double *mu, size_t count, double low,
                              double high) {
    /* The error in the log density is about count * step^ORDER / 2000: this makes it 5e-5. */
    double fine = pow(0.1 / (double)s->data->count, 1.0 / ORDER);
    s->rows = (size_t)fmin(ceil((high - low) / fine) + ORDER - 1, MOST_ROWS);
    s->step = (high - low) / (double)(s->rows - ORDER + 1);
    s->first = low - (ORDER / 2.0 - 1) * s->step;
    s->columns = count;
    for (size_t row = 0; row < s->rows; row++) {
        double precision = exp(-s->first - (double)row * s->step);
        for (size_t k = 0; k < count; k++) {
            s->table[row * count + k] = s->points ? sum_condensed(s, mu[k], precision)
                                                  : sum_exact(s->data, mu[k], precision);
        }
    }
}

/* Lagrange's weights for the value at `x`, among nodes at 0, 1, 2 and so on. */
static void find_weights(double x, double weights[ORDER]) {
    static const double scales[ORDER] = {-1 / 5040.0, 1 / 720.0, -1 / 240.0, 1 / 144.0,
                                         -1 / 144.0,  1 / 240.0, -1 / 720.0, 1 / 5040.0};
    double before = 1;
    for (int i = 0; i < ORDER; i++) {
        weights[i] = scales[i] * before;
        before *= x - i;
    }
    double after = 1;
    for (int i = ORDER - 1; i >= 0; i--) {
        weights[i] *= after;
        after *= x - i;
    }
}

void wt_student_sums_at(const wt_student_sums *s, double log_width, double *values) {
    double place = (log_width - s->first) / s->step;
    double start = fmin(fmax(floor(place) - (ORDER / 2.0 - 1), 0), (double)(s->rows - ORDER));
    double w[ORDER];
    find_weights(place - start, w);
    size_t n = s->columns;
    const double *t = &s->table[(size_t)start * n];
    for (size_t k = 0; k < n; k++, t++) {
        values[k] = (w[0] * t[0] + w[1] * t[n]) + (w[2] * t[2 * n] + w[3] * t[3 * n]) +
                    (w[4] * t[4 * n] + w[5] * t[5 * n]) + (w[6] * t[6 * n] + w[7] * t[7 * n]);
    }
}
