/* "Did you mean": the known name closest to a mistyped one. */
#ifndef WT_BASE_NEAREST_H
#define WT_BASE_NEAREST_H

#include "base/error.h"

#include <stddef.h>

/* Start from {.typed = name}, offer every known name, then read `best`. */
typedef struct {
    const char *typed;
    const char *best; /* NULL while nothing offered is a plausible slip */
    size_t cost;
} wt_nearest;

void wt_nearest_offer(wt_nearest *nearest, const char *known);

/* Whether `typed` is all but certainly `known`, mistyped: one edit away from a longish name. */
bool wt_is_slip(const char *typed, const char *known);

/* Whether two names are the same but for letter case and the marks '-', '_' and ' '. */
bool wt_same_name(const char *a, const char *b);

/* Finds `typed` among `names` by wt_same_name. Otherwise the error says `unknown WHAT "typed"`,
 * with the nearest name and the choices as its remedy. */
bool wt_choose(const char *what, const char *typed, const char *const *names, size_t count,
               size_t *index, wattle_error *error);

#endif
