#include "study/protocol.h"
#include "table/json_fields.h"

/* A parsed document holds every number as a real, which Jansson would write as "20.0". */
static void write_value(json_t *value, bool one_a_line, FILE *stream);

static void write_key(const char *key, FILE *stream) {
    json_t *text = wt_json_text(key);
    wt_json_write(text, 0, stream);
    json_decref(text);
    fputs(": ", stream);
}

static const char *separator(size_t index, bool one_a_line) {
    return one_a_line ? (index ? ",\n    " : "\n    ") : (index ? ", " : "");
}

static void write_items(json_t *container, bool one_a_line, FILE *stream) {
    const char *key = NULL;
    json_t *item = NULL;
    size_t count = 0;
    json_object_foreach(container, key, item) {
        fputs(separator(count++, one_a_line), stream);
        write_key(key, stream);
        write_value(item, false, stream);
    }
    WT_EACH(item, container) {
        fputs(separator(count++, one_a_line), stream);
        write_value(item, false, stream);
    }
    fputs(one_a_line && count > 0 ? "\n  " : "", stream);
}

static void write_value(json_t *value, bool one_a_line, FILE *stream) {
    if (json_is_number(value)) {
        fputs(wt_number_text(json_number_value(value), 15).text, stream);
    } else if (json_is_object(value) || json_is_array(value)) {
        fputc(json_is_object(value) ? '{' : '[', stream);
        write_items(value, one_a_line, stream);
        fputc(json_is_object(value) ? '}' : ']', stream);
    } else {
        wt_json_write(value, 0, stream);
    }
}

bool wt_protocol_write(const void *root, FILE *stream, wattle_error *error) {
    (void)error;
    const char *key = NULL;
    json_t *value = NULL;
    const char *lead = "{\n  ";
    json_object_foreach((json_t *)root, key, value) {
        fputs(lead, stream);
        write_key(key, stream);
        bool is_long = json_is_object(json_array_get(value, 0)) || strcmp(key, "files") == 0 ||
                       strcmp(key, "replicates") == 0;
        write_value(value, is_long, stream);
        lead = ",\n  ";
    }
    fputs("\n}\n", stream);
    return true;
}
