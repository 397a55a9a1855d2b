#include "table/input.h"

#include "base/array.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

const char *wt_input_name(const char *path) {
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

static bool too_large(size_t limit_mib, wattle_error *error) {
    wt_error_set(error, WATTLE_BAD_INPUT, "is larger than the limit of %zu MiB", limit_mib);
    return wt_remedy(error, "check that this is the file you meant, or split it");
}

static bool read_stream(gzFile file, size_t limit_mib, wt_text *text, wattle_error *error) {
    char chunk[1 << 16];
    int count = 0;
    while ((count = gzread(file, chunk, sizeof chunk)) > 0) {
        if (text->length + (size_t)count > limit_mib * WT_MIB) {
            return too_large(limit_mib, error);
        }
        wt_text_append(text, chunk, (size_t)count);
        if (text->failed) {
            return wt_no_memory(error);
        }
    }
    int status = Z_OK;
    gzerror(file, &status);
    return status == Z_OK ||
           wt_bad_input(error, "%s",
                        status == Z_ERRNO ? strerror(errno)
                                          : "is a damaged or incomplete gzip file");
}

static bool read_bytes(const char *path, size_t limit_mib, wt_text *text, wattle_error *error) {
    int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return wt_bad_input(error, "%s", strerror(errno));
    }
    gzFile file = gzdopen(descriptor, "rb");
    if (!file) {
        close(descriptor);
        return wt_no_memory(error);
    }
    struct stat info;
    bool known_too_large =
        fstat(descriptor, &info) == 0 && (size_t)info.st_size > limit_mib * WT_MIB;
    bool ok =
        known_too_large ? too_large(limit_mib, error) : read_stream(file, limit_mib, text, error);
    gzclose(file);
    return ok;
}

static bool starts_with(const wt_text *text, const char *mark) {
    return strncmp(wt_text_string(text), mark, strlen(mark)) == 0;
}

static bool convert_utf16(wt_text *text, wattle_error *error) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) {
        return wt_fail(error, "is UTF-16, which this system cannot convert");
    }
    wt_text utf8 = {0};
    bool ok = WT_RESERVE(utf8.data, utf8.capacity, 2 * text->length + 1) || wt_no_memory(error);
    if (ok) {
        char *from = text->data;
        char *to = utf8.data;
        size_t from_left = text->length;
        size_t to_left = utf8.capacity - 1;
        ok = iconv(converter, &from, &from_left, &to, &to_left) != (size_t)-1 ||
             wt_bad_input(error, "is damaged UTF-16");
        utf8.length = (size_t)(to - utf8.data);
    }
    iconv_close(converter);
    wt_text_free(text);
    *text = utf8;
    return ok;
}

static bool refuse_binary(const wt_text *text, wattle_error *error) {
    if (starts_with(text, "PK\3\4") || starts_with(text, "\xD0\xCF\x11\xE0") ||
        starts_with(text, "PAR1")) {
        wt_error_set(error, WATTLE_BAD_INPUT, "is a spreadsheet, zip or Parquet file, not text");
        return wt_remedy(error, "export it as CSV");
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "is not text: line %zu holds a zero byte",
                 wt_input_line(wt_text_string(text), text->length));
    return wt_remedy(error, "save it as UTF-8");
}

static bool decode(wt_text *text, wattle_error *error) {
    if ((starts_with(text, "\xFF\xFE") || starts_with(text, "\xFE\xFF")) &&
        !convert_utf16(text, error)) {
        return false;
    }
    if (starts_with(text, "\xEF\xBB\xBF")) {
        text->length -= 3;
        memmove(text->data, text->data + 3, text->length + 1);
    }
    if (strlen(wt_text_string(text)) != text->length) {
        return refuse_binary(text, error);
    }
    return strspn(wt_text_string(text), " \t\r\n") < text->length ||
           wt_bad_input(error, "is empty");
}

bool wt_input_read(const char *path, size_t limit_mib, wt_text *text, wattle_error *error) {
    return (read_bytes(path, limit_mib, text, error) && decode(text, error)) ||
           wt_at(error, "%s", wt_input_name(path));
}

size_t wt_input_line(const char *text, size_t offset) {
    size_t line = 1;
    for (size_t i = 0; i < offset && text[i]; i++) {
        line += text[i] == '\n';
    }
    return line;
}
