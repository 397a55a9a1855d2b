/* The order of things in a live search, in which no path leaves the device changed. */
#include "tune/live.h"

#include "base/shell.h"

#include <stdlib.h>

enum { MOST_RUNS = 10000, LONGEST_NAME = 120 };

void wt_live_tell(const wt_live *live, const char *format, ...) {
    wt_text text = {0};
    va_list args;
    va_start(args, format);
    wt_text_vprintf(&text, format, args);
    va_end(args);
    if (live->live.tell) {
        live->live.tell(wt_text_string(&text), live->live.context);
    }
    wt_text_free(&text);
}

/* Turns the error into a warning and a status, so that what was measured is kept. */
static void cut_short(wt_live *live, const wattle_error *error) {
    wt_report_advise(live->log, error->message, error->remedy);
    live->status = live->status ? live->status : (int)error->status;
}

static bool check(wt_live *live, wattle_error *error) {
    wattle_live_options *options = &live->live;
    options->all |= options->shard != NULL;
    options->repeats += options->repeats == 0;
    if (!live->argv || !live->argv[0]) {
        wt_error_set(error, WATTLE_BAD_INPUT, "there is no command to run");
        return wt_remedy(error, "give it after --, as in: wattle tune --live -- python train.py");
    }
    if (options->online && (options->all || options->repeats > 1 || options->warmups)) {
        return wt_bad_input(error, "an online search is within one run, so it cannot sweep "
                                   "everything, repeat, warm up or be sharded");
    }
    if (options->cpu && options->choose_gpu) {
        return wt_bad_input(error, "one search tunes the CPUs or a GPU, not both");
    }
    return wt_tune_check(&live->options, error) &&
           wt_shard_parse(options->shard, &live->shard, error) &&
           (!options->runs || wt_check_whole("the number of runs", (double)options->runs,
                                             WT_LEAST_SETTINGS, MOST_RUNS, error)) &&
           wt_check_whole("the number of repeats", (double)options->repeats, 1, MOST_RUNS, error);
}

static bool open_device(wt_live *live, wattle_error *error) {
    for (char *const *word = live->argv; *word && live->workload.length < LONGEST_NAME; word++) {
        wt_text_printf(&live->workload, "%s", word == live->argv ? "" : " ");
        wt_shell_append_word(&live->workload, *word);
    }
    live->device.knob = live->options.knob ? live->options.knob : WATTLE_KNOB_CLOCK;
    return (!live->workload.failed || wt_no_memory(error)) &&
           (live->live.cpu
                ? wt_device_open_cpu(&live->device, error)
                : wt_device_open_gpu(&live->device,
                                     live->live.choose_gpu ? &live->live.gpu_index : NULL, error));
}

static void announce(const wt_live *live) {
    wt_text intent = {0};
    wt_live_intent(live, &intent);
    wt_live_tell(live, "%s", wt_text_string(&intent));
    wt_text_free(&intent);
}

/* Signals are caught from before the journal is written until after the device is back. A failure
 * with nothing measured is an error; after that, it only cuts the search short. */
static bool search(wt_live *live, wattle_error *error) {
    bool ok = wt_live_open_meter(live, error) && wt_signals_catch(&live->child.signals, error) &&
              wt_guard_record(&live->guard, &live->device, error);
    if (ok) {
        announce(live);
        ok = (live->live.online ? wt_live_online : wt_live_runs)(live, error);
    }
    bool has_rows = wattle_table_rows(live->log->rows) > 0;
    if (!ok && has_rows) {
        cut_short(live, error);
    }
    bool was_changed = live->device.changed;
    if (!wt_guard_restore(&live->guard, &live->device, error)) {
        cut_short(live, error);
        return has_rows;
    }
    if (was_changed) {
        wt_live_tell(live, "%s is restored.", live->device.name);
    }
    return ok || has_rows;
}

static void release(wt_live *live) {
    wt_child_free(&live->child);
    wt_guard_release(&live->guard);
    wattle_meter_free(live->meter);
    wt_device_close(&live->device);
    wattle_report_free(live->log);
    wt_text_free(&live->workload);
    wt_text_free(&live->variables[0]);
    wt_text_free(&live->variables[1]);
    free(live->plan);
}

wattle_report *wattle_tune_live(char *const *argv, const wattle_live_options *live,
                                const wattle_tune_options *options, wattle_error *error) {
    wattle_error cause = {0}; /* the search reads its own errors, and the caller's may be NULL */
    wt_live state = {.argv = argv, .log = wt_report_new(&cause)};
    state.live = live ? *live : state.live;
    state.options = options ? *options : state.options;
    bool dry_run = state.live.dry_run;
    bool ok = state.log && check(&state, &cause) &&
              (dry_run || wt_guard_start(&state.guard, &cause)) && open_device(&state, &cause) &&
              (dry_run || wt_guard_claim(&state.guard, &state.device, &cause)) &&
              wt_device_survey(&state.device, &cause) && wt_live_plan(&state, &cause) &&
              (dry_run || search(&state, &cause));
    wattle_report *report = ok ? wt_live_report(&state, &cause) : NULL;
    release(&state);
    if (!report && error) {
        *error = cause;
    }
    return report;
}
