/* A report as text, JSON and CSV. */
#include "tables.h"

#include "base/units.h"
#include "report/report.h"

#include <locale.h>
#include <math.h>

static void assert_written(const wattle_report *report, wattle_format format,
                           const char *expected) {
    capture output;
    assert_true(wattle_report_write(report, format, start_capture(&output), NULL));
    assert_string_equal(captured(&output), expected);
}

static void add_cells(wattle_report *report, const char *const *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        wt_report_cell(report, "%s", cells[i]);
    }
}

static wattle_report *sample_report(void) {
    wattle_report *report = wt_report_new(NULL);
    wt_report_say(report, WT_BLOCK_ANSWER, "It used %s.", wt_quantity(1500, WT_JOULES).text);
    report->rows_key = "runs";
    wattle_table_set_text(report->rows, 0, "tool", "-O2");
    wattle_table_set_number(report->rows, 0, "time_s", 0.25);
    wattle_table_set_number(report->rows, 0, "gpu_j", NAN);
    wt_table_set_flag(report->rows, 0, "throttled", false);
    report->row_extras = json_pack("[{s:[s]}]", "domains", "dram");
    wt_report_set(report, report->document, "ratio", wt_json_number(0.1 + 0.2));
    wt_report_warn(report, "%d runs were short", 2);
    return wt_report_finish(report, true, NULL);
}

static void assert_sample_is_written(void) {
    wattle_report *report = sample_report();
    assert_written(report, WATTLE_FORMAT_TEXT, "It used 1.50 kJ.\n");
    assert_written(report, WATTLE_FORMAT_CSV, "tool,time_s,gpu_j,throttled\n'-O2,0.25,,false\n");
    assert_written(report, WATTLE_FORMAT_JSON,
                   "{\n  \"format\": 1,\n  \"runs\": [\n"
                   "    {\"tool\": \"-O2\", \"time_s\": 0.25, \"gpu_j\": null, "
                   "\"throttled\": false, \"domains\": [\"dram\"]}\n  ],\n"
                   "  \"ratio\": 0.3,\n  \"warnings\": [\n    \"2 runs were short\"\n  ]\n}\n");
    wattle_report_free(report);
}

static void one_result_is_written_three_ways(void **state) {
    (void)state;
    assert_sample_is_written();
}

static void an_empty_report_is_still_a_document(void **state) {
    (void)state;
    wattle_report *report = wt_report_new(NULL);
    report->rows_key = "runs";
    assert_written(report, WATTLE_FORMAT_TEXT, "");
    assert_written(report, WATTLE_FORMAT_CSV, "");
    assert_written(report, WATTLE_FORMAT_JSON,
                   "{\n  \"format\": 1,\n  \"runs\": [],\n  \"warnings\": []\n}\n");
    wattle_report_free(report);
}

static void any_key_makes_valid_json(void **state) {
    (void)state;
    wattle_report *report = wt_report_new(NULL);
    json_t *list = wt_report_set(report, report->document, "5\" disk", json_array());
    wt_report_push(report, list, wt_json_number(INFINITY));
    assert_written(report, WATTLE_FORMAT_JSON,
                   "{\n  \"format\": 1,\n  \"5\\\" disk\": [\n    null\n  ],\n"
                   "  \"warnings\": []\n}\n");
    wattle_report_free(report);
}

static void blocks_make_paragraphs(void **state) {
    (void)state;
    wattle_report *report = wt_report_new(NULL);
    wt_report_say(report, WT_BLOCK_ANSWER, "Answer.");
    wt_report_say(report, WT_BLOCK_SENTENCE, "On %s.", "\033[1mx\ny");
    wt_report_say(report, WT_BLOCK_NOTE, "Try:");
    wt_report_say(report, WT_BLOCK_VERBATIM, "  one\n  two");
    assert_written(report, WATTLE_FORMAT_TEXT, "Answer.\nOn ?[1mx?y.\n\nTry:\n  one\n  two\n");
    wattle_report_free(report);
}

static void grids_align_words_left_and_figures_right(void **state) {
    (void)state;
    wattle_report *report = wt_report_new(NULL);
    wt_report_say(report, WT_BLOCK_HEADING, "Kernels");
    wt_report_grid(report, "class|energy|note");
    const char *cells[] = {"gemm", "12.0 µJ", "", "softmax", "-", "idle"};
    add_cells(report, cells, WT_COUNT(cells));
    assert_written(report, WATTLE_FORMAT_TEXT,
                   "Kernels\n"
                   "  class     energy  note\n"
                   "  gemm     12.0 µJ\n"
                   "  softmax        -  idle\n");
    wattle_report_free(report);
}

