/* Reading the runs that a filter chooses. */
#ifndef WT_STORE_SELECT_H
#define WT_STORE_SELECT_H

#include "report/report.h"
#include "store/database.h"

#include <wattle/store.h>

typedef enum {
    WT_SELECT_CELLS,   /* the store's own columns, and each run's */
    WT_SELECT_DETAILS, /* those, and the keys that only JSON has */
    WT_SELECT_AS_ADDED /* likewise, without the store's columns */
} wt_store_view;

/* Fills an empty report's rows, oldest first. The caller has begun a transaction. */
bool wt_store_select(wt_db *db, const wattle_store_filter *filter, wt_store_view view,
                     wattle_report *report, wattle_error *error);

#endif
