/* What people and their tools add to a CSV file, or leave out of it. */
#include "tables.h"

static void an_index_that_counts_the_rows_is_dropped(void **state) {
    (void)state;
    const char *files[] = {",n,x\n0,a,1.5\n1,b,2\n",                             /* pandas */
                           "Unnamed: 0,n,x\n0,a,1.5\n1,b,2\n",                   /* and again */
                           "\"\",\"n\",\"x\"\n\"1\",\"a\",1.5\n\"2\",\"b\",2\n", /* R's write.csv */
                           "\"\";\"n\";\"x\"\n\"1\";\"a\";1,5\n\"2\";\"b\";2\n", /* write.csv2 */
                           "\"n\" \"x\"\n\"1\" \"a\" 1.5\n\"2\" \"b\" 2\n",      /* write.table */
                           "\"n\" \"x\"\n\"1\" \"a\" 1,5\n\"2\" \"b\" 2\n",      /* with dec="," */
                           "\"n\",\"x\"\n\"1\",\"a\",1.5\n\"2\",\"b\",2\n",      /* with sep="," */
                           ",Unnamed: 0,n,x\n0,0,a,1.5\n1,1,b,2\n",              /* pandas, twice */
                           "n\tx\n1\ta\t1.5\n2\tb\t2\n"}; /* with quote=FALSE */
    for (size_t i = 0; i < WT_COUNT(files); i++) {
        assert_reads_as(files[i], "n|x/a|1.5/b|2/");
    }
}

static void an_index_that_says_more_is_kept(void **state) {
    (void)state;
    assert_reads_as(",x\nsort,1\ngrep,2\n", "column_1|x/sort|1/grep|2/");
    assert_reads_as("\"x\" \"y\"\n\"7\" 1 2\n\"3\" 3 4\n", "column_1|x|y/7|1|2/3|3|4/");
    assert_reads_as("run,x\n0,1\n1,2\n", "run|x/0|1/1|2/");
    assert_refused("\"n\",\"x\"\n\"a\",1,5\n\"b\",2,5\n", "in:2: this row has 3 cells");
}

static void a_row_of_units_joins_the_header(void **state) {
    (void)state;
    assert_reads_as("n;time;energy_j;rate\n;[ms];J;1/s\na;1,5;2;3\n",
                    "n|time (ms)|energy_j|rate/a|1.5|2|3/");
    assert_near(first_number("n,Energy\n-,kJ\na,2\n", "energy_j"), 2000, 0);
    assert_contains(number_error("n,time\n,s\na,1\nb,oops\n", "time_s").message, "in:4: ");
    assert_refused("n,time_s\n,ms\na,1\n", "in:2: the unit under time_s is ms");
    assert_reads_as("tool,time\nv,s\nw,1\n", "tool|time/v|s/w|1/");
}

static void rows_of_totals_are_dropped_if_they_add_up(void **state) {
    (void)state;
    assert_reads_as("n,x,y\na,1,5\nb,2,7\nTotal,3,12\n", "n|x|y/a|1|5/b|2|7/");
    assert_reads_as("n;x\na;1,5\nb;2\nSum;3,5\nAverage;1,75\n", "n|x/a|1.5/b|2/");
    assert_reads_as("n,x\na,1\nb,2\nsum,9\n", "n|x/a|1/b|2/sum|9/");
    assert_reads_as("n,x\na,1\nb,2\nc,3\n", "n|x/a|1/b|2/c|3/");
}

static void joined_files_comments_and_fences_leave_no_rows(void **state) {
    (void)state;
    assert_reads_as("n,x\na,1\nn,x\nb,2\n", "n|x/a|1/b|2/");
    assert_reads_as("\uFEFFn,x\na,1\n\uFEFFn,x\nb,2\n", "n|x/a|1/b|2/");
    assert_reads_as("```csv\nn,x\na,1\n# rerun\n#2,2\n```\n", "n|x/a|1/#2|2/");
}

static void a_missing_header_is_named(void **state) {
    (void)state;
    const char *files[] = {"p1,cpu,12.5\np1,gpu,8\n", "900;210,5\n1200;260\n", "3.5\n3.6\n"};
    for (size_t i = 0; i < WT_COUNT(files); i++) {
        assert_contains(number_error(files[i], "x").message, "in: has no header");
    }
    assert_reads_as("a,5 J,5 J\nb,6 J,7 J\n", "column_1|column_2|column_3/a|5 J|5 J/b|6 J|7 J/");
    assert_reads_as("run,1\nrun,1\n", "run|1/run|1/");
    assert_near(first_number("Problem,1.0,2.0\nsort,5,6\n", "2.0"), 6, 0);
    assert_near(first_number(",1.0,2.0\nsort,5,6\n", "2.0"), 6, 0);
    assert_near(first_number("who,2024,energy_j\nme,5,6\n", "energy_j"), 6, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_index_that_counts_the_rows_is_dropped),
        cmocka_unit_test(an_index_that_says_more_is_kept),
        cmocka_unit_test(a_row_of_units_joins_the_header),
        cmocka_unit_test(rows_of_totals_are_dropped_if_they_add_up),
        cmocka_unit_test(joined_files_comments_and_fences_leave_no_rows),
        cmocka_unit_test(a_missing_header_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
