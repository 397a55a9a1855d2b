/* A report as JSON. The rows are streamed, so a large table is never held twice. */
#include "report/report.h"

static bool write_key(const char *key, FILE *stream) {
    json_t *string = wt_json_text(key);
    if (!string) {
        return false;
    }
    fputs(",\n  ", stream);
    wt_json_write(string, 0, stream);
    fputs(": ", stream);
    json_decref(string);
    return true;
}

/* One key to a line, and one element of an array to a line: short enough to read, easy to grep. */
static bool write_member(const char *key, const json_t *value, FILE *stream) {
    bool ok = write_key(key, stream);
    size_t count = json_array_size(value);
    if (count == 0) {
        wt_json_write(value, 0, stream);
        return ok;
    }
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ",\n    " : "[\n    ", stream);
        wt_json_write(json_array_get(value, i), 0, stream);
    }
    fputs("\n  ]", stream);
    return ok;
}

static bool write_warnings(const wattle_report *report, FILE *stream) {
    json_t *warnings = json_array();
    bool ok = warnings != NULL;
    for (size_t i = 0; ok && i < report->warnings.count; i++) {
        ok = json_array_append_new(warnings, wt_json_text(wattle_report_warning(report, i))) == 0;
    }
    ok = ok && write_member("warnings", warnings, stream);
    json_decref(warnings);
    return ok;
}

bool wt_report_write_json(const wattle_report *report, FILE *stream) {
    fputs("{\n  \"format\": 1", stream);
    bool ok = true;
    if (report->rows_key) {
        ok = write_key(report->rows_key, stream) &&
             wt_json_write_table(report->rows, report->row_extras, stream);
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(report->document, key, value) {
        ok = ok && write_member(key, value, stream);
    }
    ok = ok && write_warnings(report, stream);
    fputs("\n}\n", stream);
    return ok;
}
