/* Slurm's sacct with ConsumedEnergy or ConsumedEnergyRaw, aligned or parsable: a run for each job.
 * The rows of a job's steps repeat its energy. */
#include "logs/formats.h"

#include <math.h>
#include <string.h>

enum { ID, RAW_ID, NAME, STATE, ENERGY, RAW_ENERGY, ELAPSED, RAW_ELAPSED, START, END, COLUMNS };
static const char *const headings[COLUMNS] = {
    "JobID",   "JobIDRaw",   "JobName", "State", "ConsumedEnergy", "ConsumedEnergyRaw",
    "Elapsed", "ElapsedRaw", "Start",   "End"};

/* The rule is split again for each row, which a longer one would make slow. */
enum { LONGEST_RULE = 1 << 13 };

typedef struct {
    double energy_j, time_s;
} usage;

typedef struct {
    wt_cells *cells; /* the log's */
    wt_text rule;    /* the dashes under an aligned header, which give the columns' widths */
    char separator;
    size_t columns[COLUMNS], width;
    bool has_job;
    wt_cell_copy id, state;
    bool is_requeued; /* so its number will come again */
    bool has_own_row, has_step_0;
    usage job, steps, shell; /* the job's own row; its numbered steps; its batch or extern step */
} reader;

static bool recognises(const char *line) {
    return wt_name_occurs(line, "ConsumedEnergy") && !strchr(line, '=') && !strstr(line, "sacct") &&
           (strcasestr(line, "ConsumedEnergy") || wt_name_occurs(line, "JobID"));
}

/* A time of ten days or more is too wide for its column, and pushes all the others along. */
static void split_by_rule(reader *self, const char *line, size_t length) {
    wt_cells_split(self->cells, self->rule.data, self->rule.length, ' ');
    size_t shift = 0;
    for (size_t i = 0; i < self->cells->count; i++) {
        size_t from = shift + (size_t)(self->cells->items[i].start - self->rule.data);
        size_t to = shift + (size_t)(self->cells->items[i].end - self->rule.data);
        size_t excess = to < length ? strcspn(line + to, " ") : 0;
        shift += excess;
        to += excess;
        self->cells->items[i] = wt_cell_trim(
            (wt_cell){line + (from < length ? from : length), line + (to < length ? to : length)});
    }
}

static wt_cell cell(const reader *self, size_t column, size_t otherwise) {
    size_t index = self->columns[self->columns[column] != WT_ABSENT ? column : otherwise];
    return wt_cells_at(self->cells, index);
}

/* "4.58M", in powers of 1000. Slurm's "no value" is just under 2^64, or 2^32 in old versions. */
static double energy_j(wt_cell text) {
    static const char prefixes[] = "KMGTP";
    wt_cell rest;
    double value = wt_cell_grouped(text, &rest);
    const char *prefix = rest.start < rest.end ? strchr(prefixes, *rest.start & ~0x20) : NULL;
    if (prefix) {
        value = wt_cell_ungrouped(text, NULL) * pow(1000, (double)(prefix - prefixes + 1));
    }
    return value > 0 && value < 1e18 && value != 0x1p32 - 2 ? value : NAN;
}

/* Seconds, or [days-][hours:]minutes:seconds; a spreadsheet may have added AM or PM. */
static double elapsed_s(wt_cell text) {
    const char *colon = memchr(text.start, ':', wt_cell_length(text));
    if (!colon) {
        return wt_cell_grouped(text, NULL);
    }
    const char *dash = memchr(text.start, '-', (size_t)(colon - text.start));
    double days = dash ? wt_cell_grouped((wt_cell){text.start, dash}, NULL) : 0;
    wt_stamp stamp;
    if (!wt_stamp_prefix(wt_cell_string((wt_cell){dash ? dash + 1 : text.start, text.end}).text,
                         &stamp) ||
        stamp.has_date) {
        return NAN;
    }
    return days * WT_DAY_S + stamp.day_first_s / (stamp.is_rounded ? 60 : 1);
}

