/* A search on a real device. */
#ifndef WT_TUNE_LIVE_H
#define WT_TUNE_LIVE_H

#include "device/guard.h"
#include "meter/reading.h"
#include "run/blocks.h"
#include "run/child.h"
#include "tune/tuning.h"

/* A search steps down from the default until it has this many, and then follows the curve. */
enum { WT_BLIND_SETTINGS = 3 };

typedef struct {
    char *const *argv;
    wattle_live_options live;
    wattle_tune_options options;
    wt_shard shard;
    wt_device device;
    wt_settings settings; /* those of the device that may be tried; the last is the default */
    double *plan;         /* of an even sweep, in the order of running, with repeats; or NULL */
    size_t plan_count;

    wt_guard guard;
    wattle_meter *meter;
    wt_child child;
    wt_text variables[2]; /* for the command's environment */
    char *environment[3];

    wt_text workload;     /* the command; online, also which search this is */
    wattle_report *log;   /* the measurements as its rows, and the warnings */
    size_t searched_from; /* the first row of the search that is under way */
    int status;           /* other than 0 if it was cut short */
} wt_live;

/* One measurement under way. Start from {0}. */
typedef struct {
    double setting;
    wattle_window *window;
    wt_sum clock; /* where the device is asked for it, rather than the meter */
} wt_stint;

/* live.c */
void wt_live_tell(const wt_live *live, const char *format, ...) WT_PRINTF(2, 3);

/* caller.c. Whether wattle is root through sudo, and for whom. */
bool wt_sudo_caller(uid_t *uid, gid_t *gid);
/* Forks the command, to run on the device as that user. `steps` is NULL, or one more NAME=VALUE. */
bool wt_live_prepare_command(wt_live *live, const char *steps, wattle_error *error);

/* plan.c. Chooses the settings, and for an even sweep their order. */
bool wt_live_plan(wt_live *live, wattle_error *error);
/* What is about to be done to the device, in a sentence or two. */
void wt_live_intent(const wt_live *live, wt_text *text);
void wt_live_describe_plan(const wt_live *live, wattle_report *report);

/* search.c. From the rows of this search: the next setting, or NAN when it is done; and, if `best`
 * is not NULL, what to expect at the best so far. */
bool wt_live_next(const wt_live *live, double *next, wt_choice *best, wattle_error *error);

/* stint.c */
bool wt_live_open_meter(wt_live *live, wattle_error *error);
bool wt_live_set(wt_live *live, double setting, wattle_error *error);
/* Waits for the command for a moment, and samples the clock. */
bool wt_stint_wait(wt_live *live, wt_stint *stint, double time_s, wattle_error *error);
/* Ends the stint's window, and gives the device's part of it. */
bool wt_stint_read(wt_live *live, wt_stint *stint, wt_point *point, wattle_error *error);
/* Adds a row, and tells of it. It fails if the setting plainly had no effect. */
bool wt_live_record(wt_live *live, const wt_point *point, wattle_error *error);

/* runs.c and online.c. Each leaves the device for its caller to put back. */
bool wt_live_runs(wt_live *live, wattle_error *error);
bool wt_live_online(wt_live *live, wattle_error *error);

/* live_report.c. Takes over the log. */
wattle_report *wt_live_report(wt_live *live, wattle_error *error);

#endif
