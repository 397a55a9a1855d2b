/* JSON in and out: whole documents, and tables as arrays of objects. */
#ifndef WT_TABLE_JSON_H
#define WT_TABLE_JSON_H

#include "table/table.h"

#include <jansson.h>

/* Parses text that came from `name`. Every number is a real, so none overflows. */
json_t *wt_json_parse(const char *name, const char *text, wattle_error *error);

/* Any bytes as a string, with invalid UTF-8 replaced; null for NULL. */
json_t *wt_json_text(const char *text);
/* An integer if it is whole; null if it is missing. */
json_t *wt_json_number(double value);
/* With json_dumpf's `flags` and our precision. Write errors are left on the stream. */
void wt_json_write(const json_t *value, size_t flags, FILE *stream);

/* Fills an empty table from JSON of any shape in docs/formats.md. It may change `text`. */
bool wt_json_to_table(wattle_table *table, wt_text *text, wattle_error *error);
/* Writes the rows as an array, one to a line. `extras` is NULL or an array of objects, whose keys
 * join those of the row with the same index. False when out of memory. */
bool wt_json_write_table(const wattle_table *table, const json_t *extras, FILE *stream);

#endif
