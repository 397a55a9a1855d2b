/* LIKWID: the tables of likwid-perfctr and likwid-mpirun, drawn or as CSV, with a run for each
 * group or marked region; likwid-perfctr's timeline; and likwid-powermeter. */
#include "logs/formats.h"

#include "base/array.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *word, *name;
    wt_kind kind;
} domains[] = {
    {"PKG", "package", WT_KIND_PACKAGE}, {"DRAM", "dram", WT_KIND_DRAM},
    {"PP0", "core", WT_KIND_CORE},       {"CORE", "core", WT_KIND_CORE},
    {"PP1", "uncore", WT_KIND_UNCORE},   {"PLATFORM", "psys", WT_KIND_PLATFORM},
};
enum { DOMAINS = WT_COUNT(domains), NO_DOMAIN = DOMAINS };

/* The same joules are printed as events, as metrics, and as statistics of both. */
typedef enum { EVENT = 1, METRIC = 2, STATISTIC = 4 } printing;

typedef struct {
    unsigned printed[DOMAINS]; /* in the run under way */
    size_t metered;            /* the domain that likwid-powermeter last named */
    size_t series[DOMAINS];    /* in a timeline, its place among the metrics, from 1 */
    bool is_timeline;
    double reached_s;
} reader;

static bool recognises(const char *line) {
    return strstr(line, "Runtime (RDTSC) [s]") || strstr(line, "RDTSC Runtime [s]") ||
           strstr(line, "PWR_PKG_ENERGY") || strstr(line, "RAPL_PKG_ENERGY") ||
           strstr(line, "Measure for socket");
}

static size_t domain_in(const char *text) {
    size_t i = 0;
    while (i < DOMAINS && !strcasestr(text, domains[i].word)) {
        i++;
    }
    return i;
}

/* "PWR_DRAM_ENERGY", "Energy DRAM [J]"; plain "Energy [J]" is the package. */
static size_t domain_of_row(wt_cell name) {
    wt_cell_copy copy = wt_cell_string(name);
    if (wt_cell_starts(name, "Energy [J]")) {
        return 0;
    }
    bool is_event = (wt_cell_starts(name, "PWR_") || wt_cell_starts(name, "RAPL_")) &&
                    strstr(copy.text, "_ENERGY");
    bool is_metric = wt_cell_starts(name, "Energy ") && strstr(copy.text, "[J]");
    return is_event || is_metric ? domain_in(copy.text) : NO_DOMAIN;
}

static bool end_run(reader *self, wt_log *log, wattle_error *error) {
    memset(self->printed, 0, sizeof self->printed);
    self->reached_s = 0;
    return wt_log_end_run(log, error);
}

static wt_log_channel *find_channel(wt_log *log, size_t domain, wattle_error *error) {
    wt_log_channel *channel =
        wt_log_find_channel(log, domains[domain].name, domains[domain].kind, error);
    if (channel) {
        channel->optional = domain != 0;
    }
    return channel;
}

static bool add(wt_log *log, size_t domain, double energy_j, wattle_error *error) {
    return find_channel(log, domain, error) &&
           wt_log_add_total(log, domains[domain].name, domains[domain].kind, energy_j, error);
}

/* The sum, or the greatest, of `count` cells or as many as there are. */
static double fold(const wt_cells *cells, size_t first, size_t count, bool greatest) {
    double result = NAN;
    for (size_t i = first; i < cells->count && i - first < count; i++) {
        double value = wt_cell_ungrouped(cells->items[i], NULL);
        result = greatest || isnan(result) || isnan(value) ? fmax(result, value) : result + value;
    }
    return result;
}

static bool take_table_row(reader *self, wt_log *log, size_t first, wattle_error *error) {
    const wt_cells *cells = &log->cells;
    wt_cell name = wt_cells_at(cells, first);
    bool is_statistic = wt_cell_ends(name, "STAT");
    if (wt_cell_starts(name, "Runtime (RDTSC)") || wt_cell_starts(name, "RDTSC Runtime")) {
        /* The statistics are the sum, the least and the greatest. */
        log->time_s =
            is_statistic ? fold(cells, first + 3, 1, true) : fold(cells, first + 1, SIZE_MAX, true);
        return true;
    }
    size_t domain = domain_of_row(name);
    if (domain == NO_DOMAIN) {
        return true;
    }
    bool is_event = !wt_cell_starts(name, "Energy");
    printing kind = is_statistic ? STATISTIC : is_event ? EVENT : METRIC;
    if (kind != STATISTIC && (self->printed[domain] & kind) && !end_run(self, log, error)) {
        return false;
    }
    bool is_new = self->printed[domain] == 0;
    self->printed[domain] |= kind;
    /* Of each socket's threads, one holds the energy and the others 0. */
    return !is_new ||
           add(log, domain, fold(cells, first + 1 + is_event, is_statistic ? 1 : SIZE_MAX, false),
               error);
}

