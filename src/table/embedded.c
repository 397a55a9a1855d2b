#include "table/embedded.h"

#include "base/nearest.h"

#include <stdlib.h>

const wt_embedded *wt_embedded_choose(const char *what, const char *name, const wt_embedded *files,
                                      wattle_error *error) {
    size_t count = 0;
    while (files[count].name) {
        count++;
    }
    const char **names = calloc(count + 1, sizeof *names);
    for (size_t i = 0; names && i < count; i++) {
        names[i] = files[i].name;
    }
    size_t index = 0;
    bool ok = (names || wt_no_memory(error)) && wt_choose(what, name, names, count, &index, error);
    free(names);
    return ok ? &files[index] : NULL;
}
