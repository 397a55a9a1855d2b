#include "cli/commands.h"

#include "base/array.h"
#include "base/nearest.h"
#include "base/text.h"
#include "cli/tune.h"
#include "cli/values.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const cli_option options[] = {
    {"max-slowdown", "SHARE", "the most time that a setting may add, such as 5%", CLI_ONCE},
    {"host-power", "WATTS", "count the rest of the node too, at this constant power", CLI_ONCE},
    {"default", "SETTING", "what changes are measured against (the highest)", CLI_ONCE},
    {"knob", "KNOB", "clock or cap (a table's own; live, the clock)", CLI_ONCE},
    {"details", NULL, "describe each of several sweeps in full", CLI_ONCE},
    {"resamples", "N", "of the bootstrap (1000)", CLI_ONCE},
    {"seed", "N", "for the intervals, and the order of a live sweep (0)", CLI_ONCE},
    /* Only for tables. */
    {"by", "COLUMN", "only such columns tell sweeps apart; may be repeated", CLI_REPEATS},
    {"fleet", NULL, "give one setting for all the workloads of each GPU type", CLI_ONCE},
    {"weight", "COLUMN", "the column of a fleet's hours (gpu_hours, or all equal)", CLI_ONCE},
    {"mean-slowdown", NULL, "limit a fleet's mean slowdown, not each workload's", CLI_ONCE},
    CLI_DECIMAL_OPTION,
    /* Only live. */
    {"live", NULL, "change the device, and run a command at each setting", CLI_ONCE},
    {"gpu-index", "N", "live: the GPU, as nvidia-smi numbers them", CLI_ONCE},
    {"cpu", NULL, "live: tune the CPUs instead", CLI_ONCE},
    {"runs", "N", "live: how many settings to try (6; with --all, every one)", CLI_ONCE},
    {"repeats", "N", "live: runs at each setting (1)", CLI_ONCE},
    {"warmup", "N", "live: unmeasured runs before the first (0)", CLI_ONCE},
    {"lowest", "SETTING", "live: try nothing below this", CLI_ONCE},
    {"all", NULL, "live: sweep the whole range, rather than search", CLI_ONCE},
    {"shard", "I/N", "live: one share of --all, for a job array", CLI_ONCE},
    {"dry-run", NULL, "live: show the plan, and change nothing", CLI_ONCE},
    {"online", NULL, "live: search within one run, which calls wattle_step()", CLI_ONCE},
    {"dwell", "TIME", "online: how long each setting is measured for (5s)", CLI_ONCE},
    /* Only to restore. */
    {"restore", NULL, "put back the settings of a search that was killed", CLI_ONCE},
    {"after-boot", NULL, "restore: even those from before the last boot", CLI_ONCE},
    CLI_OUTPUT_OPTIONS,
    {0},
};

bool cli_tune_quantity(const cli_args *args, const char *name, wt_unit unit, double *value,
                       wattle_error *error) {
    const char *text = cli_value(args, name);
    bool may_be_zero = unit == WT_WATTS;
    if (!text || ((wt_quantity_parse(text, WT_WATTS, 1, value) ||
                   (unit == WT_PLAIN && wt_quantity_parse(text, WT_MEGAHERTZ, 1, value))) &&
                  (*value > 0 || (may_be_zero && *value == 0)))) {
        return true;
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "--%s is \"%.200s\", which is not a %s", name, text,
                 may_be_zero ? "power" : "clock or a cap");
    return wt_remedy(error, "give a positive number, such as %s",
                     may_be_zero ? "300 or 0.3kW" : "1410, 1.41GHz or 250W");
}

/* Refuses the options from `first` up to, but not including, `end`. */
static bool refuse(const cli_args *args, const char *first, const char *end, const char *why,
                   wattle_error *error) {
    bool within = false;
    for (const cli_option *option = options; strcmp(option->name, end) != 0; option++) {
        within |= strcmp(option->name, first) == 0;
        if (within && cli_value(args, option->name)) {
            return wt_bad_input(error, "--%s %s", option->name, why);
        }
    }
    return true;
}

static bool check_mode(const cli_args *args, wattle_error *error) {
    if (cli_value(args, "restore")) {
        return refuse(args, options->name, "restore", "does not go with --restore", error) &&
               (args->operand_count == 0 || wt_bad_input(error, "--restore takes no files"));
    }
    if (!refuse(args, "after-boot", "json", "needs --restore", error)) {
        return false;
    }
    if (cli_value(args, "live")) {
        return refuse(args, "by", "live", "is for tables, and does not go with --live", error) &&
               (cli_value(args, "online") ||
                refuse(args, "dwell", "restore", "needs --online", error));
    }
    if (!refuse(args, "live", "restore", "needs --live", error)) {
        return false;
    }
    if (args->operand_count == 0) {
        wt_error_set(error, WATTLE_BAD_INPUT, "tune needs a table, or --live and a command");
        return wt_remedy(error, "see wattle tune --help");
    }
    return true;
}

