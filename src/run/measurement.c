#include "run/measurement.h"

#include "meter/clock.h"

#include <math.h>

/* Always false. The first warning is the cause: those of discovery come before the others. */
static bool refuse(wattle_meter *meter, wattle_error *error) {
    wattle_reading *reading = wt_meter_watch(meter, 0, error);
    if (reading) {
        bool explained = reading->warnings.count > 0;
        wt_error_set(error, WATTLE_NO_SENSOR, "a sensor is required, but %s",
                     explained ? wattle_reading_warning(reading, 0) : "none can be read");
        wt_error_set_remedy(error, "%s%swattle sensors lists all that was tried.",
                            explained ? wattle_reading_remedy(reading, 0) : "",
                            explained && *wattle_reading_remedy(reading, 0) ? "\n" : "");
    }
    wattle_reading_free(reading);
    return false;
}

static bool set_up(wt_measurement *m, wattle_error *error) {
    const wattle_run *settings = m->settings;
    m->meter = wattle_meter_new_for(settings->gpus, error);
    if (!m->meter) {
        return false;
    }
    bool has_sensor = wt_meter_has_sensor(m->meter);
    if (!has_sensor && settings->require_sensor) {
        return refuse(m->meter, error);
    }
    if (!wt_power_trace_open(&m->trace, settings->trace, settings->interval_s, error)) {
        return false;
    }
    if (settings->idle_s > 0) {
        if (!wt_idle_measure(&m->idle, m->meter, has_sensor ? settings->idle_s : 0, error)) {
            return false;
        }
        wt_power_plot_add_idle(&m->plot, wt_idle_whole(&m->idle));
    }
    return true;
}

static pid_t root_of(const wt_measurement *m) {
    return m->argv ? m->child.command.pid : m->watch.pid;
}

static bool has_ended(const wt_measurement *m) {
    return m->argv ? wt_child_has_ended(&m->child) : m->watch.ended;
}

static bool wait_until(wt_measurement *m, double deadline_s, wattle_error *error) {
    if (m->argv) {
        return wt_child_wait(&m->child, deadline_s, error);
    }
    wt_watch_wait(&m->watch, deadline_s);
    return true;
}

static void add_row(wt_measurement *m, const wattle_window *window) {
    /* Losing a row for want of memory is no reason to end the user's command. */
    wattle_reading *so_far = wattle_window_read(window, NULL);
    if (so_far) {
        wt_power_plot_add(&m->plot, wt_power_trace_row_start(&m->trace, so_far), so_far);
        wt_power_trace_advance(&m->trace, so_far);
    }
}

/* Often at first, so that a short run is seen too. */
static double look_period_s(double elapsed_s) {
    return fmin(fmax(elapsed_s / 5, 0.2), 1);
}

static void look_around(wt_measurement *m) {
    wt_own_look(&m->own);
    wt_cpu_look(&m->cpu_tracker, root_of(m));
    wt_watch_look(&m->watch);
}

static bool follow(wt_measurement *m, const wattle_window *window, wattle_error *error) {
    double interval_s =
        m->settings->trace || m->settings->plot ? m->settings->interval_s : INFINITY;
    double start_s = wt_now_s();
    double row_s = start_s + interval_s;
    double look_s = start_s + look_period_s(0);
    wt_meter_expect_reads(m->meter, interval_s);
    /* Where rows are frequent, a look waits for the next of them rather than wake us itself. */
    while (wait_until(m, interval_s <= look_period_s(0) ? row_s : fmin(row_s, look_s), error)) {
        if (has_ended(m)) {
            return true;
        }
        double now_s = wt_now_s();
        if (now_s >= row_s) {
            add_row(m, window);
            /* Rows that are late are not made up for with a burst of short ones. */
            row_s = fmax(row_s + interval_s, wt_now_s() + interval_s / 2);
        }
        if (now_s >= look_s) {
            look_around(m);
            look_s = now_s + look_period_s(now_s - start_s);
        }
    }
    return false;
}

static bool let_go(wt_measurement *m, wattle_error *error) {
    return m->argv ? wt_child_release(&m->child, error)
                   : wt_watch_begin(&m->watch, m->duration_s, error);
}

bool wt_measurement_take(wt_measurement *m, wattle_error *error) {
    if (!set_up(m, error)) {
        return false;
    }
    if (root_of(m) && m->meter->channel_count > 0 &&
        !wt_own_start(&m->own, m->meter, root_of(m), error)) {
        return false;
    }
    wt_cpu_start(&m->cpu_tracker);
    wattle_window *window = wattle_window_open(m->meter, error);
    if (window && let_go(m, error) && follow(m, window, error)) {
        m->reading = wattle_window_read(window, error);
    }
    wattle_window_free(window);
    wt_watch_look(&m->watch);
    wt_own_stop(&m->own);
    m->cpu = wt_cpu_stop(&m->cpu_tracker);
    if (m->reading) {
        wt_power_plot_add(&m->plot, wt_power_trace_row_start(&m->trace, m->reading), m->reading);
    }
    return m->reading != NULL;
}
