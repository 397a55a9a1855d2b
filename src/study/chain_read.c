#include "study/chain.h"

#include "table/document.h"
#include "table/input.h"
#include "table/json_fields.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_LINE = WT_LONGEST_LINE_MIB * WT_MIB };

wt_path wt_chain_path(const wt_chain *log, const char *suffix) {
    char name[WT_CHAIN_NAME_SIZE + 16];
    snprintf(name, sizeof name, "%s%s", log->name, suffix);
    return wt_path_in(log->folder, name);
}

const char *wt_chain_link(const wt_chain *log, size_t count) {
    return count ? wt_text_at(json_array_get(log->entries, count - 1), "sha256") : log->root.text;
}

static bool is_sealed(const char *line, size_t length) {
    size_t seal = strlen(WT_CHAIN_SEAL) + WT_DIGEST_LENGTH + strlen(WT_CHAIN_ENDING);
    if (length <= seal) {
        return false;
    }
    char expected[128];
    snprintf(expected, sizeof expected, WT_CHAIN_SEAL "%s" WT_CHAIN_ENDING,
             wt_digest_of(line, length - seal).text);
    return memcmp(line + length - seal, expected, seal) == 0;
}

/* Stops after a newline, at the end of the file, or just past the longest line. */
static bool read_line(FILE *stream, wt_text *line) {
    line->length = 0;
    char piece[512];
    size_t length = 0;
    for (int c = 0;
         c != '\n' && line->length <= LONGEST_LINE && (c = getc_unlocked(stream)) != EOF;) {
        piece[length++] = (char)c;
        if (length == sizeof piece) {
            wt_text_append(line, piece, length);
            length = 0;
        }
    }
    wt_text_append(line, piece, length);
    return line->length > 0 && !line->failed;
}

/* The line, from `number` + 1 on, that holds the entry with that number; 0 if none does. */
static size_t find_entry(FILE *rest, size_t number) {
    char start[48];
    size_t length = (size_t)snprintf(start, sizeof start, "{\"entry\":%zu,", number);
    wt_text text = {0};
    size_t line = number;
    bool found = false;
    for (; !found && read_line(rest, &text); line++) {
        found = strncmp(text.data, start, length) == 0;
    }
    wt_text_free(&text);
    return found ? line : 0;
}

/* Entry n belongs on line n. */
static bool check_place(const wt_chain *log, const json_t *entry, FILE *rest, wattle_error *error) {
    size_t line = json_array_size(log->entries) + 1;
    size_t number = wt_count_at(entry, "entry");
    if (number < line) {
        return wt_bad_input(error, "entry %zu was inserted here, out of order", number);
    }
    if (number > line) {
        size_t moved_to = find_entry(rest, line);
        return moved_to ? wt_bad_input(error,
                                       "entries were reordered: entry %zu is here, and "
                                       "entry %zu on line %zu",
                                       number, line, moved_to)
                        : wt_bad_input(error, "entry %zu was removed", line);
    }
    if (wt_text_is(entry, "previous", wt_chain_link(log, line - 1))) {
        return true;
    }
    return line == 1 ? wt_bad_input(error,
                                    "this log was made under another protocol, with digest "
                                    "%.64s",
                                    wt_text_at(entry, "previous"))
                     : wt_bad_input(error,
                                    "the chain is broken: entry %zu was edited and hashed "
                                    "again, or entry %zu is another log's",
                                    line - 1, line);
}

static bool take_line(wt_chain *log, wt_text *line, FILE *rest, wattle_error *error) {
    size_t number = json_array_size(log->entries) + 1;
    size_t length = wt_drop_carriage_returns(line->data, line->length);
    json_t *entry = is_sealed(line->data, length) ? wt_json_parse("", line->data, NULL) : NULL;
    bool ok = entry ? check_place(log, entry, rest, error)
                    : wt_bad_input(error, "entry %zu was edited: its text does not match its hash",
                                   number);
    ok = ok ? json_array_append(log->entries, entry) == 0 || wt_no_memory(error)
            : wt_at(error, "%s:%zu", wt_chain_path(log, ".jsonl").text, number);
    log->size += ok ? (off_t)line->length : 0;
    json_decref(entry);
    return ok;
}

