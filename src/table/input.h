/* Turning a file into text, for every reader. */
#ifndef WT_TABLE_INPUT_H
#define WT_TABLE_INPUT_H

#include "base/text.h"

enum { WT_MIB = 1 << 20, WT_LONGEST_LINE_MIB = 16 };

/* "<stdin>" for "-", else the path. */
const char *wt_input_name(const char *path);

/* Reads a file, or stdin for "-", as UTF-8: unzipped, converted from UTF-16, and without a
 * byte order mark. More than `limit_mib` of text, or none, is bad input, as is anything beyond the
 * other limits of docs/formats.md. The caller frees `text` either way. */
bool wt_input_read(const char *path, size_t limit_mib, wt_text *text, wattle_error *error);
/* Sees each piece of a file that may be CSV, as it arrives; a large file is shown twice. `line` is
 * the last that has ended, and is to be changed to the one at fault if the file is refused. */
typedef bool wt_input_check(const char *piece, bool is_first, size_t *line, void *context,
                            wattle_error *error);
/* The same, under one more limit. */
bool wt_input_read_checked(const char *path, size_t limit_mib, wt_input_check *check, void *context,
                           wt_text *text, wattle_error *error);

bool wt_input_is_json(const char *text);

/* The line, from 1, that holds the byte at `offset`. */
size_t wt_input_line(const char *text, size_t offset);

#endif
