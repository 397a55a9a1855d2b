/* Files before they are parsed: encodings, gzip, standard input and what is no table at all. */
#include "tables.h"

#include "table/input.h"

#include <unistd.h>
#include <zlib.h>

static const char *bytes_file(const char *bytes, size_t length) {
    const char *path = scratch_file("in", "");
    FILE *file = fopen(path, "w");
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
    return path;
}

#define LITERAL_FILE(literal) bytes_file(literal, sizeof(literal) - 1)

static const char *gzip_file(const char *text, size_t repeats) {
    const char *path = scratch_file("in", "");
    gzFile file = gzopen(path, "w");
    for (size_t i = 0; i < repeats; i++) {
        assert_true(gzputs(file, text) > 0);
    }
    assert_int_equal(gzclose(file), Z_OK);
    return path;
}

static void byte_order_marks_are_understood(void **state) {
    (void)state;
    assert_reads_as("\uFEFF\"a\",b\n1,2\n", "a|b/1|2/");
    assert_reads_as("\uFEFF[{\"a\": 1}]", "a/1/");
    assert_cells(read_path(LITERAL_FILE("\xFF\xFEx\0\t\0\xB5\0\r\0\n\0y\0\t\0\xAC\x20"),
                           WATTLE_DECIMAL_DETECT),
                 "x|µ/y|€/");
    assert_cells(read_path(LITERAL_FILE("\xFE\xFF\0x\0\n\0y"), WATTLE_DECIMAL_DETECT), "x/y/");
    assert_cells(read_path(LITERAL_FILE("x\0y\0\n\0z\0"), WATTLE_DECIMAL_DETECT), "xy/z/");
    assert_cells(read_path(LITERAL_FILE("\xFF\xFE\0\0x\0\0\0"), WATTLE_DECIMAL_DETECT), "x/");
    assert_path_refused(LITERAL_FILE("\xFF\xFEx\0y"), "in: is damaged UTF-16");
}

static void what_excel_calls_csv_is_converted(void **state) {
    (void)state;
    assert_reads_as("n;E (\xB5J)\ncaf\xE9;1\240234,5\n", "n|E (µJ)/café|1234.5/");
    assert_reads_as("n\ncafé\n\xFF\n", "n/café/\xFF/");
}

static void gzip_is_known_by_its_content(void **state) {
    (void)state;
    assert_cells(read_path(gzip_file("a;b\n1;2\n", 1), WATTLE_DECIMAL_DETECT), "a|b/1|2/");
    assert_cells(read_path(gzip_file("[{\"a\": 1}]", 1), WATTLE_DECIMAL_DETECT), "a/1/");
    const char *path = gzip_file("a,b\n", 10000);
    assert_int_equal(truncate(path, 50), 0);
    assert_path_refused(path, "in: is a damaged or incomplete gzip file");
}

static void a_dash_is_standard_input(void **state) {
    (void)state;
    assert_non_null(freopen(scratch_file("in", "a,b\n1,2\n"), "r", stdin));
    wattle_table *table = read_path("-", WATTLE_DECIMAL_DETECT);
    assert_string_equal(wt_table_place(table, 0).text, "<stdin>:2");
    assert_cells(table, "a|b/1|2/");
    assert_path_refused("-", "<stdin>: is empty");
}

static void what_is_no_table_is_named(void **state) {
    (void)state;
    assert_path_refused("no/such/file", "no/such/file: No such file");
    assert_path_refused(".", ".: Is a directory");
    assert_refused("", "in: is empty");
    assert_refused("\uFEFF \r\n", "in: is empty");
    assert_refused(",,\n,,\n", "in: is empty");
    assert_path_refused(LITERAL_FILE("a\nb\0c"), "in: is not text: line 2");
    assert_path_refused(LITERAL_FILE("PK\3\4\24\0"), "is a zip archive");
    assert_path_refused(LITERAL_FILE("PK\3\4\24\0xl/workbook.xml"), "Excel spreadsheet (.xlsx)");
    assert_path_refused(LITERAL_FILE("PK\3\4\0vnd.oasis.opendocument.spreadsheet"), "(.ods)");
    assert_path_refused(LITERAL_FILE("\3757zXZ\0"), "compressed with xz");
    assert_path_refused(LITERAL_FILE("BZh91AY&SY"), "compressed with bzip2");
    assert_path_refused(LITERAL_FILE("PAR1\25\0"), "Parquet");
    assert_path_refused(LITERAL_FILE("\x80\5\x95"), "a Python pickle");
    assert_path_refused(LITERAL_FILE("X\n\0\0\0\3"), "saved by R");
    assert_path_refused(bytes_file((char[512]){'a', [257] = 'u', 's', 't', 'a', 'r'}, 512), "tar");
    assert_reads_as("X\n1\n", "X/1/");
    assert_reads_as("PAR1,PAR2\n1,2\n", "PAR1|PAR2/1|2/");
}

static void the_size_limit_counts_unzipped_bytes(void **state) {
    (void)state;
    wt_text text = {0};
    wattle_error error;
    assert_true(wt_input_read(gzip_file("1234567\n", WT_MIB / 8), 1, &text, &error));
    assert_int_equal(text.length, WT_MIB);
    wt_text_free(&text);
    assert_false(wt_input_read(gzip_file("1234567\n", WT_MIB / 8 + 1), 1, &text, &error));
    assert_contains(error.message, "in: is larger than the limit of 1 MiB");
    wt_text_free(&text);

    const char *sparse = scratch_file("in", "");
    assert_int_equal(truncate(sparse, (off_t)1025 * WT_MIB), 0);
    assert_path_refused(sparse, "limit of 1024 MiB");
}

static void endless_lines_and_bombs_are_refused_early(void **state) {
    (void)state;
    char block[4097] = "";
    memset(block, 'x', 4096);
    assert_path_refused(gzip_file(block, 4200), "in: line 1 is longer than the limit of 16 MiB");
    block[4095] = '\n';
    assert_path_refused(gzip_file(block, 17000), "in: unzips to over 100 times its size");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(byte_order_marks_are_understood),
        cmocka_unit_test(what_excel_calls_csv_is_converted),
        cmocka_unit_test(endless_lines_and_bombs_are_refused_early),
        cmocka_unit_test(gzip_is_known_by_its_content),
        cmocka_unit_test(a_dash_is_standard_input),
        cmocka_unit_test(what_is_no_table_is_named),
        cmocka_unit_test(the_size_limit_counts_unzipped_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
