/* Starting a study, from a template or from another study. */
#include "base/folders.h"
#include "base/output.h"
#include "study/files.h"
#include "study/plan.h"
#include "study/replication.h"
#include "study/template.h"
#include "table/json_fields.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool set(json_t *protocol, const char *key, json_t *value, wattle_error *error) {
    return json_object_set_new(protocol, key, value) == 0 || wt_no_memory(error);
}

static bool apply_options(json_t *protocol, const wattle_study_init_options *o,
                          wattle_error *error) {
    bool ok =
        (!o->blocks || (wt_check_whole("blocks", (double)o->blocks, 2, WT_MAX_BLOCKS, error) &&
                        set(protocol, "blocks", json_real((double)o->blocks), error))) &&
        (!o->threads || (wt_check_whole("threads", (double)o->threads, 1, WT_MAX_THREADS, error) &&
                         set(protocol, "threads", json_real((double)o->threads), error))) &&
        (!o->has_seed || set(protocol, "seed", json_real(o->seed), error)) &&
        (o->window_s == 0 ||
         ((isfinite(3 * o->window_s) || wt_bad_input(error, "the window's length is no number")) &&
          set(protocol, "window_s", json_pack("[ff]", o->window_s, 3 * o->window_s), error))) &&
        (json_object_get(protocol, "files") || set(protocol, "files", json_object(), error));
    for (size_t i = 0; ok && i < o->file_count; i++) {
        ok = json_object_set_new(json_object_get(protocol, "files"), o->files[i], json_null()) ==
                 0 ||
             wt_bad_input(error, "cannot freeze %s: its name is not UTF-8", o->files[i]);
    }
    return ok;
}

/* By way of its text, so that what is checked is what will be read. */
static bool adopt(wt_study *study, const json_t *protocol, wattle_error *error) {
    char *text = json_dumps(protocol, JSON_REAL_PRECISION(15));
    bool ok =
        (text || wt_no_memory(error)) &&
        wt_document_parse(study->protocol_path.text, text, &study->protocol.document, error) &&
        wt_protocol_parse(&study->protocol, error);
    free(text);
    return ok;
}

static bool make_folder(const wt_study *study, wattle_error *error) {
    wt_path path = wt_study_path(study, "");
    wt_make_folders(path.text, 0777);
    return mkdir(path.text, 0777) == 0 || errno == EEXIST ||
           wt_fail(error, "cannot make %s: %s", study->folder.text, strerror(errno));
}

/* The way from the study's folder to `target`, so that the two can be moved together. */
static bool set_directory(wt_study *study, const char *target, wattle_error *error) {
    wt_path from;
    wt_path to;
    if (!realpath(study->folder.text, from.text) ||
        (!realpath(target, to.text) && !realpath(".", to.text))) {
        return wt_fail(error, "cannot find the working directory: %s", strerror(errno));
    }
    from = wt_path_in(from.text, "");
    to = strcmp(to.text, "/") == 0 ? to : wt_path_in(to.text, "");
    size_t shared = 0;
    for (size_t i = 0; from.text[i] && from.text[i] == to.text[i]; i++) {
        shared = from.text[i] == '/' ? i + 1 : shared;
    }
    wt_text way = {0};
    for (const char *c = from.text + shared; shared > 1 && *c; c++) {
        wt_text_printf(&way, "%s", *c == '/' ? "../" : "");
    }
    wt_text_printf(&way, "%s", to.text + (shared > 1 ? shared : 0));
    json_t *value = wt_json_text(way.length ? way.data : ".");
    wt_text_free(&way);
    bool ok = set(study->protocol.document.root, "directory", value, error);
    study->protocol.directory = wt_text_at(study->protocol.document.root, "directory");
    return ok;
}

static void describe(wattle_report *report, const wt_study *study) {
    const wt_protocol *p = &study->protocol;
    double time_s = (double)p->blocks * wt_plan_block_s(p);
    wt_report_say(report, WT_BLOCK_ANSWER,
                  "Wrote %s: %zu families in %zu blocks, which will take %s or a little more.",
                  study->protocol_path.text, p->workload_count, p->blocks,
                  wt_duration_text(time_s).text);
    wt_report_say(report, WT_BLOCK_SENTENCE, "Read it, change what you like, and then:");
    wt_report_say(report, WT_BLOCK_VERBATIM,
                  "  wattle study pilot %s   # is this machine steady enough?\n"
                  "  wattle study freeze %s  # prints the digest to publish\n"
                  "  wattle study run %s",
                  study->word, study->word, study->word);
    wt_report_set(report, report->document, "protocol", wt_json_text(study->protocol_path.text));
    wt_report_set(report, report->document, "time_s", wt_json_number(time_s));
    wattle_table_set_text(report->rows, 0, "protocol", study->protocol_path.text);
    wattle_table_set_number(report->rows, 0, "time_s", time_s);
}

static bool save(wt_study *study, const wattle_study_init_options *options,
                 const wt_replication *replication, wattle_report *report, wattle_error *error) {
    bool has_directory =
        options->workloads || options->file_count > 0 || *replication->directory.text;
    if (!make_folder(study, error) ||
        (has_directory && !set_directory(study, replication->directory.text, error)) ||
        (options->replicate && !wt_replication_save(replication, study, error))) {
        return false;
    }
    wattle_error missing;
    if (!wt_study_hash_files(study, &missing)) {
        wt_report_advise(report, missing.message,
                         missing.remedy); /* there is time until freezing */
    }
    describe(report, study);
    return wt_output_save(study->protocol_path.text, wt_protocol_write,
                          study->protocol.document.root, error);
}

static bool check_request(const wt_study *study, const wattle_study_init_options *options,
                          wattle_error *error) {
    if (wt_study_has(study, WT_PROTOCOL_FILE) || wt_study_has(study, WT_DIGEST_FILE) ||
        wt_study_has(study, WT_MAIN_LOG ".jsonl")) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s holds a study already", study->folder.text);
        return wt_remedy(error, "nothing is overwritten: give a new folder");
    }
    if (options->replicate && (options->quick || options->gpu || options->workloads)) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "a replication takes its workloads, device and pace from the original");
        return wt_remedy(error, "to depart from it, edit the new protocol before freezing it");
    }
    return true;
}

wattle_report *wattle_study_init(const char *folder, const wattle_study_init_options *options,
                                 wattle_error *error) {
    options = options ? options : &(wattle_study_init_options){0};
    wt_study *study = wt_study_new(folder, error);
    wattle_report *report =
        study && check_request(study, options, error) ? wt_report_new(error) : NULL;
    wt_replication replication = {0};
    json_t *protocol = !report ? NULL
                       : options->replicate
                           ? wt_replication_begin(&replication, options->replicate, report, error)
                           : wt_template_new(options, error);
    bool ok = protocol && apply_options(protocol, options, error) &&
              adopt(study, protocol, error) && save(study, options, &replication, report, error);
    wt_replication_free(&replication);
    json_decref(protocol);
    wt_study_free(study);
    return wt_report_finish(report, ok, error);
}
