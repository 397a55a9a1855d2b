/* Putting a study's results in its folder. The files vouch for each other, so a full disk or a kill
 * must never leave new ones beside old ones: all are drafted before any is replaced. */
#include "base/array.h"
#include "base/output.h"
#include "study/results.h"
#include "table/csv.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <wattle/study.h>

wt_path wt_results_draft(const wt_study *study, const char *name) {
    char draft[64];
    snprintf(draft, sizeof draft, "%s.new", name);
    return wt_study_path(study, draft);
}

static bool write_table(const void *table, FILE *stream, wattle_error *error) {
    (void)error;
    wt_csv_write(table, stream);
    return true;
}

/* The JSON comes last, with the pages' digests. */
static bool write_drafts(const wt_study *study, const wt_campaign *campaign, wattle_report *report,
                         wattle_error *error) {
    bool ok = wt_output_save(wt_results_draft(study, WT_WINDOWS_FILE).text, write_table,
                             campaign->windows, error) &&
              wt_output_save(wt_results_draft(study, WT_CONTROLS_FILE).text, write_table,
                             campaign->controls, error);
    json_t *pages = wt_report_set(report, report->document, "pages", json_object());
    for (size_t i = 0; ok && i < WT_STUDY_PAGES; i++) {
        wt_path path = wt_results_draft(study, wt_study_pages[i].name);
        wt_digest digest;
        ok = wattle_report_save(report, wt_study_pages[i].format, path.text, error) &&
             wt_digest_file(path.text, &digest, error) &&
             (wt_report_set(report, pages, wt_study_pages[i].name, json_string(digest.text)) ||
              wt_no_memory(error));
    }
    return ok && wattle_report_save(report, WATTLE_FORMAT_JSON,
                                    wt_results_draft(study, WT_REPORT_FILE).text, error);
}

/* At every moment, each file is either absent or goes with the first, which is never absent. */
static bool replace(const wt_study *study, const char *const *names, size_t count,
                    wattle_error *error) {
    for (size_t i = 1; i < count; i++) {
        unlink(wt_study_path(study, names[i]).text);
    }
    for (size_t i = 0; i < count; i++) {
        wt_path path = wt_study_path(study, names[i]);
        if (rename(wt_results_draft(study, names[i]).text, path.text) != 0) {
            return wt_fail(error, "cannot write %s: %s", path.text, strerror(errno));
        }
    }
    return true;
}

static bool save(const wt_study *study, const wt_campaign *campaign, wattle_report *report,
                 wattle_error *error) {
    const char *names[] = {WT_REPORT_FILE, WT_WINDOWS_FILE, WT_CONTROLS_FILE,
                           wt_study_pages[0].name, wt_study_pages[1].name};
    bool ok = true;
    for (size_t i = 0; ok && i < WT_COUNT(names); i++) {
        ok = wt_output_check(wt_study_path(study, names[i]).text, error);
    }
    ok = ok && write_drafts(study, campaign, report, error);
    for (size_t i = 0; !ok && i < WT_COUNT(names); i++) {
        unlink(wt_results_draft(study, names[i]).text);
    }
    return (ok && replace(study, names, WT_COUNT(names), error)) ||
           wt_remedy(error, "the log is intact; to try again: wattle study analyze %s",
                     study->word);
}

static wattle_report *analyze(const char *folder, wattle_error *error) {
    wt_study *study = wt_study_open(folder, false, error);
    wt_campaign campaign = {0};
    bool ok = study && wt_results_check_logs(study, error) &&
              wt_campaign_of_study(&campaign, study, error);
    if (ok && campaign.blocks_done == 0) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s has no complete block yet", study->folder.text);
        ok = wt_remedy(error, "measure it with: wattle study run %s", study->word);
    }
    wattle_report *report = ok ? wt_results_new(study, &campaign, error) : NULL;
    ok = report && save(study, &campaign, report, error);
    if (ok) {
        wt_report_say(report, WT_BLOCK_NOTE,
                      "The report is %s; the raw windows are in " WT_WINDOWS_FILE " beside it.",
                      wt_study_path(study, wt_study_pages[0].name).text);
    }
    wt_campaign_free(&campaign);
    wt_study_free(study);
    return wt_report_finish(report, ok, error);
}

/* Two analyses at once take turns, where the file system has locks. */
wattle_report *wattle_study_analyze(const char *folder, wattle_error *error) {
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0) {
        (void)TEMP_FAILURE_RETRY(flock(lock, LOCK_EX));
    }
    wattle_report *report = analyze(folder, error);
    if (lock >= 0) {
        close(lock);
    }
    return report;
}
