/* One log's runs: a survey for the window if one is asked for, then the reading itself. */
#include "logs/import.h"

#include "base/array.h"
#include "base/one_line.h"
#include "logs/paths.h"

#include <stdlib.h>

enum { MOST_PLOTS = 24 };

typedef struct {
    wt_import *import;
    wattle_table *labels;   /* the user's, and those of the log's name */
    wt_log_window *windows; /* one for each run, if there was a survey */
    size_t window_count, window_capacity;
    size_t timeless; /* readings, of channels that span no time */
} reading_of_log;

static void begin_run(wt_log *log) {
    const reading_of_log *self = log->context;
    wt_import *import = self->import;
    wt_log_free(log);
    wt_log_begin_run(log);
    if (!log->surveying && log->runs < self->window_count) {
        log->rules.from_s = self->windows[log->runs].kept.from_s;
        log->rules.to_s = self->windows[log->runs].kept.to_s;
    }
    bool plots = import->options->plots && !log->surveying && import->plots < MOST_PLOTS;
    log->plot_owner = plots ? import->details : NULL;
}

static bool plan_run(wt_log *log, wattle_error *error) {
    reading_of_log *self = log->context;
    bool ok = WT_RESERVE(self->windows, self->window_capacity, self->window_count + 1)
                  ? wt_window_plan(log, &self->windows[self->window_count++], error)
                  : wt_no_memory(error);
    begin_run(log);
    return ok;
}

static bool record_run(wt_log *log, wattle_error *error) {
    static const wt_log_window everything = {.whole = {1, 0}};
    reading_of_log *self = log->context;
    wt_import *import = self->import;
    const wt_log_window *window =
        log->runs <= self->window_count ? &self->windows[log->runs - 1] : &everything;
    if (!wt_import_run(import, log, self->labels, window, error)) {
        return false;
    }
    for (size_t i = 0; i < log->names.count; i++) {
        size_t readings = log->channels[i]->power.readings + log->channels[i]->counter.readings;
        bool has_span =
            log->channels[i]->power.steps.amount + log->channels[i]->counter.steps.amount > 0;
        self->timeless += has_span ? 0 : readings;
    }
    begin_run(log);
    return true;
}

static void explain_lack(const reading_of_log *self, const wt_log *log, wattle_error *lack) {
    const char *name = log->lines->name;
    if (self->timeless > 0) {
        wt_error_set(lack, WATTLE_BAD_INPUT, "%s: the readings of this %s log span no time", name,
                     log->source);
        wt_error_set_remedy(lack, "pass the time that each stands for, such as --interval 1s");
    } else if (log->runs == 0 && log->skipped > 0) {
        wt_error_set(lack, WATTLE_BAD_INPUT, "%s:%zu: no row of this %s log can be read", name,
                     log->first_skipped, log->source);
        wt_error_set_remedy(lack, "check that each has a time, a number and as many cells as the "
                                  "header;\n--columns replaces the header");
    } else {
        wt_error_set(lack, WATTLE_BAD_INPUT, "%s: this %s log has no reading of power or energy%s",
                     name, log->source, log->runs ? ", or none but 0" : "");
        wt_error_set_remedy(lack, "check that the tool ran, and could read that machine's sensors");
    }
}

/* Returns the format, or NULL with `error` set. */
static const wt_log_format *choose_format(const wt_import *import, wt_lines *lines,
                                          wattle_error *error) {
    const wt_log_format *format =
        import->format ? import->format : wt_format_recognise(lines, import->options->columns);
    if (!format && wt_lines_check(lines, error)) {
        wt_format_refuse(lines, error);
    }
    return format;
}

static bool read_pass(reading_of_log *self, const wt_log_format *format, wt_lines *lines,
                      bool surveying, wattle_error *error) {
    wt_import *import = self->import;
    wt_log log = {.lines = lines,
                  .options = import->options,
                  .source = format->name,
                  .clock.expected_step_s = import->options->interval_s,
                  .deliver = surveying ? plan_run : record_run,
                  .context = self,
                  .surveying = surveying};
    size_t informative = import->informative;
    begin_run(&log);
    bool ok = format->read(&log, error) && (!log.cells.failed || wt_no_memory(error));
    free(log.cells.items);
    ok = wt_lines_check(lines, error) && ok && wt_log_end_run(&log, error);
    if (ok && !surveying && import->informative == informative) {
        wattle_error lack = {0};
        explain_lack(self, &log, &lack);
        wt_import_warn(import, "gives no energy", lack.remedy);
        import->lack = import->lack.status == WATTLE_OK ? lack : import->lack;
    } else if (ok && !surveying && log.skipped > 0) { /* after the last run */
        wt_log_doubt_lines(&log, &log.warnings);
        wt_import_warn(import, wt_text_string(&log.warnings.items[log.warnings.count - 1].message),
                       "");
    }
    wt_log_free(&log);
    return ok;
}

/* In a folder, a file that is no log is left out, and so is a table that only looked like one. */
static bool leave_out(wt_import *import, const wt_log_format *format, const wattle_error *cause) {
    if (cause->status != WATTLE_BAD_INPUT || (format && !format->is_generic)) {
        return false;
    }
    if (!format) {
        wt_import_warn(import, "is no log that wattle knows, and is left out", "");
        return true;
    }
    wt_text why = {0};
    wt_text_printf(&why, "%s\n%s", wt_one_line(cause->message).text, cause->remedy);
    wt_import_warn(import, "cannot be read as a log, and is left out", wt_text_string(&why));
    wt_text_free(&why);
    import->lack = import->lack.status == WATTLE_OK ? *cause : import->lack;
    return true;
}

static bool read_log(reading_of_log *self, const char *path, bool is_listed, wattle_error *error) {
    wt_import *import = self->import;
    bool twice = wt_window_is_asked(import->options);
    wt_lines lines = {0};
    wattle_error cause = {0};
    const wt_log_format *format =
        wt_lines_open(&lines, path, twice, &cause) ? choose_format(import, &lines, &cause) : NULL;
    bool ok = format != NULL;
    if (ok && twice) {
        ok = read_pass(self, format, &lines, true, &cause) && wt_lines_rewind(&lines, &cause) &&
             choose_format(import, &lines, &cause);
    }
    ok = (ok && read_pass(self, format, &lines, false, &cause)) ||
         (is_listed && lines.source && leave_out(import, format, &cause));
    if (!ok && error) {
        *error = cause;
    }
    wt_lines_close(&lines);
    return ok;
}

bool wt_import_log(wt_import *import, const char *path, bool is_listed, wattle_error *error) {
    const wattle_import_options *options = import->options;
    reading_of_log self = {.import = import,
                           .labels = options->labels ? wt_table_copy(options->labels)
                                                     : wattle_table_new()};
    bool ok = self.labels || wt_no_memory(error);
    if (ok && options->name && !wt_pattern_match(options->name, path, self.labels)) {
        if (is_listed) {
            import->unmatched++;
            wt_import_warn(import, "does not match --name, and is left out", "");
        } else {
            wt_error_set(error, WATTLE_BAD_INPUT, "%s: does not match --name %s", path,
                         options->name);
            ok = wt_remedy(error, WT_PATTERN_RULES);
        }
    } else if (ok) {
        ok = read_log(&self, path, is_listed, error);
    }
    for (size_t i = 0; i < self.window_count; i++) {
        wt_keys_free(&self.windows[i].unused);
    }
    free(self.windows);
    wattle_table_free(self.labels);
    return ok;
}
