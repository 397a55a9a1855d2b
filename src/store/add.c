/* Keeping runs. */
#include "store/store.h"

#include "base/shell.h"
#include "store/cells.h"
#include "store/database.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char insert[] =
    "INSERT INTO runs (recorded_at, host, hardware, directory, command, cells, details, bench) "
    "VALUES (strftime('%Y-%m-%dT%H:%M:%SZ', 'now'), ?, ?, ?, ?, ?, ?, nullif(?, '0'))";

/* As it could be typed again. A benchmark's commands were typed as one line. */
static void write_command(const json_t *details, wt_text *line) {
    const char *typed = json_string_value(json_object_get(details, "command_line"));
    const json_t *words = typed ? NULL : json_object_get(details, "command");
    wt_text_printf(line, "%s", typed ? typed : "");
    for (size_t i = 0; i < json_array_size(words); i++) {
        const char *word = json_string_value(json_array_get(words, i));
        wt_text_append(line, " ", i > 0);
        wt_shell_append_word(line, word ? word : "");
    }
}

static bool add_run(wt_db *db, const wattle_report *runs, size_t row, long long bench,
                    wattle_error *error) {
    const size_t style = JSON_COMPACT | JSON_REAL_PRECISION(15);
    const json_t *details = json_array_get(runs->row_extras, row);
    json_t *cells = wt_cells_of(runs->rows, row);
    char *cells_text = json_dumps(cells, style);
    char *details_text = details ? json_dumps(details, style) : strdup("{}");
    char *directory = getcwd(NULL, 0);
    wt_host host = wt_this_host();
    const char *gpu = json_string_value(json_object_get(cells, "gpu"));
    wt_text hardware = {0};
    wt_text command = {0};
    wt_text_printf(&hardware, "%s%s%s", host.processor, gpu ? "; " : "", gpu ? gpu : "");
    write_command(details, &command);
    wt_short_text number = wt_number_text((double)bench, 15);
    const char *texts[] = {host.name,
                           hardware.data,
                           directory ? directory : "",
                           wt_text_string(&command),
                           cells_text,
                           details_text,
                           number.text};
    bool ok = cells_text && details_text && !hardware.failed && !command.failed
                  ? wt_db_ask(db, insert, texts, NULL, error)
                  : wt_no_memory(error);
    wt_text_free(&command);
    wt_text_free(&hardware);
    free(directory);
    free(details_text);
    free(cells_text);
    json_decref(cells);
    return ok;
}

/* Deleting all the runs of a benchmark takes its plan too, even while it goes on. Its number is
 * never given to another, so the plan can be put back under it. */
static bool keep_plan(wt_db *db, const char *plan, long long *id, wattle_error *error) {
    wt_short_text number = wt_number_text((double)*id, 15);
    const char *texts[] = {number.text, plan};
    long long present = 0;
    bool ok = wt_db_ask(db, "SELECT count(*) FROM benches WHERE id = ?", texts, &present, error);
    if (ok && !present) {
        ok = wt_db_ask(db, "INSERT INTO benches (id, plan) VALUES (nullif(?, '0'), ?)", texts, NULL,
                       error);
        *id = sqlite3_last_insert_rowid(db->sql);
    }
    return ok;
}

bool wt_store_add(const char *path, const wattle_report *runs, size_t first_row,
                  wt_stored_bench *bench, wattle_error *error) {
    wt_db db = {0};
    long long id = bench->id;
    bool ok = wt_db_open(&db, path, WT_DB_CREATE, error) &&
              wt_db_execute(&db, "BEGIN IMMEDIATE", error) &&
              (!bench->plan || keep_plan(&db, bench->plan, &id, error));
    for (size_t row = first_row; ok && row < wattle_table_rows(runs->rows); row++) {
        ok = add_run(&db, runs, row, id, error);
    }
    ok = ok && wt_db_execute(&db, "COMMIT", error);
    wt_db_close(&db);
    bench->id = ok ? id : bench->id;
    return ok;
}

bool wattle_store_add(const char *path, const wattle_report *runs, wattle_error *error) {
    return wt_store_add(path, runs, 0, &(wt_stored_bench){0}, error);
}

void wt_store_warn(wattle_report *report, const wattle_error *cause) {
    char warning[sizeof cause->message + 40];
    char remedy[sizeof cause->remedy + 40];
    snprintf(warning, sizeof warning, "not kept in the store: %s", cause->message);
    snprintf(remedy, sizeof remedy, "%s%s--no-store does without it", cause->remedy,
             *cause->remedy ? "; " : "");
    wt_report_advise(report, warning, remedy);
}

void wattle_store_keep(const char *path, wattle_report *runs) {
    wattle_error cause = {0};
    if (!wattle_store_add(path, runs, &cause)) {
        wt_store_warn(runs, &cause);
    }
}
