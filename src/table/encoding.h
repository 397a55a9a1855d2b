/* From the encodings that spreadsheets save to UTF-8. */
#ifndef WT_TABLE_ENCODING_H
#define WT_TABLE_ENCODING_H

#include "base/text.h"

/* iconv's name for the UTF-16 or UTF-32 that the text starts as; NULL if it is neither. */
const char *wt_utf16_kind(const wt_text *text);
/* Bytes in the byte order mark that UTF-8 text starts with, if it has one. */
size_t wt_utf8_mark_length(const char *text);
/* Converts UTF-16, and removes a byte order mark. */
bool wt_decode(wt_text *text, wattle_error *error);
/* Converts text that has bytes above ASCII but no UTF-8 among them, taking it for what Excel calls
 * CSV in Western countries. Otherwise, or if that fails, leaves it be. */
void wt_decode_windows(wt_text *text);

#endif
