#include "cli/commands.h"

#include <stdint.h>
#include <wattle/predict.h>

static const cli_option options[] = {
    {"by", "COLUMN", "also give the errors for each value of a column; may be repeated",
     CLI_REPEATS},
    {"cross-validate", "COLUMN", "refit with each value of a column left out, and predict that",
     CLI_ONCE},
    {"gpu", "GPU", "judge this profile, in place of the one that the rows name", CLI_READS},
    {"per-row", NULL, "make --csv and --json list each row's prediction and errors", CLI_ONCE},
    CLI_DECIMAL_OPTION,
    CLI_OUTPUT_OPTIONS,
    {0},
};

static int run(const cli_args *args, wattle_error *error) {
    wattle_evaluate_options settings = {
        .gpu = cli_value(args, "gpu"),
        .cross_validate = cli_value(args, "cross-validate"),
        .per_row = cli_value(args, "per-row") != NULL,
    };
    settings.by = cli_list(args, "by", &settings.by_count);
    const wattle_table **tables =
        cli_check_outputs(args, error) ? cli_read_tables(args, error) : NULL;
    wattle_report *report =
        tables ? wattle_evaluate(tables, args->operand_count, &settings, error) : NULL;
    cli_free_tables(tables);
    return cli_deliver(args, report, stdout, error);
}

const cli_command cli_evaluate = {
    .name = "evaluate",
    .summary = "how far predictions are from measurements",
    .usage = "evaluate TABLE... [OPTIONS]",
    .description =
        "Predicts each row, and compares that with its time_s, power_w and energy_j (or\n"
        "gpu_j). Gives the mean, median, 90th percentile and worst of the absolute\n"
        "errors, none clipped. Measurements that are 0 or missing are skipped and counted.",
    .options = options,
    .examples = "wattle evaluate runs.csv --by gpu\n"
                "wattle evaluate runs.csv --cross-validate name --by family\n"
                "wattle evaluate runs.csv --gpu mine.json --per-row --csv errors.csv",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .operand = "a table of measurements",
    .run = run,
};
