/* Rows -> trials: which cells give the setting, the power and the speed. */
#include "tune/sweep.h"

#include "base/array.h"
#include "predict/question.h"
#include "table/column.h"
#include "table/flag.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
enum { FREQ, CAP, POWER, ENERGY, THROUGHPUT, TIME, ACTUAL, PREDICTED_POWER, PREDICTED_ENERGY,
       PREDICTED_TIME, PREDICTED_FREQ, GPU_COUNT, TP, POSITIVE_COUNT, HOURS = POSITIVE_COUNT,
       EXIT_STATUS, SHARD, NUMBER_COUNT, THROTTLED = NUMBER_COUNT, PARTIAL, GPU, WORKLOAD,
       MODEL, COLUMN_COUNT };

static const char *const names[COLUMN_COUNT] = {
    "freq_mhz", "power_cap_w", "power_w", "energy_j", "throughput", "time_s", "actual_freq_mhz",
    "predicted_power_w", "predicted_energy_j", "predicted_time_s", "predicted_freq_mhz",
    "gpu_count", "tp", "gpu_hours", "exit_status", "shard", "throttled", "partial", "gpu",
    "workload", "model"};
/* clang-format on */

/* Products and powers of values within these bounds stay finite. */
static const double LEAST_VALUE = 1e-24, MOST_VALUE = 1e24;
static const double LEAST_SETTING = 1e-3, MOST_SETTING = 1e7;

typedef struct {
    const wattle_table *table;
    wt_column columns[COLUMN_COUNT];
    wt_column *keys;
    wt_text key;
    wt_omissions omissions;
    bool assumed_unit;
    bool all_partial; /* as when one sensor can never be read; then the rows still compare */
    bool hours_apart; /* another table gives them */
} reader;

static bool has(const reader *r, int column) {
    return r->columns[column].index != WT_NO_COLUMN;
}

static bool lacks(const reader *r, const char *what, const char *columns, wattle_error *error) {
    wt_error_set(error, WATTLE_BAD_INPUT, "%s: no column gives %s", wt_table_name(r->table), what);
    return wt_remedy(error,
                     "name it %s\nlogs of power go through wattle import first, whose --name and "
                     "--join add the settings and the speeds; see wattle tune --help",
                     columns);
}

static bool find_columns(reader *r, const wt_trials *trials, const wattle_tune_options *options,
                         wattle_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < COLUMN_COUNT; i++) {
        ok = i == HOURS && options->weight && !r->hours_apart
                 ? wt_column_require(r->table, options->weight, &r->columns[i], error)
                 : wt_column_find(r->table, names[i], &r->columns[i], error);
    }
    for (size_t i = 0; ok && i < trials->key_count; i++) {
        ok = (options->by_count ? wt_column_require : wt_column_find)(r->table, trials->keys[i],
                                                                      &r->keys[i], error);
    }
    if (!ok) {
        return false;
    }
    wt_column knob;
    if (options->knob &&
        !wt_column_require(r->table, wt_knob(options->knob)->column, &knob, error)) {
        return false;
    }
    if (!has(r, FREQ) && !has(r, CAP)) {
        lacks(r, "the setting", "freq_mhz or power_cap_w", error);
        return has(r, ACTUAL) && has(r, TIME) && wt_remedy(error, "%s", WT_NAME_THE_CLOCK);
    }
    if (!has(r, POWER) && !has(r, ENERGY) && !has(r, PREDICTED_POWER) &&
        !has(r, PREDICTED_ENERGY)) {
        return lacks(r, "the power", "power_w or energy_j", error);
    }
    return has(r, THROUGHPUT) || has(r, TIME) || has(r, PREDICTED_TIME) ||
           lacks(r, "the speed", "throughput or time_s", error);
}

