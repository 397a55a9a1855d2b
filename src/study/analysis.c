#include "study/analysis.h"

#include "table/json_fields.h"

/* The rest are counted, and can be found in the table. */
enum { MOST_LISTED_WINDOWS = 1000 };

static json_t *with_value(wattle_report *report, json_t *object, const char *key,
                          wt_figure_value value) {
    wt_report_set(report, object, key, wt_json_number(value.estimate));
    wt_report_set(report, object, "low", wt_json_number(value.low));
    wt_report_set(report, object, "high", wt_json_number(value.high));
    return object;
}

static json_t *family_name(const wt_window_set *set, size_t family) {
    return wt_json_text(wt_keys_get(&set->families, family));
}

static void add_family(wattle_report *report, json_t *families, const wt_bootstrap *bootstrap,
                       size_t family) {
    const wt_window_set *set = bootstrap->set;
    json_int_t windows = 0;
    json_int_t nonpositive = 0;
    wt_family_window total = {0};
    for (const wt_family_window *w = set->windows; w < set->windows + set->count; w++) {
        if (w->family == family) {
            windows++;
            nonpositive += w->net_j <= 0;
            total.flops += w->flops;
            total.time_s += w->time_s;
            total.net_j += w->net_j;
        }
    }
    json_t *entry =
        wt_report_push(report, families, json_pack("{so}", "family", family_name(set, family)));
    with_value(report, entry, set->has_energy ? "j_per_flop" : "s_per_flop",
               wt_bootstrap_figure(bootstrap, (wt_figure){.kind = WT_FIGURE_FAMILY, .a = family}));
    wt_report_set(report, entry, "flops_per_s", wt_json_number(total.flops / total.time_s));
    wt_report_set(report, entry, "windows", json_integer(windows));
    if (set->has_energy) {
        wt_report_set(report, entry, "net_power_w", wt_json_number(total.net_j / total.time_s));
        wt_report_set(report, entry, "nonpositive_windows", json_integer(nonpositive));
    }
}

static void add_costs(wattle_report *report, json_t *object, const wt_bootstrap *bootstrap) {
    const wt_window_set *set = bootstrap->set;
    json_t *families = wt_report_set(report, object, "families", json_array());
    size_t lowest = 0;
    size_t highest = 0;
    for (size_t family = 0; family < set->families.count; family++) {
        add_family(report, families, bootstrap, family);
        lowest = bootstrap->medians[family] < bootstrap->medians[lowest] ? family : lowest;
        highest = bootstrap->medians[family] > bootstrap->medians[highest] ? family : highest;
    }
    json_t *ratio =
        with_value(report, wt_report_set(report, object, "ratio", json_object()), "estimate",
                   wt_bootstrap_figure(bootstrap, (wt_figure){.kind = WT_FIGURE_RATIO}));
    if (set->families.count > 0) {
        wt_report_set(report, ratio, "highest", family_name(set, highest));
        wt_report_set(report, ratio, "lowest", family_name(set, lowest));
    }
}

static void add_models(wattle_report *report, json_t *analysis, const wt_bootstrap *bootstrap) {
    json_t *fitted = wt_report_set(report, analysis, "models", json_array());
    json_t *constant = wt_report_set(report, analysis, "constant_models", json_array());
    for (size_t model = 0; model < WT_MODELS; model++) {
        if (isnan(bootstrap->mapes[model])) {
            continue;
        }
        json_t *entry = wt_report_push(report, model < WT_FITTED_MODELS ? fitted : constant,
                                       json_pack("{ss}", "predictors", wt_model_name(model)));
        with_value(report, entry, "mape",
                   wt_bootstrap_figure(bootstrap, (wt_figure){.kind = WT_FIGURE_MAPE, .a = model}));
        json_t *by_family = wt_report_set(report, entry, "by_family", json_array());
        for (size_t family = 0; family < bootstrap->set->families.count; family++) {
            double mape = bootstrap->family_mapes[family * WT_MODELS + model];
            wt_report_push(report, by_family,
                           json_pack("{so so}", "family", family_name(bootstrap->set, family),
                                     "mape", wt_json_number(mape)));
        }
    }
}

