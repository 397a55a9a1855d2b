/* The tables of a comparison, each as a row a run, and where each names its problems and tools. */
#ifndef WT_COMPARE_INPUT_H
#define WT_COMPARE_INPUT_H

#include "report/report.h"

#include <wattle/compare.h>

enum { WT_MOST_KEY_COLUMNS = 8 };

/* Columns whose cells, joined, make a name. */
typedef struct {
    size_t columns[WT_MOST_KEY_COLUMNS + 1];
    size_t count;
} wt_name_columns;

typedef struct {
    const wattle_table *table;
    wattle_table *reshaped;  /* the table, if it is ours to free */
    wt_name_columns problem; /* none: every run is of one problem */
    wt_name_columns tool;    /* none: every run is of the tool `label` */
    char label[256];
} wt_source;

/* Fills in one zeroed source for each table. The caller frees what is reshaped either way. */
bool wt_sources_open(const wattle_table *const *tables, size_t count,
                     const wattle_compare_options *options, wt_source *sources,
                     wattle_report *report, wattle_error *error);

/* input_names.c: sets the source's `problem` and `tool`. */
bool wt_source_find_names(wt_source *source, const wattle_compare_options *options,
                          wattle_report *report, wattle_error *error);
/* The column that names its tools unless the user says otherwise; there may be none. */
wt_name_columns wt_source_usual_tool(const wt_source *source);
size_t wt_source_distinct_names(const wt_source *source, const wt_name_columns *columns);
/* Replaces `name` with that of a row; it is empty if all its cells are. */
void wt_source_name(const wt_source *source, const wt_name_columns *columns, size_t row,
                    wt_text *name);

#endif
