/* A log's lines, one at a time, in constant memory: unzipped, as UTF-8, whatever ends them. */
#ifndef WT_LOGS_LINES_H
#define WT_LOGS_LINES_H

#include "base/text.h"

#include <iconv.h>
#include <zlib.h>

enum { WT_LONGEST_LINE = 1 << 20 };

/* Start from {0}. */
typedef struct {
    const char *name; /* for messages */
    size_t number;    /* of the line last returned, from 1 */
    size_t length;    /* of that line */
    bool unended;     /* that line was the last, and no newline followed it */
    bool truncated;   /* the gzip stream stopped early */
    wattle_error fault;

    FILE *source;
    gzFile file;
    char *buffer, *next, *end;
    bool exhausted, after_return;
    size_t zeros; /* in a row, just now */
    bool is_utf16;
    iconv_t converter;
    char wide[1 << 12];
    size_t wide_length;
} wt_lines;

/* "-" is standard input. A pipe that is to be read `twice` is first copied to a temporary file. The
 * caller closes it either way. */
bool wt_lines_open(wt_lines *lines, const char *path, bool twice, wattle_error *error);
bool wt_lines_rewind(wt_lines *lines, wattle_error *error);
void wt_lines_close(wt_lines *lines);

/* The next line, valid until the next call; NULL at the end, or after a fault. */
const char *wt_lines_next(wt_lines *lines);
/* False if reading ended in a fault. */
bool wt_lines_check(const wt_lines *lines, wattle_error *error);

/* Looks at the lines to come, at least 64 KiB of them, and consumes none. Start from
 * {.lines = lines}, and free `line`. */
typedef struct {
    const wt_lines *lines;
    size_t offset;
    wt_text line;
} wt_peek;
const char *wt_peek_next(wt_peek *peek);

#endif
