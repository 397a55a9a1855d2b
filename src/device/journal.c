#include "device/journal.h"

#include "base/array.h"
#include "base/environment.h"
#include "base/folders.h"
#include "base/output.h"
#include "table/document.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FORMAT = 1, BOOT_ID_SIZE = 64 };
static const char BY_HAND[] = "check the device's settings by hand, then remove that file";

wt_path wt_journal_folder(void) {
    const char *chosen = wt_trusted_variable("WATTLE_JOURNAL");
    const char *state = wt_trusted_variable("XDG_STATE_HOME");
    const char *home = wt_trusted_variable("HOME");
    /* A machine that is replayed, with a store of its own, must not touch the real one's. */
    bool replayed = wt_trusted_variable("WATTLE_SYSFS") || wt_trusted_variable("WATTLE_NVML");
    const char *store = replayed ? wt_trusted_variable("WATTLE_STORE") : NULL;
    if (chosen || store) {
        wt_path path;
        snprintf(path.text, sizeof path.text, chosen ? "%s" : "%s.journals",
                 chosen ? chosen : store);
        return path;
    }
    if (geteuid() == 0 || (!state && !home)) {
        return wt_path_in("/var/lib", "wattle");
    }
    return state ? wt_path_in(state, "wattle") : wt_path_in(home, ".local/state/wattle");
}

wt_path wt_journal_path(const char *id) {
    char name[128];
    snprintf(name, sizeof name, "%.96s.journal", id);
    for (size_t i = 0; i < strlen(name) - strlen(".journal"); i++) {
        name[i] = isalnum((unsigned char)name[i]) ? name[i] : '-';
    }
    wt_path path = wt_path_in(wt_journal_folder().text, name);
    wt_make_folders(path.text, 0755);
    return path;
}

/* The journal itself is replaced and removed, so the lock is a file beside it. */
bool wt_journal_open(wt_journal *journal, const char *path, bool wait, bool *busy,
                     wattle_error *error) {
    char lock[PATH_MAX + 8];
    snprintf(journal->path.text, sizeof journal->path.text, "%s", path);
    snprintf(lock, sizeof lock, "%s.lock", journal->path.text);
    journal->lock = open(lock, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    journal->open = journal->lock >= 0;
    bool locked = journal->open &&
                  TEMP_FAILURE_RETRY(flock(journal->lock, LOCK_EX | (wait ? 0 : LOCK_NB))) == 0;
    *busy = !locked && errno == EWOULDBLOCK;
    if (locked || *busy) {
        return true;
    }
    wt_error_set(error, errno == EACCES ? WATTLE_NO_SENSOR : WATTLE_FAILED,
                 "cannot keep a journal at %.500s: %s", path, strerror(errno));
    return wt_remedy(error, "start wattle with sudo, or set WATTLE_JOURNAL to a local folder");
}

void wt_journal_close(wt_journal *journal) {
    if (journal->open) {
        close(journal->lock);
    }
    journal->open = false;
}

static void read_boot_id(char *id) {
    wt_sysfs_text("/proc/sys/kernel/random", "boot_id", id, BOOT_ID_SIZE);
}

static bool write_json(const void *subject, FILE *stream, wattle_error *error) {
    (void)error;
    fchmod(fileno(stream), 0644);
    wt_json_write(subject, JSON_INDENT(1), stream);
    fputc('\n', stream);
    return true;
}

bool wt_journal_write(const wt_journal *journal, const wt_undo *undo, wattle_error *error) {
    char boot_id[BOOT_ID_SIZE];
    read_boot_id(boot_id);
    json_t *files = json_object();
    bool ok = files != NULL;
    for (size_t i = 0; ok && i < undo->file_count; i++) {
        ok = !json_object_set_new(files, undo->files[i].name, wt_json_number(undo->files[i].value));
    }
    json_t *root = json_pack("{si ss so sb so so so}", "format", FORMAT, "boot_id", boot_id,
                             "device", wt_json_text(undo->id), "reset_clock", undo->locks_clock,
                             "power_cap_mw", wt_json_number(undo->cap_mw), "sysfs",
                             wt_json_text(undo->sysfs.text), "files", files);
    ok = ok && root ? wt_output_save(journal->path.text, write_json, root, error)
                    : wt_no_memory(error);
    json_decref(root);
    return ok;
}

static bool read_files(const wt_document *document, wt_undo *undo, wattle_error *error) {
    json_t *files = NULL;
    bool ok = wt_document_child(document, document->root, "files", JSON_OBJECT, &files, error) &&
              (WT_RESERVE(undo->files, undo->file_capacity, json_object_size(files) + 1) ||
               wt_no_memory(error));
    for (void *at = json_object_iter(files); ok && at; at = json_object_iter_next(files, at)) {
        wt_saved_file *file = &undo->files[undo->file_count++];
        snprintf(file->name, sizeof file->name, "%s", json_object_iter_key(at));
        ok = wt_document_whole(document, files, json_object_iter_key(at), 0, 1e15, &file->value,
                               error);
    }
    return ok;
}

static bool read_undo(const wt_document *document, wt_undo *undo, const char **boot_id,
                      wattle_error *error) {
    const json_t *root = document->root;
    double format = 0;
    const char *id = "";
    const char *sysfs = "";
    bool ok = wt_document_whole(document, root, "format", 1, FORMAT, &format, error) &&
              wt_document_text(document, root, "boot_id", boot_id, error) &&
              wt_document_text(document, root, "device", &id, error) &&
              wt_document_text(document, root, "sysfs", &sysfs, error) &&
              wt_document_flag(document, root, "reset_clock", &undo->locks_clock, error) &&
              wt_document_whole(document, root, "power_cap_mw", 0, 4e9, &undo->cap_mw, error) &&
              read_files(document, undo, error);
    snprintf(undo->id, sizeof undo->id, "%s", id);
    snprintf(undo->sysfs.text, sizeof undo->sysfs.text, "%s", sysfs);
    return ok && (undo->locks_clock || undo->cap_mw > 0 || undo->file_count > 0 ||
                  wt_bad_input(error, "%.500s: it records no setting", document->name));
}

bool wt_journal_read(const wt_journal *journal, wt_undo *undo, wt_journal_state *state,
                     wattle_error *error) {
    const char *path = journal->path.text;
    struct stat info;
    *state = WT_JOURNAL_NONE;
    if (lstat(path, &info) != 0) {
        return true;
    }
    /* Root is about to do as it says. */
    if (!S_ISREG(info.st_mode) || info.st_uid != geteuid() ||
        (info.st_mode & (S_IWGRP | S_IWOTH))) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%.500s could have been written by another user",
                     path);
        return wt_remedy(error, "%s", BY_HAND);
    }
    wt_document document = {0};
    const char *then = "";
    char now[BOOT_ID_SIZE];
    read_boot_id(now);
    bool ok = (wt_document_read(path, "a journal", &document, error) &&
               read_undo(&document, undo, &then, error)) ||
              wt_remedy(error, "%s", BY_HAND);
    /* Where /proc is hidden there is no telling, and putting a device back does less harm. */
    *state = *then && *now && strcmp(then, now) != 0 ? WT_JOURNAL_OLD_BOOT : WT_JOURNAL_CURRENT;
    wt_document_free(&document);
    return ok;
}

void wt_journal_remove(const wt_journal *journal) {
    unlink(journal->path.text);
}
