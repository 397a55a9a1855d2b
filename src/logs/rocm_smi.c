/* rocm-smi, called in a loop: its concise table, --showpower and --showenergycounter, --csv or
 * --json. It prints no times, so they come from a stamp before each row, a `date` line before each
 * call, or the user. */
#include "logs/formats.h"
#include "logs/sheet.h"

#include "table/json.h"

#include <math.h>
#include <string.h>

static bool is_power(const char *name) {
    return wt_name_occurs(name, "Graphics Package Power") && !wt_name_occurs(name, "Max Graphics");
}

static bool is_energy(const char *name) {
    return wt_name_occurs(name, "Accumulated Energy (uJ)");
}

static bool is_csv_header(const char *line) {
    return (wt_name_occurs(line, "Average Graphics") || wt_name_occurs(line, "Socket Graphics") ||
            is_power(line) || is_energy(line)) &&
           !strstr(line, "GPU[") && !strchr(line, '{') && !strstr(line, "\":");
}

static bool recognises(const char *line) {
    return strstr(line, "ROCm System Management Interface") ||
           wt_name_occurs(line, "Graphics Package Power") || is_energy(line) ||
           (strstr(line, "SCLK") && strstr(line, "MCLK") && strstr(line, "Perf"));
}

static bool describe(wt_log *log, const wt_cells *header, wt_sheet *sheet, wattle_error *error) {
    (void)log;
    (void)error;
    wt_gauge *gauge = wt_sheet_gauge(sheet, "gpu", WT_KIND_GPU);
    gauge->counter_scale = 1e-6;
    for (size_t i = 0; i < header->count; i++) {
        wt_cell cell = header->items[i];
        wt_cell_copy name = wt_cell_string(cell);
        size_t *column = is_power(name.text)                      ? &gauge->power
                         : is_energy(name.text)                   ? &gauge->counter
                         : wt_name_skip(cell, "Max Graphics")     ? &gauge->power_cap
                         : wt_name_skip(cell, "GPU use")          ? &gauge->use
                         : wt_name_skip(cell, "sclk clock speed") ? &gauge->freq
                         : wt_cell_is(cell, "device")             ? &sheet->device
                         : wt_name_skip(cell, "Card series")      ? &sheet->model
                         : wt_cell_starts(cell, "time")           ? &sheet->time
                                                                  : NULL;
        if (column && *column == WT_ABSENT) {
            *column = i;
        }
    }
    return true;
}

static bool add(wt_log *log, wt_cell id, double time_s, const wt_log_sample *sample,
                wattle_error *error) {
    wt_log_channel *channel = wt_log_find_device(log, "gpu", id, WT_KIND_GPU, error);
    return channel && wt_log_add(log, channel, time_s, sample, error);
}

static double number_in(const char *text) {
    return wt_cell_ungrouped(wt_cell_of(text + strspn(text, " \t:(")), NULL);
}

static void take_field(const char *name, const char *value, wt_log_sample *sample) {
    if (is_power(name)) {
        sample->power_w = number_in(value);
    } else if (is_energy(name)) {
        sample->counter_j = number_in(value) / 1e6;
    } else if (strstr(name, "Max Graphics Package Power")) {
        sample->power_cap_w = number_in(value);
    } else if (strstr(name, "GPU use")) {
        sample->use = number_in(value);
    } else if (strstr(name, "sclk clock speed")) {
        sample->freq_mhz = number_in(value);
    }
}

static bool take_json(wt_log *log, const char *line, double time_s, wattle_error *error) {
    json_t *cards = wt_json_parse(log->lines->name, line, NULL);
    if (!cards) {
        wt_log_skip(log);
    }
    bool ok = true;
    const char *card = NULL;
    json_t *fields = NULL;
    json_object_foreach(cards, card, fields) {
        wt_log_sample sample = wt_log_power(NAN);
        const char *name = NULL;
        json_t *value = NULL;
        json_object_foreach(fields, name, value) {
            wt_short_text number = wt_number_text(json_number_value(value), 17);
            const char *text = json_is_number(value) ? number.text : json_string_value(value);
            take_field(name, text ? text : "", &sample);
        }
        if (ok && strncmp(card, "card", 4) == 0) {
            ok = add(log, wt_cell_of(card), time_s, &sample, error);
        }
    }
    json_decref(cards);
    return ok;
}

