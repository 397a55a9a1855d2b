/* Each command's own figures, as a grid, as JSON and as plots. */
#include "bench/report.h"

#include "report/plot.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *column, *heading;
    wt_unit unit;
} figure;

enum { ENERGY, TIME, CPU_TIME, ESTIMATE, OUTCOME, FIGURES };
static const figure figures[FIGURES] = {{"energy_j", "energy", WT_JOULES},
                                        {"time_s", "time", WT_SECONDS},
                                        {"cpu_time_s", "CPU time", WT_SECONDS},
                                        {"estimated_energy_j", "estimate", WT_JOULES},
                                        {"outcome", "outcome", WT_PLAIN}};

typedef struct {
    wt_total totals[FIGURES][WT_MOST_COMMANDS];
    bool shown[FIGURES];
} sheet;

const char *wt_bench_heading(const char *column) {
    for (size_t i = 0; i < FIGURES; i++) {
        if (strcmp(column, figures[i].column) == 0) {
            return figures[i].heading;
        }
    }
    return column;
}

void wt_bench_total_cell(wattle_report *report, wt_total total, wt_unit unit) {
    wt_short_text value = wt_quantity(total.value, unit);
    if (total.margin > 0 && total.value != 0) {
        wt_report_cell(report, "%s ± %s", value.text,
                       wt_percent(total.margin / fabs(total.value)).text);
    } else {
        wt_report_cell(report, "%s", value.text);
    }
}

static void add_grid(wattle_report *report, const wt_roster *roster, const sheet *s) {
    bool several = roster->problems.count > 1;
    size_t lead = s->shown[ENERGY] ? ENERGY : CPU_TIME;
    wt_text headers = {0};
    size_t problems = s->totals[TIME][0].problems;
    if (several) {
        wt_text_printf(&headers, "sum of %zu problem%s", problems, wt_plural(problems));
    } else {
        wt_text_printf(&headers, "mean run");
    }
    for (size_t i = 0; i < FIGURES; i++) {
        if (s->shown[i]) {
            wt_text_printf(&headers, "|%s", figures[i].heading);
        }
    }
    wt_text_printf(&headers, "%s", s->shown[ENERGY] ? "|power" : "");
    wt_text_printf(&headers, several ? "|runs" : "|range of %s|runs", figures[lead].heading);
    wt_report_grid(report, wt_text_string(&headers));
    report->failed |= headers.failed;
    wt_text_free(&headers);
    for (size_t tool = 0; tool < roster->tools.count; tool++) {
        wt_total led = s->totals[lead][tool];
        wt_report_cell(report, "%s", wt_keys_get(&roster->tools, tool));
        for (size_t i = 0; i < FIGURES; i++) {
            if (s->shown[i]) {
                wt_bench_total_cell(report, s->totals[i][tool], figures[i].unit);
            }
        }
        if (s->shown[ENERGY]) {
            wt_report_cell(report, "%s",
                           wt_quantity(led.value / s->totals[TIME][tool].value, WT_WATTS).text);
        }
        if (!several) {
            wt_report_cell(report, "%s to %s", wt_quantity(led.least, figures[lead].unit).text,
                           wt_quantity(led.most, figures[lead].unit).text);
        }
        wt_report_cell(report, "%zu", led.runs);
    }
}

static json_t *total_json(wattle_report *report, wt_total total) {
    if (isnan(total.value)) {
        return json_null();
    }
    json_t *object = json_object();
    wt_report_set(report, object, "mean", wt_json_number(total.value));
    wt_report_set(report, object, "low", wt_json_number(total.value - total.margin));
    wt_report_set(report, object, "high", wt_json_number(total.value + total.margin));
    return object;
}

static void add_json(wattle_report *report, const wt_roster *roster, const sheet *s) {
    json_t *tools = wt_report_set(report, report->document, "tools", json_array());
    for (size_t tool = 0; tool < roster->tools.count; tool++) {
        json_t *object = wt_report_push(report, tools, json_object());
        wt_total time = s->totals[TIME][tool];
        wt_report_set(report, object, "tool", wt_json_text(wt_keys_get(&roster->tools, tool)));
        wt_report_set(report, object, "runs", wt_json_number((double)time.runs));
        wt_report_set(report, object, "problems", wt_json_number((double)time.problems));
        for (size_t i = 0; i < FIGURES; i++) {
            wt_total total = s->totals[i][tool];
            total.margin = i == ESTIMATE ? NAN : total.margin; /* its error is not the repeats' */
            wt_report_set(report, object, figures[i].column, total_json(report, total));
        }
    }
}

void wt_bench_tabulate(wattle_report *report, const wt_roster *roster) {
    sheet s;
    for (size_t i = 0; i < FIGURES; i++) {
        /* An estimate is CPU time times a guess, and as one figure would pass for a reading. */
        s.shown[i] = i != ESTIMATE && wt_bench_missing(roster->rows, figures[i].column) == 0;
        report->failed |= !wt_roster_totals(roster, figures[i].column, s.totals[i]);
    }
    add_grid(report, roster, &s);
    add_json(report, roster, &s);
}

void wt_bench_plot(wattle_report *report, const wt_roster *roster) {
    enum { MOST_POINTS = 2000 };
    const wattle_table *rows = roster->rows;
    bool measured = wt_bench_has_energy(rows);
    const figure *lead = &figures[measured ? ENERGY : CPU_TIME];
    wt_plot_options options = {
        .name = "runs",
        .caption = "A slope or a step that the commands share is the machine drifting.",
        .x = WT_AXIS("Block", WT_PLAIN),
        .y = {.label = measured ? "Energy" : "CPU time",
              .unit = lead->unit,
              .log = roster->problems.count > 1,
              .from_zero = roster->problems.count == 1}};
    size_t stride = wattle_table_rows(rows) / MOST_POINTS + 1;
    wt_plot *plot = wt_report_plot(
        report, &options,
        stride > 1 ? "One block in %zu, in the order run" : "Every run, in the order run", stride);
    wt_series *series[WT_MOST_COMMANDS] = {0};
    for (size_t tool = 0; tool < roster->tools.count; tool++) {
        series[tool] = wt_plot_series(plot, WT_SERIES_POINTS, wt_keys_get(&roster->tools, tool));
    }
    for (size_t row = 0, blocks = 0; row < wattle_table_rows(rows); row++) {
        wt_series *points = series[wt_roster_tool(roster, row)];
        double block = wt_table_number_at(rows, row, "block");
        blocks += row > 0 && block != wt_table_number_at(rows, row - 1, "block");
        if (blocks % stride == 0) {
            wt_series_add(points, block, wt_table_number_at(rows, row, lead->column));
            if (roster->problems.count > 1) {
                wt_series_label(points, "%s", wt_table_text_at(rows, row, "problem"));
            }
        }
    }
}
