/* Putting the shards of a benchmark back together. */
#include "bench/report.h"

#include "base/array.h"
#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double block;
    size_t table, row;
} origin;

typedef struct {
    const wattle_table *const *tables;
    origin *origins;
    size_t count, capacity;
    size_t shard_count;
    wt_keys shards, hosts, tools;
    wt_keys runs; /* each a block and a tool, numbered as the origins are */
} merger;

static bool read_shard(merger *m, const wattle_table *table, size_t row, wattle_error *error) {
    char *rest = NULL;
    size_t index = strtoul(wt_table_text_at(table, row, "shard"), &rest, 10);
    size_t count = strncmp(rest, " of ", 4) == 0 ? strtoul(rest + 4, NULL, 10) : 0;
    if (index < 1 || index > count || count > WT_MAX_SHARDS ||
        !(wt_table_number_at(table, row, "block") >= 1) || !*wt_table_text_at(table, row, "tool")) {
        wt_error_set(error, WATTLE_BAD_INPUT, "this is not a run of a shard");
        return wt_remedy(error, "merge what wattle bench --shard I/N --csv FILE wrote; "
                                "wattle compare reads any other tables");
    }
    if (m->shard_count && count != m->shard_count) {
        wt_error_set(error, WATTLE_BAD_INPUT, "this is one of %zu shards, and the others of %zu",
                     count, m->shard_count);
        return wt_remedy(error, "merge the shards of one benchmark");
    }
    m->shard_count = count;
    const char *host = wt_table_text_at(table, row, "host");
    return (wt_keys_add(&m->shards, &index, sizeof index) != WT_NO_KEY &&
            wt_keys_add(&m->hosts, host, strlen(host)) != WT_NO_KEY) ||
           wt_no_memory(error);
}

static bool add_run(merger *m, size_t table, size_t row, wattle_error *error) {
    const char *tool = wt_table_text_at(m->tables[table], row, "tool");
    origin from = {wt_table_number_at(m->tables[table], row, "block"), table, row};
    size_t known = m->tools.count;
    size_t tool_number = wt_keys_add(&m->tools, tool, strlen(tool));
    double key[] = {from.block, (double)tool_number};
    size_t run = wt_keys_add(&m->runs, key, sizeof key);
    if (tool_number == WT_NO_KEY || run == WT_NO_KEY ||
        !WT_RESERVE(m->origins, m->capacity, m->count + 1)) {
        return wt_no_memory(error);
    }
    /* Once a shard has begun its second block, it has named every command. */
    bool all_known = m->count > known;
    if (tool_number == known && (all_known || known == WT_MOST_COMMANDS)) {
        wt_error_set(error, WATTLE_BAD_INPUT, "the runs before have no command \"%.200s\"", tool);
        return wt_remedy(error, "merge the shards of one benchmark");
    }
    if (run < m->count) {
        const origin *first = &m->origins[run];
        wt_error_set(error, WATTLE_BAD_INPUT, "this run is also at %s",
                     wt_table_place(m->tables[first->table], first->row).text);
        return wt_remedy(error, "give each shard once");
    }
    m->origins[m->count++] = from;
    return true;
}

static int by_block(const void *left, const void *right) {
    const origin *a = left;
    const origin *b = right;
    return a->block != b->block ? (a->block > b->block) - (a->block < b->block)
                                : (a->row > b->row) - (a->row < b->row);
}

static void copy_rows(const merger *m, wattle_table *rows) {
    for (size_t i = 0; i < m->count; i++) {
        const wattle_table *from = m->tables[m->origins[i].table];
        for (size_t column = 0; column < wattle_table_columns(from); column++) {
            const char *name = wattle_table_column_name(from, column);
            size_t to = wt_table_find(rows, name);
            to = to == WT_NO_COLUMN ? wt_table_column(rows, name) : to;
            wt_table_put_copy(rows, i, to, from, m->origins[i].row, column);
        }
    }
}

static void say_shards(const merger *m, wattle_report *report) {
    enum { MOST_NAMED = 20 };
    wt_text names = {0};
    json_t *missing = wt_report_set(report, report->document, "missing_shards", json_array());
    for (size_t index = 1; index <= m->shard_count; index++) {
        if (wt_keys_find(&m->shards, &index, sizeof index) == WT_NO_KEY) {
            size_t before = json_array_size(missing);
            wt_report_push(report, missing, wt_json_number((double)index));
            if (before < MOST_NAMED) {
                wt_text_printf(&names, "%s%zu", before ? ", " : "", index);
            }
        }
    }
    size_t count = json_array_size(missing);
    if (count > 0) {
        wt_report_warn(report, "shard%s %s%s of %zu %s missing", wt_plural(count),
                       wt_text_string(&names), count > MOST_NAMED ? " and more" : "",
                       m->shard_count, count == 1 ? "is" : "are");
    }
    wt_report_say(report, WT_BLOCK_NOTE, "%zu run%s from %zu of %zu shard%s, on %zu host%s.",
                  m->count, wt_plural(m->count), m->shards.count, m->shard_count,
                  wt_plural(m->shard_count), m->hosts.count, wt_plural(m->hosts.count));
    wt_text_free(&names);
}

wattle_report *wattle_bench_merge(const wattle_table *const *shards, size_t shard_count,
                                  const wattle_compare_options *options, wattle_error *error) {
    merger m = {.tables = shards};
    wattle_report *report = wt_report_new(error);
    bool ok = report != NULL;
    for (size_t table = 0; ok && table < shard_count; table++) {
        for (size_t row = 0; ok && row < wattle_table_rows(shards[table]); row++) {
            ok = (read_shard(&m, shards[table], row, error) && add_run(&m, table, row, error)) ||
                 wt_table_at(shards[table], row, error);
        }
    }
    ok = ok && (m.count > 0 || wt_bad_input(error, "there are no runs to merge"));
    if (ok) {
        qsort(m.origins, m.count, sizeof *m.origins, by_block);
        copy_rows(&m, report->rows);
        wt_bench_conclude(report, NULL, options);
        say_shards(&m, report);
    }
    free(m.origins);
    wt_keys *const keys[] = {&m.shards, &m.hosts, &m.tools, &m.runs};
    for (size_t i = 0; i < WT_COUNT(keys); i++) {
        wt_keys_free(keys[i]);
    }
    return wt_report_finish(report, ok, error);
}
