#include "logs/log.h"

#include "base/array.h"
#include "table/encoding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const wt_cells *wt_log_split(wt_log *log, const char *line, char separator) {
    wt_cells_split(&log->cells, line, strlen(line), separator);
    return &log->cells;
}

void wt_log_begin_run(wt_log *log) {
    log->rules = (wt_integral_rules){.from_s = -INFINITY,
                                     .to_s = INFINITY,
                                     .max_gap_s = log->options->max_gap_s,
                                     .origin_s = NAN};
    log->time_s = log->cpu_time_s = log->dated_s = NAN;
    log->plot = NULL;
    log->curves = log->skipped = 0;
}

void wt_log_free(wt_log *log) {
    for (size_t i = 0; i < log->names.count; i++) {
        free(log->channels[i]->activity);
        free(log->channels[i]);
    }
    free(log->channels);
    log->channels = NULL;
    log->channel_capacity = 0;
    wt_keys_free(&log->names);
    wattle_table_free(log->labels);
    log->labels = NULL;
    wt_warnings_free(&log->warnings);
}

bool wt_log_end_run(wt_log *log, wattle_error *error) {
    if (log->names.count == 0) {
        log->time_s = log->cpu_time_s = NAN;
        return true;
    }
    for (size_t i = 0; i < log->names.count; i++) {
        wt_integral_finish(&log->channels[i]->power, log->options->interval_s);
        wt_integral_finish(&log->channels[i]->counter, 0);
    }
    log->runs++;
    return log->deliver(log, error);
}

static wt_log_channel *new_channel(wt_log *log, const char *name, wt_kind kind) {
    wt_log_channel *channel = malloc(sizeof *channel);
    if (channel) {
        *channel = (wt_log_channel){.domain = wt_domain_of(kind, log->source),
                                    .power.rules = &log->rules,
                                    .counter.rules = &log->rules,
                                    .total_j = NAN,
                                    .used = wt_no_stretch(),
                                    .activity = log->surveying ? wt_activity_new() : NULL};
        snprintf(channel->domain.name, sizeof channel->domain.name, "%s", name);
    }
    return channel;
}

wt_log_channel *wt_log_find_channel(wt_log *log, const char *name, wt_kind kind,
                                    wattle_error *error) {
    size_t number = wt_keys_find(&log->names, name, strlen(name));
    if (number != WT_NO_KEY) {
        return log->channels[number];
    }
    number = log->names.count;
    if (number == WT_MAX_CHANNELS) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s:%zu: has more devices than the limit of %d",
                     log->lines->name, log->lines->number, WT_MAX_CHANNELS);
        wt_error_set_remedy(error, "split the log, or correct its header with --columns");
        return NULL;
    }
    wt_log_channel *channel = new_channel(log, name, kind);
    if (!channel || (log->surveying && !channel->activity) ||
        !wt_array_reserve(&log->channels, &log->channel_capacity, number + 1, sizeof(void *)) ||
        wt_keys_add(&log->names, name, strlen(name)) == WT_NO_KEY) {
        free(channel ? channel->activity : NULL);
        free(channel);
        (void)wt_no_memory(error);
        return NULL;
    }
    log->channels[number] = channel;
    return channel;
}

wt_log_channel *wt_log_find_device(wt_log *log, const char *prefix, wt_cell id, wt_kind kind,
                                   wattle_error *error) {
    id.start += wt_cell_starts(id, "card") ? 4 : 0;
    bool prefixed = wt_cell_starts(id, prefix);
    char name[sizeof((wt_domain *)NULL)->name];
    snprintf(name, sizeof name, "%.46s%s%.48s", prefixed ? "" : prefix,
             prefixed || id.start == id.end ? "" : "-", wt_cell_string(id).text);
    return wt_log_find_channel(log, name, kind, error);
}

bool wt_log_add_total(wt_log *log, const char *name, wt_kind kind, double energy_j,
                      wattle_error *error) {
    wt_log_channel *channel = wt_log_find_channel(log, name, kind, error);
    if (channel && energy_j >= 0) {
        channel->total_j = energy_j + (isnan(channel->total_j) ? 0 : channel->total_j);
    }
    return channel != NULL;
}

bool wt_log_ask_interval(const wt_log *log, wattle_error *error) {
    wt_error_set(error, WATTLE_BAD_INPUT,
                 "%s: this %s log does not say how far apart its readings are", log->lines->name,
                 log->source);
    return wt_remedy(error, "pass the time between them, such as --interval 1s");
}

bool wt_log_ask_decimal(const wt_log *log, wt_cell cell, wattle_error *error) {
    wt_error_set(error, WATTLE_BAD_INPUT,
                 "%s:%zu: a number is \"%s\", and the file does not show whether a comma marks "
                 "decimals or thousands",
                 log->lines->name, log->lines->number, wt_cell_string(cell).text);
    return wt_remedy(error, "pass --decimal comma or --decimal point");
}

bool wt_log_take_date(wt_log *log, const char *line) {
    wt_stamp stamp;
    const char *rest = wt_stamp_leading(line + strspn(line, "#=- "), &stamp);
    /* "Generation 10 20" is no day in January. */
    if (!rest || rest[strspn(rest, "#=- ")] || (stamp.is_rounded && !strchr(line, ':'))) {
        return false;
    }
    if (log->options->interval_s == 0 || log->dates_are_own) {
        log->dated_s = wt_stamp_clock_read(&log->clock, &stamp);
        log->date_line = log->lines->number;
    }
    return true;
}

void wt_log_skip(wt_log *log) {
    if (log->skipped++ == 0) {
        log->first_skipped = log->lines->number;
    }
}

void wt_log_label(wt_log *log, const char *name, wt_cell value) {
    log->labels = log->labels ? log->labels : wattle_table_new();
    wt_text text = {0};
    wt_text_append(&text, value.start, wt_cell_length(value));
    log->warnings.failed |= !log->labels || text.failed;
    if (log->labels && text.length > 0) {
        wt_decode_windows(&text);
        wt_table_put(log->labels, 0, wt_table_column(log->labels, name), WT_CELL_UNTYPED, text.data,
                     text.length);
    }
    wt_text_free(&text);
}
