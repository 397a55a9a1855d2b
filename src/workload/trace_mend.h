/* Python and printf write infinities and NaN as bare words, which JSON lacks. This turns each into
 * an empty string as a trace streams past. */
#ifndef WT_WORKLOAD_TRACE_MEND_H
#define WT_WORKLOAD_TRACE_MEND_H

#include "base/text.h"

/* Where the last piece ended. Start from {0}. */
typedef struct {
    bool in_string, after_backslash;
} wt_mender;

/* No such word may lie across two pieces. */
void wt_mend_piece(wt_mender *mender, wt_text *piece);

#endif
