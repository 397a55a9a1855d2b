/* Measuring the device at one setting. */
#include "tune/live.h"

#include "meter/clock.h"

#include <math.h>
#include <string.h>

/* Drivers move the clock some tens of milliseconds after they are asked to. */
static const double SETTLING_S = 0.05;

static bool is_ours(const wt_live *live, const wt_share *share) {
    const wt_domain *domain = &share->domain;
    const char *id = live->device.undo.id;
    if (live->live.cpu) {
        return (domain->kind == WT_KIND_PACKAGE || domain->kind == WT_KIND_DRAM) &&
               !share->repeated && (share->in_total || domain->kind == WT_KIND_PACKAGE);
    }
    return domain->kind == WT_KIND_GPU && strcmp(*domain->id ? domain->id : domain->name, id) == 0;
}

static bool no_sensor(const wt_live *live, wattle_error *error) {
    wt_error_set(error, WATTLE_NO_SENSOR, "the energy of %s cannot be measured", live->device.name);
    return wt_remedy(error, "wattle sensors says why");
}

bool wt_live_open_meter(wt_live *live, wattle_error *error) {
    wt_short_text index = wt_number_text(live->device.gpu_index, 9);
    live->meter = wattle_meter_new_for(live->live.cpu ? "none" : index.text, error);
    wattle_window *window = live->meter ? wattle_window_open(live->meter, error) : NULL;
    wattle_reading *reading = window ? wattle_window_read(window, error) : NULL;
    bool found = false;
    for (size_t i = 0; reading && i < reading->share_count; i++) {
        const wt_share *share = &reading->shares[i];
        found |= is_ours(live, share) && !share->domain.unusable && !share->track.failing;
    }
    bool ok = reading && (found || no_sensor(live, error));
    wattle_reading_free(reading);
    wattle_window_free(window);
    return ok;
}

bool wt_live_set(wt_live *live, double setting, wattle_error *error) {
    if (!live->device.kind->set(&live->device, setting, error)) {
        return false;
    }
    wt_sleep(SETTLING_S);
    return true;
}

bool wt_stint_wait(wt_live *live, wt_stint *stint, double time_s, wattle_error *error) {
    if (!wt_child_wait(&live->child, wt_now_s() + time_s, error)) {
        return false;
    }
    if (wt_guard_watchdog_has_died(&live->guard)) {
        wt_live_tell(live,
                     "The watchdog has died. If wattle is killed too, put %s back with: sudo "
                     "wattle tune --restore",
                     live->device.name);
    }
    bool asks = stint->window && live->device.kind->clock_mhz && !wt_child_has_ended(&live->child);
    double mhz = asks ? live->device.kind->clock_mhz(&live->device) : NAN;
    if (!isnan(mhz)) {
        stint->clock.amount += mhz * time_s;
        stint->clock.time_s += time_s;
    }
    return true;
}

static void take_state(wt_live *live, const wt_tally *tally, wt_point *point) {
    point->actual_mhz = round(wt_sum_mean(tally->busy_freq));
    point->throttled = wt_sum_mean(tally->throttled);
    if (tally->busy_freq.time_s < 0.1 * tally->freq.time_s) {
        wt_report_advise(live->log, "the GPU was idle for most of a measurement",
                         "Check that the command uses this GPU, and give it enough work to "
                         "outweigh its start-up.");
    }
}

