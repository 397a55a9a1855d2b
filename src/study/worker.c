#include "study/worker.h"

#include "base/units.h"
#include "meter/clock.h"
#include "table/json_fields.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

bool wt_worker_heed(wt_signal signal, wattle_error *error) {
    return !wt_signal_means_stop(signal) ||
           wt_fail(error, "stopped by signal %d (%s)", signal.number, strsignal(signal.number));
}

void wt_worker_look(wt_worker *worker, pid_t pid) {
    if (wt_now_s() >= worker->look_s) {
        wt_cpu_look(&worker->cpu, pid);
        worker->look_s = wt_now_s() + 1;
    }
}

bool wt_worker_is_timely(const wt_worker *worker, wattle_error *error) {
    if (wt_now_s() < worker->give_up_s) {
        return true;
    }
    wt_error_set(error, WATTLE_FAILED, "a workload overran its window by %s, and was stopped",
                 wt_quantity(worker->study->protocol.timeout_s, WT_SECONDS).text);
    return wt_remedy(error, "if it was only slow, the protocol needs a longer timeout_s");
}

bool wt_worker_rest(wt_worker *worker, double time_s, wattle_error *error) {
    double end_s = wt_now_s() + time_s;
    for (;;) {
        wt_signal signal = wt_signals_next(&worker->signals, fmax(end_s - wt_now_s(), 0));
        if (!wt_worker_heed(signal, error)) {
            return false;
        }
        if (signal.number == 0 && wt_now_s() >= end_s) {
            return true;
        }
    }
}

bool wt_worker_quote_errors(const wt_worker *worker, wattle_error *error) {
    char tail[600] = "";
    off_t start = lseek(fileno(worker->errors), 0, SEEK_END) - (off_t)(sizeof tail - 1);
    if (pread(fileno(worker->errors), tail, sizeof tail - 1, start > 0 ? start : 0) > 0) {
        wt_error_set_remedy(error, "%s", tail);
    }
    return false;
}

/* Waits for us to be killed, which closes its socket, and then ends the command under way and its
 * own process group, which the load program joins. It is told each command's group, then 0. */
static int sweep_up(int socket, const void *subject) {
    (void)subject;
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    prctl(PR_SET_NAME, "study-sweeper"); /* so that killing wattle by name passes it over */
    setpgid(0, 0);
    int group = 0;
    for (int told = 0; wt_receive_number(socket, &told);) {
        group = told;
    }
    if (group > 0) {
        kill(-group, SIGKILL);
    }
    return kill(-getpid(), SIGKILL);
}

static bool start_sweeper(wt_process *sweeper, wattle_error *error) {
    /* Both sides make the group, since either may run first. */
    return wt_process_start(sweeper, sweep_up, NULL, error) &&
           (setpgid(sweeper->pid, sweeper->pid) == 0 ||
            wt_fail(error, "cannot make a process group: %s", strerror(errno)));
}

bool wt_worker_start(wt_worker *worker, const json_t *cpus, wattle_error *error) {
    worker->look_s = INFINITY;
    worker->errors = tmpfile();
    if (!worker->errors || fcntl(fileno(worker->errors), F_SETFL, O_APPEND) != 0) {
        return wt_fail(error, "cannot make a temporary file: %s", strerror(errno));
    }
    return start_sweeper(&worker->sweeper, error) && wt_signals_catch(&worker->signals, error) &&
           (!worker->study->protocol.program || wt_load_start(worker, cpus, error));
}

void wt_worker_stop(wt_worker *worker) {
    if (worker->sweeper.pid > 0) {
        kill(-worker->sweeper.pid, SIGKILL);
    }
    wt_process_end(&worker->load);
    wt_process_end(&worker->sweeper);
    wt_signals_restore(&worker->signals);
    json_decref(worker->greeting);
    if (worker->errors) {
        fclose(worker->errors);
    }
    *worker = (wt_worker){0};
}

bool wt_worker_warm_up(wt_worker *worker, const wt_study_workload *workload, double time_s,
                       wattle_error *error) {
    if (ftruncate(fileno(worker->errors), 0) != 0) {
        return wt_fail(error, "cannot empty a temporary file: %s", strerror(errno));
    }
    if (!workload) {
        return wt_worker_rest(worker, time_s, error);
    }
    if (workload->command) {
        return time_s == 0 || wt_worker_run_command(worker, workload, time_s, &(wt_work){0}, error);
    }
    json_t *reply = wt_load_ask(worker, "prepare", workload->family, time_s, error);
    json_decref(reply);
    return reply != NULL;
}

static bool run_load(wt_worker *worker, const wt_study_workload *workload, double time_s,
                     wt_work *work, wattle_error *error) {
    json_t *reply = wt_load_ask(worker, "run", "", time_s, error);
    bool ok = reply != NULL;
    *work = (wt_work){.steps = wt_number_at(reply, "steps"),
                      .flops = wt_number_at(reply, "flops"),
                      .bytes = wt_number_at(reply, "bytes"),
                      .cpu_time_s = wt_number_at(reply, "cpu_time_s"),
                      .time_s = wt_number_at(reply, "time_s")};
    json_decref(reply);
    /* Once it is in the log, a count that the analysis refuses could never be taken back. */
    bool counts = work->steps >= 1 && work->flops >= 1 && work->flops <= WT_LARGEST_FIGURE &&
                  !(work->bytes < 0 || work->bytes > WT_LARGEST_FIGURE);
    return ok && (counts || wt_fail(error, "%s gave no usable count of its work for %s",
                                    worker->study->protocol.program, workload->family));
}

bool wt_worker_run(wt_worker *worker, const wt_study_workload *workload, double time_s,
                   wt_work *work, wattle_error *error) {
    bool ok = false;
    wt_cpu_start(&worker->cpu);
    worker->look_s = wt_now_s() + fmin(time_s / 2, 1);
    if (!workload) {
        *work = (wt_work){.steps = NAN, .flops = NAN, .bytes = NAN, .time_s = NAN};
        ok = wt_worker_rest(worker, time_s, error);
        wt_worker_look(worker, 0);
    } else {
        *work = (wt_work){0};
        ok = (workload->command ? wt_worker_run_command : run_load)(worker, workload, time_s, work,
                                                                    error);
    }
    worker->look_s = INFINITY;
    work->cpu = wt_cpu_stop(&worker->cpu);
    return ok;
}
