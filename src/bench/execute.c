/* Having the runner run one script, while signals and the progress are attended to. */
#include "bench/session.h"

#include "base/array.h"
#include "bench/script.h"
#include "meter/clock.h"

#include <math.h>
#include <poll.h>
#include <string.h>

bool wt_errand_make(wt_errand *errand, const char *script, bool direct, wattle_error *error) {
    wt_text *strings = &errand->strings;
    errand->script = script;
    wt_text_printf(strings, "WATTLE_TOOL=%s%cWATTLE_PROBLEM=%s%c", errand->tool, '\0',
                   errand->problem ? errand->problem : "", '\0');
    errand->line_start = strings->length;
    wt_script_line(script, errand->problem, strings);
    wt_text_append(strings, "", 1);
    if (direct) {
        wt_script_words(script, errand->problem, strings);
    }
    return (!strings->failed || wt_no_memory(error)) &&
           (strings->length <= WT_LONGEST_REQUEST ||
            wt_bad_input(error, "\"%.200s\" is too long once its problem is put in", script));
}

static void show_progress(wt_session *session) {
    const wattle_bench_options *options = session->plan.given;
    if (options->progress) {
        session->progress.runs = wattle_table_rows(session->report->rows);
        wt_pace_forecast(&session->pace, wt_now_s(), &session->progress);
        options->progress(&session->progress, options->context);
    }
}

static bool may_go_on(wt_session *session) {
    for (wt_signal signal; (signal = wt_signals_next(&session->signals, 0)).number;) {
        if (wt_signal_means_stop(signal)) {
            session->stop_signal = signal.number;
        }
    }
    return !session->stop_signal;
}

/* Until the runner has something to say, or `end_s`. */
static bool attend(wt_session *session, double end_s) {
    struct pollfd watched[] = {{.fd = session->runner.socket, .events = POLLIN},
                               {.fd = session->signals.pipe[0], .events = POLLIN}};
    while (!watched[0].revents && wt_now_s() < end_s) {
        struct timespec timeout = wt_timespec(fmin(end_s - wt_now_s(), 1));
        if (ppoll(watched, WT_COUNT(watched), &timeout, NULL) == 0) {
            show_progress(session);
        }
        if (!may_go_on(session)) {
            return false;
        }
    }
    return true;
}

bool wt_session_rest(wt_session *session, double time_s) {
    show_progress(session);
    return may_go_on(session) && attend(session, wt_now_s() + time_s);
}

static const char *advice(const wt_errand *errand, const wt_reply *result) {
    enum { NOT_FOUND = 127 };
    if (result->exit_status == NOT_FOUND && errand->problem && strchr(errand->problem, '=') &&
        wt_script_runs_problem(errand->script)) {
        return "a problem is never an assignment: to set a variable, write env {problem} PROGRAM";
    }
    return *errand->role ? "--show-output shows all that it prints"
                         : "--show-output shows all that it prints; --ignore-failure measures it "
                           "all the same";
}

bool wt_errand_fail(const wt_errand *errand, const wt_reply *result, wattle_error *error) {
    char how[80];
    if (result->signal) {
        snprintf(how, sizeof how, "was ended by signal %d (%s)", result->signal,
                 strsignal(result->signal));
    } else {
        snprintf(how, sizeof how, "exited with status %d", result->exit_status);
    }
    wt_error_set(error, WATTLE_FAILED, "%s\"%.400s\" %s%s%.200s%s", errand->role, errand->script,
                 how, errand->problem ? " on problem \"" : "",
                 errand->problem ? errand->problem : "", errand->problem ? "\"" : "");
    const char *errors = result->errors;
    size_t length = strlen(errors);
    const char *whole_line = length == WT_TAIL_BYTES - 1 ? strchr(errors, '\n') : NULL;
    return wt_remedy(error, "%s%s%s", whole_line ? whole_line + 1 : errors,
                     length && errors[length - 1] != '\n' ? "\n" : "", advice(errand, result));
}

bool wt_session_execute(wt_session *session, const wt_errand *errand, wt_request request,
                        wt_reply *result, wattle_error *error) {
    bool sent = wt_runner_send(&session->runner, request, &errand->strings);
    if (sent && !attend(session, INFINITY)) {
        return false;
    }
    if (!sent || !wt_runner_receive(&session->runner, result)) {
        return wt_fail(error, "the process that starts the commands has died");
    }
    if (result->cause) {
        return wt_fail(error, "cannot run \"%.300s\": %s", session->plan.shell,
                       strerror(result->cause));
    }
    /* A scheduler signals a job's processes one by one, and may reach the command first. */
    if (result->signal && !attend(session, wt_now_s() + 0.1)) {
        return false;
    }
    return result->exit_status == 0 || request.ignore_failure ||
           wt_errand_fail(errand, result, error);
}
