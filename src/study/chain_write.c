#include "study/chain.h"

#include "base/output.h"
#include "meter/clock.h"
#include "table/input.h"
#include "table/json_fields.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Advisory locks, on bytes of the log. */
enum { APPENDING, CLAIMED, FIRST_BLOCK };

static bool cannot_write(const wt_chain *log, wattle_error *error) {
    int cause = errno;
    return wt_fail(error, "cannot write %s: %s", wt_chain_path(log, ".jsonl").text,
                   strerror(cause));
}

/* Whether nobody else holds it. Some cluster file systems have no locks, and are let be. */
static bool set_lock(const wt_chain *log, int command, short type, off_t byte) {
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    return TEMP_FAILURE_RETRY(fcntl(log->file, command, &lock)) == 0 ||
           (errno != EAGAIN && errno != EACCES);
}

/* A run that was killed keeps its locks for a moment, until its workloads have been ended. */
static bool take_lock(const wt_chain *log, off_t byte) {
    for (int tries = 0; tries < 20; tries++) {
        if (set_lock(log, F_OFD_SETLK, F_WRLCK, byte)) {
            return true;
        }
        wt_sleep(0.05);
    }
    return false;
}

static bool write_head(const void *subject, FILE *stream, wattle_error *error) {
    (void)error;
    const wt_chain *log = subject;
    size_t count = json_array_size(log->entries);
    fprintf(stream, "{\"format\": 1, \"entries\": %zu, \"sha256\": \"%s\"}\n", count,
            wt_chain_link(log, count));
    return true;
}

static bool save_head(const wt_chain *log, wattle_error *error) {
    return wt_output_save(wt_chain_path(log, ".head").text, write_head, log, error);
}

static bool open_file(wt_chain *log, wattle_error *error) {
    if (!log->is_open) {
        log->file = open(wt_chain_path(log, ".jsonl").text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        log->is_open = log->file >= 0;
    }
    return log->is_open || cannot_write(log, error);
}

/* Before the first entry, so that no crash leaves entries without a head or a name. */
static bool begin(const wt_chain *log, wattle_error *error) {
    bool ok = save_head(log, error);
    int folder = open(log->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        (void)fsync(folder);
        close(folder);
    }
    return ok;
}

static bool write_bytes(wt_chain *log, const char *bytes, size_t length, wattle_error *error) {
    if (log->size + (off_t)length > (off_t)WT_CHAIN_LIMIT_MIB * WT_MIB) {
        return wt_fail(error, "%s is full: a log holds %d MiB", wt_chain_path(log, ".jsonl").text,
                       WT_CHAIN_LIMIT_MIB);
    }
    if (log->size == 0 && !begin(log, error)) {
        return false;
    }
    size_t done = 0;
    while (done < length) {
        ssize_t more = TEMP_FAILURE_RETRY(
            pwrite(log->file, bytes + done, length - done, log->size + (off_t)done));
        if (more <= 0) {
            break;
        }
        done += (size_t)more;
    }
    bool ok = (done == length && fdatasync(log->file) == 0) || cannot_write(log, error);
    if (!ok && ftruncate(log->file, log->size) != 0) {
        return false; /* the next writer finds a torn line, and says so */
    }
    return ok && wt_chain_read(log, error) && save_head(log, error);
}

static json_t *make_entry(const wt_chain *log, const char *type, json_t *fields) {
    char now[32];
    time_t seconds = time(NULL);
    strftime(now, sizeof now, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&seconds, &(struct tm){0}));
    size_t count = json_array_size(log->entries);
    json_t *entry =
        json_pack("{sI ss ss}", "entry", (json_int_t)count + 1, "type", type, "time", now);
    if (json_object_update_missing(entry, fields) != 0 ||
        json_object_set_new(entry, "previous", json_string(wt_chain_link(log, count))) != 0) {
        json_decref(entry);
        return NULL;
    }
    return entry;
}

static bool write_entry(wt_chain *log, const char *type, json_t *fields, wattle_error *error) {
    json_t *entry = make_entry(log, type, fields);
    char *body = json_dumps(entry, JSON_COMPACT | JSON_REAL_PRECISION(15));
    wt_text line = {.failed = !body};
    if (body) {
        size_t length = strlen(body) - 1; /* the closing brace comes after the seal */
        wt_text_append(&line, body, length);
        wt_text_printf(&line, WT_CHAIN_SEAL "%s" WT_CHAIN_ENDING, wt_digest_of(body, length).text);
    }
    bool ok = line.failed ? wt_no_memory(error) : write_bytes(log, line.data, line.length, error);
    wt_text_free(&line);
    free(body);
    json_decref(entry);
    return ok;
}

