#include "cli/filter.h"

#include "cli/values.h"

bool cli_read_filter(const cli_args *args, wattle_store_filter *filter, wattle_error *error) {
    *filter = (wattle_store_filter){.tool = cli_value(args, "tool"),
                                    .problem = cli_value(args, "problem"),
                                    .command = cli_value(args, "command"),
                                    .since = cli_value(args, "since"),
                                    .until = cli_value(args, "until"),
                                    .bench = cli_value(args, "bench")};
    filter->where = cli_list(args, "where", &filter->where_count);
    return cli_whole(args, "last", 1, 1e9, &filter->last, error);
}

bool cli_filter_is_empty(const wattle_store_filter *filter) {
    return !filter->id_count && !filter->where_count && !filter->tool && !filter->problem &&
           !filter->command && !filter->since && !filter->until && !filter->bench && !filter->last;
}
