/* Which rows of some tables are about one given GPU. */
#ifndef WT_PREDICT_SELECTION_H
#define WT_PREDICT_SELECTION_H

#include "gpu/profile.h"
#include "report/report.h"
#include "table/column.h"

/* Where the tables name several GPUs, `name` is the one to keep. Where they name one or none it is
 * NULL, and every row is kept: a new card is calibrated from a relative's profile. */
typedef struct {
    const char *name;
    const char *driver_name;
    const char *stranger; /* the GPU that the kept rows name, if that is another */
    bool unrelated;       /* and not even the one that this descends from */
} wt_selection;

bool wt_select_gpu(const wattle_table *const *tables, size_t table_count, const wt_gpu *gpu,
                   wt_selection *selection, wattle_error *error);
/* Warns if the kept rows name another GPU. */
void wt_selection_warn(const wt_selection *selection, const wattle_table *table, const wt_gpu *gpu,
                       wattle_report *report);
/* `cell` is the row's gpu, or NULL. */
bool wt_is_selected(const wt_selection *selection, const char *cell);

#endif
