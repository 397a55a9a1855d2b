/* The findings for people: the answer, the two questions kept apart, the tables, the checks. */
#include "compare/report.h"

#include <math.h>

/* With so few, an interval that takes in 1 shows want of data, however far apart the tools were. */
static bool is_too_few(const wt_finding *f) {
    return f->pairing.ratios.count < WT_LEAST_CHECKED_PAIRS && f->mu.low < 0 && f->mu.high > 0;
}

/* What was seen, if one tool clearly won each of too few pairs. */
static bool say_seen(wattle_report *report, const wt_finding *f, wt_block_kind kind) {
    const wt_pairing *p = &f->pairing;
    size_t count = p->ratios.count;
    double least = p->sorted[0];
    double most = p->sorted[count - 1];
    double margin = log1p(p->data->options->rope);
    bool pulled = f->prior_matters && count < WT_LEAST_CHECKED_PAIRS;
    if (!(is_too_few(f) || pulled) || (least <= margin && most >= -margin)) {
        return false;
    }
    const char *noun = p->run_against_run || !*wt_finding_problem(f, p->pairs) ? "run" : "problem";
    wt_phrase verdict = wt_verdict_words(f, exp(p->ratios.mean));
    if (count == 1) {
        wt_report_say(report, kind, "%s, but one %s is too few to say what is typical.",
                      verdict.text, noun);
    } else {
        wt_report_say(report, kind,
                      "%s %s these %zu %ss (each %s), but they are too few to say what is typical.",
                      verdict.text, p->run_against_run ? "in" : "on", count, noun,
                      wt_change_range_words(exp(least), exp(most)).text);
    }
    return true;
}

static void say_answer(wattle_report *report, const wt_finding *f, wt_block_kind kind) {
    const wt_pairing *p = &f->pairing;
    char basis[80];
    if (p->run_against_run) {
        snprintf(basis, sizeof basis, "%zu run%s against %zu", p->runs[WT_CANDIDATE],
                 wt_plural(p->runs[WT_CANDIDATE]), p->runs[WT_BASELINE]);
    } else if (wt_has_repeats(f)) {
        snprintf(basis, sizeof basis, "%zu problem%s, %zu runs", p->count, wt_plural(p->count),
                 p->runs[WT_BASELINE] + p->runs[WT_CANDIDATE]);
    } else {
        snprintf(basis, sizeof basis, "%zu pair%s", p->count, wt_plural(p->count));
    }
    bool seen = say_seen(report, f, kind);
    const char *lead = seen                              ? "Leaning on the prior, "
                       : f->p_equal >= 0.95              ? "Practically equal: "
                       : is_too_few(f)                   ? "Too few to tell: "
                       : f->mu.low < 0 && f->mu.high > 0 ? "No clear difference: "
                                                         : "";
    wt_report_say(report, seen ? WT_BLOCK_SENTENCE : kind, "%s%s %s (95%%: %s; %s).", lead,
                  wt_verdict_words(f, exp(f->mu.median)).text,
                  p->run_against_run ? "in a typical run" : "on a typical problem",
                  wt_change_range_words(exp(f->mu.low), exp(f->mu.high)).text, basis);
    if (f->suspect) {
        wt_report_say(
            report, WT_BLOCK_SENTENCE,
            "But one of them ends so soon that its runs may have failed: see the warning.");
    }
    if (wt_metric_is_predicted(p->metric)) {
        wt_report_say(
            report, WT_BLOCK_SENTENCE,
            "These are predictions, taken as exact: every interval and chance here leaves "
            "out their own error, which may be larger.");
    }
    wt_say_prior(report, f);
    wt_report_say(report, WT_BLOCK_SENTENCE,
                  "The chance that %s is the lower is %s; that the two are within %s, %s.",
                  wt_tool_words(f, WT_CANDIDATE), wt_chance_figure(f->p_lower).text,
                  wt_margin_figure(p->data->options->rope).text, wt_chance_figure(f->p_equal).text);
    wt_report_say(report, WT_BLOCK_SENTENCE, "%s, %s wins %s of the time.",
                  p->run_against_run ? "Run against run" : "On a new problem like these",
                  wt_tool_words(f, WT_CANDIDATE), wt_chance_figure(f->new_problem.p_lower).text);
    wt_report_say(report, WT_BLOCK_SENTENCE, "%s, its %s is anywhere from %s.",
                  p->run_against_run ? "In 95% of such runs" : "On 95% of such problems",
                  wt_metric_noun(p->metric),
                  wt_change_range_words(f->new_problem.low, f->new_problem.high).text);
}

