/* What reading and writing a profile's file share. */
#ifndef WT_GPU_PROFILE_FORMAT_H
#define WT_GPU_PROFILE_FORMAT_H

#include "gpu/profile.h"
#include "table/document.h"

enum { WT_PROFILE_FORMAT = 1 };

/* A number in a struct, and the range that a file may give it. A NULL key ends a list. */
typedef struct {
    const char *key;
    size_t offset;
    double least, most;
} wt_number_key;

extern const wt_number_key wt_datasheet_keys[];   /* of wt_gpu */
extern const wt_number_key wt_calibration_keys[]; /* of wt_calibration */

/* Fills in `gpu`, which holds the profile that the document is `like`, or else only priors. */
bool wt_profile_read(const wt_document *document, wt_gpu *gpu, wattle_error *error);

#endif