static void a_long_cell_pushes_only_its_own_row(void **state) {
    (void)state;
    wattle_report *report = wt_report_new(NULL);
    wt_report_grid(report, "a|b");
    wt_report_cell(report, "x%099d", 0);
    wt_report_cell(report, "1");
    char expected[256];
    snprintf(expected, sizeof expected, "  %-60s  b\n  x%099d  1\n", "a", 0);
    assert_written(report, WATTLE_FORMAT_TEXT, expected);
    wattle_report_free(report);
}

static void a_warning_may_have_a_remedy(void **state) {
    (void)state;
    wattle_report *report = wt_report_new(NULL);
    wt_report_warn(report, "plain");
    wt_report_advise(report, "locked", "unlock it:\n  open sesame");
    assert_string_equal(wattle_report_remedy(report, 0), "");
    assert_string_equal(wattle_report_warning(report, 1), "locked");
    assert_string_equal(wattle_report_remedy(report, 1), "unlock it:\n  open sesame");
    assert_null(wattle_report_remedy(report, 2));
    wattle_report_free(report);
}

static void a_warning_is_kept_once(void **state) {
    (void)state;
    wattle_report *report = wt_report_new(NULL);
    for (int i = 0; i < 5; i++) {
        wt_report_warn(report, "warning %d", i % 2);
    }
    assert_int_equal(wattle_report_warning_count(report), 2);
    assert_string_equal(wattle_report_warning(report, 1), "warning 1");
    assert_null(wattle_report_warning(report, 2));
    wattle_report_free(report);
}

static void a_report_that_lost_something_is_not_returned(void **state) {
    (void)state;
    wattle_error error;
    wattle_report *report = wt_report_new(NULL);
    assert_null(wt_report_set(report, report->document, "key", NULL));
    wt_report_grid(report, "a|b");
    assert_null(wt_report_finish(report, true, &error));
    assert_string_equal(error.message, "out of memory");

    report = wt_report_new(NULL);
    assert_null(wt_report_finish(report, wt_bad_input(&error, "the verb's own"), &error));
    assert_string_equal(error.message, "the verb's own");
}

static void a_saved_report_reads_back_and_survives_a_failed_save(void **state) {
    (void)state;
    wattle_report *report = sample_report();
    const char *path = scratch_file("out", "old");
    assert_true(wattle_report_save(report, WATTLE_FORMAT_CSV, path, NULL));
    assert_false(wattle_report_save(report, (wattle_format)99, path, NULL));
    assert_cells(read_path(path, WATTLE_DECIMAL_DETECT),
                 "tool|time_s|gpu_j|throttled/-O2|0.25||false/");
    assert_true(wattle_report_save(report, WATTLE_FORMAT_JSON, path, NULL));
    assert_cells(read_path(path, WATTLE_DECIMAL_DETECT),
                 "tool|time_s|gpu_j|throttled|domains/-O2|0.25||false|[\"dram\"]/");
    wattle_report_free(report);
}

/* A program that embeds the library may have called setlocale. This runs last, since it does. */
static void a_locale_with_decimal_commas_changes_nothing(void **state) {
    (void)state;
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8") && !setlocale(LC_NUMERIC, "fr_FR.UTF-8")) {
        skip();
    }
    assert_sample_is_written();
    assert_near(first_number("a,b\n1.5,2\n", "a"), 1.5, 0);
    assert_near(first_number("a;b\n1,5;2\n", "a"), 1.5, 0);
    assert_near(first_number("[{\"a\": 1.5}]", "a"), 1.5, 0);
    char theirs[8];
    snprintf(theirs, sizeof theirs, "%.1f", 1.5);
    assert_string_equal(theirs, "1,5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_result_is_written_three_ways),
        cmocka_unit_test(an_empty_report_is_still_a_document),
        cmocka_unit_test(any_key_makes_valid_json),
        cmocka_unit_test(blocks_make_paragraphs),
        cmocka_unit_test(grids_align_words_left_and_figures_right),
        cmocka_unit_test(a_long_cell_pushes_only_its_own_row),
        cmocka_unit_test(a_warning_may_have_a_remedy),
        cmocka_unit_test(a_warning_is_kept_once),
        cmocka_unit_test(a_report_that_lost_something_is_not_returned),
        cmocka_unit_test(a_saved_report_reads_back_and_survives_a_failed_save),
        cmocka_unit_test(a_locale_with_decimal_commas_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
