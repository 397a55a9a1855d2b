#include "study/digest.h"

#include <errno.h>
#include <sha2.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

wt_digest wt_digest_of(const char *bytes, size_t length) {
    wt_digest digest;
    SHA256Data((const uint8_t *)bytes, length, digest.text);
    return digest;
}

bool wt_digest_file(const char *path, wt_digest *digest, wattle_error *error) {
    struct stat info;
    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode)) {
        return wt_bad_input(error, "cannot read %s: it is not a regular file", path);
    }
    return SHA256File(path, digest->text) ||
           wt_bad_input(error, "cannot read %s: %s", path, strerror(errno));
}

size_t wt_drop_carriage_returns(char *text, size_t length) {
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        if (text[i] != '\r' || i + 1 == length || text[i + 1] != '\n') {
            text[kept++] = text[i];
        }
    }
    text[kept] = '\0';
    return kept;
}

static wt_digest digest_with_line_feeds(FILE *stream) {
    SHA2_CTX context;
    SHA256Init(&context);
    char piece[BUFSIZ + 1];
    for (size_t length; (length = fread(piece, 1, BUFSIZ, stream)) > 0;) {
        if (length == BUFSIZ && piece[length - 1] == '\r') {
            ungetc(piece[--length], stream); /* it belongs with what follows */
        }
        SHA256Update(&context, (const uint8_t *)piece, wt_drop_carriage_returns(piece, length));
    }
    wt_digest digest;
    SHA256End(&context, digest.text);
    return digest;
}

bool wt_digest_text_file(const char *path, const char *expected, wt_digest *digest,
                         wattle_error *error) {
    if (!wt_digest_file(path, digest, error)) {
        return false;
    }
    FILE *stream = strcmp(digest->text, expected) != 0 ? fopen(path, "re") : NULL;
    if (stream) {
        wt_digest original = digest_with_line_feeds(stream);
        *digest = strcmp(original.text, expected) == 0 ? original : *digest;
        fclose(stream);
    }
    return true;
}