static usage usage_of(const reader *self) {
    usage used = {energy_j(cell(self, RAW_ENERGY, ENERGY)),
                  elapsed_s(cell(self, RAW_ELAPSED, ELAPSED))};
    wt_stamp start;
    wt_stamp end;
    if (isnan(used.time_s) &&
        wt_stamp_prefix(wt_cell_string(cell(self, START, START)).text, &start) &&
        wt_stamp_prefix(wt_cell_string(cell(self, END, END)).text, &end)) {
        wt_stamp_clock clock = {0};
        double start_s = wt_stamp_clock_read(&clock, &start);
        used.time_s = wt_stamp_clock_read(&clock, &end) - start_s;
    }
    used.time_s = used.time_s >= 0 ? used.time_s : NAN;
    return used;
}

static bool end_job(reader *self, wt_log *log, wattle_error *error) {
    if (!self->has_job) {
        return true;
    }
    usage used = self->job;
    usage best = self->shell.energy_j > self->steps.energy_j ? self->shell : self->steps;
    if (isnan(used.energy_j) && best.energy_j > 0) {
        used = (usage){best.energy_j, isnan(used.time_s) ? best.time_s : used.time_s};
        wt_warn(&log->warnings, WT_ALWAYS,
                "a job's own row has no energy, so that of its steps is used, which may be less");
    }
    log->time_s = used.time_s;
    wt_log_label(log, "job", wt_cell_of(self->id.text));
    self->has_job = false;
    if (!wt_log_add_total(log, "nodes", WT_KIND_PLATFORM, used.energy_j, error)) {
        return false;
    }
    log->channels[0]->domain.note = "whatever the cluster's plugin covers, other jobs included";
    return wt_log_end_run(log, error);
}

typedef enum { JOB_ROW, STEP_ROW, SHELL_ROW } row_kind;

/* Where "1010.0", "1010.batch" or a spreadsheet's "1010,0" has its mark; else at its end. */
static const char *step_mark(wt_cell id) {
    const char *mark = memchr(id.start, '.', wt_cell_length(id));
    const char *after_number = id.start + strspn(id.start, "0123456789");
    return mark ? mark : after_number < id.end && *after_number == ',' ? after_number : id.end;
}

static bool is_saved_again(const reader *self) {
    return self->separator != '|' && self->rule.length == 0;
}

/* What a row is, if its number is that of the job under way. To a spreadsheet "1010.0" is 1010, and
 * to pandas 1010 may be "1010.0"; sacct itself repeats a number only for a job that ran again. */
static row_kind kind_within_job(reader *self, wt_log *log, wt_cell step) {
    wt_cell name = cell(self, NAME, NAME);
    if (step.start < step.end) {
        bool is_0 = wt_cell_is((wt_cell){step.start + 1, step.end}, "0");
        if (is_0 && self->has_step_0 && !self->has_own_row) {
            self->job = self->steps;
            self->steps = (usage){0, 0};
            self->has_own_row = true;
        }
        self->has_step_0 |= is_0;
        return wt_is_digit(step.start[1]) ? STEP_ROW : SHELL_ROW;
    }
    if (wt_cell_is(name, "batch") || wt_cell_is(name, "extern")) {
        return SHELL_ROW;
    }
    if (!is_saved_again(self) || !self->id.text[0] || self->has_step_0 || self->is_requeued ||
        usage_of(self).time_s > self->job.time_s) {
        return JOB_ROW;
    }
    if (self->columns[STATE] == WT_ABSENT ||
        !wt_cell_is(cell(self, STATE, STATE), self->state.text)) {
        wt_warn(&log->warnings, WT_ALWAYS,
                "a JobID that comes twice is taken as the job's step 0, as a spreadsheet saves it");
        wt_advise(&log->warnings, "if the job ran twice, import sacct's own output");
    }
    self->has_step_0 = true;
    return STEP_ROW;
}

static void begin_job(reader *self, wt_log *log, wt_cell_copy id, bool is_own_row) {
    wt_cell state = cell(self, STATE, STATE);
    self->has_job = true;
    self->id = id;
    self->state = wt_cell_string(state);
    self->job = (usage){NAN, NAN};
    self->steps = self->shell = (usage){0, 0};
    self->has_own_row = is_own_row;
    self->has_step_0 = false;
    self->is_requeued = wt_cell_starts(state, "REQUEUE") || wt_cell_is(state, "RESIZING") ||
                        wt_cell_is(state, "NODE_FAIL") || wt_cell_is(state, "PREEMPTED");
    if (is_own_row || is_saved_again(self)) {
        wt_log_label(log, "job_name", cell(self, NAME, NAME));
        wt_log_label(log, "state", state);
    }
}

