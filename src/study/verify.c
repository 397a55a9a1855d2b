/* Checking all that a study's folder claims. Opening it checks the digest and the chains. */
#include "study/files.h"
#include "study/replication.h"
#include "study/results.h"

#include <string.h>
#include <wattle/study.h>

static size_t survey(const wt_study *study, wattle_report *report) {
    size_t entries = 0;
    for (size_t i = 0; i < study->log_count; i++) {
        entries += json_array_size(study->logs[i]->entries);
        if (study->logs[i]->torn) {
            wt_report_warn(report,
                           "%s ends in part of a line, as a crash leaves it; that is no entry",
                           wt_chain_path(study->logs[i], ".jsonl").text);
        }
    }
    wt_digest as_saved;
    if (wt_digest_file(study->protocol_path.text, &as_saved, NULL) &&
        strcmp(as_saved.text, study->digest.text) != 0) {
        wt_report_warn(report,
                       "the lines of %s now end in CR LF, as git or a zip on Windows leaves them; "
                       "its digest is that of the same text with LF, so sha256sum will disagree",
                       study->protocol_path.text);
    }
    /* A reader need not have the programs; each run checked them before it began. */
    wattle_error change;
    bool unchanged = wt_study_check_files(study, &change);
    if (!unchanged) {
        wt_report_warn(report, "%s, so the study cannot run here", change.message);
    }
    wt_report_set(report, report->document, "verified", json_true());
    wt_report_set(report, report->document, "digest", json_string(study->digest.text));
    wt_report_set(report, report->document, "entries", json_integer((json_int_t)entries));
    wt_report_set(report, report->document, "files_unchanged", json_boolean(unchanged));
    wattle_table_set_text(report->rows, 0, "digest", study->digest.text);
    wattle_table_set_number(report->rows, 0, "entries", (double)entries);
    return entries;
}

wattle_report *wattle_study_verify(const char *folder, wattle_error *error) {
    wt_study *study = wt_study_open(folder, false, error);
    wattle_report *report = study ? wt_report_new(error) : NULL;
    size_t entries = report ? survey(study, report) : 0;
    json_t *results = NULL;
    bool ok = report && wt_replication_check(study, error) &&
              wt_results_verify(study, report, &results, error);
    if (ok) {
        wt_report_say(report, WT_BLOCK_ANSWER,
                      "%s is intact: the protocol matches its digest, the chain of %zu log %s is "
                      "unbroken, and %s.",
                      study->folder.text, entries, entries == 1 ? "entry" : "entries",
                      results ? "every figure follows from it" : "there are no results yet");
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "Compare the digest with the one that was published:");
        wt_report_say(report, WT_BLOCK_VERBATIM, "  %s", study->digest.text);
        wt_report_set(report, report->document, "has_results", json_boolean(results));
    } else if (error && (wt_sysfs_exists(folder, WT_MAIN_LOG ".head") ||
                         wt_sysfs_exists(folder, WT_DIGEST_FILE))) {
        error->status = WATTLE_FAILED; /* the question was a fair one, and the answer is no */
    }
    json_decref(results);
    wt_study_free(study);
    return wt_report_finish(report, ok, error);
}
