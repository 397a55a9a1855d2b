/* protocol.json: all that is decided before anything is measured. */
#ifndef WT_STUDY_PROTOCOL_H
#define WT_STUDY_PROTOCOL_H

#include "study/analysis.h"
#include "table/document.h"

enum {
    WT_MAX_WORKLOADS = 64,
    WT_MAX_HYPOTHESES = 64,
    WT_MAX_LENGTHS = 4,
    WT_MAX_BLOCKS = 1000,
    WT_MAX_THREADS = 1024,
    WT_USUAL_TIMEOUT_S = 3600
};

/* The kinds of sensor that a study records, each summed over the machine. */
enum { WT_STUDY_DOMAINS = 7 };
extern const char *const wt_study_domains[WT_STUDY_DOMAINS];

typedef struct {
    const char *family;
    const char *command; /* NULL for a family of the load program */
    double flops, bytes; /* of one run of the command; bytes may be NAN */
} wt_study_workload;

/* Strings belong to the document. */
typedef struct {
    wt_document document;
    const char *title;
    wt_hypothesis hypotheses[WT_MAX_HYPOTHESES];
    wt_analysis_plan analysis; /* with the study's seed */
    double precision;          /* how far the ratio's interval should reach, for a pilot */

    wt_study_workload workloads[WT_MAX_WORKLOADS], reference;
    size_t workload_count;
    const char *program;   /* NULL if every workload is a command */
    double step_flops;     /* that the program is asked for */
    double most_mismatch;  /* among its families' FLOPs a step */
    const char *directory; /* of commands and files, from the study's folder */
    json_t *files;         /* each frozen file's digest, by its name; NULL if there are none */

    bool judges[WT_STUDY_DOMAINS];
    size_t threads, blocks;
    double lengths_s[WT_MAX_LENGTHS];
    size_t length_count;
    double warm_up_s, settle_s, idle_s;
    double timeout_s; /* how far a workload may overrun its window */

    double most_other_load; /* in cores */
    bool excludes_throttled;
    double most_excluded, most_drift;
    json_t *replicates; /* NULL unless it is a replication */
} wt_protocol;

/* Checks and reads the protocol's `document`, which the caller fills in and frees. */
bool wt_protocol_parse(wt_protocol *protocol, wattle_error *error);
/* Whether it judges the domain of that name, which may be NULL. */
bool wt_protocol_judges(const wt_protocol *protocol, const char *domain);
/* A wt_writer of a protocol's JSON, laid out to be read and edited. */
bool wt_protocol_write(const void *root, FILE *stream, wattle_error *error);

#endif
