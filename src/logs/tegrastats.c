/* tegrastats, on Jetson: a line a sample, perhaps after a stamp, that ends with each supply rail's
 * "NAME now/average" in milliwatts. */
#include "logs/formats.h"

#include "meter/jetson.h"

#include <math.h>
#include <string.h>

static bool recognises(const char *line) {
    const char *ram = strstr(line, "RAM ");
    return ram && wt_is_digit(ram[4]) && strstr(ram, "MB (lfb ");
}

/* "153/160", "5542mW/5542mW" or with a maximum after those; NAN for "896/7859MB" and the like. */
static double rail_w(wt_cell name, wt_cell value) {
    const char *at = value.start;
    size_t parts = 0;
    while (wt_is_digit(*at)) {
        at += strspn(at, "0123456789");
        at += strncmp(at, "mW", 2) == 0 ? 2 : 0;
        parts++;
        at += *at == '/';
    }
    bool is_rail = parts >= 2 && at == value.end && *name.start >= 'A' && *name.start <= 'Z' &&
                   !wt_cell_is(name, "NC"); /* not connected */
    return is_rail ? wt_cell_number(value, WATTLE_DECIMAL_POINT, NULL) / 1000 : NAN;
}

static bool take_rails(wt_log *log, const wt_cells *cells, double time_s, wattle_error *error) {
    bool has_input = false;
    size_t rails = 0;
    for (size_t i = 1; i < cells->count; i++) {
        bool is_rail = !isnan(rail_w(cells->items[i - 1], cells->items[i]));
        has_input |= is_rail && wt_jetson_is_input(wt_cell_string(cells->items[i - 1]).text);
        rails += is_rail;
    }
    if (log->lines->unended && rails < log->names.count) {
        wt_log_skip(log);
        return true;
    }
    for (size_t i = 1; i < cells->count; i++) {
        wt_log_sample sample = wt_log_power(rail_w(cells->items[i - 1], cells->items[i]));
        if (isnan(sample.power_w)) {
            continue;
        }
        wt_cell_copy name = wt_cell_string(cells->items[i - 1]);
        wt_rail rail = wt_jetson_rail(name.text, has_input);
        wt_log_channel *channel = wt_log_find_channel(log, name.text, rail.kind, error);
        if (!channel || !wt_log_add(log, channel, time_s, &sample, error)) {
            return false;
        }
        channel->optional = !wt_jetson_is_input(name.text);
        channel->domain.note = rail.note;
    }
    return true;
}

static bool read_log(wt_log *log, wattle_error *error) {
    bool ok = true;
    log->clock.month_first = true;
    for (const char *line; ok && (line = wt_lines_next(log->lines));) {
        if (!recognises(line)) {
            wt_log_take_date(log, line);
            continue;
        }
        wt_stamp stamp;
        double time_s =
            wt_stamp_leading(line, &stamp) ? wt_stamp_clock_read(&log->clock, &stamp) : NAN;
        ok = take_rails(log, wt_log_split(log, line, ' '), time_s, error);
    }
    if (ok && log->names.count == 0) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: this tegrastats log has no power rails",
                     log->lines->name);
        return wt_remedy(error, "on some boards only root can read them: run sudo tegrastats");
    }
    return ok;
}

const wt_log_format wt_format_tegrastats = {"tegrastats", recognises, read_log, false};
