/* Writing a file whole or not at all. */
#ifndef WT_BASE_OUTPUT_H
#define WT_BASE_OUTPUT_H

#include "base/error.h"

#include <stdio.h>

typedef bool wt_writer(const void *subject, FILE *stream, wattle_error *error);

/* Has `write` fill a new file beside `path`, then renames that over it. "-" is stdout; a device or
 * a pipe is written directly. */
bool wt_output_save(const char *path, wt_writer *write, const void *subject, wattle_error *error);
/* What `write` writes, for the caller to free; NULL on failure. */
char *wt_output_string(wt_writer *write, const void *subject, wattle_error *error);

/* Whether the path names one of our open descriptors, as /dev/stdout does. That may lead to a
 * regular file which the shell holds open, and which is in no folder that we know of. */
bool wt_path_is_descriptor(const char *path);

/* Whether saving there is likely to work: for asking before a long job rather than after it. */
bool wt_output_check(const char *path, wattle_error *error);

#endif
