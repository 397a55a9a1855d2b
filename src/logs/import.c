#include "logs/import.h"

#include "base/one_line.h"
#include "logs/job.h"
#include "logs/join.h"
#include "logs/paths.h"
#include "run/record.h"
#include "table/input.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool check_time(const char *flag, double time_s, wattle_error *error) {
    return (time_s >= 0 && time_s < 1e9) ||
           wt_bad_input(error, "--%s must be a positive time, not %s", flag,
                        wt_quantity(time_s, WT_SECONDS).text);
}

static bool check_options(wt_import *import, wattle_error *error) {
    const wattle_import_options *options = import->options;
    for (size_t i = 0; options->labels && i < wattle_table_columns(options->labels); i++) {
        const char *name = wattle_table_column_name(options->labels, i);
        if (wt_record_is_result(name)) {
            wt_error_set(error, WATTLE_BAD_INPUT, "the label \"%s\" has the name of a result",
                         name);
            return wt_remedy(error, "call it something else");
        }
    }
    if (options->format && !(import->format = wt_format_named(options->format, error))) {
        return false;
    }
    return check_time("interval", options->interval_s, error) &&
           check_time("max-gap", options->max_gap_s, error) &&
           wt_check_whole("--devices", (double)options->devices, 0, WT_MAX_CHANNELS, error) &&
           wt_window_check(options, error) &&
           (!options->name || wt_pattern_check(options->name, error));
}

static bool is_join_table(const wattle_import_options *options, const char *path) {
    struct stat ours;
    struct stat theirs;
    bool found = false;
    for (size_t i = 0; !found && wt_join_table(options, i); i++) {
        const char *source = wt_join_table(options, i)->source;
        found = source && stat(path, &ours) == 0 && stat(source, &theirs) == 0 &&
                ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
    }
    return found;
}

static bool import_file(wt_import *import, const char *path, bool is_listed, wattle_error *error) {
    const char *name = wt_input_name(path);
    size_t known = import->logs.count;
    if (is_join_table(import->options, path)) { /* *.csv takes it in too */
        return true;
    }
    size_t number = wt_keys_add(&import->logs, name, strlen(name));
    if (number < known) {
        wt_report_warn(import->report, "%s is named twice, and is read once", name);
        return true;
    }
    return number == WT_NO_KEY ? wt_no_memory(error)
                               : wt_import_log(import, path, is_listed, error);
}

static bool import_path(wt_import *import, const char *path, wattle_error *error) {
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISDIR(info.st_mode)) {
        return import_file(import, path, false, error);
    }
    wt_keys paths = {0};
    size_t runs = wattle_table_rows(import->report->rows);
    import->unmatched = 0;
    bool ok = wt_paths_list(path, &paths, error);
    for (size_t i = 0; ok && i < paths.count; i++) {
        ok = import_file(import, wt_keys_get(&paths, i), true, error);
    }
    if (ok && wattle_table_rows(import->report->rows) == runs && import->lack.status == WATTLE_OK) {
        const char *pattern = import->options->name;
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: has no log that wattle knows%s%s", path,
                     pattern ? " and that matches --name " : "", pattern ? pattern : "");
        if (paths.count > 0 && import->unmatched == paths.count) {
            wt_error_set_remedy(error, "no name there matches, such as %s;\n" WT_PATTERN_RULES,
                                wt_one_line(wt_keys_get(&paths, 0)).text);
        } else if (paths.count > 0) {
            wt_error_set_remedy(error, "to see why, import one by itself, such as %s",
                                wt_one_line(wt_keys_get(&paths, 0)).text);
        }
        ok = false;
    }
    wt_keys_free(&paths);
    return ok;
}

static bool import_all(wt_import *import, const char *const *paths, size_t count,
                       wattle_error *error) {
    bool ok = wt_keys_add(&import->labels, "file", 4) != WT_NO_KEY || wt_no_memory(error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = import_path(import, paths[i], error);
    }
    if (ok && import->informative == 0) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s",
                     import->lack.status ? import->lack.message : "there is no log to read");
        return wt_remedy(error, "%s", import->lack.remedy);
    }
    return ok && wt_join(import->report, &import->labels, import->options, error);
}

wattle_report *wattle_import(const char *const *paths, size_t count,
                             const wattle_import_options *options, wattle_error *error) {
    static const wattle_import_options defaults = {0};
    wt_import import = {.options = options ? options : &defaults,
                        .report = wt_report_new(error),
                        .details = wt_report_new(error)};
    wt_keys nodes = {0};
    /* In Turkish, "I" is not the capital of "i". */
    locale_t locale = wt_enter_c_locale();
    bool ok = import.report && import.details && check_options(&import, error) &&
              (import.format || wt_job_find(paths, count, &nodes, error)) &&
              (nodes.count > 0 ? wt_job_import(&nodes, import.options, import.report, error)
                               : import_all(&import, paths, count, error));
    if (ok && nodes.count == 0) {
        wt_import_describe(&import);
        wt_report_append(import.report, import.details);
    } else {
        wattle_report_free(import.details);
    }
    wt_keys_free(&nodes);
    wt_keys_free(&import.logs);
    wt_keys_free(&import.sources);
    wt_keys_free(&import.labels);
    wt_keys_free(&import.messages);
    free(import.notices);
    wattle_reading_free(import.first);
    wt_text_free(&import.trimming);
    wt_leave_c_locale(locale);
    return import.report ? wt_report_finish(import.report, ok, error) : NULL;
}
