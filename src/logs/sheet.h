/* Logs that are a header and then rows. A format says which column is which; the rows are read
 * here. */
#ifndef WT_LOGS_SHEET_H
#define WT_LOGS_SHEET_H

#include "logs/log.h"

enum { WT_MAX_GAUGES = 64, WT_MAX_THROTTLES = 6, WT_SURVEYED_ROWS = 512 };

/* The columns that describe one domain, of each device if the rows name devices. */
typedef struct {
    char name[48];
    wt_kind kind;
    size_t power, counter, freq, power_cap, use;
    double power_scale, counter_scale;  /* of a bare number, to watts and joules */
    size_t throttles[WT_MAX_THROTTLES]; /* each "Active" or not, or NVML's mask in hexadecimal */
    size_t throttle_count;
    bool may_wrap, optional; /* as in wt_log_channel */
    const char *note;        /* as in wt_domain */
} wt_gauge;

typedef struct {
    /* The format's, to fill in. */
    size_t date, time; /* a stamp, in one column or two; or a number */
    double time_scale; /* of a number, to seconds; 0 to go by its size */
    size_t host, device, model;
    bool takes_turns; /* with no device column, the rows may still be of several GPUs in turn */
    bool is_homemade; /* of no known tool, so that less is taken for granted */
    wt_gauge gauges[WT_MAX_GAUGES];
    size_t gauge_count;

    /* Found from the header and the first rows. */
    char separator;
    size_t width;
    wattle_decimal decimal;
    size_t turns;      /* the GPUs that take turns; 0 if they do not */
    bool ignores_time; /* its stamps are rounded, and the user has given the interval */
} wt_sheet;

/* Adds one, all of whose columns are WT_ABSENT; NULL past the limit. */
wt_gauge *wt_sheet_gauge(wt_sheet *sheet, const char *name, wt_kind kind);

typedef struct {
    bool (*is_header)(const char *line);
    /* Called for the first header, and for any that differs from the one before. */
    bool (*describe)(wt_log *log, const wt_cells *header, wt_sheet *sheet, wattle_error *error);
    /* For tools that align columns with blanks. Leaves a line's fields in `cells`, without any
     * stamp, and is false if it is to be passed over. NULL for CSV. */
    bool (*split)(const char *line, wt_cells *cells);
} wt_dialect;

/* `header`, with commas, stands for the log's own; NULL to use that, or else the user's. */
bool wt_sheet_read(wt_log *log, const wt_dialect *dialect, const char *header, wattle_error *error);

/* sheet_row.c, for the reader itself. */
typedef struct {
    wt_cells cells;
    bool stamped; /* by what came before the cells */
    wt_stamp stamp;
    /* The last stamp that was read in full, as far as its minute, which most rows share. */
    char minute_text[32];
    size_t minute_length;
    wt_stamp minute;
} wt_sheet_row;
bool wt_sheet_split(const wt_sheet *sheet, const wt_dialect *dialect, const char *line,
                    size_t length, wt_sheet_row *row);
/* False if the row should have a time and that cannot be read; NAN if the sheet has none. */
bool wt_sheet_time(const wt_sheet *sheet, wt_sheet_row *row, wt_stamp_clock *clock, double *time_s);
/* False if a cell that should be a reading is neither a number nor missing; that is `culprit`. */
bool wt_sheet_sample(const wt_sheet *sheet, const wt_gauge *gauge, const wt_cells *cells,
                     wt_log_sample *sample, wt_cell *culprit);

/* sheet_header.c. Sets the separator and the width. For a header that `is_given`, and is not the
 * log's own, the rows show the separator. */
void wt_sheet_split_header(wt_sheet *sheet, const wt_dialect *dialect, const wt_log *log,
                           bool is_given, const char *line, wt_sheet_row *row);
/* If the next of `lines` is a row of units, puts them into the header, and returns true. */
bool wt_sheet_add_units(wt_text *header, const wt_lines *lines);

/* sheet_decimal.c. Looks ahead for the decimal mark. */
bool wt_sheet_find_decimal(wt_log *log, const wt_dialect *dialect, wt_sheet *sheet,
                           wattle_error *error);

/* sheet_survey.c. A column's first cell that starts with a digit, in the rows to come; or "". */
wt_cell_copy wt_sheet_first_figure(const wt_log *log, const wt_sheet *sheet, size_t column);
/* Whether a column goes round a few values in those rows, as the names of devices do. */
bool wt_sheet_goes_round(const wt_log *log, const wt_sheet *sheet, size_t column);
/* Looks ahead for the rows' order, rounded stamps, and GPUs that take turns. */
void wt_sheet_survey(wt_log *log, const wt_dialect *dialect, const wt_cells *header,
                     wt_sheet *sheet);

#endif
