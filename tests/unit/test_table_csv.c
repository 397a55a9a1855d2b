/* CSV as people save it: separators, quotes, titles and decimal marks. */
#include "tables.h"

#include "table/column.h"

static void separators_and_line_ends_are_found(void **state) {
    (void)state;
    const char *files[] = {"a,b,c\n1,,x\n",        "a;b;c\r\n1;;x\r\n", "a\tb\tc\n1\t\tx",
                           "a|b|c\r1||x\r",        "a, b ,c\n 1, , x",  "sep=;\na;b;c\n1;;x\n",
                           "a,b,c,,\n1,\"\",x,,\n"};
    for (size_t i = 0; i < WT_COUNT(files); i++) {
        assert_reads_as(files[i], "a|b|c/1||x/");
    }
}

static void commas_in_headers_and_numbers_do_not_hide_the_separator(void **state) {
    (void)state;
    assert_reads_as("Energy, J;Time, s\n1,5;2,5\n", "Energy, J|Time, s/1.5|2.5/");
    assert_reads_as("Energy, J\tTime, s\n1,5\t2,5\n", "Energy, J|Time, s/1.5|2.5/");
}

static void other_separators_within_cells_are_text(void **state) {
    (void)state;
    assert_reads_as("n,steps\n1,a;b;c\n2,d;e;f\n", "n|steps/1|a;b;c/2|d;e;f/");
    assert_reads_as("n,\"x;y;z\"\n1,\"a;b;c\"\n", "n|x;y;z/1|a;b;c/");
    assert_reads_as("n,x,a;b\np,1,c;d\n", "n|x|a;b/p|1|c;d/");
    assert_reads_as("A 5\" disk\na;b\n1;2\n", "a|b/1|2/");
}

static void quotes_hold_anything(void **state) {
    (void)state;
    assert_reads_as("a,b\n\"x,\"\"y\"\"\",\" two\r\nlines \"\n", "a|b/x,\"y\"| two\r\nlines /");
    assert_reads_as("a,b\n5\" disk,1\n", "a|b/5\" disk|1/");
}

static void titles_and_blank_rows_are_passed_over(void **state) {
    (void)state;
    assert_reads_as("My results\na, b, c\nx, 1, 2\ny, 3, 4\n", "a|b|c/x|1|2/y|3|4/");
    const char *files[] = {"Results\n\na,b,c\n1,2,3\n",
                           "Results,,\n,,\na,b,c\n,,\n1,2,3\n\n \n",
                           "Results, May\na,b,c\n1,2,3\n",
                           "[draft] results\na;b;c\n1;2;3\n",
                           "# made by hand, in May, twice\na,b,c\n1,2,3\n",
                           "Results\nLab 3\nMay\nDraft\na,b,c\n1,2,3\n"};
    for (size_t i = 0; i < WT_COUNT(files); i++) {
        assert_reads_as(files[i], "a|b|c/1|2|3/");
    }
    assert_reads_as("Sweep\ngpu,900,1200\na10,1,2\n", "gpu|900|1200/a10|1|2/");
    assert_reads_as("a,b\n", "a|b/");
}

static void a_header_is_not_mistaken_for_a_title(void **state) {
    (void)state;
    assert_refused("time_s,energy_j\n1,5,2,25\n3,5,4,75\n",
                   "in:2: this row has 4 cells, but the header on line 1 has 2");
    assert_refused("energy_j\n1,5\n2,5\n3,5\n", "in:2: this row has 2 cells");
}

static void unnamed_columns_are_named_by_position(void **state) {
    (void)state;
    assert_reads_as(",a,b\n4,x,1\n7,y,2\n", "column_1|a|b/4|x|1/7|y|2/");
    assert_reads_as("#,a\nx,y\n", "#|a/x|y/");
    assert_reads_as("a,b,\n1,2,note\n", "a|b|column_3/1|2|note/");
}

static void errors_name_the_line_that_an_editor_shows(void **state) {
    (void)state;
    assert_refused("Title\r\n\r\na,b\r\n1,2\r\n\"x\r\ny\",2\r\n1,2,3\r\n",
                   "in:7: this row has 3 cells, but the header on line 3 has 2");
    assert_refused("a,b\n1,2\n3,\"open\n5,6\n", "in:3: a quoted cell is never closed");
    assert_refused("\na,b,a\n1,2,3\n", "in:2: two columns are called \"a\"");
    assert_contains(number_error("n,x\n\"a\nb\",1\n\nc,oops\n", "x").message,
                    "in:5: x is \"oops\", which is not a number");
}