static void add_counts(wattle_report *report, json_t *analysis, const wt_window_set *set) {
    json_t *listed = json_array();
    json_int_t nonpositive = 0;
    double least_flops = INFINITY;
    double most_flops = 0;
    for (const wt_family_window *w = set->windows; w < set->windows + set->count; w++) {
        least_flops = fmin(least_flops, w->flops);
        most_flops = fmax(most_flops, w->flops);
        if (w->net_j <= 0 && nonpositive++ < MOST_LISTED_WINDOWS) {
            wt_report_push(report, listed,
                           json_pack("{so so so}", "family", family_name(set, w->family), "block",
                                     wt_json_text(wt_keys_get(&set->blocks, w->block)),
                                     "net_energy_j", wt_json_number(w->net_j)));
        }
    }
    wt_report_set(report, analysis, "blocks", json_integer((json_int_t)set->blocks.count));
    wt_report_set(report, analysis, "windows", json_integer((json_int_t)set->count));
    wt_report_set(report, analysis, "excluded_windows", json_integer((json_int_t)set->excluded));
    wt_report_set(report, analysis, "unread_windows", json_integer((json_int_t)set->unread));
    wt_report_set(report, analysis, "nonpositive_windows", json_integer(nonpositive));
    wt_report_set(report, analysis, "nonpositive", listed);
    wt_report_set(report, analysis, "flops_range", wt_json_number(most_flops / least_flops));
}

static void add_rows(wattle_report *report, const wt_window_set *set, const json_t *families) {
    const json_t *family = NULL;
    WT_EACH(family, families) {
        size_t row = wattle_table_rows(report->rows);
        if (set->session) {
            wattle_table_set_text(report->rows, row, "session", set->session);
        }
        if (set->domain) {
            wattle_table_set_text(report->rows, row, "domain", set->domain);
        }
        const char *key = NULL;
        json_t *value = NULL;
        json_object_foreach((json_t *)family, key, value) {
            if (json_is_string(value)) {
                wattle_table_set_text(report->rows, row, key, json_string_value(value));
            } else {
                wattle_table_set_number(report->rows, row, key, wt_number_at(family, key));
            }
        }
    }
}

static void fill(wattle_report *report, json_t *analysis, const wt_bootstrap *bootstrap,
                 const wt_analysis_plan *plan) {
    const wt_window_set *set = bootstrap->set;
    json_t *costs = analysis;
    if (!set->has_energy) {
        wt_report_set(report, analysis, "families", json_array());
        wt_report_set(report, analysis, "ratio", json_null());
        costs = wt_report_set(report, analysis, "time", json_object());
    }
    add_costs(report, costs, bootstrap);
    add_rows(report, set, json_object_get(costs, "families"));
    add_models(report, analysis, bootstrap);
    json_t *hypotheses = wt_report_set(report, analysis, "hypotheses", json_array());
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        wt_report_push(report, hypotheses, wt_hypothesis_decide(&plan->hypotheses[i], bootstrap));
    }
    add_counts(report, analysis, set);
    wt_report_set(report, analysis, "resamples", json_integer((json_int_t)bootstrap->draws - 1));
    wt_report_set(report, analysis, "seed", json_integer((json_int_t)plan->seed));
}

json_t *wt_analysis_add(wattle_report *report, const wt_window_set *set,
                        const wt_analysis_plan *plan, wattle_error *error) {
    json_t *analyses = json_object_get(report->document, "analyses");
    analyses =
        analyses ? analyses : wt_report_set(report, report->document, "analyses", json_array());
    json_t *analysis =
        wt_report_push(report, analyses,
                       json_pack("{ss so so}", "status", "exploratory", "session",
                                 wt_json_text(set->session), "domain", wt_json_text(set->domain)));
    wt_bootstrap bootstrap = {0};
    bool ok = wt_bootstrap_draw(&bootstrap, set, plan->resamples, plan->seed, error);
    if (ok) {
        fill(report, analysis, &bootstrap, plan);
    }
    wt_bootstrap_free(&bootstrap);
    return ok && (!report->failed || wt_no_memory(error)) ? analysis : NULL;
}

void wt_analysis_promote(wattle_report *report) {
    json_t *first = json_array_get(json_object_get(report->document, "analyses"), 0);
    json_t *document = json_copy(first);
    report->failed |= json_object_update_missing(document, report->document) != 0;
    json_decref(report->document);
    report->document = document;
}
