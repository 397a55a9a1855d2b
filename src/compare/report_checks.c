/* What the checks found, in words. */
#include "compare/report.h"

#include <math.h>

enum { MOST_NAMED = 8 };

void wt_say_prior(wattle_report *report, const wt_finding *f) {
    if (f->prior_matters) {
        wt_report_say(
            report, WT_BLOCK_SENTENCE,
            "The prior matters: it gives %s the ratio %s, and a wide prior gives %s (95%%: %s).",
            wt_metric_noun(f->pairing.metric), wt_ratio_figure(exp(f->mu.median)).text,
            wt_ratio_figure(exp(f->wide_mu.median)).text,
            wt_range_figure(exp(f->wide_mu.low), exp(f->wide_mu.high)).text);
    }
}

static double mean_of(const wt_finding *f, const wt_pair *pair, int side) {
    return wt_repeats_mean(pair->cells[side], f->pairing.metric, f->pairing.metric->values);
}

void wt_say_disagreement(wattle_report *report, const wt_finding *f) {
    if (!f->disagree) {
        return;
    }
    /* The problem that pulls the total furthest from the typical ratio. */
    const wt_pair *heaviest = f->pairing.pairs;
    double greatest = 0;
    double typical = exp(f->mu.median);
    for (const wt_pair *pair = heaviest; pair < f->pairing.pairs + f->pairing.count; pair++) {
        double pull = (mean_of(f, pair, WT_CANDIDATE) - typical * mean_of(f, pair, WT_BASELINE)) *
                      (f->suite.ratio - typical);
        heaviest = pull > greatest ? pair : heaviest;
        greatest = fmax(greatest, pull);
    }
    wt_report_say(
        report, WT_BLOCK_SENTENCE,
        "The typical problem (%s) and the total (%s) disagree, because the costliest problems "
        "rule the total: above all %s, whose ratio is %s. The bill for these problems "
        "follows the total.",
        wt_change_words(typical).text, wt_change_words(f->suite.ratio).text,
        wt_finding_problem(f, heaviest), wt_ratio_figure(exp(heaviest->log_ratio)).text);
}

static bool misfits(const wt_finding *f) {
    return wt_finding_wants_student(f) || wt_has_heavy_tails(&f->shape) ||
           wt_is_lopsided(&f->shape) || wt_is_flat(&f->shape);
}

bool wt_fails_a_check(const wt_finding *f) {
    return misfits(f) || wt_outlier_count(&f->shape) > 0 || f->size.depends;
}

static void say_shape(wattle_report *report, const wt_finding *f, bool briefly) {
    bool heavy = wt_finding_wants_student(f) || wt_has_heavy_tails(&f->shape);
    if (heavy) {
        wt_report_say(
            report, WT_BLOCK_SENTENCE,
            "Shape: the tails are heavier than in %s of tables simulated from the model. %s",
            wt_percent(fmin(1 - f->shape.p_tails, 0.99)).text,
            wt_finding_wants_student(f)
                ? "Use --likelihood student, which a few odd ratios do not sway."
                : "Look into the outliers.");
    } else if (wt_is_flat(&f->shape)) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "Shape: the ratios are flatter than in tables simulated from the model, as "
                      "if there were two kinds of problem. If the histogram has two humps, compare "
                      "each kind by itself.");
    } else if (misfits(f)) {
        wt_report_say(
            report, WT_BLOCK_SENTENCE,
            "Shape: the ratios lean further toward %s ones than tables simulated from the "
            "model do, so the range for a new problem is only rough.",
            f->shape.p_skew < 0.5 ? "high" : "low");
    } else if (!briefly) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "Shape: %s.",
                      isnan(f->shape.p_tails)
                          ? "the ratios are all the same, so sigma is at its floor"
                          : "tables simulated from the model look like this one");
    }
}

static void say_outliers(wattle_report *report, const wt_finding *f, bool briefly) {
    size_t count = wt_outlier_count(&f->shape);
    size_t high = f->shape.high_outliers;
    wt_text names = {0};
    size_t named = 0;
    for (size_t i = 0; i < count; i++) {
        size_t rank = i < high ? i : i - high;
        if (count <= MOST_NAMED || rank < MOST_NAMED / 2) {
            const wt_pair *pair = wt_outlier(&f->pairing, &f->shape, i);
            wt_text_printf(&names, "%s%s (ratio %s)", named++ ? ", " : "",
                           wt_finding_problem(f, pair), wt_ratio_figure(exp(pair->log_ratio)).text);
        }
    }
    if (named < count) {
        wt_text_printf(&names, ", and %zu more that --json lists", count - named);
    }
    if (count > 0 || !briefly) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "Outliers%s: %s.", count ? ", kept in" : "",
                      count ? wt_text_string(&names) : "none");
    }
    report->failed |= names.failed;
    wt_text_free(&names);
}

static void say_size(wattle_report *report, const wt_finding *f, bool briefly) {
    const wt_size_check *s = &f->size;
    const wt_metric *size = wt_size_metric(&f->pairing);
    wt_phrase measure = wt_size_words(f);
    if (s->depends) {
        wt_report_say(
            report, WT_BLOCK_SENTENCE,
            "Size: the ratio depends on it, so one typical ratio says little. Ten times %s "
            "multiplies the ratio by %s (95%%: %s).",
            measure.text, wt_ratio_figure(pow(10, s->slope)).text,
            wt_range_figure(pow(10, s->low), pow(10, s->high)).text);
    } else if (!briefly && isnan(s->slope)) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "Size: the problems are too alike in %s to tell.",
                      measure.text);
    } else if (!briefly) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "Size: no clear trend of the ratio with %s.",
                      measure.text);
    }
    if (!isnan(s->break_even)) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "They break even where %s is about %s (95%%: %s to %s); %s wins above that.",
                      measure.text, wt_metric_amount(size, s->break_even).text,
                      wt_metric_amount(size, s->break_even_low).text,
                      wt_metric_amount(size, s->break_even_high).text,
                      wt_tool_words(f, s->slope < 0 ? WT_CANDIDATE : WT_BASELINE));
    }
}

void wt_say_checks(wattle_report *report, const wt_finding *f, bool briefly) {
    say_shape(report, f, briefly);
    say_outliers(report, f, briefly);
    if (!briefly && !f->prior_matters) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "Prior: a wide one gives much the same ratio, %s.",
                      wt_ratio_figure(exp(f->wide_mu.median)).text);
    }
    say_size(report, f, briefly);
}
