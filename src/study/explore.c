/* The analysis of anyone's table of windows. */
#include "base/nearest.h"
#include "base/number.h"
#include "study/analysis.h"
#include "table/json_fields.h"

#include <wattle/study.h>

static void say_what_is_left_out(wattle_report *report, const wattle_table *table,
                                 const wt_window_set *set) {
    if (set->excluded > 0) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "Left out by the column \"excluded\": %zu row%s.",
                      set->excluded, wt_plural(set->excluded));
    }
    if (set->unread > 0) {
        wt_report_warn(report, "%s: energy_j or idle_w is missing; %zu such row%s left out",
                       wt_table_place(table, set->first_unread).text, set->unread,
                       set->unread == 1 ? " is" : "s are");
    }
    if (set->count > 0 && !set->has_energy) {
        wt_report_warn(
            report, "%s: no window%s%s has both energy_j and idle_w, so only time is analysed",
            wt_table_name(table), set->domain ? " of " : "", set->domain ? set->domain : "");
    }
    if (set->count > 0 && set->has_energy && !set->has_bytes) {
        wt_report_warn(report, "%s: bytes are missing or 0 in some windows, so no model uses them",
                       wt_table_name(table));
    }
}

/* A slip in a name, or a row of totals, makes a family that may well decide the ratio. */
static void doubt_rare_families(wattle_report *report, const wattle_table *table,
                                const wt_window_set *set) {
    size_t counts[WT_MAX_FAMILIES] = {0};
    size_t rows[WT_MAX_FAMILIES] = {0};
    size_t most = 0;
    for (const wt_family_window *w = set->windows; w < set->windows + set->count; w++) {
        rows[w->family] = counts[w->family]++ ? rows[w->family] : w->row;
        most = counts[w->family] > most ? counts[w->family] : most;
    }
    for (size_t family = 0; family < set->families.count; family++) {
        if (2 * counts[family] >= most) {
            continue;
        }
        wt_nearest nearest = {.typed = wt_keys_get(&set->families, family)};
        for (size_t other = 0; other < set->families.count; other++) {
            if (counts[other] > counts[family]) {
                wt_nearest_offer(&nearest, wt_keys_get(&set->families, other));
            }
        }
        wt_report_warn(report,
                       "%s: the family \"%s\" has only %zu window%s, where another has %zu%s%s%s",
                       wt_table_place(table, rows[family]).text, nearest.typed, counts[family],
                       wt_plural(counts[family]), most, nearest.best ? "; is it \"" : "",
                       nearest.best ? nearest.best : "", nearest.best ? "\"?" : "");
    }
}

static bool may_be_one(const char *a, const char *b) {
    return !a || !b || wt_same_name(a, b);
}

/* "CPU" beside "cpu", or the blanks that merged cells leave, split one analysis into several. */
static void doubt_split(wattle_report *report, const wattle_table *table,
                        const wt_window_sets *sets, size_t index) {
    const wt_window_set *set = &sets->sets[index];
    for (const wt_window_set *other = sets->sets; set->count > 0 && other < set; other++) {
        if (other->count > 0 && may_be_one(set->session, other->session) &&
            may_be_one(set->domain, other->domain)) {
            wt_report_warn(report,
                           "%s: this row's session or domain differs from that of %s only by a "
                           "blank or its spelling, but the two are analysed apart",
                           wt_table_place(table, set->windows[0].row).text,
                           wt_table_place(table, other->windows[0].row).text);
            return;
        }
    }
}

static bool analyse_sets(wattle_report *report, const wattle_table *table,
                         const wt_window_sets *sets, const wt_analysis_plan *plan,
                         wattle_error *error) {
    wt_report_title(report, "Energy per FLOP in %s", wt_table_name(table));
    for (size_t i = 0; i < sets->count; i++) {
        const json_t *analysis = wt_analysis_add(report, &sets->sets[i], plan, error);
        if (!analysis) {
            return false;
        }
        if (i > 0) {
            wt_report_say(report, WT_BLOCK_HEADING, "%s", wt_analysis_name(analysis).text);
        }
        wt_analysis_answer(report, analysis, i == 0 ? WT_BLOCK_ANSWER : WT_BLOCK_SENTENCE);
        if (i == 0) {
            wt_report_say(report, WT_BLOCK_SENTENCE,
                          "This is exploratory: no protocol fixed the analysis beforehand.");
            wt_analysis_state_method(report, analysis);
        }
        say_what_is_left_out(report, table, &sets->sets[i]);
        doubt_rare_families(report, table, &sets->sets[i]);
        doubt_split(report, table, sets, i);
        wt_analysis_describe(report, analysis);
        wt_analysis_plot(report, analysis, &sets->sets[i]);
    }
    wt_analysis_promote(report);
    return true;
}

static bool check_not_empty(const wattle_table *table, const wt_window_sets *sets,
                            wattle_error *error) {
    for (size_t i = 0; i < sets->count; i++) {
        if (sets->sets[i].count > 0) {
            return true;
        }
    }
    return wt_bad_input(error, "%s: %s", wt_table_name(table),
                        sets->count ? "the column \"excluded\" leaves every window out"
                                    : "there are no windows");
}

wattle_report *wattle_study_analyze_windows(const wattle_table *windows,
                                            const wattle_study_windows_options *options,
                                            wattle_error *error) {
    wattle_study_windows_options given = options ? *options : (wattle_study_windows_options){0};
    wt_analysis_plan plan = {.resamples = given.resamples ? given.resamples : WT_DEFAULT_RESAMPLES,
                             .seed = given.has_seed ? given.seed : WT_DEFAULT_STUDY_SEED};
    wt_window_sets sets = {0};
    wattle_report *report = wt_report_new(error);
    bool ok = report &&
              wt_check_whole("resamples", (double)plan.resamples, WT_LEAST_RESAMPLES,
                             WT_MAX_RESAMPLES, error) &&
              wt_window_sets_read(windows, &sets, error) &&
              check_not_empty(windows, &sets, error) &&
              analyse_sets(report, windows, &sets, &plan, error);
    wt_window_sets_free(&sets);
    return wt_report_finish(report, ok, error);
}
