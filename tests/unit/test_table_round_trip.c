/* Whatever we write, we read back the same: random tables, from a fixed seed. */
#include "tables.h"

#include "base/number.h"
#include "table/json.h"

#include <math.h>

enum { TABLES = 1000 };

static size_t below(size_t limit, uint64_t *seed) {
    return (size_t)(next_random(seed) * (double)limit);
}

/* No digits: text that reads as a number with a decimal comma is meant to change. */
static void add_awkward_text(wt_text *text, uint64_t *seed) {
    static const char *const pieces[] = {",", ";", "\t", "|", "\"", "'", "\n", "\r", " ", "=",
                                         "-", "+", "@",  "#", "[",  "{", "\\", "µ",  "x", "NA"};
    for (size_t left = below(6, seed); left > 0; left--) {
        wt_text_printf(text, "%s", pieces[below(WT_COUNT(pieces), seed)]);
    }
}

static void set_random_cell(wattle_table *table, size_t row, const char *name, uint64_t *seed) {
    if (below(3, seed) == 0) {
        double digits = (double)below(20000, seed) - 10000;
        wattle_table_set_number(table, row, name, digits * pow(10, (double)below(30, seed) - 15));
        return;
    }
    wt_text text = {0};
    add_awkward_text(&text, seed);
    /* A row with nothing in it would be passed over as blank. */
    bool first = wt_table_column(table, name) == 0;
    wattle_table_set_text(table, row, name, first && !text.length ? "x" : text.data);
    wt_text_free(&text);
}

static wattle_table *random_table(uint64_t *seed) {
    wattle_table *table = wattle_table_new();
    size_t rows = 1 + below(5, seed);
    size_t columns = 1 + below(5, seed);
    for (size_t column = 0; column < columns; column++) {
        wt_text name = {0};
        add_awkward_text(&name, seed);
        wt_text_printf(&name, "c%zu", column);
        for (size_t row = 0; row < rows; row++) {
            set_random_cell(table, row, name.data, seed);
        }
        wt_text_free(&name);
    }
    return table;
}

/* JSON spells 4.6e+15 out. */
static bool same_cell(const char *a, const char *b) {
    double x = 0;
    double y = 0;
    return strcmp(a, b) == 0 || (wt_number_parse(a, &x) && wt_number_parse(b, &y) && x == y);
}

static bool same_cells(const wattle_table *a, const wattle_table *b) {
    bool same = wattle_table_rows(a) == wattle_table_rows(b) &&
                wattle_table_columns(a) == wattle_table_columns(b);
    for (size_t i = 0; same && i < wattle_table_columns(a); i++) {
        same = strcmp(wattle_table_column_name(a, i), wattle_table_column_name(b, i)) == 0;
        for (size_t row = 0; same && row < wattle_table_rows(a); row++) {
            same = same_cell(wattle_table_text(a, row, i), wattle_table_text(b, row, i));
        }
    }
    return same;
}

static void check_round_trips(void (*write)(const wattle_table *, FILE *)) {
    uint64_t seed = 1;
    for (int i = 0; i < TABLES; i++) {
        wattle_table *table = random_table(&seed);
        capture file;
        write(table, start_capture(&file));
        const char *path = scratch_file("in", captured(&file));
        wattle_table *back = wattle_table_read(path, WATTLE_DECIMAL_DETECT, NULL);
        if (!back || !same_cells(table, back)) {
            fail_msg("table %d did not come back from:\n%s", i, file.text);
        }
        wattle_table_free(table);
        wattle_table_free(back);
    }
}

static void write_json(const wattle_table *table, FILE *stream) {
    assert_true(wt_json_write_table(table, NULL, stream));
}

static void csv_comes_back_the_same(void **state) {
    (void)state;
    check_round_trips(wt_csv_write);
}

static void json_comes_back_the_same(void **state) {
    (void)state;
    check_round_trips(write_json);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(csv_comes_back_the_same),
        cmocka_unit_test(json_comes_back_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
