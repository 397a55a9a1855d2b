#include "table/json.h"

#include "table/json_events.h"

#include <math.h>
#include <string.h>

json_t *wt_json_parse(const char *name, const char *text, wattle_error *error) {
    json_error_t problem;
    json_t *root = json_loads(text, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &problem);
    if (!root) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s:%d: not valid JSON at column %d: %s", name,
                     problem.line, problem.column, problem.text);
        wt_error_set_remedy(error, WT_JSON_REMEDY);
    }
    return root;
}

json_t *wt_json_text(const char *text) {
    if (!text) {
        return json_null();
    }
    json_t *string = json_string(text);
    if (string) {
        return string;
    }
    wt_text valid = {0};
    while (*text) {
        size_t length = wt_utf8_length(text);
        wt_text_append(&valid, length ? text : "\uFFFD", length ? length : 3);
        text += length ? length : 1;
    }
    string = valid.failed ? NULL : json_string(wt_text_string(&valid));
    wt_text_free(&valid);
    return string;
}

json_t *wt_json_number(double value) {
    if (!isfinite(value)) {
        return json_null();
    }
    return value == floor(value) && fabs(value) <= 0x1p53 ? json_integer((json_int_t)value)
                                                          : json_real(value);
}

void wt_json_write(const json_t *value, size_t flags, FILE *stream) {
    /* 15 digits give back any decimal that was read, without the noise of binary fractions. */
    (void)json_dumpf(value, stream, flags | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}
