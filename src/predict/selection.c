#include "predict/selection.h"

#include "base/nearest.h"
#include "gpu/names.h"

#include <string.h>

/* The same for every name of one built-in. */
static const char *usual_name(const char *cell) {
    const char *meant = wt_gpu_meant(cell);
    return meant ? meant : cell;
}

bool wt_is_selected(const wt_selection *selection, const char *cell) {
    return !selection->name || !cell || wt_same_name(cell, selection->name) ||
           wt_same_name(cell, selection->driver_name) ||
           wt_same_name(usual_name(cell), selection->name);
}

typedef struct {
    const char *first;
    bool several, has_own, has_relative;
} census;

static bool count_table(const wattle_table *table, const wt_gpu *gpu, census *c,
                        wattle_error *error) {
    const wt_selection own = {.name = gpu->name, .driver_name = gpu->driver_name};
    wt_column column;
    if (!wt_column_find(table, "gpu", &column, error)) {
        return false;
    }
    const char *previous = "";
    for (size_t row = 0; row < wattle_table_rows(table); row++) {
        const char *cell = wt_column_text(&column, row);
        if (cell && !wt_same_name(cell, previous)) {
            c->first = c->first ? c->first : cell;
            c->several |= !wt_same_name(usual_name(cell), usual_name(c->first));
            c->has_own |= wt_is_selected(&own, cell);
            c->has_relative |= wt_same_name(usual_name(cell), gpu->like);
            previous = cell;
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
        bool names_another = c.first && !c.has_own && !strstr(c.first, ".json");
        selection->stranger = names_another ? c.first : NULL;
        selection->unrelated = names_another && !related;
        return true;
    }
    if (!related) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: its rows are of several GPUs, and none is %s",
                     wt_table_name(tables[0]), gpu->name);
        return wt_remedy(error, "keep only the rows of the GPU that you mean");
    }
    selection->name = c.has_own ? gpu->name : gpu->like;
    selection->stranger = c.has_own ? NULL : gpu->like;
    return true;
}

void wt_selection_warn(const wt_selection *selection, const wattle_table *table, const wt_gpu *gpu,
                       wattle_report *report) {
    if (selection->stranger) {
        wt_report_warn(report, "%s: the rows of %s are taken as those of %s", wt_table_name(table),
                       selection->stranger, gpu->name);
    }
}
