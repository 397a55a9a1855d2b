/* What a column of a meter's table holds, going by the words in its heading. Unlike the table
 * reader, which looks for a known name, this makes what it can of any. */
#ifndef WT_LOGS_HEADING_H
#define WT_LOGS_HEADING_H

#include "logs/cells.h"
#include "meter/domain.h"

typedef enum {
    WT_HOLDS_OTHER,
    WT_HOLDS_DATE,
    WT_HOLDS_TIME,
    WT_HOLDS_POWER,
    WT_HOLDS_ENERGY,
    WT_HOLDS_DEVICE,
    WT_HOLDS_HOST,
    WT_HOLDS_NAME, /* or number, of something */
    WT_HOLDS_USE,  /* of a GPU, in percent */
    WT_HOLDS_CLOCK /* of a GPU's cores */
} wt_holding;

typedef struct {
    wt_holding holds;
    int rank;      /* among columns that hold the same, the highest is the one meant */
    double scale;  /* to seconds, watts or joules; 0 if it names no unit */
    wt_kind kind;  /* the wall, unless it names a part */
    bool is_mains; /* it speaks of the whole machine or its supply */
} wt_heading;

wt_heading wt_heading_read(wt_cell cell);
/* What the unit in a column's heading is worth; `otherwise` if it names none. */
double wt_heading_scale(const wt_cells *header, size_t column, double otherwise);

#endif
