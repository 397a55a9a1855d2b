#include "cli/commands.h"

#include "base/number.h"
#include "cli/bench_options.h"
#include "cli/progress.h"

#include <math.h>
#include <signal.h>

static void show_progress(const wattle_bench_progress *state, void *context) {
    char step[96] = "warming up";
    if (!state->warming_up) {
        snprintf(step, sizeof step, "run %zu%s%s", state->runs + 1,
                 isnan(state->precision) ? "" : ", within ",
                 isnan(state->precision) ? "" : wt_percent(state->precision).text);
    }
    char text[600];
    snprintf(text, sizeof text, "%s: %.200s%s%.200s", step, state->tool,
             state->problem ? " on " : "", state->problem ? state->problem : "");
    cli_progress_show(context, state->fraction, state->left_s, text);
}

static wattle_report *measure(const cli_args *args, cli_bench_options *read, wattle_error *error) {
    if (!cli_bench_read_plan(args, read, error)) {
        return NULL;
    }
    cli_progress progress = {0};
    wattle_bench_options options = read->options;
    options.progress = options.output ? NULL : show_progress;
    options.context = &progress;
    wattle_report *report = wattle_bench(&options, error);
    cli_progress_clear(&progress);
    return report;
}

static wattle_report *merge(const cli_args *args, const cli_bench_options *read,
                            wattle_error *error) {
    const wattle_table **shards = cli_read_tables(args, error);
    wattle_report *report =
        shards ? wattle_bench_merge(shards, args->operand_count, &read->options.compare, error)
               : NULL;
    cli_free_tables(shards);
    return report;
}

static int run(const cli_args *args, wattle_error *error) {
    cli_bench_options read = {0};
    wattle_report *report = NULL;
    if (cli_check_outputs(args, error) && cli_bench_read_verdict(args, &read, error)) {
        report = cli_value(args, "merge") ? merge(args, &read, error) : measure(args, &read, error);
    }
    cli_bench_options_free(&read);
    int status = cli_deliver(args, report, stdout, error);
    if (status == 128 + SIGINT) {
        signal(SIGINT, SIG_DFL); /* a shell leaves its loop only if we die of it */
        raise(SIGINT);
    }
    return status;
}

static const cli_option options[] = {
    {"name", "TEXT", "what to call a command; once for each, in their order", CLI_REPEATS},
    {"problems", "A,B,C", "run each command on each of these, as {problem}", CLI_REPEATS},
    {"problem", "TEXT", "one more problem, commas and all", CLI_REPEATS},
    {"problems-from", "FILE", "problems, one to a line; - is stdin", CLI_READS},
    {"prepare", "COMMAND", "run before each run, unmeasured; once, or for each", CLI_REPEATS},
    {"outcome", "COMMAND", "prints what each run achieved; more must be better", CLI_REPEATS},
    {"precision", "PERCENT", "stop when the 95% interval is within this (2%)", CLI_ONCE},
    {"budget", "TIME", "or after this long (30s; 10min with --precision)", CLI_ONCE},
    {"runs", "N", "or run each command on each problem exactly N times", CLI_ONCE},
    {"min-runs", "N", "never fewer, whatever the budget", CLI_ONCE},
    {"max-runs", "N", "never more (1000)", CLI_ONCE},
    {"warmup", "N", "unmeasured runs of each command first (1)", CLI_ONCE},
    {"cooldown", "TIME", "rest before each run (0)", CLI_ONCE},
    {"window", "TIME", "repeat shorter commands this long (20 sensor updates)", CLI_ONCE},
    {"seed", "N", "of the random order (0)", CLI_ONCE},
    {"resume", NULL, "go on with the last benchmark of these commands", CLI_ONCE},
    {"shard", "I/N", "run only this share of the blocks, in a job array", CLI_ONCE},
    {"merge", NULL, "report on the shards whose --csv files are given", CLI_ONCE},
    {"shell", "PROGRAM", "what runs the commands (/bin/sh, if any needs it)", CLI_ONCE},
    {"show-output", NULL, "show what the commands print", CLI_ONCE},
    {"ignore-failure", NULL, "measure commands whatever their exit status", CLI_ONCE},
    {"gpus", "LIST", "which GPUs to count: indices, UUIDs, all or none", CLI_ONCE},
    {"require-sensor", NULL, "exit with status 3 rather than compare CPU time", CLI_ONCE},
    {"baseline", "NAME", "what the others are compared with (the first)", CLI_ONCE},
    {"metric", "COLUMN", "what to compare, such as gpu_j; may be repeated", CLI_REPEATS},
    {"fail-if-worse", "PERCENT", "exit with status 4 on a regression that large", CLI_ONCE},
    {"label", "NAME=VALUE", "one more column for the table; may be repeated", CLI_REPEATS},
    {"no-store", NULL, "do not keep the runs for wattle runs and --resume", CLI_ONCE},
    CLI_OUTPUT_OPTIONS,
    CLI_DECIMAL_OPTION,
    {0},
};

const cli_command cli_bench = {
    .name = "bench",
    .summary = "run commands many times, and say which uses less energy",
    .usage = "bench [OPTIONS] 'COMMAND'...\n"
             "bench --merge FILE...",
    .description =
        "Warms each command up, then runs them all in blocks of random order until it is\n"
        "known closely enough how each compares with the first. With no sensor it compares\n"
        "CPU time. A command that fails stops the benchmark. Ctrl-C reports what there is,\n"
        "and --resume goes on from there. --csv writes every run, for wattle compare.",
    .options = options,
    .examples = "wattle bench 'gzip -c data.tar' 'zstd -c data.tar'\n"
                "wattle bench --problems a.txt,b.txt \\\n"
                "    --outcome 'echo $(($(wc -c < {problem}) - $(wc -c < out)))' \\\n"
                "    'gzip -c {problem} > out' 'xz -c {problem} > out'   # per byte saved\n"
                "ls *.txt | wattle bench --problems-from - 'gzip -c {problem}' 'xz -c {problem}'\n"
                "wattle bench --prepare 'make clean' --budget 10min 'make -j4' 'make -j16'\n"
                "wattle bench --fail-if-worse 5% ./old ./new",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .operand = "a command, in quotes",
    .stray_option = "put each whole command in quotes, as in wattle bench 'gzip -c data.tar'",
    .run = run,
};