static bool read_lines(wt_chain *log, FILE *stream, wattle_error *error) {
    wt_path path = wt_chain_path(log, ".jsonl");
    wt_text line = {0};
    bool ok = true;
    log->torn = 0;
    while (ok && !log->torn && read_line(stream, &line)) {
        if (line.length > LONGEST_LINE) {
            ok = wt_bad_input(error, "%s:%zu: this line is over %d MiB", path.text,
                              json_array_size(log->entries) + 1, WT_LONGEST_LINE_MIB);
        } else if (line.data[line.length - 1] == '\n') {
            ok = take_line(log, &line, stream, error);
        } else {
            log->torn = (off_t)line.length;
        }
    }
    ok = ok && (!line.failed || wt_no_memory(error));
    wt_text_free(&line);
    return ok &&
           (!ferror(stream) || wt_fail(error, "cannot read %s: %s", path.text, strerror(errno)));
}

static bool read_entries(wt_chain *log, wattle_error *error) {
    wt_path path = wt_chain_path(log, ".jsonl");
    struct stat info = {0};
    if (stat(path.text, &info) != 0 && errno == ENOENT && log->size == 0) {
        return true;
    }
    if (!S_ISREG(info.st_mode) || info.st_size < log->size) {
        return wt_bad_input(error, "%s was removed, replaced or cut short", path.text);
    }
    if (info.st_size > (off_t)WT_CHAIN_LIMIT_MIB * WT_MIB) {
        return wt_bad_input(error, "%s is over %d MiB", path.text, WT_CHAIN_LIMIT_MIB);
    }
    FILE *stream = fopen(path.text, "re");
    bool ok = stream && fseeko(stream, log->size, SEEK_SET) == 0
                  ? read_lines(log, stream, error)
                  : wt_bad_input(error, "cannot read %s: %s", path.text, strerror(errno));
    if (stream) {
        fclose(stream);
    }
    return ok;
}

/* The head is written after the entry, so a crash may leave it behind the log, but never ahead. */
static bool check_head(const wt_chain *log, const wt_document *head, wattle_error *error) {
    wt_path path = wt_chain_path(log, ".jsonl");
    size_t have = json_array_size(log->entries);
    size_t had = wt_count_at(head->root, "entries");
    if (!head->root) {
        /* A writer may have begun the log since we looked for its head. */
        wt_path absent = wt_chain_path(log, ".head");
        return have == 0 || access(absent.text, F_OK) == 0 ||
               wt_bad_input(error, "%s was removed", absent.text);
    }
    if (had == have + 1 && log->torn > 0) {
        return wt_bad_input(error, "%s:%zu: entry %zu was cut short, or has lost its newline",
                            path.text, had, had);
    }
    if (had > have) {
        return wt_bad_input(error, "%s:%zu: entry %zu was removed%s: the log had %zu", path.text,
                            have + 1, have + 1, had > have + 1 ? ", and all after it" : "", had);
    }
    /* Where there is no entry yet, the head may be that of a freezing that did not finish. */
    return have == 0 || wt_text_is(head->root, "sha256", wt_chain_link(log, had)) ||
           wt_bad_input(error, "%s:%zu: entry %zu is not the one that %s records: one was edited",
                        path.text, had, had, head->name);
}

bool wt_chain_read(wt_chain *log, wattle_error *error) {
    log->entries = log->entries ? log->entries : json_array();
    wt_path path = wt_chain_path(log, ".head");
    wt_document head = {0};
    /* In this order, a writer at work cannot put the head ahead of what we read. */
    bool ok = (log->entries || wt_no_memory(error)) &&
              (access(path.text, F_OK) != 0 ||
               wt_document_read(path.text, "a log's head", &head, error)) &&
              read_entries(log, error) && check_head(log, &head, error);
    wt_document_free(&head);
    return ok;
}

bool wt_chain_check_agree(const wt_chain *a, const wt_chain *b, wattle_error *error) {
    const wt_chain *shorter = json_array_size(a->entries) < json_array_size(b->entries) ? a : b;
    size_t shared = json_array_size(shorter->entries);
    if (strcmp(wt_chain_link(a, shared), wt_chain_link(b, shared)) == 0) {
        return true;
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "%s and %s have each gone their own way",
                 wt_chain_path(a, ".jsonl").text, wt_chain_path(b, ".jsonl").text);
    return wt_remedy(error,
                     "a log has one history: run each shard, and add notes, in one copy only");
}
