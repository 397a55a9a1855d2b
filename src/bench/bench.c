/* A benchmark from start to end. */
#include "bench/report.h"
#include "bench/session.h"
#include "meter/clock.h"
#include "meter/meter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A window gains or loses up to one update at its edges, which is then at most 5% of it. */
enum { UPDATES_IN_A_WINDOW = 20, LONGEST_WINDOW_S = 30 };

/* The kernel counts the machine's CPU time in steps of 10 ms. */
#define SHORTEST_WATCH_S 0.5

/* The slowest sensor that makes up the total sets the length of a window. */
static double usual_window_s(const wattle_reading *reading) {
    double summed_s = 0;
    double enclosing_s = 0;
    bool has_package = false;
    for (size_t i = 0; i < reading->share_count; i++) {
        const wt_share *share = &reading->shares[i];
        wt_kind kind = share->domain.kind;
        if (share->domain.unusable || share->track.failing) {
            continue;
        }
        has_package |= kind == WT_KIND_PACKAGE;
        if (wt_kind_is_summed(kind) || kind == WT_KIND_MODULE) {
            summed_s = fmax(summed_s, share->domain.update_s);
        } else if (wt_kind_encloses(kind)) {
            enclosing_s = fmax(enclosing_s, share->domain.update_s);
        }
    }
    double update_s = has_package ? summed_s : fmax(summed_s, enclosing_s);
    return fmin(UPDATES_IN_A_WINDOW * update_s, LONGEST_WINDOW_S);
}

static bool open_meter(wt_session *session, wattle_error *error) {
    const wattle_bench_options *options = session->plan.given;
    session->meter = wattle_meter_new_for(options->gpus, error);
    wattle_reading *reading = session->meter ? wt_meter_watch(session->meter, 0, error) : NULL;
    if (!reading) {
        return false;
    }
    session->window_s = options->window_s ? fmax(options->window_s, 0) : usual_window_s(reading);
    bool ok = !options->require_sensor || wt_meter_has_sensor(session->meter);
    if (!ok) {
        const char *cause = wattle_reading_warning(reading, 0);
        wt_error_set(error, WATTLE_NO_SENSOR, "a sensor is required, but %s",
                     cause ? cause : "none can be read");
        wt_error_set_remedy(error, "wattle sensors says what to do about it");
    }
    wattle_reading_free(reading);
    return ok;
}

static bool begin(wt_session *session, wattle_error *error) {
    const wattle_bench_options *options = session->plan.given;
    wt_runner_options runner = {session->plan.shell, options->output};
    return wt_runner_start(&session->runner, &runner, error) && wt_session_recall(session, error) &&
           open_meter(session, error) && wt_signals_catch(&session->signals, error);
}

static bool is_done(const wt_keys *done, size_t block, size_t command) {
    return wt_keys_find(done, (size_t[]){block, command}, 2 * sizeof(size_t)) != WT_NO_KEY;
}

static bool list_done(const wt_session *session, wt_keys *done) {
    const wattle_table *rows = session->report->rows;
    for (size_t row = 0; row < wattle_table_rows(rows); row++) {
        size_t key[] = {(size_t)wt_table_number_at(rows, row, "block") - 1,
                        wt_plan_command(&session->plan, wt_table_text_at(rows, row, "tool"))};
        if (wt_keys_add(done, key, sizeof key) == WT_NO_KEY) {
            return false;
        }
    }
    return true;
}

static size_t count_done(const wt_session *session, const wt_keys *done, size_t nth) {
    size_t count = 0;
    for (size_t i = 0; i < session->plan.tools.count; i++) {
        count += is_done(done, wt_shard_block(session->plan.shard, nth), i);
    }
    return count;
}

static bool run_block(wt_session *session, const wt_keys *done, bool *warm, wattle_error *error) {
    wt_pace *pace = &session->pace;
    wt_bench_block block =
        wt_plan_block(&session->plan, wt_shard_block(session->plan.shard, pace->blocks));
    if (!warm[block.problem_index] && !wt_session_warm_up(session, &block, error)) {
        return false;
    }
    warm[block.problem_index] = true;
    pace->block_start_s = wt_now_s();
    for (size_t i = 0; i < session->plan.tools.count; i++) {
        if (!is_done(done, block.number, block.order[i]) &&
            !wt_session_measure(session, &block, block.order[i], error)) {
            return false;
        }
        wt_session_keep(session, false);
    }
    wt_pace_end_block(pace, wt_now_s());
    return true;
}

