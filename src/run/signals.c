#include "run/signals.h"

#include "meter/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static const int caught[WT_CAUGHT_SIGNALS] = {SIGCHLD, SIGPIPE, SIGXFSZ, SIGINT, SIGQUIT,
                                              SIGTERM, SIGHUP,  SIGUSR1, SIGUSR2};
enum { FROM_KERNEL = 0x80 };

/* Handlers belong to the whole process, and can reach nothing but globals. */
static atomic_int mailbox = -1;

static void post(int number, siginfo_t *info, void *context) {
    (void)context;
    int saved = errno;
    unsigned char byte = (unsigned char)(number | (info->si_code == SI_KERNEL ? FROM_KERNEL : 0));
    ssize_t written = write(mailbox, &byte, 1);
    (void)written; /* a full pipe wakes its reader just as well */
    errno = saved;
}

bool wt_signals_catch(wt_signals *signals, wattle_error *error) {
    if (pipe2(signals->pipe, O_CLOEXEC | O_NONBLOCK) != 0) {
        return wt_fail(error, "cannot make a pipe: %s", strerror(errno));
    }
    int none = -1;
    if (!atomic_compare_exchange_strong(&mailbox, &none, signals->pipe[1])) {
        close(signals->pipe[0]);
        close(signals->pipe[1]);
        return wt_fail(error, "another command is being measured by this process");
    }
    struct sigaction action = {.sa_sigaction = post,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_NOCLDSTOP};
    sigset_t all;
    sigemptyset(&action.sa_mask);
    sigemptyset(&all);
    for (int i = 0; i < WT_CAUGHT_SIGNALS; i++) {
        sigaction(caught[i], NULL, &signals->previous[i]);
        bool under_nohup = caught[i] == SIGHUP && signals->previous[i].sa_handler == SIG_IGN;
        sigaction(caught[i], under_nohup ? NULL : &action, NULL);
        sigaddset(&all, caught[i]);
    }
    pthread_sigmask(SIG_UNBLOCK, &all, &signals->previous_mask);
    signals->catching = true;
    return true;
}

wt_signal wt_signals_next(wt_signals *signals, double timeout_s) {
    return wt_signals_next_or(signals, -1, timeout_s);
}

wt_signal wt_signals_next_or(wt_signals *signals, int descriptor, double timeout_s) {
    struct pollfd readable[] = {{.fd = signals->pipe[0], .events = POLLIN},
                                {.fd = descriptor, .events = POLLIN}};
    struct timespec timeout = wt_timespec(fmin(timeout_s, 3600));
    unsigned char byte = 0;
    if (ppoll(readable, 2, &timeout, NULL) == 0 || read(signals->pipe[0], &byte, 1) != 1) {
        return (wt_signal){0};
    }
    return (wt_signal){byte & ~FROM_KERNEL, byte & FROM_KERNEL};
}

void wt_signals_restore(wt_signals *signals) {
    if (!signals->catching) {
        return;
    }
    pthread_sigmask(SIG_SETMASK, &signals->previous_mask, NULL);
    for (int i = 0; i < WT_CAUGHT_SIGNALS; i++) {
        sigaction(caught[i], &signals->previous[i], NULL);
    }
    mailbox = -1;
    close(signals->pipe[0]);
    close(signals->pipe[1]);
    signals->catching = false;
}

bool wt_signal_means_stop(wt_signal signal) {
    return signal.number == SIGINT || signal.number == SIGQUIT || signal.number == SIGTERM ||
           signal.number == SIGHUP;
}
