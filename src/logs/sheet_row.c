/* One row of a sheet: its cells, its time and its readings. */
#include "logs/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* NVML's reasons that mean the cap, heat or the power supply held the clock down. */
enum { THROTTLING_MASK = 0x4 | 0x8 | 0x20 | 0x40 | 0x80 };

wt_gauge *wt_sheet_gauge(wt_sheet *sheet, const char *name, wt_kind kind) {
    if (sheet->gauge_count == WT_MAX_GAUGES) {
        return NULL;
    }
    wt_gauge *gauge = &sheet->gauges[sheet->gauge_count++];
    *gauge = (wt_gauge){.kind = kind, .power_scale = 1, .counter_scale = 1};
    gauge->power = gauge->counter = gauge->freq = gauge->power_cap = gauge->use = WT_ABSENT;
    snprintf(gauge->name, sizeof gauge->name, "%s", name);
    return gauge;
}

/* Between blanks, "2024-03-08 05:48:08" is two cells under one heading. */
static void join_stamp(const wt_sheet *sheet, wt_cells *cells) {
    size_t at = sheet->time;
    while (cells->count > sheet->width && at < cells->count - 1) {
        wt_stamp stamp;
        const char *end = wt_stamp_prefix(cells->items[at].start, &stamp);
        if (!end || end < cells->items[at + 1].end) {
            return;
        }
        cells->items[at].end = cells->items[at + 1].end;
        cells->count--;
        memmove(&cells->items[at + 1], &cells->items[at + 2],
                (cells->count - at - 1) * sizeof(wt_cell));
    }
}

bool wt_sheet_split(const wt_sheet *sheet, const wt_dialect *dialect, const char *line,
                    size_t length, wt_sheet_row *row) {
    if (dialect->split) {
        const char *rest = wt_stamp_leading(line, &row->stamp);
        row->stamped = rest != NULL;
        return dialect->split(rest ? rest : line, &row->cells);
    }
    wt_cells_split(&row->cells, line, length, sheet->separator);
    if (sheet->separator == ' ') {
        join_stamp(sheet, &row->cells);
    }
    return true;
}

static bool read_number_time(const wt_sheet *sheet, wt_cell cell, wt_stamp_clock *clock,
                             double *time_s) {
    enum { DAYS_TO_1970 = 25569 }; /* from a spreadsheet's day 0 */
    bool comma = memchr(cell.start, ',', wt_cell_length(cell)) != NULL;
    /* "1.250" is likelier to be seconds from a script that ignores the locale, but not of ms. */
    bool is_fine = sheet->time_scale > 0 && sheet->time_scale < 1;
    wattle_decimal mark = comma || is_fine ? sheet->decimal : WATTLE_DECIMAL_POINT;
    *time_s = wt_cell_quantity(cell, mark, WT_SECONDS, sheet->time_scale ? sheet->time_scale : 1);
    wt_stamp stamp;
    if (sheet->time_scale == WT_DAY_S) {
        /* Its ten decimals hold no more than milliseconds for sure. */
        *time_s = round(1e3 * (*time_s - (double)DAYS_TO_1970 * WT_DAY_S)) / 1e3;
    }
    if (wt_stamp_from_epoch(*time_s, &stamp)) {
        stamp.zone_s = sheet->time_scale == WT_DAY_S ? NAN : 0;
        /* 1.71137E+12 has lost its seconds; NumPy's eighteen decimals have not. */
        const char *plus = memchr(cell.start, '+', wt_cell_length(cell));
        stamp.is_rounded = plus && plus - cell.start < (ptrdiff_t)strlen("1.711370001E");
        *time_s = wt_stamp_clock_read(clock, &stamp);
    }
    return fabs(*time_s) < 1e12;
}

/* "08" or "08.957"; otherwise NAN. */
static inline double seconds_in(wt_cell cell) {
    bool is_whole = wt_cell_length(cell) == 2;
    if ((!is_whole && (wt_cell_length(cell) < 4 || cell.start[2] != '.')) ||
        !wt_is_digit(cell.start[0]) || !wt_is_digit(cell.start[1])) {
        return NAN;
    }
    wt_cell rest;
    double seconds = wt_cell_number(cell, WATTLE_DECIMAL_POINT, &rest);
    return rest.start == rest.end && seconds < 60 ? seconds : NAN;
}

