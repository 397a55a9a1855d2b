/* Comparing commands by running them many times, interleaved. docs/bench.md has the method. */
#ifndef WATTLE_BENCH_H
#define WATTLE_BENCH_H

#include <wattle/compare.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each string is a line for the shell, in which {problem} stands for the problem, as text. */
typedef struct {
    const char *command;
    const char *name;    /* NULL for the command itself */
    const char *prepare; /* NULL, or run before each run, unmeasured */
    const char *outcome; /* NULL, or run after each, to print a number: what the run achieved */
    WATTLE_RESERVED(4);
} wattle_bench_command;

typedef struct {
    const char *name, *value;
} wattle_bench_label;

typedef struct {
    const char *tool, *problem; /* what is running; `problem` may be NULL */
    bool warming_up;
    size_t runs;      /* measured so far */
    double fraction;  /* of the whole, as far as can be told; NAN at first */
    double left_s;    /* likewise */
    double precision; /* reached so far; NAN at first */
} wattle_bench_progress;

/* Start from {0}: whatever is left at 0 or NULL takes its default. */
typedef struct {
    const wattle_bench_command *commands; /* required; the first is the baseline */
    size_t command_count;
    const char *const *problems;
    size_t problem_count;
    const wattle_bench_label *labels; /* more columns for the table */
    size_t label_count;

    /* A round runs every command on every problem. */
    size_t runs;      /* exactly this many rounds, whatever the precision */
    size_t min_runs;  /* rounds, whatever the budget */
    size_t max_runs;  /* 1,000 */
    double precision; /* of the ratio's 95% interval, either way: 0.02 */
    double budget_s;  /* 30 s, or 10 min if a precision is given; none with `runs` or `shard` */

    int warmup;        /* unmeasured runs of each command on each problem: 1; negative for none */
    double window_s;   /* repeat shorter commands: 20 updates of the sensor; negative for never */
    double cooldown_s; /* rest before each run */
    uint64_t seed;     /* of the order */
    const char *shard; /* "I/N": only that share of the blocks */
    const char *shell; /* for every command; by default /bin/sh, and none where none needs it */
    FILE *output;     /* for what the commands print, their errors going to stderr; NULL drops it */
    const char *gpus; /* as for wattle_meter_new_for */
    bool ignore_failure;
    bool require_sensor;

    const char *store; /* a path, as in store.h */
    bool no_store;
    bool resume; /* continue the last benchmark with these commands and settings, if there is one */

    /* Called before each run, and each second during one. It should be quick. */
    void (*progress)(const wattle_bench_progress *progress, void *context);
    void *context;

    wattle_compare_options compare; /* for the verdict */
    WATTLE_RESERVED(16);
} wattle_bench_options;

/* The report's table has a row for each run, in the order run. A benchmark that a failure or a
 * signal ends early still reports what it finished: wattle_report_exit_status is then the failure's
 * status, or 128 plus the signal. One that fails with no block finished gives NULL. Signals are
 * handled as in wattle_run_command. */
wattle_report *wattle_bench(const wattle_bench_options *options, wattle_error *error);

/* The same report from the tables of a benchmark's shards. It names any that are missing, and
 * refuses one given twice. `options` may be NULL. */
wattle_report *wattle_bench_merge(const wattle_table *const *shards, size_t shard_count,
                                  const wattle_compare_options *options, wattle_error *error);

#ifdef __cplusplus
}
#endif

#endif
