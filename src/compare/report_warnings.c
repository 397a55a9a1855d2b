/* Warnings about the pairs, as report_flaws.c has them about the runs. */
#include "compare/report.h"

#include <math.h>
#include <string.h>

enum { MOST_NAMED = 12 };

static bool same_unpaired(const wt_pairing *a, const wt_pairing *b) {
    return a->unpaired_count == b->unpaired_count &&
           memcmp(a->unpaired, b->unpaired, a->unpaired_count * sizeof *a->unpaired) == 0;
}

/* `tools` are those that lack the same problems as `f`. */
static void warn_unpaired(const wt_comparison *c, const wt_finding *f, const char *tools) {
    const wt_pairing *p = &f->pairing;
    wt_text names = {0};
    for (size_t i = 0; i < p->unpaired_count && i < MOST_NAMED; i++) {
        wt_text_printf(&names, "%s%s", i ? ", " : "", wt_dataset_problem(&c->data, p->unpaired[i]));
    }
    if (p->unpaired_count > MOST_NAMED) {
        wt_text_printf(&names, " and %zu more, which --json lists", p->unpaired_count - MOST_NAMED);
    }
    bool everywhere = p->metric == c->headline->pairing.metric;
    wt_report_warn(c->report,
                   "left out %zu problem%s with a side missing%s%s, for %s against %s: %s",
                   p->unpaired_count, wt_plural(p->unpaired_count),
                   everywhere ? "" : " or zero in ", everywhere ? "" : p->metric->name, tools,
                   wt_finding_tool(f, WT_BASELINE), wt_text_string(&names));
    c->report->failed |= names.failed;
    wt_text_free(&names);
}

/* Candidates that lack the same problems share a warning. */
static void warn_headline(const wt_comparison *c) {
    wt_keys seen = {0};
    const wt_finding *end = c->headline + c->candidates;
    for (const wt_finding *f = c->headline; f < end; f++) {
        const wt_pairing *p = &f->pairing;
        size_t known = seen.count;
        if (p->unpaired_count == 0 ||
            wt_keys_add(&seen, p->unpaired, p->unpaired_count * sizeof *p->unpaired) < known) {
            continue;
        }
        wt_text tools = {0};
        for (const wt_finding *other = f; other < end; other++) {
            if (same_unpaired(p, &other->pairing)) {
                wt_text_printf(&tools, "%s%s", other > f ? ", " : "",
                               wt_finding_tool(other, WT_CANDIDATE));
            }
        }
        warn_unpaired(c, f, wt_text_string(&tools));
        c->report->failed |= tools.failed;
        wt_text_free(&tools);
    }
    wt_keys_free(&seen);
}

static void warn_of_prior(const wt_comparison *c) {
    const wt_finding *first = NULL;
    size_t count = 0;
    for (const wt_finding *f = c->findings; f < c->findings + c->count; f++) {
        first = !first && f->prior_matters ? f : first;
        count += f->prior_matters;
    }
    if (first) {
        wt_text warning = {0};
        wt_text_printf(
            &warning,
            "the prior moves %zu ratio%s by over 10%%: %s of %s is %s, but %s under a wide prior",
            count, wt_plural(count), first->pairing.metric->name,
            wt_tool_words(first, WT_CANDIDATE), wt_ratio_figure(exp(first->mu.median)).text,
            wt_ratio_figure(exp(first->wide_mu.median)).text);
        wt_report_advise(c->report, wt_text_string(&warning),
                         "wattle compare takes that prior with --prior-sd 10 --prior-spread 10");
        c->report->failed |= warning.failed;
        wt_text_free(&warning);
    }
}

static void warn_of_few(const wt_comparison *c, const wt_finding *f) {
    size_t count = f->pairing.ratios.count;
    if (count > 0 && count < WT_LEAST_CHECKED_PAIRS) {
        char warning[400];
        snprintf(warning, sizeof warning,
                 "only %zu %s%s for %.200s: with so few, the typical ratio's interval is wide and "
                 "leans on the prior, and the model cannot be checked",
                 count, wt_pair_noun(f), wt_plural(count), wt_tool_words(f, WT_CANDIDATE));
        bool has_total = f->pairing.count > 1 && !isnan(f->suite.low);
        wt_report_advise(c->report, warning,
                         has_total ? "The total over these problems needs no more of them." : "");
    }
}

/* A prediction is the same every time, so rows that differ are of different workloads. */
static void warn_of_repeated_predictions(const wt_comparison *c, const wt_finding *f) {
    if (wt_metric_is_predicted(f->pairing.metric) && f->suite.error > 0) {
        wt_report_advise(c->report, "different predictions were taken for repeats of one problem",
                         "Give --pair every column that varies, as in --pair model,batch.");
    }
}

void wt_compare_add_warnings(const wt_comparison *c) {
    warn_headline(c);
    for (size_t i = (size_t)(c->headline - c->findings) + c->candidates; i < c->count; i++) {
        const wt_pairing *p = &c->findings[i].pairing;
        if (p->count > 0 && p->unpaired_count > 0 &&
            !same_unpaired(p, &c->headline[i % c->candidates].pairing)) {
            warn_unpaired(c, &c->findings[i], wt_finding_tool(&c->findings[i], WT_CANDIDATE));
        }
    }
    for (const wt_finding *f = c->headline; f < c->headline + c->candidates; f++) {
        warn_of_few(c, f);
        warn_of_repeated_predictions(c, f);
    }
    warn_of_prior(c);
}
