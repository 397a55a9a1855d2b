#include "logs/perf_line.h"

#include "base/array.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

/* perf prints joules and milliseconds with decimals, so their last mark is the decimal one whatever
 * the locale; and nanoseconds without any. Everything else groups digits. */
static double number_of(wt_cell cell, bool whole) {
    char text[64];
    size_t length = 0;
    const char *mark = NULL;
    for (const char *at = cell.start; !whole && at < cell.end; at++) {
        mark = *at == '.' || *at == ',' ? at : mark;
    }
    for (const char *at = cell.start; at < cell.end && length + 1 < sizeof text; at++) {
        if (wt_is_digit(*at) || at == mark) {
            text[length++] = (char)(at == mark ? '.' : *at);
        }
    }
    text[length] = '\0';
    double value = NAN;
    return wt_number_parse(text, &value) ? value : NAN;
}

/* The figure that ends the text, without whatever srun or a logger has put before it. */
static wt_cell last_figure(wt_cell text) {
    text = wt_cell_trim(text);
    const char *start = text.end;
    for (; start > text.start; start--) {
        char c = start[-1];
        bool groups = c == ' ' && strspn(start, DIGITS) == 3 && start - 1 > text.start &&
                      wt_is_digit(start[-2]);
        if (!wt_is_digit(c) && !strchr(".,'", c) && !(c & 0x80) && !groups) {
            break;
        }
    }
    return (wt_cell){start, text.end};
}

double wt_perf_seconds(const char *line) {
    const char *end = strstr(line, "seconds");
    const char *spread = strstr(line, "+-");
    end = spread && spread < end ? spread : end;
    return number_of(last_figure((wt_cell){line, end}), false);
}

/* Reads "1.001078602", if the text starts so. */
static const char *read_interval(const char *at, wt_perf_count *count) {
    at += strspn(at, " ");
    size_t whole = strspn(at, DIGITS);
    if (whole == 0 || !at[whole] || !strchr(".,", at[whole]) ||
        strspn(at + whole + 1, DIGITS) != 9) {
        return at;
    }
    count->until_s = number_of((wt_cell){at, at + whole + 10}, false);
    return at + whole + 10;
}

/* Reads "CPU12", or "S0" and the number of its CPUs. */
static const char *read_place(const char *at, wt_perf_count *count) {
    at += strspn(at, " ");
    if (*at < 'A' || *at > 'Z') {
        return at;
    }
    size_t length = strcspn(at, " ");
    count->where = wt_cell_string((wt_cell){at, at + length});
    bool counts_cpus = strncmp(at, "CPU", 3) != 0;
    at += length + strspn(at + length, " ");
    return counts_cpus ? at + strspn(at, DIGITS) : at;
}

/* The style for people: "1.001078602  S0  1  1,234.50 Joules power/energy-pkg/  # remarks". */
static bool parse_text(const char *line, wt_cell event, wt_perf_count *count) {
    wt_cell unit = wt_cell_trim((wt_cell){line, event.start});
    for (unit.start = unit.end;
         unit.start > line && (unit.start[-1] | 0x20) >= 'a' && (unit.start[-1] | 0x20) <= 'z';) {
        unit.start--;
    }
    count->unit = wt_cell_string(unit);
    const char *at = read_place(read_interval(line, count), count);
    if (at >= unit.start) {
        return false;
    }
    bool counted = !memchr(at, '<', (size_t)(unit.start - at));
    count->value =
        counted ? number_of(last_figure((wt_cell){at, unit.start}), wt_cell_is(unit, "ns")) : NAN;
    return !counted || !isnan(count->value);
}

/* A row of -x, which is read outward from the event, since other programs put columns before it. */
typedef struct {
    wt_cells cells;
    size_t event;
    bool is_split; /* its decimal mark is a comma too, so a figure with decimals has two cells */
} row;

static bool is_digits(wt_cell cell) {
    return cell.start < cell.end && strspn(cell.start, DIGITS) >= wt_cell_length(cell);
}

/* The figure that ends just before the cell `*at`, which is moved to its start. */
static wt_cell figure_before(const row *self, size_t *at, bool has_decimals) {
    size_t cells = self->is_split && has_decimals ? 2 : 1;
    if (*at < cells) {
        return wt_cell_of("");
    }
    *at -= cells;
    return (wt_cell){self->cells.items[*at].start, self->cells.items[*at + cells - 1].end};
}

/* After the event come the spread of -r, the running time, its percentage, and a metric. */
static void read_tail(row *self, wt_perf_count *count) {
    const wt_cells *cells = &self->cells;
    size_t running = self->event + 1;
    for (size_t i = running; i < self->event + 3; i++) {
        running = wt_cell_ends(wt_cells_at(cells, i), "%") ? i + 1 : running;
    }
    count->running_s = wt_cell_grouped(wt_cells_at(cells, running), NULL) / 1e9;
    wt_cell decimals = wt_cells_at(cells, running + 2);
    self->is_split &= is_digits(decimals) && wt_cell_length(decimals) == 2;
    for (size_t i = running + 2; i < cells->count; i++) {
        size_t at = i;
        if (wt_cell_starts(cells->items[i], "CPUs")) {
            count->cpus_utilized = wt_cell_ungrouped(figure_before(self, &at, true), NULL);
        }
    }
}

static bool is_place(wt_cell cell) {
    return *cell.start >= 'A' && *cell.start <= 'Z' && wt_is_digit(cell.end[-1]);
}

