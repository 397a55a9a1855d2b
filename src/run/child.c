#include "run/child.h"

#include "meter/clock.h"

#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int execute_when_told(int socket, const void *subject) {
    char *const *argv = subject;
    int go = 0;
    if (wt_receive_number(socket, &go)) {
        execvp(argv[0], argv);
        wt_send_number(socket, errno);
    }
    return WT_NOT_TRIED;
}

/* A signal does not say whether it was sent to us or to our whole process group, the command
 * included. The witness is in the group and does nothing, so it has a signal only in that case. */
static int bear_witness(int socket, const void *subject) {
    (void)subject;
    sigset_t set;
    sigfillset(&set);
    sigprocmask(SIG_SETMASK, &set, NULL);
    prctl(PR_SET_NAME, "signal-witness"); /* so that signalling wattle by name passes it over */
    int number = 0;
    while (wt_receive_number(socket, &number)) {
        const struct timespec moment = {.tv_nsec = 20000000};
        sigemptyset(&set);
        sigaddset(&set, number);
        wt_send_number(socket, sigtimedwait(&set, NULL, &moment) == number);
    }
    return 0;
}

bool wt_child_prepare(wt_child *child, char *const *argv, wattle_error *error) {
    child->program = argv[0];
    child->outcome.exit_status = WT_NOT_TRIED;
    /* In this order, the witness does not hold the command's socket open. */
    return wt_process_start(&child->witness, bear_witness, NULL, error) &&
           wt_process_start(&child->command, execute_when_told, argv, error);
}

bool wt_child_release(wt_child *child, wattle_error *error) {
    if (!wt_signals_catch(&child->signals, error)) {
        return false;
    }
    int cause = 0;
    if (!wt_send_number(child->command.socket, 1) ||
        !wt_receive_number(child->command.socket, &cause)) {
        return true; /* it has executed, or been killed, which waiting will show */
    }
    child->outcome.exit_status = cause == ENOENT ? WT_NOT_FOUND : WT_NOT_EXECUTABLE;
    wt_error_set(error, WATTLE_FAILED, "cannot run \"%.300s\": %s", child->program,
                 strerror(cause));
    if (cause == ENOENT && strpbrk(child->program, " |;&<>=")) {
        return wt_remedy(error, "no shell reads the command; to have one, use -- sh -c '...'");
    }
    return false;
}

static bool command_has_it(wt_child *child, wt_signal signal) {
    int witnessed = 0;
    if (wt_send_number(child->witness.socket, signal.number)) {
        wt_receive_number(child->witness.socket, &witnessed);
    }
    return (witnessed || signal.from_kernel) && getpgid(child->command.pid) == getpgrp();
}

static void pass_on(wt_child *child, wt_signal signal) {
    if (signal.number == 0 || signal.number == SIGCHLD || signal.number == SIGPIPE) {
        return;
    }
    child->saw_interrupt |= signal.number == SIGINT;
    /* Many programs take a second Ctrl-C to mean "stop without cleaning up". The other signals are
     * always passed on, since one that is lost leaves the command running. */
    bool from_keyboard = signal.number == SIGINT || signal.number == SIGQUIT;
    if (!from_keyboard || !command_has_it(child, signal)) {
        kill(child->command.pid, signal.number);
    }
}

static double seconds(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void record_end(wt_child *child, int status, const struct rusage *usage) {
    child->command.pid = 0;
    for (wt_signal late; (late = wt_signals_next(&child->signals, 0)).number;) {
        child->saw_interrupt |= late.number == SIGINT;
    }
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    child->outcome = (wt_ending){.exit_status = signal ? 128 + signal : WEXITSTATUS(status),
                                 .signal = signal,
                                 .interrupted = signal == SIGINT && child->saw_interrupt,
                                 .cpu_time_s = seconds(usage->ru_utime) + seconds(usage->ru_stime)};
}

bool wt_child_wait(wt_child *child, double deadline_s, wattle_error *error) {
    for (bool due = false;;) {
        int status = 0;
        struct rusage usage;
        pid_t ended = wait4(child->command.pid, &status, WNOHANG, &usage);
        if (ended < 0) {
            child->command.pid = 0;
            return wt_fail(error, "lost track of \"%.300s\": %s", child->program, strerror(errno));
        }
        if (ended > 0) {
            record_end(child, status, &usage);
        }
        if (ended > 0 || due) {
            return true;
        }
        pass_on(child, wt_signals_next(&child->signals, deadline_s - wt_now_s()));
        due = wt_now_s() >= deadline_s;
    }
}

bool wt_child_has_ended(const wt_child *child) {
    return child->command.pid == 0;
}

void wt_child_free(wt_child *child) {
    wt_process_end(&child->command);
    wt_process_end(&child->witness);
    wt_signals_restore(&child->signals);
}
