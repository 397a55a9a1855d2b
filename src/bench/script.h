/* Putting a problem into a line of shell, so that whatever it holds stays text. */
#ifndef WT_BENCH_SCRIPT_H
#define WT_BENCH_SCRIPT_H

#include "base/text.h"

#define WT_PLACEHOLDER "{problem}"
enum { WT_MOST_WORDS = 250 };

/* Whether it is only a program and its arguments, and so needs no shell. */
bool wt_script_is_simple(const char *script);
/* Whether a command in it seems to start with the problem, which is then taken for a program. */
bool wt_script_runs_problem(const char *script);
/* Appends each word of a simple script, and a NUL after it. `problem` may be NULL. */
void wt_script_words(const char *script, const char *problem, wt_text *words);
/* Appends the line for a shell that has the problem in $WATTLE_PROBLEM. */
void wt_script_line(const char *script, const char *problem, wt_text *line);
/* Where it has a placeholder that no quoting of ours protects, as in "in arithmetic"; else NULL. */
const char *wt_script_unsafe_place(const char *script);

#endif
