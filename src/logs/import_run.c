/* A finished run, as a row of the report. */
#include "logs/import.h"

#include "run/record.h"

#include <math.h>
#include <string.h>

static void copy_labels(wt_import *import, const wattle_table *labels) {
    wattle_table *rows = import->report->rows;
    for (size_t i = 0; labels && i < wattle_table_columns(labels); i++) {
        const char *name = wattle_table_column_name(labels, i);
        wt_table_put_copy(rows, wattle_table_rows(rows) - 1, wt_table_column(rows, name), labels, 0,
                          i);
        import->report->failed |= wt_keys_add(&import->labels, name, strlen(name)) == WT_NO_KEY;
    }
    import->report->failed |= labels && labels->failed;
}

/* Says what was kept, to the JSON, the plot and the text. */
static void note_window(wt_import *import, const wt_log *log, const wt_log_window *window) {
    wattle_report *report = import->report;
    json_t *run = json_array_get(report->row_extras, json_array_size(report->row_extras) - 1);
    wt_stretch whole = window->whole;
    wt_stretch kept = {fmax(window->kept.from_s, whole.from_s),
                       fmin(window->kept.to_s, whole.to_s)};
    wt_report_set(report, run, "from_s",
                  wt_json_number(round(1e6 * (kept.from_s - whole.from_s)) / 1e6));
    wt_report_set(report, run, "to_s",
                  wt_json_number(round(1e6 * (kept.to_s - whole.from_s)) / 1e6));
    json_t *unused = wt_report_set(report, run, "unused", json_array());
    wt_plot_span(log->plot, fabs(kept.from_s - log->rules.origin_s),
                 fabs(kept.to_s - log->rules.origin_s), "counted");
    wt_text *words = &import->trimming;
    words->length = 0;
    wt_text_printf(words, "That is from %s to %s of the log's %s",
                   wt_quantity(kept.from_s - whole.from_s, WT_SECONDS).text,
                   wt_quantity(kept.to_s - whole.from_s, WT_SECONDS).text,
                   wt_quantity(whole.to_s - whole.from_s, WT_SECONDS).text);
    for (size_t i = 0; i < window->unused.count; i++) {
        const char *name = wt_keys_get(&window->unused, i);
        wt_report_push(report, unused, wt_json_text(name));
        wt_text_printf(words, "%s%s", i ? ", " : ", without the unused ", name);
    }
}

static void add_row(wt_import *import, const wt_log *log, const wattle_table *labels,
                    const wattle_reading *reading) {
    wattle_table *rows = import->report->rows;
    wt_record record = {
        .reading = reading, .source = log->source, .outcome.cpu_time_s = fmax(log->cpu_time_s, 0)};
    size_t row = wattle_table_rows(rows);
    wt_record_add_row(&record, import->report);
    /* `tune` takes it before energy, which depends on how long the logger happened to run. */
    wattle_table_set_number(rows, row, "power_w",
                            round(1e6 * reading->energy_j / reading->time_s) / 1e6);
    /* The power is theirs together, while a cap and GPU hours are of each. */
    size_t gpus = wt_reading_gpu_count(reading);
    if (gpus > 0) {
        wattle_table_set_number(rows, row, "gpu_count", (double)gpus);
    }
    wattle_table_set_text(rows, row, "file", log->lines->name);
    copy_labels(import, log->labels);
    copy_labels(import, labels);
    import->report->failed |=
        wt_keys_add(&import->sources, log->source, strlen(log->source)) == WT_NO_KEY;
    for (size_t i = 0; i < wattle_reading_warning_count(reading); i++) {
        wt_import_warn(import, wattle_reading_warning(reading, i),
                       wattle_reading_remedy(reading, i));
    }
}

static bool has_any_energy(const wattle_reading *reading) {
    for (size_t i = 0; i < reading->share_count; i++) {
        if (reading->shares[i].works) {
            return true;
        }
    }
    return false;
}

static bool is_of_a_sweep(const wattle_table *labels) {
    double freq_mhz = NAN;
    double cap_w = NAN;
    wattle_table_number(labels, 0, "freq_mhz", &freq_mhz, NULL);
    wattle_table_number(labels, 0, "power_cap_w", &cap_w, NULL);
    return !isnan(freq_mhz) || !isnan(cap_w);
}

/* Idle time is the same at every setting, so it hides part of a slowdown and of a saving. */
static void doubt_idle_ends(wt_log *log) {
    wt_stretch whole = wt_log_span(log);
    wt_stretch used = wt_no_stretch();
    for (size_t i = 0; i < log->names.count; i++) {
        used = wt_stretch_union(used, log->channels[i]->used);
    }
    if (used.from_s < used.to_s && used.to_s - used.from_s < 0.95 * (whole.to_s - whole.from_s)) {
        wt_warn(&log->warnings, WT_ALWAYS,
                "the GPUs are idle at the ends for over 5%% of the time, which bends a sweep");
        wt_advise(&log->warnings, "leave that out with --active");
    }
}

bool wt_import_run(wt_import *import, wt_log *log, const wattle_table *labels,
                   const wt_log_window *window, wattle_error *error) {
    bool is_cut = window->whole.from_s < window->whole.to_s;
    if (import->options->active && (window->no_work || !is_cut)) {
        wt_warn(&log->warnings, WT_ALWAYS, "--active trims nothing, since the log %s",
                is_cut ? "shows no work" : "has no readings over time");
    } else if (!wt_window_is_asked(import->options) && is_of_a_sweep(labels)) {
        doubt_idle_ends(log);
    }
    wattle_reading *reading = wt_log_conclude(log, &window->unused, error);
    if (!reading) {
        return false;
    }
    add_row(import, log, labels, reading);
    if (is_cut) {
        note_window(import, log, window);
    }
    import->measured += !isnan(reading->energy_j);
    import->informative += has_any_energy(reading);
    import->plots += log->plot != NULL;
    if (import->first) {
        wattle_reading_free(reading);
    } else {
        import->first = reading;
    }
    return true;
}
