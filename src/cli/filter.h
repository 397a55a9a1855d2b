/* The options that choose runs from the store, for every command that reads it. */
#ifndef WT_CLI_FILTER_H
#define WT_CLI_FILTER_H

#include "cli/cli.h"

#include <wattle/store.h>

/* clang-format off */
#define CLI_FILTER_OPTIONS                                                                         \
    {"tool", "TEXT", "only runs with this tool", CLI_ONCE},                                        \
    {"problem", "TEXT", "only runs with this problem", CLI_ONCE},                                  \
    {"where", "TEST", "only runs where batch=8, 'time_s>2', ...; may be repeated", CLI_REPEATS},   \
    {"command", "TEXT", "only runs whose command contains this", CLI_ONCE},                        \
    {"since", "WHEN", "only runs since 2025-03-01, or since 2h or 7d ago", CLI_ONCE},              \
    {"until", "WHEN", "only runs until then", CLI_ONCE},                                           \
    {"bench", "ID", "only the runs of that benchmark, or of the last", CLI_ONCE},                  \
    {"last", "N", "only the newest N of those", CLI_ONCE}
/* clang-format on */

/* The filter borrows from `args`. */
bool cli_read_filter(const cli_args *args, wattle_store_filter *filter, wattle_error *error);
bool cli_filter_is_empty(const wattle_store_filter *filter);

#endif
