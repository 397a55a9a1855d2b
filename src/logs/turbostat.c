/* turbostat: for each interval a header, a summary row and perhaps a row for each CPU. Only the
 * summary is read, since it already adds up the packages. With a command there is one interval,
 * whose length is on a line of its own. */
#include "logs/formats.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *watts, *old_watts, *joules, *name;
    wt_kind kind;
} domains[] = {
    {"PkgWatt", "Pkg_W", "Pkg_J", "package", WT_KIND_PACKAGE},
    {"RAMWatt", "RAM_W", "RAM_J", "dram", WT_KIND_DRAM},
    {"CorWatt", "Cor_W", "Cor_J", "core", WT_KIND_CORE},
    {"GFXWatt", "GFX_W", "GFX_J", "uncore", WT_KIND_UNCORE},
    {"SysWatt", "Sys_W", "Sys_J", "psys", WT_KIND_PLATFORM},
};
enum { DOMAINS = WT_COUNT(domains) };

typedef struct {
    bool has[DOMAINS]; /* a column, which may lack its reading */
    double values[DOMAINS];
    bool in_joules;
    double until_s;  /* Time_Of_Day_Seconds, or NAN */
    double length_s; /* NAN until it is known */
    bool is_command;
} summary;

typedef struct {
    char separator;
    size_t width, columns[DOMAINS], time_of_day, length;
    size_t topology, topology_count; /* the first column that says which CPU, and how many do */
    bool in_joules;
    bool knows_rows, has_details; /* whether rows after the first repeat it, with no such column */
    size_t rows;                  /* since the header */
    bool holds;
    summary held;              /* waits for the next, or for a length, which may follow it */
    double next_s;             /* a length that came before its summary, or NAN */
    double reached_s, usual_s; /* the end and the length of the last interval, or NAN */
} reader;

static bool recognises(const char *line) {
    static const char *const signs[] = {"PkgWatt", "CorWatt", "RAMWatt", "SysWatt",
                                        "Pkg_W",   "Pkg_J",   "Cor_J",   "RAM_J"};
    /* In another case, "pkg_w" could be anyone's column; turbostat's clock could not. */
    bool found = wt_name_occurs(line, "Bzy_MHz");
    for (size_t i = 0; !found && i < WT_COUNT(signs); i++) {
        found = strstr(line, signs[i]) != NULL;
    }
    return found && !strstr(line, "--") && !strchr(line, '=') && !strstr(line, "turbostat");
}

static double number_at(const wt_cells *cells, size_t column) {
    return wt_cell_number(wt_cells_at(cells, column), WATTLE_DECIMAL_POINT, NULL);
}

/* "4.001 sec", perhaps with a spreadsheet's empty cells after it; NAN for any other line. */
static double length_in(const char *line) {
    wt_cell rest;
    double length_s = wt_cell_ungrouped(wt_cell_of(line + strspn(line, " \"")), &rest);
    rest.start += strspn(rest.start, "\t");
    bool is_length =
        wt_cell_starts(rest, "sec") && !rest.start[3 + strspn(rest.start + 3, " \t,;\"")];
    return is_length ? length_s : NAN;
}

/* With `--show PkgWatt` alone, only their sum tells the packages' rows from further intervals. */
static bool rows_add_up(reader *self, const wt_log *log) {
    size_t column = SIZE_MAX;
    for (size_t i = 0; column == WT_ABSENT && i < DOMAINS; i++) {
        column = self->columns[i];
    }
    double total = number_at(&log->cells, column);
    double sum = 0;
    wt_peek peek = {.lines = log->lines};
    wt_cells cells = {0};
    for (size_t rows = 0; rows < 4096 && wt_peek_next(&peek) && !recognises(peek.line.data);
         rows++) {
        wt_cells_split(&cells, peek.line.data, peek.line.length, self->separator);
        sum += isnan(length_in(peek.line.data)) ? fmax(number_at(&cells, column), 0) : 0;
    }
    free(cells.items);
    wt_text_free(&peek.line);
    return fabs(sum - total) <= 0.05 + 0.005 * total;
}

static void take_header(reader *self, wt_log *log, const char *line) {
    static const char *const places[] = {"Package", "Die", "Node", "Core",
                                         "CPU",     "pk",  "cor",  "cr"};
    const wt_cells *cells = &log->cells;
    self->separator = wt_header_split(&log->cells, line, log->lines);
    if (self->separator == '\t' && strstr(line, "  ")) { /* padded, with tabs too */
        self->separator = ' ';
        wt_cells_split(&log->cells, line, strlen(line), ' ');
    }
    self->width = cells->count;
    self->rows = self->topology_count = 0;
    self->in_joules = false;
    for (size_t i = 0; i < DOMAINS; i++) {
        size_t joules = wt_header_find(cells, domains[i].joules);
        size_t watts = wt_header_find(cells, domains[i].watts);
        watts = watts != WT_ABSENT ? watts : wt_header_find(cells, domains[i].old_watts);
        self->columns[i] = joules != WT_ABSENT ? joules : watts;
        self->in_joules |= joules != WT_ABSENT;
    }
    for (size_t i = 0; i < WT_COUNT(places); i++) {
        size_t column = wt_header_find(cells, places[i]);
        self->topology = column != WT_ABSENT ? column : self->topology;
        self->topology_count += column != WT_ABSENT;
    }
    self->time_of_day = wt_header_find(cells, "Time_Of_Day_Seconds");
    self->length = wt_header_find(cells, "time");
}

