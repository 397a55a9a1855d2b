/* A run, from its start to its report. */
#include "base/shell.h"
#include "run/measurement.h"
#include "run/record.h"

#include <math.h>
#include <string.h>

static void add_warnings(const wt_measurement *m, const wt_record *record) {
    wt_warnings *warnings = &m->reading->warnings;
    bool measured = !isnan(m->reading->energy_j);
    wt_own_warn(record->own, m->reading);
    if (m->trace.failure) {
        wt_warn(warnings, WT_ALWAYS, "the trace is cut short: cannot write %s: %s",
                m->settings->trace, strerror(m->trace.failure));
    }
    if (m->trace.skipped > 0) {
        wt_warn(warnings, WT_ALWAYS,
                "the trace lacks %zu row%s, for which its reader was not ready", m->trace.skipped,
                wt_plural(m->trace.skipped));
    }
    wt_idle_warn(&m->idle, m->reading);
    if (record->idle && measured && isnan(wt_record_net_j(record))) {
        wt_warn(warnings, WT_ALWAYS, "there is no net energy, since a sensor %s",
                isnan(wt_record_idle_w(record)) ? "gave no reading, or did not move, at idle"
                                                : "missed part of the run");
    }
    if (!measured && (record->price_per_kwh || record->carbon_g_per_kwh)) {
        wt_warn(warnings, WT_ALWAYS, "there is no cost or carbon without a measurement");
    }
}

static void say_method(const wt_record *record, wattle_report *report) {
    wt_text command = {0};
    for (char *const *word = record->argv; word && *word; word++) {
        wt_text_printf(&command, "%s", command.length ? " " : "");
        wt_shell_append_word(&command, *word);
    }
    const char *subject = record->argv ? record->argv[0] : record->process_name;
    wt_report_title(report, "Energy of %s", record->argv || record->pid ? subject : "this machine");
    if (record->argv) {
        wt_report_fact(report, "Measured", "%s", wt_text_string(&command));
    }
    for (size_t i = 0; i < record->reading->share_count; i++) {
        const wt_share *share = &record->reading->shares[i];
        if (share->in_total) {
            wt_report_fact(report, share->domain.name, "%s, by %s", share->domain.sensor,
                           share->method == WT_BY_COUNTER ? "its energy counter"
                                                          : "integrating power");
        }
    }
    wt_report_say(
        report, WT_BLOCK_METHOD, "%s",
        isnan(record->reading->energy_j)
            ? "No sensor gave a reading, so nothing here is a measurement of energy."
            : "The machine's own sensors were read ten times a second or more. The total "
              "adds up only parts that do not overlap, and includes every other process.");
    report->failed |= command.failed;
    wt_text_free(&command);
}

static const double *if_given(const double *factor) {
    return isnan(*factor) ? NULL : factor;
}

static wattle_report *report_on(wt_measurement *m, wt_ending outcome, wattle_error *error) {
    wt_own own = wt_own_estimate(&m->own, m->reading, outcome.cpu_time_s);
    wt_record record = {.argv = m->argv,
                        .pid = m->watch.pid,
                        .process_name = m->watch.name,
                        .labels = m->settings->labels,
                        .reading = m->reading,
                        .idle = wt_idle_whole(&m->idle) ? &m->idle : NULL,
                        .outcome = outcome,
                        .own = &own,
                        .cpu = &m->cpu,
                        .price_per_kwh = if_given(&m->settings->price_per_kwh),
                        .carbon_g_per_kwh = if_given(&m->settings->carbon_g_per_kwh)};
    add_warnings(m, &record);
    wattle_report *report = wt_report_new(error);
    if (report) {
        report->failed = m->reading->warnings.failed;
        wt_record_add_row(&record, report);
        wt_record_describe(&record, report);
        wt_power_plot_finish(&m->plot, m->reading, report);
        say_method(&record, report);
    }
    return wt_report_finish(report, true, error);
}

static wattle_report *measure(wattle_run *run, wt_measurement *m, bool prepared,
                              wattle_error *error) {
    bool ok = prepared && wt_measurement_take(m, error);
    wt_power_trace_close(&m->trace, m->reading);
    wattle_meter_free(m->meter);
    run->outcome = m->argv ? m->child.outcome : m->watch.outcome;
    run->outcome.exit_status = m->argv || ok ? run->outcome.exit_status : WT_NOT_TRIED;
    wattle_report *report = ok ? report_on(m, run->outcome, error) : NULL;
    wt_idle_free(&m->idle);
    wattle_reading_free(m->reading);
    wt_own_free(&m->own);
    wt_power_plot_free(&m->plot);
    wt_watch_free(&m->watch);
    wt_child_free(&m->child);
    return report;
}

wattle_report *wattle_run_command(wattle_run *run, char *const *argv, wattle_error *error) {
    wt_measurement m = {.settings = run, .argv = argv, .child.outcome.exit_status = WT_NOT_TRIED};
    wt_launch launch = {.environment = m.plot.environment};
    bool prepared = (!run->plot || wt_power_plot_open(&m.plot, error)) &&
                    wt_child_prepare_with(&m.child, argv, &launch, error);
    return measure(run, &m, prepared, error);
}

static bool check_watch(const wattle_run *run, int pid, double duration_s, wattle_error *error) {
    if (pid < 0 || !(duration_s >= 0) || (pid == 0 && duration_s == 0)) {
        return wt_bad_input(error, "there is neither a process to watch, nor a time to watch for");
    }
    if (run->idle_s > 0) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "idle power cannot be measured while what is watched is already running");
        return wt_remedy(error, "measure it when the machine rests: wattle run --duration 10s");
    }
    return true;
}

wattle_report *wattle_run_watch(wattle_run *run, int pid, double duration_s, wattle_error *error) {
    wt_measurement m = {.settings = run, .duration_s = duration_s > 0 ? duration_s : INFINITY};
    bool prepared = check_watch(run, pid, duration_s, error) &&
                    wt_watch_prepare(&m.watch, pid, error) &&
                    (!run->plot || wt_power_plot_open(&m.plot, error));
    return measure(run, &m, prepared, error);
}