static bool take_row(reader *self, wt_log *log, wattle_error *error) {
    wt_cell id = cell(self, ID, RAW_ID);
    wt_cell step = {step_mark(id), id.end};
    wt_cell_copy job = wt_cell_string((wt_cell){id.start, step.start});
    bool same = self->has_job && strcmp(job.text, self->id.text) == 0;
    row_kind kind = same ? kind_within_job(self, log, step) : JOB_ROW;
    /* A narrow column cuts "12345678_10.batch" before its dot, and marks the cut. */
    if (step.start == step.end && wt_cell_ends(id, "+")) {
        if (same || !self->has_job ||
            strncmp(job.text, self->id.text, wt_cell_length(id) - 1) != 0) {
            wt_error_set(
                error, WATTLE_BAD_INPUT,
                "%s:%zu: the JobID %s is cut short, so jobs cannot be told from their steps",
                log->lines->name, log->lines->number, job.text);
            return wt_remedy(error, "run sacct again with --parsable2, or with JobID%%30");
        }
        kind = SHELL_ROW;
    }
    if (kind == JOB_ROW) {
        if (!end_job(self, log, error)) {
            return false;
        }
        begin_job(self, log, job, step.start == step.end);
        kind = self->has_own_row ? JOB_ROW : kind_within_job(self, log, step);
    }
    usage used = usage_of(self);
    if (kind == SHELL_ROW) {
        self->shell = used.energy_j > self->shell.energy_j ? used : self->shell;
    } else if (kind == STEP_ROW) {
        self->steps.energy_j += fmax(used.energy_j, 0);
        self->steps.time_s += used.time_s;
    } else {
        self->job = used;
    }
    return true;
}

static void take_header(reader *self, wt_log *log, const char *line) {
    self->separator = wt_header_split(self->cells, line, log->lines);
    self->rule.length = 0;
    self->width = self->cells->count;
    for (size_t i = 0; i < COLUMNS; i++) {
        self->columns[i] = wt_header_find(self->cells, headings[i]);
    }
    if (self->columns[ID] == WT_ABSENT && self->columns[RAW_ID] == WT_ABSENT) {
        wt_warn(&log->warnings, WT_ALWAYS, "with no JobID column, a step may be taken for a job");
        wt_advise(&log->warnings, "add JobID to sacct's --format, or pass it -X");
    }
}

static bool take_line(reader *self, wt_log *log, const char *line, size_t length,
                      wattle_error *error) {
    if (recognises(line)) {
        take_header(self, log, line);
    } else if (self->separator == ' ' && length < LONGEST_RULE && strchr(line, '-') &&
               strspn(line, "- ") == length) {
        self->rule.length = 0;
        wt_text_append(&self->rule, line, length);
    } else if (self->width > 0 && strpbrk(line, "0123456789")) {
        if (self->rule.length > 0) {
            split_by_rule(self, line, length);
        } else {
            wt_cells_split(self->cells, line, length, self->separator);
            wt_cells_trim(self->cells, self->width);
        }
        wt_cell id = cell(self, ID, RAW_ID);
        /* Figures are aligned to the right, so a whole row reaches the end of the rule. */
        bool cut = log->lines->unended && length + 1 < self->rule.length;
        if (self->cells->count == self->width && !cut &&
            (id.start == id.end || wt_is_digit(*id.start))) {
            return take_row(self, log, error);
        }
        wt_log_skip(log);
    }
    return !self->rule.failed || wt_no_memory(error);
}

static bool read_log(wt_log *log, wattle_error *error) {
    reader self = {.cells = &log->cells};
    const char *columns = log->options->columns;
    if (columns) { /* for sacct --noheader --parsable2 */
        take_header(&self, log, columns);
        self.separator = '|';
    }
    bool ok = true;
    for (const char *line; ok && (line = wt_lines_next(log->lines));) {
        ok = take_line(&self, log, line, log->lines->length, error);
    }
    ok = ok && end_job(&self, log, error);
    wt_text_free(&self.rule);
    return ok;
}

const wt_log_format wt_format_sacct = {"sacct", recognises, read_log, false};
