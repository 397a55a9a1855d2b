/* Refusing a benchmark's options before anything has run. */
#include "bench/plan.h"

#include "base/array.h"
#include "base/nearest.h"
#include "base/shell.h"
#include "bench/script.h"
#include "run/record.h"

#include <string.h>

/* Linux takes 128 KiB in one argument, which the line must fit after substitution. */
enum { LONGEST_SCRIPT = 100000, LONGEST_NAME = 4096 };

static bool check_name(const char *what, const char *name, wattle_error *error) {
    if (strlen(name) > LONGEST_NAME) {
        return wt_bad_input(error, "a %s may be at most %d bytes long", what, LONGEST_NAME);
    }
    if (wt_is_missing(name)) {
        wt_error_set(error, WATTLE_BAD_INPUT, "a table would take the %s \"%s\" for no %s at all",
                     what, name, what);
        return wt_remedy(error, "call it something else");
    }
    return true;
}

static bool add_distinct(wt_keys *seen, const char *what, const char *name, wattle_error *error) {
    size_t before = seen->count;
    return (wt_keys_add(seen, name, strlen(name)) != WT_NO_KEY || wt_no_memory(error)) &&
           (seen->count > before ||
            wt_bad_input(error, "the %s \"%.200s\" is given twice", what, name));
}

/* `awkward` is set to a problem that means something to a shell, if there is one. */
static bool check_problems(const wattle_bench_options *options, const char **awkward,
                           wattle_error *error) {
    wt_keys seen = {0};
    bool ok = options->problem_count <= WT_MOST_PROBLEMS ||
              wt_bad_input(error, "a benchmark may have at most %d problems", WT_MOST_PROBLEMS);
    for (size_t i = 0; ok && i < options->problem_count; i++) {
        const char *problem = options->problems[i];
        ok =
            check_name("problem", problem, error) && add_distinct(&seen, "problem", problem, error);
        *awkward = wt_shell_is_plain(problem) ? *awkward : problem;
    }
    wt_keys_free(&seen);
    return ok;
}

static bool check_script(const wattle_bench_options *options, const char *script,
                         const char *awkward, wattle_error *error) {
    if (!script[strspn(script, " \t\n")] || strlen(script) > LONGEST_SCRIPT) {
        return wt_bad_input(error, "a command must have from 1 to %d bytes", LONGEST_SCRIPT);
    }
    if (*script == '-') {
        wt_error_set(error, WATTLE_BAD_INPUT, "\"%.200s\" is an option, not a command", script);
        return wt_remedy(error, "put each whole command in quotes: wattle bench 'make -j8'");
    }
    if (!options->problem_count && strstr(script, WT_PLACEHOLDER)) {
        wt_error_set(error, WATTLE_BAD_INPUT, "\"%.200s\" has a {problem}, but none is listed",
                     script);
        return wt_remedy(error, "list them with --problems A,B,C or --problems-from FILE");
    }
    const char *place = awkward ? wt_script_unsafe_place(script) : NULL;
    if (place) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "\"%.200s\" has {problem} %s, where \"%.200s\" would not stay text", script,
                     place, awkward);
        return wt_remedy(error,
                         "the problem is also in $WATTLE_PROBLEM, to quote as that place needs");
    }
    return true;
}

