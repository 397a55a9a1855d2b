#include "base/nearest.h"
#include "cli/commands.h"
#include "cli/writes.h"

#include <errno.h>
#include <string.h>
#include <wattle/version.h>

static const cli_command *const commands[] = {
    &cli_run,  &cli_bench,    &cli_import,    &cli_runs, &cli_sensors, &cli_compare, &cli_predict,
    &cli_gpus, &cli_evaluate, &cli_calibrate, &cli_tune, &cli_study,   NULL,
};

static void print_overview(FILE *stream) {
    fputs("wattle tells you what your computing costs in energy.\n\n"
          "Usage: wattle COMMAND [OPTIONS]\n\nCommands:\n",
          stream);
    for (const cli_command *const *command = commands; *command; command++) {
        fprintf(stream, "  %-10s %s\n", (*command)->name, (*command)->summary);
    }
    fputs("\nExamples:\n"
          "  wattle predict --model gpt2 --gpu a100-40gb-pcie --batch 8 --tokens 512\n"
          "  wattle run -- make -j8\n\n"
          "wattle COMMAND --help describes a command; wattle --version gives the release.\n",
          stream);
}

static const cli_command *find_command(const char *name, wattle_error *error) {
    wt_nearest nearest = {.typed = name};
    for (const cli_command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            return *command;
        }
        wt_nearest_offer(&nearest, (*command)->name);
    }
    wt_nearest_offer(&nearest, "--help");
    wt_nearest_offer(&nearest, "--version");
    wt_error_set(error, WATTLE_BAD_INPUT, "there is no command \"%.200s\"", name);
    /* The manual and the Python package both speak of measuring. */
    wt_nearest_offer(&nearest, "measure");
    if (nearest.best) {
        wt_error_set_remedy(error, "did you mean %s?",
                            strcmp(nearest.best, "measure") == 0 ? "run" : nearest.best);
    } else {
        wt_error_set_remedy(error, "wattle --help lists them");
    }
    return NULL;
}

static int run_command(const cli_command *command, int argc, char **argv, wattle_error *error) {
    cli_args args;
    int status = 0;
    if (!cli_parse(command, argc, argv, &args, error)) {
        status = (int)error->status;
    } else if (cli_value(&args, "help")) {
        cli_print_help(command, stdout);
    } else {
        status = command->run(&args, error);
    }
    cli_args_free(&args);
    return status;
}

static int dispatch(int argc, char **argv, wattle_error *error) {
    if (argc < 2) {
        print_overview(stderr);
        return WATTLE_BAD_INPUT;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("wattle " WATTLE_VERSION);
        return 0;
    }
    bool help = !strcmp(argv[1], "help") || !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h");
    if (help && argc == 2) {
        print_overview(stdout);
        return 0;
    }
    const cli_command *command = find_command(argv[help ? 2 : 1], error);
    if (!command) {
        return (int)error->status;
    }
    if (help) {
        cli_print_help(command, stdout);
        return 0;
    }
    return run_command(command, argc - 2, argv + 2, error);
}

int main(int argc, char **argv) {
    wattle_error error = {.status = WATTLE_OK};
    cli_survive_failed_writes();
    int status = dispatch(argc, argv, &error);
    if (status == 0 && fflush(stdout) != 0) { /* the help, which is no report */
        wt_error_set(&error, WATTLE_FAILED, "cannot write standard output: %s", strerror(errno));
        status = WATTLE_FAILED;
    }
    if (error.status != WATTLE_OK) {
        cli_die_of_closed_pipe(&error);
        cli_print_error(&error);
    }
    return status;
}
