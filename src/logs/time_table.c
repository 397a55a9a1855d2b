/* Any table of time and power, as wall meters, smart plugs and people's own scripts write; or of
 * time and a running total of energy. */
#include "logs/formats.h"
#include "logs/heading.h"
#include "logs/sheet.h"

#include <stdlib.h>
#include <string.h>

static bool recognises(const char *line) {
    wt_cells cells = {0};
    char separator = wt_separator_of(line);
    wt_cells_split(&cells, line, strlen(line), separator);
    size_t times = 0;
    size_t readings = 0;
    size_t with_units = 0;
    bool has_number = false;
    for (size_t i = 0; i < cells.count; i++) {
        wt_heading heading = wt_heading_read(cells.items[i]);
        bool is_reading = heading.holds == WT_HOLDS_POWER || heading.holds == WT_HOLDS_ENERGY;
        times += heading.holds == WT_HOLDS_TIME || heading.holds == WT_HOLDS_DATE;
        readings += is_reading;
        with_units += is_reading && heading.scale != 0;
        has_number |= wt_is_digit(*cells.items[i].start);
    }
    bool is_sentence = separator == ' ' && with_units == 0 && cells.count > 4;
    size_t count = cells.count;
    free(cells.items);
    /* A table of runs has times and powers too, but is no log. */
    return readings > 0 && (times > 0 || with_units > 0 || count == 1) && !has_number &&
           !is_sentence && !strstr(line, "estimated_energy_j");
}

static size_t best_column(const wt_cells *header, wt_holding holds) {
    size_t best = WT_ABSENT;
    int best_rank = -1;
    for (size_t i = 0; i < header->count; i++) {
        wt_heading heading = wt_heading_read(header->items[i]);
        if (heading.holds == holds && heading.rank > best_rank) {
            best = i;
            best_rank = heading.rank;
        }
    }
    return best;
}

static void find_time(const wt_log *log, const wt_cells *header, wt_sheet *sheet) {
    sheet->time = best_column(header, WT_HOLDS_TIME);
    sheet->date = best_column(header, WT_HOLDS_DATE);
    if (sheet->time == WT_ABSENT) {
        sheet->time = sheet->date;
        sheet->date = WT_ABSENT;
    }
    wt_stamp stamp;
    if (sheet->time == WT_ABSENT) { /* pandas leaves the heading of its index blank */
        sheet->time =
            wt_stamp_prefix(wt_sheet_first_figure(log, sheet, 0).text, &stamp) ? 0 : WT_ABSENT;
        return;
    }
    sheet->time_scale = wt_heading_scale(header, sheet->time, 0);
}

static bool add_gauge(wt_log *log, const wt_cells *header, size_t column, bool alone,
                      wt_sheet *sheet, wattle_error *error) {
    wt_heading heading = wt_heading_read(header->items[column]);
    wt_cell_copy name = wt_cell_string(header->items[column]);
    wt_gauge *gauge =
        wt_sheet_gauge(sheet, alone ? wt_kind_name(heading.kind) : name.text, heading.kind);
    if (!gauge) {
        return wt_bad_input(error, "has more columns of power than the limit of %d", WT_MAX_GAUGES);
    }
    bool is_energy = heading.holds == WT_HOLDS_ENERGY;
    *(is_energy ? &gauge->counter : &gauge->power) = column;
    gauge->power_scale = gauge->counter_scale = heading.scale ? heading.scale : 1;
    gauge->may_wrap = heading.scale <= 1; /* RAPL is never logged in watt-hours */
    gauge->note = "";
    if (heading.scale == 0 && !strpbrk(wt_sheet_first_figure(log, sheet, column).text, "Ww")) {
        wt_warn(&log->warnings, WT_ALWAYS, "\"%s\" has no stated unit, and is taken as watts",
                name.text);
        wt_advise(&log->warnings, "if it is not, give a header with units, such as --columns "
                                  "time_s,power_mw");
    }
    return true;
}

static bool add_named_gauges(wt_log *log, const wt_cells *header, wt_sheet *sheet,
                             wattle_error *error) {
    wt_cells names = {0};
    wt_cells_split(&names, log->options->power, strlen(log->options->power), ',');
    bool ok = !names.failed || wt_no_memory(error);
    for (size_t i = 0; ok && i < names.count; i++) {
        wt_cell_copy name = wt_cell_string(names.items[i]);
        size_t column = wt_header_find(header, name.text);
        ok = column != WT_ABSENT ? add_gauge(log, header, column, false, sheet, error)
                                 : wt_bad_input(error, "there is no column \"%s\"", name.text);
    }
    free(names.items);
    return ok;
}

