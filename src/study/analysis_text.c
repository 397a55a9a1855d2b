/* An analysis in words and tables. It is told from the JSON, so the two cannot disagree. */
#include "study/analysis.h"

#include "base/units.h"
#include "table/json_fields.h"

/* Below this, a bootstrap has too little to resample. */
enum { FEW_BLOCKS = 5 };

wt_phrase wt_analysis_name(const json_t *analysis) {
    const char *domain = wt_text_at(analysis, "domain");
    const char *session = wt_text_at(analysis, "session");
    wt_phrase name;
    snprintf(name.text, sizeof name.text, "%.80s%s%s%.80s", domain, *domain && *session ? ", " : "",
             *session ? "session " : "", session);
    return name;
}

/* " (package)", or "". */
static wt_phrase aside(const json_t *analysis) {
    wt_phrase name = wt_analysis_name(analysis);
    wt_phrase result = {""};
    if (*name.text) {
        snprintf(result.text, sizeof result.text, " (%.190s)", name.text);
    }
    return result;
}

wt_short_text wt_joules_text(double value) {
    return wt_quantity(value, WT_JOULES);
}

static wt_short_text seconds_text(double value) {
    if (fabs(value) >= 1e-9 || isnan(value)) {
        return wt_quantity(value, WT_SECONDS);
    }
    wt_short_text result;
    snprintf(result.text, sizeof result.text, "%.40s ps", wt_rounded(value * 1e12).text);
    return result;
}

static wt_phrase bounds(const json_t *object, wt_short_text (*show)(double)) {
    double low = wt_number_at(object, "low");
    double high = wt_number_at(object, "high");
    wt_phrase result = {""};
    if (!isnan(low)) {
        snprintf(result.text, sizeof result.text, "%s %s%s", show(low).text,
                 isnan(high) ? "or more" : "to ", isnan(high) ? "" : show(high).text);
    }
    return result;
}

wt_phrase wt_interval_phrase(const json_t *object, const char *key, wt_short_text (*show)(double)) {
    wt_phrase range = bounds(object, show);
    wt_phrase result;
    snprintf(result.text, sizeof result.text, "%s%s%.120s%s", show(wt_number_at(object, key)).text,
             *range.text ? " (" : "", range.text, *range.text ? ")" : "");
    return result;
}

static const json_t *costs_of(const json_t *analysis) {
    const json_t *time = json_object_get(analysis, "time");
    return time ? time : analysis;
}

json_t *wt_analysis_ranking(wattle_report *report, const json_t *analysis) {
    const char *cost = costs_of(analysis) == analysis ? "j_per_flop" : "s_per_flop";
    json_t *ranking = json_array();
    json_t *family = NULL;
    WT_EACH(family, json_object_get(costs_of(analysis), "families")) {
        size_t rank = 0;
        while (wt_number_at(json_array_get(ranking, rank), cost) <= wt_number_at(family, cost)) {
            rank++;
        }
        report->failed |= json_array_insert(ranking, rank, family) != 0;
    }
    return ranking;
}

static void compare_models(wattle_report *report, const json_t *analysis) {
    const json_t *models = json_object_get(analysis, "models");
    if (json_array_size(models) >= 2) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "For a family left out of the fit, run time predicts net energy with %s "
                      "error, and FLOPs with %s.",
                      wt_percent(wt_number_at(json_array_get(models, 1), "mape")).text,
                      wt_percent(wt_number_at(json_array_get(models, 0), "mape")).text);
    }
}

void wt_analysis_answer(wattle_report *report, const json_t *analysis, wt_block_kind kind) {
    const json_t *costs = costs_of(analysis);
    const json_t *ratio = json_object_get(costs, "ratio");
    size_t families = json_array_size(json_object_get(costs, "families"));
    size_t blocks = wt_count_at(analysis, "blocks");
    if (families < 2) {
        wt_report_say(report, kind, "There is nothing to compare%s: %s family has a usable window.",
                      aside(analysis).text, families ? "only one" : "no");
    } else if (isnan(wt_number_at(ratio, "estimate"))) {
        wt_report_say(report, kind,
                      "There is no ratio of energy per FLOP%s: %s used no more than idle.",
                      aside(analysis).text, wt_text_at(ratio, "lowest"));
    } else {
        wt_phrase range = bounds(ratio, wt_rounded);
        wt_report_say(report, kind,
                      "%s per FLOP%s differs %s-fold, from %s up to %s (%s%s; %zu block%s).",
                      costs == analysis ? "Net energy" : "Time", aside(analysis).text,
                      wt_rounded(wt_number_at(ratio, "estimate")).text, wt_text_at(ratio, "lowest"),
                      wt_text_at(ratio, "highest"), *range.text ? "95%: " : "no interval",
                      range.text, blocks, wt_plural(blocks));
        compare_models(report, analysis);
    }
}

static void tabulate_families(wattle_report *report, const json_t *analysis) {
    json_t *families = wt_analysis_ranking(report, analysis);
    bool has_energy = costs_of(analysis) == analysis;
    wt_short_text (*show)(double) = has_energy ? wt_joules_text : seconds_text;
    if (json_array_size(families) > 0) {
        wt_report_grid(
            report, has_energy ? "family|net energy a FLOP|95% interval|net power|GFLOP/s|windows"
                               : "family|time a FLOP|95% interval|GFLOP/s|windows");
    }
    const json_t *family = NULL;
    WT_EACH(family, families) {
        wt_report_cell(report, "%s", wt_text_at(family, "family"));
        wt_report_cell(report, "%s",
                       show(wt_number_at(family, has_energy ? "j_per_flop" : "s_per_flop")).text);
        wt_report_cell(report, "%s", bounds(family, show).text);
        if (has_energy) {
            wt_report_cell(report, "%s",
                           wt_quantity(wt_number_at(family, "net_power_w"), WT_WATTS).text);
        }
        wt_report_cell(report, "%s", wt_rounded(wt_number_at(family, "flops_per_s") / 1e9).text);
        wt_report_cell(report, "%zu", wt_count_at(family, "windows"));
    }
    json_decref(families);
}

