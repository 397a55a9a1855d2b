/* Running a command and measuring what it uses. docs/measure.md and docs/sensors.md describe the
 * reports. */
#ifndef WATTLE_RUN_H
#define WATTLE_RUN_H

#include <wattle/report.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How to measure, and how the last command ended. Setters copy their strings. */
typedef struct wattle_run wattle_run;

wattle_run *wattle_run_new(wattle_error *error);
void wattle_run_free(wattle_run *run);

/* Writes power against time to a CSV file as the command runs; "-" is standard output. */
bool wattle_run_set_trace(wattle_run *run, const char *path, wattle_error *error);
/* The time between the trace's rows, 0.1 s unless set. It does not affect the result. */
bool wattle_run_set_interval(wattle_run *run, double interval_s, wattle_error *error);
/* Measures the machine at rest for this long first, to give the energy above idle. */
bool wattle_run_set_idle(wattle_run *run, double idle_s, wattle_error *error);
/* As in wattle_meter_new_for. The command's own environment is not changed. */
bool wattle_run_set_gpus(wattle_run *run, const char *gpus, wattle_error *error);
/* These add the cost, in any currency, and the grams of CO2e of the energy that is measured. */
bool wattle_run_set_price(wattle_run *run, double per_kwh, wattle_error *error);
bool wattle_run_set_carbon(wattle_run *run, double g_per_kwh, wattle_error *error);
/* Gives the report a plot of power over time, and the command's named windows if it has any. */
void wattle_run_plot(wattle_run *run, bool wanted);
/* With no sensor, fails with WATTLE_NO_SENSOR and does not start the command. */
void wattle_run_require_sensor(wattle_run *run, bool required);
/* Adds a column of text, such as "problem" or "tool". The names of results are refused. */
bool wattle_run_add_label(wattle_run *run, const char *name, const char *value,
                          wattle_error *error);

/* Runs `argv`, which ends with NULL, as execvp would, and waits. A command that fails still gives
 * a report. Meanwhile the process's handlers for CHLD, PIPE, XFSZ and the signals that are passed
 * on (INT, QUIT, TERM, HUP, USR1, USR2) are replaced, so only one call can be under way at once. */
wattle_report *wattle_run_command(wattle_run *run, char *const *argv, wattle_error *error);
/* Watches a process that is already running, or with a `pid` of 0 the machine: until it ends, until
 * `duration_s` has passed unless that is 0, or until this process is sent INT, QUIT, TERM or HUP.
 */
wattle_report *wattle_run_watch(wattle_run *run, int pid, double duration_s, wattle_error *error);
/* Runs `argv` as one rank of a parallel job. Each node is measured once, into a file in `folder`,
 * and wattle_import adds those up; the report here has only warnings and a hint. The first rank on
 * a node forks a process that measures it, so call this before starting threads. A trace and idle
 * power are refused. docs/clusters.md has the rules. */
wattle_report *wattle_run_rank(wattle_run *run, const char *folder, char *const *argv,
                               wattle_error *error);

/* As a shell would show it: the command's own, or 128 plus the signal that ended it; 127 if it was
 * not found, 126 if it could not be executed, 125 if it was not tried. */
int wattle_run_exit_status(const wattle_run *run);
/* Whether the command died of a SIGINT that this process was sent too. */
bool wattle_run_interrupted(const wattle_run *run);

/* Lists the sensors and their power over a moment, and why any cannot be used. `usable`, which may
 * be NULL, is whether any that a total is made from can be read. */
wattle_report *wattle_sensors(bool *usable, wattle_error *error);

/* Start from {0}. */
typedef struct {
    const char *gpus;  /* as in wattle_meter_new_for */
    bool check;        /* rests, then applies a load, to see how each sensor responds */
    double duration_s; /* of each of those two; 2 s unless set */
    char *const *load; /* a command, whose output goes to stderr; NULL for a load of our own */
    WATTLE_RESERVED(16);
} wattle_sensors_options;

/* In a check, `usable` is whether a sensor of the total responded, and none failed to. */
wattle_report *wattle_sensors_with(const wattle_sensors_options *options, bool *usable,
                                   wattle_error *error);

#ifdef __cplusplus
}
#endif

#endif
