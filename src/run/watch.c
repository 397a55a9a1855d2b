#include "run/watch.h"

#include "meter/clock.h"
#include "run/proc.h"

#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* How often a process is looked for, where the kernel (before 5.3) cannot say when it ends. */
static const double POLL_S = 0.05;

bool wt_watch_prepare(wt_watch *watch, pid_t pid, wattle_error *error) {
    watch->pid = pid;
    if (pid == 0) {
        return true;
    }
    wt_proc proc;
    if (!wt_proc_read(pid, &proc) || proc.state == 'Z') {
        wt_error_set(error, WATTLE_BAD_INPUT, "there is no running process %d", (int)pid);
        return wt_remedy(error, "pgrep NAME gives a program's number");
    }
    memcpy(watch->name, proc.name, sizeof watch->name);
    watch->handle = (int)syscall(SYS_pidfd_open, pid, 0);
    watch->has_handle = watch->handle >= 0;
    return true;
}

bool wt_watch_begin(wt_watch *watch, double duration_s, wattle_error *error) {
    watch->end_s = wt_now_s() + duration_s;
    watch->cpu_before_s = watch->pid ? wt_proc_tree_cpu_time_s(watch->pid) : NAN;
    return wt_signals_catch(&watch->signals, error);
}

static bool process_has_ended(const wt_watch *watch) {
    if (watch->has_handle) {
        return poll(&(struct pollfd){.fd = watch->handle, .events = POLLIN}, 1, 0) > 0;
    }
    return watch->pid && !wt_proc_is_running(watch->pid);
}

void wt_watch_wait(wt_watch *watch, double deadline_s) {
    double longest_s = watch->pid && !watch->has_handle ? POLL_S : INFINITY;
    do {
        double wait_s = fmin(fmin(deadline_s, watch->end_s) - wt_now_s(), longest_s);
        wt_signal signal =
            wt_signals_next_or(&watch->signals, watch->has_handle ? watch->handle : -1, wait_s);
        if (wt_signal_means_stop(signal)) {
            watch->outcome.stop_signal = signal.number;
        }
        watch->ended =
            watch->outcome.stop_signal || wt_now_s() >= watch->end_s || process_has_ended(watch);
    } while (!watch->ended && wt_now_s() < deadline_s);
}

void wt_watch_look(wt_watch *watch) {
    if (watch->pid) {
        /* The sum falls when a descendant is orphaned, but the time that it had used was used. */
        double since_s = wt_proc_tree_cpu_time_s(watch->pid) - watch->cpu_before_s;
        watch->outcome.cpu_time_s = fmax(watch->outcome.cpu_time_s, round(since_s * 1e6) / 1e6);
    }
}

void wt_watch_free(wt_watch *watch) {
    if (watch->has_handle) {
        close(watch->handle);
    }
    watch->has_handle = false;
    wt_signals_restore(&watch->signals);
}
