/* Preregistered energy studies. A study is a folder: a protocol, its SHA-256 digest, a hash-chained
 * log of windows and notes, and the report. docs/study.md describes each step and file.
 *
 * Each function borrows its arguments and returns a report for the caller to free, or NULL with the
 * cause in `error`. Options may be NULL; start them from {0}: later releases add fields, whose
 * default is 0. */
#ifndef WATTLE_STUDY_H
#define WATTLE_STUDY_H

#include <stdint.h>
#include <wattle/report.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    bool quick;            /* short windows and few blocks: a few minutes in all */
    bool gpu;              /* run wattle-load-cuda, and judge the GPU's energy */
    const char *replicate; /* a frozen study, whose protocol to take in place of the template */
    /* The user's own workloads: `family`, `command` (for the shell), and the `flops` and perhaps
     * `bytes` of one run. A family called "reference" replaces the reference kernel. */
    const wattle_table *workloads;
    const char *const *files; /* more files to freeze */
    size_t file_count;
    size_t blocks, threads;
    double window_s; /* of the shorter windows */
    uint32_t seed;
    bool has_seed;
    WATTLE_RESERVED(16);
} wattle_study_init_options;

/* Writes protocol.json in `folder`, which is made if need be, and must not hold a study. */
wattle_report *wattle_study_init(const char *folder, const wattle_study_init_options *options,
                                 wattle_error *error);
/* Fixes the protocol and the workloads' files. The JSON has the "digest" to publish. */
wattle_report *wattle_study_freeze(const char *folder, wattle_error *error);

typedef struct {
    size_t done, total;   /* windows, of those that this call set out to measure */
    size_t block, blocks; /* the one under way, from 1, and the protocol's number */
    const char *family;   /* what is about to be measured */
    double remaining_s;   /* an estimate */
} wattle_study_progress;

typedef struct {
    bool time_only;    /* needs no sensor, and claims nothing about energy */
    const char *shard; /* "I/N": only every Nth block, from the Ith. A pilot has none */
    size_t blocks;     /* of a pilot; 3 by default */
    /* Called between windows. Returning false stops the run, which can be resumed. */
    bool (*progress)(const wattle_study_progress *progress, void *context);
    void *context;
    WATTLE_RESERVED(16);
} wattle_study_run_options;

/* Measures the blocks that are not done yet; once all are, analyses them. It fails with
 * WATTLE_NO_SENSOR if the protocol's sensors are absent, do not respond to load, or are lost.
 * Meanwhile it replaces signal handlers as wattle_run_command does, and pins the calling thread. */
wattle_report *wattle_study_run(const char *folder, const wattle_study_run_options *options,
                                wattle_error *error);
/* Measures a few blocks that are not data, and tells whether the machine is "ready" and the
 * "blocks_needed". The study need not be frozen. */
wattle_report *wattle_study_pilot(const char *folder, const wattle_study_run_options *options,
                                  wattle_error *error);
/* Logs a deviation from the protocol, even while the study runs. */
wattle_report *wattle_study_note(const char *folder, const char *text, wattle_error *error);
/* Copies into `folder` the shards' logs from other copies of the same study. */
wattle_report *wattle_study_merge(const char *folder, const char *const *copies, size_t copy_count,
                                  wattle_error *error);

/* Analyses the log as the protocol says, and writes the report and the raw windows in `folder`. */
wattle_report *wattle_study_analyze(const char *folder, wattle_error *error);
/* Recomputes the digest, the chains and the figures. The first that differs is a WATTLE_FAILED. */
wattle_report *wattle_study_verify(const char *folder, wattle_error *error);

typedef struct {
    size_t resamples; /* 10,000 by default */
    uint32_t seed;
    bool has_seed;
    WATTLE_RESERVED(16);
} wattle_study_windows_options;

/* The same analysis, as exploratory, of a table of `family`, `block`, `flops`, `bytes`, `time_s`,
 * `energy_j` and `idle_w`: one for each `session` and `domain`, if it has those. */
wattle_report *wattle_study_analyze_windows(const wattle_table *windows,
                                            const wattle_study_windows_options *options,
                                            wattle_error *error);

#ifdef __cplusplus
}
#endif

#endif