static bool check_commands(const wattle_bench_options *options, const char *awkward,
                           wattle_error *error) {
    wt_keys names = {0};
    bool uses_problem = false;
    bool ok = (options->command_count > 0 && options->command_count <= WT_MOST_COMMANDS) ||
              wt_bad_input(error, "a benchmark takes from 1 to %d commands", WT_MOST_COMMANDS);
    for (size_t i = 0; ok && i < options->command_count; i++) {
        const wattle_bench_command *c = &options->commands[i];
        const char *const scripts[] = {c->command ? c->command : "", c->prepare, c->outcome};
        for (size_t j = 0; ok && j < WT_COUNT(scripts); j++) {
            ok = !scripts[j] || check_script(options, scripts[j], awkward, error);
            uses_problem |= scripts[j] && (strstr(scripts[j], WT_PLACEHOLDER) ||
                                           strstr(scripts[j], "WATTLE_PROBLEM"));
        }
        ok = ok && (!c->name || (check_name("name", c->name, error) &&
                                 add_distinct(&names, "name", c->name, error)));
    }
    wt_keys_free(&names);
    if (ok && options->problem_count > 1 && !uses_problem) {
        wt_error_set(error, WATTLE_BAD_INPUT, "problems are listed, but no command uses them");
        return wt_remedy(error, "write {problem} where each should go");
    }
    return ok;
}

static bool check_labels(const wattle_bench_options *options, wattle_error *error) {
    static const char *const ours[] = {"problem", "tool", "block", "repeats",
                                       "outcome", "host", "shard"};
    wt_keys seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < options->label_count; i++) {
        const char *name = options->labels[i].name;
        bool taken = !*name || wt_record_is_result(name);
        for (size_t j = 0; j < WT_COUNT(ours); j++) {
            taken |= wt_same_name(name, ours[j]);
        }
        if (taken) {
            wt_error_set(error, WATTLE_BAD_INPUT, "a label cannot be called \"%.200s\"", name);
            wt_error_set_remedy(error, "give it a name that is not one of the table's own");
        }
        ok = !taken && add_distinct(&seen, "label", name, error);
    }
    wt_keys_free(&seen);
    return ok;
}

static bool check_length(const wattle_bench_options *o, wattle_error *error) {
    bool adaptive = o->precision != 0 || o->min_runs || o->max_runs;
    if (adaptive && (o->runs || o->shard)) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s a fixed number of runs",
                     o->runs ? "--runs gives" : "shards cannot see each other's results, so need");
        return wt_remedy(error, "give --runs alone, without --precision, --min-runs or --max-runs");
    }
    if (o->max_runs && o->min_runs > o->max_runs) {
        return wt_bad_input(error, "--min-runs is more than --max-runs");
    }
    if (!(o->precision >= 0 && o->precision < 1)) {
        wt_error_set(error, WATTLE_BAD_INPUT, "the precision must be between 0 and 100%%");
        return wt_remedy(error, "write it like 2%% or 0.02");
    }
    return (o->budget_s >= 0 && o->cooldown_s >= 0 && o->cooldown_s <= 86400 &&
            o->window_s <= 86400) ||
           wt_bad_input(error, "no time may be negative, nor a window or cool-down over 24 h");
}

static bool check_verdict(const wattle_bench_options *options, wattle_error *error) {
    static const char *const metrics[] = {
        "energy_j", "cpu_j",      "dram_j",  "gpu_j",
        "time_s",   "cpu_time_s", "outcome", "estimated_energy_j"};
    const wattle_compare_options *compare = &options->compare;
    bool ok = !compare->gate || options->command_count > 1 ||
              wt_bad_input(error, "--fail-if-worse needs two commands to compare");
    for (size_t i = 0, index = 0; ok && i < compare->metric_count; i++) {
        ok = wt_choose("metric", compare->metrics[i], metrics, WT_COUNT(metrics), &index, error);
    }
    for (size_t i = 1; ok && i < options->command_count; i++) {
        ok = !options->commands[i].outcome == !options->commands[0].outcome ||
             wt_bad_input(error, "every command needs an outcome, or none may have one");
    }
    return ok;
}

bool wt_bench_check(const wattle_bench_options *options, wattle_error *error) {
    const char *awkward = NULL;
    return check_problems(options, &awkward, error) && check_commands(options, awkward, error) &&
           check_labels(options, error) && check_length(options, error) &&
           check_verdict(options, error) &&
           (!options->resume || !options->no_store ||
            wt_bad_input(error, "--resume needs the store, which --no-store turns off"));
}
