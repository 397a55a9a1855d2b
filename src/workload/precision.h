/* Number formats. */
#ifndef WT_WORKLOAD_PRECISION_H
#define WT_WORKLOAD_PRECISION_H

#include "base/error.h"

/* fp32 runs on the vector units, the others on tensor cores. tf32 is stored as fp32. */
typedef enum { WT_FP32, WT_TF32, WT_FP16, WT_BF16, WT_PRECISION_COUNT } wt_precision;

const char *wt_precision_name(wt_precision precision);
double wt_precision_bytes(wt_precision precision);
/* Takes PyTorch's names ("bfloat16", "torch.float32") too. */
bool wt_precision_parse(const char *text, wt_precision *precision, wattle_error *error);

#endif
