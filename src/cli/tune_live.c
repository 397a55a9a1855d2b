#include "cli/tune.h"

#include "base/output.h"
#include "base/text.h"
#include "cli/values.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>

static void tell(const char *sentence, void *context) {
    (void)context;
    fputs("wattle: ", stderr);
    wt_write_safely(stderr, sentence, false);
    fputc('\n', stderr);
}

/* A file can be written again after each run, but a pipe cannot. */
static const char *checkpoint(const char *path) {
    struct stat info;
    bool stream = !path || strcmp(path, "-") == 0 || wt_path_is_descriptor(path) ||
                  (stat(path, &info) == 0 && !S_ISREG(info.st_mode));
    return stream ? NULL : path;
}

static bool read_options(const cli_args *args, wattle_live_options *live, wattle_error *error) {
    *live = (wattle_live_options){
        .cpu = cli_value(args, "cpu") != NULL,
        .choose_gpu = cli_value(args, "gpu-index") != NULL,
        .all = cli_value(args, "all") != NULL,
        .shard = cli_value(args, "shard"),
        .dry_run = cli_value(args, "dry-run") != NULL,
        .online = cli_value(args, "online") != NULL,
        .checkpoint = checkpoint(cli_value(args, "csv")),
        .tell = tell,
    };
    /* An online run is the user's real job, whose output stays where it was unless ours is there.
     */
    live->output_to_stderr = !live->online;
    for (const cli_option *option = args->command->options; option->name; option++) {
        const char *path = option->use == CLI_SAVES ? cli_value(args, option->name) : NULL;
        live->output_to_stderr |= path && !checkpoint(path);
    }
    return cli_whole(args, "gpu-index", 0, 1e6, &live->gpu_index, error) &&
           cli_whole(args, "runs", 1, 1e9, &live->runs, error) &&
           cli_whole(args, "repeats", 1, 1e9, &live->repeats, error) &&
           cli_whole(args, "warmup", 0, 1e9, &live->warmups, error) &&
           cli_time(args, "dwell", &live->dwell_s, error) &&
           cli_tune_quantity(args, "lowest", WT_PLAIN, &live->lowest, error);
}

int cli_tune_live(const cli_args *args, const wattle_tune_options *settings, wattle_error *error) {
    wattle_live_options live;
    wattle_report *report = read_options(args, &live, error)
                                ? wattle_tune_live(args->operands, &live, settings, error)
                                : NULL;
    bool found = report != NULL;
    int status = cli_deliver(args, report, stdout, error);
    for (const cli_option *option = args->command->options; found && option->name; option++) {
        const char *path =
            option->use == CLI_SAVES ? checkpoint(cli_value(args, option->name)) : NULL;
        if (path) {
            wattle_tune_hand_over(path);
        }
    }
    if (status == 128 + SIGINT) { /* a shell leaves its loop only if its child died of it */
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
    return status;
}
