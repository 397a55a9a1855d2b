/* A remedy may have several lines, so a name that is quoted in one must not bring its own. */
#ifndef WT_BASE_ONE_LINE_H
#define WT_BASE_ONE_LINE_H

#include <wattle/error.h>

typedef struct {
    char text[sizeof((wattle_error *)0)->remedy];
} wt_one_line_text;

/* As much as a remedy holds, with each newline as the '?' that other controls are shown as. */
wt_one_line_text wt_one_line(const char *text);

#endif
