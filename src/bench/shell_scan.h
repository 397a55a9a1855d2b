/* Following a line of shell, far enough to know how a word put at some place would be read. */
#ifndef WT_BENCH_SHELL_SCAN_H
#define WT_BENCH_SHELL_SCAN_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    WT_UNQUOTED, /* in brackets or $(...) too */
    WT_IN_BACKQUOTES,
    WT_IN_DOUBLE_QUOTES,
    WT_IN_SINGLE_QUOTES,
    WT_IN_DOLLAR_QUOTES,
    WT_IN_ARITHMETIC,
    WT_IN_COMMENT,
    WT_IN_HERE_DOCUMENT /* or after one, since its end is not looked for */
} wt_shell_context;

/* What the words so far make of the rest of their command. */
typedef enum {
    WT_BEFORE_PROGRAM,
    WT_IN_ARGUMENTS,
    WT_IN_SHELL_OPTIONS,
    WT_BEFORE_CODE, /* after sh -c */
    WT_IN_CODE_WORD,
    WT_IN_CODE /* to the command's end, as after eval */
} wt_shell_stage;

/* Start from {0}. */
typedef struct {
    wt_shell_context open[64]; /* the innermost is at `depth` */
    size_t depth;
    bool in_word;
    bool here_document_due;
    wt_shell_stage stage;
    size_t stage_depth;
} wt_shell_scan;

/* Takes the next few characters, and returns how many. */
size_t wt_shell_scan_step(wt_shell_scan *scan, const char *text);
/* Where the last of them stood. */
wt_shell_context wt_shell_scan_context(const wt_shell_scan *scan);
/* Whether a second shell will read it as code. */
bool wt_shell_scan_is_code(const wt_shell_scan *scan);

#endif
