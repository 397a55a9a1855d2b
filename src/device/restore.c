/* Putting back what the journals of dead searches record. */
#include "device/journal.h"

#include "report/report.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int is_journal(const struct dirent *entry) {
    return fnmatch("*.journal", entry->d_name, FNM_PERIOD) == 0;
}

static void note(wattle_report *report, const char *device, const char *outcome,
                 const char *sentence) {
    size_t row = wattle_table_rows(report->rows);
    wattle_table_set_text(report->rows, row, "device", device);
    wattle_table_set_text(report->rows, row, "outcome", outcome);
    wt_report_say(report, row ? WT_BLOCK_SENTENCE : WT_BLOCK_ANSWER, "%s: %s.", device, sentence);
}

static bool settle(const wt_journal *journal, bool even_after_boot, wattle_report *report,
                   wattle_error *error) {
    wt_undo undo = {0};
    wt_journal_state state = WT_JOURNAL_NONE;
    bool ok = wt_journal_read(journal, &undo, &state, error);
    if (ok && state == WT_JOURNAL_OLD_BOOT && !even_after_boot) {
        note(report, undo.id, "cleared_by_boot",
             "its journal is from before the last boot, which cleared those settings, so it was "
             "removed and nothing was changed");
    } else if (ok && state != WT_JOURNAL_NONE && (ok = wt_undo_apply(&undo, NULL, error))) {
        note(report, undo.id, "restored",
             undo.locks_clock ? "its clock is reset to the default"
                              : "its limits are as they were");
    }
    if (ok) {
        wt_journal_remove(journal);
    }
    free(undo.files);
    return ok;
}

static bool restore_one(const char *path, bool even_after_boot, wattle_report *report,
                        wattle_error *error) {
    wt_journal journal = {0};
    bool busy = false;
    bool ok = wt_journal_open(&journal, path, false, &busy, error) &&
              (busy || settle(&journal, even_after_boot, report, error));
    if (busy) {
        note(report, path, "in_use", "its search is still running, and will put the device back");
    }
    wt_journal_close(&journal);
    return ok;
}

static bool cannot_look(const char *folder, wattle_error *error) {
    bool denied = errno == EACCES;
    wt_error_set(error, denied ? WATTLE_NO_SENSOR : WATTLE_FAILED,
                 "cannot look for journals in %.500s: %s", folder, strerror(errno));
    return denied && wt_remedy(error, "start wattle with sudo");
}

wattle_report *wattle_restore(bool even_after_boot, wattle_error *error) {
    wattle_report *report = wt_report_new(error);
    if (!report) {
        return NULL;
    }
    report->rows_key = "devices";
    wt_path folder = wt_journal_folder();
    struct dirent **entries = NULL;
    int count = scandir(folder.text, &entries, is_journal, alphasort);
    bool ok = count >= 0 || errno == ENOENT || cannot_look(folder.text, error);
    /* One that fails does not leave the others changed. */
    for (int i = 0; i < count; i++) {
        ok = restore_one(wt_path_in(folder.text, entries[i]->d_name).text, even_after_boot, report,
                         ok ? error : NULL) &&
             ok;
        free(entries[i]);
    }
    free(entries);
    if (report->block_count == 0) {
        wt_report_say(report, WT_BLOCK_ANSWER, "There is nothing to restore: %s has no journal.",
                      folder.text);
        if (geteuid() != 0) {
            wt_report_say(report, WT_BLOCK_SENTENCE,
                          "A search that was started with sudo is restored with sudo.");
        }
    }
    return wt_report_finish(report, ok, error);
}