/* The best column of each kind. Columns of parts, such as two GPUs, add up; two meters may not. */
static bool add_best_gauges(wt_log *log, const wt_cells *header, wt_holding holds, wt_sheet *sheet,
                            wattle_error *error) {
    int ranks[WT_KIND_WALL + 1] = {0};
    size_t counts[WT_KIND_WALL + 1] = {0};
    size_t firsts[WT_KIND_WALL + 1] = {0};
    for (size_t i = 0; i < header->count; i++) {
        wt_heading heading = wt_heading_read(header->items[i]);
        if (heading.holds == holds &&
            (!counts[heading.kind] || heading.rank > ranks[heading.kind])) {
            ranks[heading.kind] = heading.rank;
            firsts[heading.kind] = i;
            counts[heading.kind] = 0;
        }
        counts[heading.kind] += heading.holds == holds && heading.rank == ranks[heading.kind];
    }
    for (size_t i = 0; i < header->count; i++) {
        wt_heading heading = wt_heading_read(header->items[i]);
        wt_cell_copy name = wt_cell_string(header->items[i]);
        size_t rivals = counts[heading.kind];
        if (heading.holds != holds || heading.rank != ranks[heading.kind]) {
            continue;
        }
        bool is_numbered = heading.kind != WT_KIND_WALL && strpbrk(name.text, "0123456789");
        if (i != firsts[heading.kind] && !is_numbered) {
            wt_error_set(error, WATTLE_BAD_INPUT, "both \"%s\" and \"%s\" could be the reading",
                         wt_cell_string(header->items[firsts[heading.kind]]).text, name.text);
            return wt_remedy(error, "pass --power COLUMN, or --power A,B to add columns up");
        }
        if (!add_gauge(log, header, i, rivals == 1, sheet, error)) {
            return false;
        }
    }
    return true;
}

/* An "index" or a "name" may be of devices, or of rows or phases: its cells tell. */
static size_t find_device(const wt_log *log, const wt_cells *header, const wt_sheet *sheet) {
    size_t device = best_column(header, WT_HOLDS_DEVICE);
    for (size_t i = 0; device == WT_ABSENT && i < header->count && i < 64; i++) {
        if (wt_heading_read(header->items[i]).holds == WT_HOLDS_NAME &&
            wt_sheet_goes_round(log, sheet, i)) {
            device = i;
        }
    }
    return device;
}

/* A script around NVML calls its GPU's power plain "power"; its other columns give it away. */
static void notice_gpu(const wt_cells *header, wt_sheet *sheet) {
    wt_gauge *gauge = &sheet->gauges[0];
    bool has_gpu = gauge->kind == WT_KIND_GPU;
    bool has_other = false;
    size_t use = WT_ABSENT;
    size_t freq = WT_ABSENT;
    for (size_t i = 0; i < header->count; i++) {
        wt_heading heading = wt_heading_read(header->items[i]);
        has_gpu |= heading.kind == WT_KIND_GPU;
        has_other |= heading.kind == WT_KIND_PACKAGE || heading.is_mains;
        use = heading.holds == WT_HOLDS_USE ? i : use;
        freq = heading.holds == WT_HOLDS_CLOCK ? i : freq;
    }
    if (sheet->gauge_count == 1 && has_gpu &&
        (gauge->kind == WT_KIND_GPU || (gauge->kind == WT_KIND_WALL && !has_other))) {
        snprintf(gauge->name, sizeof gauge->name, "gpu");
        gauge->kind = WT_KIND_GPU;
        gauge->may_wrap = false;
        gauge->use = use;
        gauge->freq = freq;
    }
}

static bool describe(wt_log *log, const wt_cells *header, wt_sheet *sheet, wattle_error *error) {
    find_time(log, header, sheet);
    sheet->is_homemade = true;
    sheet->device = find_device(log, header, sheet);
    sheet->host = best_column(header, WT_HOLDS_HOST);
    if (log->options->power) {
        return add_named_gauges(log, header, sheet, error);
    }
    /* A meter's running total is coarse: 0.001 kWh is 3600 J. */
    bool has_power = best_column(header, WT_HOLDS_POWER) != WT_ABSENT;
    if (!has_power && wt_header_find(header, "problem") != WT_ABSENT &&
        wt_header_find(header, "tool") != WT_ABSENT) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "has the columns problem and tool, so it is a table of runs and no log");
        return wt_remedy(error, "wattle compare reads it; or name a running total with --power");
    }
    if (!add_best_gauges(log, header, has_power ? WT_HOLDS_POWER : WT_HOLDS_ENERGY, sheet, error)) {
        return false;
    }
    if (sheet->gauge_count == 0) {
        wt_error_set(error, WATTLE_BAD_INPUT, "no column is named as power or energy");
        return wt_remedy(error, "name them all, as in --columns time_s,voltage,power_w");
    }
    notice_gpu(header, sheet);
    return true;
}

bool wt_time_table_read(wt_log *log, const char *header, wattle_error *error) {
    static const wt_dialect dialect = {.is_header = recognises, .describe = describe};
    log->source = wt_format_table.name;
    return wt_sheet_read(log, &dialect, header, error);
}

static bool read_log(wt_log *log, wattle_error *error) {
    return wt_time_table_read(log, NULL, error);
}

const wt_log_format wt_format_table = {"table", recognises, read_log, true};
