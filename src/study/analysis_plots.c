#include "study/analysis.h"

#include "report/plot.h"
#include "table/json_fields.h"

/* More points than this add to a page's size, and nothing to its look. */
enum { MOST_POINTS = 1500 };

static wt_plot *start(wattle_report *report, const json_t *analysis, const wt_plot_options *options,
                      const char *title) {
    wt_phrase name = wt_analysis_name(analysis);
    return wt_report_plot(report, options, "%s%s%s", title, *name.text ? ", " : "", name.text);
}

static void add_rows(wt_series *series, const json_t *rows, const char *name, const char *value) {
    const json_t *row = NULL;
    WT_EACH(row, rows) {
        wt_series_add_row(series, wt_text_at(row, name), wt_number_at(row, value),
                          wt_number_at(row, "low"), wt_number_at(row, "high"));
    }
}

static void plot_families(wattle_report *report, const json_t *analysis) {
    const json_t *time = json_object_get(analysis, "time");
    const json_t *costs = time ? time : analysis;
    wt_plot_options options = {
        .caption = "Each family's median, with its 95% interval.",
        .x = {.label = time ? "Time a FLOP" : "Net energy a FLOP",
              .unit = time ? WT_SECONDS : WT_JOULES,
              .log = !isnan(wt_number_at(json_object_get(costs, "ratio"), "estimate"))}};
    wt_plot *plot =
        start(report, analysis, &options, time ? "Time per FLOP" : "Net energy per FLOP");
    json_t *ranking = wt_analysis_ranking(report, analysis);
    add_rows(wt_plot_series(plot, WT_SERIES_INTERVALS, NULL), ranking, "family",
             time ? "s_per_flop" : "j_per_flop");
    json_decref(ranking);
}

static void plot_windows(wattle_report *report, const json_t *analysis, const wt_window_set *set,
                         bool by_time) {
    wt_plot_options options = {
        .caption = "Each point is a window. A good predictor puts all families on one line.",
        .x = {.label = by_time ? "Time" : "GFLOP",
              .unit = by_time ? WT_SECONDS : WT_PLAIN,
              .log = true},
        .y = {.label = "Net energy", .unit = WT_JOULES, .log = true}};
    wt_plot *plot = start(report, analysis, &options,
                          by_time ? "Net energy against time" : "Net energy against FLOPs");
    size_t stride = 1 + set->count / MOST_POINTS;
    for (size_t family = 0; family < set->families.count; family++) {
        wt_series *series =
            wt_plot_series(plot, WT_SERIES_POINTS, wt_keys_get(&set->families, family));
        size_t seen = 0;
        for (const wt_family_window *w = set->windows; w < set->windows + set->count; w++) {
            if (w->family == family && w->net_j > 0 && seen++ % stride == 0) {
                wt_series_add(series, by_time ? w->time_s : w->flops / 1e9, w->net_j);
                wt_series_label(series, "block %s", wt_keys_get(&set->blocks, w->block));
            }
        }
    }
}

void wt_analysis_plot(wattle_report *report, const json_t *analysis, const wt_window_set *set) {
    if (set->count > 0) {
        plot_families(report, analysis);
    }
    if (json_array_size(json_object_get(analysis, "models")) == 0) {
        return;
    }
    plot_windows(report, analysis, set, false);
    plot_windows(report, analysis, set, true);
    wt_plot_options options = {
        .caption = "Each family is predicted by a fit to the others. Further left is better.",
        .x = {.label = "Mean absolute error", .percent = true, .log = true}};
    wt_series *series = wt_plot_series(start(report, analysis, &options, "What predicts energy"),
                                       WT_SERIES_INTERVALS, NULL);
    add_rows(series, json_object_get(analysis, "models"), "predictors", "mape");
    add_rows(series, json_object_get(analysis, "constant_models"), "predictors", "mape");
}
