/* What a header does not say, and the first rows do. */
#include "logs/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = WT_SURVEYED_ROWS, MOST_TURNS = 16 };

wt_cell_copy wt_sheet_first_figure(const wt_log *log, const wt_sheet *sheet, size_t column) {
    wt_peek peek = {.lines = log->lines};
    wt_cells cells = {0};
    wt_cell_copy found = {""};
    for (size_t rows = 0; rows < MOST_ROWS && !found.text[0] && wt_peek_next(&peek); rows++) {
        wt_cells_split(&cells, peek.line.data, peek.line.length, sheet->separator);
        wt_cell cell = wt_cells_at(&cells, column);
        found = wt_is_digit(*cell.start) ? wt_cell_string(cell) : found;
    }
    free(cells.items);
    wt_text_free(&peek.line);
    return found;
}

bool wt_sheet_goes_round(const wt_log *log, const wt_sheet *sheet, size_t column) {
    wt_peek peek = {.lines = log->lines};
    wt_cells cells = {0};
    wt_keys values = {0};
    size_t rows = 0;
    size_t in_turn = 0;
    size_t last = WT_NO_KEY;
    while (rows < MOST_ROWS && wt_peek_next(&peek)) {
        wt_cells_split(&cells, peek.line.data, peek.line.length, sheet->separator);
        if (cells.count >= sheet->width) {
            wt_cell cell = cells.items[column];
            size_t number = wt_keys_add(&values, cell.start, wt_cell_length(cell));
            in_turn += number == last + 1 || (number == 0 && last + 1 == values.count);
            last = number;
            rows++;
        }
    }
    bool found = values.count > 1 && 2 * values.count <= rows && 10 * in_turn >= 9 * rows;
    wt_keys_free(&values);
    free(cells.items);
    wt_text_free(&peek.line);
    return found;
}

/* Whether the rows come `turns` at a time, with a pause after each burst. */
static bool comes_in_bursts(const double *times_s, size_t count, size_t turns) {
    size_t bursts = 0;
    size_t clear = 0;
    for (size_t start = 0; start + turns < count; start += turns) {
        double longest_s = 0;
        for (size_t i = start + 1; i < start + turns; i++) {
            longest_s = fmax(longest_s, times_s[i] - times_s[i - 1]);
        }
        bursts++;
        clear += times_s[start + turns] - times_s[start + turns - 1] > 3 * longest_s;
    }
    return count >= 2 * turns && 10 * clear >= 9 * bursts;
}

/* The rows to come, as far as they can be read. */
typedef struct {
    double times_s[MOST_ROWS];
    size_t count, rounded;
    size_t first_rows, first_stamps; /* of the first device, and its distinct stamps */
    wt_stamp_clock clock;
} survey;

static void find_turns(wt_log *log, wt_sheet *sheet, const double *times_s, size_t count) {
    sheet->turns = log->options->devices;
    if (sheet->turns == 0 && count > 0 &&
        (isnan(times_s[0]) || sheet->ignores_time || log->is_rounded)) {
        wt_warn(&log->warnings, WT_ALWAYS,
                "the rows have neither exact times nor a GPU's index, and are taken as one GPU's");
        wt_advise(&log->warnings, "if several took turns, pass their number as --devices");
        sheet->turns = 1;
    }
    for (size_t turns = 2; sheet->turns == 0 && turns <= MOST_TURNS; turns++) {
        if (comes_in_bursts(times_s, count, turns)) {
            wt_warn(
                &log->warnings, WT_ALWAYS,
                "the rows have no GPU's index; they come %zu at a time, so are taken as %zu GPUs",
                turns, turns);
            wt_advise(&log->warnings, "if that is wrong, pass their number as --devices");
            sheet->turns = turns;
        }
    }
    sheet->turns = sheet->turns > 1 ? sheet->turns : 0;
}

/* A meter that is read faster than its clock ticks does this too, so it is only said. */
static void doubt_bursts(wt_log *log, const double *times_s, size_t count) {
    for (size_t turns = 2; turns <= MOST_TURNS; turns++) {
        if (comes_in_bursts(times_s, count, turns)) {
            wt_warn(&log->warnings, WT_ALWAYS,
                    "the rows come %zu at a time, and are taken as one device's", turns);
            wt_advise(&log->warnings, "if they are of several, pass --devices %zu", turns);
            return;
        }
    }
}

static bool runs_backward(const double *times_s, size_t count) {
    size_t forward = 0;
    size_t backward = 0;
    for (size_t i = 1; i < count; i++) {
        forward += times_s[i] > times_s[i - 1];
        backward += times_s[i] < times_s[i - 1];
    }
    return backward > 4 * forward;
}

