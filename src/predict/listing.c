#include "predict/listing.h"

#include <stdlib.h>

bool wt_has_limits(const wattle_predict_options *options) {
    return options->max_time_s > 0 || options->max_first_token_s > 0 || options->max_token_s > 0 ||
           options->max_memory_bytes > 0;
}

static bool exceeds(double value, double limit) {
    return limit > 0 && value > limit;
}

wt_entry wt_entry_of(const wattle_predict_options *options, const wt_question *question,
                     const wt_answer *answer, const wt_site *site) {
    wt_yield yield = site->yield;
    double wait_s = isnan(site->wait_s) ? 0 : site->wait_s;
    double gpus_j = options->rate > 0 ? site->request_j : answer->outcome.energy_j;
    wt_entry e = {
        .basis = answer->confidence.basis,
        .each = yield.name,
        .each_j =
            (isnan(site->energy_j) ? gpus_j : site->energy_j) / (yield.name ? yield.count : 1),
        .factor = answer->confidence.factor,
        .time_s = answer->outcome.time_s,
        .power_w = answer->outcome.power_w,
        .first_token_s = wt_first_token_s(question, answer),
        .token_s = wt_token_s(question, answer),
        .memory_bytes = question->memory_bytes,
        .throughput = yield.name ? wt_question_yield(question).count / answer->outcome.time_s : NAN,
        .in_flight = site->serving.in_flight,
        .wait_s = site->continuous ? NAN : site->wait_s,
        .site = *site,
    };
    if (site->continuous) {
        const wt_serving *s = &site->serving;
        e.time_s = s->time_s;
        e.first_token_s = s->first_token_s;
        e.token_s = s->token_s;
        e.power_w = s->power_w;
        e.throughput = NAN; /* the rate has set it */
    } else {
        e.starts_together = wt_batches_continuously(question) && !isnan(e.token_s);
    }
    bool slow = exceeds(wait_s + e.time_s, options->max_time_s) ||
                exceeds(wait_s + e.first_token_s, options->max_first_token_s) ||
                exceeds(e.token_s, options->max_token_s);
    e.verdict = !wt_question_fits(question)                          ? WT_TOO_LARGE
                : exceeds(e.memory_bytes, options->max_memory_bytes) ? WT_OVER_LIMIT
                : slow                                               ? WT_TOO_SLOW
                                                                     : WT_SUITS;
    return e;
}

static int by_merit(const void *left, const void *right) {
    const wt_entry *a = left;
    const wt_entry *b = right;
    if (a->verdict != b->verdict) {
        return a->verdict < b->verdict ? -1 : 1;
    }
    return a->each_j != b->each_j ? (a->each_j < b->each_j ? -1 : 1) : a->row < b->row ? -1 : 1;
}

bool wt_rank_entries(wattle_report *report, const wattle_predict_options *options,
                     wt_entry *entries, size_t count, wattle_error *error) {
    wattle_table *ranked = wattle_table_new();
    if (!ranked) {
        return wt_no_memory(error);
    }
    qsort(entries, count, sizeof *entries, by_merit);
    size_t columns = wattle_table_columns(report->rows);
    for (size_t c = 0; c < columns; c++) {
        wt_table_column(ranked, wattle_table_column_name(report->rows, c));
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t c = 0; c < columns; c++) {
            wt_table_put_copy(ranked, i, c, report->rows, entries[i].row, c);
        }
        entries[i].row = i;
        wattle_table_set_number(ranked, i, "rank", (double)i + 1);
        wt_table_set_flag(ranked, i, "fits", entries[i].verdict != WT_TOO_LARGE);
        if (wt_has_limits(options)) {
            wt_table_set_flag(ranked, i, "suits", entries[i].verdict == WT_SUITS);
        }
    }
    wattle_table_free(report->rows);
    report->rows = ranked;
    return true;
}