static bool read_numbers(const reader *r, size_t row, double *cells, wattle_error *error) {
    for (size_t i = 0; i < NUMBER_COUNT; i++) {
        if (!wt_column_number(&r->columns[i], row, &cells[i], error)) {
            return false;
        }
    }
    for (size_t i = 0; i <= HOURS && !(fabs(cells[EXIT_STATUS]) > 0); i++) {
        double least = i <= CAP ? LEAST_SETTING : i == HOURS ? 0 : LEAST_VALUE;
        if (cells[i] < least || cells[i] > (i <= CAP ? MOST_SETTING : MOST_VALUE)) {
            wt_error_set(error, WATTLE_BAD_INPUT, "%s is %.60s, which %s",
                         wattle_table_column_name(r->table, r->columns[i].index),
                         wt_column_text(&r->columns[i], row),
                         cells[i] <= 0 ? "is not above 0" : "is out of all proportion");
            wt_error_set_remedy(error, "fix the cell, or empty it if it was not measured");
            return wt_table_at(r->table, row, error);
        }
    }
    return true;
}

/* A flag, or the share of the time. */
static bool read_flag(const wt_column *column, size_t row, double *share, wattle_error *error) {
    wt_flag flag = wt_flag_parse(wt_column_text(column, row));
    if (flag != WT_NOT_A_FLAG) {
        *share = flag == WT_FLAG_TRUE;
        return true;
    }
    return wt_column_number(column, row, share, error) || wt_remedy(error, "give true or false");
}

static void derive(const double *cells, wt_trial *trial) {
    trial->freq_mhz = cells[FREQ];
    trial->cap_w = cells[CAP];
    trial->hours = cells[HOURS];
    trial->shard = cells[SHARD];
    trial->by_throughput = !isnan(cells[THROUGHPUT]);
    double time_s = wt_first_known(1 / cells[THROUGHPUT], cells[TIME]);
    trial->time_s = wt_first_known(time_s, cells[PREDICTED_TIME]);
    double power_w =
        wt_first_known(cells[POWER], cells[ENERGY] / wt_first_known(cells[TIME], trial->time_s));
    trial->power_w =
        wt_first_known(power_w, wt_first_known(cells[PREDICTED_POWER],
                                               cells[PREDICTED_ENERGY] / cells[PREDICTED_TIME]));
    trial->predicted = isnan(time_s) || isnan(power_w);
    trial->actual_mhz =
        wt_first_known(cells[ACTUAL], trial->predicted ? cells[PREDICTED_FREQ] : NAN);
}

static const char *flaw(const wt_trial *trial, const double *cells) {
    if (fabs(cells[EXIT_STATUS]) > 0) {
        return "its run failed";
    }
    if (isnan(trial->freq_mhz) && isnan(trial->cap_w)) {
        return "it has no setting";
    }
    return isnan(trial->time_s)    ? "it has no speed"
           : isnan(trial->power_w) ? "it has no power"
                                   : NULL;
}

/* Times and throughputs, or predictions and measurements, never share a curve. */
static size_t family_of(reader *r, wt_trials *trials, const wt_trial *trial) {
    r->key.length = 0;
    wt_text_printf(&r->key, "%d%d", trial->predicted, trial->by_throughput);
    wt_append_labels(&r->key, r->keys, trials->key_count, trial->row);
    return r->key.failed ? WT_NO_KEY : wt_keys_add(&trials->families, r->key.data, r->key.length);
}

static bool read_trial(const reader *r, size_t row, double *cells, wt_trial *trial,
                       wattle_error *error) {
    *trial = (wt_trial){.table = r->table, .row = row};
    if (!read_numbers(r, row, cells, error) ||
        !read_flag(&r->columns[THROTTLED], row, &trial->throttled, error) ||
        !read_flag(&r->columns[PARTIAL], row, &cells[PARTIAL], error)) {
        return false;
    }
    derive(cells, trial);
    return true;
}

/* Of the rows that could otherwise be used. */
static bool all_partial(const reader *r) {
    bool any = false;
    for (size_t row = 0; row < wattle_table_rows(r->table); row++) {
        double cells[COLUMN_COUNT];
        wt_trial trial;
        if (read_trial(r, row, cells, &trial, NULL) && !flaw(&trial, cells)) {
            if (!(cells[PARTIAL] > 0)) {
                return false;
            }
            any = true;
        }
    }
    return any;
}

