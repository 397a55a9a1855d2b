/* A report as JSON. The rows are streamed, so a large table is never held twice. */
#include "report/report.h"

/* One key to a line, and one element of an array to a line: short enough to read, easy to grep. */
static void write_member(const char *key, const json_t *value, FILE *stream) {
    fprintf(stream, ",\n  \"%s\": ", key);
    size_t count = json_array_size(value);
    if (count == 0) {
        wt_json_write(value, 0, stream);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ",\n    " : "[\n    ", stream);
        wt_json_write(json_array_get(value, i), 0, stream);
    }
    fputs("\n  ]", stream);
}

static bool write_warnings(const wattle_report *report, FILE *stream) {
    json_t *warnings = json_array();
    bool ok = warnings != NULL;
    for (size_t i = 0; ok && i < report->warnings.count; i++) {
        ok = json_array_append_new(warnings, wt_json_text(wattle_report_warning(report, i))) == 0;
    }
    write_member("warnings", warnings, stream);
    json_decref(warnings);
    return ok;
}

bool wt_report_write_json(const wattle_report *report, FILE *stream) {
    fputs("{\n  \"format\": 1", stream);
    bool ok = true;
    if (report->rows_key) {
        fprintf(stream, ",\n  \"%s\": ", report->rows_key);
        ok = wt_json_write_table(report->rows, report->row_extras, stream);
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(report->document, key, value) {
        write_member(key, value, stream);
    }
    ok = ok && write_warnings(report, stream);
    fputs("\n}\n", stream);
    return ok;
}
