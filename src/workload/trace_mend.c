#include "workload/trace_mend.h"

#include "base/array.h"

#include <string.h>

/* If one of the words starts at `at`. */
static void mend_word(char *at) {
    static const char *const words[] = {"NaN", "nan", "Infinity", "inf"};
    size_t sign = *at == '-';
    for (size_t i = 0; i < WT_COUNT(words); i++) {
        if (at[sign] == words[i][0] && strncmp(at + sign, words[i], strlen(words[i])) == 0) {
            memset(at, ' ', sign + strlen(words[i]));
            at[0] = at[1] = '"';
            return;
        }
    }
}

enum { BLOCK = 128 };

/* Passes over most of a block, unless that may hold one of those words or an escape. The loops have
 * a fixed length and no branch, so that compilers turn them into vector instructions. */
static size_t skip_plain(const char *text, bool *in_string) {
    enum { SKIPPED = BLOCK - 16 }; /* so that a word that starts in this is seen whole */
    unsigned char doubts = 0;
    unsigned char quotes = 0;
    for (size_t i = 0; i < BLOCK; i++) {
        unsigned char is_nan = (text[i + 1] == 'a') & (text[i + 2] == text[i]);
        doubts |= (((text[i] | ' ') == 'n') & (is_nan | (text[i + 1] == 'f'))) | (text[i] == '\\');
    }
    for (size_t i = 0; i < SKIPPED; i++) {
        quotes ^= text[i] == '"';
    }
    *in_string ^= quotes && !doubts;
    return doubts ? 0 : SKIPPED;
}

void wt_mend_piece(wt_mender *mender, wt_text *piece) {
    char *text = piece->data;
    size_t i = mender->after_backslash;
    while (i < piece->length) {
        size_t skipped =
            i + BLOCK + 2 <= piece->length ? skip_plain(text + i, &mender->in_string) : 0;
        i += skipped;
        for (size_t end = i + BLOCK; !skipped && i < end && i < piece->length; i++) {
            if (!mender->in_string) {
                mend_word(text + i);
            }
            mender->in_string ^= text[i] == '"';
            i += text[i] == '\\';
        }
    }
    mender->after_backslash = i > piece->length;
}
