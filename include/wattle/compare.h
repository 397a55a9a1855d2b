/* Which tool uses less energy, by how much, and how sure that is. docs/compare.md has the model. */
#ifndef WATTLE_COMPARE_H
#define WATTLE_COMPARE_H

#include <stdint.h>
#include <wattle/report.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { WATTLE_LIKELIHOOD_NORMAL, WATTLE_LIKELIHOOD_STUDENT } wattle_likelihood;

/* Start from {0}: whatever is left at 0 or NULL takes its default. Fractions are 0.05 for 5%. */
typedef struct {
    /* Columns. `pair` and `group` may name several, with commas between them. */
    const char *pair;    /* what was solved: "problem"; "none" makes all runs repeats of one */
    const char *group;   /* what solved it: "tool"; "file" makes each table a tool */
    const char *outcome; /* what the energy buys */
    const char *size;    /* of each problem: "size", else the baseline's own reading */
    const char *columns; /* the header, with commas, in place of any that a table has */

    const char *baseline;          /* the first tool */
    const char *const *candidates; /* every other tool */
    size_t candidate_count;
    const char *const *metrics; /* the total, every energy column, and time */
    size_t metric_count;
    const char *const *exclude; /* tools and problems to leave out */
    size_t exclude_count;
    bool drop_incomplete; /* leave out readings that are no number, rather than refuse them */
    bool trust_runs;      /* keep runs that were very short or exited with an error */

    wattle_likelihood likelihood;
    double prior_mean;   /* of mu, the typical log ratio: 0 */
    double prior_sd;     /* of mu: 1 */
    double prior_spread; /* the scale of sigma's half-normal prior: 1 */
    double prior_nu;     /* the mean of nu's Gamma prior, whose shape is 2: 20 */

    double rope;      /* tools this close are practically equal: 0.05 */
    double precision; /* plan for a typical ratio known this closely: 0.05 */
    /* Makes wattle_report_exit_status tell of a regression that large that is 95% probable. */
    bool gate;
    double fail_if_worse;

    const char *draws_path; /* a file to write posterior draws to, as JSON for ArviZ */
    uint64_t seed;          /* of those draws, and of the predictive check */
    WATTLE_RESERVED(16);
} wattle_compare_options;

/* Compares each tool with the baseline. A table is long (a row a run) or wide (a column a tool);
 * tables that name no tools are one tool each. `options` may be NULL. */
wattle_report *wattle_compare(const wattle_table *const *tables, size_t table_count,
                              const wattle_compare_options *options, wattle_error *error);

#ifdef __cplusplus
}
#endif

#endif
