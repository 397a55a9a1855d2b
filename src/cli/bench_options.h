/* From bench's command line to a wattle_bench_options. */
#ifndef WT_CLI_BENCH_OPTIONS_H
#define WT_CLI_BENCH_OPTIONS_H

#include "base/text.h"
#include "cli/cli.h"

#include <wattle/bench.h>

/* The options, and all that they point to. Start from {0}, and free it whatever happens. */
typedef struct {
    wattle_bench_options options;
    wattle_bench_command *commands;
    wattle_bench_label *labels;
    cli_flag *given_labels;
    const char **problems;
    wt_text problem_list; /* each ending in a NUL */
} cli_bench_options;

/* Those that concern the verdict, which is all that merging needs. */
bool cli_bench_read_verdict(const cli_args *args, cli_bench_options *read, wattle_error *error);
bool cli_bench_read_plan(const cli_args *args, cli_bench_options *read, wattle_error *error);
void cli_bench_options_free(cli_bench_options *read);

#endif