static void tabulate_models(wattle_report *report, const json_t *models) {
    const json_t *model = NULL;
    WT_EACH(model, models) {
        const json_t *worst = NULL;
        const json_t *family = NULL;
        WT_EACH(family, json_object_get(model, "by_family")) {
            double mape = wt_number_at(family, "mape");
            worst = !isnan(mape) && !(mape <= wt_number_at(worst, "mape")) ? family : worst;
        }
        wt_report_cell(report, "%s", wt_text_at(model, "predictors"));
        wt_report_cell(report, "%s", wt_percent(wt_number_at(model, "mape")).text);
        wt_report_cell(report, "%s", bounds(model, wt_percent).text);
        wt_report_cell(report, "%s, %s", wt_text_at(worst, "family"),
                       wt_percent(wt_number_at(worst, "mape")).text);
    }
}

static void tabulate_hypotheses(wattle_report *report, const json_t *analysis) {
    const json_t *hypotheses = json_object_get(analysis, "hypotheses");
    if (json_array_size(hypotheses) > 0) {
        wt_report_grid(report, wt_text_is(analysis, "status", "confirmatory")
                                   ? "hypothesis|decision|rule|found"
                                   : "hypothesis (not confirmatory)|decision|rule|found");
    }
    const json_t *hypothesis = NULL;
    WT_EACH(hypothesis, hypotheses) {
        const char *figure = wt_text_at(hypothesis, "figure");
        wt_short_text (*show)(double) = strncmp(figure, "mape", 4) == 0 ? wt_percent : wt_rounded;
        const char *side = json_object_get(hypothesis, "above") ? "above" : "below";
        wt_report_cell(report, "%s %s", wt_text_at(hypothesis, "id"),
                       wt_text_at(hypothesis, "claim"));
        wt_report_cell(report, "%s", wt_text_at(hypothesis, "decision"));
        wt_report_cell(report, "%s %s %g%s%s", figure, side,
                       (show == wt_percent ? 100 : 1) * wt_number_at(hypothesis, side),
                       show == wt_percent ? "%" : "",
                       wt_text_is(hypothesis, "rule", "estimate") ? ", by its estimate" : "");
        wt_report_cell(report, "%s", wt_interval_phrase(hypothesis, "estimate", show).text);
    }
}

static void warn(wattle_report *report, const json_t *analysis) {
    size_t nonpositive = wt_count_at(analysis, "nonpositive_windows");
    const json_t *first = json_array_get(json_object_get(analysis, "nonpositive"), 0);
    if (first) {
        wt_report_warn(report,
                       "net energy%s is zero or less in %zu window%s, first %s in block %s (%s); "
                       "such windows count in the medians, but the models cannot use them",
                       aside(analysis).text, nonpositive, wt_plural(nonpositive),
                       wt_text_at(first, "family"), wt_text_at(first, "block"),
                       wt_joules_text(wt_number_at(first, "net_energy_j")).text);
    }
    size_t blocks = wt_count_at(analysis, "blocks");
    if (blocks > 0 && blocks < FEW_BLOCKS) {
        wt_report_warn(report, "with %zu block%s%s, %s", blocks, wt_plural(blocks),
                       aside(analysis).text,
                       blocks == 1 ? "there are no intervals" : "the intervals are too narrow");
    }
    double range = wt_number_at(analysis, "flops_range");
    if (range > 1 && range < 1.25 && json_array_size(json_object_get(analysis, "models")) > 0) {
        wt_report_warn(report,
                       "the windows' FLOPs%s are all within %s, which is too close to fit a slope "
                       "to; judge FLOPs by the model \"constant flops\"",
                       aside(analysis).text, wt_percent(range - 1).text);
    }
}

void wt_analysis_describe(wattle_report *report, const json_t *analysis) {
    if (costs_of(analysis) == analysis) {
        tabulate_hypotheses(report, analysis);
    }
    tabulate_families(report, analysis);
    if (json_array_size(json_object_get(analysis, "models")) > 0) {
        wt_report_grid(report, "energy predicted from|MAPE|95% interval|worst family left out");
        tabulate_models(report, json_object_get(analysis, "models"));
        tabulate_models(report, json_object_get(analysis, "constant_models"));
    }
    warn(report, analysis);
}

void wt_analysis_state_method(wattle_report *report, const json_t *analysis) {
    bool has_energy = costs_of(analysis) == analysis;
    wt_report_say(
        report, WT_BLOCK_METHOD,
        "%s. Intervals are 95%%, from %zu resamples of whole blocks (seed %zu): their percentiles, "
        "or for a ratio the spread of their logarithms about the estimate.%s",
        has_energy ? "Net energy is a window's energy less idle power times its length. A family's "
                     "figure is the median over its windows of net energy per FLOP"
                   : "Energy was not measured. A family's figure is the median over its windows of "
                     "time per FLOP",
        wt_count_at(analysis, "resamples"), wt_count_at(analysis, "seed"),
        has_energy
            ? " Each model is a least-squares fit of log net energy to the logs of its "
              "predictors, or has its slope fixed at 1 if it is called constant. Its error is "
              "the mean absolute percentage error (MAPE) over all windows, each predicted by "
              "a fit to the other families."
            : "");
}
