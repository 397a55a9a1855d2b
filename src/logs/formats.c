#include "logs/formats.h"

#include "base/array.h"
#include "base/nearest.h"

#include <string.h>

static const wt_log_format *const formats[] = {
    &wt_format_nvidia_smi, &wt_format_nvidia_report, &wt_format_dmon,     &wt_format_dcgmi,
    &wt_format_perf,       &wt_format_turbostat,     &wt_format_likwid,   &wt_format_energibridge,
    &wt_format_codecarbon, &wt_format_powerjoular,   &wt_format_rocm_smi, &wt_format_tegrastats,
    &wt_format_sacct,      &wt_format_ptdaemon,      &wt_format_table,    &wt_format_headless,
};

/* A generic table's header is below a title or some settings at most. */
enum { GENERIC_LINES = 200 };

const char *wattle_import_format(size_t index) {
    return index < WT_COUNT(formats) ? formats[index]->name : NULL;
}

const wt_log_format *wt_format_named(const char *name, wattle_error *error) {
    const char *names[WT_COUNT(formats)];
    for (size_t i = 0; i < WT_COUNT(formats); i++) {
        names[i] = formats[i]->name;
    }
    size_t index = 0;
    return wt_choose("format", name, names, WT_COUNT(names), &index, error) ? formats[index] : NULL;
}

static const wt_log_format *tool_of(const char *line) {
    for (size_t i = 0; i < WT_COUNT(formats); i++) {
        if (!formats[i]->is_generic && formats[i]->recognises(line)) {
            return formats[i];
        }
    }
    return NULL;
}

static const wt_log_format *generic_format(const wt_lines *lines) {
    wt_peek peek = {.lines = lines};
    size_t count = 0;
    size_t numeric = 0;
    size_t headless = 0;
    bool has_header = false;
    for (const char *line; count < GENERIC_LINES && (line = wt_peek_next(&peek));) {
        if (!has_header && wt_format_table.recognises(line)) {
            has_header = true;
            count = numeric = 0;
        } else if (line[strspn(line, " \t,;")]) {
            count++;
            numeric += strpbrk(line, "0123456789") != NULL;
            headless += !has_header && wt_format_headless.recognises(line);
        }
    }
    wt_text_free(&peek.line);
    if (has_header) {
        return 2 * numeric >= count ? &wt_format_table : NULL;
    }
    return 2 * headless > count ? &wt_format_headless : NULL;
}

const wt_log_format *wt_format_recognise(wt_lines *lines, const char *columns) {
    if (columns) {
        const wt_log_format *format = tool_of(columns);
        return format ? format : &wt_format_table;
    }
    const wt_log_format *format = NULL;
    for (size_t count = 1; !format && count > 0;) {
        wt_peek peek = {.lines = lines};
        count = 0;
        for (const char *line; !format && (line = wt_peek_next(&peek)); count++) {
            format = tool_of(line);
        }
        wt_text_free(&peek.line);
        if (!format && lines->number == 0) {
            format = generic_format(lines);
        }
        for (size_t i = 0; !format && (i == 0 || i < count); i++) {
            count = wt_lines_next(lines) ? count + (count == 0) : 0;
        }
    }
    return format;
}

bool wt_format_refuse(const wt_lines *lines, wattle_error *error) {
    if (lines->number == 0) {
        return wt_bad_input(error, "%s: is empty", lines->name);
    }
    wt_text names = {0};
    for (size_t i = 0; !formats[i]->is_generic; i++) {
        wt_text_printf(&names, "%s%s", i % 6 == 4 ? "\n" : " ", formats[i]->name);
        wt_text_append(&names, ",", 1);
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "%s: is not a log of power or energy that wattle knows",
                 lines->name);
    wt_error_set_remedy(error,
                        "it reads%s and any table of time and power;\n"
                        "for a table with other headings, pass --columns time_s,power_w",
                        wt_text_string(&names));
    wt_text_free(&names);
    return false;
}
