/* The store's file: finding it, opening it and keeping its schema current. */
#ifndef WT_STORE_DATABASE_H
#define WT_STORE_DATABASE_H

#include "base/text.h"

#include <signal.h>
#include <sqlite3.h>

typedef enum {
    WT_DB_EXISTING, /* a store that is not there is an empty one, and is not made */
    WT_DB_CREATE
} wt_db_mode;

/* Start from {0}, and close it whatever happens, on the same thread and before any fork. */
typedef struct {
    sqlite3 *sql;
    wt_text path;
    sigset_t previous_mask;
    bool masked;
} wt_db;

bool wt_db_open(wt_db *db, const char *path, wt_db_mode mode, wattle_error *error);
/* A transaction that was not committed is undone. */
void wt_db_close(wt_db *db);

bool wt_db_execute(wt_db *db, const char *sql, wattle_error *error);
/* NULL on failure. `texts` are bound to its parameters in order, and must outlive it; a NULL among
 * them is SQL's. */
sqlite3_stmt *wt_db_prepare(wt_db *db, const char *sql, const char *const *texts,
                            wattle_error *error);
/* Runs a statement to its end. `number`, which may be NULL, gets its first result, or 0. */
bool wt_db_ask(wt_db *db, const char *sql, const char *const *texts, long long *number,
               wattle_error *error);
/* Whether SQLite's last failure was for want of permission to write. */
bool wt_db_is_locked_out(const wt_db *db);
/* Explains SQLite's last failure. Always false. */
bool wt_db_fail(const wt_db *db, wattle_error *error);

/* schema.c. Brings it to this release's format, or refuses a newer one or another program's. An
 * older one that cannot be written is read through a copy. */
bool wt_schema_migrate(wt_db *db, wattle_error *error);

#endif
