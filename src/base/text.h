/* Building and inspecting UTF-8 text. */
#ifndef WT_BASE_TEXT_H
#define WT_BASE_TEXT_H

#include "base/error.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

/* A growing string; start from {0}. Running out of memory sets `failed` and makes later calls do
 * nothing, so a builder checks once, at the end. `data` is NUL-terminated once it is not NULL. */
typedef struct {
    char *data;
    size_t length, capacity;
    bool failed;
} wt_text;

/* Makes it `length` bytes longer, and returns those for the caller to fill; NULL on failure. */
char *wt_text_extend(wt_text *text, size_t length);
void wt_text_append(wt_text *text, const char *bytes, size_t length);
/* Numbers are written the same in every locale. */
void wt_text_printf(wt_text *text, const char *format, ...) WT_PRINTF(2, 3);
void wt_text_vprintf(wt_text *text, const char *format, va_list args) WT_PRINTF(2, 0);
/* The contents, "" when there are none. */
const char *wt_text_string(const wt_text *text);
void wt_text_free(wt_text *text);

/* Bytes in the valid UTF-8 character that `text` starts with; 0 if it is not one, or is NUL. */
size_t wt_utf8_length(const char *text);
/* The same, but 0 too for a character that would act rather than show: a control, or one that
 * reorders the text around it. */
size_t wt_utf8_printable(const char *text);
/* Columns on a terminal: two for each character of a wide script, none for an accent. */
size_t wt_utf8_width(const char *text);
/* Writes text that may come from a user. What is not printable becomes '?', so
 * that a name cannot drive the terminal. Newlines are kept only if asked. */
void wt_write_safely(FILE *stream, const char *text, bool keep_newlines);
/* The same for the first character alone; returns how many bytes that was. */
size_t wt_write_character(FILE *stream, const char *text);
/* tolower would answer for the locale of the program that embeds us, and Turkish has two I's. */
static inline char wt_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}
/* Whether `text` is that lower-case word, in any case. */
static inline bool wt_is_word(const char *text, const char *word) {
    for (; *word && wt_lower(*text) == *word; word++) {
        text++;
    }
    return !*word && !*text;
}
bool wt_ends_with(const char *text, const char *end);

/* "s" unless count is 1. */
const char *wt_plural(size_t count);

#endif
