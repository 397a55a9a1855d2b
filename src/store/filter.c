#include "store/filter.h"

#include "store/cells.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Returns what follows the digits, or NULL if there are none or too many. */
static const char *read_id(const char *text, double *id) {
    size_t digits = strspn(text, "0123456789");
    *id = (double)strtoll(text, NULL, 10);
    return digits > 0 && digits < 16 ? text + digits : NULL;
}

/* `newest` is the query for what "last" means. */
static bool read_range(wt_db *db, const char *text, const char *newest, wt_id_range *range,
                       wattle_error *error) {
    if (strcmp(text, "last") == 0) {
        long long id = 0;
        bool ok = wt_db_ask(db, newest, NULL, &id, error);
        *range = (wt_id_range){(double)id, (double)id};
        return ok;
    }
    const char *rest = read_id(text, &range->first);
    range->last = range->first;
    rest = rest && *rest == '-' ? read_id(rest + 1, &range->last) : rest;
    if (!rest || *rest || range->last < range->first) {
        wt_error_set(error, WATTLE_BAD_INPUT, "\"%.200s\" is not an id", text);
        return wt_remedy(error, "give a number that wattle runs lists, or last");
    }
    return true;
}

static bool read_ids(wt_filter *filter, wt_db *db, wattle_error *error) {
    const wattle_store_filter *given = filter->given;
    filter->span = given->id_count ? (wt_id_range){1e15, 0} : (wt_id_range){0, 1e15};
    for (size_t i = 0; i < given->id_count; i++) {
        wt_id_range *range = &filter->ranges[i];
        if (!read_range(db, given->ids[i], "SELECT max(id) FROM runs", range, error)) {
            return false;
        }
        filter->span.first = fmin(filter->span.first, range->first);
        filter->span.last = fmax(filter->span.last, range->last);
    }
    wt_id_range bench = {-1, -1};
    if (given->bench &&
        !read_range(db, given->bench, "SELECT max(bench) FROM runs", &bench, error)) {
        return false;
    }
    filter->bench = (long long)bench.first;
    return bench.first == bench.last || wt_bad_input(error, "choose one benchmark, not a range");
}

/* Runs are kept as JSON, in which bytes that are not UTF-8 were replaced. NULL stays NULL. */
static const char *as_stored(wt_filter *filter, const char *text) {
    json_t *stored = wt_json_text(text);
    if (json_array_append_new(filter->texts, stored) != 0) {
        filter->failed = true;
        return text;
    }
    return json_string_value(stored);
}

static bool read_condition(const char *text, wt_condition *condition, wattle_error *error) {
    size_t length = strcspn(text, "=!<>");
    const char *sign = text + length;
    size_t signs = *sign && sign[1] == '=' ? 2 : 1;
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    if (length == 0 || !*sign || (*sign == '!' && signs == 1)) {
        wt_error_set(error, WATTLE_BAD_INPUT, "\"%.200s\" is not a condition", text);
        return wt_remedy(error, "write it like batch=8, tool!=gzip or 'time_s>2'");
    }
    *condition = (wt_condition){.name = strndup(text, length),
                                .value = sign + signs + strspn(sign + signs, " "),
                                .below = *sign == '<' || *sign == '!',
                                .same = *sign == '=' || (*sign != '!' && signs == 2),
                                .above = *sign == '>' || *sign == '!'};
    if (!wt_number_parse(condition->value, &condition->number)) {
        condition->number = NAN;
    }
    if (condition->below != condition->above && isnan(condition->number)) {
        wt_error_set(error, WATTLE_BAD_INPUT, "\"%.200s\" does not compare with a number", text);
        return wt_remedy(error, "give a bare one, in the unit that ends the column's name");
    }
    return condition->name || wt_no_memory(error);
}

bool wt_filter_read(wt_filter *filter, const wattle_store_filter *given, wt_db *db,
                    wattle_error *error) {
    static const wattle_store_filter everything = {0};
    given = given ? given : &everything;
    *filter = (wt_filter){.given = given,
                          .ranges = calloc(given->id_count + 1, sizeof *filter->ranges),
                          .conditions = calloc(given->where_count + 1, sizeof *filter->conditions),
                          .texts = json_array(),
                          .until = "~"};
    filter->tool = as_stored(filter, given->tool);
    filter->problem = as_stored(filter, given->problem);
    filter->command = as_stored(filter, given->command);
    bool ok = (filter->ranges && filter->conditions) || wt_no_memory(error);
    for (size_t i = 0; ok && i < given->where_count; i++) {
        ok = read_condition(as_stored(filter, given->where[i]), &filter->conditions[i], error);
    }
    return ok && (!filter->failed || wt_no_memory(error)) && read_ids(filter, db, error) &&
           (!given->since || wt_moment_parse(given->since, false, filter->since, error)) &&
           (!given->until || wt_moment_parse(given->until, true, filter->until, error));
}

static bool is_among(const char *text, const char *choices) {
    for (const char *choice = choices;; choice += strcspn(choice, "|") + 1) {
        size_t length = strcspn(choice, "|");
        if (strlen(text) == length && memcmp(text, choice, length) == 0) {
            return true;
        }
        if (!choice[length]) {
            return strcmp(text, choices) == 0;
        }
    }
}

static bool holds(wt_condition *condition, const json_t *run) {
    const json_t *cell = json_object_get(run, condition->name);
    condition->name_seen |= cell != NULL;
    wt_short_text room;
    const char *text = wt_stored_text(cell, &room);
    double number = 0;
    if (!isnan(condition->number) && wt_number_parse(text, &number)) {
        return number < condition->number   ? condition->below
               : number > condition->number ? condition->above
                                            : condition->same;
    }
    if (!isnan(condition->number) && !*text) {
        return false; /* a watched process has no exit status, and has not failed */
    }
    return is_among(text, condition->value) ? condition->same
                                            : condition->below && condition->above;
}

static bool has_label(const json_t *run, const char *name, const char *wanted) {
    wt_short_text room;
    return !wanted || strcmp(wt_stored_text(json_object_get(run, name), &room), wanted) == 0;
}

bool wt_filter_passes(wt_filter *filter, const json_t *run) {
    const wattle_store_filter *given = filter->given;
    double id = json_number_value(json_object_get(run, "id"));
    bool passes = given->id_count == 0;
    for (size_t i = 0; !passes && i < given->id_count; i++) {
        passes = id >= filter->ranges[i].first && id <= filter->ranges[i].last;
    }
    for (size_t i = 0; i < given->where_count; i++) {
        passes &= holds(&filter->conditions[i], run);
    }
    return passes && has_label(run, "tool", filter->tool) &&
           has_label(run, "problem", filter->problem);
}

void wt_filter_free(wt_filter *filter) {
    for (size_t i = 0; filter->conditions && i < filter->given->where_count; i++) {
        free(filter->conditions[i].name);
    }
    free(filter->conditions);
    free(filter->ranges);
    json_decref(filter->texts);
    *filter = (wt_filter){0};
}
