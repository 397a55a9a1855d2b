/* Every limit is checked as the bytes arrive, so that a file far beyond one costs little. */
#include "table/input.h"

#include "table/binary.h"
#include "table/encoding.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* Measurements shrink some 5 to 30 times. Far beyond that, a small file is a bomb. */
enum { MOST_INFLATION = 100, ANY_INFLATION_MIB = 64 };
/* The most that is held before it has passed every limit, which keeps a refusal within 256 MB. A
 * larger file is first read through without being kept, which only plain CSV allows. */
enum { HELD_MIB = 192 };

typedef struct {
    size_t limit_mib;
    wt_input_check *check;
    void *context;
    gzFile file;
    size_t file_size; /* 0 for a pipe */
    bool is_json, is_utf16;
    size_t length, lines, line_length; /* so far; the last is of the line that has not ended */
    size_t fault_line;                 /* that `check` named, or 0 */
} reading;

const char *wt_input_name(const char *path) {
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

/* A CSV title may start with a bracket too, but not with what follows it in JSON. */
bool wt_input_is_json(const char *text) {
    text += strspn(text, " \t\r\n");
    if (*text != '{' && *text != '[') {
        return false;
    }
    const char *next = text + 1 + strspn(text + 1, " \t\r\n");
    size_t number = *text == '[' ? strspn(next, "-.0123456789") : 0;
    return number > 0 ? next[number] == ',' : strchr("{[]}\"", *next) != NULL;
}

static bool inspect_start(reading *r, const wt_text *piece, wattle_error *error) {
    r->is_utf16 = wt_utf16_kind(piece) != NULL;
    r->is_json = wt_input_is_json(piece->data + wt_utf8_mark_length(piece->data));
    if (r->is_json && r->limit_mib > HELD_MIB) {
        r->limit_mib = HELD_MIB;
    }
    return wt_check_not_binary(piece->data, piece->length, error);
}

static bool check_size(const reading *r, wattle_error *error) {
    size_t length = r->length;
    double consumed = (double)gzoffset(r->file); /* negative for a pipe */
    double inflation = consumed > 0 ? (double)length / consumed : 1;
    bool well_under_way = length > (size_t)ANY_INFLATION_MIB * WT_MIB;
    if (well_under_way && inflation > MOST_INFLATION) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "unzips to over %d times its size, which is the limit past %d MiB",
                     MOST_INFLATION, ANY_INFLATION_MIB);
        return wt_remedy(error, "check that this is the file you meant, and unzip it first");
    }
    bool streamed = r->file_size == 0 || !gzdirect(r->file);
    if (streamed && r->limit_mib > HELD_MIB && length > (size_t)HELD_MIB * WT_MIB) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "is larger than the limit of %d MiB for what is piped or zipped", HELD_MIB);
        return wt_remedy(error, "save it as a plain file, which may have %zu MiB", r->limit_mib);
    }
    if ((streamed ? length : r->file_size) > r->limit_mib * WT_MIB) {
        wt_error_set(error, WATTLE_BAD_INPUT, "is larger than the limit of %zu MiB%s", r->limit_mib,
                     r->is_json ? " for JSON" : "");
        return wt_remedy(error, "check that this is the file you meant, or split it");
    }
    return true;
}

static bool refuse_zero(size_t line, wattle_error *error) {
    wt_error_set(error, WATTLE_BAD_INPUT, "is not text: line %zu holds a zero byte", line);
    return wt_remedy(error, "save it as UTF-8");
}

/* In blocks of one size, which compilers turn into vector instructions. */
static size_t count_bytes(const char *text, size_t length, char wanted) {
    size_t count = 0;
    for (; length >= 128; length -= 128, text += 128) {
        unsigned char in_block = 0;
        for (size_t i = 0; i < 128; i++) {
            in_block += text[i] == wanted;
        }
        count += in_block;
    }
    while (length > 0) {
        count += text[--length] == wanted;
    }
    return count;
}

