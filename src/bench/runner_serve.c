/* The runner's own side: it takes requests until the socket closes. */
#include "bench/runner.h"

#include "base/array.h"
#include "bench/script.h"
#include "meter/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUR_VARIABLES = 2 };

typedef struct {
    const char *shell;
    int socket, endings;
    int output[2], errors[2]; /* pipes */
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t streams[2]; /* by whether the output is wanted */
    char **environment;                    /* ours, then what we inherited */
    char *strings, *line, *words[WT_MOST_WORDS + 2];
} server;

static bool plan_streams(posix_spawn_file_actions_t *actions, const int sources[static 3]) {
    bool ok = posix_spawn_file_actions_init(actions) == 0;
    for (int stream = 0; ok && stream < 3; stream++) {
        ok = sources[stream] == stream ||
             posix_spawn_file_actions_adddup2(actions, sources[stream], stream) == 0;
    }
    return ok;
}

static bool open_streams(server *s, FILE *shown) {
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (nothing < 0 || pipe2(s->output, O_CLOEXEC) != 0 || pipe2(s->errors, O_CLOEXEC) != 0) {
        return false;
    }
    int errors = shown ? STDERR_FILENO : s->errors[1];
    return fcntl(s->output[0], F_SETFL, O_NONBLOCK) == 0 &&
           fcntl(s->errors[0], F_SETFL, O_NONBLOCK) == 0 &&
           plan_streams(&s->streams[false],
                        (int[]){nothing, shown ? fileno(shown) : nothing, errors}) &&
           plan_streams(&s->streams[true], (int[]){nothing, s->output[1], errors});
}

/* Signals for the whole group are for wattle and the command: the runner must be last to go. */
static bool block_signals(server *s) {
    sigset_t set;
    sigset_t inherited;
    sigfillset(&set);
    sigdelset(&set, SIGTSTP);
    sigprocmask(SIG_SETMASK, &set, &inherited);
    signal(SIGCHLD, SIG_DFL);
    signal(SIGPIPE, SIG_DFL); /* Python ignores it, and pipelines rely on it */
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    s->endings = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
    return s->endings >= 0 && posix_spawnattr_init(&s->attributes) == 0 &&
           posix_spawnattr_setsigmask(&s->attributes, &inherited) == 0 &&
           posix_spawnattr_setflags(&s->attributes, POSIX_SPAWN_SETSIGMASK) == 0;
}

static bool copy_environment(server *s) {
    size_t count = 0;
    while (environ[count]) {
        count++;
    }
    s->environment = calloc(OUR_VARIABLES + count + 1, sizeof(char *));
    for (size_t i = 0, kept = OUR_VARIABLES; s->environment && i < count; i++) {
        if (strncmp(environ[i], "WATTLE_TOOL=", 12) != 0 &&
            strncmp(environ[i], "WATTLE_PROBLEM=", 15) != 0) {
            s->environment[kept++] = environ[i];
        }
    }
    return s->environment != NULL;
}

static bool receive(server *s, wt_request *request) {
    if (!wt_receive_all(s->socket, request, sizeof *request) ||
        request->length > WT_LONGEST_REQUEST ||
        !wt_receive_all(s->socket, s->strings, request->length)) {
        return false;
    }
    char *next = s->strings;
    for (size_t i = 0; i < OUR_VARIABLES; i++, next += strlen(next) + 1) {
        s->environment[i] = next;
    }
    s->line = next;
    size_t count = 0;
    while ((next += strlen(next) + 1) < s->strings + request->length && count <= WT_MOST_WORDS) {
        s->words[count++] = next;
    }
    s->words[count] = NULL;
    return true;
}

/* What cannot be executed directly, such as a builtin, is left to the shell to run or explain. */
static int spawn(server *s, const wt_request *request, pid_t *pid) {
    const posix_spawn_file_actions_t *streams = &s->streams[request->wants_output];
    if (s->words[0] &&
        posix_spawnp(pid, s->words[0], streams, &s->attributes, s->words, s->environment) == 0) {
        return 0;
    }
    char *const argv[] = {(char *)s->shell, "-c", s->line, NULL};
    return posix_spawnp(pid, s->shell, streams, &s->attributes, argv, s->environment);
}

static void keep_tail(int pipe, char tail[static WT_TAIL_BYTES]) {
    char bytes[WT_TAIL_BYTES + 65536]; /* all that a pipe holds */
    size_t length = strlen(tail);
    memcpy(bytes, tail, length + 1);
    ssize_t got = read(pipe, bytes + length, sizeof bytes - length);
    if (got > 0) {
        length += (size_t)got;
        size_t kept = length < WT_TAIL_BYTES ? length : WT_TAIL_BYTES - 1;
        memcpy(tail, bytes + length - kept, kept);
        tail[kept] = '\0';
    }
}

/* Orphans of the command come to us, and are waited for on the way. */
static bool has_ended(const server *s, pid_t pid, wt_reply *result) {
    struct signalfd_siginfo notice;
    if (read(s->endings, &notice, sizeof notice) < 0) {
        return false;
    }
    int status = 0;
    struct rusage usage;
    for (pid_t ended; (ended = wait4(-1, &status, WNOHANG, &usage)) != pid;) {
        if (ended <= 0) {
            return false;
        }
    }
    result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    result->exit_status = result->signal ? 128 + result->signal : WEXITSTATUS(status);
    result->cpu_time_s += (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                          (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    return true;
}

/* False if wattle went away meanwhile. */
static bool await(const server *s, pid_t pid, wt_reply *result) {
    struct pollfd watched[] = {{.fd = s->socket, .events = POLLIN},
                               {.fd = s->endings, .events = POLLIN},
                               {.fd = s->output[0], .events = POLLIN},
                               {.fd = s->errors[0], .events = POLLIN}};
    for (bool ended = false; !ended;) {
        if (TEMP_FAILURE_RETRY(poll(watched, WT_COUNT(watched), -1)) < 0 || watched[0].revents) {
            return false;
        }
        ended = has_ended(s, pid, result);
        keep_tail(s->output[0], result->output);
        keep_tail(s->errors[0], result->errors);
    }
    return true;
}

static bool perform(server *s, const wt_request *request) {
    wt_reply result = {0};
    double start_s = wt_now_s();
    do {
        pid_t pid = 0;
        result.errors[0] = '\0';
        result.cause = spawn(s, request, &pid);
        if (!result.cause && !await(s, pid, &result)) {
            return false;
        }
        result.repeats++;
        result.time_s = wt_now_s() - start_s;
    } while (!result.cause && (!result.exit_status || request->ignore_failure) &&
             result.time_s < request->window_s);
    return wt_send_all(s->socket, &result, sizeof result);
}

int wt_runner_serve(int socket, const void *subject) {
    const wt_runner_options *options = subject;
    server s = {.shell = options->shell, .socket = socket, .strings = malloc(WT_LONGEST_REQUEST)};
    prctl(PR_SET_NAME, "bench-runner"); /* so that killing wattle by name passes it over */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (s.strings && block_signals(&s) && open_streams(&s, options->output) &&
        copy_environment(&s)) {
        for (wt_request request; receive(&s, &request) && perform(&s, &request);) {
        }
    }
    wt_end_descendants();
    free(s.environment);
    free(s.strings);
    return 0;
}
