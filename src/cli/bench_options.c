#include "cli/bench_options.h"

#include "base/array.h"
#include "cli/values.h"
#include "table/input.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_LIST_MIB = 16 };

static bool check_uses(const cli_args *args, const char *name, bool may_share,
                       wattle_error *error) {
    size_t count = 0;
    cli_list(args, name, &count);
    if (count == 0 || count == args->operand_count || (count == 1 && may_share)) {
        return true;
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "--%s is given %zu time%s for %zu command%s", name, count,
                 wt_plural(count), args->operand_count, wt_plural(args->operand_count));
    return wt_remedy(error, "give it %sonce for each, in their order",
                     may_share ? "once for all, or " : "");
}

static const char *own_or_shared(const cli_args *args, const char *name, size_t command) {
    const char *own = cli_nth(args, name, command);
    return own ? own : cli_value(args, name);
}

static bool read_commands(const cli_args *args, cli_bench_options *read, wattle_error *error) {
    read->options.commands = read->commands = calloc(args->operand_count, sizeof *read->commands);
    read->options.command_count = args->operand_count;
    for (size_t i = 0; read->commands && i < args->operand_count; i++) {
        read->commands[i] = (wattle_bench_command){.command = args->operands[i],
                                                   .name = cli_nth(args, "name", i),
                                                   .prepare = own_or_shared(args, "prepare", i),
                                                   .outcome = own_or_shared(args, "outcome", i)};
    }
    return (read->commands || wt_no_memory(error)) && check_uses(args, "name", false, error) &&
           check_uses(args, "prepare", true, error) && check_uses(args, "outcome", true, error);
}

/* Blank items are passed over, and spaces around the others. */
static void add_items(wt_text *list, const char *text, const char *separators) {
    while (*(text += strspn(text, " \t"))) {
        size_t span = strcspn(text, separators);
        size_t length = span;
        while (length > 0 && strchr(" \t", text[length - 1])) {
            length--;
        }
        wt_text_append(list, text, length);
        wt_text_append(list, "", length > 0);
        text += span + (text[span] != '\0');
    }
}

static bool list_problems(const cli_args *args, wt_text *list, wattle_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < args->flag_count; i++) {
        const cli_flag *flag = &args->flags[i];
        wt_text file = {0};
        if (strcmp(flag->name, "problem") == 0) {
            wt_text_append(list, flag->value, strlen(flag->value) + 1);
        } else if (strcmp(flag->name, "problems") == 0) {
            add_items(list, flag->value, ",");
        } else if (strcmp(flag->name, "problems-from") == 0) {
            ok = wt_input_read(flag->value, LONGEST_LIST_MIB, &file, error);
            add_items(list, wt_text_string(&file), "\r\n");
        }
        wt_text_free(&file);
    }
    return ok && (!list->failed || wt_no_memory(error));
}

static bool read_problems(const cli_args *args, cli_bench_options *read, wattle_error *error) {
    wt_text *list = &read->problem_list;
    size_t *count = &read->options.problem_count;
    size_t capacity = 0;
    bool ok = list_problems(args, list, error);
    for (size_t at = 0; ok && at < list->length; at += strlen(list->data + at) + 1) {
        if (!WT_RESERVE(read->problems, capacity, *count + 1)) {
            return wt_no_memory(error);
        }
        read->problems[(*count)++] = list->data + at;
    }
    read->options.problems = read->problems;
    return ok;
}

/* The shell turns --problems *.txt into one problem, and commands that would run the other files'
 * names as code. */
