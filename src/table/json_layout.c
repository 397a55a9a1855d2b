#include "table/json_layout.h"

#include "table/column.h"
#include "table/json_events.h"

#include <math.h>
#include <string.h>

#define USE_RECORDS                                                                                \
    "a table in JSON is an array of objects, one for each row\n"                                   \
    "pandas writes that with reset_index().to_json(orient=\"records\")"

enum { OUTER, INNER };

/* What the first value holds, if it is an object. Members are counted from 1. */
typedef struct {
    size_t values; /* at the top; counting stops at 2 */
    bool is_array;
    char key[128]; /* the last that was seen */
    size_t members, objects, arrays;
    size_t records, columns, index, data; /* the first array of objects, and pandas' three */
    bool array_begins;
    double format;
    bool has_words[2], has_units[2]; /* among the outer keys, and among the inner */
} survey;

static void note_key(survey *s, const wt_json_event *event) {
    size_t length = event->length < sizeof s->key ? event->length : sizeof s->key - 1;
    memcpy(s->key, event->text, length);
    s->key[length] = '\0';
    if (s->key[strspn(s->key, "0123456789")]) {
        s->has_words[event->depth - 1] = true;
        s->has_units[event->depth - 1] |= wt_header_scale(s->key, NULL) > 0;
    }
}

static void note_member(survey *s, const wt_json_event *event) {
    s->members++;
    s->objects += event->kind == WT_JSON_OBJECT;
    s->array_begins = event->kind == WT_JSON_ARRAY;
    if (event->kind == WT_JSON_ARRAY) {
        s->arrays++;
        s->columns = strcmp(s->key, "columns") == 0 ? s->members : s->columns;
        s->index = strcmp(s->key, "index") == 0 ? s->members : s->index;
        s->data = strcmp(s->key, "data") == 0 ? s->members : s->data;
    } else if (event->kind == WT_JSON_NUMBER && strcmp(s->key, "format") == 0) {
        s->format = wt_number_prefix(event->text, &s->format) ? s->format : INFINITY;
    }
}

static bool look(const wt_json_event *event, void *context) {
    survey *s = context;
    if (event->kind == WT_JSON_KEY && event->depth <= 2) {
        note_key(s, event);
    } else if (wt_json_is_value(event) && event->depth == 0) {
        s->is_array = s->values == 0 && event->kind == WT_JSON_ARRAY;
        return ++s->values == 1 && !s->is_array;
    } else if (wt_json_is_value(event) && event->depth == 1) {
        note_member(s, event);
    } else if (s->array_begins) {
        s->records = !s->records && event->kind == WT_JSON_OBJECT ? s->members : s->records;
        s->array_begins = false;
    }
    return true;
}

/* pandas' "columns" and "index" differ only in which keys look like the names of columns. */
static bool choose_direction(const char *name, const survey *s, wt_json_layout *layout,
                             wattle_error *error) {
    const bool *sign = s->has_words[OUTER] != s->has_words[INNER] ? s->has_words : s->has_units;
    *layout = (wt_json_layout){.depth = 1, .by_column = sign[OUTER], .labelled = true};
    if (sign[OUTER] != sign[INNER]) {
        return true;
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "%s: does not show whether its keys are rows or columns",
                 name);
    return wt_remedy(error, USE_RECORDS);
}

static bool is_one_whole_line(const wt_text *text) {
    return strchr(text->data, '\n') == text->data + text->length - 1;
}

bool wt_json_find_layout(const char *name, const wt_text *text, wt_json_layout *layout,
                         wattle_error *error) {
    survey s = {0};
    if (!wt_json_events(name, text, look, &s, error) && !s.is_array && s.values < 2) {
        return false;
    }
    if (s.format > 1 && (s.records || s.values == 1)) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: its format is newer than this wattle's", name);
        return wt_remedy(error, "upgrade wattle");
    }
    bool alone = s.values == 1 && s.members > 0;
    if (s.is_array) {
        *layout = (wt_json_layout){.depth = 1};
    } else if (s.records && (alone || s.format > 0)) { /* in our documents, the main result */
        *layout = (wt_json_layout){.depth = 2, .rows_member = s.records};
    } else if (alone && s.columns && s.data > s.columns) {
        *layout = (wt_json_layout){2, false, s.index > 0, s.data, s.columns, s.index};
    } else if (alone && s.arrays == s.members) {
        *layout = (wt_json_layout){.depth = 1, .by_column = true};
    } else if (alone && s.objects == s.members) {
        return choose_direction(name, &s, layout, error);
    } else if (s.values > 1 || (alone && s.format == 0 && is_one_whole_line(text))) {
        *layout = (wt_json_layout){.depth = 0};
    } else {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: holds no table", name);
        return wt_remedy(error, USE_RECORDS);
    }
    return true;
}
