#include "cli/writes.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

static volatile sig_atomic_t pipe_closed;

static void note(int number) {
    if (number == SIGPIPE) {
        pipe_closed = 1;
    }
}

/* A handler, unlike SIG_IGN, is not passed on by exec. What our caller ignores stays ignored. */
static void survive(int number) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
        action.sa_handler = note;
        action.sa_flags = SA_RESTART;
        sigaction(number, &action, NULL);
    }
}

void cli_survive_failed_writes(void) {
    survive(SIGPIPE);
    survive(SIGXFSZ);
}

void cli_die_of_closed_pipe(const wattle_error *error) {
    if (pipe_closed && strstr(error->message, strerror(EPIPE))) {
        signal(SIGPIPE, SIG_DFL);
        raise(SIGPIPE);
    }
}
