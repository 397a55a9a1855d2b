/* The sweeps, for programs: JSON and rows. */
#include "tune/tuning.h"

#include "base/array.h"

#include <math.h>

void wt_set_number(wattle_report *report, json_t *object, const char *key, double value) {
    wt_report_set(report, object, key, wt_json_number(value));
}

json_t *wt_labels_json(const wt_tuning *tuning, size_t row, wattle_report *report) {
    const wattle_table *labels = tuning->sweeps.labels;
    json_t *object = json_object();
    for (size_t column = 0; column < wattle_table_columns(labels); column++) {
        const char *name = wattle_table_column_name(labels, column);
        const char *text = wt_sweep_label(&tuning->sweeps, row, name);
        double value = 0;
        bool is_name = column < 2; /* gpu and workload, which are always there */
        if (!is_name && text && wt_number_parse(text, &value)) {
            wt_set_number(report, object, name, value);
        } else if (is_name || text) {
            text = text || column == 0 ? text : wt_sweep_label(&tuning->sweeps, row, "model");
            wt_report_set(report, object, name, wt_json_text(text));
        }
    }
    wt_report_set(report, object, "knob",
                  json_string(wt_knob(tuning->sweeps.items[row].knob)->column));
    wt_set_number(report, object, "points", (double)tuning->sweeps.items[row].count);
    return object;
}

static const char *term_key(wattle_knob knob, int term) {
    static const char *const clock[] = {"p0_w", "b1_w_per_mhz", "b2_w_per_mhz", "a2_w_per_mhz2",
                                        "transition_mhz"};
    static const char *const cap[] = {"p0_w", "b1", "b2", "a2_per_w", "transition_w"};
    return (knob == WATTLE_KNOB_CAP ? cap : clock)[term];
}

static void add_terms(const wt_fit *fit, const char *const *keys, json_t *object,
                      wattle_report *report) {
    json_t *values = wt_report_set(report, object, "coefficients", json_object());
    json_t *intervals = wt_report_set(report, object, "intervals", json_object());
    for (int term = 0; term < WT_TERM_COUNT; term++) {
        if (wt_fit_has(fit, term)) {
            wt_set_number(report, values, keys[term], fit->terms[term]);
            json_t *interval = wt_report_set(report, intervals, keys[term], json_object());
            wt_set_number(report, interval, "low", fit->low[term]);
            wt_set_number(report, interval, "high", fit->high[term]);
        }
    }
}

static void add_power_fit(const wt_analysis *analysis, json_t *object, wattle_report *report) {
    const wt_fit *fit = &analysis->power;
    bool has_knot = wt_fit_has(fit, WT_KNOT);
    const char *keys[WT_TERM_COUNT];
    for (int term = 0; term < WT_TERM_COUNT; term++) {
        keys[term] = term_key(analysis->sweep->knob, term);
    }
    wt_report_set(report, object, "shape", json_string(wt_shape_name(fit->shape)));
    wt_set_number(report, object, "transition_mhz", has_knot ? fit->terms[WT_KNOT] : NAN);
    wt_set_number(report, object, "transition_low_mhz", has_knot ? fit->low[WT_KNOT] : NAN);
    wt_set_number(report, object, "transition_high_mhz", has_knot ? fit->high[WT_KNOT] : NAN);
    add_terms(fit, keys, object, report);
    wt_set_number(report, object, "rmse_w", fit->rmse);
    wt_set_number(report, object, "r2", fit->r2);
    wt_set_number(report, object, "loo_rmse_w", fit->loo_rmse);
    wt_set_number(report, object, "points", (double)fit->count);
    wt_set_number(report, object, "optimum", analysis->fit_optimum);
    json_t *moves = wt_report_set(report, object, "sensitivity", json_object());
    for (int term = 0; term < WT_TERM_COUNT; term++) {
        if (wt_fit_has(fit, term)) {
            json_t *move = wt_report_set(report, moves, keys[term], json_object());
            wt_set_number(report, move, "optimum_at_low", analysis->moved[term][0]);
            wt_set_number(report, move, "optimum_at_high", analysis->moved[term][1]);
        }
    }
}

