/* The names that the built-in GPUs go by. */
#ifndef WT_GPU_NAMES_H
#define WT_GPU_NAMES_H

#include "table/embedded.h"

/* By its own name, or its driver's name for it; NULL if there is none. */
const wt_embedded *wt_find_gpu_file(const char *name);

/* The name of the built-in that someone means by one of those, or by some of their words: "H100",
 * "A100-80GB", "4090". NULL if there is none. */
const char *wt_gpu_meant(const char *typed);

/* Sets the error to say that no built-in has that name, and which come near. Always false. */
bool wt_refuse_gpu_name(const char *typed, wattle_error *error);

#endif
