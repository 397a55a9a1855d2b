#include "logs/sheet.h"

#include "base/array.h"
#include "table/encoding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each new header costs a survey of the rows below it. */
enum { MOST_HEADERS = 256 };

typedef struct {
    wt_log *log;
    const wt_dialect *dialect;
    bool fixed;     /* the header was given, and any in the log is passed over */
    wt_text header; /* the one in force; empty before the first */
    size_t header_line, header_count;
    bool has_units; /* in a row under each header */
    wt_sheet sheet;
    wt_sheet_row row;
    size_t rows;
    size_t least_length, least_tail; /* of the last cell, in the rows so far */
    wt_keys devices;
    wt_log_channel **channels; /* for each device, one for each gauge */
    size_t channel_capacity;
} reader;

/* `names` is a copy of the header, to be changed at will. */
static bool describe(reader *self, wt_text *names, wattle_error *error) {
    wt_log *log = self->log;
    wt_sheet *sheet = &self->sheet;
    wt_decode_windows(names);
    self->has_units =
        !self->fixed && !self->dialect->split && wt_sheet_add_units(names, log->lines);
    sheet->date = sheet->time = sheet->host = sheet->device = sheet->model = WT_ABSENT;
    sheet->time_scale = 0;
    sheet->gauge_count = sheet->turns = 0;
    sheet->ignores_time = false;
    wt_sheet_split_header(sheet, self->dialect, log, self->fixed, wt_text_string(names),
                          &self->row);
    if (names->failed || self->row.cells.failed) {
        return wt_no_memory(error);
    }
    if (!self->dialect->describe(log, &self->row.cells, sheet, error)) {
        return self->fixed ? wt_at(error, "%s", log->lines->name)
                           : wt_at(error, "%s:%zu", log->lines->name, log->lines->number);
    }
    if (!wt_sheet_find_decimal(log, self->dialect, sheet, error)) {
        return false;
    }
    wt_sheet_survey(log, self->dialect, &self->row.cells, sheet);
    return true;
}

static bool take_header(reader *self, const char *line, wattle_error *error) {
    wt_stamp stamp;
    const char *unstamped = wt_stamp_leading(line, &stamp); /* a wrapper may stamp every line */
    unstamped = unstamped ? unstamped : line;
    self->header_line = self->log->lines->number;
    if (strcmp(unstamped, wt_text_string(&self->header)) == 0) {
        return true;
    }
    if (++self->header_count > MOST_HEADERS) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "%s:%zu: the header changes more often than the limit of %d times",
                     self->log->lines->name, self->header_line, MOST_HEADERS);
        return wt_remedy(error, "split the log, or give its header with --columns");
    }
    wt_text names = {0};
    wt_text_append(&names, line, strlen(line));
    self->header.length = 0;
    wt_text_append(&self->header, unstamped, strlen(unstamped));
    self->rows = 0;
    self->least_length = self->least_tail = SIZE_MAX;
    wt_keys_free(&self->devices);
    bool ok =
        names.failed || self->header.failed ? wt_no_memory(error) : describe(self, &names, error);
    wt_text_free(&names);
    return ok;
}

static bool open_channels(reader *self, wt_cell id, wt_log_channel **channels,
                          wattle_error *error) {
    const wt_sheet *sheet = &self->sheet;
    for (size_t i = 0; i < sheet->gauge_count; i++) {
        const wt_gauge *gauge = &sheet->gauges[i];
        wt_log_channel *channel =
            wt_log_find_device(self->log, gauge->name, id, gauge->kind, error);
        if (!channel) {
            return false;
        }
        channel->may_wrap = gauge->may_wrap;
        channel->optional = gauge->optional;
        channel->domain.note = gauge->note;
        memcpy(channel->domain.device,
               wt_cell_string(wt_cells_at(&self->row.cells, sheet->model)).text,
               sizeof channel->domain.device);
        channels[i] = channel;
    }
    return true;
}

/* The channels of the row's device. */
static wt_log_channel **find_channels(reader *self, wattle_error *error) {
    const wt_sheet *sheet = &self->sheet;
    wt_cell id = wt_cells_at(&self->row.cells, sheet->device);
    wt_cell_copy made;
    if (sheet->turns) {
        snprintf(made.text, sizeof made.text, "%zu", self->rows % sheet->turns);
        id = wt_cell_of(made.text);
    } else if (sheet->host != WT_ABSENT) {
        snprintf(made.text, sizeof made.text, "%.40s%s%.40s",
                 wt_cell_string(wt_cells_at(&self->row.cells, sheet->host)).text,
                 id.start < id.end ? ":" : "", wt_cell_string(id).text);
        id = wt_cell_of(made.text);
    }
    size_t known = self->devices.count;
    size_t device = wt_keys_add(&self->devices, id.start, wt_cell_length(id));
    if (device < known) {
        return self->channels + device * sheet->gauge_count;
    }
    if (device == WT_NO_KEY ||
        !wt_array_reserve(&self->channels, &self->channel_capacity,
                          (device + 1) * sheet->gauge_count, sizeof(void *))) {
        (void)wt_no_memory(error);
        return NULL;
    }
    wt_log_channel **channels = self->channels + device * sheet->gauge_count;
    return open_channels(self, id, channels, error) ? channels : NULL;
}

/* A last line with no newline may be whole, or "250.13 W" cut to "25". It is cut if its last number
 * has less from its point on than any before it, or with no points anywhere, fewer digits. */
