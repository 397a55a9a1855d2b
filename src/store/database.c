#include "store/database.h"

#include "base/folders.h"
#include "meter/clock.h"
#include "store/store.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A writer holds the lock for under a millisecond, but may be waiting for a busy disk. */
enum { PATIENCE_MS = 20000 };
/* Whoever opens the store reads its whole log, so the log is kept short. */
enum { LONGEST_LOG_PAGES = 128 };

bool wt_db_is_locked_out(const wt_db *db) {
    int code = sqlite3_errcode(db->sql);
    return code == SQLITE_READONLY || code == SQLITE_CANTOPEN;
}

bool wt_db_fail(const wt_db *db, wattle_error *error) {
    int code = sqlite3_errcode(db->sql);
    int cause = code == SQLITE_CANTOPEN || code == SQLITE_IOERR ? sqlite3_system_errno(db->sql) : 0;
    bool damaged = code == SQLITE_NOTADB || code == SQLITE_CORRUPT;
    wt_error_set(error, damaged ? WATTLE_BAD_INPUT : WATTLE_FAILED, "%.600s: %s",
                 wt_text_string(&db->path), cause ? strerror(cause) : sqlite3_errmsg(db->sql));
    /* Even reading writes: to make the index of the log. */
    bool locked_out = wt_db_is_locked_out(db);
    return wt_remedy(error, "%s, or set WATTLE_STORE to %s",
                     damaged               ? "move it aside"
                     : code == SQLITE_BUSY ? "end the program that holds it"
                     : locked_out          ? "check its permissions and its folder's"
                                           : "check the room on its disk",
                     locked_out ? "a copy that you can write" : "another file");
}

bool wt_db_execute(wt_db *db, const char *sql, wattle_error *error) {
    return sqlite3_exec(db->sql, sql, NULL, NULL, NULL) == SQLITE_OK || wt_db_fail(db, error);
}

sqlite3_stmt *wt_db_prepare(wt_db *db, const char *sql, const char *const *texts,
                            wattle_error *error) {
    sqlite3_stmt *statement = NULL;
    bool ok = sqlite3_prepare_v2(db->sql, sql, -1, &statement, NULL) == SQLITE_OK;
    for (int i = 0; ok && texts && i < sqlite3_bind_parameter_count(statement); i++) {
        ok = sqlite3_bind_text(statement, i + 1, texts[i], -1, SQLITE_STATIC) == SQLITE_OK;
    }
    if (!ok) {
        wt_db_fail(db, error);
        sqlite3_finalize(statement);
    }
    return ok ? statement : NULL;
}

bool wt_db_ask(wt_db *db, const char *sql, const char *const *texts, long long *number,
               wattle_error *error) {
    sqlite3_stmt *statement = wt_db_prepare(db, sql, texts, error);
    if (!statement) {
        return false;
    }
    int code = sqlite3_step(statement);
    if (number) {
        *number = code == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
    }
    bool ok = code == SQLITE_ROW || code == SQLITE_DONE || wt_db_fail(db, error);
    sqlite3_finalize(statement);
    return ok;
}

/* Command lines can hold secrets, so only their owner may read the store. */
static bool create_file(const char *path, wattle_error *error) {
    wt_make_folders(path, 0700);
    /* Not open and close, which would drop the locks that another thread has on the file. */
    if (mknod(path, S_IFREG | 0600, 0) == 0 || errno == EEXIST || errno == EPERM ||
        errno == ENOSYS) {
        return true; /* where a file system has no mknod, SQLite makes the file */
    }
    wt_error_set(error, WATTLE_FAILED, "cannot create %.600s: %s", path, strerror(errno));
    return wt_remedy(error, "set WATTLE_STORE to a file that you can write");
}

/* A write-ahead log commits without waiting for the disk, but needs memory that all its users
 * share. The choice stays with the file, so one that has moved to a network must be changed back.
 * Changing does not wait for locks by itself, and a save can do without it. */
static void choose_journal(wt_db *db, bool remote) {
    const char *sql = remote ? "PRAGMA journal_mode = DELETE" : "PRAGMA journal_mode = WAL";
    for (int tries = 200; tries > 0 && sqlite3_exec(db->sql, sql, NULL, NULL, NULL) == SQLITE_BUSY;
         tries--) {
        wt_sleep(0.01);
    }
}

/* Folding the log into the file, as closing does, waits for the disk twice. Saving a run leaves
 * that to a later save, or to the next listing. */
static int after_commit(void *context, sqlite3 *sql, const char *name, int pages) {
    (void)context;
    bool is_short = pages < LONGEST_LOG_PAGES;
    sqlite3_db_config(sql, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, is_short, NULL);
    if (!is_short) {
        sqlite3_wal_checkpoint(sql, name);
    }
    return SQLITE_OK;
}

static sigset_t file_size_signal(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGXFSZ);
    return set;
}

bool wt_db_open(wt_db *db, const char *path, wt_db_mode mode, wattle_error *error) {
    /* Under `ulimit -f` a write should fail, not end the process with the result unshown. */
    sigset_t set = file_size_signal();
    db->masked = pthread_sigmask(SIG_BLOCK, &set, &db->previous_mask) == 0;
    if (!wt_store_locate(path, &db->path, error)) {
        return false;
    }
    struct stat info;
    bool exists = stat(db->path.data, &info) == 0;
    if (exists && !S_ISREG(info.st_mode)) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%.600s is not a regular file", db->path.data);
        return wt_remedy(error, "set WATTLE_STORE to one");
    }
    bool imagined = mode == WT_DB_EXISTING && (exists ? info.st_size == 0 : errno == ENOENT);
    if (!exists && mode == WT_DB_CREATE && !create_file(db->path.data, error)) {
        return false;
    }
    int flags = SQLITE_OPEN_READWRITE | (mode == WT_DB_CREATE ? SQLITE_OPEN_CREATE : 0);
    if (sqlite3_open_v2(imagined ? ":memory:" : db->path.data, &db->sql, flags, NULL)) {
        return wt_db_fail(db, error);
    }
    sqlite3_busy_timeout(db->sql, PATIENCE_MS);
    /* Until this has passed it may be another program's file, which must be left as it is. */
    if (!wt_schema_migrate(db, error)) {
        return false;
    }
    bool remote = wt_store_is_remote(db->path.data);
    /* An emptied log stays in place, since nobody could read a read-only store without it. */
    sqlite3_file_control(db->sql, "main", SQLITE_FCNTL_PERSIST_WAL, &(int){!remote});
    /* Only with the log is NORMAL sure to survive a power failure. */
    if (!wt_db_execute(db, "PRAGMA journal_size_limit = 0", error) ||
        !wt_db_execute(db, remote ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL",
                       error)) {
        return false;
    }
    if (mode == WT_DB_CREATE) {
        sqlite3_wal_hook(db->sql, after_commit, NULL);
        choose_journal(db, remote);
    }
    return true;
}

void wt_db_close(wt_db *db) {
    sqlite3_close(db->sql);
    wt_text_free(&db->path);
    if (db->masked) {
        sigset_t set = file_size_signal();
        sigtimedwait(&set, NULL, &(struct timespec){0});
        pthread_sigmask(SIG_SETMASK, &db->previous_mask, NULL);
    }
    *db = (wt_db){0};
}