/* JSON may well be all on one line. */
static bool check_lines(reading *r, const wt_text *piece, wattle_error *error) {
    size_t text_length = r->is_utf16 ? piece->length : strlen(piece->data);
    if (text_length < piece->length) {
        return refuse_zero(r->lines + wt_input_line(piece->data, text_length), error);
    }
    const char *end = memrchr(piece->data, '\n', piece->length);
    end = end ? end : memrchr(piece->data, '\r', piece->length);
    r->lines += end ? count_bytes(piece->data, piece->length, *end) : 0;
    r->line_length =
        end ? (size_t)(piece->data + piece->length - end - 1) : r->line_length + piece->length;
    if (r->is_json || r->line_length <= (size_t)WT_LONGEST_LINE_MIB * WT_MIB) {
        return true;
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "line %zu is longer than the limit of %d MiB",
                 r->lines + 1, WT_LONGEST_LINE_MIB);
    return wt_remedy(error, "check that this is the file you meant");
}

static bool check_piece(reading *r, const wt_text *piece, wattle_error *error) {
    bool is_first = r->length == 0;
    r->length += piece->length;
    if ((is_first && !inspect_start(r, piece, error)) || !check_size(r, error) ||
        !check_lines(r, piece, error)) {
        return false;
    }
    size_t line = r->lines;
    bool ok = !r->check || r->is_json || r->is_utf16 ||
              r->check(piece->data, is_first, &line, r->context, error);
    r->fault_line = ok ? 0 : line;
    return ok;
}

static bool read_stream(reading *r, wt_text *text, bool keep, wattle_error *error) {
    enum { PIECE = 1 << 18 };
    r->length = r->lines = r->line_length = 0;
    for (int count = PIECE; count == PIECE; text->length = keep ? text->length : 0) {
        char *room = wt_text_extend(text, PIECE);
        if (!room) {
            return wt_no_memory(error);
        }
        count = gzread(r->file, room, PIECE);
        wt_text piece = {.data = room, .length = count > 0 ? (size_t)count : 0};
        room[piece.length] = '\0';
        text->length -= PIECE - piece.length;
        if (count > 0 && !check_piece(r, &piece, error)) {
            return false;
        }
    }
    int status = Z_OK;
    gzerror(r->file, &status);
    return status == Z_OK ||
           wt_bad_input(error, "%s",
                        status == Z_ERRNO ? strerror(errno)
                                          : "is a damaged or incomplete gzip file");
}

static bool read_bytes(const char *path, reading *r, wt_text *text, wattle_error *error) {
    int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return wt_bad_input(error, "%s", strerror(errno));
    }
    r->file = gzdopen(descriptor, "rb");
    if (!r->file) {
        close(descriptor);
        return wt_no_memory(error);
    }
    struct stat info;
    r->file_size =
        fstat(descriptor, &info) == 0 && S_ISREG(info.st_mode) ? (size_t)info.st_size : 0;
    bool ok = r->file_size <= (size_t)HELD_MIB * WT_MIB ||
              (read_stream(r, text, false, error) &&
               (gzrewind(r->file) == 0 || wt_bad_input(error, "%s", strerror(errno))));
    ok = ok && read_stream(r, text, true, error);
    gzclose(r->file);
    return ok;
}

static bool check_text(const wt_text *text, wattle_error *error) {
    if (strlen(wt_text_string(text)) != text->length) {
        return refuse_zero(wt_input_line(text->data, text->length), error);
    }
    return strspn(wt_text_string(text), " \t\r\n") < text->length ||
           wt_bad_input(error, "is empty");
}

bool wt_input_read_checked(const char *path, size_t limit_mib, wt_input_check *check, void *context,
                           wt_text *text, wattle_error *error) {
    reading r = {.limit_mib = limit_mib, .check = check, .context = context};
    return (read_bytes(path, &r, text, error) && wt_decode(text, error) &&
            check_text(text, error)) ||
           (r.fault_line ? wt_at(error, "%s:%zu", wt_input_name(path), r.fault_line)
                         : wt_at(error, "%s", wt_input_name(path)));
}

bool wt_input_read(const char *path, size_t limit_mib, wt_text *text, wattle_error *error) {
    return wt_input_read_checked(path, limit_mib, NULL, NULL, text, error);
}

size_t wt_input_line(const char *text, size_t offset) {
    return 1 + count_bytes(text, strnlen(text, offset), '\n');
}
