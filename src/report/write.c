#include "base/output.h"
#include "report/report.h"
#include "table/csv.h"

#include <stdlib.h>

bool wattle_report_write(const wattle_report *report, wattle_format format, FILE *stream,
                         wattle_error *error) {
    switch (format) {
    case WATTLE_FORMAT_TEXT:
        return wt_report_write_text(report, stream) || wt_no_memory(error);
    case WATTLE_FORMAT_JSON:
        return wt_report_write_json(report, stream) || wt_no_memory(error);
    case WATTLE_FORMAT_CSV:
        wt_csv_write(report->rows, stream);
        return true;
    case WATTLE_FORMAT_HTML:
        return wt_report_write_html(report, stream) || wt_no_memory(error);
    case WATTLE_FORMAT_MARKDOWN:
        return wt_report_write_markdown(report, stream) || wt_no_memory(error);
    }
    return wt_bad_input(error, "unknown report format %d", (int)format);
}

typedef struct {
    const wattle_report *report;
    wattle_format format;
} saving;

static bool write_saved(const void *subject, FILE *stream, wattle_error *error) {
    const saving *s = subject;
    return wattle_report_write(s->report, s->format, stream, error);
}

bool wattle_report_save(const wattle_report *report, wattle_format format, const char *path,
                        wattle_error *error) {
    return wt_output_save(path, write_saved, &(saving){report, format}, error);
}

char *wattle_report_string(const wattle_report *report, wattle_format format, wattle_error *error) {
    return wt_output_string(write_saved, &(saving){report, format}, error);
}

void wattle_string_free(char *text) {
    free(text);
}
