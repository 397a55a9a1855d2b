#include "cli/commands.h"

#include "cli/values.h"

#include <stdlib.h>
#include <wattle/logs.h>

static const cli_option options[] = {
    {"interval", "TIME", "the time between readings, where a log has no exact times", CLI_ONCE},
    {"from", "TIME", "start here: 30s, -30s before the end, 14:05:00 or a date and time", CLI_ONCE},
    {"to", "TIME", "end here, likewise", CLI_ONCE},
    {"active", NULL, "leave out idle ends, and GPUs that were never used", CLI_ONCE},
    {"name", "PATTERN", "take labels from each path: '{workload}_{freq_mhz}.csv'", CLI_ONCE},
    {"join", "FILE", "add a table's columns to runs with its labels; may be repeated",
     CLI_READS_MANY},
    {"problem", "TEXT", "what was being solved, for the table", CLI_IS_LABEL},
    {"tool", "TEXT", "what solved it, for the table", CLI_IS_LABEL},
    {"label", "NAME=VALUE", "one more column for the table; may be repeated", CLI_REPEATS},
    {"columns", "A,B,...", "the header of a log that has none, or one to replace it", CLI_ONCE},
    {"power", "A,B,...", "the columns to add up, in a table that has several", CLI_ONCE},
    {"devices", "N", "how many GPUs or sockets, where a log does not tell them apart", CLI_ONCE},
    {"max-gap", "TIME", "leave out a longer pause (a minute, and ten of the log's steps)",
     CLI_ONCE},
    {"format", "NAME", "read every log as this, whatever it looks like", CLI_ONCE},
    CLI_DECIMAL_OPTION,
    CLI_OUTPUT_OPTIONS,
    {0},
};

static bool read_labels(const cli_args *args, wattle_table *table, wattle_error *error) {
    cli_flag *labels = cli_labels(args, NULL, error);
    bool ok = labels != NULL;
    for (const cli_flag *label = labels; ok && label->name; label++) {
        ok = wattle_table_set_text(table, 0, label->name, label->value) || wt_no_memory(error);
    }
    free(labels);
    return ok;
}

static bool read_time(const cli_args *args, const char *name, double *time_s, wattle_error *error) {
    return cli_time(args, name, time_s, error) && cli_check_nonzero(args, name, *time_s, error);
}

/* One for each --join, then NULL. */
static const wattle_table **read_joins(const cli_args *args, wattle_error *error) {
    const wattle_table **tables = calloc(args->flag_count + 1, sizeof(const wattle_table *));
    if (!tables) {
        wt_no_memory(error);
        return NULL;
    }
    for (size_t i = 0; cli_nth(args, "join", i); i++) {
        tables[i] = cli_read_table(args, cli_nth(args, "join", i), error);
        if (!tables[i]) {
            cli_free_tables(tables);
            return NULL;
        }
    }
    return tables;
}

static int run(const cli_args *args, wattle_error *error) {
    wattle_table *labels = wattle_table_new();
    wattle_import_options settings = {
        .format = cli_value(args, "format"),
        .columns = cli_value(args, "columns"),
        .power = cli_value(args, "power"),
        .from = cli_value(args, "from"),
        .to = cli_value(args, "to"),
        .active = cli_value(args, "active") != NULL,
        .name = cli_value(args, "name"),
        .labels = labels,
        .plots = cli_value(args, "html") || cli_value(args, "svg"),
    };
    bool ok = (labels || wt_no_memory(error)) &&
              read_time(args, "interval", &settings.interval_s, error) &&
              read_time(args, "max-gap", &settings.max_gap_s, error) &&
              cli_whole(args, "devices", 1, 1024, &settings.devices, error) &&
              cli_decimal(args, &settings.decimal, error) && read_labels(args, labels, error) &&
              cli_check_outputs(args, error);
    const wattle_table **joins = ok ? read_joins(args, error) : NULL;
    settings.more_joins = joins;
    wattle_report *report = joins ? wattle_import((const char *const *)args->operands,
                                                  args->operand_count, &settings, error)
                                  : NULL;
    cli_free_tables(joins);
    wattle_table_free(labels);
    return cli_deliver(args, report, stdout, error);
}

const cli_command cli_import = {
    .name = "import",
    .summary = "the energy in other tools' logs",
    .usage = "import LOG... [OPTIONS]\nimport FOLDER --name PATTERN [OPTIONS]\n"
             "import JOB-DIR [OPTIONS]",
    .description =
        "Reads the logs of nvidia-smi (--query-gpu and dmon), dcgmi dmon, rocm-smi,\n"
        "tegrastats, perf stat, turbostat, LIKWID, EnergiBridge, CodeCarbon, PowerJoular,\n"
        "sacct and PTDaemon, and any table of time and power, telling them apart by their\n"
        "content. Gives the same runs as `wattle run` does, which tune and compare read.\n\n"
        "Given the folder of `wattle run --job-dir`, it adds up the job's nodes, and names\n"
        "any that is missing.",
    .options = options,
    .examples = "wattle import power.csv --html power.html\n"
                "wattle import dmon.log --interval 1s --from 30s\n"
                "wattle import logs/ --name '{workload}_{freq_mhz}.csv' --active \\\n"
                "    --join throughputs.csv --csv - | wattle tune -",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .operand = "a log",
    .run = run,
};
