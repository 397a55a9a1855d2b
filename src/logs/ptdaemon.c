/* SPEC's PTDaemon, which drives wall meters for SPECpower and MLPerf: each line is names and values
 * in turn. The first "Watts" is the sum of any channels after it; a failed reading is negative. */
#include "logs/formats.h"

#include <string.h>

static bool recognises(const char *line) {
    const char *time = strcasestr(line, "Time");
    const char *watts = time ? strcasestr(time, "Watts") : NULL;
    return watts && time - line < 16 && wt_is_digit(time[4 + strspn(time + 4, ",;\t\" ")]) &&
           strcasestr(watts, "Volts");
}

static bool take_line(wt_log *log, const wt_cells *cells, wattle_error *error) {
    size_t time = wt_header_find(cells, "Time");
    size_t watts = wt_header_find(cells, "Watts");
    wt_stamp stamp;
    if (time == WT_ABSENT && watts == WT_ABSENT) {
        return true;
    }
    if (time == WT_ABSENT || watts == WT_ABSENT || watts + 2 >= cells->count ||
        !wt_stamp_prefix(wt_cell_string(wt_cells_at(cells, time + 1)).text, &stamp)) {
        wt_log_skip(log);
        return true;
    }
    wt_log_sample sample = wt_log_power(wt_cell_ungrouped(cells->items[watts + 1], NULL));
    wt_log_channel *channel = wt_log_find_channel(log, "wall", WT_KIND_WALL, error);
    return channel &&
           wt_log_add(log, channel, wt_stamp_clock_read(&log->clock, &stamp), &sample, error);
}

static bool read_log(wt_log *log, wattle_error *error) {
    bool ok = true;
    log->clock.month_first = true;
    for (const char *line; ok && (line = wt_lines_next(log->lines));) {
        ok = take_line(log, wt_log_split(log, line, wt_separator_of(line)), error);
    }
    return ok;
}

const wt_log_format wt_format_ptdaemon = {"ptdaemon", recognises, read_log, false};
