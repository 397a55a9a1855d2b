/* A table of measured windows, split into the sets that are analysed apart: one for each session
 * and domain. */
#ifndef WT_STUDY_WINDOWS_H
#define WT_STUDY_WINDOWS_H

#include "table/table.h"

enum { WT_MAX_FAMILIES = 256, WT_MAX_WINDOW_SETS = 256 };
/* Within this and its inverse, every product and quotient of a window's figures is finite. */
#define WT_LARGEST_FIGURE 1e60

typedef struct {
    size_t family, block; /* numbers in the set's keys */
    size_t row;
    double flops, bytes, time_s, net_j;
} wt_family_window;

/* Strings belong to the table. */
typedef struct {
    const char *session, *domain; /* NULL if the table does not say */
    wt_keys families, blocks;
    wt_family_window *windows;
    size_t count, capacity;
    bool has_energy;     /* if not, every net_j is NAN */
    bool has_bytes;      /* in every window */
    size_t excluded;     /* rows left out by their `excluded` cell */
    size_t unread;       /* rows left out for want of an energy or an idle power */
    size_t first_unread; /* a row */
} wt_window_set;

/* Start from {0}, and free it whatever happens. */
typedef struct {
    wt_keys names;
    wt_window_set *sets;
    size_t count, capacity;
} wt_window_sets;

bool wt_window_sets_read(const wattle_table *table, wt_window_sets *sets, wattle_error *error);
void wt_window_sets_free(wt_window_sets *sets);

#endif
