/* What the power rails of NVIDIA's Jetson modules cover, by their names. Most modules have one for
 * their input, which feeds the others; the AGX modules have none, and their total is a sum. */
#ifndef WT_METER_JETSON_H
#define WT_METER_JETSON_H

#include "meter/domain.h"

typedef struct {
    wt_kind kind; /* WT_KIND_MODULE for those that make up the total */
    const char *note;
} wt_rail;

bool wt_jetson_is_input(const char *name);
/* `has_input` is whether any rail of the module is its input. */
wt_rail wt_jetson_rail(const char *name, bool has_input);

#endif
