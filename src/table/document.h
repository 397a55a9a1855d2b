/* A JSON file of settings, such as a model's config or a GPU profile, whose errors name the line
 * of the key at fault. */
#ifndef WT_TABLE_DOCUMENT_H
#define WT_TABLE_DOCUMENT_H

#include "table/json.h"

typedef struct {
    const char *name; /* borrowed */
    wt_text text;
    json_t *root; /* an object */
} wt_document;

/* The caller frees the document either way. `what` is "a GPU profile" or the like. Python's NaN and
 * Infinity pass under keys that are never read. */
bool wt_document_read(const char *path, const char *what, wt_document *document,
                      wattle_error *error);
/* The same for text that is built in. */
bool wt_document_parse(const char *name, const char *text, wt_document *document,
                       wattle_error *error);
void wt_document_free(wt_document *document);

/* Puts the file, and the line of `key` if it is there, before the error just set. Always false. */
bool wt_document_at(const wt_document *document, const char *key, wattle_error *error);

/* These read a key of `object`, which is in the document. If it is absent or null, they leave
 * `value` as it was. */
bool wt_document_number(const wt_document *document, const json_t *object, const char *key,
                        double least, double most, double *value, wattle_error *error);
bool wt_document_whole(const wt_document *document, const json_t *object, const char *key,
                       double least, double most, double *value, wattle_error *error);
bool wt_document_text(const wt_document *document, const json_t *object, const char *key,
                      const char **value, wattle_error *error);
bool wt_document_flag(const wt_document *document, const json_t *object, const char *key,
                      bool *value, wattle_error *error);
/* `type` is JSON_OBJECT or JSON_ARRAY. */
bool wt_document_child(const wt_document *document, const json_t *object, const char *key,
                       json_type type, json_t **value, wattle_error *error);

#endif
