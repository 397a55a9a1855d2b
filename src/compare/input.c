#include "compare/input.h"

#include "base/array.h"
#include "base/nearest.h"
#include "compare/input_reshape.h"
#include "table/column.h"

#include <string.h>

static void adopt(wt_source *source, wattle_table *reshaped) {
    wattle_table_free(source->reshaped);
    source->table = source->reshaped = reshaped;
}

static bool open_source(wt_source *source, const wattle_compare_options *options,
                        wattle_report *report, wattle_error *error) {
    if (options->columns) {
        adopt(source, wt_reshape_named(source->table, options->columns, error));
    }
    wattle_table *multiplied = NULL;
    if (!source->table || !wt_table_check_header(source->table, error) ||
        !wt_reshape_power(source->table, &multiplied, error)) {
        return false;
    }
    if (multiplied) {
        adopt(source, multiplied);
        wt_report_warn(report, "there is no column of energy, so energy_j is power times time");
    }
    return wt_source_find_names(source, options, report, error) &&
           (source->table->row_count > 0 ||
            wt_bad_input(error, "%s: has no runs", wt_table_name(source->table)));
}

static bool open_wide(wt_source *source, wattle_error *error) {
    wattle_table *lengthened = NULL;
    wt_name_columns *problem = &source->problem;
    if (!wt_reshape_wide(source->table, problem->columns, problem->count, &lengthened, error)) {
        return false;
    }
    if (!lengthened) {
        wt_column none;
        wattle_error absent = {0};
        (void)wt_column_require(source->table, "tool", &none, &absent);
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "%s: there is no column \"tool\", nor one for each tool",
                     wt_table_name(source->table));
        return wt_remedy(error, "name it with --group COLUMN (or A,B), or give a file a tool\n%s",
                         absent.remedy);
    }
    adopt(source, lengthened);
    problem->count += problem->count == 0;
    for (size_t i = 0; i < problem->count; i++) {
        problem->columns[i] = i;
    }
    source->tool = (wt_name_columns){{wt_table_column(lengthened, "tool")}, 1};
    return true;
}

/* Whether the tools that the tables name cannot be what is to be compared: they are one tool,
 * before and after, or one table twice. */
static bool differ_by_file_alone(const wt_source *sources, size_t count) {
    wt_text first = {0};
    wt_text name = {0};
    bool one_tool = true;
    bool one_table = true;
    for (const wt_source *s = sources; s < sources + count; s++) {
        wt_source_name(s, &s->tool, 0, s == sources ? &first : &name);
        one_tool = one_tool && wt_source_distinct_names(s, &s->tool) == 1 &&
                   (s == sources || strcmp(wt_text_string(&first), wt_text_string(&name)) == 0);
        const wt_text *a = &s->table->text;
        const wt_text *b = &sources->table->text;
        one_table = one_table && a->length == b->length &&
                    memcmp(wt_text_string(a), wt_text_string(b), a->length) == 0;
    }
    wt_text_free(&first);
    wt_text_free(&name);
    return one_tool || one_table;
}

/* The file's name without folder or extensions; else its path; else with its number too. */
static void label_sources(wt_source *sources, size_t count) {
    bool distinct = false;
    for (int style = 0; style < 3 && !distinct; style++) {
        wt_keys labels = {0};
        for (size_t i = 0; i < count; i++) {
            char *label = sources[i].label;
            const char *path = wt_table_name(sources[i].table);
            const char *slash = strrchr(path, '/');
            snprintf(label, sizeof sources->label - 24, "%s",
                     slash && style != 1 ? slash + 1 : path);
            for (char *dot = strrchr(label, '.'); style != 1 && dot && dot > label;) {
                bool zipped = strcmp(dot, ".gz") == 0;
                *dot = '\0';
                dot = zipped ? strrchr(label, '.') : NULL;
            }
            if (style == 2) {
                snprintf(label + strlen(label), 24, " #%zu", i + 1);
            }
            wt_keys_add(&labels, label, strlen(label));
        }
        distinct = labels.count == count;
        wt_keys_free(&labels);
    }
}

/* The file is the tool, so what its own rows call tools is part of the problem. */
static void group_by_file(wt_source *source) {
    wt_name_columns tool = source->tool.count > 0 ? source->tool : wt_source_usual_tool(source);
    bool several = tool.count > 0 && wt_source_distinct_names(source, &tool) > 1;
    for (size_t i = 0; several && i < tool.count && source->problem.count <= WT_MOST_KEY_COLUMNS;
         i++) {
        source->problem.columns[source->problem.count++] = tool.columns[i];
    }
    source->tool.count = 0;
}

bool wt_sources_open(const wattle_table *const *tables, size_t count,
                     const wattle_compare_options *options, wt_source *sources,
                     wattle_report *report, wattle_error *error) {
    for (size_t i = 0; i < count; i++) {
        sources[i].table = tables[i];
        if (!open_source(&sources[i], options, report, error)) {
            return false;
        }
    }
    if (count == 1) {
        return sources->tool.count > 0 || open_wide(sources, error);
    }
    label_sources(sources, count);
    bool by_file = differ_by_file_alone(sources, count);
    for (size_t i = 0; i < count; i++) {
        if (by_file || sources[i].tool.count == 0) {
            group_by_file(&sources[i]);
        }
    }
    return true;
}
