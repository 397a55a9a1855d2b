#include "run/power_plot.h"

#include "meter/window.h"
#include "run/power_trace.h"
#include "run/record.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* More would hide the curve, or make a table that nobody reads. */
enum { MOST_SPANS = 40, MOST_NAMES = 100 };

bool wt_power_plot_open(wt_power_plot *plot, wattle_error *error) {
    plot->page = wt_report_new(error);
    /* It has no name, so it goes however we end; the command reaches it through our descriptor. */
    plot->window_log = plot->page ? tmpfile() : NULL;
    if (plot->window_log) {
        fcntl(fileno(plot->window_log), F_SETFD, FD_CLOEXEC);
        snprintf(plot->variable, sizeof plot->variable, "%s=/proc/%d/fd/%d", WT_WINDOW_LOG,
                 (int)getpid(), fileno(plot->window_log));
        plot->environment[0] = plot->variable;
    }
    return plot->page != NULL;
}

static void start_series(wt_power_plot *plot, const wattle_reading *reading) {
    static const wt_plot_options options = {
        .name = "power",
        .caption = "Each step is the mean power since the one before.",
        .x = WT_AXIS("Time", WT_SECONDS),
        .y = {.label = "Power", .unit = WT_WATTS, .from_zero = true}};
    plot->plot = wt_report_plot(plot->page, &options, "Power over time");
    plot->total = wt_plot_series(plot->plot, WT_SERIES_STEPS, "total");
    size_t count = 0;
    for (size_t i = 0; i < reading->share_count; i++) {
        const wt_share *share = &reading->shares[i];
        const wt_domain *domain = &share->domain;
        bool whole = wt_kind_is_summed(domain->kind) || wt_kind_encloses(domain->kind);
        if (whole && !share->repeated && !domain->unusable && count++ < WT_MOST_PLOTTED) {
            plot->channels[count - 1] = i;
        }
    }
    /* One part would lie on the total; and to show only some of many would mislead. */
    plot->part_count = count > 1 && count <= WT_MOST_PLOTTED ? count : 0;
    for (size_t i = 0; i < plot->part_count; i++) {
        const char *name = reading->shares[plot->channels[i]].domain.name;
        plot->parts[i] = wt_plot_series(plot->plot, WT_SERIES_STEPS, name);
    }
}

static void add_points(wt_power_plot *plot, double time_s, const wattle_reading *from,
                       const wattle_reading *to) {
    wt_series_add(plot->total, time_s, wt_total_between_w(from, to));
    for (size_t i = 0; i < plot->part_count; i++) {
        wt_series_add(plot->parts[i], time_s, wt_power_between_w(from, to, plot->channels[i]));
    }
}

void wt_power_plot_add_idle(wt_power_plot *plot, const wattle_reading *idle) {
    if (plot->page && !isnan(idle->energy_j)) {
        start_series(plot, idle);
        add_points(plot, -idle->time_s, NULL, idle);
        add_points(plot, 0, NULL, idle);
        wt_plot_span(plot->plot, -idle->time_s, 0, "idle");
    }
}

void wt_power_plot_add(wt_power_plot *plot, const wattle_reading *from, const wattle_reading *to) {
    if (!plot->page) {
        return;
    }
    if (!plot->plot) {
        start_series(plot, to);
        add_points(plot, 0, from, to);
    }
    add_points(plot, to->time_s, from, to);
}

typedef struct {
    double start_s, time_s, energy_j;
    const char *name;
} logged_window;

/* The command may have written anything there. */
static bool parse_window(char *line, logged_window *window) {
    line[strcspn(line, "\n")] = '\0';
    double *numbers[] = {&window->start_s, &window->time_s, &window->energy_j};
    const char *rest = line;
    window->energy_j = NAN;
    for (size_t i = 0; rest && i < 3; i++) {
        rest =
            i == 2 && strncmp(rest, "- ", 2) == 0 ? rest + 1 : wt_number_prefix(rest, numbers[i]);
        rest = rest && *rest == ' ' ? rest + 1 : NULL;
    }
    window->name = rest;
    return rest && *rest && window->time_s >= 0;
}

static void read_windows(wt_power_plot *plot, const wattle_reading *reading, wt_window_sums *sums) {
    char line[2 * WATTLE_WINDOW_NAME_SIZE];
    size_t spans = 0;
    while (fgets(line, sizeof line, plot->window_log)) {
        logged_window window;
        if (!parse_window(line, &window)) {
            continue;
        }
        double start_s = window.start_s - reading->start_s;
        bool fits = start_s >= 0 && start_s + window.time_s <= reading->time_s;
        /* Only the outermost are shaded, and those wide enough to see. */
        if (fits && !strchr(window.name, '/') && window.time_s > reading->time_s / 200 &&
            spans++ < MOST_SPANS) {
            wt_plot_span(plot->plot, start_s, start_s + window.time_s, window.name);
        }
        if (sums->names.count < MOST_NAMES ||
            wt_keys_find(&sums->names, window.name, strlen(window.name)) != WT_NO_KEY) {
            plot->page->failed |=
                !wt_window_sums_add(sums, window.name, window.time_s, window.energy_j, false);
        }
    }
}

static void list_windows(const wt_window_sums *sums, wattle_report *report) {
    wt_report_grid(report, "window|count|time|energy|power");
    json_t *array = wt_report_set(report, report->document, "windows", json_array());
    for (const wattle_window_sum *sum = sums->items; sum < sums->items + sums->names.count; sum++) {
        wt_window_sum_add_cells(sum, report);
        json_t *object = wt_report_push(report, array, json_object());
        wt_report_set(report, object, "name", wt_json_text(sum->name));
        wt_report_set(report, object, "count", json_integer((json_int_t)sum->count));
        wt_report_set(report, object, "time_s", wt_json_number(sum->time_s));
        wt_report_set(report, object, "energy_j", wt_json_number(sum->energy_j));
    }
}

void wt_power_plot_finish(wt_power_plot *plot, const wattle_reading *reading,
                          wattle_report *report) {
    wt_window_sums sums = {0};
    if (plot->window_log) {
        read_windows(plot, reading, &sums);
    }
    if (plot->page && !isnan(reading->energy_j)) {
        wt_report_append(report, plot->page);
        plot->page = NULL;
    }
    if (sums.names.count > 0) {
        list_windows(&sums, report);
    }
    wt_window_sums_free(&sums);
}

void wt_power_plot_free(wt_power_plot *plot) {
    wattle_report_free(plot->page);
    if (plot->window_log) {
        fclose(plot->window_log);
    }
    *plot = (wt_power_plot){0};
}
