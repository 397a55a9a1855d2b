#include "store/select.h"

#include "base/array.h"
#include "base/nearest.h"
#include "base/one_line.h"
#include "store/cells.h"
#include "store/filter.h"
#include "store/store.h"

#include <stdlib.h>
#include <string.h>

#define RUNS                                                                                       \
    "SELECT cells, details, id, recorded_at, bench, host, hardware, directory, command FROM runs " \
    "WHERE id BETWEEN ?1 AND ?2 AND recorded_at BETWEEN ?3 AND ?4 "                                \
    "AND (?5 = '-1' OR bench = ?5) AND (?6 IS NULL OR instr(command, ?6)) ORDER BY id"
enum { CELLS, DETAILS, ID, FIRST_AFTER_CELLS = 5, FIELD_COUNT = 9 };

typedef struct {
    wt_db *db;
    wt_filter filter;
    wt_store_view view;
    wattle_report *report;
    wt_keys names; /* of every column met, to suggest one for a mistyped condition */
    size_t passed;
} search;

typedef bool visitor(search *s, sqlite3_stmt *row, json_t *run, wattle_error *error);

static json_t *read_object(const search *s, sqlite3_stmt *row, int field, wattle_error *error) {
    const char *text = (const char *)sqlite3_column_text(row, field);
    json_t *object = text ? json_loads(text, 0, NULL) : NULL;
    if (!json_is_object(object)) {
        json_decref(object);
        wt_error_set(error, WATTLE_BAD_INPUT, "%.600s: run %lld is damaged", s->db->path.data,
                     (long long)sqlite3_column_int64(row, ID));
        wt_error_set_remedy(error, "delete it from the table runs with the sqlite3 program");
        return NULL;
    }
    return object;
}

static bool add_fields(json_t *run, sqlite3_stmt *row, int first, int end) {
    bool ok = true;
    for (int field = first; ok && field < end; field++) {
        const char *name = sqlite3_column_name(row, field);
        json_t *value = sqlite3_column_type(row, field) == SQLITE_INTEGER
                            ? json_integer(sqlite3_column_int64(row, field))
                            : wt_json_text((const char *)sqlite3_column_text(row, field));
        /* A user's label keeps its value even if it has the name of one of ours. */
        json_t *label = json_object_get(run, name);
        if (label && !json_is_null(label) && !json_equal(label, value)) {
            char other[40];
            snprintf(other, sizeof other, "label_%s", name);
            ok = json_object_set(run, other, label) == 0;
        }
        ok &= json_object_set_new(run, name, value) == 0;
    }
    return ok;
}

static json_t *read_run(const search *s, sqlite3_stmt *row, wattle_error *error) {
    json_t *cells = read_object(s, row, CELLS, error);
    if (!cells || s->view == WT_SELECT_AS_ADDED) {
        return cells;
    }
    /* The first fields are added twice: to fix their place, and to win over any label. */
    json_t *run = json_object();
    bool ok = add_fields(run, row, ID, FIRST_AFTER_CELLS) && json_object_update(run, cells) == 0 &&
              add_fields(run, row, ID, FIELD_COUNT);
    json_decref(cells);
    if (!ok) {
        json_decref(run);
        (void)wt_no_memory(error);
    }
    return ok ? run : NULL;
}

static void note_names(search *s, json_t *run) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(run, name, value) {
        wt_keys_add(&s->names, name, strlen(name));
    }
}

/* Visits the runs that pass, until `most` have. */
static bool scan(search *s, const char *sql, size_t most, visitor *visit, wattle_error *error) {
    const wt_filter *filter = &s->filter;
    wt_short_text first = wt_number_text(filter->span.first, 16);
    wt_short_text last = wt_number_text(filter->span.last, 16);
    wt_short_text bench = wt_number_text((double)filter->bench, 16);
    const char *texts[] = {first.text,    last.text,  filter->since,
                           filter->until, bench.text, filter->command};
    sqlite3_stmt *row = wt_db_prepare(s->db, sql, texts, error);
    bool ok = row != NULL;
    int code = SQLITE_DONE;
    for (s->passed = 0; ok && s->passed < most && (code = sqlite3_step(row)) == SQLITE_ROW;) {
        json_t *run = read_run(s, row, error);
        ok = run != NULL;
        if (ok && filter->given->where_count) {
            note_names(s, run);
        }
        if (ok && wt_filter_passes(&s->filter, run)) {
            ok = visit(s, row, run, error);
            s->passed++;
        }
        json_decref(run);
    }
    ok = ok && (code == SQLITE_ROW || code == SQLITE_DONE || wt_db_fail(s->db, error));
    sqlite3_finalize(row);
    return ok;
}

