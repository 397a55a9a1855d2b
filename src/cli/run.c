#include "cli/commands.h"

#include "base/array.h"
#include "base/number.h"
#include "cli/values.h"

#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wattle/run.h>
#include <wattle/store.h>

/* As in env(1): a failure of ours, set apart from the statuses that commands usually give. */
enum { WATTLE_ITSELF_FAILED = 125 };

typedef bool setter(wattle_run *run, double value, wattle_error *error);

static bool set_time(const cli_args *args, const char *option, setter *set, wattle_run *run,
                     wattle_error *error) {
    double time_s = NAN;
    return cli_time(args, option, &time_s, error) &&
           (isnan(time_s) || set(run, time_s, error) || wt_at(error, "--%s", option));
}

/* The number may be followed by its unit, which is `unit` or the start of it. */
static bool set_factor(const cli_args *args, const char *option, const char *unit, setter *set,
                       wattle_run *run, wattle_error *error) {
    const char *text = cli_value(args, option);
    double factor = 0;
    const char *rest = text ? wt_number_prefix(text, &factor) : "";
    rest = rest ? rest + strspn(rest, " ") : NULL;
    if (!rest || strncasecmp(rest, unit, strlen(rest)) != 0) {
        wt_error_set(error, WATTLE_BAD_INPUT, "--%s is \"%.200s\", which is not a plain number",
                     option, text);
        return wt_remedy(error, "give it for one kWh, such as --price 0.30 or --carbon 400g/kWh");
    }
    return !text || set(run, factor, error) || wt_at(error, "--%s", option);
}

static bool add_labels(const cli_args *args, wattle_run *run, wattle_error *error) {
    cli_flag *labels = cli_labels(args, NULL, error);
    bool ok = labels != NULL;
    for (const cli_flag *label = labels; ok && label->name; label++) {
        ok = wattle_run_add_label(run, label->name, label->value, error);
    }
    free(labels);
    return ok;
}

static bool configure(const cli_args *args, wattle_run *run, wattle_error *error) {
    wattle_run_require_sensor(run, cli_value(args, "require-sensor") != NULL);
    wattle_run_plot(run, cli_value(args, "html") || cli_value(args, "svg"));
    return set_time(args, "interval", wattle_run_set_interval, run, error) &&
           set_time(args, "idle", wattle_run_set_idle, run, error) &&
           set_factor(args, "price", "/kWh", wattle_run_set_price, run, error) &&
           set_factor(args, "carbon", "g/kWh", wattle_run_set_carbon, run, error) &&
           add_labels(args, run, error) &&
           wattle_run_set_gpus(run, cli_value(args, "gpus"), error) &&
           wattle_run_set_trace(run, cli_value(args, "trace"), error) &&
           cli_check_outputs(args, error);
}

static bool read_watch(const cli_args *args, size_t *pid, double *duration_s, wattle_error *error) {
    bool has_pid = cli_value(args, "pid") != NULL;
    bool timed = cli_value(args, "duration") != NULL;
    if (args->operand_count == 0 && !has_pid && !timed) {
        wt_error_set(error, WATTLE_BAD_INPUT, "run needs a command, or --pid or --duration");
        return wt_remedy(error, "see wattle run --help");
    }
    if (args->operand_count > 0 && (has_pid || timed)) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "--%s watches what is already running, and takes no command",
                     has_pid ? "pid" : "duration");
        return wt_remedy(error, "to stop a command after a time: wattle run -- timeout 60 COMMAND");
    }
    return cli_whole(args, "pid", 1, INT_MAX, pid, error) &&
           cli_time(args, "duration", duration_s, error) &&
           (!timed || *duration_s > 0 || wt_bad_input(error, "--duration must be more than 0"));
}

/* Every rank would write the same file, and none of them knows the job's total. */
static bool check_job(const cli_args *args, wattle_error *error) {
    static const char *const outputs[] = {"json", "csv", "html", "markdown", "svg"};
    for (size_t i = 0; i < WT_COUNT(outputs); i++) {
        if (cli_value(args, outputs[i])) {
            wt_error_set(error, WATTLE_BAD_INPUT, "a rank of a job has no result for --%s",
                         outputs[i]);
            return wt_remedy(error, "once the job has ended: wattle import DIR --%s ...",
                             outputs[i]);
        }
    }
    if (cli_value(args, "interval")) {
        cli_print_warning("--interval does nothing here: a rank of a job has no trace or plot", "");
    }
    return args->operand_count > 0 || wt_bad_input(error, "--job-dir needs a command to run");
}

static wattle_report *measure(const cli_args *args, wattle_run *run, wattle_error *error) {
    size_t pid = 0;
    double duration_s = 0;
    const char *job = cli_value(args, "job-dir");
    if ((job && !check_job(args, error)) || !read_watch(args, &pid, &duration_s, error) ||
        !configure(args, run, error)) {
        return NULL;
    }
    if (job) {
        return wattle_run_rank(run, job, args->operands, error);
    }
    return args->operand_count > 0 ? wattle_run_command(run, args->operands, error)
                                   : wattle_run_watch(run, (int)pid, duration_s, error);
}

