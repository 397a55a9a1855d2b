/* How every wattle function fails.
 *
 * The libraries never print or exit. A function that can fail returns false or NULL and fills the
 * wattle_error that the caller passes last, which may be NULL. */
#ifndef WATTLE_ERROR_H
#define WATTLE_ERROR_H

/* Ends each struct that callers allocate. Later releases take new fields from this room, so that
 * its size stays what a compiled program takes it for. Leave it at 0. */
#define WATTLE_RESERVED(count) double reserved[count]

/* The values are the command's exit statuses. */
typedef enum {
    WATTLE_OK = 0,
    WATTLE_FAILED = 1,    /* not the input's fault: out of memory, a full disk */
    WATTLE_BAD_INPUT = 2, /* a malformed file, an unknown name, an impossible value */
    WATTLE_NO_SENSOR = 3  /* no usable sensor, or no permission to read one */
} wattle_status;

typedef struct {
    wattle_status status;
    char message[1024]; /* file, place and cause */
    char remedy[1024];  /* what to do about it; may be empty */
} wattle_error;

#endif
