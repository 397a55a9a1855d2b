/* Fleets, for people and for programs. */
#include "tune/fleet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *gpu_of(const wt_tuning *tuning, const wt_fleet *fleet) {
    return wt_sweep_label(&tuning->sweeps, wt_tuning_row(tuning, fleet->members->analysis), "gpu");
}

static void set_choice(const wt_fleet_choice *choice, json_t *object, wattle_report *report) {
    wt_set_number(report, object, "setting", choice->setting);
    wt_set_number(report, object, "energy_change", choice->energy_change);
    wt_set_number(report, object, "mean_time_change", choice->mean_time_change);
    wt_set_number(report, object, "worst_time_change", choice->worst_time_change);
}

/* The least energy within each of the usual slowdowns, where they differ. */
typedef struct {
    double max_slowdowns[WT_MOST_TRADES];
    wt_fleet_choice choices[WT_MOST_TRADES];
    size_t count;
} tradeoff;

static tradeoff tradeoff_of(const wt_fleet *fleet) {
    tradeoff result = {0};
    double before = fleet->default_setting;
    for (size_t i = 0; i < WT_MOST_TRADES; i++) {
        wt_fleet_choice best = wt_fleet_best(fleet, wt_usual_slowdowns[i]);
        if (best.setting != before) {
            result.max_slowdowns[result.count] = wt_usual_slowdowns[i];
            result.choices[result.count++] = best;
        }
        before = best.setting;
    }
    return result;
}

static void add_json(const wt_tuning *tuning, const wt_fleet *fleet, json_t *list,
                     wattle_report *report) {
    json_t *object = wt_report_push(report, list, json_object());
    wt_report_set(report, object, "gpu", wt_json_text(gpu_of(tuning, fleet)));
    wt_report_set(report, object, "knob",
                  json_string(wt_knob(fleet->members->analysis->sweep->knob)->column));
    wt_set_number(report, object, "default", fleet->default_setting);
    set_choice(&fleet->best, object, report);
    wt_set_number(report, object, "energy_change_low", fleet->energy_low);
    wt_set_number(report, object, "energy_change_high", fleet->energy_high);
    tradeoff trades = tradeoff_of(fleet);
    json_t *entries = wt_report_set(report, object, "tradeoff", json_array());
    for (size_t i = 0; i < trades.count; i++) {
        json_t *entry = wt_report_push(report, entries, json_object());
        wt_set_number(report, entry, "max_slowdown", trades.max_slowdowns[i]);
        set_choice(&trades.choices[i], entry, report);
    }
    json_t *workloads = wt_report_set(report, object, "workloads", json_array());
    for (const wt_member *m = fleet->members; m < fleet->members + fleet->count; m++) {
        double energy = 0;
        double time = 0;
        wt_member_changes(fleet, m, fleet->best.setting, &energy, &time);
        json_t *entry = wt_report_push(
            report, workloads, wt_labels_json(tuning, wt_tuning_row(tuning, m->analysis), report));
        wt_set_number(report, entry, "gpu_hours", m->analysis->sweep->hours);
        wt_set_number(report, entry, "energy_change", energy);
        wt_set_number(report, entry, "time_change", time);
        size_t row = (size_t)(m->analysis - tuning->analyses);
        wattle_table_set_number(report->rows, row, "fleet_setting", fleet->best.setting);
        wattle_table_set_number(report->rows, row, "fleet_energy_change", energy);
        wattle_table_set_number(report->rows, row, "fleet_time_change", time);
    }
}

/* What the answer counts, and what it was held to. */
static void state_terms(const wattle_tune_options *options, bool of_gpus, wattle_report *report) {
    if (options->limit_slowdown) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "The limit is that %s takes at most %s longer.",
                      options->mean_slowdown ? "the mean workload" : "each workload",
                      wt_percent(options->max_slowdown).text);
    }
    if (options->host_power_w > 0) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "Energy includes %s for the rest of the node.",
                      wt_quantity(options->host_power_w, WT_WATTS).text);
    } else {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "Energy is the %s' alone; --host-power adds the rest of the node.",
                      of_gpus ? "GPUs" : "devices");
    }
}

static void answer(const wt_tuning *tuning, const wt_fleet *fleet, wattle_report *report) {
    wattle_knob knob = fleet->members->analysis->sweep->knob;
    const char *gpu = gpu_of(tuning, fleet);
    wt_block_kind kind = report->block_count ? WT_BLOCK_NOTE : WT_BLOCK_ANSWER;
    wt_short_text base = wt_setting_text(knob, fleet->default_setting);
    if (fleet->best.setting == fleet->default_setting) {
        wt_report_say(report, kind, "Keep %s at %s: no other %s saves energy%s.",
                      gpu ? gpu : "the fleet", base.text, wt_knob(knob)->noun,
                      tuning->options->limit_slowdown ? " within the slowdown" : "");
        return;
    }
    wt_text time = {0};
    wt_text_printf(&time, "%s", wt_change_text(fleet->best.mean_time_change).text);
    if (fleet->count > 1) {
        wt_text_printf(&time, " on average and %s at worst",
                       wt_change_text(fleet->best.worst_time_change).text);
    }
    wt_report_say(report, kind,
                  "Set %s to %s: against %s, its %zu workload%s %s less energy in all (95%%: %s to "
                  "%s), with time "
                  "%s.",
                  gpu ? gpu : "the fleet", wt_setting_text(knob, fleet->best.setting).text,
                  base.text, fleet->count, fleet->count == 1 ? " uses" : "s use",
                  wt_percent(-fleet->best.energy_change).text, wt_percent(-fleet->energy_high).text,
                  wt_percent(-fleet->energy_low).text, wt_text_string(&time));
    report->failed |= time.failed;
    wt_text_free(&time);
    if (fleet->best.setting == fleet->low) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "That is the lowest that all of them swept: a lower one may save more.");
    }
}

