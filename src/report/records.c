#include <wattle/records.h>

#include "base/output.h"
#include "base/units.h"
#include "table/json.h"

#include <string.h>

wattle_table *wattle_table_from_json(const char *json, wattle_error *error) {
    wattle_table *table = wattle_table_new();
    wt_text text = {0};
    wt_text_append(&text, json, strlen(json));
    bool ok =
        ((table && !text.failed) || wt_no_memory(error)) && wt_json_to_table(table, &text, error);
    wt_text_free(&text);
    if (!ok) {
        wattle_table_free(table);
        return NULL;
    }
    return table;
}

static bool write_rows(const void *table, FILE *stream, wattle_error *error) {
    return wt_json_write_table(table, NULL, stream) || wt_no_memory(error);
}

char *wattle_table_to_json(const wattle_table *table, wattle_error *error) {
    return wt_output_string(write_rows, table, error);
}

bool wattle_quantity_parse(const char *name, const char *text, double *value, wattle_error *error) {
    const char *suffix = strrchr(name, '_');
    wt_unit unit = WT_PLAIN;
    double scale = 1;
    if (!suffix || strstr(name, "_per_") || !wt_unit_lookup(suffix + 1, &unit, &scale)) {
        unit = WT_PLAIN;
        scale = 1;
    }
    if (!wt_quantity_parse(text, unit, scale, value)) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s cannot be \"%.200s\"", name, text);
        return wt_remedy(error, "give a number%s",
                         unit == WT_PLAIN ? " or a percentage" : ", with or without its unit");
    }
    *value /= scale;
    return true;
}
