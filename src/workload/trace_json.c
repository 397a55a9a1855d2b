#include "workload/trace_json.h"

#include "base/number.h"
#include "table/input.h"
#include "table/json_events.h"
#include "workload/trace_call.h"
#include "workload/trace_mend.h"

#include <string.h>
#include <yajl/yajl_parse.h>

/* YAJL scans an unfinished string again with each piece, so its length needs a limit. */
enum { MAX_DEPTH = 64, MOST_EVENT_MIB = 16 };
/* What a key leads to, beyond the fields of an event. */
enum { IGNORED = WT_EVENT_FIELDS, ARGS, EVENTS, DISTRIBUTED, WORLD_SIZE };

typedef struct {
    yajl_handle parser;
    wt_trace_events *events;
    wattle_error *error;
    int depth;
    int event_depth; /* of an event's keys; 0 outside the list of events */
    int section;     /* of the top object */
    bool in_args;
    int field;       /* that the values now arriving belong to */
    int field_depth; /* of its key */
    wt_text fields[WT_EVENT_FIELDS];
    wt_mender mender;
    size_t line, since_event; /* before this piece; bytes since a piece in which an event ended */
} reader;

bool wt_starts_as_trace(const char *text) {
    text += strspn(text, " \t\r\n");
    return *text == '{' || (*text == '[' && text[1 + strspn(text + 1, " \t\r\n")] == '{');
}

#define KEY(text, field)                                                                           \
    { text, sizeof(text) - 1, field }
typedef struct {
    const char *text;
    size_t length;
    int field;
} known_key;

static int find_key(const known_key *keys, const unsigned char *key, size_t length) {
    while (keys->text && (keys->length != length || (unsigned char)keys->text[0] != key[0] ||
                          memcmp(keys->text, key, length) != 0)) {
        keys++;
    }
    return keys->text ? keys->field : IGNORED;
}

static int on_key(void *context, const unsigned char *key, size_t length) {
    static const known_key top[] = {
        KEY("traceEvents", EVENTS), KEY("distributedInfo", DISTRIBUTED), {0}};
    static const known_key distributed[] = {KEY("world_size", WORLD_SIZE), {0}};
    static const known_key event[] = {KEY("ph", WT_EVENT_PHASE),
                                      KEY("cat", WT_EVENT_CATEGORY),
                                      KEY("name", WT_EVENT_NAME),
                                      KEY("pid", WT_EVENT_PROCESS),
                                      KEY("tid", WT_EVENT_THREAD),
                                      KEY("ts", WT_EVENT_START),
                                      KEY("dur", WT_EVENT_DURATION),
                                      KEY("args", ARGS),
                                      {0}};
    static const known_key args[] = {KEY("Input Dims", WT_EVENT_DIMS),
                                     KEY("Input dims", WT_EVENT_DIMS),
                                     KEY("Input Strides", WT_EVENT_STRIDES),
                                     KEY("Input type", WT_EVENT_TYPES),
                                     KEY("Concrete Inputs", WT_EVENT_VALUES),
                                     KEY("Sequence number", WT_EVENT_SEQUENCE),
                                     KEY("correlation", WT_EVENT_CORRELATION),
                                     KEY("device", WT_EVENT_DEVICE),
                                     KEY("Collective name", WT_EVENT_COLLECTIVE),
                                     KEY("In msg nelems", WT_EVENT_SENT),
                                     KEY("Out msg nelems", WT_EVENT_RECEIVED),
                                     KEY("Group size", WT_EVENT_GROUP),
                                     KEY("dtype", WT_EVENT_DTYPE),
                                     {0}};
    reader *r = context;
    r->field = IGNORED;
    r->field_depth = r->depth;
    if (r->depth == 1) {
        r->section = find_key(top, key, length);
    } else if (r->depth == r->event_depth) {
        r->field = find_key(event, key, length);
        r->in_args = r->field == ARGS;
    } else if (r->event_depth && r->in_args && r->depth == r->event_depth + 1) {
        r->field = find_key(args, key, length);
    } else if (r->section == DISTRIBUTED && r->depth == 2) {
        r->field = find_key(distributed, key, length);
    }
    return true;
}

/* A control character would be taken for a separator, so it becomes '?'. */
static void keep(reader *r, const char *text, size_t length) {
    wt_text *field = &r->fields[r->field];
    int level = r->depth - r->field_depth;
    char *kept = wt_text_extend(field, length + (level > 0));
    for (size_t i = 0; kept && i < length; i++) {
        kept[i] = (char)((unsigned char)text[i] < ' ' ? '?' : text[i]);
    }
    if (kept && level > 0) {
        kept[length] = level == 1 ? WT_ITEM_END : ',';
    }
}

static int on_number(void *context, const char *text, size_t length) {
    reader *r = context;
    if (r->field < WT_EVENT_FIELDS) {
        keep(r, text, length);
    } else if (r->field == WORLD_SIZE) {
        char digits[16];
        snprintf(digits, sizeof digits, "%.*s", (int)(length < 9 ? length : 9), text);
        wt_number_parse(digits, &r->events->world_size);
    }
    return true;
}

