#include "base/text.h"

#include "base/array.h"
#include "base/number.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Unlike an array's, the new room is not zeroed, so it takes no memory until it is used. */
static bool grow(wt_text *text, size_t more) {
    size_t wanted = text->length + more + 1;
    size_t room = wanted > 2 * text->capacity ? wanted + 32 : 2 * text->capacity;
    char *grown = more < SIZE_MAX / 4 ? realloc(text->data, room) : NULL;
    text->failed = !grown;
    if (grown) {
        text->data = grown;
        text->capacity = room;
    }
    return grown != NULL;
}

char *wt_text_extend(wt_text *text, size_t length) {
    if (text->failed || (length >= text->capacity - text->length && !grow(text, length))) {
        return NULL;
    }
    text->length += length;
    text->data[text->length] = '\0';
    return text->data + text->length - length;
}

void wt_text_append(wt_text *text, const char *bytes, size_t length) {
    char *room = wt_text_extend(text, length);
    if (room && length > 0) {
        memcpy(room, bytes, length);
    }
}

void wt_text_vprintf(wt_text *text, const char *format, va_list args) {
    va_list again;
    va_copy(again, args);
    locale_t previous = wt_enter_c_locale();
    int length = vsnprintf(NULL, 0, format, args);
    char *room = length >= 0 ? wt_text_extend(text, (size_t)length) : NULL;
    if (room) {
        vsnprintf(room, (size_t)length + 1, format, again);
    }
    wt_leave_c_locale(previous);
    va_end(again);
}

void wt_text_printf(wt_text *text, const char *format, ...) {
    va_list args;
    va_start(args, format);
    wt_text_vprintf(text, format, args);
    va_end(args);
}

const char *wt_text_string(const wt_text *text) {
    return text->data ? text->data : "";
}

void wt_text_free(wt_text *text) {
    free(text->data);
    *text = (wt_text){0};
}

/* The bytes of the character, as wt_utf8_length, and its code point. */
static size_t decode(const char *text, unsigned *code) {
    static const unsigned smallest[] = {0, 1, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (bytes[0] < 0x80) {
        return bytes[0] != 0;
    }
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4) {
        return 0;
    }
    size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    *code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        *code = *code << 6 | (bytes[i] & 0x3FU);
    }
    bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < smallest[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

size_t wt_utf8_length(const char *text) {
    unsigned code = 0;
    return decode(text, &code);
}

typedef struct {
    unsigned first, last;
} code_range;

static bool is_among(unsigned code, const code_range *ascending, size_t count) {
    for (size_t i = 0; i < count && code >= ascending[i].first; i++) {
        if (code <= ascending[i].last) {
            return true;
        }
    }
    return false;
}

size_t wt_utf8_printable(const char *text) {
    /* Controls; line separators and changes of direction; two codes that XML forbids. */
    static const code_range acting[] = {
        {0, 0x1F}, {0x7F, 0x9F}, {0x2028, 0x202E}, {0x2066, 0x2069}, {0xFFFE, 0xFFFF}};
    unsigned code = 0;
    size_t length = decode(text, &code);
    return is_among(code, acting, WT_COUNT(acting)) ? 0 : length;
}

/* wcwidth would answer for the locale of the program that embeds us. */
size_t wt_utf8_width(const char *text) {
    static const code_range empty[] = {{0x300, 0x36F}, {0x200B, 0x200F}, {0xFE00, 0xFE0F}};
    static const code_range wide[] = {{0x1100, 0x115F},  {0x2E80, 0xA4CF}, {0xAC00, 0xD7A3},
                                      {0xF900, 0xFAFF},  {0xFF01, 0xFF60}, {0x1F300, 0x1FAFF},
                                      {0x20000, 0x3FFFD}};
    size_t width = 0;
    while (*text) {
        unsigned code = 0;
        size_t length = decode(text, &code);
        code = length ? code : '?';
        width += !is_among(code, empty, WT_COUNT(empty));
        width += is_among(code, wide, WT_COUNT(wide));
        text += length ? length : 1;
    }
    return width;
}

size_t wt_write_character(FILE *stream, const char *text) {
    size_t length = wt_utf8_printable(text);
    if (length > 0) {
        fwrite(text, 1, length, stream);
        return length;
    }
    fputc('?', stream);
    length = wt_utf8_length(text);
    return length ? length : 1;
}

void wt_write_safely(FILE *stream, const char *text, bool keep_newlines) {
    while (*text) {
        if (keep_newlines && *text == '\n') {
            fputc(*text++, stream);
        } else {
            text += wt_write_character(stream, text);
        }
    }
}

bool wt_ends_with(const char *text, const char *end) {
    size_t length = strlen(text);
    return length >= strlen(end) && strcmp(text + length - strlen(end), end) == 0;
}

const char *wt_plural(size_t count) {
    return count == 1 ? "" : "s";
}
