/* A fleet's hours, where they come in tables of their own, as from a scheduler's accounts. */
#include "tune/sweep.h"

#include <math.h>
#include <stdlib.h>

static const char *weight_name(const wattle_tune_options *options) {
    return options->weight ? options->weight : "gpu_hours";
}

bool wt_lists_hours(const wattle_table *table, const wattle_tune_options *options) {
    return wt_has_column(table, weight_name(options)) && !wt_has_column(table, "freq_mhz") &&
           !wt_has_column(table, "power_cap_w");
}

/* The rows of one table that have the same labels. */
typedef struct {
    double hours;
    size_t first_row;
    bool swept;
} account;

typedef struct {
    wt_column *ours, *theirs; /* the labels that both have */
    size_t count;
    wt_keys keys;
    account *accounts; /* for each key */
    wt_text key;
} ledger;

static bool find_labels(ledger *l, const wattle_table *labels, const wattle_table *table,
                        wattle_error *error) {
    for (size_t i = 0; i < wattle_table_columns(labels); i++) {
        l->ours[l->count] = (wt_column){.table = labels, .index = i};
        if (!wt_column_find(table, wattle_table_column_name(labels, i), &l->theirs[l->count],
                            error)) {
            return false;
        }
        l->count += l->theirs[l->count].index != WT_NO_COLUMN;
    }
    if (l->count == 0) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: no column says whose hours these are",
                     wt_table_name(table));
        return wt_remedy(error, "give it a column workload, as the sweeps have");
    }
    return true;
}

static void make_key(ledger *l, const wt_column *columns, size_t row) {
    l->key.length = 0;
    wt_append_labels(&l->key, columns, l->count, row);
}

/* Rows with the same labels add up, so that a list of jobs will do. */
static bool add_up(ledger *l, const wt_column *weight, wattle_error *error) {
    for (size_t row = 0; row < wattle_table_rows(weight->table); row++) {
        double hours = NAN;
        if (!wt_column_number(weight, row, &hours, error)) {
            return false;
        }
        if (!(hours >= 0 && hours <= 1e24)) {
            wt_error_set(error, WATTLE_BAD_INPUT, "the hours must be a number, 0 or more");
            return wt_table_at(weight->table, row, error);
        }
        make_key(l, l->theirs, row);
        size_t known = l->keys.count;
        size_t key = l->key.failed ? WT_NO_KEY : wt_keys_add(&l->keys, l->key.data, l->key.length);
        if (key == WT_NO_KEY) {
            return wt_no_memory(error);
        }
        l->accounts[key].hours += hours;
        l->accounts[key].first_row = key == known ? row : l->accounts[key].first_row;
    }
    return true;
}

/* A sweep's part in an account. The sweeps of one fleet that fit the same account, such as a
 * workload's several batch sizes, are one party, and share its hours equally. */
typedef struct {
    size_t account, party;
} claim;

static bool hand_out(ledger *l, wt_sweeps *sweeps, wattle_error *error) {
    claim *claims = calloc(sweeps->count, sizeof *claims);
    double *sizes = calloc(sweeps->count, sizeof *sizes);
    wt_keys parties = {0};
    bool ok = claims && sizes;
    for (size_t i = 0; ok && i < sweeps->count; i++) {
        make_key(l, l->ours, i);
        claims[i].account = wt_keys_find(&l->keys, wt_text_string(&l->key), l->key.length);
        wt_append_fleet(&l->key, sweeps, i);
        claims[i].party = wt_keys_add(&parties, wt_text_string(&l->key), l->key.length);
        if ((ok = !l->key.failed && claims[i].party != WT_NO_KEY)) {
            sizes[claims[i].party] += sweeps->items[i].count >= WT_LEAST_SETTINGS;
        }
    }
    for (size_t i = 0; ok && i < sweeps->count; i++) {
        if (claims[i].account != WT_NO_KEY) {
            account *from = &l->accounts[claims[i].account];
            wt_sweep *sweep = &sweeps->items[i];
            sweep->listed_hours += from->hours / fmax(sizes[claims[i].party], 1);
            sweep->hours = sweep->listed_hours;
            from->swept = true;
        }
    }
    wt_keys_free(&parties);
    free(claims);
    free(sizes);
    return ok || wt_no_memory(error);
}

/* A name that is spelled differently on some rows would otherwise lose their hours unseen. */
static bool check_unswept(const ledger *l, const wt_sweeps *sweeps, wattle_report *report,
                          wattle_error *error) {
    const wattle_table *table = l->theirs->table;
    const account *largest = NULL;
    bool any_swept = false;
    double total = 0;
    double unswept = 0;
    for (const account *each = l->accounts; each < l->accounts + l->keys.count; each++) {
        any_swept |= each->swept;
        total += each->hours;
        if (!each->swept && each->hours > 0) {
            unswept += each->hours;
            largest = largest && largest->hours >= each->hours ? largest : each;
        }
    }
    if (!any_swept) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "%s: no row has the labels of any sweep, such as %.300s", wt_table_name(table),
                     sweeps->items->name.data);
        return wt_remedy(error, "spell them as the sweeps do");
    }
    if (largest) {
        wt_report_warn(report,
                       "%s: no sweep has this row's labels; the answer leaves out such work, which "
                       "is %s of this table's hours",
                       wt_table_place(table, largest->first_row).text,
                       wt_percent(unswept / total).text);
    }
    return true;
}

static bool add_hours(wt_sweeps *sweeps, const wattle_table *table, const char *column,
                      wattle_report *report, wattle_error *error) {
    size_t width = wattle_table_columns(sweeps->labels);
    wt_column *columns = calloc(2 * width + 1, sizeof *columns);
    account *accounts = calloc(wattle_table_rows(table) + 1, sizeof *accounts);
    ledger l = {.ours = columns, .theirs = columns ? columns + width : NULL, .accounts = accounts};
    wt_column weight;
    bool ok = ((columns && accounts) || wt_no_memory(error)) &&
              wt_column_require(table, column, &weight, error) &&
              find_labels(&l, sweeps->labels, table, error) && add_up(&l, &weight, error) &&
              hand_out(&l, sweeps, error) && check_unswept(&l, sweeps, report, error);
    free(columns);
    free(accounts);
    wt_keys_free(&l.keys);
    wt_text_free(&l.key);
    return ok;
}

bool wt_sweeps_take_hours(wt_sweeps *sweeps, const wattle_table *const *tables, size_t table_count,
                          const wattle_tune_options *options, wattle_report *report,
                          wattle_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && sweeps->count > 0 && i < table_count; i++) {
        ok = !wt_lists_hours(tables[i], options) ||
             add_hours(sweeps, tables[i], weight_name(options), report, error);
    }
    return ok;
}
