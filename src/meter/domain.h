/* A domain: a part of the machine that one sensor covers. */
#ifndef WT_METER_DOMAIN_H
#define WT_METER_DOMAIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WT_NO_DOMAIN SIZE_MAX
#define WT_MODULE_NOTE "the CPU, GPU and their memory"

typedef enum {
    WT_KIND_PACKAGE,
    WT_KIND_CORE,
    WT_KIND_UNCORE,
    WT_KIND_DRAM,
    WT_KIND_GPU,
    WT_KIND_PLATFORM,
    WT_KIND_MODULE, /* a board that holds both CPU and GPU: Jetson, Grace Hopper, MI300A */
    WT_KIND_BATTERY,
    WT_KIND_WALL
} wt_kind;

/* Plain data, so that a reading can keep a copy. Strings by pointer are literals. */
typedef struct {
    char name[96];   /* distinct within a meter */
    char id[96];     /* what the system calls it: a folder, a UUID; may be empty */
    char device[96]; /* a GPU's model; may be empty */
    wt_kind kind;
    const char *sensor;   /* the back end's name */
    const char *note;     /* NULL, or what its name would not lead one to expect */
    const char *caveat;   /* NULL, or a warning that follows its name when it is in the total */
    const char *unusable; /* NULL, or why it is never read; a warning has the details */
    size_t same_as;       /* an earlier domain that covers the same hardware, or WT_NO_DOMAIN */
    bool maybe_distinct;  /* `same_as` is a guess, which different readings disprove */
    size_t circuit;       /* enclosing meters of one kind are added up only if this is the same */
    bool never_counts;    /* it is of a sort that gives only power, so that is worth no warning */
    double range_j;       /* where its counter wraps; NAN if unknown or never */
    double update_s;      /* how often the hardware refreshes it */
    double most_w;        /* the most it is built to draw; NAN if unknown */
    double power_cap_w;   /* NAN if unknown */
} wt_domain;

/* One look at a sensor. What it did not give is NAN. */
typedef struct {
    double counter_j, power_w, freq_mhz, temperature_c;
    bool knows_state, idle, throttled;
    bool asleep;       /* and so was not asked */
    const char *fault; /* why there is neither a counter nor a power; never freed */
} wt_sample;

/* Temperatures change slowly, and asking costs as much as asking for energy. */
enum { WT_SAMPLES_A_TEMPERATURE = 10 };

/* A domain of which nothing else is known yet. */
wt_domain wt_domain_of(wt_kind kind, const char *sensor);
wt_sample wt_empty_sample(void);

const char *wt_kind_name(wt_kind kind);
/* Whether domains of this kind never overlap those of another such kind, and so are added up. */
bool wt_kind_is_summed(wt_kind kind);
/* Whether it is a meter around those. */
bool wt_kind_encloses(wt_kind kind);

#endif