/* A sweep's name starts with its GPU, which the answer has just given. */
static const char *without_gpu(const char *name, const char *gpu) {
    size_t length = gpu ? strlen(gpu) : 0;
    bool leads = gpu && strncmp(name, gpu, length) == 0 && name[length] == ',';
    return leads ? name + length + strlen(", ") : name;
}

static void list_members(const wt_tuning *tuning, const wt_fleet *fleet, wattle_report *report) {
    wt_report_grid(report,
                   tuning->options->limit_slowdown
                       ? "Workload|Hours|Energy|Time|Its best within the limit|Energy there|"
                       : "Workload|Hours|Energy|Time|Its own best|Energy there|");
    for (const wt_member *m = fleet->members; m < fleet->members + fleet->count; m++) {
        const wt_sweep *sweep = m->analysis->sweep;
        double own = m->analysis->best[WT_GOAL_WITHIN].setting.value;
        double energy = 0;
        double time = 0;
        wt_member_changes(fleet, m, fleet->best.setting, &energy, &time);
        wt_report_cell(report, "%s", without_gpu(sweep->name.data, gpu_of(tuning, fleet)));
        wt_report_cell(report, "%s",
                       isnan(sweep->hours) ? "equal" : wt_number_text(m->hours, 6).text);
        wt_report_cell(report, "%s", wt_change_text(energy).text);
        wt_report_cell(report, "%s", wt_change_text(time).text);
        wt_member_changes(fleet, m, own, &energy, &time);
        wt_report_cell(report, "%s", wt_setting_text(sweep->knob, own).text);
        wt_report_cell(report, "%s", wt_change_text(energy).text);
        wt_report_cell(report, "%s", wt_verdict_remark(m->analysis->verdict));
    }
}

static void list_trades(const wt_tuning *tuning, const wt_fleet *fleet, wattle_report *report) {
    tradeoff trades = tradeoff_of(fleet);
    if (trades.count) {
        wt_report_grid(report, "Limit|Setting|Energy|Mean time|Worst time");
    }
    for (size_t i = 0; i < trades.count; i++) {
        const wt_fleet_choice *choice = &trades.choices[i];
        wt_report_cell(report, "%s at most %.0f%% slower",
                       tuning->options->mean_slowdown ? "the mean" : "each",
                       100 * trades.max_slowdowns[i]);
        wt_report_cell(report, "%s",
                       wt_setting_text(fleet->finest->sweep->knob, choice->setting).text);
        wt_report_cell(report, "%s", wt_change_text(choice->energy_change).text);
        wt_report_cell(report, "%s", wt_change_text(choice->mean_time_change).text);
        wt_report_cell(report, "%s", wt_change_text(choice->worst_time_change).text);
    }
}

bool wt_report_fleets(const wt_tuning *tuning, wattle_report *report, wattle_error *error) {
    wt_member *members = wt_fleet_members(tuning, error);
    if (!members) {
        return false;
    }
    const wattle_tune_options *options = tuning->options;
    bool asked = options->fleet || options->mean_slowdown ||
                 (tuning->count > 1 && !isnan(members->analysis->sweep->hours));
    json_t *list = wt_report_set(report, report->document, "fleet", json_array());
    for (size_t start = 0; start < tuning->count;) {
        wt_fleet fleet = wt_fleet_solve(members + start, tuning->count - start);
        start += fleet.count;
        bool solved = fleet.low <= fleet.high && !isnan(fleet.best.energy_change);
        if (solved && asked && !wt_fleet_interval(&fleet, error)) {
            free(members);
            return false;
        }
        if (solved && (asked || fleet.count > 1)) {
            add_json(tuning, &fleet, list, report);
        }
        if (solved && asked) {
            answer(tuning, &fleet, report);
            state_terms(options, gpu_of(tuning, &fleet) != NULL, report);
            wt_plot_fleet(&fleet, gpu_of(tuning, &fleet), report);
            list_members(tuning, &fleet, report);
            list_trades(tuning, &fleet, report);
        } else if (asked) {
            wt_report_warn(report, "there is no one setting for %s and the rest of its GPU: %s",
                           fleet.members->analysis->sweep->name.data,
                           fleet.low > fleet.high ? "measure them over a common range"
                                                  : "none has any hours");
        }
    }
    free(members);
    return true;
}
