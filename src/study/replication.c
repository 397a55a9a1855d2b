#include "study/replication.h"

#include "base/output.h"
#include "study/files.h"
#include "study/results.h"
#include "table/json_fields.h"

json_t *wt_replication_begin(wt_replication *replication, const char *folder, wattle_report *report,
                             wattle_error *error) {
    wt_study *study = wt_study_open(folder, false, error);
    json_t *results = NULL;
    json_t *protocol = NULL;
    if (study && wt_results_verify(study, report, &results, error)) {
        json_t *theirs = study->protocol.document.root;
        replication->original =
            json_pack("{si ss sO sO?}", "format", 1, "digest", study->digest.text, "protocol",
                      theirs, "analyses", json_object_get(results, "analyses"));
        if (json_object_get(theirs, "directory")) {
            replication->directory = wt_study_directory(study);
        }
        if (!results) {
            wt_report_warn(report, "%s has no results yet, so none will be set beside the new ones",
                           folder);
        }
        /* The same order of windows would repeat whatever that order did to the results. */
        protocol = json_deep_copy(theirs);
        json_t *seed = json_integer((uint32_t)(study->protocol.analysis.seed + 1));
        if (json_object_set_new(protocol, "seed", seed) != 0 || !replication->original) {
            (void)wt_no_memory(error);
            json_decref(protocol);
            protocol = NULL;
        }
    }
    json_decref(results);
    wt_study_free(study);
    return protocol;
}

bool wt_replication_save(const wt_replication *replication, wt_study *study, wattle_error *error) {
    wt_path path = wt_study_path(study, WT_ORIGINAL_FILE);
    wt_digest digest;
    return wt_output_save(path.text, wt_protocol_write, replication->original, error) &&
           wt_digest_file(path.text, &digest, error) &&
           (json_object_set_new(study->protocol.document.root, "replicates",
                                json_pack("{ss ss}", "digest",
                                          wt_text_at(replication->original, "digest"),
                                          WT_ORIGINAL_FILE, digest.text)) == 0 ||
            wt_no_memory(error));
}

void wt_replication_free(wt_replication *replication) {
    json_decref(replication->original);
}

bool wt_replication_check(const wt_study *study, wattle_error *error) {
    wt_path path = wt_study_path(study, WT_ORIGINAL_FILE);
    wt_digest digest;
    const char *frozen = wt_text_at(study->protocol.replicates, WT_ORIGINAL_FILE);
    return !study->protocol.replicates ||
           (wt_digest_text_file(path.text, frozen, &digest, error) &&
            (strcmp(digest.text, frozen) == 0 ||
             wt_bad_input(error, "%s was edited: its digest is not the one in the protocol",
                          path.text)));
}

/* The keys of `a` that `b` lacks, or if asked, has another value for. */
static void add_differences(wattle_report *report, json_t *list, json_t *a, json_t *b,
                            bool values) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(a, key, value) {
        const json_t *other = json_object_get(b, key);
        bool is_design = strcmp(key, "replicates") != 0 && strcmp(key, "directory") != 0;
        if (is_design && (!other || (values && !json_equal(value, other)))) {
            wt_report_push(report, list, json_string(key));
        }
    }
}

static const json_t *find(const json_t *array, const char *key, const json_t *like) {
    const json_t *item = NULL;
    WT_EACH(item, array) {
        if (wt_text_is(item, key, wt_text_at(like, key))) {
            return item;
        }
    }
    return NULL;
}

typedef wt_phrase phrasing(const json_t *item);

static wt_phrase cost_phrase(const json_t *family) {
    return wt_interval_phrase(family, "j_per_flop", wt_joules_text);
}

static wt_phrase decision_phrase(const json_t *hypothesis) {
    wt_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%s",
             hypothesis ? wt_text_at(hypothesis, "decision") : "-");
    return phrase;
}

static void add_row(wattle_report *report, const char *name, const char *theirs, const char *ours) {
    wt_report_cell(report, "%s", name);
    wt_report_cell(report, "%s", theirs);
    wt_report_cell(report, "%s", ours);
}

static void add_rows(wattle_report *report, const json_t *theirs, const json_t *ours,
                     const char *list, const char *key, phrasing *phrase) {
    const json_t *item = NULL;
    WT_EACH(item, json_object_get(ours, list)) {
        add_row(report, wt_text_at(item, key),
                phrase(find(json_object_get(theirs, list), key, item)).text, phrase(item).text);
    }
}

static void tabulate(wattle_report *report, const json_t *theirs, const json_t *ours) {
    wt_report_bare_grid(report, 3);
    add_row(report, wt_text_at(ours, "domain"), "original", "replication");
    add_row(report, "status", wt_text_at(theirs, "status"), wt_text_at(ours, "status"));
    add_row(report, "ratio",
            wt_interval_phrase(json_object_get(theirs, "ratio"), "estimate", wt_rounded).text,
            wt_interval_phrase(json_object_get(ours, "ratio"), "estimate", wt_rounded).text);
    add_rows(report, theirs, ours, "hypotheses", "id", decision_phrase);
    add_rows(report, theirs, ours, "families", "family", cost_phrase);
}

static void set_beside(const wt_study *study, const json_t *original, wattle_report *report) {
    json_t *theirs = json_object_get(original, "protocol");
    json_t *analyses = json_object_get(original, "analyses");
    json_t *entry =
        wt_report_set(report, report->document, "original",
                      json_pack("{ss s[] sO?}", "digest", wt_text_at(original, "digest"),
                                "differences", "analyses", analyses));
    json_t *differences = json_object_get(entry, "differences");
    add_differences(report, differences, study->protocol.document.root, theirs, true);
    add_differences(report, differences, theirs, study->protocol.document.root, false);
    wt_text keys = {0};
    const json_t *item = NULL;
    WT_EACH(item, differences) {
        wt_text_printf(&keys, "%s%s", item_index ? ", " : "", json_string_value(item));
    }
    wt_report_say(report, WT_BLOCK_HEADING, "Beside the original");
    wt_report_say(report, WT_BLOCK_SENTENCE,
                  "This replicates the study with digest %s. The protocols differ in: %s.",
                  wt_text_at(original, "digest"), keys.length ? keys.data : "nothing");
    wt_text_free(&keys);
    size_t shown = 0;
    WT_EACH(item, json_object_get(report->document, "analyses")) {
        const json_t *match = find(analyses, "domain", item);
        if (match && !wt_text_is(item, "status", "exploratory")) {
            tabulate(report, match, item);
            shown++;
        }
    }
    if (shown == 0) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "The two have no figures of energy in common.");
    }
}

bool wt_replication_compare(const wt_study *study, wattle_report *report, wattle_error *error) {
    if (!study->protocol.replicates) {
        return true;
    }
    wt_path path = wt_study_path(study, WT_ORIGINAL_FILE);
    wt_document original = {0};
    bool ok = wt_replication_check(study, error) &&
              wt_document_read(path.text, "a study's original", &original, error);
    if (ok) {
        set_beside(study, original.root, report);
    }
    wt_document_free(&original);
    return ok;
}