bool wt_stint_read(wt_live *live, wt_stint *stint, wt_point *point, wattle_error *error) {
    wattle_reading *reading = wattle_window_read(stint->window, error);
    wattle_window_free(stint->window);
    stint->window = NULL;
    if (!reading) {
        return false;
    }
    *point = (wt_point){.setting = stint->setting,
                        .time_s = reading->time_s,
                        .throttled = NAN,
                        .actual_mhz = round(wt_sum_mean(stint->clock))};
    bool whole = true;
    for (size_t i = 0; i < reading->share_count; i++) {
        const wt_share *share = &reading->shares[i];
        if (is_ours(live, share)) {
            point->power_w += share->energy_j / reading->time_s;
            whole &= !share->partial;
        }
        if (is_ours(live, share) && share->domain.kind == WT_KIND_GPU) {
            take_state(live, &share->tally, point);
        }
    }
    if (reading->time_s < 2 * live->device.averaging_s) {
        wt_report_warn(live->log,
                       "the cap limits the mean power over %s, so runs this short can exceed it; "
                       "measure for at least twice that",
                       wt_quantity(live->device.averaging_s, WT_SECONDS).text);
    }
    wattle_reading_free(reading);
    return (whole && point->power_w > 0) ||
           wt_fail(error, "the energy of %s was not measured throughout at %s", live->device.name,
                   wt_setting_text(live->device.knob, stint->setting).text);
}

static void add_row(wt_live *live, const wt_point *point) {
    wattle_table *rows = live->log->rows;
    size_t row = wattle_table_rows(rows);
    wattle_table_set_text(rows, row, "gpu", live->device.name);
    wattle_table_set_text(rows, row, "workload", live->workload.data);
    wattle_table_set_number(rows, row, wt_knob(live->device.knob)->column, point->setting);
    wattle_table_set_number(rows, row, "time_s", point->time_s);
    wattle_table_set_number(rows, row, "power_w", point->power_w);
    wattle_table_set_number(rows, row, "energy_j", point->power_w * point->time_s);
    wattle_table_set_number(rows, row, "actual_freq_mhz", point->actual_mhz);
    if (!isnan(point->throttled)) {
        wt_table_set_flag(rows, row, "throttled", point->throttled >= WT_THROTTLED_SHARE);
    }
    if (live->live.shard) {
        wattle_table_set_number(rows, row, "shard", (double)wt_shard_block(live->shard, 0) + 1);
    }
}

static bool took_effect(wt_live *live, const wt_point *point, wattle_error *error) {
    if (live->device.knob == WATTLE_KNOB_CAP) {
        if (!live->live.cpu && point->power_w > 1.15 * point->setting) {
            wt_report_warn(live->log,
                           "under a cap of %.0f W the GPU drew %.0f W: it cannot keep to it",
                           point->setting, point->power_w);
        }
        return true;
    }
    /* Some CPUs list their base clock as the highest, and boost past it there. */
    bool highest = point->setting == live->device.settings[live->device.setting_count - 1];
    if (!highest && point->actual_mhz > 1.1 * point->setting + 15) {
        wt_error_set(error, WATTLE_FAILED,
                     "a clock of %.0f MHz did not take effect: %s ran at %.0f MHz", point->setting,
                     live->device.name, point->actual_mhz);
        return wt_remedy(error, "something else may be setting it; try --knob cap");
    }
    return true;
}

static void save_checkpoint(const wt_live *live) {
    const char *path = live->live.checkpoint;
    wattle_error cause = {0};
    if (path && wattle_report_save(live->log, WATTLE_FORMAT_CSV, path, &cause)) {
        wattle_tune_hand_over(path);
    } else if (path) {
        wt_report_warn(live->log, "%s", cause.message);
    }
}

bool wt_live_record(wt_live *live, const wt_point *point, wattle_error *error) {
    if (!took_effect(live, point, error)) {
        return false;
    }
    add_row(live, point);
    save_checkpoint(live);
    wattle_knob knob = live->device.knob;
    bool overruled = knob == WATTLE_KNOB_CLOCK && wt_clock_overruled(point);
    wt_live_tell(live, "%s: %s%s at %s, %s%s%s", wt_setting_text(knob, point->setting).text,
                 wt_quantity(point->time_s, WT_SECONDS).text, live->live.online ? " a step" : "",
                 wt_quantity(point->power_w, WT_WATTS).text,
                 wt_quantity(point->power_w * point->time_s, WT_JOULES).text, overruled ? "; " : "",
                 overruled ? wt_overruled_text(point).text : "");
    return !live->log->rows->failed || wt_no_memory(error);
}
