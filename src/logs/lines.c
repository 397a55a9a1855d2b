#include "logs/lines.h"

#include "table/binary.h"
#include "table/encoding.h"
#include "table/input.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LOOKAHEAD = 1 << 16, CAPACITY = WT_LONGEST_LINE + 2 * LOOKAHEAD };

/* Logs shrink some 5 to 100 times, and gzip cannot do much over 1000. */
enum { MOST_INFLATION = 500, ANY_INFLATION_MIB = 8, MOST_ZEROS_MIB = 64 };

static void refuse(wt_lines *lines, const char *cause, const char *remedy) {
    wt_error_set(&lines->fault, WATTLE_BAD_INPUT, "%s: %s", lines->name, cause);
    wt_error_set_remedy(&lines->fault, "%s", remedy);
    lines->exhausted = true;
}

/* Zeros and bombs take no memory, but could take for ever. */
static void check_progress(wt_lines *lines) {
    double zipped = (double)gzoffset(lines->file); /* negative for a pipe */
    double unzipped = (double)gztell(lines->file);
    if (zipped > 0 && unzipped > ANY_INFLATION_MIB * WT_MIB && unzipped > MOST_INFLATION * zipped) {
        refuse(lines, "unzips to over 500 times its size, which is the limit past 8 MiB",
               "check that this is the file you meant, and unzip it first");
    } else if (lines->zeros > (size_t)MOST_ZEROS_MIB * WT_MIB) {
        refuse(lines, "is not text: it has more zero bytes in a row than the limit of 64 MiB",
               "check that this is the file you meant");
    }
}

static size_t read_raw(wt_lines *lines, char *to, size_t room) {
    int count = gzread(lines->file, to, (unsigned)room);
    int status = Z_OK;
    gzerror(lines->file, &status);
    lines->truncated = status == Z_BUF_ERROR;
    if (status != Z_OK && !lines->truncated) {
        refuse(lines, status == Z_ERRNO ? strerror(errno) : "is a damaged gzip file", "");
    }
    lines->exhausted = count <= 0 || lines->fault.status != WATTLE_OK;
    return count > 0 ? (size_t)count : 0;
}

/* PowerShell redirects output as UTF-16. */
static size_t read_utf16(wt_lines *lines, char *to, size_t room) {
    size_t left = lines->wide_length;
    left += read_raw(lines, lines->wide + left, sizeof lines->wide - left);
    char *from = lines->wide;
    char *out = to;
    if (iconv(lines->converter, &from, &left, &out, &room) == (size_t)-1 && errno == EILSEQ) {
        refuse(lines, "is damaged UTF-16", "");
    }
    memmove(lines->wide, from, left);
    lines->wide_length = left;
    return (size_t)(out - to);
}

/* Makes every line end in '\n', and drops the runs of zeros that a crash leaves in a file. */
static size_t tidy(wt_lines *lines, char *text, size_t length) {
    if (!lines->after_return && !memchr(text, '\r', length) && !memchr(text, '\0', length)) {
        return length;
    }
    size_t kept = 0;
    bool after_return = lines->after_return;
    for (size_t i = 0; i < length; i++) {
        char c = text[i];
        text[kept] = (char)(c == '\r' ? '\n' : c);
        kept += c != '\0' && !(c == '\n' && after_return);
        after_return = c == '\r';
    }
    lines->after_return = after_return;
    return kept;
}

static void fill(wt_lines *lines) {
    size_t held = (size_t)(lines->end - lines->next);
    memmove(lines->buffer, lines->next, held);
    while (!lines->exhausted && CAPACITY - held >= 2 * sizeof lines->wide) {
        char *to = lines->buffer + held;
        size_t count = (lines->is_utf16 ? read_utf16 : read_raw)(lines, to, CAPACITY - held);
        size_t kept = tidy(lines, to, count);
        held += kept;
        lines->zeros = kept ? 0 : lines->zeros + count;
        check_progress(lines);
    }
    lines->next = lines->buffer;
    lines->end = lines->buffer + held;
}

static bool choose_encoding(wt_lines *lines, wattle_error *error) {
    char mark[sizeof lines->wide / 2] = "";
    size_t count = read_raw(lines, mark, sizeof mark);
    if (!wt_check_not_binary(mark, count, error)) {
        return wt_at(error, "%s", lines->name);
    }
    const char *utf16 = wt_utf16_kind(&(wt_text){.data = mark, .length = count});
    if (utf16) {
        lines->converter = iconv_open("UTF-8", utf16);
        lines->is_utf16 = (intptr_t)lines->converter != -1;
        memcpy(lines->wide, mark, count);
        lines->wide_length = count;
        return lines->is_utf16 ||
               wt_fail(error, "%s: is UTF-16, which this system cannot convert", lines->name);
    }
    size_t skipped = wt_utf8_mark_length(mark);
    memcpy(lines->buffer, mark + skipped, count - skipped);
    lines->end += tidy(lines, lines->buffer, count - skipped);
    return true;
}

