/* The files under profiles/, which the build turns into C (cmake/embed.cmake). */
#ifndef WT_TABLE_EMBEDDED_H
#define WT_TABLE_EMBEDDED_H

#include "base/error.h"

typedef struct {
    const char *name; /* without folder or ".json"; NULL ends a list */
    const char *text;
} wt_embedded;

extern const wt_embedded wt_embedded_gpus[];
extern const wt_embedded wt_embedded_models[];

/* The file called `name`, found as wt_choose finds a name; NULL if there is none. */
const wt_embedded *wt_embedded_choose(const char *what, const char *name, const wt_embedded *files,
                                      wattle_error *error);

#endif
