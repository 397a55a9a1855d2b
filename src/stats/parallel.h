/* Independent jobs, spread over the processors that we may use. */
#ifndef WT_STATS_PARALLEL_H
#define WT_STATS_PARALLEL_H

#include "base/error.h"

#include <stddef.h>

typedef bool wt_job(size_t index, void *context, wattle_error *error);

/* Runs jobs 0 to count - 1 in any order. After one fails no more are started. */
bool wt_parallel(size_t count, wt_job *job, void *context, wattle_error *error);

#endif
