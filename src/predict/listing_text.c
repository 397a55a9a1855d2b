#include "predict/listing.h"

#include "base/array.h"
#include "predict/listing_rows.h"

#include <string.h>

enum { MOST_RANKED = 25, MOST_LISTED = 200 };

void wt_say_limits(wattle_report *report, const wattle_predict_options *options,
                   const wt_entry *entries, size_t count) {
    const wattle_predict_options *o = options;
    const struct {
        double limit_s;
        const char *of;
    } limits[] = {{o->max_time_s, "in all"},
                  {o->max_first_token_s, "to the first token"},
                  {o->max_token_s, "for each later token"}};
    wt_text text = {0};
    for (size_t i = 0; i < WT_COUNT(limits); i++) {
        if (limits[i].limit_s > 0) {
            wt_text_printf(&text, "%s%s %s", text.length ? ", " : "",
                           wt_quantity(limits[i].limit_s, WT_SECONDS).text, limits[i].of);
        }
    }
    if (o->max_memory_bytes > 0) {
        wt_text_printf(&text, "%s%s GiB on each GPU", text.length ? ", " : "",
                       wt_rounded(o->max_memory_bytes / 0x1p30).text);
    }
    bool waits = false;
    for (size_t i = 0; i < count && (o->max_time_s > 0 || o->max_first_token_s > 0); i++) {
        waits |= entries[i].site.wait_s > 0;
    }
    if (text.length > 0) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "Limits: %s.%s", text.data,
                      waits ? " The wait for a batch to fill counts too." : "");
    }
    report->failed |= text.failed;
    wt_text_free(&text);
}

static void say_best(const wt_listing *l) {
    const wt_entry *best = l->entries;
    wt_text name = {0};
    wt_listing_name_row(l, 0, &name);
    if (best->verdict != WT_SUITS) {
        wt_report_say(l->report, WT_BLOCK_ANSWER, "None of the %zu choices %s", l->count,
                      best->verdict != WT_TOO_LARGE ? "both fits and meets the limits"
                                                    : "fits in memory");
    } else {
        bool doubtful = best->basis != WT_CALIBRATED;
        wt_report_say(l->report, WT_BLOCK_ANSWER,
                      "Least energy of %zu choices%s: %s, at %s%s (%s%s90%%: %s to %s)", l->count,
                      wt_has_limits(l->options) ? ", within the limits" : "", wt_text_string(&name),
                      wt_quantity(best->each_j, WT_JOULES).text, wt_per(best->each).text,
                      doubtful ? wt_basis_name(best->basis) : "", doubtful ? "; " : "",
                      wt_quantity(best->each_j / best->factor, WT_JOULES).text,
                      wt_quantity(best->each_j * best->factor, WT_JOULES).text);
        wt_site_describe(l->report, l->options, &best->site);
    }
    /* Choices on one GPU share most of their error, so only another GPU's can overtake. */
    for (size_t i = 1; i < l->count && l->entries[i].verdict == WT_SUITS; i++) {
        const wt_entry *e = &l->entries[i];
        if (strcmp(wt_listing_gpu(l, i), wt_listing_gpu(l, 0)) != 0) {
            if (log(e->each_j / best->each_j) < hypot(log(e->factor), log(best->factor))) {
                wt_report_say(l->report, WT_BLOCK_SENTENCE,
                              "The next GPU, %s, is within the error of these predictions.",
                              wt_listing_cell(l, 0, i));
            }
            break;
        }
    }
    l->report->failed |= name.failed;
    wt_text_free(&name);
}

typedef struct {
    const char *header;
    size_t offset;
    wt_unit unit;
} figure;

static const figure figures[] = {
    {"Time", offsetof(wt_entry, time_s), WT_SECONDS},
    {"First token", offsetof(wt_entry, first_token_s), WT_SECONDS},
    {"Next tokens", offsetof(wt_entry, token_s), WT_SECONDS},
    {"Wait", offsetof(wt_entry, wait_s), WT_SECONDS},
    {"In flight", offsetof(wt_entry, in_flight), WT_PLAIN},
    {"Throughput/s", offsetof(wt_entry, throughput), WT_PLAIN},
    {"Power", offsetof(wt_entry, power_w), WT_WATTS},
    {"Memory", offsetof(wt_entry, memory_bytes), WT_BYTES},
    {"GPUs", offsetof(wt_entry, site.gpus), WT_PLAIN},
};

static double value_of(const wt_entry *entry, const figure *f) {
    return *(const double *)((const char *)entry + f->offset);
}

static wt_short_text figure_text(const wt_entry *entry, const figure *f) {
    double value = value_of(entry, f);
    if (f->unit == WT_BYTES && !isnan(value)) { /* as wattle gpus gives each card's */
        wt_short_text text;
        snprintf(text.text, sizeof text.text, "%.32s GiB", wt_rounded(value / 0x1p30).text);
        return text;
    }
    return f->unit == WT_PLAIN && value == floor(value) ? wt_number_text(value, 15)
                                                        : wt_quantity(value, f->unit);
}

static bool memory_matters(const wt_listing *l) {
    for (size_t i = 0; i < l->count; i++) {
        if (l->entries[i].verdict == WT_TOO_LARGE) {
            return true;
        }
    }
    return l->options->max_memory_bytes > 0;
}

