#include "report/plot_data.h"

#include "base/array.h"
#include "report/thin.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* More than a screen or a printer tells apart across a plot, and few enough that a curve holds
 * under a megabyte. */
enum { KEPT_COLUMNS = 2048, FIRST_THINNING = 8 * KEPT_COLUMNS };

/* A copy that lasts as long as the plot; NULL for NULL. */
static const char *keep(wt_plot *plot, const char *text) {
    if (!text) {
        return NULL;
    }
    char *copy = WT_RESERVE(plot->strings, plot->string_capacity, plot->string_count + 1)
                     ? strdup(text)
                     : NULL;
    if (copy) {
        plot->strings[plot->string_count++] = copy;
    }
    plot->failed |= !copy;
    return copy;
}

WT_PRINTF(2, 0) static const char *keep_printed(wt_plot *plot, const char *format, va_list args) {
    wt_text text = {0};
    wt_text_vprintf(&text, format, args);
    const char *kept = keep(plot, wt_text_string(&text));
    plot->failed |= text.failed;
    wt_text_free(&text);
    return kept;
}

wt_plot *wt_report_plot(wattle_report *report, const wt_plot_options *options, const char *title,
                        ...) {
    wt_block *block = wt_report_add_block(report, WT_BLOCK_PLOT);
    wt_plot *plot = block ? calloc(1, sizeof *plot) : NULL;
    if (!plot) {
        report->failed = true;
        return NULL;
    }
    block->plot = plot;
    va_list args;
    va_start(args, title);
    plot->title = keep_printed(plot, title, args);
    va_end(args);
    plot->options = *options;
    plot->options.name = options->name ? keep(plot, options->name) : plot->title;
    plot->options.caption = keep(plot, options->caption);
    plot->options.x.label = keep(plot, options->x.label);
    plot->options.y.label = keep(plot, options->y.label);
    return plot;
}

void wt_plot_free(wt_plot *plot) {
    if (!plot) {
        return;
    }
    while (plot->first) {
        wt_series *series = plot->first;
        plot->first = series->next;
        free(series->points);
        free(series);
    }
    for (size_t i = 0; i < plot->string_count; i++) {
        free(plot->strings[i]);
    }
    free(plot->strings);
    wt_keys_free(&plot->names);
    wt_keys_free(&plot->categories);
    free(plot->marks);
    free((double *)plot->heat.values);
    free(plot);
}

bool wt_axis_shows(const wt_axis *axis, double value) {
    /* Beyond these, the arithmetic of ranges and ticks would overflow. */
    return value < 1e150 && value > (axis->log ? 1e-150 : -1e150);
}

bool wt_series_is_curve(const wt_series *series) {
    return series->kind <= WT_SERIES_GUIDE && !series->is_histogram;
}

bool wt_series_is_rows(const wt_series *series) {
    return series->kind >= WT_SERIES_BARS;
}

static size_t number_of(wt_plot *plot, wt_keys *keys, const char *name) {
    size_t number = wt_keys_add(keys, name ? name : "", name ? strlen(name) : 0);
    plot->failed |= number == WT_NO_KEY;
    return number;
}

wt_series *wt_plot_series(wt_plot *plot, wt_series_kind kind, const char *name) {
    if (!plot) {
        return NULL;
    }
    wt_series *series = calloc(1, sizeof *series);
    if (!series) {
        plot->failed = true;
        return NULL;
    }
    *series = (wt_series){.plot = plot,
                          .kind = kind,
                          .thin_at = FIRST_THINNING,
                          .name = number_of(plot, &plot->names, name)};
    *(plot->last ? &plot->last->next : &plot->first) = series;
    plot->last = series;
    return series;
}

void wt_series_add_range(wt_series *series, double x, double y, double low, double high) {
    if (!series) {
        return;
    }
    if (series->count == series->thin_at && wt_series_is_curve(series)) {
        series->count =
            wt_thin_curve(series->points, series->count, &series->plot->options.x, KEPT_COLUMNS);
        series->thin_at = series->count +
                          (series->count > FIRST_THINNING / 2 ? series->count : FIRST_THINNING / 2);
    }
    if (!WT_RESERVE(series->points, series->capacity, series->count + 1)) {
        series->plot->failed = true;
        return;
    }
    series->points[series->count++] = (wt_point){.x = x, .y = y, .low = low, .high = high};
}

void wt_series_add(wt_series *series, double x, double y) {
    wt_series_add_range(series, x, y, NAN, NAN);
}

void wt_series_add_row(wt_series *series, const char *category, double value, double low,
                       double high) {
    if (series) {
        size_t row = number_of(series->plot, &series->plot->categories, category);
        wt_series_add_range(series, value, (double)row, low, high);
    }
}

void wt_series_label(wt_series *series, const char *format, ...) {
    if (series && series->count > 0) {
        va_list args;
        va_start(args, format);
        series->points[series->count - 1].label = keep_printed(series->plot, format, args);
        va_end(args);
    }
}

static void add_mark(wt_plot *plot, wt_mark mark) {
    if (!plot) {
        return;
    }
    const wt_axis *axis = mark.kind == WT_MARK_Y ? &plot->options.y : &plot->options.x;
    if (!wt_axis_shows(axis, mark.from) || !wt_axis_shows(axis, mark.to)) {
        return;
    }
    if (!WT_RESERVE(plot->marks, plot->mark_capacity, plot->mark_count + 1)) {
        plot->failed = true;
        return;
    }
    mark.label = mark.label && *mark.label ? keep(plot, mark.label) : NULL;
    plot->marks[plot->mark_count++] = mark;
}

void wt_plot_mark_x(wt_plot *plot, double x, const char *label) {
    add_mark(plot, (wt_mark){WT_MARK_X, x, x, label});
}

void wt_plot_mark_y(wt_plot *plot, double y, const char *label) {
    add_mark(plot, (wt_mark){WT_MARK_Y, y, y, label});
}

void wt_plot_span(wt_plot *plot, double from_x, double to_x, const char *label) {
    bool backward = to_x < from_x;
    add_mark(plot,
             (wt_mark){WT_MARK_SPAN, backward ? to_x : from_x, backward ? from_x : to_x, label});
}

void wt_plot_heat_map(wt_plot *plot, const wt_heat_map *map) {
    if (!plot || map->columns < 2 || map->rows < 2) {
        return;
    }
    const wt_axis *x = &plot->options.x;
    const wt_axis *y = &plot->options.y;
    if (!wt_axis_shows(x, map->from_x) || !wt_axis_shows(x, map->to_x) ||
        !wt_axis_shows(y, map->from_y) || !wt_axis_shows(y, map->to_y)) {
        return;
    }
    double *values = calloc(map->columns * map->rows, sizeof *values);
    if (!values) {
        plot->failed = true;
        return;
    }
    memcpy(values, map->values, map->columns * map->rows * sizeof *values);
    free((double *)plot->heat.values);
    plot->heat = *map;
    plot->heat.values = values;
    plot->heat.z.label = keep(plot, map->z.label);
}
