#include "predict/idle.h"

#include "predict/selection.h"

enum { FREQ, IDLE, VOLTAGE, COLUMNS };

/* Rows are averaged in narrow bands of the clock, which sorts them and merges repeats. */
typedef struct {
    double freq_mhz[WT_CURVE_POINTS], value[WT_CURVE_POINTS], rows[WT_CURVE_POINTS];
} bands;

static void add_point(bands *b, const wt_gpu *gpu, double freq_mhz, double value) {
    if (!isnan(value)) {
        size_t band = (size_t)(fmin(freq_mhz / gpu->max_freq_mhz, 1) * (WT_CURVE_POINTS - 1));
        b->freq_mhz[band] += freq_mhz;
        b->value[band] += value;
        b->rows[band]++;
    }
}

static wt_curve to_curve(const bands *b) {
    wt_curve curve = {0};
    for (size_t i = 0; i < WT_CURVE_POINTS; i++) {
        if (b->rows[i] > 0) {
            curve.freq_mhz[curve.count] = b->freq_mhz[i] / b->rows[i];
            curve.value[curve.count++] = b->value[i] / b->rows[i];
        }
    }
    wt_curve_clean(&curve);
    return curve;
}

static bool read_row(const wt_column *columns, size_t row, const wt_gpu *gpu, double *values,
                     wattle_error *error) {
    const double most[COLUMNS] = {gpu->max_freq_mhz, 0.75 * gpu->power_cap_w, 1e4};
    for (size_t i = 0; i < COLUMNS; i++) {
        if (!wt_column_number(&columns[i], row, &values[i], error)) {
            return false;
        }
        if (values[i] < 1 || values[i] > most[i] || (i == FREQ && isnan(values[i]))) {
            const wattle_table *table = columns[i].table;
            wt_error_set(error, WATTLE_BAD_INPUT, "%s is \"%s\", which is not from 1 to %.0f",
                         wattle_table_column_name(table, columns[i].index),
                         wattle_table_text(table, row, columns[i].index), most[i]);
            return wt_table_at(table, row, error);
        }
    }
    return true;
}

static void warn_of_strays(const bands *b, const wt_curve *curve, const wt_column *column,
                           wattle_report *report) {
    for (size_t i = 0; i < WT_CURVE_POINTS; i++) {
        double freq_mhz = b->freq_mhz[i] / b->rows[i];
        double value = b->value[i] / b->rows[i];
        if (b->rows[i] > 0 && fabs(value / wt_curve_at(curve, freq_mhz) - 1) > 0.1) {
            wt_report_warn(
                report, "%s: %s is %s at %.0f MHz, out of line with its neighbours; %s is used",
                wt_table_name(column->table),
                wattle_table_column_name(column->table, column->index), wt_rounded(value).text,
                freq_mhz, wt_rounded(wt_curve_at(curve, freq_mhz)).text);
            return;
        }
    }
}

/* False, leaving `curve` alone, if there are too few points to make one. */
static bool replace_curve(wt_curve *curve, const bands *b, const wt_column *column,
                          wattle_report *report) {
    wt_curve measured = to_curve(b);
    if (measured.count < 2) {
        return false;
    }
    warn_of_strays(b, &measured, column, report);
    wt_curve_extend(&measured, curve);
    *curve = measured;
    return true;
}

bool wt_idle_read(const wattle_table *table, wt_gpu *gpu, wattle_report *report,
                  wattle_error *error) {
    wt_column names;
    wt_column columns[COLUMNS];
    wt_selection selection;
    if (!wt_column_find(table, "gpu", &names, error) ||
        !wt_column_require(table, "freq_mhz", &columns[FREQ], error) ||
        !wt_column_require(table, "idle_w", &columns[IDLE], error) ||
        !wt_column_find(table, "voltage_mv", &columns[VOLTAGE], error) ||
        !wt_select_gpu(&table, 1, gpu, &selection, error)) {
        return false;
    }
    bands idle = {0};
    bands voltage = {0};
    for (size_t row = 0; row < wattle_table_rows(table); row++) {
        double values[COLUMNS];
        if (!wt_is_selected(&selection, wt_column_text(&names, row))) {
            continue;
        }
        if (!read_row(columns, row, gpu, values, error)) {
            return false;
        }
        add_point(&idle, gpu, round(values[FREQ]), values[IDLE]);
        add_point(&voltage, gpu, round(values[FREQ]), values[VOLTAGE]);
    }
    wt_selection_warn(&selection, table, gpu, report);
    if (!replace_curve(&gpu->idle_w, &idle, &columns[IDLE], report)) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: idle_w is not given at two or more clocks of %s",
                     wt_table_name(table), gpu->name);
        return wt_remedy(error, "measure it from the lowest clock to the highest");
    }
    if (!replace_curve(&gpu->voltage_mv, &voltage, &columns[VOLTAGE], report)) {
        gpu->voltage_mv = wt_voltage_from_idle(&gpu->idle_w);
    }
    return true;
}
