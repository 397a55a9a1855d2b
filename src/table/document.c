#include "table/document.h"

#include "base/number.h"
#include "table/input.h"
#include "table/json_events.h"

#include <string.h>

/* Jansson takes up to some 250 bytes for a value, however short its text. */
enum { LIMIT_MIB = 16, MOST_MARKS = 500000 };

static bool check_values(const wt_document *document, const char *what, wattle_error *error) {
    size_t marks = 0;
    for (const char *at = document->text.data; marks <= MOST_MARKS && (at = strpbrk(at, ",[{"));
         at++) {
        marks++;
    }
    return marks <= MOST_MARKS ||
           wt_bad_input(error, "%s: is too large for %s, with over %d commas and brackets",
                        document->name, what, MOST_MARKS);
}

bool wt_document_read(const char *path, const char *what, wt_document *document,
                      wattle_error *error) {
    *document = (wt_document){.name = wt_input_name(path)};
    if (!wt_input_read(path, LIMIT_MIB, &document->text, error) ||
        !check_values(document, what, error)) {
        return false;
    }
    wt_json_mend_python(&document->text);
    document->root = wt_json_parse(document->name, document->text.data, error);
    return document->root && (json_is_object(document->root) ||
                              wt_bad_input(error, "%s:1: this is not %s, which is a JSON object",
                                           document->name, what));
}

bool wt_document_parse(const char *name, const char *text, wt_document *document,
                       wattle_error *error) {
    *document = (wt_document){.name = name, .root = wt_json_parse(name, text, error)};
    return document->root != NULL;
}

void wt_document_free(wt_document *document) {
    wt_text_free(&document->text);
    json_decref(document->root);
    document->root = NULL;
}

bool wt_document_at(const wt_document *document, const char *key, wattle_error *error) {
    char quoted[128];
    snprintf(quoted, sizeof quoted, "\"%s\"", key);
    const char *text = wt_text_string(&document->text);
    const char *found = strstr(text, quoted);
    return found
               ? wt_at(error, "%s:%zu", document->name, wt_input_line(text, (size_t)(found - text)))
               : wt_at(error, "%s", document->name);
}

/* Whether wt_json_mend_python may have written it. */
static bool is_mended(const json_t *value) {
    const char *text = json_string_value(value);
    return text && (!*text || strcmp(text + (*text == '-'), "inf") == 0);
}

/* Sets `found` to the key's value, or to NULL if it has none. JSON_TRUE stands for either flag. */
static bool find(const wt_document *document, const json_t *object, const char *key, json_type type,
                 json_t **found, wattle_error *error) {
    static const char *const names[] = {[JSON_OBJECT] = "an object",
                                        [JSON_ARRAY] = "an array",
                                        [JSON_STRING] = "text",
                                        [JSON_REAL] = "a number",
                                        [JSON_TRUE] = "true or false"};
    *found = json_object_get(object, key);
    if (!*found || json_is_null(*found)) {
        *found = NULL;
        return true;
    }
    json_type actual = json_is_boolean(*found) ? JSON_TRUE : json_typeof(*found);
    if (actual == type) {
        return true;
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "%s should be %s, but is %s", key, names[type],
                 is_mended(*found) ? "empty, NaN or infinite" : names[actual]);
    return wt_document_at(document, key, error);
}

bool wt_document_number(const wt_document *document, const json_t *object, const char *key,
                        double least, double most, double *value, wattle_error *error) {
    json_t *found = NULL;
    if (!find(document, object, key, JSON_REAL, &found, error)) {
        return false;
    }
    *value = found ? json_number_value(found) : *value;
    if (found && (*value < least || *value > most)) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s is %s, which is not from %s to %s", key,
                     wt_number_text(*value, 15).text, wt_number_text(least, 6).text,
                     wt_number_text(most, 6).text);
        return wt_document_at(document, key, error);
    }
    return true;
}

bool wt_document_whole(const wt_document *document, const json_t *object, const char *key,
                       double least, double most, double *value, wattle_error *error) {
    json_t *found = NULL;
    if (!find(document, object, key, JSON_REAL, &found, error)) {
        return false;
    }
    *value = found ? json_number_value(found) : *value;
    return !found || wt_check_whole(key, *value, least, most, error) ||
           wt_document_at(document, key, error);
}

bool wt_document_text(const wt_document *document, const json_t *object, const char *key,
                      const char **value, wattle_error *error) {
    json_t *found = NULL;
    bool ok = find(document, object, key, JSON_STRING, &found, error);
    *value = ok && found ? json_string_value(found) : *value;
    return ok;
}

bool wt_document_flag(const wt_document *document, const json_t *object, const char *key,
                      bool *value, wattle_error *error) {
    json_t *found = NULL;
    bool ok = find(document, object, key, JSON_TRUE, &found, error);
    *value = ok && found ? json_is_true(found) : *value;
    return ok;
}

bool wt_document_child(const wt_document *document, const json_t *object, const char *key,
                       json_type type, json_t **value, wattle_error *error) {
    json_t *found = NULL;
    bool ok = find(document, object, key, type, &found, error);
    *value = ok && found ? found : *value;
    return ok;
}
