#include "workload/recording.h"

#include "base/number.h"
#include "table/encoding.h"
#include "table/input.h"
#include "workload/list.h"
#include "workload/trace.h"
#include "workload/trace_json.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* Traces shrink some 10 to 40 times, and one step repeated perhaps a hundred. */
enum { PIECE_BYTES = 1 << 18, MOST_INFLATION = 250, ANY_INFLATION_MIB = 64 };

typedef struct {
    gzFile file;
    bool can_reopen;
    double bytes; /* read so far */
} source;

static void finish_word(source *s, wt_text *text) {
    static const char letters[] = "-INafinty";
    for (size_t i = 0; i < strlen("-Infinity") && strchr(letters, text->data[text->length - 1]);
         i++) {
        char next = 0;
        if (gzread(s->file, &next, 1) == 1) {
            wt_text_append(text, &next, 1);
        }
    }
}

static bool read_more(source *s, wt_text *text, size_t *count, wattle_error *error) {
    char *room = wt_text_extend(text, PIECE_BYTES);
    if (!room) {
        return wt_no_memory(error);
    }
    int got = gzread(s->file, room, PIECE_BYTES);
    *count = got > 0 ? (size_t)got : 0;
    text->length -= PIECE_BYTES - *count;
    text->data[text->length] = '\0';
    if (*count == PIECE_BYTES) {
        finish_word(s, text);
    }
    s->bytes += (double)*count;
    if (text->failed) {
        return wt_no_memory(error);
    }
    int status = Z_OK;
    gzerror(s->file, &status);
    if (status != Z_OK) {
        return wt_bad_input(error, "%s",
                            status == Z_ERRNO ? strerror(errno)
                                              : "is a damaged or incomplete gzip file");
    }
    double consumed = (double)gzoffset(s->file); /* negative for a pipe */
    if (s->bytes > ANY_INFLATION_MIB * WT_MIB && consumed > 0 &&
        s->bytes > MOST_INFLATION * consumed) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "unzips to over %d times its size, which is the limit past %d MiB",
                     MOST_INFLATION, ANY_INFLATION_MIB);
        return wt_remedy(error, "check that this is the file you meant, and unzip it first");
    }
    return true;
}

static bool next_piece(void *context, wt_text *piece, wattle_error *error) {
    size_t count = 0;
    piece->length = 0;
    return read_more(context, piece, &count, error);
}

static bool no_more(void *context, wt_text *piece, wattle_error *error) {
    (void)context;
    (void)error;
    piece->length = 0;
    return true;
}

static bool read_trace(const char *name, wt_text *piece, wt_next_piece *next, source *s,
                       wt_recording *recording, wattle_error *error) {
    wt_trace_events events = {0};
    recording->is_trace = true;
    bool ok = wt_trace_parse(name, piece, next, s, &events, error) &&
              (wt_trace_record(&events, recording, error) || wt_at(error, "%s", name));
    wt_trace_events_free(&events);
    return ok;
}

/* `text` holds the first piece. */
static bool read_rest(source *s, wt_text *text, wattle_error *error) {
    bool ok = true;
    for (size_t count = text->length; ok && count > 0;) {
        ok = read_more(s, text, &count, error) &&
             (text->length <= (size_t)WT_LIST_LIMIT_MIB * WT_MIB ||
              wt_bad_input(error, "is larger than the limit of %d MiB", WT_LIST_LIMIT_MIB));
    }
    return ok && (text->length > 0 || wt_bad_input(error, "is empty")) && wt_decode(text, error);
}

static bool read_either(const char *path, source *s, wt_text *text, wt_recording *recording,
                        wattle_error *error) {
    const char *name = wt_input_name(path);
    size_t count = 0;
    if (!read_more(s, text, &count, error)) {
        return wt_at(error, "%s", name);
    }
    size_t mark = wt_utf8_mark_length(text->data);
    if (!wt_utf16_kind(text) && wt_starts_as_trace(text->data + mark)) {
        memset(text->data, ' ', mark);
        return read_trace(name, text, next_piece, s, recording, error);
    }
    if (s->can_reopen && !wt_utf16_kind(text)) { /* that reader says more of a wrong file */
        return wt_list_read(path, &recording->workload, error);
    }
    if (!read_rest(s, text, error)) {
        return wt_at(error, "%s", name);
    }
    return wt_starts_as_trace(wt_text_string(text))
               ? read_trace(name, text, no_more, s, recording, error)
               : wt_list_parse(name, text, &recording->workload, error);
}

bool wt_recording_read(const char *path, wt_recording *recording, wattle_error *error) {
    bool is_stdin = strcmp(path, "-") == 0;
    int descriptor = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return wt_bad_input(error, "%s: %s", wt_input_name(path), strerror(errno));
    }
    struct stat info;
    source s = {.can_reopen = !is_stdin && fstat(descriptor, &info) == 0 && S_ISREG(info.st_mode)};
    s.file = gzdopen(descriptor, "rb");
    if (!s.file) {
        close(descriptor);
        return wt_no_memory(error);
    }
    gzbuffer(s.file, PIECE_BYTES / 4);
    recording->workload.kind = WT_INFERENCE;
    wt_text text = {0};
    locale_t locale = wt_enter_c_locale(); /* names are compared without regard to case */
    bool ok = read_either(path, &s, &text, recording, error);
    wt_leave_c_locale(locale);
    wt_text_free(&text);
    gzclose(s.file);
    return ok;
}

void wt_recording_free(wt_recording *recording) {
    wt_workload_free(&recording->workload);
    wt_keys_free(&recording->warnings);
}