static double find_precision(const wt_session *session) {
    const wt_plan *plan = &session->plan;
    const wattle_table *rows = session->report->rows;
    wattle_compare_options options =
        wt_bench_comparison(rows, &plan->given->compare, wt_keys_get(&plan->tools, 0));
    return wt_bench_precision(rows, &options, plan->tools.count);
}

/* The runs so far stay in the store, under the number that they have. */
static bool start_over(wt_session *session, wt_keys *done, wattle_error *error) {
    wattle_report *report = session->report;
    wattle_table *rows = wattle_table_new();
    if (!rows) {
        return wt_no_memory(error);
    }
    size_t runs = wattle_table_rows(report->rows);
    char kept[64] = "";
    if (session->stored.id) {
        snprintf(kept, sizeof kept, " (benchmark %lld)", session->stored.id);
    }
    wt_report_warn(report,
                   "started over: the sensors now see more than in the first %zu run%s%s, whose "
                   "energy would pass for a saving",
                   runs, wt_plural(runs), kept);
    wattle_table_free(report->rows);
    report->rows = rows;
    json_array_clear(report->row_extras);
    wt_keys_free(done);
    session->pace = wt_pace_start(&session->plan, session->pace.start_s);
    session->stored.id = 0;
    session->kept = 0;
    session->sees_more = false;
    return true;
}

static wt_stop run_blocks(wt_session *session, wt_keys *done, bool *warm, wattle_error *error) {
    wt_pace *pace = &session->pace;
    *pace = wt_pace_start(&session->plan, wt_now_s());
    while (count_done(session, done, pace->blocks) == session->plan.tools.count) {
        pace->blocks++;
    }
    for (;;) {
        if (wt_pace_wants_precision(pace)) {
            wt_pace_tell_precision(pace, find_precision(session));
        }
        wt_stop stop = wt_pace_stop(pace, wt_now_s());
        if (stop != WT_GOING) {
            return stop;
        }
        if (!run_block(session, done, warm, error)) {
            if (session->sees_more && start_over(session, done, error)) {
                continue;
            }
            return session->stop_signal ? WT_INTERRUPTED : WT_FAILED;
        }
        if (session->plan.given->require_sensor &&
            isnan(wt_table_number_at(session->report->rows, 0, "energy_j"))) {
            wt_error_set(error, WATTLE_NO_SENSOR, "a sensor is required, but none moved");
            wt_error_set_remedy(error, "wattle sensors --check tests them under load");
            return WT_FAILED;
        }
    }
}

static wt_stop run_all(wt_session *session, wattle_error *error) {
    wt_keys done = {0};
    bool *warm = calloc(session->plan.round_blocks, sizeof *warm);
    bool ok = (warm && list_done(session, &done)) || wt_no_memory(error);
    wt_stop stop = ok ? run_blocks(session, &done, warm, error) : WT_FAILED;
    free(warm);
    wt_keys_free(&done);
    return stop;
}

wattle_report *wattle_bench(const wattle_bench_options *options, wattle_error *error) {
    wattle_error cause = {0};
    wt_session session = {.report = wt_report_new(&cause)};
    bool begun =
        session.report && wt_plan_make(&session.plan, options, &cause) && begin(&session, &cause);
    wt_stop stop = begun ? run_all(&session, &cause) : WT_FAILED;
    wt_runner_stop(&session.runner, stop == WT_INTERRUPTED || stop == WT_FAILED);
    wattle_meter_free(session.meter);
    bool ok = stop != WT_FAILED || session.pace.blocks > 0;
    if (ok) {
        wt_session_keep(&session, true);
        bool all_kept = session.kept == wattle_table_rows(session.report->rows);
        wt_course course = {.plan = &session.plan,
                            .stop = stop,
                            .signal = session.stop_signal,
                            .failure = &cause,
                            .id = all_kept ? session.stored.id : 0,
                            .window_s = session.window_s,
                            .remeasured = session.remeasured,
                            .other_cpus = session.others.time_s >= SHORTEST_WATCH_S
                                              ? wt_sum_mean(session.others)
                                              : NAN};
        wt_bench_conclude(session.report, &course, &options->compare);
    } else if (error) {
        *error = cause;
    }
    wt_signals_restore(&session.signals);
    wt_text_free(&session.store);
    wt_plan_free(&session.plan);
    return wt_report_finish(session.report, ok, error);
}
