/* Making a study's results again, and comparing them with those in its folder. */
#include "base/array.h"
#include "study/results.h"
#include "table/csv.h"
#include "table/input.h"
#include "table/json_fields.h"

#include <stdlib.h>
#include <unistd.h>

/* Another machine's logarithms may differ in their last digits. */
static const double TOLERANCE = 1e-7;

static bool read_results(const wt_study *study, wt_path *path, wt_document *saved,
                         wattle_error *error) {
    *path = wt_study_path(study, WT_REPORT_FILE);
    return wt_document_read(path->text, "a study's report", saved, error);
}

static bool check_logs(const wt_study *study, const wt_document *saved, wattle_error *error) {
    const json_t *source = NULL;
    WT_EACH(source, json_object_get(saved->root, "logs")) {
        const wt_chain *log = wt_study_find_log(study, wt_text_at(source, "name"));
        size_t count = wt_count_at(source, "entries");
        if (!log || !wt_text_is(source, "sha256", wt_chain_link(log, count))) {
            return wt_bad_input(
                error, "%s was made from %zu entries of %s.jsonl, which have since been %s",
                saved->name, count, wt_text_at(source, "name"),
                log && json_array_size(log->entries) >= count ? "rewritten" : "removed");
        }
    }
    return true;
}

bool wt_results_check_logs(const wt_study *study, wattle_error *error) {
    wt_path path;
    wt_document saved = {0};
    bool ok = !read_results(study, &path, &saved, NULL) || check_logs(study, &saved, error);
    wt_document_free(&saved);
    return ok;
}

/* Returns the number of entries that came after the results. */
static size_t rewind_logs(wt_study *study, const json_t *sources) {
    size_t dropped = 0;
    for (size_t i = 0; i < study->log_count; i++) {
        size_t kept = 0;
        const json_t *source = NULL;
        WT_EACH(source, sources) {
            kept = wt_text_is(source, "name", study->logs[i]->name) ? wt_count_at(source, "entries")
                                                                    : kept;
        }
        for (json_t *entries = study->logs[i]->entries; json_array_size(entries) > kept;
             dropped++) {
            json_array_remove(entries, json_array_size(entries) - 1);
        }
    }
    return dropped;
}

static bool compare_table(const wt_study *study, const char *name, const wattle_table *table,
                          wattle_report *report, wattle_error *error) {
    wt_path path = wt_study_path(study, name);
    if (!wt_study_has(study, name) && access(wt_results_draft(study, name).text, F_OK) == 0) {
        wt_report_warn(report,
                       "%s is absent, since an analysis was cut short; wattle study analyze writes "
                       "it again",
                       path.text);
        return true;
    }
    char *expected = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&expected, &length);
    if (stream) {
        wt_csv_write(table, stream);
    }
    wt_text saved = {0};
    bool ok = ((stream && fclose(stream) == 0) || wt_no_memory(error)) &&
              wt_input_read(path.text, 1024, &saved, error);
    if (ok) {
        length = wt_drop_carriage_returns(expected, length);
        saved.length = wt_drop_carriage_returns(saved.data, saved.length);
    }
    size_t same = 0;
    while (ok && same < length && expected[same] == saved.data[same]) {
        same++;
    }
    if (ok && (same < length || saved.length > length)) {
        ok = wt_bad_input(error,
                          "%s:%zu: this row was edited, removed or moved: it is not the log's",
                          path.text, wt_input_line(saved.data, same));
    }
    wt_text_free(&saved);
    free(expected);
    return ok;
}

static bool differs(const wt_text *place, const json_t *saved, const json_t *actual,
                    wattle_error *error) {
    char *texts[] = {json_dumps(saved, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9)),
                     json_dumps(actual, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9))};
    wt_error_set(error, WATTLE_BAD_INPUT, "%s was edited: it is %.200s, but the log gives %.200s",
                 wt_text_string(place), texts[0] ? texts[0] : "absent",
                 texts[1] ? texts[1] : "nothing");
    free(texts[0]);
    free(texts[1]);
    return false;
}

/* A later release may word these otherwise. */
static bool is_figure(const char *key) {
    return strcmp(key, "finding") != 0 && strcmp(key, "methods") != 0 &&
           strcmp(key, "warnings") != 0 && strcmp(key, "pages") != 0;
}

