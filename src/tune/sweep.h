/* Tables -> sweeps: one workload on one device, measured at several settings of one knob. */
#ifndef WT_TUNE_SWEEP_H
#define WT_TUNE_SWEEP_H

#include "base/units.h"
#include "report/report.h"
#include "table/column.h"

#include <math.h>
#include <wattle/tune.h>

enum { WT_LEAST_SETTINGS = 4, WT_MOST_SETTINGS = 2000 };

static inline double wt_first_known(double first, double second) {
    return isnan(first) ? second : first;
}

/* What differs between the knobs, for those who speak of them. */
typedef struct {
    const char *column, *noun, *title;
    wt_unit unit;
} wt_knob_words;
const wt_knob_words *wt_knob(wattle_knob knob);
/* As a user would type it back, with its unit: "1005 MHz", "250 W". */
wt_short_text wt_setting_text(wattle_knob knob, double setting);

#define WT_NAME_THE_CLOCK                                                                          \
    "give the clock that each run was set to as freq_mhz; wattle import can take it from the "     \
    "logs' names, with --name '{workload}_{freq_mhz}.csv'"

/* One row. What it does not give is NAN. */
typedef struct {
    const wattle_table *table;
    size_t row;
    size_t family;              /* the same for rows that differ in nothing but the knobs */
    const char *gpu, *workload; /* or NULL */
    double freq_mhz, cap_w, power_w;
    double time_s; /* of the work, or of one unit of a throughput */
    double actual_mhz, throttled, hours, shard;
    double devices; /* that the power is summed over */
    bool predicted, by_throughput;
} wt_trial;

/* Start from {0}, and free it whatever happens. */
typedef struct {
    wt_trial *items;
    size_t count, capacity;
    wt_keys families;
    const char **keys; /* the columns that tell families apart */
    size_t key_count;
} wt_trials;

/* Rows that are left out, of which a warning names the first. Start from {0}. */
typedef struct {
    size_t count;
    const wattle_table *table;
    size_t row;
    const char *why;
} wt_omissions;

/* omissions.c */
void wt_omit(wt_omissions *omissions, const wattle_table *table, size_t row, const char *why);
void wt_warn_of_omissions(const wt_omissions *omissions, wattle_report *report);

/* trials.c. Rows that cannot be used are named in a warning. */
bool wt_trials_read(const wattle_table *const *tables, size_t table_count,
                    const wattle_tune_options *options, wt_trials *trials, wattle_report *report,
                    wattle_error *error);
void wt_trials_free(wt_trials *trials);

/* The trials at one setting: geometric means, and the standard errors of their logarithms, which
 * are NAN without repeats. */
typedef struct {
    double setting, power_w, time_s;
    double power_error, time_error, energy_error;
    double actual_mhz, throttled; /* means; NAN if unknown */
    size_t repeats;
    bool left_out; /* of the fits, since something other than the setting ruled */
} wt_point;

/* pool.c. Half the 95% interval that one of a point's standard errors gives, as a fraction. */
double wt_point_margin(const wt_point *point, double error);

typedef struct {
    wattle_knob knob;
    wt_point *points; /* in order of setting */
    size_t count;
    size_t family;
    double hours;        /* NAN if unknown */
    double listed_hours; /* the sum from tables of hours, which replaces what its own rows give */
    double devices;      /* that the power is summed over; a cap, and hours, are those of each */
    bool predicted, by_throughput;
    bool unnamed_clocks; /* its rows ran at different clocks, and none says which was set */
    wt_text name;
} wt_sweep;

/* Start from {0}, and free it whatever happens. */
typedef struct {
    wt_sweep *items;
    size_t count, capacity;
    wattle_table *labels; /* for each sweep, a row of the cells that tell it apart */
} wt_sweeps;

/* sweeps.c. Sweeps with too few settings are included. */
bool wt_sweeps_read(const wattle_table *const *tables, size_t table_count,
                    const wattle_tune_options *options, wt_sweeps *sweeps, wattle_report *report,
                    wattle_error *error);
void wt_sweeps_free(wt_sweeps *sweeps);

/* hours.c. Whether a table has weights and no setting, and so is no sweep. */
bool wt_lists_hours(const wattle_table *table, const wattle_tune_options *options);
/* From the tables that list hours, gives each sweep those of the rows that agree with it in every
 * label that both have. */
bool wt_sweeps_take_hours(wt_sweeps *sweeps, const wattle_table *const *tables, size_t table_count,
                          const wattle_tune_options *options, wattle_report *report,
                          wattle_error *error);

/* labels.c. Adds a row's cells to a key, in which 8.0 is 8. */
void wt_append_labels(wt_text *key, const wt_column *columns, size_t count, size_t row);
/* Fills the last sweep's row of labels from one of its trials. */
bool wt_sweeps_label(wt_sweeps *sweeps, const wt_trials *trials, const wt_trial *trial,
                     wattle_error *error);
/* Names each by its GPU, its workload and whichever other labels vary. */
bool wt_sweeps_name(wt_sweeps *sweeps, wattle_error *error);
/* NULL if the sweep has none. */
const char *wt_sweep_label(const wt_sweeps *sweeps, size_t index, const char *column);
/* Adds to a key what the sweeps of one fleet share: the GPU type, the knob and the other settings.
 */
void wt_append_fleet(wt_text *key, const wt_sweeps *sweeps, size_t index);

#endif
