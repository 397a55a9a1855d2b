/* Where the cells are in a table saved as JSON. Each shape is a list of lists: the outer one of
 * rows, or else of columns. */
#ifndef WT_TABLE_JSON_LAYOUT_H
#define WT_TABLE_JSON_LAYOUT_H

#include "base/text.h"

typedef struct {
    size_t depth;   /* of the outer list's items; 0 for JSON Lines */
    bool by_column; /* those items are columns */
    bool labelled;  /* the rows have names, pandas' index */
    /* Members of the top object, counted from 1, or else 0. The last two are pandas' "split". */
    size_t rows_member, names_member, labels_member;
} wt_json_layout;

bool wt_json_find_layout(const char *name, const wt_text *text, wt_json_layout *layout,
                         wattle_error *error);

#endif
