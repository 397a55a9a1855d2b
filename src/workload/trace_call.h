/* One call of an operator: its name, and what the profiler recorded of each argument. */
#ifndef WT_WORKLOAD_TRACE_CALL_H
#define WT_WORKLOAD_TRACE_CALL_H

#include "workload/precision.h"

#include <stddef.h>

/* Ends each argument's part of the dimensions, strides, types and values. */
#define WT_ITEM_END '\037'

enum { WT_MOST_RANK = 12, WT_MOST_ARGUMENTS = 24 };

typedef struct {
    size_t count;
    double at[WT_MOST_RANK];
} wt_sizes;

/* An argument that was not recorded has no dimensions, no elements and no values. */
typedef struct {
    wt_sizes dims, strides; /* of a tensor, or of the first in a list */
    wt_sizes values;        /* of a number, a flag or a list of them */
    double elements;        /* in all its tensors */
    double tensors;         /* 0 for anything but a tensor or a list whose shapes were recorded */
    bool is_list;           /* of tensors */
    bool is_dense;          /* every tensor fills its memory, in some order of its dimensions */
    bool is_contiguous;     /* and in the usual order */
    bool is_float;
    double bytes; /* of an element; 0 if its type was not recorded */
    wt_precision precision;
} wt_argument;

typedef struct {
    const char *name;
    wt_argument args[WT_MOST_ARGUMENTS];
    bool is_absurd; /* a size is no number, negative, fractional, or beyond WT_MAX_ELEMENTS */
} wt_call;

/* `text` is the name, dimensions, strides, types and values, each ending in a NUL. The call borrows
 * its name from it. */
void wt_call_read(const char *text, wt_call *call);

/* A negative index counts from the end. 1 if there is no such dimension. */
double wt_dim(const wt_argument *tensor, int index);
/* The number at `index` of an argument's list, or its last; `otherwise` if none was recorded. */
double wt_value(const wt_argument *argument, size_t index, double otherwise);
/* Whether elements at the same index lie at the same offset. True if strides were not recorded. */
bool wt_same_layout(const wt_argument *a, const wt_argument *b);

#endif
