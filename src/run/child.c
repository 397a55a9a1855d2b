#include "run/child.h"

#include "meter/clock.h"
#include "run/orphans.h"

#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int execute_when_told(int socket, const void *subject) {
    const wt_child *child = subject;
    wt_signals signals = child->signals;
    wt_signals_restore(&signals);
    int go = 0;
    if (wt_receive_number(socket, &go)) {
        wt_send_number(socket, wt_launch_execute(&child->plan, child->argv));
    }
    return WT_NOT_TRIED;
}

typedef struct {
    bool is_outside;
    wt_lineage lineage;
} witness_role;

/* A signal does not say whether it was sent to us or to our whole process group, the command
 * included. The witness is in the group and does nothing, so it has a signal in that case. It
 * also has one that was sent to everything called wattle; but then so has the outsider, which is
 * the same but for being in a group of its own.
 *
 * Each is sent the number of a signal to ask about. The witness is also sent the command's number,
 * negated, so that it can clear up if we are killed. */
static int bear_witness(int socket, const void *subject) {
    const witness_role *role = subject;
    if (role->is_outside) {
        setpgid(0, 0);
    }
    sigset_t set;
    sigfillset(&set);
    sigprocmask(SIG_SETMASK, &set, NULL);
    prctl(PR_SET_NAME, "signal-witness"); /* so that signalling wattle by name passes it over */
    pid_t command = 0;
    for (int number = 0; wt_receive_number(socket, &number);) {
        if (number < 0) {
            command = -number;
            continue;
        }
        const struct timespec moment = {.tv_nsec = 20000000};
        sigemptyset(&set);
        sigaddset(&set, number);
        wt_send_number(socket, sigtimedwait(&set, NULL, &moment) == number);
    }
    if (command) {
        wt_orphans_end(role->lineage, command);
    }
    return 0;
}

bool wt_child_prepare(wt_child *child, char *const *argv, wattle_error *error) {
    return wt_child_prepare_with(child, argv, NULL, error);
}

bool wt_child_prepare_with(wt_child *child, char *const *argv, const wt_launch *launch,
                           wattle_error *error) {
    child->program = argv[0];
    child->argv = argv;
    child->outcome.exit_status = WT_NOT_TRIED;
    wt_lineage lineage = {.self = getpid(), .parent = getppid()};
    /* In this order, the witnesses do not hold the command's socket open. */
    return (argv[0] || wt_bad_input(error, "there is no command to run")) &&
           wt_launch_prepare(&child->plan, launch, error) &&
           wt_process_start(&child->witness, bear_witness, &(witness_role){false, lineage},
                            error) &&
           wt_process_start(&child->outsider, bear_witness, &(witness_role){true, lineage},
                            error) &&
           wt_child_prepare_again(child, error);
}

bool wt_child_prepare_again(wt_child *child, wattle_error *error) {
    wt_process_end(&child->command);
    child->outcome.exit_status = WT_NOT_TRIED;
    if (!wt_process_start(&child->command, execute_when_told, child, error)) {
        return false;
    }
    wt_send_number(child->witness.socket, -child->command.pid);
    return true;
}

bool wt_child_release(wt_child *child, wattle_error *error) {
    if (!child->signals.catching && !wt_signals_catch(&child->signals, error)) {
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

static bool has_had(const wt_process *witness, wt_signal signal) {
    int answer = 0;
    return wt_send_number(witness->socket, signal.number) &&
           wt_receive_number(witness->socket, &answer) && answer;
}

static bool command_has_it(wt_child *child, wt_signal signal) {
    bool witnessed = has_had(&child->witness, signal) && !has_had(&child->outsider, signal);
    /* The kernel sends a terminal's keys to the whole group, but a hang-up to its leader alone. */
    bool typed = signal.from_kernel && signal.number != SIGHUP;
    return (witnessed || typed) && getpgid(child->command.pid) == getpgrp();
}

static void note_signal(wt_child *child, wt_signal signal) {
    child->saw_interrupt |= signal.number == SIGINT;
    if (wt_signal_means_stop(signal)) {
        child->outcome.stop_signal = signal.number;
    }
}

static void pass_on(wt_child *child, wt_signal signal) {
    if (signal.number == 0 || signal.number == SIGCHLD || signal.number == SIGPIPE ||
        signal.number == SIGXFSZ) {
        return;
    }
    note_signal(child, signal);
    /* Many programs take a second signal to mean "stop without cleaning up". */
    if (!command_has_it(child, signal)) {
        kill(child->command.pid, signal.number);
    }
}

static double seconds(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void record_end(wt_child *child, int status, const struct rusage *usage) {
    child->command.pid = 0;
    for (wt_signal late; (late = wt_signals_next(&child->signals, 0)).number;) {
        note_signal(child, late);
    }
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    child->outcome.exit_status = signal ? 128 + signal : WEXITSTATUS(status);
    child->outcome.signal = signal;
    child->outcome.interrupted = signal == SIGINT && child->saw_interrupt;
    child->outcome.cpu_time_s += seconds(usage->ru_utime) + seconds(usage->ru_stime);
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
        wt_signal signal = wt_signals_next(&child->signals, deadline_s - wt_now_s());
        pass_on(child, signal);
        due = wt_now_s() >= deadline_s;
        if (due && signal.number == 0) {
            return true; /* with no SIGCHLD, there is no need to ask again */
        }
    }
}

bool wt_child_has_ended(const wt_child *child) {
    return child->command.pid == 0;
}

void wt_child_free(wt_child *child) {
    wt_process_end(&child->command);
    wt_process_end(&child->witness);
    wt_process_end(&child->outsider);
    wt_signals_restore(&child->signals);
    wt_launch_free(&child->plan);
}
