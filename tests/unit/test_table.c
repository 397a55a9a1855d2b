/* The table in memory, and finding its columns under people's spellings. */
#include "tables.h"

#include "table/column.h"

#include <math.h>

static void setting_a_cell_adds_its_column_and_rows(void **state) {
    (void)state;
    wattle_table *table = wattle_table_new();
    assert_true(wattle_table_set_number(table, 1, "x", 0.1 + 0.2));
    assert_true(wattle_table_set_number(table, 0, "x", 123456789012345));
    assert_true(wattle_table_set_text(table, 0, "name", "old"));
    assert_true(wattle_table_set_text(table, 0, "name", NULL));
    assert_true(wattle_table_set_number(table, 2, "x", NAN));
    assert_string_equal(wattle_table_text(table, 99, 0), "");
    assert_string_equal(wattle_table_text(table, 0, 99), "");
    assert_string_equal(wattle_table_column_name(table, 99), "");
    assert_cells(table, "x|name/123456789012345|/0.3|/|/");
}

static void a_cell_can_be_set_from_the_same_table(void **state) {
    (void)state;
    wattle_table *table = read_text("name\nfirst\n");
    for (size_t row = 1; row < 200; row++) {
        assert_true(wattle_table_set_text(table, row, wattle_table_column_name(table, 0),
                                          wattle_table_text(table, row - 1, 0)));
    }
    assert_string_equal(wattle_table_text(table, 199, 0), "first");
    wattle_table_free(table);
}

static void a_table_that_failed_stays_failed(void **state) {
    (void)state;
    wattle_table *table = wattle_table_new();
    assert_false(wattle_table_set_number(table, SIZE_MAX, "x", 1));
    assert_false(wattle_table_set_text(table, 0, "y", "text"));
    assert_null(wt_table_copy(table));
    wattle_table_free(table);
}

static void a_copy_keeps_cells_and_places(void **state) {
    (void)state;
    wattle_table *table = read_text("a,b\n\n1,x\n2,\n");
    wattle_table *copy = wt_table_copy(table);
    wattle_table_free(table);
    assert_contains(wt_table_place(copy, 1).text, "in:4");
    assert_cells(copy, "a|b/1|x/2|/");
}

static void units_in_headers_are_converted(void **state) {
    (void)state;
    assert_near(first_number("Energy (kJ)\n2\n", "energy_j"), 2000, 0);
    assert_near(first_number("energy_kwh\n2\n", "energy_j"), 7.2e6, 0);
    assert_near(first_number("time[ms]\n250\n", "time_s"), 0.25, 0);
    assert_near(first_number("Duration (min)\n2\n", "time_s"), 120, 0);
    assert_near(first_number("Time (µs)\n2\n", "time_s"), 2e-6, 0);
    assert_near(first_number("Clock (GHz)\n1.41\n", "freq_mhz"), 1410, 0);
    assert_near(first_number("Batch Size\n8\n", "batch"), 8, 0);
    assert_near(first_number("energy_j\n2500\n", "energy_kj"), 2.5, 0);
}

static void units_in_cells_beat_the_header(void **state) {
    (void)state;
    assert_near(first_number("name, power.draw [W]\nA10, 61.25 W\n", "power_w"), 61.25, 0);
    assert_near(first_number("time_s\n250 ms\n", "time_s"), 0.25, 0);
    assert_near(first_number("time\n2 h\n", "time_s"), 7200, 0);
    assert_contains(number_error("time_s\n5 W\n", "time_s").message, "time_s is \"5 W\"");
}

static void a_unit_is_never_guessed(void **state) {
    (void)state;
    wattle_error error = number_error("time\n5\n", "time_s");
    assert_contains(error.message, "in:2: time is 5, in no stated unit");
    assert_contains(error.remedy, "time_s");
    assert_true(isnan(first_number("time_min,time_max\n1,2\n", "time_s")));
    assert_true(isnan(first_number("tokens/s\n100\n", "tokens_s")));
    assert_true(isnan(first_number("power (%)\n80\n", "power_w")));
}

static void our_spelling_wins_and_a_tie_is_refused(void **state) {
    (void)state;
    assert_near(first_number("duration_s,Time (ms),time_s\n1,2,3\n", "time_s"), 3, 0);
    assert_near(first_number("duration_s,Time (ms)\n1,2\n", "time_s"), 0.002, 0);
    assert_contains(number_error("energy_kj,energy_wh\n1,2\n", "energy_j").message,
                    "both \"energy_kj\" and \"energy_wh\"");
}

static void missing_cells_are_missing_however_written(void **state) {
    (void)state;
    wattle_table *table = read_text("n,x\n0,\n1,NA\n2,NaN\n3,[N/A]\n4,#N/A\n5,null\n6\n");
    assert_int_equal(wattle_table_rows(table), 7);
    for (size_t row = 0; row < 7; row++) {
        assert_true(isnan(number_at(table, row, "x")));
    }
    wattle_table_free(table);
}

static void a_required_column_suggests_the_nearest(void **state) {
    (void)state;
    wattle_table *table = read_text("gpu,enrgy_j\na10,1\n");
    wt_column column;
    wattle_error error;
    assert_true(wt_column_require(table, "gpu", &column, &error));
    assert_string_equal(wt_column_text(&column, 0), "a10");
    assert_false(wt_column_require(table, "energy_j", &column, &error));
    assert_contains(error.message, "in: there is no column \"energy_j\"");
    assert_string_equal(error.remedy, "the nearest is \"enrgy_j\"");
    assert_false(wt_column_require(table, "problem", &column, &error));
    assert_string_equal(error.remedy, "its columns are gpu, enrgy_j");
    wattle_table_free(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(setting_a_cell_adds_its_column_and_rows),
        cmocka_unit_test(a_cell_can_be_set_from_the_same_table),
        cmocka_unit_test(a_table_that_failed_stays_failed),
        cmocka_unit_test(a_copy_keeps_cells_and_places),
        cmocka_unit_test(units_in_headers_are_converted),
        cmocka_unit_test(units_in_cells_beat_the_header),
        cmocka_unit_test(a_unit_is_never_guessed),
        cmocka_unit_test(our_spelling_wins_and_a_tie_is_refused),
        cmocka_unit_test(missing_cells_are_missing_however_written),
        cmocka_unit_test(a_required_column_suggests_the_nearest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
