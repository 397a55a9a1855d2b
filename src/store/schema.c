/* The store's tables. A step is never edited once it has been released: add another. */
#include "store/database.h"

#include "base/array.h"

enum { APPLICATION_ID = 1467249740 }; /* "WttL" */

/* Each takes a store from the version that is its index to the next. */
static const char *const steps[] = {
    "CREATE TABLE runs ("
    " id INTEGER PRIMARY KEY AUTOINCREMENT,"
    " recorded_at TEXT NOT NULL,"
    " host TEXT NOT NULL,"
    " hardware TEXT NOT NULL,"
    " directory TEXT NOT NULL,"
    " command TEXT NOT NULL,"
    " cells TEXT NOT NULL,"
    " details TEXT NOT NULL)",

    "CREATE TABLE benches (id INTEGER PRIMARY KEY AUTOINCREMENT, plan TEXT NOT NULL);"
    "ALTER TABLE runs ADD COLUMN bench INTEGER REFERENCES benches",
};
enum { VERSION = WT_COUNT(steps) };

static bool read_version(wt_db *db, long long *version, wattle_error *error) {
    long long application = 0;
    long long changes = 0;
    if (!wt_db_ask(db, "PRAGMA user_version", NULL, version, error) ||
        !wt_db_ask(db, "PRAGMA application_id", NULL, &application, error) ||
        !wt_db_ask(db, "PRAGMA schema_version", NULL, &changes, error)) {
        return false;
    }
    if (*version < 0 || (application != APPLICATION_ID && (application || changes || *version))) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%.600s is another program's database",
                     db->path.data);
        return wt_remedy(error, "set WATTLE_STORE to another file");
    }
    if (*version > VERSION) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%.600s has format %lld, newer than this wattle's %d",
                     db->path.data, *version, VERSION);
        return wt_remedy(error, "upgrade wattle, or set WATTLE_STORE to another file");
    }
    return true;
}

static bool upgrade(wt_db *db, wattle_error *error) {
    long long version = 0;
    /* Another process may have done it while we waited for the lock. */
    bool ok = wt_db_execute(db, "BEGIN IMMEDIATE", error) && read_version(db, &version, error);
    for (; ok && version < VERSION; version++) {
        ok = wt_db_execute(db, steps[version], error);
    }
    char finish[96];
    snprintf(finish, sizeof finish, "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
             APPLICATION_ID, VERSION);
    return ok && wt_db_execute(db, finish, error);
}

/* The copy is private and vanishes on closing, so it refuses changes as its original does. */
static bool upgrade_copy(wt_db *db, wattle_error *error) {
    sqlite3 *original = db->sql;
    (void)sqlite3_exec(original, "ROLLBACK", NULL, NULL, NULL);
    sqlite3_backup *backup = sqlite3_open("", &db->sql) == SQLITE_OK
                                 ? sqlite3_backup_init(db->sql, "main", original, "main")
                                 : NULL;
    bool copied = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
    sqlite3_backup_finish(backup);
    sqlite3_close(original);
    return (copied || wt_db_fail(db, error)) && upgrade(db, error) &&
           wt_db_execute(db, "PRAGMA query_only = ON", error);
}

bool wt_schema_migrate(wt_db *db, wattle_error *error) {
    long long version = 0;
    if (!wt_db_execute(db, "BEGIN", error) || !read_version(db, &version, error) ||
        !wt_db_execute(db, "COMMIT", error)) {
        return false;
    }
    wattle_error why = {0};
    if (version == VERSION || upgrade(db, &why)) {
        return true;
    }
    if (version > 0 && wt_db_is_locked_out(db)) {
        return upgrade_copy(db, error);
    }
    wt_error_set(error, why.status, "%s", why.message);
    return wt_remedy(error, "%s", why.remedy);
}
