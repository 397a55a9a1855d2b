#include "table/json_events.h"

#include "table/input.h"

#include <string.h>
#include <yajl/yajl_parse.h>

#define SPACES " \t\n\v\f\r"

enum { MOST_DEPTH = 2048 }; /* as in Jansson, which reads the other JSON */

typedef struct {
    yajl_handle parser;
    const char *text;
    size_t depth;
    const char *fault; /* that YAJL does not see */
    wt_json_visitor *visit;
    void *context;
} source;

static int emit(source *s, wt_json_kind kind, const char *text, size_t length) {
    return s->visit(&(wt_json_event){kind, s->depth, text, length}, s->context);
}

static int emit_string(source *s, wt_json_kind kind, const unsigned char *text, size_t length) {
    s->fault = memchr(text, '\0', length) ? "a string holds \\u0000" : NULL;
    return !s->fault && emit(s, kind, (const char *)text, length);
}

static int emit_bracket(source *s, wt_json_kind kind) {
    return emit(s, kind, s->text + yajl_get_bytes_consumed(s->parser) - 1, 1);
}

static int descend(source *s, wt_json_kind kind) {
    s->fault = s->depth == MOST_DEPTH ? "nested deeper than the limit of 2048" : NULL;
    bool ok = !s->fault && emit_bracket(s, kind);
    s->depth++;
    return ok;
}

static int on_null(void *context) {
    return emit(context, WT_JSON_NULL, "", 0);
}

static int on_flag(void *context, int value) {
    const char *text = value ? "true" : "false";
    return emit(context, WT_JSON_FLAG, text, strlen(text));
}

static int on_number(void *context, const char *text, size_t length) {
    return emit(context, WT_JSON_NUMBER, text, length);
}

static int on_text(void *context, const unsigned char *text, size_t length) {
    return emit_string(context, WT_JSON_TEXT, text, length);
}

static int on_key(void *context, const unsigned char *text, size_t length) {
    return emit_string(context, WT_JSON_KEY, text, length);
}

static int on_object(void *context) {
    return descend(context, WT_JSON_OBJECT);
}

static int on_array(void *context) {
    return descend(context, WT_JSON_ARRAY);
}

static int on_end(void *context) {
    source *s = context;
    s->depth--;
    return emit_bracket(s, WT_JSON_END);
}

bool wt_json_refuse(yajl_handle parser, const char *where, wattle_error *error) {
    unsigned char *found = yajl_get_error(parser, 0, NULL, 0);
    const char *cause = found ? (const char *)found : "";
    wt_error_set(error, WATTLE_BAD_INPUT, "not valid JSON %s: %.*s", where,
                 (int)strcspn(cause, "\n"), cause);
    yajl_free_error(parser, found);
    return wt_remedy(error, WT_JSON_REMEDY);
}

static bool explain(const source *s, const char *name, size_t offset, wattle_error *error) {
    const char *newline = memrchr(s->text, '\n', offset);
    char where[48];
    snprintf(where, sizeof where, "at column %zu",
             newline ? (size_t)(s->text + offset - newline - 1) : offset);
    if (s->fault) {
        wt_error_set(error, WATTLE_BAD_INPUT, "not valid JSON %s: %s", where, s->fault);
        wt_error_set_remedy(error, WT_JSON_REMEDY);
    } else {
        wt_json_refuse(s->parser, where, error);
    }
    return wt_at(error, "%s:%zu", name, wt_input_line(s->text, offset));
}

/* Parsing would take seconds to reach the end of a long file that was cut short. A short one is
 * left to the parser, which names the first fault. */
static bool check_ending(source *s, const char *name, size_t length, wattle_error *error) {
    char first = s->text[strspn(s->text, SPACES)];
    if (length <= WT_MIB || (first != '[' && first != '{')) {
        return true;
    }
    while (strchr(SPACES, s->text[length - 1])) {
        length--;
    }
    if (s->text[length - 1] == (first == '[' ? ']' : '}')) {
        return true;
    }
    s->fault = "it ends without its closing bracket";
    return explain(s, name, length, error);
}

bool wt_json_events(const char *name, const wt_text *text, wt_json_visitor *visit, void *context,
                    wattle_error *error) {
    static const yajl_callbacks callbacks = {on_null,   on_flag,  NULL,      NULL,
                                             on_number, on_text,  on_object, on_key,
                                             on_end,    on_array, on_end};
    source s = {.text = wt_text_string(text), .visit = visit, .context = context};
    if (!check_ending(&s, name, text->length, error)) {
        return false;
    }
    s.parser = yajl_alloc(&callbacks, NULL, &s);
    if (!s.parser) {
        return wt_no_memory(error);
    }
    yajl_config(s.parser, yajl_allow_multiple_values, 1);
    yajl_status status = yajl_parse(s.parser, (const unsigned char *)s.text, text->length);
    size_t offset = status == yajl_status_ok ? text->length : yajl_get_bytes_consumed(s.parser);
    status = status == yajl_status_ok ? yajl_complete_parse(s.parser) : status;
    if (status == yajl_status_error || s.fault) {
        explain(&s, name, offset, error);
    }
    yajl_free(s.parser);
    return status == yajl_status_ok;
}

void wt_json_mend_python(wt_text *text) {
    static const char *const mends[][2] = {
        {"NaN", "\"\" "}, {"Infinity", "\"inf\"   "}, {"-Infinity", "\"-inf\"   "}};
    if (!strstr(wt_text_string(text), "NaN") && !strstr(wt_text_string(text), "Infinity")) {
        return;
    }
    bool quoted = false;
    for (char *at = text->data; *at; at++) {
        for (size_t i = 0; !quoted && i < sizeof mends / sizeof *mends; i++) {
            if (*at == mends[i][0][0] && strncmp(at, mends[i][0], strlen(mends[i][0])) == 0) {
                memcpy(at, mends[i][1], strlen(mends[i][1]));
            }
        }
        quoted ^= *at == '"';
        at += *at == '\\' && at[1];
    }
}
