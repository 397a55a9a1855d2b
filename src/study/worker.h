/* What does the work of a window: the load program, which stays open and is sent requests
 * (docs/load.md), or a command of the user's. Whatever waits here fails if we are told to stop. */
#ifndef WT_STUDY_WORKER_H
#define WT_STUDY_WORKER_H

#include "run/cpu_state.h"
#include "run/process.h"
#include "run/signals.h"
#include "study/folder.h"

typedef struct {
    double steps, flops, bytes, cpu_time_s;
    double time_s; /* by the worker's own clock */
    wt_cpu_state cpu;
} wt_work;

/* Start from {0} with a study, and stop it whatever happens. */
typedef struct {
    const wt_study *study;
    wt_signals signals;
    FILE *errors; /* the workloads' stderr */
    wt_process load;
    wt_process sweeper; /* ends the workloads if we are killed */
    json_t *greeting;   /* the load program's, if the protocol has one */
    wt_cpu_tracker cpu;
    double look_s;    /* when to look at the CPU next; infinite outside a window */
    double give_up_s; /* when the work under way is taken to have hung */
} wt_worker;

/* worker.c. `cpus` is an array of the numbers of those to pin the load program's threads to. */
bool wt_worker_start(wt_worker *worker, const json_t *cpus, wattle_error *error);
/* Sets a workload up and runs it, unmeasured. NULL is idle. */
bool wt_worker_warm_up(wt_worker *worker, const wt_study_workload *workload, double time_s,
                       wattle_error *error);
/* Whole steps, or runs of the command, until that time has passed. */
bool wt_worker_run(wt_worker *worker, const wt_study_workload *workload, double time_s,
                   wt_work *work, wattle_error *error);
void wt_worker_stop(wt_worker *worker);

/* Fails if the signal means stop. */
bool wt_worker_heed(wt_signal signal, wattle_error *error);
/* Fails if such a signal has come, or comes within `time_s`. */
bool wt_worker_rest(wt_worker *worker, double time_s, wattle_error *error);
/* Looks at the CPU if that is due; `pid` is the process at work, or 0. */
void wt_worker_look(wt_worker *worker, pid_t pid);
/* Fails if the work under way has hung. */
bool wt_worker_is_timely(const wt_worker *worker, wattle_error *error);
/* Makes the end of the workloads' stderr the remedy of the error just set. Always false. */
bool wt_worker_quote_errors(const wt_worker *worker, wattle_error *error);

/* worker_command.c */
bool wt_worker_run_command(wt_worker *worker, const wt_study_workload *workload, double time_s,
                           wt_work *work, wattle_error *error);

/* worker_load.c */
bool wt_load_start(wt_worker *worker, const json_t *cpus, wattle_error *error);
/* Sends "VERB FAMILY TIME", with no time if it is 0. The caller frees the reply. */
json_t *wt_load_ask(wt_worker *worker, const char *verb, const char *family, double time_s,
                    wattle_error *error);

#endif
