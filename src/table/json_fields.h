/* Reading JSON that we wrote ourselves. What is absent reads as missing. */
#ifndef WT_TABLE_JSON_FIELDS_H
#define WT_TABLE_JSON_FIELDS_H

#include "table/json.h"

#include <math.h>
#include <string.h>

static inline double wt_number_at(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* 0 if it is absent, or no count. */
static inline size_t wt_count_at(const json_t *object, const char *key) {
    double value = wt_number_at(object, key);
    return value >= 0 && value <= 0x1p53 ? (size_t)value : 0;
}

static inline const char *wt_text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline bool wt_text_is(const json_t *object, const char *key, const char *text) {
    return strcmp(wt_text_at(object, key), text) == 0;
}

static inline bool wt_flag_at(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

/* Runs the statement that follows for each element of an array, which may be NULL. */
#define WT_EACH(element, array)                                                                    \
    for (size_t element##_index = 0; ((element) = json_array_get(array, element##_index));         \
         element##_index++)

#endif