/* "GPU[0] : Average Graphics Package Power (W): 35.0". A call gives each field a line of its own,
 * so only the first of power and energy that the log has can stand for the call. */
static bool take_listed(wt_log *log, const char *line, double time_s, bool *by_energy,
                        wattle_error *error) {
    wt_cell id = {line + 4, line + 4 + strspn(line + 4, "0123456789")};
    const char *colon = strrchr(line, ':');
    /* An MI250's first die reports the power of both. */
    if (!colon || strstr(line, "Secondary die") || (!is_power(line) && !is_energy(line))) {
        return true;
    }
    *by_energy = log->names.count == 0 ? is_energy(line) : *by_energy;
    wt_log_sample sample = wt_log_power(NAN);
    take_field(line, colon, &sample);
    return is_energy(line) != *by_energy || add(log, id, time_s, &sample, error);
}

/* Versions differ in their columns, but in all the power is the first in watts and comes before any
 * percentage, the cap comes after one, the core's clock is before memory's, and the use is last. */
static bool take_concise(wt_log *log, const wt_cells *cells, double time_s, wattle_error *error) {
    wt_log_sample sample = wt_log_power(NAN);
    bool past_fan = false;
    for (size_t i = 1; i < cells->count; i++) {
        wt_cell unit;
        double value = wt_cell_ungrouped(cells->items[i], &unit);
        if (value > 0 && wt_cell_ends(cells->items[i - 1], "PX,")) {
            return true; /* "NPS1, CPX, 3" is a partition, and repeats its card's power */
        }
        if (wt_cell_is(unit, "W")) {
            *(past_fan ? &sample.power_cap_w : &sample.power_w) = value;
        } else if (wt_cell_is(unit, "Mhz") && wt_cell_ends(wt_cells_at(cells, i + 1), "Mhz")) {
            sample.freq_mhz = value;
        } else if (wt_cell_is(unit, "%")) {
            sample.use = past_fan && i + 1 == cells->count ? value : NAN;
            past_fan = true;
        }
    }
    if (!past_fan && isnan(sample.power_w)) {
        return true; /* not a GPU's row */
    }
    return add(log, cells->items[0], time_s, &sample, error);
}

static bool is_csv(const wt_log *log) {
    wt_peek peek = {.lines = log->lines};
    const char *line = wt_peek_next(&peek);
    while (line && !recognises(line)) {
        line = wt_peek_next(&peek);
    }
    bool found = line && is_csv_header(line);
    wt_text_free(&peek.line);
    return found;
}

static bool read_log(wt_log *log, wattle_error *error) {
    static const wt_dialect dialect = {.is_header = is_csv_header, .describe = describe};
    if (log->options->columns || is_csv(log)) {
        return wt_sheet_read(log, &dialect, NULL, error);
    }
    bool ok = true;
    bool in_table = false;
    bool by_energy = false;
    for (const char *line; ok && (line = wt_lines_next(log->lines));) {
        if (wt_log_take_date(log, line)) {
            continue;
        }
        wt_stamp stamp;
        const char *rest = wt_stamp_leading(line, &stamp);
        double time_s = rest ? wt_stamp_clock_read(&log->clock, &stamp) : NAN;
        line = rest ? rest : line + strspn(line, " \t");
        const wt_cells *cells = wt_log_split(log, line, ' ');
        in_table |= strstr(line, "SCLK") != NULL;
        if (*line == '{') {
            ok = take_json(log, line, time_s, error);
        } else if (strncmp(line, "GPU[", 4) == 0 && !in_table) {
            ok = take_listed(log, line, time_s, &by_energy, error);
        } else if (in_table && wt_is_digit(*line) && cells->count >= 6) {
            ok = take_concise(log, cells, time_s, error);
        }
    }
    return ok;
}

const wt_log_format wt_format_rocm_smi = {"rocm-smi", recognises, read_log, false};