/* Bare numbers that are no epoch. A spreadsheet's dates are days since 1900, which no meter would
 * sample as finely if they were seconds. */
static void find_time_unit(wt_log *log, wt_cell heading, wt_sheet *sheet, const double *times,
                           size_t count) {
    bool is_fine = fabs(times[count - 1] - times[0]) < 1e-3 * (double)(count - 1);
    if (times[0] > 36000 && times[0] < 73000 && (is_fine || wt_cell_starts(heading, "dat"))) {
        sheet->time_scale = WT_DAY_S;
        return;
    }
    wt_warn(&log->warnings, WT_ALWAYS, "the times have no stated unit, and are taken as seconds");
    wt_advise(&log->warnings,
              "if they are not, give a header with units, such as --columns time_ms,power_w");
}

static wt_cell_copy device_of(const wt_sheet *sheet, const wt_cells *cells) {
    wt_cell_copy name;
    snprintf(name.text, sizeof name.text, "%.47s %.47s",
             wt_cell_string(wt_cells_at(cells, sheet->host)).text,
             wt_cell_string(wt_cells_at(cells, sheet->device)).text);
    return name;
}

static void read_times(const wt_log *log, const wt_dialect *dialect, const wt_sheet *sheet,
                       wt_sheet_row *row, survey *seen) {
    wt_peek peek = {.lines = log->lines};
    wt_cell_copy first = {""};
    double last_s = NAN;
    while (seen->count < MOST_ROWS && wt_peek_next(&peek)) {
        wt_log_sample sample;
        wt_cell culprit;
        double time_s = NAN;
        if (!wt_sheet_split(sheet, dialect, peek.line.data, peek.line.length, row) ||
            row->cells.count < sheet->width ||
            !wt_sheet_sample(sheet, &sheet->gauges[0], &row->cells, &sample, &culprit) ||
            !wt_sheet_time(sheet, row, &seen->clock, &time_s)) {
            continue;
        }
        wt_cell_copy device = device_of(sheet, &row->cells);
        first = seen->count ? first : device;
        if (strcmp(device.text, first.text) == 0) {
            seen->first_rows++;
            seen->first_stamps += time_s != last_s;
            last_s = time_s;
        }
        seen->rounded += !isnan(time_s) && seen->clock.last.is_rounded;
        seen->times_s[seen->count++] = time_s;
    }
    wt_text_free(&peek.line);
}

/* Spreadsheets save "3/8/2024 5:48" for a time that had seconds, and 1.71137E+12 for an epoch. */
static void judge_rounding(wt_log *log, wt_sheet *sheet, const survey *seen) {
    size_t turns = sheet->device == WT_ABSENT && log->options->devices ? log->options->devices : 1;
    bool are_shared = 2 * seen->first_rows > 3 * turns * seen->first_stamps;
    bool may_be_minutes = !seen->clock.last.has_date;
    if (log->options->interval_s > 0) {
        sheet->ignores_time = are_shared || may_be_minutes;
    } else if (are_shared) {
        log->is_rounded = true;
    } else if (may_be_minutes) {
        wt_warn(&log->warnings, WT_ALWAYS, "times such as 12:30 are taken as hours and minutes");
        wt_advise(&log->warnings, "if they are minutes and seconds, pass --interval");
    }
}

void wt_sheet_survey(wt_log *log, const wt_dialect *dialect, const wt_cells *header,
                     wt_sheet *sheet) {
    wt_sheet_row row = {0};
    survey seen = {.clock = log->clock};
    read_times(log, dialect, sheet, &row, &seen);
    free(row.cells.items);
    if (log->names.count == 0) {
        log->rules.newest_first = runs_backward(seen.times_s, seen.count);
    }
    if (sheet->time != WT_ABSENT && sheet->time_scale == 0 && seen.count > 0 &&
        !seen.clock.started) {
        find_time_unit(log, header->items[sheet->time], sheet, seen.times_s, seen.count);
    }
    if (seen.count > 0 && seen.rounded == seen.count) {
        judge_rounding(log, sheet, &seen);
    }
    bool is_exact = !sheet->ignores_time && !log->is_rounded;
    if (sheet->device == WT_ABSENT && (sheet->takes_turns || log->options->devices)) {
        find_turns(log, sheet, seen.times_s, seen.count);
    } else if (sheet->device == WT_ABSENT && sheet->host == WT_ABSENT && sheet->is_homemade &&
               is_exact) {
        doubt_bursts(log, seen.times_s, seen.count);
    }
}
