/* The verbs of `wattle runs`. */
#include "base/array.h"
#include "store/describe.h"
#include "store/select.h"

#include <string.h>

typedef enum { LIST, SHOW, DELETE } verb;

/* Asking for one run by its number, and getting nothing, is a mistake rather than an answer. */
static bool check_found(const wt_db *db, const wattle_store_filter *filter,
                        const wattle_table *rows, wattle_error *error) {
    wt_keys found = {0};
    bool ok = true;
    for (size_t row = 0; ok && filter && filter->id_count && row < wattle_table_rows(rows); row++) {
        const char *id = wattle_table_text(rows, row, 0);
        ok = wt_keys_add(&found, id, strlen(id)) != WT_NO_KEY || wt_no_memory(error);
    }
    for (size_t i = 0; ok && filter && i < filter->id_count; i++) {
        const char *id = filter->ids[i] + strspn(filter->ids[i], "0");
        bool is_number = !id[strspn(id, "0123456789")];
        if (is_number ? wt_keys_find(&found, id, strlen(id)) == WT_NO_KEY : found.count == 0) {
            wt_error_set(error, WATTLE_BAD_INPUT, "there is no run %s in %.600s", filter->ids[i],
                         db->path.data);
            ok = wt_remedy(error, "wattle runs lists them");
        }
    }
    wt_keys_free(&found);
    return ok;
}

static bool remove_runs(wt_db *db, const wattle_table *rows, wattle_error *error) {
    /* People delete runs whose command held a password, so the bytes go too, and so does the plan
     * that holds a benchmark's commands. */
    static const char remove_plans[] =
        "DELETE FROM benches WHERE id NOT IN (SELECT bench FROM runs WHERE bench IS NOT NULL)";
    bool ok = wt_db_execute(db, "PRAGMA secure_delete = ON", error);
    for (size_t row = 0; ok && row < wattle_table_rows(rows); row++) {
        const char *id = wattle_table_text(rows, row, 0);
        ok = wt_db_ask(db, "DELETE FROM runs WHERE id = ?", &id, NULL, error);
    }
    return ok && wt_db_execute(db, remove_plans, error) && wt_db_execute(db, "COMMIT", error);
}

/* A CSV file without a header is an error to those who read it, pandas among them. */
static void name_columns(wattle_table *rows) {
    static const char *const names[] = {"id",   "recorded_at", "bench",     "time_s", "energy_j",
                                        "host", "hardware",    "directory", "command"};
    for (size_t i = 0; i < WT_COUNT(names); i++) {
        wt_table_column(rows, names[i]);
    }
}

static wattle_report *act(verb what, const char *path, const wattle_store_filter *filter,
                          wattle_error *error) {
    wattle_report *report = wt_report_new(error);
    wt_db db = {0};
    long long total = 0;
    bool ok = report && wt_db_open(&db, path, WT_DB_EXISTING, error) &&
              wt_db_execute(&db, what == DELETE ? "BEGIN IMMEDIATE" : "BEGIN", error) &&
              wt_db_ask(&db, "SELECT count(*) FROM runs", NULL, &total, error) &&
              wt_store_select(&db, filter, WT_SELECT_DETAILS, report, error) &&
              (what == LIST || check_found(&db, filter, report->rows, error)) &&
              (what != DELETE || remove_runs(&db, report->rows, error));
    size_t count = ok ? wattle_table_rows(report->rows) : 0;
    if (ok && count == 0) {
        name_columns(report->rows);
    }
    if (ok && what == DELETE) {
        wt_report_say(report, WT_BLOCK_ANSWER, "Deleted %zu run%s, leaving %lld in %s", count,
                      wt_plural(count), total - (long long)count, db.path.data);
    } else if (ok && what == SHOW && count > 0) {
        wt_runs_detail(report);
    } else if (ok) {
        wt_runs_list(report, db.path.data, (size_t)total, filter ? filter->last : 0);
    }
    wt_db_close(&db);
    return wt_report_finish(report, ok, error);
}

wattle_report *wattle_store_list(const char *path, const wattle_store_filter *filter,
                                 wattle_error *error) {
    return act(LIST, path, filter, error);
}

wattle_report *wattle_store_show(const char *path, const wattle_store_filter *filter,
                                 wattle_error *error) {
    return act(SHOW, path, filter, error);
}

wattle_report *wattle_store_delete(const char *path, const wattle_store_filter *filter,
                                   wattle_error *error) {
    return act(DELETE, path, filter, error);
}
