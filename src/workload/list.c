/* Parses a kernel list as a stream, which, unlike a tree, can tell the line of each entry. */
#include "workload/list.h"

#include "base/array.h"
#include "base/number.h"
#include "table/input.h"
#include "table/json_events.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 64 };
/* How many brackets are around an event. */
enum { OUTSIDE, IN_LIST, IN_ENTRY, IN_PART };
enum { PARAMETERS = 1, TAGS = 2 };

typedef struct {
    const char *name, *text;
    wattle_error *error;
    bool has_begun;
    const char *place; /* in the text: the current entry, or what follows the last */
    int parts;         /* of the current entry, begun so far */
    size_t tags;       /* likewise */
    char key[64];      /* of the next value */
    size_t field;      /* that the next value belongs to */
    wt_list_entry entry;
    wt_listed *kernels;
    size_t count, capacity;
} reader;

static bool misshapen(const reader *r, const wt_json_event *event) {
    wt_error_set(r->error, WATTLE_BAD_INPUT, "%s",
                 event->depth == OUTSIDE ? "this is not a kernel list, which is a JSON array"
                                         : "this is not a pair of parameters and tags");
    return wt_remedy(r->error, "each entry looks like [{\"batch\": 64, \"dim\": 1024, \"prec\": "
                               "\"bf16\"}, [\"softmax\"]]");
}

static void copy_text(char *into, size_t size, const wt_json_event *event) {
    const char *nested = event->kind == WT_JSON_NULL     ? "null"
                         : event->kind == WT_JSON_OBJECT ? "{...}"
                         : event->kind == WT_JSON_ARRAY  ? "[...]"
                                                         : NULL;
    size_t length = nested ? strlen(nested) : event->length;
    snprintf(into, size, "%.*s", (int)(length < size ? length : size),
             nested ? nested : event->text);
}

/* Python quotes a NumPy integer, when told to write whatever JSON lacks as text. */
static wt_list_value value_of(const wt_json_event *event) {
    wt_list_value value = {WT_FIELD_OTHER, 0, ""};
    copy_text(value.text, sizeof value.text, event);
    if (event->kind == WT_JSON_NUMBER) {
        value.type = WT_FIELD_NUMBER;
        if (!wt_number_prefix(event->text, &value.number)) { /* its form is right: it overflowed */
            value.number = *event->text == '-' ? -INFINITY : INFINITY;
        }
    } else if (event->kind == WT_JSON_TEXT) {
        value.type = wt_number_parse(value.text, &value.number) ? WT_FIELD_NUMBER : WT_FIELD_TEXT;
    } else if (event->kind == WT_JSON_FLAG) {
        value.type = WT_FIELD_FLAG;
        value.number = *event->text == 't';
    }
    return value;
}

static bool take_in_part(reader *r, const wt_json_event *event) {
    if (event->kind == WT_JSON_KEY) {
        copy_text(r->key, sizeof r->key, event);
        r->field = wt_list_field(r->key);
        return r->field == WT_LIST_FIELDS || r->entry.fields[r->field].type == WT_FIELD_ABSENT ||
               wt_bad_input(r->error, "\"%s\" is given twice", r->key);
    }
    if (r->parts == TAGS && r->tags++ == 0) {
        copy_text(r->entry.class_name, sizeof r->entry.class_name, event);
    } else if (r->parts == PARAMETERS && r->field < WT_LIST_FIELDS) {
        r->entry.fields[r->field] = value_of(event);
    } else if (r->parts == PARAMETERS && event->kind == WT_JSON_NUMBER) {
        memcpy(r->entry.unknown_number, r->key, sizeof r->key);
    }
    return true;
}

static void move_past(reader *r, const wt_json_event *bracket) {
    r->place = bracket->text + 1 + strspn(bracket->text + 1, ", \t\r\n");
}

static bool end_entry(reader *r, const wt_json_event *event) {
    if (r->parts != TAGS || r->tags == 0) {
        return misshapen(r, event);
    }
    if (!WT_RESERVE(r->kernels, r->capacity, r->count + 1)) {
        return wt_no_memory(r->error);
    }
    if (!wt_list_kernel(&r->entry, &r->kernels[r->count], r->error)) {
        return false;
    }
    r->entry = (wt_list_entry){.class_name = ""};
    r->parts = 0;
    r->tags = 0;
    r->count++;
    move_past(r, event);
    return true;
}

static bool take_outside(reader *r, const wt_json_event *event) {
    if (r->has_begun && event->kind != WT_JSON_END) {
        wt_error_set(r->error, WATTLE_BAD_INPUT, "not valid JSON: more follows the list's end");
        return wt_remedy(r->error, "put all the kernels in one array");
    }
    if (event->kind != WT_JSON_ARRAY && event->kind != WT_JSON_END) {
        return misshapen(r, event);
    }
    r->has_begun = true;
    move_past(r, event);
    return true;
}

static bool take(reader *r, const wt_json_event *event) {
    bool ends = event->kind == WT_JSON_END;
    switch (event->depth) {
    case OUTSIDE:
        return take_outside(r, event);
    case IN_LIST:
        return ends ? end_entry(r, event) : event->kind == WT_JSON_ARRAY || misshapen(r, event);
    case IN_ENTRY:
        return ends ||
               (++r->parts <= TAGS &&
                event->kind == (r->parts == PARAMETERS ? WT_JSON_OBJECT : WT_JSON_ARRAY)) ||
               misshapen(r, event);
    case IN_PART:
        return ends || take_in_part(r, event);
    default:
        return event->depth <= MAX_DEPTH ||
               wt_bad_input(r->error, "nested more than %d deep", MAX_DEPTH);
    }
}

static bool visit(const wt_json_event *event, void *context) {
    reader *r = context;
    if (take(r, event)) {
        return true;
    }
    size_t line = wt_input_line(r->text, (size_t)(r->place - r->text));
    return event->depth == OUTSIDE
               ? wt_at(r->error, "%s:%zu", r->name, line)
               : wt_at(r->error, "%s:%zu: kernel %zu", r->name, line, r->count + 1);
}

bool wt_list_parse(const char *name, wt_text *text, wt_workload *workload, wattle_error *error) {
    wt_json_mend_python(text);
    reader r = {name, wt_text_string(text), error, .place = wt_text_string(text)};
    bool ok = wt_json_events(name, text, visit, &r, error) &&
              (r.count > 0 || wt_bad_input(error, "%s: the list holds no kernels", name));
    if (ok) {
        wt_list_complete(r.kernels, r.count, workload);
        ok = !workload->failed || wt_no_memory(error);
    }
    free(r.kernels);
    return ok;
}

bool wt_list_read(const char *path, wt_workload *workload, wattle_error *error) {
    wt_text text = {0};
    bool ok = wt_input_read(path, WT_LIST_LIMIT_MIB, &text, error) &&
              wt_list_parse(wt_input_name(path), &text, workload, error);
    wt_text_free(&text);
    return ok;
}
