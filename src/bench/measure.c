/* One run: its preparation, its window and its outcome. */
#include "bench/session.h"

#include "base/number.h"
#include "run/proc.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { TRIES = 3 };

static wt_errand errand_for(wt_session *session, const wt_bench_block *block, size_t command,
                            const char *role) {
    session->progress.tool = wt_keys_get(&session->plan.tools, command);
    session->progress.problem = block->problem;
    return (wt_errand){.role = role, .tool = session->progress.tool, .problem = block->problem};
}

/* Takes the errand over, since it is for one use. */
static bool prepare(wt_session *session, wt_errand errand, const char *script,
                    wattle_error *error) {
    wt_reply result;
    bool ok = wt_session_rest(session, 0) &&
              (!script || (wt_errand_make(&errand, script, false, error) &&
                           wt_session_execute(session, &errand, (wt_request){0}, &result, error)));
    wt_text_free(&errand.strings);
    return ok;
}

/* The first word of the last line, so that `wc -c FILE` and `du` need no more. */
static bool read_outcome(const wt_errand *errand, wt_reply *result, double *outcome,
                         wattle_error *error) {
    char *text = result->output;
    for (size_t end = strlen(text); end > 0 && isspace((unsigned char)text[end - 1]);) {
        text[--end] = '\0';
    }
    const char *newline = strrchr(text, '\n');
    const char *line = newline ? newline + 1 : text;
    const char *rest = wt_number_prefix(line + strspn(line, " \t"), outcome);
    bool is_number = rest && (!*rest || isspace((unsigned char)*rest));
    /* grep -c prints 0 and exits with 1. */
    if (result->exit_status > (is_number && *outcome == 0)) {
        return wt_errand_fail(errand, result, error);
    }
    if (!is_number) {
        wt_error_set(error, WATTLE_FAILED, "--outcome \"%.300s\" printed \"%.200s\", not a number",
                     errand->script, line);
        return wt_remedy(error, "its last line must start with one");
    }
    return true;
}

static bool find_outcome(wt_session *session, wt_errand errand, const char *script, double *outcome,
                         wattle_error *error) {
    wt_request request = {.wants_output = true, .ignore_failure = true};
    wt_reply result;
    bool ok = !script || (wt_errand_make(&errand, script, false, error) &&
                          wt_session_execute(session, &errand, request, &result, error) &&
                          read_outcome(&errand, &result, outcome, error));
    wt_text_free(&errand.strings);
    return ok;
}

bool wt_session_warm_up(wt_session *session, const wt_bench_block *block, wattle_error *error) {
    const wattle_bench_options *options = session->plan.given;
    wt_request request = {.ignore_failure = options->ignore_failure};
    bool ok = true;
    session->progress.warming_up = true;
    for (size_t i = 0; ok && i < session->plan.warmups * options->command_count; i++) {
        size_t index = block->order[i % options->command_count];
        const wattle_bench_command *command = &options->commands[index];
        wt_errand errand = errand_for(session, block, index, "");
        wt_reply result;
        ok = prepare(session, errand_for(session, block, index, "--prepare "), command->prepare,
                     error) &&
             wt_errand_make(&errand, command->command, session->plan.direct, error) &&
             wt_session_execute(session, &errand, request, &result, error);
        wt_text_free(&errand.strings);
    }
    session->progress.warming_up = false;
    return ok;
}

static wattle_reading *watch(wt_session *session, const wt_bench_block *block, size_t index,
                             const wt_errand *errand, wt_reply *result, wattle_error *error) {
    const wattle_bench_options *options = session->plan.given;
    const char *script = options->commands[index].prepare;
    /* A command that needs preparing cannot run twice in a window without that being measured. */
    wt_request request = {.window_s = script ? 0 : session->window_s,
                          .ignore_failure = options->ignore_failure};
    if (!prepare(session, errand_for(session, block, index, "--prepare "), script, error) ||
        (options->cooldown_s > 0 && !wt_session_rest(session, options->cooldown_s))) {
        return NULL;
    }
    double busy_s = wt_proc_busy_s();
    wattle_window *window = wattle_window_open(session->meter, error);
    wattle_reading *reading = window && wt_session_execute(session, errand, request, result, error)
                                  ? wattle_window_read(window, error)
                                  : NULL;
    wattle_window_free(window);
    /* An energy belongs with the whole window; without one, the runner's time is the closer. */
    if (reading && isnan(reading->energy_j)) {
        reading->time_s = result->time_s;
    } else if (reading) {
        session->others.amount += wt_proc_busy_s() - busy_s - result->cpu_time_s;
        session->others.time_s += reading->time_s;
    }
    return reading;
}

/* The first warning may be of a sensor that never worked, so every one is given. */
static void explain_misses(const wattle_reading *reading, wattle_error *error) {
    wt_text causes = {0};
    for (size_t i = 0; i < reading->warnings.count; i++) {
        wt_text_printf(&causes, "%s\n", wattle_reading_warning(reading, i));
    }
    wt_error_set(error, WATTLE_NO_SENSOR,
                 "the sensors missed %d runs in a row, seeing less than in those before", TRIES);
    wt_error_set_remedy(error, "%.800swattle sensors shows their state", wt_text_string(&causes));
    wt_text_free(&causes);
}

/* A window that the sensors saw less of than the others would pass for a saving, so it is measured
 * again, and if that does not help the benchmark ends. If they saw more, so would the others. */
static wattle_reading *watch_well(wt_session *session, const wt_bench_block *block, size_t index,
                                  const wt_errand *errand, wt_reply *result, wattle_error *error) {
    for (int tries = 1;; tries++) {
        wattle_reading *reading = watch(session, block, index, errand, result, error);
        if (!reading) {
            return NULL;
        }
        int coverage = wt_coverage_of_reading(reading);
        if (coverage >= session->coverage) {
            session->sees_more =
                coverage > session->coverage && wattle_table_rows(session->report->rows) > 0;
            session->coverage = coverage;
            return reading;
        }
        if (tries == TRIES) {
            explain_misses(reading, error);
            wattle_reading_free(reading);
            return NULL;
        }
        wattle_reading_free(reading);
        session->remeasured++;
    }
}

bool wt_session_measure(wt_session *session, const wt_bench_block *block, size_t command,
                        wattle_error *error) {
    const wattle_bench_command *scripts = &session->plan.given->commands[command];
    wt_errand errand = errand_for(session, block, command, "");
    wt_reply result;
    wattle_reading *reading = wt_errand_make(&errand, scripts->command, session->plan.direct, error)
                                  ? watch_well(session, block, command, &errand, &result, error)
                                  : NULL;
    wt_window window = {&errand, &result, reading, block->number, NAN};
    bool ok = reading && !session->sees_more &&
              find_outcome(session, errand_for(session, block, command, "--outcome "),
                           scripts->outcome, &window.outcome, error);
    if (ok) {
        wt_session_add_row(session, &window);
    }
    wattle_reading_free(reading);
    wt_text_free(&errand.strings);
    return ok &&
           (!(session->report->failed || session->report->rows->failed) || wt_no_memory(error));
}
