/* Fixing a protocol by its digest. */
#include "base/output.h"
#include "study/files.h"
#include "study/replication.h"
#include "table/input.h"
#include "table/json_fields.h"

#include <wattle/study.h>

static bool write_digest(const void *subject, FILE *stream, wattle_error *error) {
    (void)error;
    fprintf(stream, "%s  " WT_PROTOCOL_FILE "\n", ((const wt_digest *)subject)->text);
    return true;
}

static bool write_text(const void *text, FILE *stream, wattle_error *error) {
    (void)error;
    fputs(text, stream);
    return true;
}

/* The author's layout stays unless a file's digest must go in. The encoding becomes UTF-8 with LF,
 * which is what git keeps, and what the log's copy can give back. */
static bool settle_protocol(wt_study *study, wattle_error *error) {
    wt_document *document = &study->protocol.document;
    wt_digest plain = wt_digest_of(document->text.data, document->text.length);
    json_t *before = json_deep_copy(document->root);
    bool ok = wt_study_hash_files(study, error);
    if (ok && !json_equal(before, document->root)) {
        ok = wt_output_save(document->name, wt_protocol_write, document->root, error);
    } else if (ok && strcmp(plain.text, study->digest.text) != 0) {
        ok = wt_output_save(document->name, write_text, document->text.data, error);
    }
    json_decref(before);
    return ok && wt_digest_file(document->name, &study->digest, error);
}

static bool begin_log(const wt_study *study, wt_chain *log, wattle_error *error) {
    wt_text text = {0};
    log->root = study->digest;
    bool ok = wt_input_read(study->protocol_path.text, WT_PROTOCOL_LIMIT_MIB, &text, error) &&
              wt_chain_append(
                  log, "freeze",
                  json_pack("{si so}", "format", 1, "protocol", wt_json_text(text.data)), error);
    wt_text_free(&text);
    return ok;
}

/* The digest's file comes last: a study that has one has all the rest. A log that has begun must be
 * this very protocol's, or removing that file would be a way to change it. */
static bool freeze(wt_study *study, wattle_error *error) {
    wt_chain *log = wt_replication_check(study, error) &&
                            wt_digest_file(study->protocol_path.text, &study->digest, error)
                        ? wt_study_log(study, WT_MAIN_LOG, error)
                        : NULL;
    return log &&
           (json_array_size(log->entries) > 0
                ? wt_study_check_files(study, error)
                : settle_protocol(study, error) && begin_log(study, log, error)) &&
           wt_output_save(wt_study_path(study, WT_DIGEST_FILE).text, write_digest, &study->digest,
                          error);
}

wattle_report *wattle_study_freeze(const char *folder, wattle_error *error) {
    wt_study *study = wt_study_open(folder, true, error);
    bool ok = study && (study->frozen ? wt_study_check_files(study, error) : freeze(study, error));
    wattle_report *report = ok ? wt_report_new(error) : NULL;
    if (report) {
        size_t files = json_object_size(study->protocol.files);
        wt_report_say(report, WT_BLOCK_ANSWER,
                      "%s %s, with %zu file%s. Its SHA-256 digest is:", study->protocol_path.text,
                      study->frozen ? "was frozen already" : "is frozen", files, wt_plural(files));
        wt_report_say(report, WT_BLOCK_VERBATIM, "  %s", study->digest.text);
        wt_report_say(report, WT_BLOCK_NOTE, "Publish that somewhere that keeps dates, and then:");
        wt_report_say(report, WT_BLOCK_VERBATIM, "  wattle study run %s", study->word);
        wt_report_set(report, report->document, "digest", json_string(study->digest.text));
        wt_report_set(report, report->document, "files", json_deep_copy(study->protocol.files));
        wattle_table_set_text(report->rows, 0, "digest", study->digest.text);
    }
    wt_study_free(study);
    return wt_report_finish(report, ok, error);
}
