/* The logs that a user means: files, and what folders hold; and the labels in their names. */
#ifndef WT_LOGS_PATHS_H
#define WT_LOGS_PATHS_H

#include "table/table.h"

/* Adds the files in a folder and below it, but for hidden ones, in the order of their names with
 * numbers by value. */
bool wt_paths_list(const char *folder, wt_keys *paths, wattle_error *error);

/* name_pattern.c. A pattern such as "{workload}_{freq_mhz}.csv", for the end of a path. */
#define WT_PATTERN_RULES "a field that ends in a unit takes only a number, and * anything"
bool wt_pattern_check(const char *pattern, wattle_error *error);
/* If the path matches, sets each field in row 0 of `labels`. */
bool wt_pattern_match(const char *pattern, const char *path, wattle_table *labels);

#endif
