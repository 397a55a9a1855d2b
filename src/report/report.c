#include "report/report.h"

#include "base/array.h"
#include "report/plot_data.h"

#include <stdlib.h>
#include <string.h>

wattle_report *wt_report_new(wattle_error *error) {
    wattle_report *report = calloc(1, sizeof *report);
    if (!report) {
        (void)wt_no_memory(error);
        return NULL;
    }
    report->document = json_object();
    report->rows = wattle_table_new();
    return wt_report_finish(report, true, error);
}

wattle_report *wt_report_finish(wattle_report *report, bool ok, wattle_error *error) {
    if (!report) {
        return NULL;
    }
    bool lost = report->failed || !report->document || !report->rows || report->rows->failed;
    for (size_t i = 0; i < report->block_count; i++) {
        lost |= report->blocks[i].plot && report->blocks[i].plot->failed;
    }
    if (ok && (!lost || wt_no_memory(error))) {
        return report;
    }
    wattle_report_free(report);
    return NULL;
}

void wattle_report_free(wattle_report *report) {
    if (!report) {
        return;
    }
    for (size_t i = 0; i < report->block_count; i++) {
        wt_text_free(&report->blocks[i].text);
        wt_plot_free(report->blocks[i].plot);
    }
    wt_text_free(&report->title);
    free(report->blocks);
    wt_keys_free(&report->warnings);
    json_decref(report->document);
    json_decref(report->row_extras);
    wattle_table_free(report->rows);
    free(report);
}

wt_block *wt_report_add_block(wattle_report *report, wt_block_kind kind) {
    report->failed = report->failed ||
                     !WT_RESERVE(report->blocks, report->block_capacity, report->block_count + 1);
    if (report->failed) {
        return NULL;
    }
    wt_block *block = &report->blocks[report->block_count++];
    block->kind = kind;
    block->pages_only = report->pages_only;
    return block;
}

void wt_report_append(wattle_report *report, wattle_report *other) {
    if (!other) {
        return;
    }
    for (size_t i = 0; i < other->block_count; i++) {
        wt_block *block = wt_report_add_block(report, other->blocks[i].kind);
        if (block) {
            *block = other->blocks[i];
            block->pages_only |= report->pages_only;
            other->blocks[i] = (wt_block){0};
        }
    }
    for (size_t i = 0; i < other->warnings.count; i++) {
        wt_report_advise(report, wattle_report_warning(other, i), wattle_report_remedy(other, i));
    }
    report->failed |=
        other->failed || json_object_update_missing(report->document, other->document) != 0;
    if (report->exit_status == 0) {
        report->exit_status = other->exit_status;
    }
    wattle_report_free(other);
}

void wt_report_title(wattle_report *report, const char *format, ...) {
    wt_text_free(&report->title);
    va_list args;
    va_start(args, format);
    wt_text_vprintf(&report->title, format, args);
    va_end(args);
    report->failed |= report->title.failed;
}

void wt_report_fact(wattle_report *report, const char *name, const char *format, ...) {
    wt_block *block = wt_report_add_block(report, WT_BLOCK_FACT);
    if (block) {
        wt_text_append(&block->text, name, strlen(name) + 1);
        va_list args;
        va_start(args, format);
        wt_text_vprintf(&block->text, format, args);
        va_end(args);
        report->failed |= block->text.failed;
    }
}

void wt_report_say(wattle_report *report, wt_block_kind kind, const char *format, ...) {
    wt_block *block = wt_report_add_block(report, kind);
    if (block) {
        va_list args;
        va_start(args, format);
        wt_text_vprintf(&block->text, format, args);
        va_end(args);
        report->failed |= block->text.failed;
    }
}

void wt_report_bare_grid(wattle_report *report, size_t columns) {
    wt_block *block = wt_report_add_block(report, WT_BLOCK_GRID);
    if (block) {
        block->columns = columns;
    }
}

void wt_report_grid(wattle_report *report, const char *headers) {
    size_t columns = 1;
    for (const char *c = headers; *c; c++) {
        columns += *c == '|';
    }
    wt_report_bare_grid(report, columns);
    for (size_t i = 0; i < columns; i++) {
        size_t length = strcspn(headers, "|");
        wt_report_cell(report, "%.*s", (int)length, headers);
        headers += length + 1;
    }
}

void wt_report_cell(wattle_report *report, const char *format, ...) {
    if (report->failed) {
        return;
    }
    wt_block *grid = &report->blocks[report->block_count - 1];
    va_list args;
    va_start(args, format);
    wt_text_vprintf(&grid->text, format, args);
    va_end(args);
    wt_text_append(&grid->text, "", 1);
    grid->cell_count++;
    report->failed |= grid->text.failed;
}

void wt_report_faint_rows(wattle_report *report) {
    wt_block *grid = report->failed ? NULL : &report->blocks[report->block_count - 1];
    if (grid && grid->faint_from == 0) {
        grid->faint_from = grid->cell_count / grid->columns;
    }
}

void wt_report_warn(wattle_report *report, const char *format, ...) {
    wt_text text = {0};
    va_list args;
    va_start(args, format);
    wt_text_vprintf(&text, format, args);
    va_end(args);
    report->failed |= text.failed;
    wt_report_advise(report, wt_text_string(&text), "");
    wt_text_free(&text);
}

void wt_report_advise(wattle_report *report, const char *warning, const char *remedy) {
    wt_text both = {0};
    wt_text_append(&both, warning, strlen(warning) + 1);
    wt_text_append(&both, remedy, strlen(remedy));
    report->failed |=
        both.failed || wt_keys_add(&report->warnings, both.data, both.length) == WT_NO_KEY;
    wt_text_free(&both);
}

json_t *wt_report_set(wattle_report *report, json_t *object, const char *key, json_t *value) {
    bool ok = json_object_set_new(object, key, value) == 0;
    report->failed |= !ok;
    return ok ? value : NULL;
}

json_t *wt_report_push(wattle_report *report, json_t *array, json_t *value) {
    bool ok = json_array_append_new(array, value) == 0;
    report->failed |= !ok;
    return ok ? value : NULL;
}

const wattle_table *wattle_report_table(const wattle_report *report) {
    return report->rows;
}

int wattle_report_exit_status(const wattle_report *report) {
    return report->exit_status;
}

size_t wattle_report_warning_count(const wattle_report *report) {
    return report->warnings.count;
}

const char *wattle_report_warning(const wattle_report *report, size_t index) {
    return index < report->warnings.count ? wt_keys_get(&report->warnings, index) : NULL;
}

const char *wattle_report_remedy(const wattle_report *report, size_t index) {
    const char *warning = wattle_report_warning(report, index);
    return warning ? warning + strlen(warning) + 1 : NULL;
}
