#include "cli/commands.h"

#include "base/array.h"
#include "base/nearest.h"
#include "cli/progress.h"
#include "cli/study_init.h"
#include "cli/values.h"
#include "study/folder.h"

#include <string.h>
#include <wattle/study.h>

typedef wattle_report *step_function(const cli_args *args, const char *folder, wattle_error *error);

static bool show_progress(const wattle_study_progress *progress, void *line) {
    char text[160];
    snprintf(text, sizeof text, "block %zu of %zu: %.80s", progress->block, progress->blocks,
             progress->family);
    cli_progress_show(line, (double)progress->done / (double)progress->total, progress->remaining_s,
                      text);
    return true;
}

static wattle_report *measure(const cli_args *args, const char *folder, wattle_error *error) {
    cli_progress line = {0};
    wattle_study_run_options o = {.time_only = cli_value(args, "time-only") != NULL,
                                  .shard = cli_value(args, "shard"),
                                  .progress = show_progress,
                                  .context = &line};
    if (!cli_whole(args, "blocks", 2, WT_MAX_BLOCKS, &o.blocks, error)) {
        return NULL;
    }
    wattle_report *report = wt_same_name(args->operands[0], "pilot")
                                ? wattle_study_pilot(folder, &o, error)
                                : wattle_study_run(folder, &o, error);
    cli_progress_clear(&line);
    return report;
}

static wattle_report *analyze(const cli_args *args, const char *folder, wattle_error *error) {
    if (folder) {
        return wattle_study_analyze(folder, error);
    }
    wattle_study_windows_options o = {0};
    bool ok =
        cli_whole(args, "resamples", WT_LEAST_RESAMPLES, WT_MAX_RESAMPLES, &o.resamples, error) &&
        cli_study_seed(args, &o.seed, &o.has_seed, error);
    wattle_table *table = ok ? cli_read_table(args, cli_value(args, "windows"), error) : NULL;
    wattle_report *report = table ? wattle_study_analyze_windows(table, &o, error) : NULL;
    wattle_table_free(table);
    return report;
}

static wattle_report *freeze(const cli_args *args, const char *folder, wattle_error *error) {
    (void)args;
    return wattle_study_freeze(folder, error);
}

static wattle_report *verify(const cli_args *args, const char *folder, wattle_error *error) {
    (void)args;
    return wattle_study_verify(folder, error);
}

static wattle_report *note(const cli_args *args, const char *folder, wattle_error *error) {
    return wattle_study_note(folder, args->operands[2], error);
}

static wattle_report *merge(const cli_args *args, const char *folder, wattle_error *error) {
    return wattle_study_merge(folder, (const char *const *)args->operands + 2,
                              args->operand_count - 2, error);
}

typedef struct {
    const char *name, *operands;
    size_t least, most;  /* operands after the step's name */
    const char *options; /* beside the outputs, each between spaces */
    step_function *call;
} step;

static const step steps[] = {
    {"init", "DIR", 1, 1,
     " quick gpu replicate workloads family command flops bytes file blocks window threads seed "
     "decimal ",
     cli_study_init},
    {"pilot", "DIR", 1, 1, " time-only blocks ", measure},
    {"freeze", "DIR", 1, 1, "", freeze},
    {"run", "DIR", 1, 1, " time-only shard ", measure},
    {"note", "DIR 'TEXT'", 2, 2, "", note},
    {"merge", "DIR COPY...", 2, SIZE_MAX, "", merge},
    {"analyze", "DIR, or --windows FILE", 1, 1, "", analyze},
    {"verify", "DIR", 1, 1, "", verify},
};
static const step analyze_table = {
    "analyze --windows", "FILE, and no folder", 0, 0, " windows seed resamples decimal ", analyze};

static bool check_step(const cli_args *args, const step *chosen, wattle_error *error) {
    if (args->operand_count - 1 < chosen->least || args->operand_count - 1 > chosen->most) {
        return wt_bad_input(error, "study %s takes %s", chosen->name, chosen->operands);
    }
    for (const cli_option *option = args->command->options; option->name; option++) {
        char word[40];
        snprintf(word, sizeof word, " %s ", option->name);
        bool is_output = option->use == CLI_SAVES || option->use == CLI_FILLS;
        if (cli_value(args, option->name) && !is_output && !strstr(chosen->options, word)) {
            wt_error_set(error, WATTLE_BAD_INPUT, "study %s has no option --%s", chosen->name,
                         option->name);
            return wt_remedy(
                error, "see wattle study --help; once a study is frozen, its protocol decides");
        }
    }
    return true;
}

