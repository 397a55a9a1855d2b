/* One run under way: of a command, or of something that is only watched. */
#ifndef WT_RUN_MEASUREMENT_H
#define WT_RUN_MEASUREMENT_H

#include "run/cpu_state.h"
#include "run/idle.h"
#include "run/own.h"
#include "run/power_plot.h"
#include "run/power_trace.h"
#include "run/run.h"
#include "run/watch.h"

typedef struct {
    const wattle_run *settings;
    char *const *argv; /* NULL if there is no command, and the watch is used in the child's place */
    wt_child child;
    wt_watch watch;
    double duration_s;
    wattle_meter *meter;
    wt_power_trace trace;
    wt_power_plot plot;
    wt_own_tracker own;
    wt_cpu_tracker cpu_tracker;
    wt_cpu_state cpu;
    wt_idle idle;
    wattle_reading *reading;
} wt_measurement;

/* measurement.c. Opens the meter, lets the command go, and returns once there is a reading. */
bool wt_measurement_take(wt_measurement *m, wattle_error *error);

#endif
