#include "table/encoding.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>

const char *wt_utf16_kind(const wt_text *text) {
    const char *bytes = wt_text_string(text);
    if (strncmp(bytes, "\xFF\xFE", 2) == 0 || strncmp(bytes, "\xFE\xFF", 2) == 0) {
        return text->length >= 4 && !bytes[2] && !bytes[3] ? "UTF-32" : "UTF-16";
    }
    /* With no mark, a header's first letters give it away. */
    bool little = text->length >= 8;
    bool big = little;
    for (size_t i = 0; i < 8 && (little || big); i += 2) {
        little &= bytes[i] >= '\t' && !bytes[i + 1];
        big &= !bytes[i] && bytes[i + 1] >= '\t';
    }
    return little ? "UTF-16LE" : (big ? "UTF-16BE" : NULL);
}

size_t wt_utf8_mark_length(const char *text) {
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

/* Changes nothing if it fails. */
static bool convert(wt_text *text, const char *encoding, wattle_error *error) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return wt_fail(error, "is %s, which this system cannot convert", encoding);
    }
    wt_text utf8 = {0};
    char *from = text->data;
    size_t from_left = text->length;
    bool ok = true;
    while (ok && from_left > 0) {
        char chunk[1 << 14];
        char *to = chunk;
        size_t to_left = sizeof chunk;
        size_t before = from_left;
        iconv(converter, &from, &from_left, &to, &to_left);
        wt_text_append(&utf8, chunk, sizeof chunk - to_left);
        ok = (from_left < before || wt_bad_input(error, "is damaged %s", encoding)) &&
             (!utf8.failed || wt_no_memory(error));
    }
    iconv_close(converter);
    wt_text_free(ok ? text : &utf8);
    *text = ok ? utf8 : *text;
    return ok;
}

bool wt_decode(wt_text *text, wattle_error *error) {
    const char *utf16 = wt_utf16_kind(text);
    if (utf16 && !convert(text, utf16, error)) {
        return false;
    }
    size_t mark = wt_utf8_mark_length(wt_text_string(text));
    if (mark > 0) {
        text->length -= mark;
        memmove(text->data, text->data + mark, text->length + 1);
    }
    return true;
}

void wt_decode_windows(wt_text *text) {
    bool beyond_ascii = false;
    for (const char *at = text->data; *at; at++) {
        if ((unsigned char)*at >= 0x80) {
            if (wt_utf8_length(at) > 0) {
                return;
            }
            beyond_ascii = true;
        }
    }
    if (beyond_ascii) {
        convert(text, "WINDOWS-1252", NULL);
    }
}
