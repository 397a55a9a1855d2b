/* Kernel lists: JSON arrays of [parameters, tags], described in docs/formats.md. */
#ifndef WT_WORKLOAD_LIST_H
#define WT_WORKLOAD_LIST_H

#include "workload/workload.h"

enum { WT_LIST_LIMIT_MIB = 192 };

/* Fills an empty workload, which the caller frees either way. */
bool wt_list_read(const char *path, wt_workload *workload, wattle_error *error);
/* The same for text already read, which it may change, from what errors will call `name`. */
bool wt_list_parse(const char *name, wt_text *text, wt_workload *workload, wattle_error *error);

/* The rest is shared by the three steps of reading: list.c parses, list_entry.c makes each entry a
 * kernel, and list_idioms.c adds what the list leaves out. */

enum { WT_LIST_FIELDS = 18 };

typedef struct {
    enum { WT_FIELD_ABSENT, WT_FIELD_NUMBER, WT_FIELD_TEXT, WT_FIELD_FLAG, WT_FIELD_OTHER } type;
    double number; /* 0 or 1 for a flag */
    char text[64];
} wt_list_value;

typedef struct {
    char class_name[64];
    char unknown_number[64]; /* the key of a number that is in no field, or "" */
    wt_list_value fields[WT_LIST_FIELDS];
} wt_list_entry;

typedef struct {
    wt_kernel kernel;
    bool unspecified; /* an elementwise operation that the tracer could not name */
    /* Of a convolution. */
    double channels_in, filter_area;
    double groups;        /* 0 if the list does not say */
    bool ends_bottleneck; /* of a residual network */
} wt_listed;

/* The index in `fields` of a parameter; WT_LIST_FIELDS for an unknown one. */
size_t wt_list_field(const char *key);
bool wt_list_kernel(const wt_list_entry *entry, wt_listed *listed, wattle_error *error);
void wt_list_complete(wt_listed *listed, size_t count, wt_workload *workload);

#endif
