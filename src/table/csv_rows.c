#include "table/csv_rows.h"

#include "table/encoding.h"
#include "table/input.h"
#include "table/table.h"

#include <csv.h>
#include <string.h>

typedef struct {
    wt_csv_visitor *visit;
    void *context;
    wt_text cells;
    wt_csv_row row;
    bool row_ended, stopped;
} splitter;

static void on_cell(void *text, size_t length, void *context) {
    splitter *s = context;
    if (s->row.count++ < WT_MAX_COLUMNS) {
        wt_text_append(&s->cells, text, length + 1); /* with libcsv's NUL */
    }
    if (length > 0) {
        s->row.filled++;
        s->row.extent = s->row.count;
    }
}

static void on_row(int terminator, void *context) {
    (void)terminator;
    splitter *s = context;
    s->row.cells = s->cells.data;
    s->row.length = s->cells.length;
    if (s->row.filled > 0 && !s->stopped) {
        s->stopped = s->cells.failed || !s->visit(&s->row, s->context);
    }
    s->cells.length = 0;
    s->row = (wt_csv_row){.line = s->row.line};
    s->row_ended = true;
}

static size_t line_length(const char *text) {
    size_t length = strcspn(text, "\r\n");
    return length + (text[length] == '\r' && text[length + 1] == '\n' ? 2 : text[length] != '\0');
}

/* libcsv is fed a line at a time, since it does not count them. It runs in its lenient mode, as
 * spreadsheets do, so that 5" disk is a cell; a quote that is never closed is still an error. */
static bool feed(struct csv_parser *parser, splitter *s, const char *text) {
    const char *row_start = text;
    for (size_t line = 1; *text && !s->stopped; line++) {
        text += s->row_ended ? wt_utf8_mark_length(text) : 0; /* where files were joined */
        size_t length = line_length(text);
        if (s->row_ended) {
            s->row.line = line;
            s->row.is_comment = text[0] == '#' && text[1] != (char)csv_get_delim(parser);
            s->row.starts_quoted = text[0] == '"';
            s->row_ended = false;
            row_start = text;
        } else if (text - row_start > (ptrdiff_t)WT_LONGEST_LINE_MIB * WT_MIB) {
            return true; /* as a quote that is never closed */
        }
        if (csv_parse(parser, text, length, on_cell, on_row, s) != length) {
            return false;
        }
        text += length;
    }
    return s->stopped || csv_parse(parser, "\n", 1, on_cell, on_row, s) == 1;
}

bool wt_csv_rows(const char *name, const char *text, char separator, wt_csv_visitor *visit,
                 void *context, wattle_error *error) {
    struct csv_parser parser;
    if (csv_init(&parser, CSV_REPALL_NL | CSV_APPEND_NULL) != 0) {
        return wt_no_memory(error);
    }
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, 1 << 16);
    splitter s = {.visit = visit, .context = context, .row_ended = true};
    bool ok = (feed(&parser, &s, text) && !s.cells.failed) || wt_no_memory(error);
    if (ok && !s.stopped && !s.row_ended) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "%s:%zu: a quoted cell is never closed, or is over %d MiB", name, s.row.line,
                     WT_LONGEST_LINE_MIB);
        ok = wt_remedy(error, "close the quote, and double any quote inside a cell");
    }
    csv_free(&parser);
    wt_text_free(&s.cells);
    return ok && !s.stopped;
}