static bool is_cut_short(reader *self) {
    wt_cell last = self->row.cells.items[self->sheet.width - 1];
    const char *mark = last.start;
    while (mark < last.end && wt_is_digit(*mark)) {
        mark++;
    }
    size_t length = wt_cell_length(last);
    size_t tail = (size_t)(last.end - mark);
    if (self->log->lines->unended) {
        return self->least_length != SIZE_MAX && (mark > last.start || length == 0) &&
               (tail < self->least_tail || (tail == 0 && length < self->least_length));
    }
    if (mark > last.start) {
        self->least_length = length < self->least_length ? length : self->least_length;
        self->least_tail = tail < self->least_tail ? tail : self->least_tail;
    }
    return false;
}

static size_t past(size_t extent, size_t column) {
    return column != WT_ABSENT && column >= extent ? column + 1 : extent;
}

/* People leave out the last cells of a row, such as a remark, when there is nothing to say. */
static size_t least_width(const wt_sheet *sheet) {
    size_t width = past(past(past(past(0, sheet->time), sheet->date), sheet->device), sheet->host);
    for (size_t i = 0; i < sheet->gauge_count; i++) {
        width = past(past(width, sheet->gauges[i].power), sheet->gauges[i].counter);
    }
    return sheet->is_homemade ? width : sheet->width;
}

static bool is_whole(reader *self) {
    wt_cells_trim(&self->row.cells, self->sheet.width);
    size_t count = self->row.cells.count;
    if (count == self->sheet.width) {
        return !is_cut_short(self) || least_width(&self->sheet) < count;
    }
    return count < self->sheet.width && count >= least_width(&self->sheet) &&
           !self->log->lines->unended;
}

/* A remark among the rows, such as "power on at this time", has a header's words but not its
 * separators. */
static bool is_remark(const reader *self, const char *line) {
    return self->rows > 0 && self->sheet.width > 1 && self->sheet.separator != ' ' &&
           wt_separator_of(line) == ' ';
}

static bool take_other(reader *self, const char *line, wattle_error *error) {
    if (!is_remark(self, line) && self->dialect->is_header(line)) {
        return self->fixed || take_header(self, line, error);
    }
    bool timed = self->header.length > 0 && self->sheet.time != WT_ABSENT;
    if (timed || !wt_log_take_date(self->log, line)) {
        if (self->header.length > 0 && line[0] != '#' && strpbrk(line, "0123456789")) {
            wt_log_skip(self->log);
        }
    }
    return true;
}

/* Under a column of times, such a row gives itself away by having none. */
static bool is_sum(const wt_cells *cells) {
    static const char *const words[] = {"Total", "Sum", "Summe", "Mean", "Average"};
    bool found = false;
    for (size_t i = 0; i < WT_COUNT(words); i++) {
        found |= wt_cell_is(wt_cells_at(cells, 0), words[i]);
    }
    return found;
}

static bool take_line(reader *self, const char *line, size_t length, wattle_error *error) {
    wt_sheet *sheet = &self->sheet;
    wt_log_sample samples[WT_MAX_GAUGES];
    if (self->header.length == 0) {
        return take_other(self, line, error);
    }
    bool is_units = self->has_units && self->log->lines->number == self->header_line + 1;
    if (length == 0 || is_units ||
        !wt_sheet_split(sheet, self->dialect, line, length, &self->row)) {
        return true;
    }
    bool is_row = is_whole(self) && (sheet->time != WT_ABSENT || !is_sum(&self->row.cells));
    wt_cell culprit = wt_cell_of("");
    for (size_t i = 0; is_row && i < sheet->gauge_count; i++) {
        is_row = wt_sheet_sample(sheet, &sheet->gauges[i], &self->row.cells, &samples[i], &culprit);
    }
    double time_s = NAN;
    if (!is_row || !wt_sheet_time(sheet, &self->row, &self->log->clock, &time_s)) {
        culprit = is_row ? wt_cells_at(&self->row.cells, sheet->time) : culprit;
        return !sheet->decimal && wt_cell_is_doubtful(culprit)
                   ? wt_log_ask_decimal(self->log, culprit, error)
                   : take_other(self, line, error);
    }
    if (isnan(time_s) && !strpbrk(line, "0123456789[-Nn")) {
        return true; /* a spreadsheet's blank row, which is no interval */
    }
    wt_log_channel **channels = find_channels(self, error);
    bool ok = channels != NULL;
    for (size_t i = 0; ok && i < sheet->gauge_count; i++) {
        ok = wt_log_add(self->log, channels[i], sheet->ignores_time ? NAN : time_s, &samples[i],
                        error);
    }
    self->rows++;
    return ok;
}

bool wt_sheet_read(wt_log *log, const wt_dialect *dialect, const char *header,
                   wattle_error *error) {
    header = header ? header : log->options->columns;
    reader self = {.log = log, .dialect = dialect, .fixed = header != NULL};
    bool ok = !header || take_header(&self, header, error);
    for (const char *line; ok && (line = wt_lines_next(log->lines));) {
        ok = take_line(&self, line, log->lines->length, error);
    }
    ok = ok && (!self.row.cells.failed || wt_no_memory(error));
    wt_text_free(&self.header);
    wt_keys_free(&self.devices);
    free(self.row.cells.items);
    free(self.channels);
    return ok;
}
