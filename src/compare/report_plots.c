/* The plots of the posterior, the checks and the ranking. */
#include "compare/report.h"

#include "report/plot.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

/* Past MOST_POINTS a plot shows every so many pairs, and the outliers at each end. */
enum { CURVE_POINTS = 61, MOST_POINTS = 1000, MOST_LABELS = 4 };

static wt_phrase ratio_label(const wt_finding *f) {
    wt_phrase p;
    snprintf(p.text, sizeof p.text, "%.200s / %.200s", wt_finding_tool(f, WT_CANDIDATE),
             wt_finding_tool(f, WT_BASELINE));
    return p;
}

/* Draws the density whose distribution function is `cdf`, between two log ratios. */
static void add_density(wt_series *series, const wt_posterior *posterior,
                        double (*cdf)(const wt_posterior *, double), double from, double to) {
    double step = (to - from) / (CURVE_POINTS - 1);
    double below = cdf(posterior, from - step / 2);
    for (int i = 0; i < CURVE_POINTS; i++) {
        double above = cdf(posterior, from + (i + 0.5) * step);
        wt_series_add(series, exp(from + i * step), (above - below) / step);
        below = above;
    }
}

bool wt_plot_posterior(wattle_report *report, const wt_finding *f, wattle_error *error) {
    wt_phrase label = ratio_label(f);
    wt_plot_options options = {
        .name = "posterior",
        .caption = "The higher the curve, the more believable that typical ratio. The shaded part "
                   "holds 95%.",
        .x = {.label = label.text, .log = true},
        .y = {.label = "Density"},
    };
    wt_plot *plot = wt_report_plot(report, &options, "The typical ratio of %s",
                                   wt_metric_noun(f->pairing.metric));
    wt_posterior posterior;
    wt_ratio_model model = f->model;
    model.mu_alone = true;
    bool ok = wt_posterior_fit(&model, &f->pairing.ratios, &posterior, error);
    if (ok) {
        double margin = (f->mu.high - f->mu.low) / 2;
        add_density(wt_plot_series(plot, WT_SERIES_AREA, NULL), &posterior, wt_posterior_mu_cdf,
                    f->mu.low, f->mu.high);
        add_density(wt_plot_series(plot, WT_SERIES_LINE, NULL), &posterior, wt_posterior_mu_cdf,
                    f->mu.low - margin, f->mu.high + margin);
        if (f->mu.low - 4 * margin < 0 && f->mu.high + 4 * margin > 0) {
            wt_plot_mark_x(plot, 1, "equal");
        }
    }
    wt_posterior_free(&posterior);
    return ok;
}

static bool plot_histogram(wattle_report *report, const wt_finding *f, bool in_text,
                           wattle_error *error) {
    size_t count = f->pairing.count;
    double *ratios = calloc(count, sizeof *ratios);
    if (!ratios) {
        return wt_no_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        ratios[i] = exp(f->pairing.sorted[i]);
    }
    wt_phrase label = ratio_label(f);
    wt_plot_options options = {
        .name = "histogram",
        .caption = "The model expects one hump. Two humps are two kinds of problem: compare each "
                   "by itself.",
        .x = {.label = label.text, .log = true},
        .y = {.label = "Problems"},
        .in_text = in_text,
    };
    wt_plot *plot = wt_report_plot(report, &options, "Histogram of the problems' ratios");
    wt_plot_histogram(plot, NULL, ratios, count, false);
    wt_plot_mark_x(plot, exp(f->mu.median), "typical");
    free(ratios);
    return true;
}

typedef struct {
    wt_series *plain, *outliers;
} scatter;

static scatter start_scatter(wt_plot *plot) {
    wt_series *plain = wt_plot_series(plot, WT_SERIES_POINTS, NULL);
    return (scatter){plain, wt_plot_series(plot, WT_SERIES_HIGHLIGHT, NULL)};
}

static bool is_labelled(const wt_finding *f, size_t index) {
    size_t from_top = f->pairing.count - 1 - index;
    return (index < f->shape.low_outliers && index < MOST_LABELS / 2) ||
           (from_top < f->shape.high_outliers && from_top < MOST_LABELS / 2);
}

static bool is_plotted(const wt_finding *f, size_t index) {
    size_t count = f->pairing.count;
    return index % (count / MOST_POINTS + 1) == 0 || index < 20 || index + 20 >= count;
}