static wt_phrase interval_words(const wt_suite *s) {
    wt_phrase p = {"no interval without repeats"};
    if (!isnan(s->low)) {
        snprintf(p.text, sizeof p.text, "95%%, from the repeats: %.200s",
                 wt_change_range_words(s->low, s->high).text);
    }
    return p;
}

static void say_total(const wt_comparison *c, const wt_finding *f) {
    const wt_suite *s = &f->suite;
    if (f->pairing.count > 1 && !c->totals_said) {
        wt_report_say(c->report, WT_BLOCK_NOTE,
                      "On exactly these problems, %s in total: %s against %s (%s).",
                      wt_verdict_words(f, s->ratio).text,
                      wt_metric_amount(f->pairing.metric, s->total[WT_CANDIDATE]).text,
                      wt_metric_amount(f->pairing.metric, s->total[WT_BASELINE]).text,
                      interval_words(s).text);
    }
    wt_say_disagreement(c->report, f);
}

bool wt_compare_say_totals(const wt_comparison *c, wattle_report *report) {
    size_t said = 0;
    for (const wt_finding *f = c->headline; f < c->headline + c->candidates; f++) {
        const wt_suite *s = &f->suite;
        if (f->pairing.count > 0 && s->low > 0) {
            wt_report_say(report, said++ ? WT_BLOCK_SENTENCE : WT_BLOCK_ANSWER,
                          "%s%s %s (95%%: %s).",
                          s->low < 1 && s->high > 1 ? "No clear difference: " : "",
                          wt_verdict_words(f, s->ratio).text,
                          f->pairing.count > 1 ? "over all the problems" : "on average",
                          wt_change_range_words(s->low, s->high).text);
        }
    }
    return said > 0;
}

static void say_outcome(wattle_report *report, const wt_finding *f) {
    const wt_metric *outcome = &f->pairing.data->outcome;
    const wt_suite *s = &f->per_outcome;
    if (!outcome->values) {
        return;
    }
    if (isnan(s->ratio)) {
        wt_report_say(report, WT_BLOCK_NOTE, "There is no ratio for each unit of %s: %s has none.",
                      outcome->name, wt_tool_words(f, s->outcome[WT_BASELINE] > 0));
    } else {
        wt_report_say(report, WT_BLOCK_NOTE, "For each unit of %s, %s (%s).", outcome->name,
                      wt_verdict_words(f, s->ratio).text, interval_words(s).text);
    }
    for (int side = WT_SIDES; side-- > 0;) {
        if (s->outcome[side] > 0) {
            wt_report_say(report, WT_BLOCK_SENTENCE, "%s: %s each, for %s in all.",
                          wt_tool_words(f, side),
                          wt_metric_amount(f->pairing.metric, wt_suite_each(s, side)).text,
                          wt_metric_amount(outcome, s->outcome[side]).text);
        }
    }
}

static void say_gates(const wt_comparison *c) {
    wt_block_kind kind = WT_BLOCK_NOTE;
    for (const wt_finding *f = c->findings; f < c->findings + c->count; f++) {
        if (f->gated) {
            wt_report_say(
                c->report, kind, "%s: the chance that %s is at least %s worse in %s, %s, is %s.",
                f->p_worse >= WT_GATE_CHANCE ? "Regression" : "No regression shown",
                wt_tool_words(f, WT_CANDIDATE), wt_margin_figure(c->options.fail_if_worse).text,
                wt_metric_noun(f->pairing.metric),
                isnan(f->suite.low)          ? "on a typical problem"
                : f->pairing.run_against_run ? "on average"
                                             : "in total",
                wt_chance_figure(f->p_worse).text);
            kind = WT_BLOCK_SENTENCE;
        }
    }
}

static void say_plan(wattle_report *report, const wt_finding *f) {
    double more = f->pairs_needed - (double)f->pairing.ratios.count;
    wt_short_text precision = wt_margin_figure(f->pairing.data->options->precision);
    if (more > 0) {
        wt_report_say(
            report, WT_BLOCK_NOTE,
            "To know the typical ratio within %s would take about %s more %s%s%s.", precision.text,
            (more < 1000 ? wt_number_text(more, 3) : wt_rounded(more)).text, wt_pair_noun(f),
            more == 1 ? "" : "s", f->pairing.run_against_run ? " of each" : "");
    } else {
        wt_report_say(report, WT_BLOCK_NOTE,
                      "The typical ratio is known within %s: no more %ss are needed.",
                      precision.text, wt_pair_noun(f));
    }
}

