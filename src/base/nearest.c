#include "base/nearest.h"

#include "base/one_line.h"
#include "base/text.h"

#include <string.h>

enum { LONGEST = 64 };

static bool is_mark(char c) {
    return c == '-' || c == '_' || c == ' ';
}

static size_t fold(const char *name, char folded[LONGEST + 1]) {
    size_t length = 0;
    for (; *name && length < LONGEST; name++) {
        if (!is_mark(*name)) {
            folded[length++] = wt_lower(*name);
        }
    }
    folded[length] = '\0';
    return length;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t d[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                d[i][j] = i + j;
                continue;
            }
            d[i][j] = least(least(d[i - 1][j], d[i][j - 1]) + 1,
                            d[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                d[i][j] = least(d[i][j], d[i - 2][j - 2] + 1);
            }
        }
    }
    return d[a_length][b_length];
}

void wt_nearest_offer(wt_nearest *nearest, const char *known) {
    char a[LONGEST + 1] = "";
    char b[LONGEST + 1] = "";
    size_t a_length = fold(nearest->typed, a);
    size_t b_length = fold(known, b);
    size_t edits = edit_distance(a, a_length, b, b_length);

    /* A shortened name ("a100") is likelier than a slip, and a slip than a name with more around
     * it ("nvidia a10"). The edits break ties within each kind. */
    size_t cost = 0;
    if (a_length >= 3 && strstr(b, a)) {
        cost = edits;
    } else if (edits <= (a_length + 2) / 3) {
        cost = LONGEST + edits;
    } else if (b_length >= 3 && strstr(a, b)) {
        cost = (size_t)2 * LONGEST + edits;
    } else {
        return;
    }
    if (!nearest->best || cost < nearest->cost) {
        nearest->best = known;
        nearest->cost = cost;
    }
}

bool wt_is_slip(const char *typed, const char *known) {
    char a[LONGEST + 1] = "";
    char b[LONGEST + 1] = "";
    size_t a_length = fold(typed, a);
    size_t b_length = fold(known, b);
    return b_length >= 5 && edit_distance(a, a_length, b, b_length) <= 1;
}

bool wt_same_name(const char *a, const char *b) {
    for (;; a++, b++) {
        while (is_mark(*a)) {
            a++;
        }
        while (is_mark(*b)) {
            b++;
        }
        if (!*a || wt_lower(*a) != wt_lower(*b)) {
            return !*a && !*b;
        }
    }
}

bool wt_choose(const char *what, const char *typed, const char *const *names, size_t count,
               size_t *index, wattle_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (wt_same_name(typed, names[i])) {
            *index = i;
            return true;
        }
    }
    wt_nearest nearest = {.typed = typed};
    wt_text choices = {0};
    for (size_t i = 0; i < count; i++) {
        wt_nearest_offer(&nearest, names[i]);
        wt_text_printf(&choices, "%s%s", i ? ", " : "", wt_one_line(names[i]).text);
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "unknown %s \"%.200s\"", what, typed);
    if (nearest.best) {
        wt_error_set_remedy(error, "did you mean %s? The choices are %s",
                            wt_one_line(nearest.best).text, wt_text_string(&choices));
    } else {
        wt_error_set_remedy(error, "the choices are %s", wt_text_string(&choices));
    }
    wt_text_free(&choices);
    return false;
}
