/* CodeCarbon's emissions.csv: energies in kWh. A run that is flushed writes several rows, each with
 * its totals so far, and runs that share a file may interleave. */
#include "logs/formats.h"
#include "logs/heading.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DURATION,
    TOTAL,
    CPU,
    GPU,
    RAM,
    FIGURES,
    STAMP = FIGURES,
    ID,
    PROJECT,
    TASK,
    MODEL,
    COLUMNS
};
static const char *const headings[COLUMNS] = {
    "duration",  "energy_consumed", "cpu_energy",   "gpu_energy", "ram_energy",
    "timestamp", "run_id",          "project_name", "task_name",  "gpu_model"};
static const double KWH_J = 3.6e6;

typedef struct {
    double figures[FIGURES];
    double start_s, tick_s; /* the second is its stamp's resolution */
    wt_cell_copy id, project, task, model;
} tracked;

typedef struct {
    size_t columns[COLUMNS], width;
    double scales[FIGURES]; /* to seconds and joules */
    char separator;
    tracked *runs;
    size_t count, capacity;
    wt_keys ids;
    size_t *latest; /* for each id, the last run that has it */
    size_t latest_capacity;
} reader;

static bool recognises(const char *line) {
    return wt_name_occurs(line, "energy_consumed") && strcasestr(line, "duration") &&
           strcasestr(line, "emissions") && !strchr(line, '=') && !strchr(line, ':');
}

/* A row's energies nearly always show its decimal mark. */
static wattle_decimal decimal_of(const reader *self, const wt_log *log) {
    wattle_decimal mark = log->options->decimal;
    for (size_t i = 0; !mark && i < FIGURES; i++) {
        mark = wt_cell_decimal(wt_cells_at(&log->cells, self->columns[i]));
    }
    return mark;
}

static tracked parse_row(const reader *self, wt_log *log, wattle_decimal mark) {
    wt_cell cells[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++) {
        cells[i] = wt_cells_at(&log->cells, self->columns[i]);
    }
    for (size_t i = ID; i < COLUMNS; i++) { /* R writes NA for a cell that was empty */
        cells[i] = wt_cell_is(cells[i], "NA") ? wt_cell_of("") : cells[i];
    }
    tracked row = {.start_s = NAN,
                   .id = wt_cell_string(cells[ID]),
                   .project = wt_cell_string(cells[PROJECT]),
                   .task = wt_cell_string(cells[TASK]),
                   .model = wt_cell_string(cells[MODEL])};
    for (size_t i = 0; i < FIGURES; i++) {
        row.figures[i] = wt_cell_quantity(cells[i], mark, i == DURATION ? WT_SECONDS : WT_JOULES,
                                          self->scales[i]);
    }
    wt_stamp stamp;
    if (wt_stamp_prefix(wt_cell_string(cells[STAMP]).text, &stamp)) {
        row.start_s = wt_stamp_clock_read(&log->clock, &stamp) - row.figures[DURATION];
        row.tick_s = stamp.is_rounded ? 60 : 1;
    }
    return row;
}

/* Without an id, rows are of one run if they date its start alike, as far as the stamps tell. */
static bool continues(const tracked *run, const tracked *row) {
    if (row->task.text[0] || row->figures[TOTAL] < run->figures[TOTAL]) {
        return false;
    }
    return row->id.text[0] || (fabs(row->start_s - run->start_s) < row->tick_s + 0.5 &&
                               row->figures[DURATION] > 2 * row->tick_s &&
                               row->figures[DURATION] >= run->figures[DURATION]);
}

static bool keep_row(reader *self, const tracked *row) {
    size_t known = self->ids.count;
    size_t id = wt_keys_add(&self->ids, row->id.text, strlen(row->id.text));
    if (id == WT_NO_KEY || !WT_RESERVE(self->latest, self->latest_capacity, id + 1) ||
        !WT_RESERVE(self->runs, self->capacity, self->count + 1)) {
        return false;
    }
    tracked *run = &self->runs[self->latest[id]];
    if (id == known || !continues(run, row)) {
        self->latest[id] = self->count;
        self->runs[self->count++] = *row;
    } else if (!isnan(row->figures[TOTAL]) || isnan(run->figures[TOTAL])) {
        *run = *row;
    }
    return true;
}

