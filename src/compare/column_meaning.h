/* What a column's name says that it measures, and of what: "Total energy (kJ)", "zstd_cpu_j". */
#ifndef WT_COMPARE_COLUMN_MEANING_H
#define WT_COMPARE_COLUMN_MEANING_H

#include "base/keys.h"
#include "base/units.h"

/* In the order of the report. */
typedef enum {
    WT_ROLE_TOTAL,
    WT_ROLE_CPU,
    WT_ROLE_DRAM,
    WT_ROLE_GPU,
    WT_ROLE_OTHER_ENERGY, /* cores, net energy and the like, which may overlap the others */
    WT_ROLE_CPU_TIME,
    WT_ROLE_ESTIMATE,
    WT_ROLE_TIME,
    WT_ROLE_NONE
} wt_role;

typedef struct {
    wt_unit quantity; /* WT_JOULES or WT_SECONDS; otherwise WT_PLAIN */
    char unit[16];    /* as it is spelled; "" if there is none */
    wt_role role;     /* what it would be without `rest` */
    char rest[160];   /* the words that say neither: a tool's name, in a wide table */
    bool says_total;
    bool numbered; /* one of several, as "gpu0_j" is */
} wt_column_meaning;

/* How to take "cpu", "gpu" and the like. */
typedef enum {
    WT_PARTS_ALWAYS,     /* as parts of the machine */
    WT_PARTS_AFTER_NAME, /* so too, but only beside other words: "cpu_j" is of a tool called cpu */
    WT_PARTS_NEVER
} wt_parts;

wt_column_meaning wt_column_meaning_of(const char *name, wt_parts parts);

/* Whether it is a bound or the spread of another of the columns, as "energy_sd_j" is of "energy_j".
 */
bool wt_column_qualifies_another(const char *name, const wt_keys *columns);

/* "cpu_j" and "CPU energy"; NULL for roles that many columns may have. */
const char *wt_role_column(wt_role role);
const char *wt_role_noun(wt_role role);

static inline bool wt_role_is_part(wt_role role) {
    return role >= WT_ROLE_CPU && role <= WT_ROLE_GPU;
}

#endif
