#include "compare/report_words.h"

#include <math.h>
#include <string.h>

typedef struct {
    wt_short_text figure;
    const char *word;
} change;

static wt_short_text percent(double fraction, int digits) {
    wt_short_text result;
    snprintf(result.text, sizeof result.text, "%.40s%%",
             wt_number_text(100 * fraction, digits).text);
    return result;
}

/* From `times` up, a ratio is put as a multiple. `more_digits` tells close ratios apart. */
static change change_of(double ratio, double times, int more_digits) {
    if (ratio >= times) {
        return (change){more_digits && ratio < 100 ? wt_number_text(ratio, 3 + more_digits)
                                                   : wt_rounded(ratio),
                        "times as much"};
    }
    double size = round(fabs(ratio - 1) * 1e12) / 1e12;
    /* "100% less" would be wrong, and "0.0% less" of no use. */
    wt_short_text figure = ratio < 0.1
                               ? percent(size, (int)fmin(2 - log10(ratio), 12) + more_digits)
                           : size < 0.001 ? percent(round(size * 1e6) / 1e6, 2)
                           : more_digits  ? percent(size, 2 + more_digits)
                                          : wt_percent(size);
    return (change){figure, ratio < 1 ? "less" : "more"};
}

wt_phrase wt_change_words(double ratio) {
    wt_phrase p;
    change c = change_of(ratio, 2, 0);
    snprintf(p.text, sizeof p.text, "%s %s", c.figure.text, c.word);
    return p;
}

wt_phrase wt_change_range_words(double low, double high) {
    /* Both ends of a rise are put as its middle is. */
    double times = low <= 1 ? 2 : sqrt(low * high) < 2 ? INFINITY : 1;
    change from;
    change to;
    int more_digits = 0;
    do {
        from = change_of(high < 1 ? high : low, times, more_digits);
        to = change_of(high < 1 ? low : high, times, more_digits);
    } while (high / low > 1.0001 && strcmp(from.word, to.word) == 0 &&
             strcmp(from.figure.text, to.figure.text) == 0 && ++more_digits < 3);
    bool one_word = strcmp(from.word, to.word) == 0;
    wt_phrase p;
    snprintf(p.text, sizeof p.text, "%s%s%s to %s %s", from.figure.text, one_word ? "" : " ",
             one_word ? "" : from.word, to.figure.text, to.word);
    return p;
}

const char *wt_tool_words(const wt_finding *finding, int side) {
    const wt_short_names *names = finding->pairing.data->short_names;
    const char *tool = wt_finding_tool(finding, side);
    size_t index = names ? wt_keys_find(names->tools, tool, strlen(tool)) : WT_NO_KEY;
    return index == WT_NO_KEY ? tool : wt_keys_get(names->names, index);
}

bool wt_has_repeats(const wt_finding *finding) {
    const wt_pairing *p = &finding->pairing;
    return p->runs[WT_BASELINE] + p->runs[WT_CANDIDATE] > 2 * p->count;
}

const char *wt_pair_noun(const wt_finding *finding) {
    return finding->pairing.run_against_run ? "run" : wt_has_repeats(finding) ? "problem" : "pair";
}

wt_phrase wt_verdict_words(const wt_finding *finding, double ratio) {
    const wt_metric *metric = finding->pairing.metric;
    const char *verb = metric->unit == WT_JOULES    ? "uses"
                       : metric->unit == WT_SECONDS ? "takes"
                                                    : "has";
    bool same = fabs(ratio - 1) < 5e-7;
    wt_phrase p;
    snprintf(p.text, sizeof p.text, "%.130s %s %.64s %.160s %s %.130s",
             wt_tool_words(finding, WT_CANDIDATE), verb,
             same ? "the same" : wt_change_words(ratio).text, wt_metric_noun(metric),
             same || ratio >= 2 ? "as" : "than", wt_tool_words(finding, WT_BASELINE));
    return p;
}

wt_phrase wt_size_words(const wt_finding *finding) {
    const wt_metric *size = wt_size_metric(&finding->pairing);
    bool own = size == finding->pairing.metric;
    wt_phrase p;
    snprintf(p.text, sizeof p.text, "%.200s%s%.200s",
             own ? wt_tool_words(finding, WT_BASELINE) : "", own ? "'s " : "",
             wt_metric_noun(size));
    return p;
}

wt_short_text wt_ratio_figure(double ratio) {
    double offset = fabs(ratio - 1);
    /* Three digits would show 1.004 as 1.00. */
    return ratio > 1 && offset >= 0.0005 && offset < 0.0095 ? wt_number_text(ratio, 4)
                                                            : wt_rounded(ratio);
}

wt_phrase wt_range_figure(double low, double high) {
    wt_phrase p = {"-"};
    if (!isnan(low)) {
        snprintf(p.text, sizeof p.text, "%s to %s", wt_ratio_figure(low).text,
                 wt_ratio_figure(high).text);
    }
    return p;
}

wt_short_text wt_chance_figure(double chance) {
    if (chance > 0.999 || chance < 0.001) {
        return chance > 0.5 ? (wt_short_text){">99.9%"} : (wt_short_text){"<0.1%"};
    }
    return chance > 0.94 ? percent(chance, 3) : wt_percent(chance);
}

wt_short_text wt_margin_figure(double fraction) {
    return percent(fraction, 6);
}