/* The stamps tell, unless the clock was set between them. */
static double length_of_held(const reader *self, const wt_log *log, double next_until_s) {
    double stamped_s = self->held.until_s - self->reached_s;
    bool is_set = stamped_s < 0 || wt_is_pause(stamped_s, self->usual_s);
    const double candidates_s[] = {self->held.length_s, is_set ? self->usual_s : stamped_s,
                                   log->options->interval_s, next_until_s - self->held.until_s};
    for (size_t i = 0; i < WT_COUNT(candidates_s); i++) {
        if (candidates_s[i] > 0) {
            return candidates_s[i];
        }
    }
    return NAN;
}

static bool commit(reader *self, wt_log *log, double next_until_s, wattle_error *error) {
    const summary *held = &self->held;
    double length_s = length_of_held(self, log, next_until_s);
    if (!(length_s > 0)) {
        return wt_log_ask_interval(log, error);
    }
    double until_s = isnan(held->until_s) ? fmax(self->reached_s, 0) + length_s : held->until_s;
    for (size_t i = 0; i < DOMAINS; i++) {
        if (!held->has[i]) {
            continue;
        }
        wt_log_channel *channel = wt_log_find_channel(log, domains[i].name, domains[i].kind, error);
        if (!channel) {
            return false;
        }
        channel->optional = domains[i].kind != WT_KIND_PACKAGE;
        wt_log_add_mean(log, channel, (wt_stretch){until_s - length_s, until_s},
                        held->values[i] / (held->in_joules ? length_s : 1));
    }
    self->holds = false;
    self->usual_s = length_s;
    self->reached_s = held->is_command ? NAN : until_s;
    return !held->is_command || wt_log_end_run(log, error);
}

static bool is_summary(reader *self, const wt_log *log) {
    bool first = self->rows++ == 0;
    if (self->topology_count > 0) {
        return first || wt_cell_is(wt_cells_at(&log->cells, self->topology), "-");
    }
    if (!self->knows_rows) {
        self->knows_rows = true;
        self->has_details = rows_add_up(self, log);
    }
    return first || !self->has_details;
}

static bool take_summary(reader *self, wt_log *log, const char *line, double stamped_s,
                         wattle_error *error) {
    /* Old versions leave the summary's CPU columns blank. */
    size_t blank = self->width - log->cells.count;
    if (blank != 0 && (blank != self->topology_count || log->lines->unended)) {
        wt_log_skip(log);
        return true;
    }
    if (strstr(line, "**")) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "%s:%zu: turbostat's ** says that its counters may have wrapped unseen",
                     log->lines->name, log->lines->number);
        return wt_remedy(error, "record it again with a shorter --interval");
    }
    summary row = {.in_joules = self->in_joules, .is_command = !isnan(self->next_s)};
    for (size_t i = 0; i < DOMAINS; i++) {
        size_t column = self->columns[i];
        row.has[i] = column != WT_ABSENT;
        row.values[i] = number_at(&log->cells, column == WT_ABSENT ? column : column - blank);
    }
    wt_stamp stamp;
    row.until_s = wt_stamp_from_epoch(
                      wt_cell_ungrouped(wt_cells_at(&log->cells, self->time_of_day), NULL), &stamp)
                      ? wt_stamp_clock_read(&log->clock, &stamp)
                      : stamped_s;
    row.length_s = row.is_command ? self->next_s : number_at(&log->cells, self->length);
    self->next_s = NAN;
    bool ok = !self->holds || commit(self, log, row.until_s, error);
    self->held = row;
    self->holds = true;
    return ok;
}

static void take_length(reader *self, double length_s) {
    if (self->holds && !self->held.is_command) {
        self->held.length_s = length_s;
        self->held.is_command = true;
    } else {
        self->next_s = length_s;
    }
}

static bool take_line(reader *self, wt_log *log, const char *line, wattle_error *error) {
    wt_stamp stamp;
    line += strspn(line, " ");
    const char *rest = strchr(line, ':') ? wt_stamp_leading(line, &stamp) : NULL;
    line = rest ? rest : line;
    wt_log_split(log, line, self->separator);
    wt_cells_trim(&log->cells, self->width);
    const char *first = wt_cells_at(&log->cells, 0).start;
    if (!isnan(length_in(line))) {
        take_length(self, length_in(line));
    } else if (recognises(line)) {
        take_header(self, log, line);
    } else if (self->width > 0 && (wt_is_digit(*first) || (*first == '-' && first[1] != '-')) &&
               is_summary(self, log)) {
        return take_summary(self, log, line, rest ? wt_stamp_clock_read(&log->clock, &stamp) : NAN,
                            error);
    }
    return true;
}

static bool read_log(wt_log *log, wattle_error *error) {
    reader self = {.separator = ' ', .next_s = NAN, .reached_s = NAN, .usual_s = NAN};
    bool ok = true;
    bool has_power = false;
    for (const char *line; ok && (line = wt_lines_next(log->lines));) {
        ok = take_line(&self, log, line, error);
        for (size_t i = 0; self.width > 0 && i < DOMAINS; i++) {
            has_power |= self.columns[i] != WT_ABSENT;
        }
    }
    if (self.width > 0 && !has_power) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "%s: this turbostat log has no PkgWatt or Pkg_J column", log->lines->name);
        return wt_remedy(error, "turbostat shows them only to root, on a machine with RAPL");
    }
    return ok && (!self.holds || commit(&self, log, NAN, error));
}

const wt_log_format wt_format_turbostat = {"turbostat", recognises, read_log, false};