static void decimal_commas_and_thousands_are_settled(void **state) {
    (void)state;
    assert_reads_as("a;b\n1,5;1.234,5\n-2,25;7\n", "a|b/1.5|1234.5/-2.25|7/");
    assert_reads_as("a,b\n\"12,34,567.5\",\"8,64,128\"\n", "a|b/1234567.5|8,64,128/");
    assert_reads_as("a,b\n\"1,234.5\",\"1,234,567\"\n", "a|b/1234.5|1234567/");
    assert_reads_as("a;b;c\n1 234,5;1\u202F234,5;1,5e-3\n", "a|b|c/1234.5|1234.5|1.5e-3/");
    assert_reads_as("a;b\n1'234.5;x\n", "a|b/1234.5|x/");
    assert_reads_as("a,b\n\"1,5\",x\n", "a|b/1.5|x/");
    assert_near(first_number("n;time\nx;1,5 ms\n", "time_s"), 0.0015, 0);
}

static void one_clear_column_settles_the_others(void **state) {
    (void)state;
    assert_reads_as("a;b;c\n0,5;1,234;1.234\n", "a|b|c/0.5|1.234|1234/");
    assert_reads_as("a,b\n0.5,\"1,234\"\n", "a|b/0.5|1234/");
}

static void text_is_not_taken_for_numbers(void **state) {
    (void)state;
    assert_reads_as("gpus,x\n\"0,1\",0.5\n", "gpus|x/0,1|0.5/");
    assert_reads_as("day;cuda;x\n25.12.2026;12.4.1;1,5\n", "day|cuda|x/25.12.2026|12.4.1|1.5/");
    assert_contains(number_error("n;x\na;1,5\nb;oops\nc;2,5\n", "x").message, "in:3: ");
}

static void a_doubtful_number_is_refused_until_the_user_says(void **state) {
    (void)state;
    const char *file = "n;x\na;1,234\n";
    wattle_error error = number_error(file, "x");
    assert_contains(error.message, "in:2: x is \"1,234\"");
    assert_contains(error.remedy, "--decimal comma");
    assert_cells(read_path(scratch_file("in", file), WATTLE_DECIMAL_COMMA), "n|x/a|1.234/");
    assert_cells(read_path(scratch_file("in", file), WATTLE_DECIMAL_POINT), "n|x/a|1234/");
    assert_contains(number_error("n;x\na;1.5\nb;1,5\n", "x").message, "in:3: ");
}

/* "0,1" may be a number or a list of GPUs, and the difference is a factor of 1000. */
static void a_quoted_comma_does_not_turn_a_point_into_thousands(void **state) {
    (void)state;
    const char *file = "gpus,time_s\n\"0,1\",1.234\n";
    wattle_error error = number_error(file, "time_s");
    assert_contains(error.message, "in:2: time_s is \"1.234\"");
    assert_contains(error.remedy, "--decimal point");
    assert_cells(read_path(scratch_file("in", file), WATTLE_DECIMAL_POINT),
                 "gpus|time_s/0,1|1.234/");
    assert_cells(read_path(scratch_file("in", file), WATTLE_DECIMAL_COMMA),
                 "gpus|time_s/0.1|1234/");
}

static void formulas_are_guarded_and_come_back_bare(void **state) {
    (void)state;
    const char *cells[] = {"=1+1", "-O2", "+x", "@a,b", "'=x", "-5", "'tis"};
    wattle_table *table = wattle_table_new();
    for (size_t i = 0; i < WT_COUNT(cells); i++) {
        wattle_table_set_text(table, i, "=name", cells[i]);
    }
    capture csv;
    wt_csv_write(table, start_capture(&csv));
    wattle_table_free(table);
    assert_string_equal(captured(&csv), "'=name\n'=1+1\n'-O2\n'+x\n\"'@a,b\"\n''=x\n-5\n'tis\n");
    assert_reads_as(csv.text, "=name/=1+1/-O2/+x/@a,b/'=x/-5/'tis/");
}

static void too_many_columns_or_cells_are_refused(void **state) {
    (void)state;
    wt_text file = {0};
    for (int i = 0; i < WT_MAX_COLUMNS; i++) {
        wt_text_printf(&file, "c%d,", i);
    }
    wattle_table *table = read_text(file.data);
    assert_int_equal(wattle_table_columns(table), WT_MAX_COLUMNS);
    wattle_table_free(table);
    size_t header_length = file.length;
    wt_text_printf(&file, "one_more\n");
    assert_refused(file.data, "in:1: a table may have at most 4096 columns");

    file.length = header_length;
    for (int i = 0; i <= WT_MAX_CELLS / WT_MAX_COLUMNS; i++) {
        wt_text_printf(&file, "\n1");
    }
    assert_refused(file.data, "in:32770: a table may have at most");
    wt_text_free(&file);
}

static void digits_before_an_exponent_are_never_grouped(void **state) {
    (void)state;
    assert_reads_as("n;x\na;1,234E+03\n", "n|x/a|1.234E+03/");
    assert_near(first_number("x;y\n1.234E+03;0,5\n", "x"), 1234, 0);
}

