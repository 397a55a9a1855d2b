#include "base/text.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

static bool make_room(wt_text *text, size_t more) {
    if (!text->failed && !WT_RESERVE(text->data, text->capacity, text->length + more + 1)) {
        text->failed = true;
    }
    return !text->failed;
}

void wt_text_append(wt_text *text, const char *bytes, size_t length) {
    if (!make_room(text, length)) {
        return;
    }
    if (length > 0) {
        memcpy(text->data + text->length, bytes, length);
    }
    text->length += length;
    text->data[text->length] = '\0';
}

void wt_text_vprintf(wt_text *text, const char *format, va_list args) {
    va_list again;
    va_copy(again, args);
    int length = vsnprintf(NULL, 0, format, args);
    if (length >= 0 && make_room(text, (size_t)length)) {
        vsnprintf(text->data + text->length, (size_t)length + 1, format, again);
        text->length += (size_t)length;
    }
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

size_t wt_utf8_length(const char *text) {
    static const unsigned smallest[] = {0, 1, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) {
        return bytes[0] != 0;
    }
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4) {
        return 0;
    }
    size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    unsigned code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < smallest[length] || code > 0x10FFFF || surrogate ? 0 : length;
}

size_t wt_utf8_width(const char *text) {
    size_t width = 0;
    for (; *text; width++) {
        size_t length = wt_utf8_length(text);
        text += length ? length : 1;
    }
    return width;
}

static bool is_control(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] < 0x20 || bytes[0] == 0x7F || (bytes[0] == 0xC2 && bytes[1] < 0xA0);
}

void wt_write_safely(FILE *stream, const char *text, bool keep_newlines) {
    while (*text) {
        size_t length = wt_utf8_length(text);
        if (length == 0 || (is_control(text) && !(keep_newlines && *text == '\n'))) {
            fputc('?', stream);
        } else {
            fwrite(text, 1, length, stream);
        }
        text += length ? length : 1;
    }
}

const char *wt_plural(size_t count) {
    return count == 1 ? "" : "s";
}