/* Keys that only `actual` has are a later release's. On failure, `place` names the difference. */
static bool compare(json_t *saved, const json_t *actual, wt_text *place, wattle_error *error) {
    size_t length = place->length;
    const char *key = NULL;
    json_t *item = NULL;
    if (json_is_number(saved) && json_is_number(actual)) {
        double value = json_number_value(actual);
        return fabs(json_number_value(saved) - value) <= TOLERANCE * fabs(value) ||
               differs(place, saved, actual, error);
    }
    bool alike = json_is_object(saved) ? json_is_object(actual)
                 : json_is_array(saved)
                     ? json_is_array(actual) && json_array_size(saved) == json_array_size(actual)
                     : json_equal(saved, actual);
    if (!alike) {
        return differs(place, saved, actual, error);
    }
    json_object_foreach(saved, key, item) {
        place->length = length;
        wt_text_printf(place, "%s%s", length ? "." : "", key);
        if (is_figure(key) && !compare(item, json_object_get(actual, key), place, error)) {
            return false;
        }
    }
    WT_EACH(item, saved) {
        place->length = length;
        wt_text_printf(place, "[%zu]", item_index);
        if (!compare(item, json_array_get(actual, item_index), place, error)) {
            return false;
        }
    }
    return true;
}

static bool compare_figures(const wt_document *saved, const wattle_report *actual,
                            wattle_error *error) {
    static const char *const essentials[] = {"status",     "families", "ratio",      "models",
                                             "hypotheses", "criteria", "deviations", "analyses"};
    for (size_t i = 0; i < WT_COUNT(essentials); i++) {
        if (!json_object_get(saved->root, essentials[i])) {
            return wt_bad_input(error, "%s: %s was removed", saved->name, essentials[i]);
        }
    }
    wt_text place = {0};
    bool ok =
        (json_object_set_new(actual->document, "format", json_integer(1)) == 0 ||
         wt_no_memory(error)) &&
        (compare(saved->root, actual->document, &place, error) || wt_at(error, "%s", saved->name));
    wt_text_free(&place);
    return ok;
}

static bool compare_page(const wt_study *study, const wt_study_page *page, const json_t *saved,
                         const wattle_report *actual, wattle_report *report, wattle_error *error) {
    wt_path path = wt_study_path(study, page->name);
    wt_digest digest;
    if (!wt_study_has(study, page->name)) {
        wt_report_warn(report, "%s is absent; wattle study analyze writes it again", path.text);
        return true;
    }
    const char *recorded = wt_text_at(json_object_get(saved, "pages"), page->name);
    if (!wt_digest_text_file(path.text, recorded, &digest, error)) {
        return false;
    }
    if (strcmp(digest.text, recorded) != 0) {
        return wt_bad_input(error, "%s was edited: its digest is not the one in " WT_REPORT_FILE,
                            path.text);
    }
    char *text = wattle_report_string(actual, page->format, error);
    if (text && strcmp(wt_digest_of(text, strlen(text)).text, digest.text) != 0) {
        wt_report_warn(report,
                       "%s is not as this release would draw it, so its figures are unchecked; "
                       "wattle study analyze draws it again",
                       path.text);
    }
    wattle_string_free(text);
    return text != NULL;
}

static bool recompute(wt_study *study, const wt_document *saved, wattle_report *report,
                      wattle_error *error) {
    size_t later = rewind_logs(study, json_object_get(saved->root, "logs"));
    if (later > 0) {
        wt_report_warn(report,
                       "%s lacks the %zu newest log %s; wattle study analyze brings it up to date",
                       saved->name, later, later == 1 ? "entry" : "entries");
    }
    wt_campaign campaign = {0};
    bool ok =
        wt_campaign_of_study(&campaign, study, error) &&
        (campaign.blocks_done > 0 ||
         wt_bad_input(error, "%s was edited: the logs that it names hold no block", saved->name));
    wattle_report *actual = ok ? wt_results_new(study, &campaign, error) : NULL;
    ok = actual && compare_table(study, WT_WINDOWS_FILE, campaign.windows, report, error) &&
         compare_table(study, WT_CONTROLS_FILE, campaign.controls, report, error);
    for (size_t i = 0; ok && i < WT_STUDY_PAGES; i++) {
        ok = compare_page(study, &wt_study_pages[i], saved->root, actual, report, error);
    }
    ok = ok && compare_figures(saved, actual, error);
    wattle_report_free(actual);
    wt_campaign_free(&campaign);
    return ok || (actual && wt_remedy(error,
                                      "the log is intact; wattle study analyze %s writes the "
                                      "results again",
                                      study->word));
}

bool wt_results_verify(wt_study *study, wattle_report *report, json_t **results,
                       wattle_error *error) {
    *results = NULL;
    if (!wt_study_has(study, WT_REPORT_FILE)) {
        wt_campaign campaign = {0};
        bool ok = wt_campaign_of_study(&campaign, study, error);
        wt_campaign_free(&campaign);
        return ok &&
               (!(wt_study_has(study, WT_WINDOWS_FILE) ||
                  wt_study_has(study, wt_study_pages[0].name)) ||
                wt_bad_input(error, "%s was removed", wt_study_path(study, WT_REPORT_FILE).text));
    }
    wt_path path;
    wt_document saved = {0};
    bool ok = read_results(study, &path, &saved, error) && check_logs(study, &saved, error) &&
              recompute(study, &saved, report, error);
    *results = ok ? json_incref(saved.root) : NULL;
    wt_document_free(&saved);
    return ok;
}