static void add_pair(const scatter *s, const wt_finding *f, size_t index, double x) {
    wt_series *series = is_labelled(f, index) ? s->outliers : s->plain;
    wt_series_add(series, x, exp(f->pairing.sorted[index]));
    wt_series_label(series, "%s", wt_finding_problem(f, &f->pairing.pairs[index]));
}

static void plot_quantiles(wattle_report *report, const wt_finding *f, bool in_text) {
    wt_phrase label = ratio_label(f);
    wt_plot_options options = {
        .name = "qq",
        .caption =
            "Points along the line suit the model. Ends that bend away from it are heavy tails.",
        .x = {.label = "Ratio that the model expects", .log = true},
        .y = {.label = label.text, .log = true},
        .in_text = in_text,
    };
    wt_plot *plot = wt_report_plot(report, &options, "Q-Q plot of the problems' ratios");
    wt_series *guide = wt_plot_series(plot, WT_SERIES_GUIDE, NULL);
    scatter points = start_scatter(plot);
    size_t count = f->pairing.count;
    for (size_t i = 0; i < count; i++) {
        if (is_plotted(f, i)) {
            double p = ((double)i + 0.625) / ((double)count + 0.25); /* Blom's positions */
            double z = isnan(f->nu.median) ? gsl_cdf_ugaussian_Pinv(p)
                                           : gsl_cdf_tdist_Pinv(p, f->nu.median);
            double expected = exp(f->mu.median + f->sigma.median * z);
            add_pair(&points, f, i, expected);
            if (i == 0 || i + 1 == count) {
                wt_series_add(guide, expected, expected);
            }
        }
    }
}

static void plot_size(wattle_report *report, const wt_finding *f) {
    const wt_size_check *s = &f->size;
    const wt_metric *size = wt_size_metric(&f->pairing);
    wt_phrase label = ratio_label(f);
    wt_phrase measure = wt_size_words(f);
    wt_plot_options options = {
        .name = "size",
        .caption = "A level cloud has one typical ratio. A sloping one has a different ratio at "
                   "each size.",
        .x = {.label = measure.text,
              .unit = size->unit_unstated ? WT_PLAIN : size->unit,
              .log = true},
        .y = {.label = label.text, .log = true},
    };
    wt_plot *plot = wt_report_plot(report, &options, "Ratio against the problem's size");
    scatter points = start_scatter(plot);
    for (size_t i = 0; i < f->pairing.count; i++) {
        double x = wt_pair_size(&f->pairing, &f->pairing.pairs[i]);
        if (is_plotted(f, i) && !isnan(x)) {
            add_pair(&points, f, i, x);
        }
    }
    wt_series *trend = wt_plot_series(plot, WT_SERIES_GUIDE, "trend");
    wt_series_add(trend, s->least_size, exp(s->intercept + s->slope * log(s->least_size)));
    wt_series_add(trend, s->most_size, exp(s->intercept + s->slope * log(s->most_size)));
    wt_plot_mark_y(plot, 1, "equal");
    if (!isnan(s->break_even)) {
        wt_plot_mark_x(plot, s->break_even, "break-even");
    }
}

bool wt_plot_checks(wattle_report *report, const wt_finding *f, bool in_text, wattle_error *error) {
    if (isnan(f->shape.p_tails)) {
        return true; /* the ratios are all the same */
    }
    if (!plot_histogram(report, f, in_text, error)) {
        return false;
    }
    plot_quantiles(report, f, in_text);
    if (!isnan(f->size.slope)) {
        plot_size(report, f);
    }
    return true;
}

void wt_plot_ranking(const wt_comparison *c) {
    wt_phrase label;
    snprintf(label.text, sizeof label.text, "Ratio to %.200s",
             wt_finding_tool(c->headline, WT_BASELINE));
    wt_plot_options options = {
        .name = "ranking",
        .caption = "Each bar is a 95% interval.",
        .x = {.label = label.text, .log = true},
    };
    wt_plot *plot = wt_report_plot(c->report, &options, "The typical ratio of %s",
                                   wt_metric_noun(c->headline->pairing.metric));
    wt_series *series = wt_plot_series(plot, WT_SERIES_INTERVALS, NULL);
    for (const wt_finding *f = c->headline; f < c->headline + c->candidates; f++) {
        if (f->pairing.count > 0 && !f->suspect) {
            wt_series_add_row(series, wt_finding_tool(f, WT_CANDIDATE), exp(f->mu.median),
                              exp(f->mu.low), exp(f->mu.high));
        }
    }
    wt_plot_mark_x(plot, 1, "equal");
}
