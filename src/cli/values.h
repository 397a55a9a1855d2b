/* Reading the values of options. Each leaves `value` as it was if the option was not given. */
#ifndef WT_CLI_VALUES_H
#define WT_CLI_VALUES_H

#include "cli/cli.h"

#include <stdint.h>

bool cli_number(const cli_args *args, const char *name, double *value, wattle_error *error);
bool cli_whole(const cli_args *args, const char *name, double least, double most, size_t *value,
               wattle_error *error);
/* "100ms", "2min", or seconds; never negative. */
bool cli_time(const cli_args *args, const char *name, double *value_s, wattle_error *error);
/* "5%" or "0.05"; never negative. A bare 5 is refused, as more likely a slip than 500%. */
bool cli_fraction(const cli_args *args, const char *name, double *value, wattle_error *error);
bool cli_seed(const cli_args *args, uint64_t *seed, wattle_error *error);
/* Refuses the value just read if it was given as 0, which the library would take for its default.
 */
bool cli_check_nonzero(const cli_args *args, const char *name, double value, wattle_error *error);
bool cli_decimal(const cli_args *args, wattle_decimal *decimal, wattle_error *error);

/* Each --label NAME=VALUE and each option that is CLI_IS_LABEL, in the order given, then a NULL
 * name. They lie in one block, which the caller frees. NULL on failure; `count` may be NULL. */
cli_flag *cli_labels(const cli_args *args, size_t *count, wattle_error *error);

#endif