static int on_text(void *context, const unsigned char *text, size_t length) {
    return on_number(context, (const char *)text, length);
}

static int on_null(void *context) {
    return on_number(context, "", 0);
}

static int on_flag(void *context, int value) {
    return on_number(context, value ? "1" : "0", 1);
}

static int deepen(reader *r) {
    return ++r->depth <= MAX_DEPTH || wt_bad_input(r->error, "nested more than %d deep", MAX_DEPTH);
}

static int on_object(void *context) {
    reader *r = context;
    r->field = IGNORED;
    return deepen(r);
}

static int on_object_end(void *context) {
    reader *r = context;
    r->field = IGNORED;
    if (r->depth-- != r->event_depth) {
        return true;
    }
    bool ok = true;
    for (size_t i = 0; i < WT_EVENT_FIELDS; i++) {
        ok &= !r->fields[i].failed;
    }
    ok = ok ? wt_trace_events_add(r->events, r->fields, r->error) : wt_no_memory(r->error);
    for (size_t i = 0; i < WT_EVENT_FIELDS; i++) {
        r->fields[i].length = 0;
    }
    r->since_event = 0;
    r->in_args = false;
    return ok;
}

static int on_array(void *context) {
    reader *r = context;
    if (r->depth == 0 || (r->depth == 1 && r->section == EVENTS)) {
        r->event_depth = r->depth + 2;
    } else if (r->field < WT_EVENT_FIELDS && r->depth > r->field_depth) {
        wt_text_append(&r->fields[r->field], "[", 1);
    }
    return deepen(r);
}

static int on_array_end(void *context) {
    reader *r = context;
    if (--r->depth == r->event_depth - 2) {
        r->event_depth = 0;
    } else if (r->field < WT_EVENT_FIELDS && r->depth > r->field_depth) {
        keep(r, "]", 1);
    }
    return true;
}

static size_t count_lines(const char *text, size_t length) {
    size_t lines = 0;
    for (const char *at = text; (at = memchr(at, '\n', length - (size_t)(at - text))); at++) {
        lines++;
    }
    return lines;
}

static bool parse_piece(reader *r, const char *name, wt_text *piece) {
    wt_mend_piece(&r->mender, piece);
    r->since_event += piece->length;
    yajl_status status =
        piece->length > 0 ? yajl_parse(r->parser, (const unsigned char *)piece->data, piece->length)
                          : yajl_complete_parse(r->parser);
    size_t used = status == yajl_status_ok ? piece->length : yajl_get_bytes_consumed(r->parser);
    r->line += count_lines(wt_text_string(piece), used < piece->length ? used : piece->length);
    if (status == yajl_status_error) {
        char where[48];
        snprintf(where, sizeof where, "after %zu event%s", r->events->events,
                 wt_plural(r->events->events));
        wt_json_refuse(r->parser, where, r->error);
    } else if (status == yajl_status_ok && r->since_event > (size_t)MOST_EVENT_MIB * WT_MIB) {
        wt_error_set(r->error, WATTLE_BAD_INPUT, "no event ends within the limit of %d MiB",
                     MOST_EVENT_MIB);
        wt_error_set_remedy(r->error, "check that this is the file you meant");
    } else if (status == yajl_status_ok) {
        return true;
    }
    return wt_at(r->error, "%s:%zu", name, r->line);
}

bool wt_trace_parse(const char *name, wt_text *piece, wt_next_piece *next, void *source,
                    wt_trace_events *events, wattle_error *error) {
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_flag,
        .yajl_number = on_number,
        .yajl_string = on_text,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_object_end,
        .yajl_start_array = on_array,
        .yajl_end_array = on_array_end,
    };
    reader r = {.events = events, .error = error, .section = IGNORED, .field = IGNORED, .line = 1};
    r.parser = yajl_alloc(&callbacks, NULL, &r);
    if (!r.parser) {
        return wt_no_memory(error);
    }
    /* The profiler writes names and paths as they are, in whatever encoding. */
    yajl_config(r.parser, yajl_dont_validate_strings, 1);
    bool ok = parse_piece(&r, name, piece);
    while (ok && piece->length > 0) {
        ok = (next(source, piece, error) || wt_at(error, "%s", name)) &&
             parse_piece(&r, name, piece);
    }
    for (size_t i = 0; i < WT_EVENT_FIELDS; i++) {
        wt_text_free(&r.fields[i]);
    }
    yajl_free(r.parser);
    if (ok && events->events == 0) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "%s:1: this is not a kernel list, nor a trace with events", name);
        return wt_remedy(error, "a kernel list is an array of [parameters, tags]; a trace is what "
                                "torch.profiler's export_chrome_trace writes; a model's "
                                "config.json goes to --model");
    }
    return ok;
}