static void add_time_fit(const wt_fit *fit, json_t *object, wattle_report *report) {
    static const char *const keys[] = {"fixed_s", "scaling_s", "bend_s", NULL, "knee"};
    wt_report_set(report, object, "shape", json_string(wt_shape_name(fit->shape)));
    add_terms(fit, keys, object, report);
    wt_set_number(report, object, "rmse_s", fit->rmse);
    wt_set_number(report, object, "r2", fit->r2);
    wt_set_number(report, object, "loo_rmse_s", fit->loo_rmse);
}

static json_t *optimum_json(const wt_optimum *best, wattle_report *report) {
    json_t *object = json_object();
    wt_set_number(report, object, "setting", best->setting.value);
    wt_set_number(report, object, "low", best->setting.low);
    wt_set_number(report, object, "high", best->setting.high);
    wt_set_number(report, object, "energy_change", best->energy_change.value);
    wt_set_number(report, object, "time_change", best->time_change.value);
    wt_set_number(report, object, "energy_change_low", best->energy_change.low);
    wt_set_number(report, object, "energy_change_high", best->energy_change.high);
    wt_set_number(report, object, "time_change_low", best->time_change.low);
    wt_set_number(report, object, "time_change_high", best->time_change.high);
    return object;
}

static void add_optima(const wt_analysis *analysis, json_t *object, wattle_report *report) {
    static const struct {
        const char *key;
        wt_goal goal;
    } optima[] = {{"best_energy", WT_GOAL_WITHIN},
                  {"best_edp", WT_GOAL_EDP},
                  {"best_ed2p", WT_GOAL_ED2P},
                  {"best_energy_unlimited", WT_GOAL_ENERGY}};
    for (size_t i = 0; i < WT_COUNT(optima); i++) {
        wt_report_set(report, object, optima[i].key,
                      optimum_json(&analysis->best[optima[i].goal], report));
    }
    wt_trade trades[WT_MOST_TRADES];
    size_t count = wt_trades(analysis, trades);
    json_t *list = wt_report_set(report, object, "tradeoff", json_array());
    for (const wt_trade *trade = trades; trade < trades + count; trade++) {
        json_t *entry = wt_report_push(report, list, json_object());
        wt_set_number(report, entry, "max_slowdown", trade->max_slowdown);
        wt_set_number(report, entry, "setting", trade->setting);
        wt_set_number(report, entry, "energy_change", trade->energy_change);
        wt_set_number(report, entry, "time_change", trade->time_change);
    }
}

static json_t *point_json(const wt_analysis *analysis, const wt_point *point,
                          wattle_report *report) {
    double energy_j = wt_point_energy_j(analysis, point);
    double margin = wt_point_margin(point, point->energy_error);
    json_t *object = json_object();
    wt_set_number(report, object, "setting", point->setting);
    wt_set_number(report, object, "repeats", (double)point->repeats);
    wt_set_number(report, object, "power_w", point->power_w);
    wt_set_number(report, object, "time_s", point->time_s);
    wt_set_number(report, object, "energy_j", energy_j);
    wt_set_number(report, object, "energy_low_j", energy_j * exp(-margin));
    wt_set_number(report, object, "energy_high_j", energy_j * exp(margin));
    wt_set_number(report, object, "actual_freq_mhz", point->actual_mhz);
    wt_report_set(report, object, "left_out", json_boolean(point->left_out));
    return object;
}

static void add_points(const wt_analysis *analysis, json_t *object, wattle_report *report) {
    static const char *const rules[] = {NULL, "reported", "level", "stalled", "unbound"};
    const wt_sweep *sweep = analysis->sweep;
    const wt_plateau *plateau = &analysis->plateau;
    json_t *pareto = wt_report_set(report, object, "pareto", json_array());
    json_t *left_out = wt_report_set(
        report, object, sweep->knob == WATTLE_KNOB_CAP ? "did_not_bind" : "capped", json_array());
    json_t *level = wt_report_set(report, object, "plateau",
                                  plateau->level.repeats ? json_object() : json_null());
    if (plateau->level.repeats) {
        wt_set_number(report, level, "power_w", plateau->level.power_w);
        wt_set_number(report, level, "from", sweep->points[plateau->first].setting);
        wt_set_number(report, level, "points", (double)(sweep->count - plateau->first));
        wt_report_set(report, level, "rule", wt_json_text(rules[plateau->rule]));
    }
    json_t *points = wt_report_set(report, object, "measurements", json_array());
    for (const wt_point *point = sweep->points; point < sweep->points + sweep->count; point++) {
        if (wt_is_pareto(analysis, point)) {
            wt_report_push(report, pareto, wt_json_number(point->setting));
        }
        if (point->left_out) {
            wt_report_push(report, left_out, wt_json_number(point->setting));
        }
        wt_report_push(report, points, point_json(analysis, point, report));
    }
}

