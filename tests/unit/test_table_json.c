/* Tables in JSON, in and out. */
#include "tables.h"

#include "table/document.h"

static void assert_becomes_json(const char *file, const char *rows) {
    wattle_table *table = read_text(file);
    capture json;
    assert_true(wt_json_write_table(table, NULL, start_capture(&json)));
    wattle_table_free(table);
    char expected[256];
    snprintf(expected, sizeof expected, "[\n    %s\n  ]", rows);
    assert_string_equal(captured(&json), expected);
}

static void rows_may_differ_in_their_keys(void **state) {
    (void)state;
    assert_reads_as("[{\"a\": 1, \"b\": null}, {\"c\": true, \"a\": 0.1}]", "a|b|c/1||/0.1||true/");
    assert_near(first_number("[{\"Time\": \"5 ms\"}]", "time_s"), 0.005, 0);
    assert_reads_as(" []", "");
}

static void a_document_gives_its_first_array_of_objects(void **state) {
    (void)state;
    assert_reads_as("{\"format\": 1, \"tags\": [1], \"runs\": [{\"a\": 1}], \"z\": [{\"b\": 2}]}",
                    "a/1/");
    assert_refused("{\"format\": 2, \"runs\": [{\"a\": 1}]}", "in: its format is newer");
    assert_refused("{\"a\": 1}", "in: holds no table");
}

static void errors_name_the_line_or_the_row(void **state) {
    (void)state;
    assert_refused("[\n{\"a\": 1},\n{\"a\": }\n]", "in:3: not valid JSON at column 7");
    assert_refused("[{\"a\": 1, \"a\": 2}]", "duplicate");
    assert_refused("[{\"a\": 1}", "in:1: not valid JSON");
    assert_contains(number_error("[{\"a\": 1e999}]", "a").message, "in: row 1: a is ");
    assert_refused("[{\"a\": \"\\u0000\"}]", "in:1: not valid JSON");
    assert_contains(number_error("[{\"a\": \"1,5\"}]", "a").remedy, "give a plain number");
    assert_refused("[{\"a\": 1}, 2]", "in: row 2: is not an object");
    assert_contains(number_error("[{\"a\": 1}, {\"a\": [2]}]", "a").message, "in: row 2: a is ");
}

static void too_many_keys_are_refused(void **state) {
    (void)state;
    wt_text file = {0};
    for (int i = 0; i <= WT_MAX_COLUMNS; i++) {
        wt_text_printf(&file, "%c{\"c%d\": 1}", i ? ',' : '[', i);
    }
    wt_text_printf(&file, "]");
    assert_refused(file.data, "in: row 4097: a table may have at most");
    wt_text_free(&file);
}

static void values_pass_through_untouched(void **state) {
    (void)state;
    const char *rows[] = {"{\"a\": \"12\", \"b\": 12, \"c\": 0.1, \"d\": null, \"e\": false}",
                          "{\"shape\": [8, 512], \"inner\": {\"x\": 1.5, \"n\": 2}}",
                          "{\"started_ns\": 1798200725123456789}"};
    for (size_t i = 0; i < WT_COUNT(rows); i++) {
        char file[128];
        snprintf(file, sizeof file, "[%s]", rows[i]);
        assert_becomes_json(file, rows[i]);
    }
    assert_near(first_number("[{\"flops\": 123000000000000000000000}]", "flops"), 1.23e23, 0);
}

static void a_csv_column_is_numeric_only_if_all_of_it_is(void **state) {
    (void)state;
    assert_becomes_json("n,mixed,code,id\n1.5,1,007,12345678901234567890\nNA,x,8,1\n",
                        "{\"n\": 1.5, \"mixed\": \"1\", \"code\": \"007\", "
                        "\"id\": \"12345678901234567890\"},\n"
                        "    {\"n\": null, \"mixed\": \"x\", \"code\": \"8\", \"id\": \"1\"}");
}

static void invalid_utf8_is_replaced(void **state) {
    (void)state;
    assert_becomes_json("caf\xE9\n\xB5m²\n", "{\"caf\uFFFD\": \"\uFFFDm²\"}");
}

