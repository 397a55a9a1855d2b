/* SHA-256, as sha256sum prints it. */
#ifndef WT_STUDY_DIGEST_H
#define WT_STUDY_DIGEST_H

#include "base/error.h"

#include <stddef.h>

enum { WT_DIGEST_LENGTH = 64 };

typedef struct {
    char text[WT_DIGEST_LENGTH + 1];
} wt_digest;

wt_digest wt_digest_of(const char *bytes, size_t length);
bool wt_digest_file(const char *path, wt_digest *digest, wattle_error *error);
/* The same, unless the file would have the `expected` digest but for lines that end in CR LF, as
 * git on Windows makes them: then that one. */
bool wt_digest_text_file(const char *path, const char *expected, wt_digest *digest,
                         wattle_error *error);
/* Turns each CR LF into LF, and puts a NUL at the new end, whose offset it returns. */
size_t wt_drop_carriage_returns(char *text, size_t length);

#endif