/* Before the count may come an interval, then "CPU12", or "S0" and the number of its CPUs. */
static void read_head(const row *self, size_t at, wt_perf_count *count) {
    for (size_t back = 1; back <= 2 && back <= at && !count->where.text[0]; back++) {
        if (is_place(self->cells.items[at - back])) {
            at -= back;
            count->where = wt_cell_string(self->cells.items[at]);
        }
    }
    count->is_summary = at > 0 && wt_cell_is(self->cells.items[at - 1], "summary");
    wt_cell interval = figure_before(self, &at, true);
    wt_cell rest;
    double until_s = wt_cell_ungrouped(interval, &rest);
    /* A whole number is an index of rows, and a huge one a wrapper's epoch. */
    if (rest.start == rest.end && !is_digits(interval) && until_s < 1e8) {
        count->until_s = until_s;
    }
}

static bool read_row(row *self, wt_perf_count *count) {
    size_t at = self->event - 1;
    wt_cell unit = self->cells.items[at];
    wt_cell last = self->cells.items[at - 1];
    bool counted = *last.start != '<';
    bool has_decimals = counted && !wt_cell_is(unit, "ns");
    self->is_split &= !has_decimals || (is_digits(last) && wt_cell_length(last) == 2);
    read_tail(self, count);
    wt_cell figure = figure_before(self, &at, has_decimals);
    wt_cell rest;
    count->unit = wt_cell_string(unit);
    count->value = wt_cell_number(figure, WATTLE_DECIMAL_POINT, &rest);
    if (rest.start < rest.end) {
        count->value =
            counted ? wt_cell_number(last_figure(figure), WATTLE_DECIMAL_POINT, NULL) : NAN;
    }
    read_head(self, at, count);
    return !counted || !isnan(count->value);
}

static bool parse_row(const char *line, char separator, const char *event, wt_perf_count *count) {
    row self = {.is_split = separator == ','};
    wt_cells_split(&self.cells, line, strlen(line), separator);
    while (self.event < self.cells.count && self.cells.items[self.event].end <= event) {
        self.event++;
    }
    bool ok = self.event >= 2 && self.event < self.cells.count && read_row(&self, count);
    free(self.cells.items);
    return ok;
}

static bool parse_columns(const char *line, const char *within_event, wt_perf_count *count) {
    static const char ends[] = " \t,;|\"";
    wt_cell event = {within_event, within_event + strcspn(within_event, ends)};
    while (event.start > line && !strchr(ends, event.start[-1])) {
        event.start--;
    }
    count->event = wt_cell_string(event);
    const char *before = event.start;
    while (before > line && strchr(" \"", before[-1])) {
        before--;
    }
    if (before > line && strchr(ends, before[-1])) {
        return parse_row(line, before[-1], event.start, count);
    }
    bool is_row = *event.end == '"' || (*event.end == ' ' && wt_is_digit(event.end[1]));
    return is_row ? parse_row(line, ' ', event.start, count) : parse_text(line, event, count);
}

/* By hand, since perf writes decimal commas and lone braces that no JSON parser takes. */
static wt_cell json_value(const char *line, const char *key) {
    char quoted[32];
    snprintf(quoted, sizeof quoted, "\"%s\"", key);
    const char *at = strstr(line, quoted);
    at = at ? at + strlen(quoted) : "";
    at += strspn(at, " :");
    if (*at == '"') {
        return (wt_cell){at + 1, at + 1 + strcspn(at + 1, "\"")};
    }
    const char *end = at;
    while (wt_is_digit(*end) || (*end && strchr(".,", *end) && wt_is_digit(end[1]))) {
        end++;
    }
    return (wt_cell){at, end};
}

static bool parse_json(const char *line, wt_perf_count *count) {
    static const char *const places[] = {"socket", "die", "node", "core", "cpu"};
    count->until_s = number_of(json_value(line, "interval"), false);
    count->value = number_of(json_value(line, "counter-value"), false);
    count->unit = wt_cell_string(json_value(line, "unit"));
    count->event = wt_cell_string(json_value(line, "event"));
    count->running_s = number_of(json_value(line, "event-runtime"), true) / 1e9;
    if (strstr(line, "CPUs utilized")) {
        count->cpus_utilized = number_of(json_value(line, "metric-value"), false);
    }
    for (size_t i = 0; i < WT_COUNT(places) && !count->where.text[0]; i++) {
        count->where = wt_cell_string(json_value(line, places[i]));
    }
    return true;
}

bool wt_perf_is_command(const char *line) {
    return strstr(line, "perf stat") || strstr(line, "counter stats") || strstr(line, " -e ");
}

bool wt_perf_parse(const char *line, wt_perf_count *count) {
    static const char *const events[] = {"energy-", "duration_time", "cpu-clock", "task-clock"};
    const char *event = NULL;
    for (size_t i = 0; !event && i < WT_COUNT(events); i++) {
        event = strstr(line, events[i]);
    }
    *count = (wt_perf_count){.until_s = NAN, .running_s = NAN, .cpus_utilized = NAN};
    if (!event || wt_perf_is_command(line)) {
        return false;
    }
    bool ok = strstr(line, "\"counter-value\"") ? parse_json(line, count)
                                                : parse_columns(line, event, count);
    return ok && (strncmp(event, "energy-", 7) != 0 || isnan(count->value) ||
                  wt_cell_is(wt_cell_of(count->unit.text), "Joules"));
}