static bool check_evidence(const cli_args *args, wattle_error *error) {
    for (const cli_option *option = args->command->options; option->name; option++) {
        const char *path = option->use == CLI_SAVES ? cli_value(args, option->name) : NULL;
        if (path && args->operands[1] && wt_study_owns(args->operands[1], path)) {
            wt_error_set(error, WATTLE_BAD_INPUT,
                         "--%s would overwrite %s, which is the study's own", option->name, path);
            return wt_remedy(error,
                             "give it another name; analyze writes the folder's report by itself");
        }
    }
    return true;
}

static int run(const cli_args *args, wattle_error *error) {
    const char *names[WT_COUNT(steps)];
    for (size_t i = 0; i < WT_COUNT(steps); i++) {
        names[i] = steps[i].name;
    }
    size_t index = 0;
    const char *typed = strcmp(args->operands[0], "analyse") == 0 ? "analyze" : args->operands[0];
    bool ok = wt_choose("step", typed, names, WT_COUNT(steps), &index, error);
    const step *chosen =
        steps[index].call == analyze && cli_value(args, "windows") ? &analyze_table : &steps[index];
    ok = ok && check_step(args, chosen, error) && cli_check_outputs(args, error) &&
         check_evidence(args, error);
    return cli_deliver(args, ok ? chosen->call(args, args->operands[1], error) : NULL, stdout,
                       error);
}

static const cli_option options[] = {
    {"quick", NULL, "init: short windows and few blocks, a few minutes in all", CLI_ONCE},
    {"gpu", NULL, "init: run on an NVIDIA GPU, and judge its energy", CLI_ONCE},
    {"replicate", "DIR", "init: repeat that study, and report beside it", CLI_ONCE},
    {"family", "NAME", "init: a workload of your own, given by the next three", CLI_REPEATS},
    {"command", "TEXT", "init: its shell command", CLI_REPEATS},
    {"flops", "N", "init: the FLOPs of one run of it", CLI_REPEATS},
    {"bytes", "N", "init: the bytes that one run moves, if known", CLI_REPEATS},
    {"workloads", "FILE", "init: the same four as the columns of a table", CLI_READS},
    {"file", "FILE", "init: freeze this file too; may be repeated", CLI_REPEATS},
    {"blocks", "N", "init, pilot: how many blocks (20; 3 in a pilot)", CLI_ONCE},
    {"window", "TIME", "init: the shorter windows; the others are three times it", CLI_ONCE},
    {"threads", "N", "init: how many CPUs the workloads are pinned to", CLI_ONCE},
    {"seed", "N", "init, analyze --windows: of the order and the bootstrap (1)", CLI_ONCE},
    {"time-only", NULL, "run, pilot: need no sensor, and claim nothing about energy", CLI_ONCE},
    {"shard", "I/N", "run: every Nth block, for one task of a job array", CLI_ONCE},
    {"windows", "FILE", "analyze: anyone's table of windows, as exploratory", CLI_READS},
    {"resamples", "N", "analyze --windows: of the bootstrap (10000)", CLI_ONCE},
    CLI_DECIMAL_OPTION,
    CLI_OUTPUT_OPTIONS,
    {0},
};

const cli_command cli_study = {
    .name = "study",
    .summary = "a preregistered energy study, from protocol to report",
    .usage = "study init|pilot|freeze|run|analyze|verify DIR [OPTIONS]\n"
             "study note DIR 'TEXT'\n"
             "study merge DIR COPY...\n"
             "study analyze --windows FILE",
    .description =
        "A study is a folder. By default it asks whether energy per FLOP is constant,\n"
        "over five kinds of training step.\n\n"
        "  init     writes protocol.json: hypotheses, decision rules, blocks, exclusions\n"
        "  pilot    tells whether the machine is steady enough, and the blocks needed\n"
        "  freeze   fixes the protocol and the workloads by a SHA-256 digest to publish\n"
        "  run      measures the blocks that are left, into a chained log, then analyzes\n"
        "  note     logs a deviation\n"
        "  merge    gathers the logs of shards that ran in copies of the folder\n"
        "  analyze  writes the report, and the raw windows as CSV\n"
        "  verify   recomputes the digest, the chain and every figure",
    .options = options,
    .examples =
        "wattle study init flops --quick && wattle study freeze flops && wattle study run flops\n"
        "wattle study init mine --family a --command './a' --flops 2e9 \\\n"
        "                       --family b --command './b' --flops 3e9\n"
        "wattle study run flops --shard $SLURM_ARRAY_TASK_ID/4\n"
        "wattle study analyze --windows theirs.csv --html theirs.html",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .operand = "a step, such as init",
    .run = run,
};