static bool read_row(reader *r, size_t row, wt_trials *trials, wattle_error *error) {
    double cells[COLUMN_COUNT];
    wt_trial trial;
    if (!read_trial(r, row, cells, &trial, error)) {
        return false;
    }
    trial.gpu = wt_column_text(&r->columns[GPU], row);
    /* A kernel's row is one GPU's share, whatever its tp. */
    bool of_model = wt_column_text(&r->columns[MODEL], row) != NULL;
    trial.devices = wt_first_known(cells[GPU_COUNT], of_model ? cells[TP] : NAN);
    trial.workload = wt_column_text(&r->columns[WORKLOAD], row);
    const char *why = flaw(&trial, cells);
    if (!why && !r->all_partial && cells[PARTIAL] > 0) {
        why = "only part of its run was measured";
    }
    if (why) {
        wt_omit(&r->omissions, r->table, row, why);
        return true;
    }
    r->assumed_unit |= trial.by_throughput && isnan(cells[POWER]) && isnan(cells[TIME]);
    trial.family = family_of(r, trials, &trial);
    if (trial.family == WT_NO_KEY ||
        !WT_RESERVE(trials->items, trials->capacity, trials->count + 1)) {
        return wt_no_memory(error);
    }
    trials->items[trials->count++] = trial;
    return true;
}

static bool read_rows(reader *r, wt_trials *trials, wattle_error *error) {
    size_t rows = wattle_table_rows(r->table);
    r->all_partial = all_partial(r);
    bool ok = true;
    for (size_t row = 0; ok && row < rows; row++) {
        ok = read_row(r, row, trials, error);
    }
    return ok;
}

static void warn(const reader *r, wattle_report *report) {
    wt_warn_of_omissions(&r->omissions, report);
    if (r->all_partial) {
        wt_report_warn(report,
                       "%s: every run used is marked partial, so some energy is not counted",
                       wt_table_name(r->table));
    }
    if (r->assumed_unit) {
        wt_report_warn(report,
                       "%s: energy_j is taken to be for one unit of the throughput; if it is for "
                       "a whole run, give time_s too, or the watts shown are to scale only",
                       wt_table_name(r->table));
    }
}

static bool choose_keys(const wattle_tune_options *options, wt_trials *trials) {
    trials->keys = calloc(options->by_count + WT_INPUT_COUNT, sizeof *trials->keys);
    for (size_t i = 0; trials->keys && i < options->by_count; i++) {
        trials->keys[trials->key_count++] = options->by[i];
    }
    for (size_t i = 0; trials->keys && !options->by_count && i < WT_INPUT_COUNT; i++) {
        if (i != WT_IN_POWER_CAP) { /* the memory's clock takes the core's place */
            trials->keys[trials->key_count++] = i == WT_IN_FREQ ? "mem_mhz" : wt_input_columns[i];
        }
    }
    return trials->keys != NULL;
}

bool wt_trials_read(const wattle_table *const *tables, size_t table_count,
                    const wattle_tune_options *options, wt_trials *trials, wattle_report *report,
                    wattle_error *error) {
    wt_column *keys = choose_keys(options, trials) ? calloc(trials->key_count, sizeof *keys) : NULL;
    bool hours_apart = false;
    for (size_t i = 0; i < table_count; i++) {
        hours_apart |= wt_lists_hours(tables[i], options);
    }
    bool ok = keys || wt_no_memory(error);
    for (size_t i = 0; ok && i < table_count; i++) {
        reader r = {.table = tables[i], .keys = keys, .hours_apart = hours_apart};
        if (wt_lists_hours(r.table, options)) {
            continue;
        }
        ok = find_columns(&r, trials, options, error) && read_rows(&r, trials, error);
        warn(&r, report);
        wt_text_free(&r.key);
    }
    free(keys);
    return ok;
}

void wt_trials_free(wt_trials *trials) {
    free(trials->items);
    free(trials->keys);
    wt_keys_free(&trials->families);
}
