/* The tables for people. */
#include "compare/report.h"

#include <math.h>

/* Five cells: pairs, the typical ratio, its interval, the chance, and the ratio of totals. */
static void add_ratios(wattle_report *report, const wt_finding *f) {
    wt_report_cell(report, "%zu", f->pairing.ratios.count);
    wt_report_cell(report, "%s%s", wt_ratio_figure(exp(f->mu.median)).text,
                   f->prior_matters ? "*" : "");
    wt_report_cell(report, "%s", wt_range_figure(exp(f->mu.low), exp(f->mu.high)).text);
    wt_report_cell(report, "%s", wt_chance_figure(f->p_lower).text);
    wt_report_cell(report, "%s", wt_ratio_figure(f->suite.ratio).text);
}

static void add_cells(wattle_report *report, size_t count, const char *const *cells) {
    for (size_t i = 0; i < count; i++) {
        wt_report_cell(report, "%s", cells ? cells[i] : "");
    }
}

static void add_headers(wattle_report *report, const wt_finding *f, bool has_repeats) {
    bool runs = f->pairing.run_against_run;
    const char *counted = runs ? "Runs" : wt_has_repeats(f) ? "Problems" : "Pairs";
    const char *headers[] = {counted, "Typical", "95%", "P(lower)", runs ? "Means" : "Totals",
                             "95%"};
    add_cells(report, 5 + has_repeats, headers);
}

static bool any_repeats(const wt_comparison *c) {
    bool found = false;
    for (const wt_finding *f = c->findings; f < c->findings + c->count; f++) {
        found |= f->pairing.count > 0 && !isnan(f->suite.low);
    }
    return found;
}

static void explain_marks(const wt_comparison *c) {
    bool marked = false;
    for (const wt_finding *f = c->findings; f < c->findings + c->count; f++) {
        marked |= f->prior_matters;
    }
    if (marked) {
        wt_report_say(c->report, WT_BLOCK_NOTE,
                      "* A wide prior would move this ratio by over 10%%.");
    }
}

/* An estimate is the middle of a wide range that the table does not hold. */
static bool is_unasked_estimate(const wt_comparison *c, const wt_finding *f) {
    return f->pairing.metric->role == WT_ROLE_ESTIMATE && f != c->headline &&
           c->options.metric_count == 0;
}

void wt_say_metrics(const wt_comparison *c) {
    wattle_report *report = c->report;
    bool repeats = any_repeats(c);
    const char *headers[] = {"Metric", wt_finding_tool(c->headline, WT_BASELINE),
                             wt_finding_tool(c->headline, WT_CANDIDATE)};
    wt_report_say(report, WT_BLOCK_HEADING, "Ratios of %s to %s",
                  wt_tool_words(c->headline, WT_CANDIDATE),
                  wt_tool_words(c->headline, WT_BASELINE));
    wt_report_bare_grid(report, 8 + repeats);
    add_cells(report, 3, headers);
    add_headers(report, c->headline, repeats);
    for (const wt_finding *f = c->findings; f < c->findings + c->count; f++) {
        if (f->pairing.count > 0) {
            wt_report_cell(report, "%s", f->pairing.metric->name);
            for (int side = 0; side < WT_SIDES; side++) {
                wt_report_cell(
                    report, "%s",
                    is_unasked_estimate(c, f)
                        ? "-"
                        : wt_metric_amount(f->pairing.metric, f->suite.total[side]).text);
            }
            add_ratios(report, f);
            if (repeats) {
                wt_report_cell(report, "%s", wt_range_figure(f->suite.low, f->suite.high).text);
            }
        }
    }
    explain_marks(c);
    for (const wt_finding *f = c->headline + 1; f < c->findings + c->count; f++) {
        wt_say_prior(report, f);
    }
}

static void add_standing(const wt_comparison *c, size_t index, size_t rank, bool repeats) {
    wattle_report *report = c->report;
    const wt_finding *f = &c->headline[index];
    wt_report_cell(report, "%s", f->suspect ? "-" : wt_number_text((double)rank, 9).text);
    wt_report_cell(report, "%s%s", wt_finding_tool(f, WT_CANDIDATE),
                   f->suspect ? " (failed?)" : "");
    add_ratios(report, f);
    if (repeats) {
        wt_report_cell(report, "%s", wt_range_figure(f->suite.low, f->suite.high).text);
    }
}

