/* A log being read. A format's reader finds channels and gives them readings; all that follows from
 * those is decided here, once for every format. */
#ifndef WT_LOGS_LOG_H
#define WT_LOGS_LOG_H

#include "logs/activity.h"
#include "logs/header.h"
#include "logs/integral.h"
#include "logs/stamp.h"
#include "meter/reading.h"

#include <wattle/logs.h>

enum { WT_MAX_CHANNELS = 1024 };

/* One domain's readings in the run under way. */
typedef struct {
    wt_domain domain;
    bool may_wrap; /* its counter is, or may be, RAPL's */
    bool optional; /* the tool prints 0 where the hardware has no such sensor */
    wt_integral power, counter;
    double total_j; /* from a tool that gives only totals, or NAN */
    wt_tally state; /* clocks and throttling, each sample weighing the same */
    size_t rows, missing, impossible;
    size_t date_line; /* that of its last row */
    bool knows_use;
    wt_stretch used;       /* by its own count, if it has one */
    wt_activity *activity; /* only in a survey */
} wt_log_channel;

/* What a row says of one domain; NAN where it says nothing. */
typedef struct {
    double power_w, counter_j, freq_mhz, power_cap_w;
    double use;       /* in percent */
    double throttled; /* 1 or 0 */
} wt_log_sample;

typedef struct wt_log {
    wt_lines *lines;
    const wattle_import_options *options;
    const char *source; /* the format's name */
    wt_stamp_clock clock;
    wt_cells cells;     /* for the reader to split lines into, with no need to check or free them */
    bool dates_are_own; /* the tool prints the date lines, so they outrank the user's interval */
    /* Takes each finished run. */
    bool (*deliver)(struct wt_log *log, wattle_error *error);
    void *context;
    bool surveying;            /* it is being read a first time, to find the window */
    wattle_report *plot_owner; /* NULL for no plot */
    size_t runs;               /* delivered so far */

    /* Of the run under way. */
    wt_integral_rules rules;
    wt_keys names;
    wt_log_channel **channels; /* by the number of their name */
    size_t channel_capacity;
    wt_plot *plot;
    size_t curves;
    double time_s, cpu_time_s; /* from a tool that gives only totals, or NAN */
    double dated_s;            /* what the last line that was only a date said, or NAN */
    size_t date_line;
    bool is_rounded;      /* a spreadsheet has dropped the digits that told its stamps apart */
    wattle_table *labels; /* one row */
    wt_warnings warnings;
    size_t skipped, first_skipped; /* lines */
} wt_log;

/* Splits the current line, or what is left of it, into the log's cells. */
const wt_cells *wt_log_split(wt_log *log, const char *line, char separator);

/* Readies a log whose first group of fields is set. */
void wt_log_begin_run(wt_log *log);
/* Delivers the run, if it has any channel. `deliver` frees it, and begins the next. */
bool wt_log_end_run(wt_log *log, wattle_error *error);
void wt_log_free(wt_log *log);

/* The channel of that name, new if need be. It stays where it is until the run ends. */
wt_log_channel *wt_log_find_channel(wt_log *log, const char *name, wt_kind kind,
                                    wattle_error *error);
/* "gpu-0" for "0" or "card0"; `id` may be empty. */
wt_log_channel *wt_log_find_device(wt_log *log, const char *prefix, wt_cell id, wt_kind kind,
                                   wattle_error *error);

wt_log_sample wt_log_power(double power_w);
/* With a time of NAN, the row goes by the last date line, or else by the user's interval. */
bool wt_log_add(wt_log *log, wt_log_channel *channel, double time_s, const wt_log_sample *sample,
                wattle_error *error);
void wt_log_add_mean(wt_log *log, wt_log_channel *channel, wt_stretch when, double power_w);
/* Adds to the total of the channel of that name; NAN only makes the channel. */
bool wt_log_add_total(wt_log *log, const char *name, wt_kind kind, double energy_j,
                      wattle_error *error);
/* The error for a log with no times and no interval. Always false. */
bool wt_log_ask_interval(const wt_log *log, wattle_error *error);

/* The error for a "1,234" on the current line, in a log that shows no decimal mark. Always false.
 */
bool wt_log_ask_decimal(const wt_log *log, wt_cell cell, wattle_error *error);

/* Whether the line is only a date, as `date` prints in a loop; it then times the rows after it. */
bool wt_log_take_date(wt_log *log, const char *line);
/* Counts the current line as one that should have held readings and could not be read. */
void wt_log_skip(wt_log *log);
void wt_log_label(wt_log *log, const char *name, wt_cell value);

/* conclude.c. The integral that stands for a channel, and the time that all of those span. */
const wt_integral *wt_channel_integral(const wt_log_channel *channel);
wt_stretch wt_log_span(const wt_log *log);
/* The run's figures and warnings, without the channels named in `unused`. */
wattle_reading *wt_log_conclude(const wt_log *log, const wt_keys *unused, wattle_error *error);

/* doubts.c */
void wt_log_doubt_channel(const wt_log *log, const wt_log_channel *channel, wt_warnings *warnings);
void wt_log_doubt_clock(const wt_log *log, wt_warnings *warnings);
void wt_log_doubt_lines(const wt_log *log, wt_warnings *warnings);

#endif
