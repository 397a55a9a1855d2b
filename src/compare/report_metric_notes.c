/* What the tables of ratios leave unsaid: what the total is, and the metrics that have no ratio. */
#include "compare/report.h"

static wt_phrase usage_words(const wt_finding *f, int side, const wt_usage *usage) {
    wt_phrase p;
    const char *tool = wt_tool_words(f, side);
    if (usage->used == 0) {
        snprintf(p.text, sizeof p.text, "%.200s %s", tool,
                 usage->read ? "uses none" : "has no reading");
    } else {
        snprintf(p.text, sizeof p.text, "%.200s uses %s over %zu problem%s (median %s)", tool,
                 wt_metric_amount(f->pairing.metric, usage->total).text, usage->used,
                 wt_plural(usage->used), wt_metric_amount(f->pairing.metric, usage->median).text);
    }
    return p;
}

bool wt_say_metric_notes(const wt_comparison *c, wattle_error *error) {
    wt_block_kind kind = WT_BLOCK_NOTE;
    wt_text terms = {0};
    wt_metric_terms(&c->data, &terms);
    if (terms.length > 0) {
        wt_report_say(c->report, kind, "There is no total column, so energy_j is the sum %s.",
                      terms.data);
        kind = WT_BLOCK_SENTENCE;
    }
    c->report->failed |= terms.failed;
    wt_text_free(&terms);
    wt_role role = c->headline->pairing.metric->role;
    if (c->options.metric_count == 0 && role > WT_ROLE_OTHER_ENERGY) {
        const wt_metric *estimate = wt_metric_with_role(&c->data, WT_ROLE_ESTIMATE);
        wt_report_say(
            c->report, kind, "No measured energy could be compared, so this compares %s%s.",
            wt_role_noun(role),
            estimate && estimate->shown ? "; estimated_energy_j is an estimate, not a reading"
                                        : "");
        kind = WT_BLOCK_SENTENCE;
    }
    for (const wt_finding *f = c->findings; f < c->findings + c->count; f++) {
        wt_usage usage[WT_SIDES];
        if (f->pairing.count > 0) {
            continue;
        }
        if (!wt_finding_usage(f, 0, &usage[0], error) ||
            !wt_finding_usage(f, 1, &usage[1], error)) {
            return false;
        }
        wt_report_say(c->report, kind, "%s has no ratio%s: %s, and %s.", f->pairing.metric->name,
                      usage[0].used && usage[1].used ? ", for want of a shared problem" : "",
                      usage_words(f, WT_BASELINE, &usage[0]).text,
                      usage_words(f, WT_CANDIDATE, &usage[1]).text);
        kind = WT_BLOCK_SENTENCE;
    }
    return true;
}
