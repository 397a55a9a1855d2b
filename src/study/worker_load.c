/* Talking to the load program, which has a socket for its stdin and stdout. */
#include "study/worker.h"

#include "meter/clock.h"
#include "study/files.h"
#include "table/json_fields.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_REPLY = 65536 };

typedef struct {
    char *const *argv;
    int errors;
    pid_t group;
} launch;

static int serve(int socket, const void *subject) {
    const launch *l = subject;
    if (setpgid(0, l->group) == 0 && dup2(socket, STDIN_FILENO) >= 0 &&
        dup2(socket, STDOUT_FILENO) >= 0 && dup2(l->errors, STDERR_FILENO) >= 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* it looks at its input only between windows */
        execv(l->argv[0], l->argv);
    }
    return 127;
}

/* Always false. It has closed its socket; being killed now cannot change how it was ending. */
static bool report_death(const wt_worker *worker, wattle_error *error) {
    const char *program = worker->study->protocol.program;
    siginfo_t end = {0};
    kill(worker->load.pid, SIGKILL);
    (void)TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)worker->load.pid, &end, WEXITED | WNOWAIT));
    if (end.si_code == CLD_EXITED) {
        wt_error_set(error, WATTLE_FAILED, "%s ended without a reply, with status %d", program,
                     end.si_status);
    } else {
        wt_error_set(error, WATTLE_FAILED, "%s ended without a reply, by signal %d%s", program,
                     end.si_status, end.si_status == SIGKILL ? " (out of memory?)" : "");
    }
    return wt_worker_quote_errors(worker, error);
}

static bool read_line(wt_worker *worker, wt_text *line, wattle_error *error) {
    while (line->length == 0 || line->data[line->length - 1] != '\n') {
        char bytes[4096];
        wt_signal signal =
            wt_signals_next_or(&worker->signals, worker->load.socket,
                               fmax(fmin(worker->look_s, worker->give_up_s) - wt_now_s(), 0));
        wt_worker_look(worker, worker->load.pid);
        ssize_t count = recv(worker->load.socket, bytes, sizeof bytes, MSG_DONTWAIT);
        bool ended = count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
        /* A scheduler signals the program and us together, and that is then the cause to give. */
        if (!wt_worker_heed(signal, error) || (ended && !wt_worker_rest(worker, 0.05, error))) {
            return false;
        }
        if (ended) {
            return report_death(worker, error);
        }
        if (count < 0 && !wt_worker_is_timely(worker, error)) {
            return false;
        }
        wt_text_append(line, bytes, count > 0 ? (size_t)count : 0);
        if (line->failed) {
            return wt_no_memory(error);
        }
        if (line->length > LONGEST_REPLY) {
            break;
        }
    }
    return true;
}

static json_t *read_reply(wt_worker *worker, double time_s, wattle_error *error) {
    worker->give_up_s = wt_now_s() + time_s + worker->study->protocol.timeout_s;
    const char *program = worker->study->protocol.program;
    wt_text line = {0};
    bool has_line = read_line(worker, &line, error);
    const char *text = wt_text_string(&line);
    json_t *reply = has_line ? wt_json_parse(program, text, NULL) : NULL;
    if (has_line && !reply) {
        wt_error_set(error, WATTLE_FAILED, "%s replied \"%.*s\", which is not a line of JSON",
                     program, (int)fmin((double)strcspn(text, "\n"), 100), text);
    }
    wt_text_free(&line);
    if (json_object_get(reply, "error")) {
        wt_error_set(error, WATTLE_FAILED, "%s: %s", program, wt_text_at(reply, "error"));
        wt_error_set_remedy(error, "%s", wt_text_at(reply, "remedy"));
        json_decref(reply);
        return NULL;
    }
    return reply;
}

bool wt_load_start(wt_worker *worker, const json_t *cpus, wattle_error *error) {
    const wt_protocol *protocol = &worker->study->protocol;
    wt_path program = wt_study_locate(worker->study, protocol->program);
    if (access(program.text, X_OK) != 0) {
        return wt_bad_input(error, "cannot run %s: %s", protocol->program, strerror(errno));
    }
    wt_text list = {0};
    const json_t *cpu = NULL;
    WT_EACH(cpu, cpus) {
        wt_text_printf(&list, "%s%d", cpu_index ? "," : "", (int)json_integer_value(cpu));
    }
    wt_short_text flops = wt_number_text(protocol->step_flops, 15);
    wt_short_text seed = wt_number_text((double)protocol->analysis.seed, 15);
    char *argv[] = {program.text, "serve",  "--flops", flops.text, "--seed",
                    seed.text,    "--cpus", list.data, NULL};
    launch how = {argv, fileno(worker->errors), worker->sweeper.pid};
    bool ok = (list.data && !list.failed) ? wt_process_start(&worker->load, serve, &how, error)
                                          : wt_no_memory(error);
    wt_text_free(&list);
    worker->greeting = ok ? read_reply(worker, 0, error) : NULL;
    return worker->greeting != NULL;
}

json_t *wt_load_ask(wt_worker *worker, const char *verb, const char *family, double time_s,
                    wattle_error *error) {
    wt_text request = {0};
    wt_text_printf(&request, "%s%s%s", verb, *family ? " " : "", family);
    if (time_s > 0) {
        wt_text_printf(&request, " %ss", wt_number_text(time_s, 9).text);
    }
    wt_text_printf(&request, "\n");
    bool ok = !request.failed || wt_no_memory(error);
    if (ok) {
        /* If it has gone, reading says so, with its last words. */
        (void)send(worker->load.socket, request.data, request.length, MSG_NOSIGNAL);
    }
    wt_text_free(&request);
    return ok ? read_reply(worker, time_s, error) : NULL;
}
