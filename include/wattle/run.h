/* Running a command and measuring what it uses. docs/measure.md describes the reports. */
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
/* With no sensor, fails with WATTLE_NO_SENSOR and does not start the command. */
void wattle_run_require_sensor(wattle_run *run, bool required);
/* Adds a column of text, such as "problem" or "tool". The names of results are refused. */
bool wattle_run_add_label(wattle_run *run, const char *name, const char *value,
                          wattle_error *error);

/* Runs `argv`, which ends with NULL, as execvp would, and waits. A command that fails still gives
 * a report. Meanwhile the process's handlers for SIGCHLD, SIGPIPE and the signals that are passed
 * on (INT, QUIT, TERM, HUP, USR1, USR2) are replaced, so only one call can be under way at once. */
wattle_report *wattle_run_command(wattle_run *run, char *const *argv, wattle_error *error);

/* As a shell would show it: the command's own, or 128 plus the signal that ended it; 127 if it was
 * not found, 126 if it could not be executed, 125 if it was not tried. */
int wattle_run_exit_status(const wattle_run *run);
/* Whether the command died of a SIGINT that this process was sent too. */
bool wattle_run_interrupted(const wattle_run *run);

/* Lists the sensors and their power over a moment, and why any cannot be used. `usable`, which may
 * be NULL, is whether any that a total is made from can be read. */
wattle_report *wattle_sensors(bool *usable, wattle_error *error);

#ifdef __cplusplus
}
#endif

#endif
