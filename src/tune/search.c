/* The measurements so far -> the next setting. They go through the table that the user gets, so a
 * search sees just what analysing that file would. */
#include "tune/live.h"

#include <math.h>

static wattle_table *rows_of_search(const wt_live *live) {
    const wattle_table *all = live->log->rows;
    wattle_table *rows = wattle_table_new();
    for (size_t i = 0; rows && i < wattle_table_columns(all); i++) {
        size_t column = wt_table_column(rows, wattle_table_column_name(all, i));
        for (size_t row = live->searched_from; row < wattle_table_rows(all); row++) {
            wt_table_put_copy(rows, row - live->searched_from, column, all, row, i);
        }
    }
    return rows;
}

static bool decide(const wt_live *live, wt_sweep *sweep, double *next, wt_choice *best,
                   wattle_error *error) {
    wt_analysis analysis = {.sweep = sweep, .options = &live->options, .available = live->settings};
    wt_analysis_screen(&analysis);
    double blind = wt_next_setting(&analysis);
    bool has_curve = wt_analysis_has_points(&analysis, WT_BLIND_SETTINGS);
    bool ok = !has_curve || wt_analyse(&analysis, false, error);
    if (ok) {
        *next = wt_next_setting(&analysis);
        *next = isnan(*next) && sweep->count < WT_LEAST_SETTINGS ? blind : *next;
        *next = sweep->count < live->live.runs ? *next : NAN;
    }
    if (ok && best) {
        const wt_point *top = &sweep->points[sweep->count - 1];
        *best = has_curve ? wt_choice_at(&analysis, analysis.best[WT_GOAL_WITHIN].setting.value)
                          : (wt_choice){top->setting, wt_point_energy_j(&analysis, top),
                                        top->time_s, top->time_s};
    }
    wt_analysis_free(&analysis);
    return ok;
}

bool wt_live_next(const wt_live *live, double *next, wt_choice *best, wattle_error *error) {
    *next = live->settings.values[live->settings.count - 1];
    if (wattle_table_rows(live->log->rows) == live->searched_from) {
        return true;
    }
    wattle_table *rows = rows_of_search(live);
    const wattle_table *tables[] = {rows};
    wt_sweeps sweeps = {0};
    wattle_report *unheard = wt_report_new(error); /* the last analysis gives the same warnings */
    bool ok = ((unheard && rows && !rows->failed) || wt_no_memory(error)) &&
              wt_sweeps_read(tables, 1, &(wattle_tune_options){0}, &sweeps, unheard, error) &&
              decide(live, sweeps.items, next, best, error);
    wt_sweeps_free(&sweeps);
    wattle_report_free(unheard);
    wattle_table_free(rows);
    return ok;
}
