#include "predict/listing_rows.h"

#include <string.h>

static const char *short_cell(const wt_listing *l, size_t row, size_t column) {
    const char *text = wattle_table_text(l->report->rows, row, column);
    const char *slash = strrchr(text, '/');
    return slash && slash[1] && strcmp(slash + 1, "config.json") != 0 ? slash + 1 : text;
}

const char *wt_listing_cell(const wt_listing *l, size_t input, size_t row) {
    return short_cell(l, row, l->varying[input].index);
}

void wt_listing_find_varying(wt_listing *l) {
    const wattle_table *rows = l->report->rows;
    for (wt_input input = 0; input < WT_INPUT_COUNT; input++) {
        wt_column *c = &l->varying[l->varying_count];
        bool varies = false;
        bool present =
            wt_column_find(rows, wt_input_columns[input], c, NULL) && c->index != WT_NO_COLUMN;
        for (size_t row = 1; present && !varies && row < l->count; row++) {
            varies = strcmp(wattle_table_text(rows, row, c->index),
                            wattle_table_text(rows, 0, c->index)) != 0;
        }
        l->names[l->varying_count] = wt_input_columns[input];
        l->varying_count += varies;
        l->shared[input] = present && !varies ? c->index : WT_NO_COLUMN;
    }
    l->each = l->entries[0].each;
    for (size_t i = 0; l->each && i < l->count; i++) {
        l->each = l->entries[i].each && strcmp(l->entries[i].each, l->each) == 0 ? l->each : NULL;
    }
}

/* A number means nothing without its input's name. */
static void add_to_name(wt_text *name, const char *input, const char *text) {
    double number = 0;
    bool is_number = wt_number_parse(text, &number);
    wt_text_printf(name, "%s%s%s%s", name->length && *text ? ", " : "", is_number ? input : "",
                   is_number ? " " : "", text);
}

void wt_listing_name_row(const wt_listing *l, size_t row, wt_text *name) {
    name->length = 0;
    for (size_t i = 0; i < l->varying_count; i++) {
        add_to_name(name, l->names[i], wt_listing_cell(l, i, row));
    }
}

void wt_listing_name_shared(const wt_listing *l, wt_text *name) {
    for (int subjects = 1; subjects >= 0; subjects--) { /* what is predicted comes first */
        for (wt_input i = 0; i < WT_INPUT_COUNT; i++) {
            bool is_subject = i == WT_IN_MODEL || i == WT_IN_WORKLOAD || i == WT_IN_KERNEL;
            if (is_subject == subjects && l->shared[i] != WT_NO_COLUMN) {
                add_to_name(name, wattle_table_column_name(l->report->rows, l->shared[i]),
                            short_cell(l, 0, l->shared[i]));
            }
        }
    }
}

const char *wt_listing_gpu(const wt_listing *l, size_t row) {
    return l->varying_count > 0 && l->names[0] == wt_input_columns[WT_IN_GPU]
               ? wt_listing_cell(l, 0, row)
               : "";
}
