/* The process that starts a benchmark's commands.
 *
 * Forking ourselves for each run would charge the command for copying and unmapping our memory,
 * which grows with the results, and is gigabytes inside PyTorch. The runner is forked once and
 * spawns without copying. It also outlives us, to end all that a command started if we are killed.
 */
#ifndef WT_BENCH_RUNNER_H
#define WT_BENCH_RUNNER_H

#include "base/text.h"
#include "run/process.h"

enum { WT_LONGEST_REQUEST = 1 << 19, WT_TAIL_BYTES = 800 };

/* On the socket it is followed by `length` bytes of strings, each ending in a NUL: two NAME=VALUE
 * for the environment, the line for the shell, and any words to try first without one. */
typedef struct {
    size_t length;
    double window_s; /* run it again until this long has passed */
    bool wants_output;
    bool ignore_failure;
} wt_request;

typedef struct {
    int cause;               /* the errno of a shell that could not be started, or 0 */
    int exit_status, signal; /* of the last run, as in a wt_ending */
    size_t repeats;
    double time_s, cpu_time_s;                         /* of them all */
    char output[WT_TAIL_BYTES], errors[WT_TAIL_BYTES]; /* the ends of what it printed */
} wt_reply;

typedef struct {
    const char *shell;
    FILE *output; /* NULL to discard it */
} wt_runner_options;

/* Start it before there are threads, a meter or signal handlers, and stop it whatever happens. */
bool wt_runner_start(wt_process *runner, const wt_runner_options *options, wattle_error *error);
/* The result is ready once the runner's socket can be read. Both are false if it has gone. */
bool wt_runner_send(wt_process *runner, wt_request request, const wt_text *strings);
bool wt_runner_receive(wt_process *runner, wt_reply *result);
/* If `tidy`, all that the commands started is ended first. */
void wt_runner_stop(wt_process *runner, bool tidy);

bool wt_send_all(int socket, const void *bytes, size_t length);
bool wt_receive_all(int socket, void *bytes, size_t length);

/* runner_serve.c. The runner's wt_process_body, whose subject is its options. */
int wt_runner_serve(int socket, const void *subject);

/* descendants.c. Asks all of this process's to end, then makes them, and waits. Daemons, which have
 * left the session, are spared: a compiler's cache server is not ours to end. */
void wt_end_descendants(void);

#endif
