/* Building a report. A verb says what it found in three ways: blocks for people, keys for JSON and
 * rows for CSV. It never decides how any of them is laid out.
 *
 * Running out of memory is remembered, not returned: wt_report_finish reports it once. */
#ifndef WT_REPORT_REPORT_H
#define WT_REPORT_REPORT_H

#include "table/json.h"

#include <wattle/report.h>

typedef enum {
    WT_BLOCK_ANSWER,   /* the finding, in a sentence */
    WT_BLOCK_SENTENCE, /* continues the paragraph above it, on a new line */
    WT_BLOCK_HEADING,
    WT_BLOCK_NOTE,     /* starts a paragraph */
    WT_BLOCK_VERBATIM, /* lines to copy, such as a command: never wrapped */
    WT_BLOCK_METHOD,   /* a paragraph of "How this was made", which ends a page but not the text */
    WT_BLOCK_FACT,     /* of wt_report_fact */
    WT_BLOCK_GRID,     /* a table for people */
    WT_BLOCK_PLOT      /* of wt_report_plot, in plot.h */
} wt_block_kind;

typedef struct wt_plot wt_plot;

typedef struct {
    wt_block_kind kind;
    wt_text text;      /* for a grid, its cells in reading order, each ending in a NUL */
    size_t columns;    /* of a grid, whose first row is its header */
    size_t cell_count; /* likewise */
    size_t faint_from; /* the first row that a page sets back, with those after it; 0 for none */
    wt_plot *plot;
    bool pages_only;
} wt_block;

struct wattle_report {
    wt_text title;
    wt_block *blocks;
    size_t block_count, block_capacity;
    wt_keys warnings;     /* each a message, a NUL and a remedy */
    json_t *document;     /* the JSON, but for "format", the rows and "warnings" */
    wattle_table *rows;   /* the CSV; verbs fill it directly, or replace it */
    const char *rows_key; /* a literal; if set, the JSON starts with the rows under this key */
    json_t *row_extras;   /* NULL, or for each row an object of keys that only the JSON has */
    int exit_status;      /* what the command should exit with: 0, or WATTLE_EXIT_REGRESSION */
    bool pages_only;      /* while set, new blocks are for HTML and Markdown but not the text */
    bool failed;
};

wattle_report *wt_report_new(wattle_error *error);
/* Returns the report if `ok` and nothing was lost; otherwise frees it and returns NULL. */
wattle_report *wt_report_finish(wattle_report *report, bool ok, wattle_error *error);

/* Moves the blocks and warnings of `other` to the end of `report`, with its exit status and those
 * of its JSON keys that `report` lacks, but not its rows. Frees `other`, which may be NULL. */
void wt_report_append(wattle_report *report, wattle_report *other);

/* What a page is about, in a few words: "Energy of zstd against gzip". The text has no title. */
void wt_report_title(wattle_report *report, const char *format, ...) WT_PRINTF(2, 3);
/* A line of the list that goes with the WT_BLOCK_METHOD paragraphs: "Sensors", "powercap". */
void wt_report_fact(wattle_report *report, const char *name, const char *format, ...)
    WT_PRINTF(3, 4);
/* An empty block; NULL when out of memory. */
wt_block *wt_report_add_block(wattle_report *report, wt_block_kind kind);
void wt_report_say(wattle_report *report, wt_block_kind kind, const char *format, ...)
    WT_PRINTF(3, 4);
/* Starts a grid; `headers` are separated by '|'. */
void wt_report_grid(wattle_report *report, const char *headers);
/* Starts a grid whose headers are its first `columns` cells. */
void wt_report_bare_grid(wattle_report *report, size_t columns);
/* Adds the next cell, in reading order, to the grid just started. */
void wt_report_cell(wattle_report *report, const char *format, ...) WT_PRINTF(2, 3);
/* The rows still to come in that grid matter less: a page sets them apart. Their cells must say
 * why, since the other forms do not. */
void wt_report_faint_rows(wattle_report *report);
/* The same warning twice is kept once. */
void wt_report_warn(wattle_report *report, const char *format, ...) WT_PRINTF(2, 3);
/* A warning, and lines that say what to do about it. */
void wt_report_advise(wattle_report *report, const char *warning, const char *remedy);

/* These take over `value`, which may be the NULL of a failed constructor, and return it. */
json_t *wt_report_set(wattle_report *report, json_t *object, const char *key, json_t *value);
json_t *wt_report_push(wattle_report *report, json_t *array, json_t *value);

/* The writers. False when out of memory. */
bool wt_report_write_text(const wattle_report *report, FILE *stream);
bool wt_report_write_json(const wattle_report *report, FILE *stream);
bool wt_report_write_html(const wattle_report *report, FILE *stream);
bool wt_report_write_markdown(const wattle_report *report, FILE *stream);

#endif
