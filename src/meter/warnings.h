/* Warnings, each with what to do about it. */
#ifndef WT_METER_WARNINGS_H
#define WT_METER_WARNINGS_H

#include "base/text.h"

/* Most machines lack some kind of sensor, and saying so on every run would hide what matters. */
typedef enum { WT_ALWAYS, WT_IF_NO_ENERGY, WT_IF_ASKED } wt_when;

typedef struct {
    wt_text message, remedy;
    wt_when when;
} wt_warning;

/* Start from {0}. Running out of memory sets `failed`, for the owner to check once. */
typedef struct {
    wt_warning *items;
    size_t count, capacity;
    bool failed;
} wt_warnings;

void wt_warn(wt_warnings *warnings, wt_when when, const char *format, ...) WT_PRINTF(3, 4);
/* Adds to the remedy of the last warning. */
void wt_advise(wt_warnings *warnings, const char *format, ...) WT_PRINTF(2, 3);
/* Appends those of `from` that are at least as pressing as `when`. */
void wt_warnings_copy(wt_warnings *warnings, const wt_warnings *from, wt_when when);
void wt_warnings_free(wt_warnings *warnings);

#endif
