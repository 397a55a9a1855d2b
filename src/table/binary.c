#include "table/binary.h"

#include "base/array.h"

#include <string.h>

#define SAVE_AS_CSV "export the sheet as CSV: File > Save As, or soffice --convert-to csv FILE"
#define THROUGH_PANDAS(reader)                                                                     \
    "export it as CSV: in Python, pandas." reader "(FILE).to_csv(\"table.csv\", index=False)"
#define UNPACK(tool) "unpack it with " tool " -d; of compressed files, only gzip is read"

static const struct {
    const char *mark;
    const char *member; /* that an archive of this kind names early on, or NULL */
    const char *what, *remedy;
} kinds[] = {
    {"PK\3\4", "opendocument.spreadsheet", "a spreadsheet (.ods)", SAVE_AS_CSV},
    {"PK\3\4", "xl/", "an Excel spreadsheet (.xlsx)", SAVE_AS_CSV},
    {"PK\3\4", NULL, "a zip archive, or a spreadsheet (.xlsx)",
     "unzip it, or export the sheet as CSV"},
    {"\xD0\xCF\x11\xE0", NULL, "an Excel spreadsheet (.xls)", SAVE_AS_CSV},
    {"PAR1", NULL, "a Parquet file", THROUGH_PANDAS("read_parquet")},
    {"ARROW1", NULL, "an Arrow or Feather file", THROUGH_PANDAS("read_feather")},
    {"\x89HDF", NULL, "an HDF5 file", THROUGH_PANDAS("read_hdf")},
    {"\x80\4", NULL, "a Python pickle", THROUGH_PANDAS("read_pickle")},
    {"\x80\5", NULL, "a Python pickle", THROUGH_PANDAS("read_pickle")},
    {"X\n", NULL, "saved by R (.rds)", "export it as CSV: write.csv(readRDS(FILE), \"table.csv\")"},
    {"RDX3\n", NULL, "saved by R (.RData)", "load it in R, and export the table with write.csv"},
    {"SQLite format 3", NULL, "an SQLite database",
     "export it as CSV: sqlite3 -csv -header FILE 'select * from TABLE'"},
    {"\x28\xB5\x2F\xFD", NULL, "compressed with zstd", UNPACK("zstd")},
    {"\3757zXZ", NULL, "compressed with xz", UNPACK("xz")},
    {"BZh", "1AY&SY", "compressed with bzip2", UNPACK("bzip2")},
};

static bool is_plain_text(const char *start, size_t length) {
    for (size_t i = 0; i < length && i < 256; i++) {
        if ((unsigned char)start[i] < ' ' && !(start[i] && strchr("\t\r\n", start[i]))) {
            return false;
        }
    }
    return length == 0 || (unsigned char)start[0] < 0x80;
}

bool wt_check_not_binary(const char *start, size_t length, wattle_error *error) {
    if (length > 262 && memcmp(start + 257, "ustar", 5) == 0 && !is_plain_text(start, length)) {
        wt_error_set(error, WATTLE_BAD_INPUT, "is a tar archive, not text");
        return wt_remedy(error, "unpack it with tar -xf");
    }
    for (size_t i = 0; i < WT_COUNT(kinds); i++) {
        const char *mark = kinds[i].mark;
        const char *member = kinds[i].member;
        if (length >= strlen(mark) && memcmp(start, mark, strlen(mark)) == 0 &&
            (member ? memmem(start, length, member, strlen(member)) != NULL
                    : !is_plain_text(start, length))) { /* a column may be called PAR1 */
            wt_error_set(error, WATTLE_BAD_INPUT, "is %s, not text", kinds[i].what);
            return wt_remedy(error, "%s", kinds[i].remedy);
        }
    }
    return true;
}
