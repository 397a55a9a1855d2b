/* A table of idle power, and perhaps voltage, against the clock -> a profile's curves. */
#ifndef WT_PREDICT_IDLE_H
#define WT_PREDICT_IDLE_H

#include "gpu/profile.h"

#include <wattle/report.h>

bool wt_idle_read(const wattle_table *table, wt_gpu *gpu, wattle_report *report,
                  wattle_error *error);

#endif
