#include "study/folder.h"

#include "base/array.h"
#include "base/shell.h"
#include "table/input.h"
#include "table/json_fields.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>

wt_path wt_study_path(const wt_study *study, const char *name) {
    return wt_path_in(study->folder.text, name);
}

bool wt_study_has(const wt_study *study, const char *name) {
    return wt_sysfs_exists(study->folder.text, name);
}

/* A name that cannot be shown as it is would make a suggested command another one. */
static void set_word(wt_study *study) {
    const char *rest = study->folder.text;
    while (wt_utf8_printable(rest)) {
        rest += wt_utf8_printable(rest);
    }
    wt_text word = {0};
    wt_text_printf(&word, "%s", study->folder.text[0] == '-' ? "./" : "");
    wt_shell_append_word(&word, study->folder.text);
    bool shows = !*rest && word.length < sizeof study->word;
    snprintf(study->word, sizeof study->word, "%s", shows ? wt_text_string(&word) : "DIR");
    wt_text_free(&word);
}

wt_study *wt_study_new(const char *folder, wattle_error *error) {
    size_t length = strlen(folder);
    while (length > 1 && folder[length - 1] == '/') {
        length--;
    }
    if (length == 0 || length > PATH_MAX - 100) {
        wt_error_set(error, WATTLE_BAD_INPUT, "the folder's name is %s",
                     length ? "too long" : "empty");
        return NULL;
    }
    wt_study *study = calloc(1, sizeof *study);
    if (!study) {
        (void)wt_no_memory(error);
        return NULL;
    }
    snprintf(study->folder.text, sizeof study->folder.text, "%.*s", (int)length, folder);
    study->protocol_path = wt_study_path(study, WT_PROTOCOL_FILE);
    set_word(study);
    return study;
}

void wt_study_free(wt_study *study) {
    if (!study) {
        return;
    }
    for (size_t i = 0; i < study->log_count; i++) {
        wt_chain_free(study->logs[i]);
        free(study->logs[i]);
    }
    free(study->logs);
    wt_document_free(&study->protocol.document);
    free(study);
}

wt_chain *wt_study_find_log(const wt_study *study, const char *name) {
    for (size_t i = 0; i < study->log_count; i++) {
        if (strcmp(study->logs[i]->name, name) == 0) {
            return study->logs[i];
        }
    }
    return NULL;
}

wt_chain *wt_study_log(wt_study *study, const char *name, wattle_error *error) {
    wt_chain *log = wt_study_find_log(study, name);
    if (log) {
        return wt_chain_read(log, error) ? log : NULL;
    }
    if (!WT_RESERVE(study->logs, study->log_capacity, study->log_count + 1) ||
        !(log = calloc(1, sizeof *log))) {
        (void)wt_no_memory(error);
        return NULL;
    }
    study->logs[study->log_count++] = log;
    log->folder = study->folder.text;
    log->root = study->digest;
    snprintf(log->name, sizeof log->name, "%s", name);
    return wt_chain_read(log, error) ? log : NULL;
}

static int is_shard_file(const struct dirent *file) {
    return strlen(file->d_name) < WT_CHAIN_NAME_SIZE &&
           fnmatch(WT_MAIN_LOG "-+([0-9])-of-+([0-9]).@(jsonl|head)", file->d_name, FNM_EXTMATCH) ==
               0;
}

bool wt_study_read_logs(wt_study *study, wattle_error *error) {
    const wt_chain *main_log = wt_study_log(study, WT_MAIN_LOG, error);
    if (!main_log) {
        return false;
    }
    if (json_array_size(main_log->entries) == 0) {
        return wt_bad_input(error, "%s was removed", wt_chain_path(main_log, ".jsonl").text);
    }
    struct dirent **files = NULL;
    int count = scandir(study->folder.text, &files, is_shard_file, versionsort);
    bool ok = count >= 0 ||
              wt_bad_input(error, "cannot read %s: %s", study->folder.text, strerror(errno));
    ok = ok && (count <= 2 * WT_MAX_LOGS ||
                wt_bad_input(error, "%s has more than %d logs", study->folder.text, WT_MAX_LOGS));
    for (int i = 0; i < count; i++) {
        *strrchr(files[i]->d_name, '.') = '\0';
        ok = ok && wt_study_log(study, files[i]->d_name, error);
        free(files[i]);
    }
    free(files);
    return ok;
}