static void add_verdict(const wt_analysis *analysis, json_t *object, wattle_report *report) {
    wt_text advice = {0};
    wt_verdict_advice(analysis, &advice);
    wt_report_set(report, object, "verdict", json_string(wt_verdict_name(analysis->verdict)));
    wt_report_set(report, object, "advice", wt_json_text(advice.data));
    wt_set_number(report, object, "measure_next", wt_next_setting(analysis));
    wt_report_set(report, object, "predicted", json_boolean(analysis->sweep->predicted));
    report->failed |= advice.failed;
    wt_text_free(&advice);
}

static void add_row(const wt_tuning *tuning, size_t row, wattle_table *rows) {
    const wt_analysis *analysis = &tuning->analyses[row];
    const wattle_table *labels = tuning->sweeps.labels;
    const wt_optimum *best = &analysis->best[WT_GOAL_WITHIN];
    const wt_optimum *edp = &analysis->best[WT_GOAL_EDP];
    const wt_fit *fit = &analysis->power;
    for (size_t i = 0; i < wattle_table_columns(labels); i++) {
        wt_table_put_copy(rows, row, wt_table_column(rows, wattle_table_column_name(labels, i)),
                          labels, wt_tuning_row(tuning, analysis), i);
    }
    wattle_table_set_text(rows, row, "knob", wt_knob(analysis->sweep->knob)->column);
    const struct {
        const char *name;
        double value;
    } cells[] = {
        {"points", (double)analysis->sweep->count},
        {"default", analysis->default_setting},
        {"setting", best->setting.value},
        {"low", best->setting.low},
        {"high", best->setting.high},
        {"energy_change", best->energy_change.value},
        {"time_change", best->time_change.value},
        {"edp_setting", edp->setting.value},
        {"edp_energy_change", edp->energy_change.value},
        {"edp_time_change", edp->time_change.value},
        {"ed2p_setting", analysis->best[WT_GOAL_ED2P].setting.value},
        {"transition_mhz", wt_fit_has(fit, WT_KNOT) ? fit->terms[WT_KNOT] : NAN},
        {"plateau_w", analysis->plateau.level.repeats ? analysis->plateau.level.power_w : NAN},
        {"rmse_w", fit->rmse},
        {"r2", fit->r2},
        {"loo_rmse_w", fit->loo_rmse},
    };
    for (size_t i = 0; i < WT_COUNT(cells); i++) {
        wattle_table_set_number(rows, row, cells[i].name, cells[i].value);
    }
    wattle_table_set_text(rows, row, "shape", wt_shape_name(fit->shape));
    wattle_table_set_text(rows, row, "verdict", wt_verdict_name(analysis->verdict));
}

void wt_document_sweeps(const wt_tuning *tuning, wattle_report *report) {
    const wattle_tune_options *options = tuning->options;
    wt_set_number(report, report->document, "max_slowdown",
                  options->limit_slowdown ? options->max_slowdown : NAN);
    wt_set_number(report, report->document, "host_power_w", options->host_power_w);
    json_t *list = wt_report_set(report, report->document, "sweeps", json_array());
    for (size_t i = 0; i < tuning->count; i++) {
        const wt_analysis *analysis = &tuning->analyses[i];
        json_t *object = wt_report_push(
            report, list, wt_labels_json(tuning, wt_tuning_row(tuning, analysis), report));
        wt_set_number(report, object, "default", analysis->default_setting);
        add_power_fit(analysis, wt_report_set(report, object, "fit", json_object()), report);
        add_time_fit(&analysis->time, wt_report_set(report, object, "time_fit", json_object()),
                     report);
        add_optima(analysis, object, report);
        add_points(analysis, object, report);
        add_verdict(analysis, object, report);
        add_row(tuning, i, report->rows);
    }
}
