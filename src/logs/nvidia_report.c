/* nvidia-smi's reports for people, repeated with -l: the plain table, and -q. Each call has its
 * date. */
#include "logs/formats.h"

#include <math.h>
#include <string.h>

typedef struct {
    wt_cell_copy id, model; /* of the GPU being described */
    bool awaits_power;      /* -q goes on to other powers: instant, the module's, memory's */
} reader;

static bool recognises(const char *line) {
    return strstr(line, "| NVIDIA-SMI ") || strstr(line, "=NVSMI LOG=");
}

static bool add(reader *self, wt_log *log, const wt_log_sample *sample, wattle_error *error) {
    wt_log_channel *channel =
        wt_log_find_device(log, "gpu", wt_cell_of(self->id.text), WT_KIND_GPU, error);
    self->awaits_power = false;
    if (channel) {
        memcpy(channel->domain.device, self->model.text, sizeof channel->domain.device);
    }
    return channel && wt_log_add(log, channel, NAN, sample, error);
}

static double number_of(wt_cell cell) {
    return wt_cell_ungrouped(wt_cell_trim(cell), NULL);
}

/* "| 0  NVIDIA A10  On | 00000000:00:1E.0 Off | 0 |", then "| 0%  34C  P0  68W / 150W | ... | 97%
 * ... |". */
static bool take_table_row(reader *self, wt_log *log, const char *line, wattle_error *error) {
    const wt_cells *cells = wt_log_split(log, line, '|');
    if (cells->count != 5) {
        return true;
    }
    wt_cell first = cells->items[1];
    wt_cell second = cells->items[2];
    if (wt_is_digit(*first.start) && memchr(second.start, ':', wt_cell_length(second))) {
        self->id =
            wt_cell_string((wt_cell){first.start, first.start + strspn(first.start, "0123456789")});
        self->awaits_power = true;
        return true;
    }
    const char *slash = memmem(first.start, wt_cell_length(first), " / ", 3);
    if (!slash || !self->awaits_power) {
        return true;
    }
    wt_cell power = wt_cell_trim((wt_cell){first.start, slash});
    const char *space = memrchr(power.start, ' ', wt_cell_length(power));
    wt_log_sample sample =
        wt_log_power(number_of((wt_cell){space ? space : power.start, power.end}));
    sample.power_cap_w = number_of((wt_cell){slash + 3, first.end});
    sample.use = number_of(cells->items[3]);
    return add(self, log, &sample, error);
}

static bool take_field(reader *self, wt_log *log, const char *line, wattle_error *error) {
    const char *colon = strstr(line, " : ");
    if (!colon) {
        if (strncmp(line, "GPU ", 4) == 0 && strchr(line, ':')) {
            self->id = wt_cell_string(wt_cell_trim(wt_cell_of(line + 4)));
            self->awaits_power = true;
        }
        self->awaits_power &= !strstr(line, "Module Power") && !strstr(line, "Memory Power");
        wt_log_take_date(log, line);
        return true;
    }
    wt_cell name = wt_cell_trim((wt_cell){line, colon});
    wt_cell value = wt_cell_trim(wt_cell_of(colon + 3));
    wt_log_sample sample = wt_log_power(number_of(value));
    if (wt_cell_is(name, "Timestamp")) {
        wt_log_take_date(log, value.start);
    } else if (wt_cell_is(name, "Product Name")) {
        self->model = wt_cell_string(value);
    } else if (self->awaits_power && wt_cell_ends(name, "Power Draw") &&
               (!isnan(sample.power_w) || !wt_cell_starts(name, "Average"))) {
        return add(self, log, &sample, error);
    }
    return true;
}

static bool read_log(wt_log *log, wattle_error *error) {
    reader self = {0};
    bool ok = true;
    log->dates_are_own = true;
    for (const char *line; ok && (line = wt_lines_next(log->lines));) {
        if (!log->lines->unended) {
            ok = (*line == '|' ? take_table_row : take_field)(&self, log, line, error);
        }
    }
    return ok;
}

const wt_log_format wt_format_nvidia_report = {"nvidia-smi-report", recognises, read_log, false};