static void remember_minute(wt_sheet_row *row, wt_cell cell) {
    const char *colon = memrchr(cell.start, ':', wt_cell_length(cell));
    size_t length = colon ? (size_t)(colon + 1 - cell.start) : 0;
    char text[sizeof row->minute_text + 2];
    row->minute_length = 0;
    if (length >= 5 && length < sizeof row->minute_text && colon[-3] == ':' &&
        memchr(cell.start, ':', length) == colon - 3 &&
        !isnan(seconds_in((wt_cell){colon + 1, cell.end}))) {
        snprintf(text, sizeof text, "%.*s00", (int)length, cell.start);
        memcpy(row->minute_text, cell.start, length);
        row->minute_length =
            wt_stamp_prefix(text, &row->minute) && isnan(row->minute.zone_s) ? length : 0;
    }
}

static inline bool recall_minute(const wt_sheet_row *row, wt_cell cell, wt_stamp *stamp) {
    size_t length = row->minute_length;
    if (length == 0 || wt_cell_length(cell) <= length ||
        memcmp(cell.start, row->minute_text, length) != 0) {
        return false;
    }
    double seconds = seconds_in((wt_cell){cell.start + length, cell.end});
    *stamp = row->minute;
    stamp->day_first_s += seconds;
    stamp->month_first_s += seconds;
    return !isnan(seconds);
}

bool wt_sheet_time(const wt_sheet *sheet, wt_sheet_row *row, wt_stamp_clock *clock,
                   double *time_s) {
    if (sheet->time == WT_ABSENT) {
        *time_s = row->stamped ? wt_stamp_clock_read(clock, &row->stamp) : NAN;
        return true;
    }
    wt_cell cell = wt_cells_at(&row->cells, sheet->time);
    wt_stamp stamp;
    if (sheet->date == WT_ABSENT && recall_minute(row, cell, &stamp)) {
        *time_s = wt_stamp_clock_read(clock, &stamp);
        return true;
    }
    wt_cell_copy text = wt_cell_string(cell);
    if (sheet->date != WT_ABSENT && !memchr(cell.start, '/', wt_cell_length(cell)) &&
        wt_cell_length(cell) < sizeof "2024-03-08 05:48:08" - 1) {
        snprintf(text.text, sizeof text.text, "%.40s %.*s",
                 wt_cell_string(wt_cells_at(&row->cells, sheet->date)).text,
                 (int)wt_cell_length(cell), cell.start);
    }
    const char *rest = wt_stamp_prefix(text.text, &stamp);
    /* What may follow is the name of a zone. */
    if (rest && (!*rest || (rest[0] == ' ' && rest[1] >= 'A'))) {
        remember_minute(row, cell);
        *time_s = wt_stamp_clock_read(clock, &stamp);
        return true;
    }
    return read_number_time(sheet, cell, clock, time_s);
}

static inline double lenient(const wt_sheet *sheet, const wt_cells *cells, size_t column) {
    if (column == WT_ABSENT) {
        return NAN;
    }
    wt_cell cell = wt_cells_at(cells, column);
    cell.start += *cell.start == '('; /* rocm-smi's "(1700Mhz)" */
    return wt_cell_number(cell, sheet->decimal, NULL);
}

static inline bool strict(const wt_sheet *sheet, const wt_cells *cells, size_t column, wt_unit unit,
                          double scale, double *value, wt_cell *culprit) {
    *value = NAN;
    if (column == WT_ABSENT) {
        return true;
    }
    *culprit = wt_cells_at(cells, column);
    *value = wt_cell_quantity(*culprit, sheet->decimal, unit, scale);
    return !isnan(*value) || wt_cell_is_missing(*culprit);
}

static double throttled(const wt_gauge *gauge, const wt_cells *cells) {
    double verdict = NAN;
    for (size_t i = 0; i < gauge->throttle_count; i++) {
        wt_cell cell = wt_cells_at(cells, gauge->throttles[i]);
        if (wt_cell_starts(cell, "0x")) {
            verdict = fmax(verdict, (strtoull(cell.start, NULL, 16) & THROTTLING_MASK) != 0);
        } else if (wt_cell_ends(cell, "active")) {
            verdict = fmax(verdict, wt_cell_is(cell, "active"));
        }
    }
    return verdict;
}

bool wt_sheet_sample(const wt_sheet *sheet, const wt_gauge *gauge, const wt_cells *cells,
                     wt_log_sample *sample, wt_cell *culprit) {
    sample->freq_mhz = lenient(sheet, cells, gauge->freq);
    sample->power_cap_w = lenient(sheet, cells, gauge->power_cap);
    sample->use = lenient(sheet, cells, gauge->use);
    sample->throttled = throttled(gauge, cells);
    return strict(sheet, cells, gauge->power, WT_WATTS, gauge->power_scale, &sample->power_w,
                  culprit) &&
           strict(sheet, cells, gauge->counter, WT_JOULES, gauge->counter_scale, &sample->counter_j,
                  culprit);
}
