#include "predict/selection.h"

#include "base/nearest.h"

bool wt_is_selected(const wt_selection *selection, const char *cell) {
    return !selection->name || !cell || wt_same_name(cell, selection->name) ||
           wt_same_name(cell, selection->driver_name);
}

typedef struct {
    const char *first;
    bool several, has_own, has_relative;
} census;

static bool count_table(const wattle_table *table, const wt_gpu *gpu, census *c,
                        wattle_error *error) {
    const wt_selection own = {gpu->name, gpu->driver_name, NULL};
    wt_column column;
    if (!wt_column_find(table, "gpu", &column, error)) {
        return false;
    }
    for (size_t row = 0; row < wattle_table_rows(table); row++) {
        const char *cell = wt_column_text(&column, row);
        if (cell) {
            c->first = c->first ? c->first : cell;
            c->several |= !wt_same_name(cell, c->first);
            c->has_own |= wt_is_selected(&own, cell);
            c->has_relative |= wt_same_name(cell, gpu->like);
        }
    }
    return true;
}

bool wt_select_gpu(const wattle_table *const *tables, size_t table_count, const wt_gpu *gpu,
                   wt_selection *selection, wattle_error *error) {
    census c = {0};
    for (size_t i = 0; i < table_count; i++) {
        if (!count_table(tables[i], gpu, &c, error)) {
            return false;
        }
    }
    *selection = (wt_selection){.driver_name = gpu->driver_name};
    bool related = c.has_own || c.has_relative;
    if (!c.several) {
        selection->stranger = c.first && !related ? wt_gpu_builtin_name(c.first) : NULL;
        return true;
    }
    if (!related) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: its rows are of several GPUs, and none is %s",
                     wt_table_name(tables[0]), gpu->name);
        return wt_remedy(error, "keep only the rows of the GPU that you mean");
    }
    selection->name = c.has_own ? gpu->name : gpu->like;
    return true;
}