static bool take_row(reader *self, wt_log *log, wattle_error *error) {
    wattle_decimal mark = decimal_of(self, log);
    for (size_t i = 0; !mark && i < FIGURES; i++) {
        wt_cell cell = wt_cells_at(&log->cells, self->columns[i]);
        if (wt_cell_is_doubtful(cell)) {
            return wt_log_ask_decimal(log, cell, error);
        }
    }
    tracked row = parse_row(self, log, mark);
    bool is_sum =
        self->columns[STAMP] != WT_ABSENT &&
        !strpbrk(wt_cell_string(wt_cells_at(&log->cells, self->columns[STAMP])).text, "0123456789");
    /* Another version's row, appended under this header, has other figures in these columns. */
    if (log->cells.count != self->width || !(row.figures[DURATION] >= 0) || is_sum) {
        wt_log_skip(log);
        return true;
    }
    return keep_row(self, &row) || wt_no_memory(error);
}

static bool take_line(reader *self, wt_log *log, const char *line, wattle_error *error) {
    if (recognises(line)) {
        self->separator = wt_header_split(&log->cells, line, log->lines);
        self->width = log->cells.count;
        for (size_t i = 0; i < COLUMNS; i++) {
            self->columns[i] = wt_header_find_quantity(&log->cells, headings[i]);
        }
        for (size_t i = 0; i < FIGURES; i++) {
            self->scales[i] =
                wt_heading_scale(&log->cells, self->columns[i], i == DURATION ? 1 : KWH_J);
        }
    } else if (self->width > 0 && strpbrk(line, "0123456789")) {
        wt_log_split(log, line, self->separator);
        wt_cells_trim(&log->cells, self->width);
        return take_row(self, log, error);
    }
    return true;
}

static bool add_part(wt_log *log, const char *name, wt_kind kind, double energy_j, const char *note,
                     wattle_error *error) {
    if (!wt_log_add_total(log, name, kind, energy_j, error)) {
        return false;
    }
    wt_log_channel *channel = log->channels[log->names.count - 1];
    channel->optional = energy_j == 0;
    channel->domain.note = note;
    return true;
}

static bool add_parts(wt_log *log, const tracked *run, wattle_error *error) {
    const double *joules = run->figures;
    double sum_j = fmax(joules[CPU], 0) + fmax(joules[GPU], 0) + fmax(joules[RAM], 0);
    if (fabs(sum_j - joules[TOTAL]) > 0.001 * joules[TOTAL]) { /* as before version 2 */
        return add_part(log, "total", WT_KIND_PLATFORM, joules[TOTAL],
                        "CodeCarbon's total, partly estimated", error);
    }
    if (!add_part(log, "cpu", WT_KIND_PACKAGE, joules[CPU], "estimated, unless there was a sensor",
                  error) ||
        !add_part(log, "ram", WT_KIND_DRAM, joules[RAM], "estimated from its size", error) ||
        !add_part(log, "gpu", WT_KIND_GPU, fmax(joules[GPU], 0), "", error)) {
        return false;
    }
    const char *times = strstr(run->model.text, " x "); /* "4 x NVIDIA A100" */
    wt_domain *gpu = &log->channels[log->names.count - 1]->domain;
    snprintf(gpu->device, sizeof gpu->device, "%s", times ? times + 3 : run->model.text);
    return true;
}

static bool deliver(wt_log *log, const tracked *run, wattle_error *error) {
    log->time_s = run->figures[DURATION];
    wt_log_label(log, "project", wt_cell_of(run->project.text));
    wt_log_label(log, "task", wt_cell_of(run->task.text));
    wt_log_label(log, "run_id", wt_cell_of(run->id.text));
    wt_warn(&log->warnings, WT_ALWAYS,
            "CodeCarbon estimates memory's energy, and the CPU's where it finds no sensor");
    return add_parts(log, run, error) && wt_log_end_run(log, error);
}

static bool read_log(wt_log *log, wattle_error *error) {
    reader self = {0};
    bool ok = true;
    for (const char *line; ok && (line = wt_lines_next(log->lines));) {
        ok = take_line(&self, log, line, error);
    }
    for (size_t i = 0; ok && i < self.count; i++) {
        ok = deliver(log, &self.runs[i], error);
    }
    free(self.runs);
    free(self.latest);
    wt_keys_free(&self.ids);
    return ok;
}

const wt_log_format wt_format_codecarbon = {"codecarbon", recognises, read_log, false};
