/* A study's results: the analysis that its protocol calls for, and the files that hold it. */
#ifndef WT_STUDY_RESULTS_H
#define WT_STUDY_RESULTS_H

#include "study/campaign.h"

#define WT_REPORT_FILE "report.json"
#define WT_WINDOWS_FILE "windows.csv"
#define WT_CONTROLS_FILE "controls.csv"

typedef struct {
    const char *name;
    wattle_format format;
} wt_study_page;

enum { WT_STUDY_PAGES = 2 };
extern const wt_study_page wt_study_pages[WT_STUDY_PAGES];

/* results.c. It depends on the protocol and the logs alone, not on where they are. The campaign
 * must have a complete block. */
wattle_report *wt_results_new(const wt_study *study, const wt_campaign *campaign,
                              wattle_error *error);
/* analyze.c. Where one of the results' files is written, until all of them are whole. */
wt_path wt_results_draft(const wt_study *study, const char *name);
/* methods.c. The paragraph for a paper, and the facts that go with it. */
void wt_results_state_methods(wattle_report *report, const wt_study *study,
                              const wt_campaign *campaign);
/* results_check.c. Whether the logs still hold all that the results in the folder, if any, came
 * from. */
bool wt_results_check_logs(const wt_study *study, wattle_error *error);
/* Checks the results in the folder, if it has any, and leaves the study's logs as they
 * were when those were made. `results` gets them, or NULL; the caller frees it. */
bool wt_results_verify(wt_study *study, wattle_report *report, json_t **results,
                       wattle_error *error);

#endif