static bool say_one(const wt_comparison *c, wattle_error *error) {
    wattle_report *report = c->report;
    const wt_finding *f = c->headline;
    wt_report_title(report, "%s against %s", wt_tool_words(f, WT_CANDIDATE),
                    wt_tool_words(f, WT_BASELINE));
    say_answer(report, f, WT_BLOCK_ANSWER);
    say_total(c, f);
    say_outcome(report, f);
    say_gates(c);
    wt_say_metrics(c);
    bool ok = wt_say_metric_notes(c, error) && wt_plot_posterior(report, f, error);
    say_plan(report, f);
    if (ok && f->pairing.count >= WT_LEAST_CHECKED_PAIRS) {
        wt_report_say(report, WT_BLOCK_HEADING, "Checks of the model");
        wt_say_checks(report, f, false);
        ok = wt_plot_checks(report, f, true, error);
    } else if (wt_fails_a_check(f)) {
        wt_report_say(report, WT_BLOCK_HEADING, "Checks of the model");
        wt_say_checks(report, f, true);
    }
    return ok;
}

static bool say_many(const wt_comparison *c, wattle_error *error) {
    wattle_report *report = c->report;
    const wt_finding *best = c->headline;
    wt_report_title(report, "%zu tools against %s", c->candidates,
                    wt_tool_words(best, WT_BASELINE));
    size_t ranked = 1;
    for (const wt_finding *f = best; f < best + c->candidates; f++) {
        ranked += f->pairing.count > 0 && !f->suspect;
    }
    const char *which = ranked > c->candidates ? "" : " that can be ranked";
    if (wt_baseline_place(c) > 0) {
        say_answer(report, best, WT_BLOCK_ANSWER);
        wt_report_say(report, WT_BLOCK_SENTENCE, "%s ranks first of the %zu tools%s.",
                      wt_tool_words(best, WT_CANDIDATE), ranked, which);
    } else {
        wt_report_say(
            report, WT_BLOCK_ANSWER,
            "The baseline, %s, ranks first of the %zu tools%s in typical %s, and %s next.",
            wt_tool_words(best, WT_BASELINE), ranked, which, wt_metric_noun(best->pairing.metric),
            wt_tool_words(best, WT_CANDIDATE));
        say_answer(report, best, WT_BLOCK_SENTENCE);
    }
    say_total(c, best);
    say_gates(c);
    wt_say_ranking(c);
    wt_plot_ranking(c);
    bool ok = wt_say_metric_notes(c, error);
    say_plan(report, best);
    wt_report_say(report, WT_BLOCK_HEADING, "Checks of the model");
    wt_report_say(report, WT_BLOCK_SENTENCE,
                  "--candidate NAME gives one tool's checks in full, with plots.");
    for (const wt_finding *f = best; f < best + c->candidates; f++) {
        if (f->pairing.count > 0 &&
            (wt_fails_a_check(f) || (f != best && (f->disagree || f->prior_matters)))) {
            wt_report_say(report, WT_BLOCK_NOTE, "%s:", wt_tool_words(f, WT_CANDIDATE));
            if (f != best) {
                wt_say_prior(report, f);
                wt_say_disagreement(report, f);
            }
            wt_say_checks(report, f, true);
        }
    }
    return ok && (best->pairing.count < WT_LEAST_CHECKED_PAIRS ||
                  wt_plot_checks(report, best, false, error));
}

static void say_method(const wt_comparison *c) {
    const wattle_compare_options *o = &c->options;
    wt_report_say(
        c->report, WT_BLOCK_METHOD,
        "A problem's repeats are reduced to their geometric mean, and the logarithms of the "
        "problems' ratios are taken as draws around a typical one, mu, with the spread sigma. "
        "The posterior is integrated, not sampled. Totals take the mean of each problem's "
        "repeats, and their interval comes from the scatter of those alone.");
    wt_report_fact(c->report, "Likelihood",
                   o->likelihood == WATTLE_LIKELIHOOD_STUDENT ? "Student-t" : "normal");
    wt_report_fact(c->report, "Priors", "mu ~ Normal(%s, %s), sigma ~ HalfNormal(%s)",
                   wt_number_text(o->prior_mean, 6).text, wt_number_text(o->prior_sd, 6).text,
                   wt_number_text(o->prior_spread, 6).text);
    wt_report_fact(c->report, "Runs", "%zu, in %s%s", c->data.run_count,
                   wt_table_name(c->data.sources->table),
                   c->data.source_count > 1 ? " and others" : "");
}

bool wt_compare_add_text(const wt_comparison *comparison, wattle_error *error) {
    bool ok =
        comparison->candidates == 1 ? say_one(comparison, error) : say_many(comparison, error);
    say_method(comparison);
    return ok;
}
