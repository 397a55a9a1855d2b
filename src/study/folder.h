/* A study's folder, opened: its protocol, and if it is frozen, its digest and its checked logs. */
#ifndef WT_STUDY_FOLDER_H
#define WT_STUDY_FOLDER_H

#include "study/chain.h"
#include "study/protocol.h"

#define WT_PROTOCOL_FILE "protocol.json"
#define WT_DIGEST_FILE "protocol.sha256"
#define WT_ORIGINAL_FILE "original.json"
#define WT_MAIN_LOG "log"

enum { WT_PROTOCOL_LIMIT_MIB = 4, WT_MAX_LOGS = 4096 };

typedef struct {
    wt_path folder;
    char word[400]; /* the folder, as a shell would want it */
    wt_path protocol_path;
    wt_protocol protocol;
    wt_digest digest; /* of the protocol, once it is frozen */
    bool frozen;
    wt_chain **logs; /* the main one, then the shards' */
    size_t log_count, log_capacity;
} wt_study;

/* With nothing read yet. */
wt_study *wt_study_new(const char *folder, wattle_error *error);
/* Refuses a frozen study that has been changed, and unless `may_be_draft`, one that is not frozen.
 */
wt_study *wt_study_open(const char *folder, bool may_be_draft, wattle_error *error);
void wt_study_free(wt_study *study);

wt_path wt_study_path(const wt_study *study, const char *name);
bool wt_study_has(const wt_study *study, const char *name);
/* NULL if it has no log of that name. */
wt_chain *wt_study_find_log(const wt_study *study, const char *name);
/* The same, read up to date; one that is not there is begun. */
wt_chain *wt_study_log(wt_study *study, const char *name, wattle_error *error);
/* Reads what other runs have logged since the study was opened. */
bool wt_study_read_logs(wt_study *study, wattle_error *error);

/* Whether writing to `path` would replace or forge one of the files of a study in `folder`. */
bool wt_study_owns(const char *folder, const char *path);

#endif
