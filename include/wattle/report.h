/* What a verb found: one result that can be written for people, as JSON or as CSV. */
#ifndef WATTLE_REPORT_H
#define WATTLE_REPORT_H

#include <stdio.h>
#include <wattle/table.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wattle_report wattle_report;

typedef enum { WATTLE_FORMAT_TEXT, WATTLE_FORMAT_JSON, WATTLE_FORMAT_CSV } wattle_format;

void wattle_report_free(wattle_report *report);

/* Errors of the stream itself are left on it, for the caller's ferror or fclose. */
bool wattle_report_write(const wattle_report *report, wattle_format format, FILE *stream,
                         wattle_error *error);
/* Writes the file whole or not at all; "-" is standard output. */
bool wattle_report_save(const wattle_report *report, wattle_format format, const char *path,
                        wattle_error *error);

/* The rows that CSV holds. They belong to the report. */
const wattle_table *wattle_report_table(const wattle_report *report);

/* Warnings are in the JSON, but in neither the text nor the CSV: show them beside those. */
size_t wattle_report_warning_count(const wattle_report *report);
/* NULL past the last. It belongs to the report. */
const char *wattle_report_warning(const wattle_report *report, size_t index);
/* Lines that say what to do about that warning; "" if there are none. */
const char *wattle_report_remedy(const wattle_report *report, size_t index);

#ifdef __cplusplus
}
#endif

#endif
