#include "cli/commands.h"

#include "base/array.h"
#include "base/nearest.h"
#include "cli/filter.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

enum { LIST, SHOW, EXPORT, DELETE };

/* The action may be left out: bare ids are shown, and with none the runs are listed. */
static bool read_action(const cli_args *args, size_t *action, wattle_store_filter *filter,
                        wattle_error *error) {
    static const char *const names[] = {"list", "show", "export", "delete"};
    const char *first = args->operands[0];
    bool named = first && !isdigit((unsigned char)*first) && strcmp(first, "last") != 0;
    *action = first ? SHOW : LIST;
    filter->ids = (const char *const *)args->operands + named;
    filter->id_count = args->operand_count - named;
    return !named || wt_choose("action", first, names, WT_COUNT(names), action, error);
}

static wattle_report *act(const cli_args *args, size_t action, wattle_store_filter *filter,
                          wattle_error *error) {
    bool all = cli_value(args, "all") != NULL;
    if (action == DELETE && cli_filter_is_empty(filter) != all) {
        wt_error_set(error, WATTLE_BAD_INPUT, "delete needs to know which runs");
        wt_error_set_remedy(error, "give ids or a filter, or else --all");
        return NULL;
    }
    if (action == DELETE) {
        return wattle_store_delete(NULL, filter, error);
    }
    if (action == SHOW) {
        filter->last = cli_filter_is_empty(filter) && !all ? 1 : filter->last;
        return wattle_store_show(NULL, filter, error);
    }
    /* A glance at a large store need not read all of it. */
    bool glance = action == LIST && !cli_value(args, "csv") && !cli_value(args, "json");
    if (!filter->last) {
        filter->last = all ? SIZE_MAX : glance ? WATTLE_STORE_LINES : 0;
    }
    return wattle_store_list(NULL, filter, error);
}

static int run(const cli_args *args, wattle_error *error) {
    wattle_store_filter filter;
    size_t action = LIST;
    bool ok = cli_read_filter(args, &filter, error) && read_action(args, &action, &filter, error) &&
              cli_check_outputs(args, error);
    wattle_report *report = ok ? act(args, action, &filter, error) : NULL;
    if (report && action == EXPORT && !cli_value(args, "csv") && !cli_value(args, "json")) {
        ok = wattle_report_save(report, WATTLE_FORMAT_CSV, "-", error);
        wattle_report_free(report);
        return ok ? 0 : (int)error->status;
    }
    return cli_deliver(args, report, stdout, error);
}

static const cli_option options[] = {
    CLI_FILTER_OPTIONS,
    {"all", NULL, "list every run, not the newest 20; with delete, delete them all", CLI_ONCE},
    CLI_OUTPUT_OPTIONS,
    {0},
};

const cli_command cli_runs = {
    .name = "runs",
    .summary = "list, show, export or delete the runs that were kept",
    .usage = "runs [OPTIONS]\n"
             "runs show|export|delete [ID...] [OPTIONS]",
    .description =
        "wattle run and wattle bench keep each run, with its command, host, hardware and\n"
        "labels, in $WATTLE_STORE (by default ~/.local/share/wattle/runs.db). This lists\n"
        "them, shows all that is known of one, exports them as CSV, or deletes them.\n"
        "An ID is a number, a range such as 20-29, or last.",
    .options = options,
    .examples = "wattle runs --tool zstd --since 7d\n"
                "wattle runs show last\n"
                "wattle runs export --bench last > bench.csv\n"
                "wattle runs delete --where 'exit_status!=0'",
    .most_operands = SIZE_MAX,
    .run = run,
};
