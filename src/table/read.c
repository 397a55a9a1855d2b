#include "table/csv.h"
#include "table/input.h"
#include "table/json.h"

#include <string.h>

/* Jansson needs about ten times the text's size, so JSON gets the lower limit. */
enum { CSV_LIMIT_MIB = 1024, JSON_LIMIT_MIB = 256 };

/* A CSV title may start with a bracket too, but not with what follows it in JSON. */
static bool is_json(const char *text) {
    text += strspn(text, " \t\r\n");
    return (*text == '{' || *text == '[') &&
           strchr("{[]}\"", text[1 + strspn(text + 1, " \t\r\n")]);
}

static bool parse(wattle_table *table, const wt_text *text, wattle_decimal decimal,
                  wattle_error *error) {
    if (!is_json(text->data)) {
        return wt_csv_parse(table, text, decimal, error);
    }
    if (text->length > (size_t)JSON_LIMIT_MIB * WT_MIB) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: is larger than the limit of %d MiB for JSON",
                     wt_table_name(table), JSON_LIMIT_MIB);
        return wt_remedy(error, "save it as CSV");
    }
    return wt_json_to_table(table, text, error);
}

wattle_table *wattle_table_read(const char *path, wattle_decimal decimal, wattle_error *error) {
    wattle_table *table = wattle_table_new();
    if (table) {
        table->source = strdup(path);
    }
    wt_text text = {0};
    bool ok = ((table && table->source) || wt_no_memory(error)) &&
              wt_input_read(path, CSV_LIMIT_MIB, &text, error) &&
              parse(table, &text, decimal, error);
    wt_text_free(&text);
    if (!ok) {
        wattle_table_free(table);
        return NULL;
    }
    return table;
}