/* A figure is worth a column if any row has it, and it is not just the time again. */
static bool is_shown(const wt_listing *l, const figure *f, size_t shown) {
    if (f->unit == WT_BYTES) {
        return memory_matters(l);
    }
    for (size_t i = 0; i < shown; i++) {
        double value = value_of(&l->entries[i], f);
        if (!isnan(value) && (f == figures || value != l->entries[i].time_s)) {
            return true;
        }
    }
    return false;
}

/* Past the first `shown`, only each GPU's best row is, in a ranking. */
static void show_grid(const wt_listing *l, size_t shown, bool ranked) {
    wt_keys gpus = {0};
    static const char *const verdicts[] = {"", "too slow", "too much memory", "does not fit"};
    enum { FIGURES = WT_COUNT(figures) };
    wattle_report *report = l->report;
    const figure *columns[FIGURES];
    size_t count = 0;
    for (size_t f = 0; f < FIGURES; f++) {
        columns[count] = &figures[f];
        count += is_shown(l, &figures[f], shown);
    }
    size_t rows = ranked ? l->count : shown;
    bool any_ruled_out = false;
    for (size_t row = 0; row < rows; row++) {
        any_ruled_out |= l->entries[row].verdict != WT_SUITS;
    }
    wt_report_bare_grid(report, l->varying_count + any_ruled_out + count + 3);
    for (size_t i = 0; i < l->varying_count; i++) {
        wt_report_cell(report, "%s", l->names[i]);
    }
    if (any_ruled_out) {
        wt_report_cell(report, "Ruled out");
    }
    for (size_t f = 0; f < count; f++) {
        wt_report_cell(report, "%s", columns[f]->header);
    }
    wt_report_cell(report, "Energy%s", wt_per(l->each).text);
    wt_report_cell(report, "90%% interval");
    wt_report_cell(report, "Basis");
    for (size_t row = 0; row < rows; row++) {
        const wt_entry *e = &l->entries[row];
        size_t seen = gpus.count;
        if (wt_keys_add(&gpus, wt_listing_gpu(l, row), strlen(wt_listing_gpu(l, row))) != seen &&
            row >= shown) {
            continue;
        }
        if (ranked && e->verdict != WT_SUITS) {
            wt_report_faint_rows(report);
        }
        for (size_t i = 0; i < l->varying_count; i++) {
            wt_report_cell(report, "%s", wt_listing_cell(l, i, row));
        }
        if (any_ruled_out) {
            wt_report_cell(report, "%s", verdicts[e->verdict]);
        }
        for (size_t f = 0; f < count; f++) {
            wt_report_cell(report, "%s", figure_text(e, columns[f]).text);
        }
        wt_report_cell(report, "%s%s", wt_quantity(e->each_j, WT_JOULES).text,
                       l->each ? "" : wt_per(e->each).text);
        wt_report_cell(report, "%s to %s", wt_quantity(e->each_j / e->factor, WT_JOULES).text,
                       wt_quantity(e->each_j * e->factor, WT_JOULES).text);
        wt_report_cell(report, "%s", wt_basis_name(e->basis));
    }
    wt_keys_free(&gpus);
}

static void say_batching(const wt_listing *l) {
    bool continuous = false;
    bool together = false;
    for (size_t i = 0; i < l->count; i++) {
        continuous |= l->entries[i].site.continuous;
        together |= l->entries[i].starts_together;
    }
    if (continuous) {
        wt_report_say(l->report, WT_BLOCK_NOTE,
                      "vLLM batches continuously: its batch is the most requests in flight, and "
                      "its times are means, with no queueing.");
    } else if (together) {
        wt_report_say(l->report, WT_BLOCK_NOTE,
                      "Times are of requests that start together. With --rate, they are of vLLM's "
                      "continuous batching, where a first token comes sooner.");
    }
}

void wt_list_entries(wattle_report *report, const wattle_predict_options *options,
                     const wt_entry *entries, size_t count, bool ranked) {
    wt_listing l = {report, options, entries, count, .varying_count = 0};
    wt_listing_find_varying(&l);
    wt_text shared = {0};
    wt_listing_name_shared(&l, &shared);
    wt_report_title(report, "%zu predictions%s%s", count, shared.length ? " for " : "",
                    wt_text_string(&shared));
    report->failed |= shared.failed;
    wt_text_free(&shared);
    if (ranked) {
        say_best(&l);
        wt_say_limits(report, options, entries, count);
    } else {
        wt_report_say(report, WT_BLOCK_ANSWER, "%zu predictions", count);
    }
    wt_report_say(report, WT_BLOCK_SENTENCE,
                  isnan(entries[0].site.energy_j)
                      ? "Power and energy are the GPUs' alone."
                      : "Power is the GPUs' alone; energy includes the host and the building.");
    size_t most = ranked ? MOST_RANKED : MOST_LISTED;
    show_grid(&l, count < most ? count : most, ranked);
    if (count > most) {
        wt_report_say(report, WT_BLOCK_NOTE,
                      "These are the first %zu%s; --csv and --json have all %zu.", most,
                      ranked && *wt_listing_gpu(&l, 0) ? ", and each GPU's best" : "", count);
    }
    say_batching(&l);
    if (ranked) {
        wt_listing_plot(&l);
    }
}
