/* A benchmark under way. */
#ifndef WT_BENCH_SESSION_H
#define WT_BENCH_SESSION_H

#include "bench/pace.h"
#include "bench/runner.h"
#include "meter/track.h"
#include "run/record.h"
#include "store/store.h"

typedef struct {
    wt_plan plan;
    wt_pace pace;
    wattle_report *report; /* its rows are the runs so far */

    wt_process runner;
    wt_signals signals;
    int stop_signal;

    wattle_meter *meter;
    double window_s;
    int coverage;      /* of the rows so far, as coverage.c scores it */
    bool sees_more;    /* a window has just had more than that, so they must be made again */
    size_t remeasured; /* windows that had less */
    wt_sum others;     /* CPU time that was not the commands', in the windows that have an energy */

    wt_text store; /* its path */
    wt_stored_bench stored;
    size_t kept;    /* rows */
    double retry_s; /* after a failure to keep them, when to try again */

    wattle_bench_progress progress;
} wt_session;

/* measure.c. These are false if they fail, or have set `stop_signal` or `sees_more`. */
bool wt_session_warm_up(wt_session *session, const wt_bench_block *block, wattle_error *error);
/* Measures one command of a block, and adds its row. */
bool wt_session_measure(wt_session *session, const wt_bench_block *block, size_t command,
                        wattle_error *error);

/* execute.c. A script of one command, ready for the runner; free `strings` whatever happens. */
typedef struct {
    const char *role; /* for errors: "", "--prepare " or "--outcome " */
    const char *tool, *problem;
    const char *script; /* as it was typed */
    wt_text strings;
    size_t line_start; /* in them; any words follow the line */
} wt_errand;

bool wt_errand_make(wt_errand *errand, const char *script, bool direct, wattle_error *error);
/* A command that fails is a failure here, unless the request ignores that. */
bool wt_session_execute(wt_session *session, const wt_errand *errand, wt_request request,
                        wt_reply *result, wattle_error *error);
/* Explains how it failed. Always false. */
bool wt_errand_fail(const wt_errand *errand, const wt_reply *result, wattle_error *error);
/* Waits, minding signals. */
bool wt_session_rest(wt_session *session, double time_s);

/* row.c. Adds what one run of those in the window used. */
typedef struct {
    const wt_errand *errand;
    const wt_reply *result;
    const wattle_reading *reading;
    size_t block;
    double outcome; /* NAN if there is none */
} wt_window;

void wt_session_add_row(wt_session *session, const wt_window *window);

/* coverage.c. A score that is the same for energies that are of the same parts of the machine, and
 * lower if a sensor missed some of the time. Of a window, and of the details of a stored run. */
int wt_coverage_of_reading(const wattle_reading *reading);
int wt_coverage_of_details(const json_t *details);

/* keep.c. Finds the store, and if asked the runs to go on from. */
bool wt_session_recall(wt_session *session, wattle_error *error);
/* Keeps the rows that are new. Only the `last` call warns of a failure. */
void wt_session_keep(wt_session *session, bool last);

#endif