/* "# GID|MetricsCount|CpuCount|Total runtime [s]|" and the metrics' names. */
static void take_timeline_header(reader *self, const wt_log *log) {
    self->is_timeline = true;
    for (size_t i = 4; i < log->cells.count; i++) {
        size_t domain = domain_of_row(log->cells.items[i]);
        if (domain != NO_DOMAIN) {
            self->series[domain] = i - 3;
        }
    }
}

/* Those four figures, then each metric for each CPU. */
static bool take_timeline_row(reader *self, wt_log *log, wattle_error *error) {
    const wt_cells *cells = &log->cells;
    double cpus = fold(cells, 2, 1, false);
    double until_s = fold(cells, 3, 1, false);
    if (!(cpus >= 1 && cpus <= (double)cells->count && until_s > self->reached_s) ||
        (double)cells->count != 4 + cpus * fold(cells, 1, 1, false)) {
        return true; /* the program's own output */
    }
    for (size_t i = 0; i < DOMAINS; i++) {
        if (self->series[i]) {
            double energy_j =
                fold(cells, 4 + (self->series[i] - 1) * (size_t)cpus, (size_t)cpus, false);
            wt_log_channel *channel = find_channel(log, i, error);
            if (!channel) {
                return false;
            }
            wt_log_add_mean(log, channel, (wt_stretch){self->reached_s, until_s},
                            energy_j / (until_s - self->reached_s));
        }
    }
    self->reached_s = until_s;
    return true;
}

/* "Region solve, Group 1: MEM", or in CSV "TABLE,Region solve,Group 1 Raw,MEM,9". */
static bool take_title(reader *self, wt_log *log, const char *title, wattle_error *error) {
    bool ok = end_run(self, log, error);
    if (strncmp(title, "Region", 6) == 0) {
        title += 6 + strspn(title + 6, ": ");
        wt_log_label(log, "region", (wt_cell){title, title + strcspn(title, ",")});
    }
    return ok;
}

static bool take_meter_line(reader *self, wt_log *log, const char *line, wattle_error *error) {
    const char *colon = strchr(line, ':');
    wt_cell value = wt_cell_trim(wt_cell_of(colon ? colon + 1 : ""));
    if (strncmp(line, "Runtime: ", 9) == 0 &&
        (wt_cell_ends(value, " s") || strstr(line, "second"))) {
        bool ok = end_run(self, log, error);
        log->time_s = wt_cell_ungrouped(value, NULL);
        return ok;
    }
    if (strncmp(line, "Measure for socket", 18) == 0) {
        self->metered = 0; /* old versions name no domain, and give the package first */
    } else if (strncmp(line, "Domain", 6) == 0) {
        self->metered = domain_in(line);
    } else if (strncmp(line, "Energy consumed", 15) == 0) {
        size_t domain = strstr(line, "DRAM") ? 1 : self->metered;
        self->metered = NO_DOMAIN;
        return domain == NO_DOMAIN || add(log, domain, wt_cell_ungrouped(value, NULL), error);
    }
    return true;
}

static bool take_line(reader *self, wt_log *log, const char *line, wattle_error *error) {
    line += strspn(line, " \t");
    wt_log_split(log, line, (char)(*line == '|' ? '|' : wt_separator_of(line)));
    if (strncmp(line, "# GID", 5) == 0) {
        take_timeline_header(self, log);
        return end_run(self, log, error);
    }
    if (self->is_timeline) {
        return take_timeline_row(self, log, error);
    }
    if (strncmp(line, "TABLE,", 6) == 0) {
        return !strstr(line, " Raw,") || take_title(self, log, line + 6, error);
    }
    bool names_region = strncmp(line, "Region: ", 8) == 0 ||
                        (strncmp(line, "Region ", 7) == 0 && strstr(line, ", Group "));
    if (names_region ||
        (strncmp(line, "Group", 5) == 0 && wt_is_digit(line[5 + strspn(line + 5, ": ")]))) {
        return take_title(self, log, line, error);
    }
    return take_table_row(self, log, *line == '|', error) &&
           take_meter_line(self, log, line, error);
}

static bool read_log(wt_log *log, wattle_error *error) {
    reader self = {.metered = NO_DOMAIN};
    bool ok = true;
    for (const char *line; ok && (line = wt_lines_next(log->lines));) {
        ok = take_line(&self, log, line, error);
    }
    if (ok && log->runs + log->names.count == 0) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: this LIKWID log has no energy",
                     log->lines->name);
        return wt_remedy(error, "record a group that has it, such as likwid-perfctr -g ENERGY");
    }
    return ok;
}

const wt_log_format wt_format_likwid = {"likwid", recognises, read_log, false};