static bool start_here(search *s, sqlite3_stmt *row, json_t *run, wattle_error *error) {
    (void)run, (void)error;
    s->filter.span.first = (double)sqlite3_column_int64(row, ID);
    return true;
}

static bool take(search *s, sqlite3_stmt *row, json_t *run, wattle_error *error) {
    wattle_report *report = s->report;
    if (!wt_table_check_size(s->passed + 1, wattle_table_columns(report->rows), error)) {
        return wt_remedy(error, "choose fewer runs, with --last or --since");
    }
    wt_cells_put(run, report->rows, s->passed);
    if (s->view == WT_SELECT_CELLS) {
        return true;
    }
    json_t *details = read_object(s, row, DETAILS, error);
    return details && (wt_report_push(report, report->row_extras, details) || wt_no_memory(error));
}

/* A mistyped name would otherwise choose no runs or, with !=, all of them. */
static bool check_names(const search *s, wattle_error *error) {
    for (size_t i = 0; s->names.count && i < s->filter.given->where_count; i++) {
        const wt_condition *condition = &s->filter.conditions[i];
        if (condition->name_seen) {
            continue;
        }
        wt_nearest nearest = {.typed = condition->name};
        for (size_t name = 0; name < s->names.count; name++) {
            wt_nearest_offer(&nearest, wt_keys_get(&s->names, name));
        }
        wt_error_set(error, WATTLE_BAD_INPUT, "none of these runs has a column \"%.200s\"",
                     condition->name);
        return nearest.best
                   ? wt_remedy(error, "did you mean %.200s?", wt_one_line(nearest.best).text)
                   : wt_remedy(error, "wattle runs show last lists a run's columns");
    }
    return true;
}

bool wt_store_select(wt_db *db, const wattle_store_filter *filter, wt_store_view view,
                     wattle_report *report, wattle_error *error) {
    search s = {.db = db, .view = view, .report = report};
    report->rows_key = "runs";
    report->row_extras = report->row_extras ? report->row_extras : json_array();
    bool ok =
        wt_filter_read(&s.filter, filter, db, error) &&
        (!filter || !filter->last || scan(&s, RUNS " DESC", filter->last, start_here, error)) &&
        scan(&s, RUNS, SIZE_MAX, take, error) && check_names(&s, error) &&
        (!report->rows->failed || wt_no_memory(error));
    wt_keys_free(&s.names);
    wt_filter_free(&s.filter);
    return ok;
}

static bool begin_reading(wt_db *db, const char *path, wattle_error *error) {
    return wt_db_open(db, path, WT_DB_EXISTING, error) && wt_db_execute(db, "BEGIN", error);
}

bool wt_store_recall(const char *path, wt_stored_bench *bench, wattle_report *runs,
                     wattle_error *error) {
    static const char find[] =
        "SELECT max(bench) FROM runs WHERE bench IN (SELECT id FROM benches WHERE plan = ?)";
    wt_db db = {0};
    bool ok =
        begin_reading(&db, path, error) && wt_db_ask(&db, find, &bench->plan, &bench->id, error);
    wt_short_text number = wt_number_text((double)bench->id, 15);
    wattle_store_filter filter = {.bench = number.text};
    ok = ok && (!bench->id || wt_store_select(&db, &filter, WT_SELECT_AS_ADDED, runs, error));
    wt_db_close(&db);
    return ok;
}

/* So that a message about a row names the run by its id, as one about a file names the line. */
static void place_rows(wattle_table *table) {
    table->source = strdup("the store");
    for (size_t row = 0; row < wattle_table_rows(table); row++) {
        wt_table_set_line(table, row, strtoull(wattle_table_text(table, row, 0), NULL, 10));
    }
}

wattle_table *wattle_store_table(const char *path, const wattle_store_filter *filter,
                                 wattle_error *error) {
    wattle_report *report = wt_report_new(error);
    wattle_table *table = NULL;
    wt_db db = {0};
    if (report && begin_reading(&db, path, error) &&
        wt_store_select(&db, filter, WT_SELECT_CELLS, report, error)) {
        table = report->rows;
        report->rows = NULL;
        place_rows(table);
    }
    wt_db_close(&db);
    wattle_report_free(report);
    return table;
}
