#include "cli/study_init.h"

#include "cli/values.h"
#include "study/protocol.h"

#include <string.h>
#include <wattle/study.h>

bool cli_study_seed(const cli_args *args, uint32_t *seed, bool *has_seed, wattle_error *error) {
    size_t value = 0;
    bool ok = cli_whole(args, "seed", 0, UINT32_MAX, &value, error);
    *seed = (uint32_t)value;
    *has_seed = cli_value(args, "seed") != NULL;
    return ok;
}

/* Each --family begins a row, and the flags that follow it fill that in. */
static bool add_families(const cli_args *args, wattle_table *table, wattle_error *error) {
    for (const cli_flag *flag = args->flags; flag < args->flags + args->flag_count; flag++) {
        bool begins = strcmp(flag->name, "family") == 0;
        if (!begins && strcmp(flag->name, "command") != 0 && strcmp(flag->name, "flops") != 0 &&
            strcmp(flag->name, "bytes") != 0) {
            continue;
        }
        if (!begins && wattle_table_rows(table) == 0) {
            return wt_bad_input(error, "--%s must follow the --family that it is for", flag->name);
        }
        if (!wattle_table_set_text(table, wattle_table_rows(table) - !begins, flag->name,
                                   flag->value)) {
            return wt_no_memory(error);
        }
    }
    return true;
}

static bool read_workloads(const cli_args *args, wattle_table **table, wattle_error *error) {
    const char *path = cli_value(args, "workloads");
    *table = wattle_table_new();
    if (!(*table ? add_families(args, *table, error) : wt_no_memory(error))) {
        return false;
    }
    if (wattle_table_rows(*table) > 0) {
        return !path || wt_bad_input(error, "give --workloads or --family, not both");
    }
    wattle_table_free(*table);
    *table = path ? cli_read_table(args, path, error) : NULL;
    return !path || *table;
}

wattle_report *cli_study_init(const cli_args *args, const char *folder, wattle_error *error) {
    wattle_table *workloads = NULL;
    wattle_study_init_options o = {.quick = cli_value(args, "quick") != NULL,
                                   .gpu = cli_value(args, "gpu") != NULL,
                                   .replicate = cli_value(args, "replicate")};
    o.files = cli_list(args, "file", &o.file_count);
    bool ok = cli_whole(args, "blocks", 2, WT_MAX_BLOCKS, &o.blocks, error) &&
              cli_whole(args, "threads", 1, WT_MAX_THREADS, &o.threads, error) &&
              cli_time(args, "window", &o.window_s, error) &&
              cli_check_nonzero(args, "window", o.window_s, error) &&
              cli_study_seed(args, &o.seed, &o.has_seed, error) &&
              read_workloads(args, &workloads, error);
    o.workloads = workloads;
    wattle_report *report = ok ? wattle_study_init(folder, &o, error) : NULL;
    wattle_table_free(workloads);
    return report;
}