static bool check_no_wildcard(const cli_args *args, wattle_error *error) {
    const char *first = cli_value(args, "problems");
    first = first ? first : cli_value(args, "problem");
    struct stat file;
    for (size_t i = 0; first && stat(first, &file) == 0 && i < args->operand_count; i++) {
        const char *command = args->operands[i];
        bool names_file = args->operand_count > 1 && stat(command, &file) == 0;
        if (names_file &&
            (!strchr(command, '/') || S_ISDIR(file.st_mode) || access(command, X_OK) != 0)) {
            wt_error_set(error, WATTLE_BAD_INPUT, "\"%.200s\" is a file, not a command", command);
            return wt_remedy(error, "put commas between the problems, or for a wildcard:\n"
                                    "ls -d *.txt | wattle bench --problems-from - ...");
        }
    }
    return true;
}

static bool read_labels(const cli_args *args, cli_bench_options *read, wattle_error *error) {
    size_t *count = &read->options.label_count;
    read->given_labels = cli_labels(args, count, error);
    if (!read->given_labels) {
        return false;
    }
    read->options.labels = read->labels = calloc(*count + 1, sizeof *read->labels);
    for (size_t i = 0; read->labels && i < *count; i++) {
        read->labels[i] =
            (wattle_bench_label){read->given_labels[i].name, read->given_labels[i].value};
    }
    return read->labels || wt_no_memory(error);
}

static bool read_numbers(const cli_args *args, wattle_bench_options *o, wattle_error *error) {
    size_t warmup = 1;
    bool ok = cli_whole(args, "runs", 1, 1e6, &o->runs, error) &&
              cli_whole(args, "min-runs", 2, 1e6, &o->min_runs, error) &&
              cli_whole(args, "max-runs", 1, 1e6, &o->max_runs, error) &&
              cli_whole(args, "warmup", 0, 1e6, &warmup, error) &&
              cli_fraction(args, "precision", &o->precision, error) &&
              cli_check_nonzero(args, "precision", o->precision, error) &&
              cli_time(args, "budget", &o->budget_s, error) &&
              cli_check_nonzero(args, "budget", o->budget_s, error) &&
              cli_time(args, "window", &o->window_s, error) &&
              cli_time(args, "cooldown", &o->cooldown_s, error) && cli_seed(args, &o->seed, error);
    o->warmup = warmup ? (int)warmup : -1;
    o->window_s = o->window_s == 0 && cli_value(args, "window") ? -1 : o->window_s;
    return ok;
}

static bool writes_to_stdout(const cli_args *args) {
    bool found = false;
    for (const cli_option *option = args->command->options; option->name; option++) {
        const char *path = option->use == CLI_SAVES ? cli_value(args, option->name) : NULL;
        found |= path && strcmp(path, "-") == 0;
    }
    return found;
}

bool cli_bench_read_plan(const cli_args *args, cli_bench_options *read, wattle_error *error) {
    wattle_bench_options *o = &read->options;
    o->shard = cli_value(args, "shard");
    o->gpus = cli_value(args, "gpus");
    o->shell = cli_value(args, "shell");
    o->output = !cli_value(args, "show-output") ? NULL : writes_to_stdout(args) ? stderr : stdout;
    o->ignore_failure = cli_value(args, "ignore-failure") != NULL;
    o->require_sensor = cli_value(args, "require-sensor") != NULL;
    o->no_store = cli_value(args, "no-store") != NULL;
    o->resume = cli_value(args, "resume") != NULL;
    return check_no_wildcard(args, error) && read_commands(args, read, error) &&
           read_problems(args, read, error) && read_labels(args, read, error) &&
           read_numbers(args, o, error);
}

bool cli_bench_read_verdict(const cli_args *args, cli_bench_options *read, wattle_error *error) {
    wattle_compare_options *compare = &read->options.compare;
    compare->baseline = cli_value(args, "baseline");
    compare->gate = cli_value(args, "fail-if-worse") != NULL;
    compare->metrics = cli_list(args, "metric", &compare->metric_count);
    return cli_fraction(args, "fail-if-worse", &compare->fail_if_worse, error);
}

void cli_bench_options_free(cli_bench_options *read) {
    free(read->commands);
    free(read->labels);
    free(read->problems);
    free(read->given_labels);
    wt_text_free(&read->problem_list);
}