static bool read_settings(const cli_args *args, wattle_tune_options *settings,
                          wattle_error *error) {
    static const char *const knobs[] = {"clock", "cap", "freq_mhz", "power_cap_w"};
    const char *knob = cli_value(args, "knob");
    size_t index = 0;
    if (knob && !wt_choose("knob", knob, knobs, WT_COUNT(knobs), &index, error)) {
        return false;
    }
    settings->knob = !knob ? WATTLE_KNOB_ANY : index % 2 ? WATTLE_KNOB_CAP : WATTLE_KNOB_CLOCK;
    settings->limit_slowdown = cli_value(args, "max-slowdown") != NULL;
    settings->fleet = cli_value(args, "fleet") != NULL;
    settings->weight = cli_value(args, "weight");
    settings->mean_slowdown = cli_value(args, "mean-slowdown") != NULL;
    settings->details = cli_value(args, "details") != NULL;
    return cli_fraction(args, "max-slowdown", &settings->max_slowdown, error) &&
           cli_tune_quantity(args, "host-power", WT_WATTS, &settings->host_power_w, error) &&
           cli_tune_quantity(args, "default", WT_PLAIN, &settings->default_setting, error) &&
           cli_whole(args, "resamples", 1, 1e9, &settings->resamples, error) &&
           cli_seed(args, &settings->seed, error);
}

/* Each --by may name several columns, with commas between. The names point into `text`. */
static const char **list_columns(const cli_args *args, wt_text *text, size_t *count) {
    for (size_t i = 0; cli_nth(args, "by", i); i++) {
        wt_text_printf(text, "%s,", cli_nth(args, "by", i));
    }
    const char **names = text->failed ? NULL : calloc(text->length + 1, sizeof *names);
    for (char *rest = text->data, *name; names && (name = strsep(&rest, ","));) {
        names[*count] = name;
        *count += *name != '\0';
    }
    return names;
}

static bool refuse_folders(const cli_args *args, wattle_error *error) {
    for (size_t i = 0; i < args->operand_count; i++) {
        struct stat info;
        if (stat(args->operands[i], &info) == 0 && S_ISDIR(info.st_mode)) {
            wt_error_set(error, WATTLE_BAD_INPUT, "%.500s is a folder, not a table",
                         args->operands[i]);
            return wt_remedy(error, "wattle import makes a table of a folder of logs; see the "
                                    "examples of wattle tune --help");
        }
    }
    return true;
}

static wattle_report *tune_tables(const cli_args *args, wattle_tune_options settings,
                                  wattle_error *error) {
    wt_text text = {0};
    const char **by = list_columns(args, &text, &settings.by_count);
    settings.by = by;
    bool ok = (by || wt_no_memory(error)) && refuse_folders(args, error);
    const wattle_table **tables = ok ? cli_read_tables(args, error) : NULL;
    wattle_report *report =
        tables ? wattle_tune(tables, args->operand_count, &settings, error) : NULL;
    cli_free_tables(tables);
    free(by);
    wt_text_free(&text);
    return report;
}

static int run(const cli_args *args, wattle_error *error) {
    wattle_tune_options settings = {0};
    if (!check_mode(args, error) || !read_settings(args, &settings, error) ||
        !cli_check_outputs(args, error)) {
        return (int)error->status;
    }
    if (cli_value(args, "live")) {
        return cli_tune_live(args, &settings, error);
    }
    wattle_report *report = cli_value(args, "restore")
                                ? wattle_restore(cli_value(args, "after-boot") != NULL, error)
                                : tune_tables(args, settings, error);
    return cli_deliver(args, report, stdout, error);
}

const cli_command cli_tune = {
    .name = "tune",
    .summary = "find the clock or power cap that saves the most energy",
    .usage = "tune TABLE... [OPTIONS]\n"
             "tune --live [OPTIONS] -- COMMAND [ARGUMENT...]\n"
             "tune --restore",
    .description =
        "Reads a workload's power_w (or energy_j) and throughput (or time_s) at several\n"
        "values of freq_mhz or power_cap_w. Gives the setting of least energy, what it\n"
        "costs in time, and how sure that is. About six settings are enough.\n\n"
        "Logs of nvidia-smi and the like go through wattle import first. A further table,\n"
        "of workload and gpu_hours, weighs the workloads of a fleet.\n\n"
        "With --live it makes the measurements itself. That needs sudo, changes the device\n"
        "for all its users, and puts it back whatever happens; the command runs as you.",
    .options = options,
    .examples = "wattle tune sweep.csv --max-slowdown 5% --html sweep.html\n"
                "wattle import logs/ --name '{workload}_{freq_mhz}.csv' --active \\\n"
                "    --csv sweeps.csv\n"
                "wattle tune sweeps.csv hours.csv --fleet --max-slowdown 10% --host-power 600\n"
                "wattle predict --gpu h100-sxm --model llama-3-8b --tokens 2048 --freq all \\\n"
                "    --csv - | wattle tune -\n"
                "sudo wattle tune --live --gpu-index 0 --csv sweep.csv -- ./benchmark",
    .most_operands = SIZE_MAX,
    .run = run,
};
