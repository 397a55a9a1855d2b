/* An import under way: the runs so far, and what is to be said of them. */
#ifndef WT_LOGS_IMPORT_H
#define WT_LOGS_IMPORT_H

#include "logs/formats.h"
#include "logs/window.h"

/* A warning that several logs may share, and is then given once. */
typedef struct {
    size_t first_log, last_log, logs;
} wt_import_notice;

typedef struct {
    const wattle_import_options *options;
    const wt_log_format *format; /* NULL unless the user named one */
    wattle_report *report;
    wattle_report *details; /* the plots, which come last although they are made first */
    size_t plots;
    wt_keys logs, sources, labels; /* the names of each */
    wt_keys messages;              /* each a warning, a NUL and a remedy */
    wt_import_notice *notices;     /* for each of those */
    size_t notice_capacity;
    wattle_reading *first; /* run */
    wt_text trimming;      /* what was left out of that, in a sentence */
    size_t informative;    /* runs that have any domain's energy */
    size_t measured;       /* runs that have a total */
    wattle_error lack;     /* why the first log that gave none did not */
    size_t unmatched;      /* files of the folder under way that --name does not match */
} wt_import;

/* import_log.c. Adds a log's runs. One that `is_listed` in a folder may prove to be no log. */
bool wt_import_log(wt_import *import, const char *path, bool is_listed, wattle_error *error);

/* import_run.c. Adds the run that `log` has just ended. */
bool wt_import_run(wt_import *import, wt_log *log, const wattle_table *labels,
                   const wt_log_window *window, wattle_error *error);

/* import_text.c. A warning about the latest log. */
void wt_import_warn(wt_import *import, const char *message, const char *remedy);
void wt_import_describe(wt_import *import);

#endif