static void say_other_metrics(const wt_comparison *c) {
    wattle_report *report = c->report;
    size_t metrics = 0;
    for (const wt_finding *f = c->headline; f < c->findings + c->count; f += c->candidates) {
        metrics++;
    }
    if (metrics == 1) {
        return;
    }
    wt_report_say(report, WT_BLOCK_HEADING,
                  "Typical ratios of the other metrics, with 95%% intervals");
    wt_report_bare_grid(report, metrics);
    wt_report_cell(report, "Tool");
    for (size_t m = 1; m < metrics; m++) {
        wt_report_cell(report, "%s", c->headline[m * c->candidates].pairing.metric->name);
    }
    for (size_t i = 0; i < c->candidates; i++) {
        wt_report_cell(report, "%s", wt_finding_tool(&c->headline[i], WT_CANDIDATE));
        for (size_t m = 1; m < metrics; m++) {
            const wt_finding *f = &c->headline[m * c->candidates + i];
            if (f->pairing.count == 0) {
                wt_report_cell(report, "-");
            } else {
                wt_report_cell(report, "%s%s (%s)", wt_ratio_figure(exp(f->mu.median)).text,
                               f->prior_matters ? "*" : "",
                               wt_range_figure(exp(f->mu.low), exp(f->mu.high)).text);
            }
        }
    }
}

static void say_outcomes(const wt_comparison *c) {
    wattle_report *report = c->report;
    const wt_metric *metric = c->headline->pairing.metric;
    wt_report_say(report, WT_BLOCK_HEADING, "For each unit of %s, the %s", c->data.outcome.name,
                  wt_metric_noun(metric));
    const char *headers[] = {"Tool", "Its own", "The baseline's", "Ratio", "95%"};
    wt_report_bare_grid(report, 5);
    add_cells(report, 5, headers);
    for (const wt_finding *f = c->headline; f < c->headline + c->candidates && f->pairing.count;
         f++) {
        const wt_suite *s = &f->per_outcome;
        wt_report_cell(report, "%s", wt_finding_tool(f, WT_CANDIDATE));
        for (int side = WT_SIDES; side-- > 0;) {
            wt_report_cell(report, "%s", wt_metric_amount(metric, wt_suite_each(s, side)).text);
        }
        wt_report_cell(report, "%s", wt_ratio_figure(s->ratio).text);
        wt_report_cell(report, "%s", wt_range_figure(s->low, s->high).text);
    }
}

void wt_say_ranking(const wt_comparison *c) {
    wattle_report *report = c->report;
    bool repeats = any_repeats(c);
    const char *baseline = wt_finding_tool(c->headline, WT_BASELINE);
    wt_report_say(report, WT_BLOCK_HEADING, "Ratios of %s to %s's",
                  wt_metric_noun(c->headline->pairing.metric),
                  wt_tool_words(c->headline, WT_BASELINE));
    wt_report_bare_grid(report, 7 + repeats);
    add_cells(report, 2, (const char *[]){"Rank", "Tool"});
    add_headers(report, c->headline, repeats);
    size_t place = wt_baseline_place(c);
    for (size_t i = 0; i <= c->candidates; i++) {
        if (i == place) {
            wt_report_cell(report, "%zu", i + 1);
            wt_report_cell(report, "%s (baseline)", baseline);
            add_cells(report, 2, (const char *[]){"", "1"});
            add_cells(report, 3 + repeats, NULL);
        } else if (c->headline[i - (i > place)].pairing.count > 0) {
            add_standing(c, i - (i > place), i + 1, repeats);
        }
    }
    bool uneven = false;
    for (const wt_finding *f = c->headline; f < c->headline + c->candidates; f++) {
        uneven |= f->pairing.count != c->headline->pairing.count;
    }
    if (uneven) {
        wt_report_say(report, WT_BLOCK_NOTE,
                      "Not all tools ran the same problems, so close ranks are not to be trusted.");
    }
    say_other_metrics(c);
    explain_marks(c);
    if (c->data.outcome.values) {
        say_outcomes(c);
    }
}
