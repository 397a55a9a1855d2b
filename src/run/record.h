/* One run of a command: what was measured, and what follows from it. */
#ifndef WT_RUN_RECORD_H
#define WT_RUN_RECORD_H

#include "meter/reading.h"
#include "report/report.h"
#include "run/child.h"
#include "run/cpu_state.h"
#include "run/idle.h"
#include "run/own.h"

/* It borrows all that it points to. */
typedef struct {
    char *const *argv;          /* NULL if there was no command */
    const wattle_table *labels; /* one row, or NULL */
    const wattle_reading *reading;
    const wt_idle *idle;      /* NULL unless it was asked for */
    wt_ending outcome;        /* with no command, only its CPU time is used, unless that is 0 */
    const char *source;       /* the tool that measured it; NULL for wattle */
    pid_t pid;                /* of a process that was only watched, or 0 */
    const char *process_name; /* of that */
    /* Each of these may be NULL. */
    const wt_own *own;
    const wt_cpu_state *cpu;
    const double *price_per_kwh, *carbon_g_per_kwh;
} wt_record;

/* record.c. NAN if it is unknown. */
double wt_record_cpu_time_s(const wt_record *record);
/* The idle power of exactly the domains in the total; NAN if any is unknown. */
double wt_record_idle_w(const wt_record *record);
double wt_record_net_j(const wt_record *record);

/* The GPUs in a reading, taken together. What is unknown is NAN, or "". */
typedef struct {
    char model[400];
    double freq_mhz;      /* the mean while busy, or if they never were, throughout */
    double power_cap_w;   /* unknown if they differ */
    double throttled;     /* the share of their busy time */
    double temperature_c; /* the mean, of the hottest */
} wt_gpu_state;
wt_gpu_state wt_record_gpus(const wt_record *record);
/* Of those in the total. */
size_t wt_reading_gpu_count(const wattle_reading *reading);
bool wt_gpu_state_is_throttled(const wt_gpu_state *state);

/* A guess from CPU time, for machines with no sensor; all NAN where there is a measurement. */
typedef struct {
    double energy_j, low_j, high_j;
    const char *assumptions;
} wt_estimate;
wt_estimate wt_record_estimate(const wt_record *record);

/* record_data.c. Adds it to a report as a row, and as an element of the JSON's "runs". A report may
 * hold any number; keys for JSON alone go in the last element of its `row_extras`. */
void wt_record_add_row(const wt_record *record, wattle_report *report);
/* Whether a label of this name would hide a result. */
bool wt_record_is_result(const char *name);
/* Each warning of a reading that has a remedy, with it. */
json_t *wt_remedies_json(const wt_warnings *warnings, wattle_report *report);

/* record_extras.c */
void wt_record_set_extra_cells(const wt_record *record, wattle_table *rows, size_t row);
json_t *wt_record_own_json(const wt_record *record, wattle_report *report);
void wt_record_say_extras(const wt_record *record, wattle_report *report);

/* record_text.c */
void wt_record_describe(const wt_record *record, wattle_report *report);
/* The cells of a row of the grid "window|count|time|energy|power". */
void wt_window_sum_add_cells(const wattle_window_sum *sum, wattle_report *report);
/* The grid of domains alone. */
void wt_reading_list_domains(const wattle_reading *reading, wattle_report *report);
/* Adds its warnings, each with its remedy. */
void wt_reading_advise(const wattle_reading *reading, wattle_report *report);
/* Why a domain is not in the total, or what is odd about it; may be "". */
const char *wt_share_remark(const wt_share *share);
/* That and its model, as the next cell of a grid. */
void wt_share_add_remark_cell(const wt_share *share, wattle_report *report);

#endif