static bool has_energy(const wattle_report *report) {
    double energy_j = NAN;
    wattle_table_number(wattle_report_table(report), 0, "energy_j", &energy_j, NULL);
    return !isnan(energy_j);
}

/* A command's own failure is never hidden by one of ours. */
static int deliver(const cli_args *args, wattle_report *report, int status, wattle_error *error) {
    bool is_rank = cli_value(args, "job-dir") != NULL;
    bool lacks_energy = !is_rank && cli_value(args, "require-sensor") && !has_energy(report);
    signal(SIGPIPE, SIG_IGN); /* a closed pipe must not cost the files, or the status */
    if (!is_rank && !cli_value(args, "no-store")) {
        wattle_store_keep(NULL, report);
    }
    if (cli_deliver(args, report, stderr, error) != 0) {
        return status != 0 ? status : WATTLE_ITSELF_FAILED;
    }
    return status == 0 && lacks_energy ? WATTLE_NO_SENSOR : status;
}

/* A shell leaves its loop or script on Ctrl-C only if what it was running died of it. */
static void die_of_interrupt(const wattle_error *error) {
    if (error->status == WATTLE_OK) {
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
}

static int run_command(const cli_args *args, wattle_error *error) {
    wattle_run *run = wattle_run_new(error);
    if (!run) {
        return WATTLE_ITSELF_FAILED;
    }
    wattle_report *report = measure(args, run, error);
    int status = wattle_run_exit_status(run);
    bool interrupted = wattle_run_interrupted(run);
    wattle_run_free(run);
    if (!report && error->status != WATTLE_FAILED) {
        return (int)error->status;
    }
    if (!report) {
        return status != 0 ? status : WATTLE_ITSELF_FAILED;
    }
    status = deliver(args, report, status, error);
    if (interrupted) {
        die_of_interrupt(error);
    }
    return status;
}

static const cli_option options[] = {
    CLI_OUTPUT_OPTIONS,
    {"trace", "FILE", "write power against time as CSV, while the command runs", CLI_STREAMS},
    {"interval", "TIME", "the time between the rows of the trace and plot (100ms)", CLI_ONCE},
    {"idle", "TIME", "first measure the machine at rest, to give net energy", CLI_ONCE},
    {"pid", "PID", "watch a running process until it ends, in place of a command", CLI_ONCE},
    {"duration", "TIME", "watch the machine, or that process, for this long", CLI_ONCE},
    {"job-dir", "DIR", "under srun or mpirun, measure each node once, for wattle import DIR",
     CLI_ONCE},
    {"gpus", "LIST", "the GPUs to measure: all, none, or indices, names and UUIDs", CLI_ONCE},
    {"price", "NUMBER", "the price of a kWh, to give the cost", CLI_ONCE},
    {"carbon", "GRAMS", "the CO2e of a kWh, to give the emissions", CLI_ONCE},
    {"problem", "TEXT", "what is being solved, for the table", CLI_IS_LABEL},
    {"tool", "TEXT", "what solves it, for the table", CLI_IS_LABEL},
    {"label", "NAME=VALUE", "one more column for the table; may be repeated", CLI_REPEATS},
    {"require-sensor", NULL, "exit with status 3 rather than give an estimate", CLI_ONCE},
    {"no-store", NULL, "do not keep the run for wattle runs and wattle compare", CLI_ONCE},
    {0},
};

const cli_command cli_run = {
    .name = "run",
    .summary = "run a command and measure the energy that it takes",
    .usage = "run [OPTIONS] -- COMMAND [ARGUMENT...]\n"
             "run [OPTIONS] [--pid PID] [--duration TIME]",
    .description =
        "Runs a command, and reports on stderr the energy that the CPU, memory and GPUs\n"
        "used meanwhile, with an estimate of the command's own share. With no sensor it\n"
        "still runs the command, gives a rough estimate from CPU time, and says how to\n"
        "get a measurement.\n\n"
        "The exit status is the command's; 125 if wattle failed, 126 if the command could\n"
        "not be executed, 127 if it was not found.",
    .options = options,
    .examples = "wattle run -- make -j8\n"
                "wattle run --idle 2s --trace power.csv -- python train.py\n"
                "wattle run --tool zstd --label level=19 --csv zstd.csv -- zstd -19 data.tar\n"
                "wattle run --pid 4242 --duration 5min --price 0.30 --html server.html\n"
                "srun wattle run --job-dir energy -- ./solver && wattle import energy\n"
                "wattle run -- sh -c 'sort words.txt | uniq -c'",
    .operand = "a command",
    .takes_command = true,
    .run = run_command,
};
