/* Gathering the logs of shards that ran in copies of a study's folder. */
#include "study/campaign.h"

#include <string.h>
#include <wattle/study.h>

static bool merge_copy(wt_study *study, const char *folder, size_t *added, wattle_error *error) {
    wt_study *copy = wt_study_open(folder, false, error);
    bool ok = copy && (strcmp(copy->digest.text, study->digest.text) == 0 ||
                       wt_bad_input(error, "%s is another study: its digest is not that of %s",
                                    folder, study->folder.text));
    for (size_t i = 0; ok && i < copy->log_count; i++) {
        const wt_chain *ours = wt_study_find_log(study, copy->logs[i]->name);
        ok = !ours || wt_chain_check_agree(ours, copy->logs[i], error);
    }
    for (size_t i = 0; ok && i < copy->log_count; i++) {
        const wt_chain *theirs = copy->logs[i];
        wt_chain *ours = wt_study_log(study, theirs->name, error);
        size_t had = ours ? json_array_size(ours->entries) : 0;
        ok = ours &&
             (json_array_size(theirs->entries) <= had || wt_chain_extend(ours, theirs, error));
        *added += ok ? json_array_size(ours->entries) - had : 0;
    }
    wt_study_free(copy);
    return ok;
}

wattle_report *wattle_study_merge(const char *folder, const char *const *copies, size_t copy_count,
                                  wattle_error *error) {
    wt_study *study = wt_study_open(folder, false, error);
    size_t added = 0;
    bool ok = study != NULL;
    for (size_t i = 0; ok && i < copy_count; i++) {
        ok = merge_copy(study, copies[i], &added, error);
    }
    wt_campaign campaign = {0};
    ok = ok && wt_campaign_of_study(&campaign, study, error);
    wattle_report *report = ok ? wt_report_new(error) : NULL;
    if (report) {
        wt_report_say(report, WT_BLOCK_ANSWER, "Added %zu log %s to %s.", added,
                      added == 1 ? "entry" : "entries", study->folder.text);
        wt_report_set(report, report->document, "entries_added", json_integer((json_int_t)added));
        wt_campaign_say_progress(&campaign, study, report);
    }
    wt_campaign_free(&campaign);
    wt_study_free(study);
    return wt_report_finish(report, ok, error);
}
