/* The clock or power cap that saves the most energy. docs/tune.md describes the columns and the
 * reports.
 *
 * Each function borrows its arguments and returns a report for the caller to free, or NULL with the
 * cause in `error`. Start options from {0}: later releases add fields, whose default is 0. */
#ifndef WATTLE_TUNE_H
#define WATTLE_TUNE_H

#include <stdint.h>
#include <wattle/device.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    wattle_knob knob;
    const char *const *by; /* the columns that tell sweeps apart, in place of the usual ones */
    size_t by_count;
    double default_setting; /* what changes are measured against; by default the highest swept */
    double host_power_w;    /* the rest of the node, which draws this whatever the setting */
    bool limit_slowdown;
    double max_slowdown; /* the time that may be added, as a fraction, if `limit_slowdown` */
    bool fleet;          /* the answer is one setting for each GPU type; implied by a weight */
    const char *weight;  /* the column of each workload's hours; by default gpu_hours, if any */
    bool mean_slowdown;  /* a fleet's limit is on the weighted mean, rather than each workload */
    bool details;        /* the text describes each of several sweeps in full */
    size_t resamples;    /* of the bootstrap; by default 1,000 */
    uint64_t seed;
    WATTLE_RESERVED(16);
} wattle_tune_options;

/* Analyses the sweeps in `tables`, taken together. `options` may be NULL. The report's table has a
 * row for each sweep. */
wattle_report *wattle_tune(const wattle_table *const *tables, size_t table_count,
                           const wattle_tune_options *options, wattle_error *error);

typedef struct {
    bool cpu;               /* tune the CPUs, not a GPU */
    bool choose_gpu;        /* needed if there are several */
    size_t gpu_index;       /* as nvidia-smi numbers them */
    size_t runs;            /* the settings to try; by default 6, or with `all` every one */
    size_t repeats;         /* of each; by default 1 */
    size_t warmups;         /* unmeasured runs before the first */
    double lowest;          /* nothing below this is tried, nor above the default setting */
    bool all;               /* sweep evenly, rather than search */
    const char *shard;      /* "I/N": only that share of an even sweep */
    bool dry_run;           /* report the plan, and change nothing */
    bool online;            /* search within one run, which calls wattle_step */
    double dwell_s;         /* the least that each setting is then measured for; by default 5 s */
    bool output_to_stderr;  /* the command's standard output goes there */
    const char *checkpoint; /* a CSV file that gets the measurements so far, after each */
    /* Hears, in a sentence, what is about to be changed, and then of each measurement. */
    void (*tell)(const char *sentence, void *context);
    void *context;
    WATTLE_RESERVED(16);
} wattle_live_options;

/* Changes the device's clock or cap, runs `argv` at each setting, and puts the device back. It
 * needs root; under sudo, the command runs as the user who called that. It forks, and replaces
 * signal handlers, as wattle_run_command does. Either set of options may be NULL.
 *
 * The report's table has a row for each measurement, and can be given to wattle_tune. A search that
 * was cut short still gives a report, whose exit status says so: 128 plus the signal that stopped
 * it, or that of the failure; online, it is the command's. */
wattle_report *wattle_tune_live(char *const *argv, const wattle_live_options *live,
                                const wattle_tune_options *options, wattle_error *error);

/* Under sudo, gives a file of root's to the user who called that, if it is in a folder of theirs.
 */
void wattle_tune_hand_over(const char *path);

#ifdef __cplusplus
}
#endif

#endif
