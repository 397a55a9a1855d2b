/* JSON as a stream of events. A tree of it would take ten to forty times the text's size. */
#ifndef WT_TABLE_JSON_EVENTS_H
#define WT_TABLE_JSON_EVENTS_H

#include "base/text.h"

#define WT_JSON_REMEDY "fix it there, or check that the file is complete"

typedef enum {
    WT_JSON_NULL,
    WT_JSON_FLAG,
    WT_JSON_NUMBER,
    WT_JSON_TEXT,
    WT_JSON_OBJECT, /* it begins */
    WT_JSON_ARRAY,
    WT_JSON_KEY,
    WT_JSON_END /* of an object or an array */
} wt_json_kind;

typedef struct {
    wt_json_kind kind;
    size_t depth;     /* brackets around it, not counting its own */
    const char *text; /* of a scalar or a key, with no NUL after it; for a bracket, where it is */
    size_t length;
} wt_json_event;

static inline bool wt_json_is_value(const wt_json_event *event) {
    return event->kind < WT_JSON_KEY;
}

/* Returns false to stop. */
typedef bool wt_json_visitor(const wt_json_event *event, void *context);

/* Visits one value, or several in a row. False if the visitor stopped, which leaves `error` alone,
 * or if the text is not JSON. */
bool wt_json_events(const char *name, const wt_text *text, wt_json_visitor *visit, void *context,
                    wattle_error *error);

/* For those who drive YAJL themselves: why it stopped, `where` being "after 3 events" or the like.
 * Always false. */
struct yajl_handle_t;
bool wt_json_refuse(struct yajl_handle_t *parser, const char *where, wattle_error *error);

/* Python writes NaN and Infinity, which JSON lacks. This turns the first into an empty string, and
 * the second into a word that is refused if it is ever used as a number. */
void wt_json_mend_python(wt_text *text);

#endif