/* Says how the protocol departs from the copy in the log's first entry. Always false. */
static bool refuse_change(wt_study *study, const wt_digest *recorded, wattle_error *error) {
    wt_digest actual = study->digest;
    study->digest = *recorded;
    const wt_chain *log = wt_study_log(study, WT_MAIN_LOG, NULL);
    const char *frozen = wt_text_at(log ? json_array_get(log->entries, 0) : NULL, "protocol");
    const char *now = study->protocol.document.text.data;
    size_t same = 0;
    while (frozen[same] && frozen[same] == now[same]) {
        same++;
    }
    bool text_differs = *frozen && frozen[same] != now[same];
    wt_error_set(error, WATTLE_BAD_INPUT, "%s since it was frozen: its digest is %s, not %s",
                 text_differs ? "the protocol was edited"
                 : *frozen    ? "the protocol was saved in another encoding (a byte order mark, or "
                                "UTF-16)"
                              : "the protocol or " WT_DIGEST_FILE " was edited",
                 actual.text, recorded->text);
    wt_error_set_remedy(error,
                        "put it back: the first entry of " WT_MAIN_LOG ".jsonl holds a copy. "
                        "Log a deviation with\nwattle study note, or make a new study");
    return text_differs
               ? wt_at(error, "%s:%zu", study->protocol_path.text, wt_input_line(now, same))
               : wt_at(error, "%s", study->protocol_path.text);
}

static bool check_digest(wt_study *study, wattle_error *error) {
    wt_text text = {0};
    bool ok = wt_input_read(wt_study_path(study, WT_DIGEST_FILE).text, 1, &text, error);
    wt_digest recorded;
    snprintf(recorded.text, sizeof recorded.text, "%.64s", wt_text_string(&text));
    wt_text_free(&text);
    return ok &&
           wt_digest_text_file(study->protocol_path.text, recorded.text, &study->digest, error) &&
           (strcmp(recorded.text, study->digest.text) == 0 ||
            refuse_change(study, &recorded, error));
}

/* It is parsed only after its digest is checked: that it was edited matters more than how. */
static bool read_protocol(wt_study *study, wattle_error *error) {
    wt_document *document = &study->protocol.document;
    document->name = study->protocol_path.text;
    if (!wt_input_read(document->name, WT_PROTOCOL_LIMIT_MIB, &document->text, error)) {
        return false;
    }
    document->text.length = wt_drop_carriage_returns(document->text.data, document->text.length);
    if (study->frozen && !(check_digest(study, error) && wt_study_read_logs(study, error))) {
        return false;
    }
    document->root = wt_json_parse(document->name, document->text.data, error);
    return document->root
               ? wt_protocol_parse(&study->protocol, error)
               : wt_remedy(error,
                           "JSON has no comments, and no comma before } or ]. Remarks can go "
                           "under \"notes\"");
}

static bool read_study(wt_study *study, bool may_be_draft, wattle_error *error) {
    study->frozen = wt_study_has(study, WT_DIGEST_FILE);
    if (!study->frozen && !wt_study_has(study, WT_PROTOCOL_FILE)) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s is not a study: it has no " WT_PROTOCOL_FILE,
                     study->folder.text);
        return wt_remedy(error, "make one with: wattle study init %s", study->word);
    }
    if (!study->frozen && !may_be_draft) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s is not frozen: there is no " WT_DIGEST_FILE,
                     study->protocol_path.text);
        return wt_remedy(error, "when it says what you mean: wattle study freeze %s", study->word);
    }
    return read_protocol(study, error);
}

wt_study *wt_study_open(const char *folder, bool may_be_draft, wattle_error *error) {
    wt_study *study = wt_study_new(folder, error);
    if (study && !read_study(study, may_be_draft, error)) {
        wt_study_free(study);
        return NULL;
    }
    return study;
}

bool wt_study_owns(const char *folder, const char *path) {
    static const char own[] = "@(protocol.json|protocol.sha256|original.json|log*.jsonl|log*.head|"
                              "report.json|report.html|report.md|windows.csv|controls.csv)";
    wt_path target;
    wt_path ours;
    wt_path theirs;
    if (!realpath(path, target.text)) {
        snprintf(target.text, sizeof target.text, "%s", path);
    }
    const char *slash = strrchr(target.text, '/');
    return fnmatch(own, slash ? slash + 1 : target.text, FNM_EXTMATCH) == 0 &&
           realpath(folder, ours.text) && realpath(dirname(target.text), theirs.text) &&
           strcmp(ours.text, theirs.text) == 0;
}
