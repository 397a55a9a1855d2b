/* An append-only log: NAME.jsonl has an entry a line, and each holds the SHA-256 of its own text
 * and that of the entry before, the first the protocol's digest. NAME.head says how long the log
 * has been, since no chain shows that its end was cut off. */
#ifndef WT_STUDY_CHAIN_H
#define WT_STUDY_CHAIN_H

#include "meter/sysfs.h"
#include "study/digest.h"
#include "table/json.h"

#include <sys/types.h>

enum { WT_CHAIN_NAME_SIZE = 48, WT_CHAIN_LIMIT_MIB = 256 };

/* Start from {0} with a name and a root, and free it whatever happens. */
typedef struct {
    const char *folder; /* borrowed; NULL for a log that is kept only in memory */
    char name[WT_CHAIN_NAME_SIZE];
    wt_digest root;
    json_t *entries; /* an array, or NULL */
    off_t size;      /* of those in the file */
    off_t torn;      /* bytes after them, of a line whose writing was cut short */
    bool is_open;
    int file;
} wt_chain;

wt_path wt_chain_path(const wt_chain *log, const char *suffix);
/* The digest of the nth entry, from 1; the root for 0. */
const char *wt_chain_link(const wt_chain *log, size_t count);

/* chain_read.c. Reads and checks what is not yet read. The error names the first entry that was
 * edited, removed or moved. A log that has neither of its files is empty. */
bool wt_chain_read(wt_chain *log, wattle_error *error);
/* Refuses two logs unless one is the start of the other. */
bool wt_chain_check_agree(const wt_chain *a, const wt_chain *b, wattle_error *error);

/* chain_write.c. Refuses if another process has claimed the log, until that one frees it or dies.
 */
bool wt_chain_claim(wt_chain *log, wattle_error *error);
/* The same for a block, from 0. Runs agree on these through the main log, whichever they write. */
bool wt_chain_claim_block(wt_chain *log, size_t block, wattle_error *error);
/* Adds an entry of that type, with the time and the `fields`, which it takes over. It is on disk
 * on return. Several processes may append to one log. */
bool wt_chain_append(wt_chain *log, const char *type, json_t *fields, wattle_error *error);
/* Copies the entries that `from` has beyond those of `log`, if the two agree. */
bool wt_chain_extend(wt_chain *log, const wt_chain *from, wattle_error *error);
void wt_chain_free(wt_chain *log);

/* What follows the hashed part of a line: this, the digest, and the ending. */
#define WT_CHAIN_SEAL ",\"sha256\":\""
#define WT_CHAIN_ENDING "\"}\n"

#endif