static bool drop_torn_line(const wt_chain *log, wattle_error *error) {
    return log->torn == 0 || ftruncate(log->file, log->size) == 0 || cannot_write(log, error);
}

/* A torn line cannot stay in the chain, so it moves into an entry of its own. A first line holds no
 * measurement, and is simply written again. */
static bool repair(wt_chain *log, wattle_error *error) {
    if (log->size == 0) {
        return drop_torn_line(log, error);
    }
    char text[1024] = "";
    if (pread(log->file, text, sizeof text - 1, log->size) < 0) {
        return cannot_write(log, error);
    }
    json_t *fields =
        json_pack("{sI so}", "bytes", (json_int_t)log->torn, "text", wt_json_text(text));
    bool ok = drop_torn_line(log, error) && write_entry(log, "repair", fields, error);
    json_decref(fields);
    return ok;
}

bool wt_chain_append(wt_chain *log, const char *type, json_t *fields, wattle_error *error) {
    bool ok = false;
    if (!log->folder) {
        log->entries = log->entries ? log->entries : json_array();
        ok = json_array_append_new(log->entries, make_entry(log, type, fields)) == 0 ||
             wt_no_memory(error);
    } else if (open_file(log, error)) {
        set_lock(log, F_OFD_SETLKW, F_WRLCK, APPENDING);
        ok = wt_chain_read(log, error) && (log->torn == 0 || repair(log, error)) &&
             write_entry(log, type, fields, error);
        set_lock(log, F_OFD_SETLK, F_UNLCK, APPENDING);
    }
    json_decref(fields);
    return ok;
}

bool wt_chain_claim(wt_chain *log, wattle_error *error) {
    if (!open_file(log, error)) {
        return false;
    }
    if (!take_lock(log, CLAIMED)) {
        wt_error_set(error, WATTLE_FAILED, "another run is writing %s",
                     wt_chain_path(log, ".jsonl").text);
        return wt_remedy(error, "wait for it; to share the work among nodes, give each a --shard");
    }
    return wt_chain_read(log, error);
}

bool wt_chain_claim_block(wt_chain *log, size_t block, wattle_error *error) {
    if (!open_file(log, error)) {
        return false;
    }
    if (!take_lock(log, FIRST_BLOCK + (off_t)block)) {
        wt_error_set(error, WATTLE_FAILED, "another run of %s has block %zu to measure",
                     log->folder, block + 1);
        return wt_remedy(error, "wait for it; runs at one time need shards I/N with the same N");
    }
    return true;
}

/* Lines are counted, not bytes, since either copy's may end in CR LF. */
static bool copy_rest(wt_chain *log, const wt_chain *from, wattle_error *error) {
    wt_path path = wt_chain_path(from, ".jsonl");
    size_t length = (size_t)from->size;
    char *bytes = malloc(length + 1);
    int file = open(path.text, O_RDONLY | O_CLOEXEC);
    bool ok = (bytes && file >= 0 && pread(file, bytes, length, 0) == (ssize_t)length) ||
              wt_fail(error, "cannot read %s: %s", path.text, strerror(errno));
    length = ok ? wt_drop_carriage_returns(bytes, length) : 0;
    size_t start = 0;
    for (size_t lines = 0; lines < json_array_size(log->entries) && start < length; start++) {
        lines += bytes[start] == '\n';
    }
    ok = ok && drop_torn_line(log, error) && write_bytes(log, bytes + start, length - start, error);
    if (file >= 0) {
        close(file);
    }
    free(bytes);
    return ok;
}

bool wt_chain_extend(wt_chain *log, const wt_chain *from, wattle_error *error) {
    if (!wt_chain_claim(log, error)) {
        return false;
    }
    set_lock(log, F_OFD_SETLKW, F_WRLCK, APPENDING);
    bool ok = wt_chain_read(log, error) && wt_chain_check_agree(log, from, error) &&
              (json_array_size(from->entries) <= json_array_size(log->entries) ||
               copy_rest(log, from, error));
    set_lock(log, F_OFD_SETLK, F_UNLCK, APPENDING);
    return ok;
}

void wt_chain_free(wt_chain *log) {
    if (log->is_open) {
        close(log->file);
    }
    json_decref(log->entries);
    *log = (wt_chain){0};
}