/* So that a bomb is refused before megabytes of it have become runs. A pipe cannot be tried. */
static void try_unzipping(wt_lines *lines) {
    if (gzdirect(lines->file) || gzoffset(lines->file) < 0) {
        return;
    }
    while (!lines->exhausted && gztell(lines->file) <= (long)ANY_INFLATION_MIB * WT_MIB) {
        read_raw(lines, lines->buffer, CAPACITY);
    }
    check_progress(lines);
    gzrewind(lines->file);
}

static bool start(wt_lines *lines, wattle_error *error) {
    int descriptor = dup(fileno(lines->source));
    lines->file = descriptor < 0 ? NULL : gzdopen(descriptor, "rb");
    if (!lines->file) {
        if (descriptor >= 0) {
            close(descriptor);
        }
        return wt_fail(error, "%s: %s", lines->name, strerror(errno));
    }
    lines->next = lines->end = lines->buffer;
    try_unzipping(lines);
    if (!wt_lines_check(lines, error) || !choose_encoding(lines, error)) {
        return false;
    }
    fill(lines);
    return wt_lines_check(lines, error);
}

static void stop(wt_lines *lines) {
    if (lines->file) {
        gzclose(lines->file);
    }
    if (lines->is_utf16) {
        iconv_close(lines->converter);
    }
    *lines = (wt_lines){.name = lines->name, .source = lines->source, .buffer = lines->buffer};
}

static bool spool(wt_lines *lines, wattle_error *error) {
    FILE *copy = tmpfile();
    bool ok = copy != NULL;
    while (ok && !feof(lines->source)) {
        size_t count = fread(lines->buffer, 1, CAPACITY, lines->source);
        ok = !ferror(lines->source) && fwrite(lines->buffer, 1, count, copy) == count;
    }
    ok = (ok && fflush(copy) == 0 && lseek(fileno(copy), 0, SEEK_SET) == 0) ||
         wt_fail(error, "%s: cannot keep a temporary copy: %s", lines->name, strerror(errno));
    if (lines->source != stdin) {
        fclose(lines->source);
    }
    lines->source = copy;
    return ok;
}

bool wt_lines_open(wt_lines *lines, const char *path, bool twice, wattle_error *error) {
    lines->name = wt_input_name(path);
    lines->source = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (!lines->source) {
        return wt_bad_input(error, "%s: %s", path, strerror(errno));
    }
    lines->buffer = malloc(CAPACITY + 1);
    if (!lines->buffer) {
        return wt_no_memory(error);
    }
    bool can_rewind = lseek(fileno(lines->source), 0, SEEK_CUR) == 0;
    return (!twice || can_rewind || spool(lines, error)) && start(lines, error);
}

bool wt_lines_rewind(wt_lines *lines, wattle_error *error) {
    stop(lines);
    if (lseek(fileno(lines->source), 0, SEEK_SET) != 0) {
        return wt_fail(error, "%s: %s", lines->name, strerror(errno));
    }
    return start(lines, error);
}

void wt_lines_close(wt_lines *lines) {
    stop(lines);
    if (lines->source && lines->source != stdin) {
        fclose(lines->source);
    }
    free(lines->buffer);
}

const char *wt_lines_next(wt_lines *lines) {
    char *newline = memchr(lines->next, '\n', (size_t)(lines->end - lines->next));
    if (!lines->exhausted && (!newline || lines->end - newline < LOOKAHEAD)) {
        fill(lines);
        newline = memchr(lines->next, '\n', (size_t)(lines->end - lines->next));
    }
    char *line = lines->next;
    if (line == lines->end || lines->fault.status != WATTLE_OK) {
        return NULL;
    }
    lines->number++;
    lines->unended = !newline;
    lines->length = (size_t)((newline ? newline : lines->end) - line);
    if (lines->length > WT_LONGEST_LINE) {
        wt_error_set(&lines->fault, WATTLE_BAD_INPUT, "%s:%zu: is longer than the limit of 1 MiB",
                     lines->name, lines->number);
        wt_error_set_remedy(&lines->fault, "check that this is the file you meant");
        return NULL;
    }
    line[lines->length] = '\0';
    lines->next = newline ? newline + 1 : lines->end;
    return line;
}

bool wt_lines_check(const wt_lines *lines, wattle_error *error) {
    if (lines->fault.status != WATTLE_OK && error) {
        *error = lines->fault;
    }
    return lines->fault.status == WATTLE_OK;
}

const char *wt_peek_next(wt_peek *peek) {
    const char *line = peek->lines->next + peek->offset;
    size_t left = (size_t)(peek->lines->end - line);
    const char *newline = memchr(line, '\n', left);
    if (left == 0 || (!newline && !peek->lines->exhausted)) {
        return NULL;
    }
    size_t length = newline ? (size_t)(newline - line) : left;
    peek->offset += length + (newline != NULL);
    peek->line.length = 0;
    wt_text_append(&peek->line, line, length);
    return peek->line.failed ? NULL : wt_text_string(&peek->line);
}