static void typeset_numbers_are_numbers(void **state) {
    (void)state;
    assert_reads_as("a;b;c\n\u22121,5;1,2E\u221203;\" 2,5 \"\n", "a|b|c/-1.5|1.2E-03|2.5/");
    assert_reads_as("a;b\n1\u2009234,5;12,5\u00A0%\n", "a|b/1234.5|12.5 %/");
    assert_reads_as("a,b\n\"1,23,456.5\",x\n", "a|b/123456.5|x/");
    assert_reads_as("a,b\n\"1,23,45\",0.5\n", "a|b/1,23,45|0.5/");
}

static void a_point_among_semicolons_may_mark_thousands(void **state) {
    (void)state;
    assert_contains(number_error("n;x\na;987\nb;1.234\n", "x").message, "in:3: x is \"1.234\"");
    wattle_table *table = read_text("n;x\na;1.234\nb;2.500\n");
    assert_int_equal(table->guess_line, 2);
    assert_cells(table, "n|x/a|1.234/b|2.500/");
    table = read_text("n;x;y\na;1.234;0.5\nb;987;1\n");
    assert_int_equal(table->guess_line, 0);
    assert_cells(table, "n|x|y/a|1.234|0.5/b|987|1/");
}

static void one_column_may_have_bare_decimal_commas(void **state) {
    (void)state;
    const char *path = scratch_file("in", "x\n1,5\n2\n3,5\n");
    wattle_error error;
    assert_null(wattle_table_read(path, WATTLE_DECIMAL_DETECT, &error));
    assert_contains(error.remedy, "--decimal comma");
    assert_cells(read_path(path, WATTLE_DECIMAL_COMMA), "x/1.5/2/3.5/");
    assert_reads_as("\"sep=;\"\nx\n1,5\n", "x/1.5/");
    assert_reads_as("sep=:\na:b\n1:2\n", "a|b/1|2/");
}

static void spaces_separate_cells_only_if_they_cut_every_row_alike(void **state) {
    (void)state;
    assert_reads_as("n x y\na 1.5 2\nb  3\n", "n|x|y/a|1.5|2/b||3/");
    assert_reads_as("n x\n1 a 1.5\n2 b NA\n", "n|x/a|1.5/b|NA/");
    assert_reads_as("\"n\" \"x\"\n\"p\" \"a\" 1\n\"q\" \"b\" 2\n", "column_1|n|x/p|a|1/q|b|2/");
    assert_reads_as("Power draw\n250 W\n240 W\n", "Power draw/250 W/240 W/");
    assert_reads_as("Model name\nllama 3 8b\ngpt 2\n", "Model name/llama 3 8b/gpt 2/");
}

static void headers_give_their_unit_in_many_ways(void **state) {
    (void)state;
    const char *files[] = {"n;Energy, kJ\na;2\n",       "n;Energy in kJ\na;2\n",
                           "n;energy / kJ\na;2\n",      "n;Energy\u00A0(kJ)\na;2\n",
                           "n;\"Energy\n(kJ)\"\na;2\n", "n;Energy (Joule)\na;2000\n"};
    for (size_t i = 0; i < WT_COUNT(files); i++) {
        assert_near(first_number(files[i], "energy_j"), 2000, 0);
    }
    assert_near(first_number("n,Elapsed in ms\na,250\n", "time_s"), 0.25, 0);
    assert_near(first_number("n,Energy (mWh)\na,10\n", "energy_j"), 36, 0);
    assert_near(first_number("n,Energy (MWh)\na,1\n", "energy_j"), 3.6e9, 0);
    assert_true(wt_header_scale("tokens / s", NULL) == 0 && wt_header_scale("energy/s", NULL) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(separators_and_line_ends_are_found),
        cmocka_unit_test(commas_in_headers_and_numbers_do_not_hide_the_separator),
        cmocka_unit_test(other_separators_within_cells_are_text),
        cmocka_unit_test(quotes_hold_anything),
        cmocka_unit_test(titles_and_blank_rows_are_passed_over),
        cmocka_unit_test(a_header_is_not_mistaken_for_a_title),
        cmocka_unit_test(unnamed_columns_are_named_by_position),
        cmocka_unit_test(errors_name_the_line_that_an_editor_shows),
        cmocka_unit_test(decimal_commas_and_thousands_are_settled),
        cmocka_unit_test(one_clear_column_settles_the_others),
        cmocka_unit_test(text_is_not_taken_for_numbers),
        cmocka_unit_test(a_doubtful_number_is_refused_until_the_user_says),
        cmocka_unit_test(a_quoted_comma_does_not_turn_a_point_into_thousands),
        cmocka_unit_test(formulas_are_guarded_and_come_back_bare),
        cmocka_unit_test(too_many_columns_or_cells_are_refused),
        cmocka_unit_test(digits_before_an_exponent_are_never_grouped),
        cmocka_unit_test(typeset_numbers_are_numbers),
        cmocka_unit_test(a_point_among_semicolons_may_mark_thousands),
        cmocka_unit_test(one_column_may_have_bare_decimal_commas),
        cmocka_unit_test(spaces_separate_cells_only_if_they_cut_every_row_alike),
        cmocka_unit_test(headers_give_their_unit_in_many_ways),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