static void every_shape_of_pandas_gives_the_same_table(void **state) {
    (void)state;
    const char *files[] = {
        "{\"n\":{\"0\":\"a\",\"1\":\"b\"},\"x\":{\"0\":1.5,\"1\":null}}",
        "{\"0\":{\"n\":\"a\",\"x\":1.5},\"1\":{\"n\":\"b\",\"x\":null}}",
        "{\"columns\":[\"n\",\"x\"],\"index\":[0,1],\"data\":[[\"a\",1.5],[\"b\",null]]}",
        "{\"columns\":[\"n\",\"x\"],\"data\":[[\"a\",1.5],[\"b\",null]]}",
        "{\"n\":\"a\",\"x\":1.5}\n{\"n\":\"b\",\"x\":null}\n",
        "{\"n\": [\"a\", \"b\"], \"x\": [1.5, NaN]}",
    };
    for (size_t i = 0; i < WT_COUNT(files); i++) {
        assert_reads_as(files[i], "n|x/a|1.5/b|/");
    }
    assert_reads_as("{\"a\":1}\n", "a/1/");
    assert_reads_as("{\"a\":[{\"b\":1}]}\n{\"a\":2}", "a/[{\"b\":1}]/2/");
}

static void an_index_with_names_is_a_column(void **state) {
    (void)state;
    assert_reads_as("{\"time_s\":{\"p\":1,\"q\":2},\"n\":{\"q\":4,\"p\":3}}",
                    "column_1|time_s|n/p|1|3/q|2|4/");
    assert_reads_as("{\"p\":{\"time_s\":1},\"q\":{\"time_s\":2}}", "column_1|time_s/p|1/q|2/");
    assert_reads_as("{\"columns\":[\"x\"],\"index\":[\"p\"],\"data\":[[1]]}", "column_1|x/p|1/");
    assert_refused("{\"cpu\":{\"p\":1},\"gpu\":{\"p\":2}}", "whether its keys are rows or columns");
}

static void cells_out_of_line_are_refused(void **state) {
    (void)state;
    assert_refused("{\"a\":[1,2],\"b\":[1]}", "in: b has 1 cell, not 2");
    assert_refused("{\"columns\":[\"a\"],\"data\":[[1],[2,3]]}",
                   "in: row 2: this row has 2 cells, not 1");
    assert_refused("{\"columns\":[\"a\",\"a\"],\"data\":[]}", "two columns are called");
    assert_refused("{\"columns\":[[\"a\",\"b\"]],\"data\":[]}", "must be one name");
    assert_refused("[1.5, 2]", "in: row 1: is not an object");
    assert_refused("[[1,2]]", "in: row 1: is not an object");
}

static void joined_documents_are_one_table(void **state) {
    (void)state;
    assert_reads_as("{\"format\":1,\"runs\":[{\"a\":1}]}\n{\"format\":1,\"runs\":[{\"a\":2}]}",
                    "a/1/2/");
}

static void what_python_writes_for_no_number_is_no_number(void **state) {
    (void)state;
    assert_reads_as("[{\"a\":NaN,\"b\":\"\\\" NaN\",\"c\":-Infinity}]", "a|b|c/|\" NaN|-inf/");
    assert_contains(number_error("[{\"a\":Infinity}]", "a").message, "a is \"inf\"");
}

static void nesting_has_a_limit(void **state) {
    (void)state;
    char file[2100] = "[{\"a\":";
    memset(file + strlen(file), '[', 2047);
    assert_refused(file, "nested deeper than the limit of 2048");
}

static void a_document_of_too_many_values_is_refused_unparsed(void **state) {
    (void)state;
    wt_text file = {0};
    memset(wt_text_extend(&file, 500001), ',', 500001);
    wt_document document;
    wattle_error error;
    assert_false(wt_document_read(scratch_file("in", file.data), "a config", &document, &error));
    assert_contains(error.message, "in: is too large for a config");
    wt_document_free(&document);
    wt_text_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_may_differ_in_their_keys),
        cmocka_unit_test(a_document_gives_its_first_array_of_objects),
        cmocka_unit_test(errors_name_the_line_or_the_row),
        cmocka_unit_test(too_many_keys_are_refused),
        cmocka_unit_test(values_pass_through_untouched),
        cmocka_unit_test(a_csv_column_is_numeric_only_if_all_of_it_is),
        cmocka_unit_test(invalid_utf8_is_replaced),
        cmocka_unit_test(every_shape_of_pandas_gives_the_same_table),
        cmocka_unit_test(an_index_with_names_is_a_column),
        cmocka_unit_test(cells_out_of_line_are_refused),
        cmocka_unit_test(joined_documents_are_one_table),
        cmocka_unit_test(what_python_writes_for_no_number_is_no_number),
        cmocka_unit_test(nesting_has_a_limit),
        cmocka_unit_test(a_document_of_too_many_values_is_refused_unparsed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
