/* Running a command of the user's. Each run has a process group of its own, so that all that its
 * shell started can be ended with it. */
#include "study/worker.h"

#include "base/shell.h"
#include "meter/clock.h"
#include "run/child.h"
#include "study/files.h"

#include <math.h>
#include <unistd.h>

/* A signal to stop is passed on to the shell, which may ignore it, or wait for a child that never
 * had it. So that wait ends within a second. */
static bool await(wt_worker *worker, wt_child *child, wattle_error *error) {
    while (wt_child_wait(child, fmin(fmin(worker->look_s, worker->give_up_s), wt_now_s() + 1),
                         error)) {
        if (!wt_worker_heed((wt_signal){.number = child->outcome.stop_signal}, error)) {
            return false;
        }
        if (wt_child_has_ended(child)) {
            return true;
        }
        if (!wt_worker_is_timely(worker, error)) {
            return false;
        }
        wt_worker_look(worker, child->command.pid);
    }
    return false;
}

/* What it leaves running would be charged to the windows that follow. */
static bool run_once(wt_worker *worker, wt_child *child, wattle_error *error) {
    pid_t group = child->command.pid;
    bool grouped = setpgid(group, group) == 0;
    wt_send_number(worker->sweeper.socket, grouped ? group : 0);
    bool ok = wt_child_release(child, error) && await(worker, child, error);
    if (grouped) {
        kill(-group, SIGKILL);
    }
    wt_send_number(worker->sweeper.socket, 0);
    return ok;
}

static bool repeat(wt_worker *worker, wt_child *child, double time_s, wt_work *work,
                   wattle_error *error) {
    double start_s = wt_now_s();
    worker->give_up_s = start_s + time_s + worker->study->protocol.timeout_s;
    bool ok = true;
    for (bool more = true; ok && more;) {
        ok = run_once(worker, child, error);
        work->steps++;
        work->time_s = wt_now_s() - start_s;
        more = work->time_s < time_s && child->outcome.exit_status == 0;
        ok = ok && (!more || wt_child_prepare_again(child, error));
    }
    work->cpu_time_s = child->outcome.cpu_time_s;
    return ok;
}

bool wt_worker_run_command(wt_worker *worker, const wt_study_workload *workload, double time_s,
                           wt_work *work, wattle_error *error) {
    if (!wt_worker_rest(worker, 0, error)) {
        return false;
    }
    /* With no shell left in between, the command gets our signals. */
    wt_text script = {0};
    wt_text_printf(&script, "CDPATH= cd -P -- ");
    wt_shell_append_word(&script, wt_study_directory(worker->study).text);
    wt_text_printf(&script, " || exit\n%s%s",
                   wt_command_is_simple(worker->study, workload->command) ? "exec " : "",
                   workload->command);
    char *argv[] = {"/bin/sh", "-c", script.data, NULL};
    wt_launch launch = {.quiet = true, .errors = worker->errors};
    wt_child child = {0};
    wt_signals_restore(&worker->signals); /* the child takes them over */
    bool ok = (!script.failed || wt_no_memory(error)) &&
              wt_child_prepare_with(&child, argv, &launch, error) &&
              repeat(worker, &child, time_s, work, error);
    int status = child.outcome.exit_status;
    wt_child_free(&child);
    wt_text_free(&script);
    ok = ok && wt_signals_catch(&worker->signals, error);
    if (ok && status != 0) {
        wt_error_set(error, WATTLE_FAILED, "the command of \"%.100s\" failed with status %d",
                     workload->family, status);
        return wt_worker_quote_errors(worker, error);
    }
    work->flops = work->steps * workload->flops;
    work->bytes = work->steps * workload->bytes;
    return ok;
}
