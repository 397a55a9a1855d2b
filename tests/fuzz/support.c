#include "support.h"

#include "table/json.h"

#include <fcntl.h>
#include <ftw.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wattle/predict.h>

static wt_path folder;

void fuzz_fail(const char *file, int line, const char *what) {
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, what);
    abort();
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place) {
    (void)info;
    (void)kind;
    return place->level > 0 ? remove(path) : 0;
}

void fuzz_empty_folder(void) {
    REQUIRE(nftw(folder.text, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0);
}

static void remove_folder(void) {
    fuzz_empty_folder();
    rmdir(folder.text);
}

const char *fuzz_folder(void) {
    if (!folder.text[0]) {
        const char *parent = getenv("TMPDIR");
        folder = wt_path_in(parent ? parent : "/tmp", "wattle-fuzz-XXXXXX");
        REQUIRE(mkdtemp(folder.text) && atexit(remove_folder) == 0);
    }
    return folder.text;
}

wt_path fuzz_file(const char *name, const void *data, size_t size) {
    wt_path path = wt_path_in(fuzz_folder(), name);
    /* Not O_TRUNC, after which ext4 flushes the file as it is closed. */
    int file = open(path.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    REQUIRE(file >= 0 && write(file, data, size) == (ssize_t)size);
    REQUIRE(ftruncate(file, (off_t)size) == 0 && close(file) == 0);
    return path;
}

char *fuzz_string(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    REQUIRE(text);
    return text;
}

size_t fuzz_choice(const uint8_t *data, size_t size, size_t count) {
    size_t sum = 0;
    for (size_t i = 0; i < size; i++) {
        sum += data[i];
    }
    return sum % count;
}

bool fuzz_check(bool ok, const wattle_error *error) {
    if (!ok && (error->status != WATTLE_BAD_INPUT || !error->message[0])) {
        fprintf(stderr, "status %d: %s\n", (int)error->status, error->message);
        fuzz_fail(__FILE__, __LINE__, "a refusal is WATTLE_BAD_INPUT, with a message");
    }
    return ok;
}

static void check_output(const char *text, wattle_format format) {
    if (format == WATTLE_FORMAT_JSON) {
        json_t *parsed = wt_json_parse("the report", text, NULL);
        REQUIRE(parsed);
        json_decref(parsed);
    } else if (format == WATTLE_FORMAT_TEXT) {
        REQUIRE(!strchr(text, '\033'));
    }
}

void fuzz_finish(wattle_report *report, const wattle_error *error) {
    if (!fuzz_check(report != NULL, error)) {
        return;
    }
    for (wattle_format format = WATTLE_FORMAT_TEXT; format <= WATTLE_FORMAT_MARKDOWN; format++) {
        char *text = wattle_report_string(report, format, NULL);
        REQUIRE(text);
        check_output(text, format);
        wattle_string_free(text);
    }
    wattle_report_free(report);
}

void fuzz_predict(const char *csv, const char *column, const char *path) {
    wt_path file = fuzz_file("questions.csv", csv, strlen(csv));
    wattle_table *questions = wattle_table_read(file.text, WATTLE_DECIMAL_POINT, NULL);
    wattle_predictor *predictor = wattle_predictor_new();
    REQUIRE(questions && predictor);
    for (size_t row = 0; row < wattle_table_rows(questions); row++) {
        wattle_error error = {0};
        wattle_prediction p;
        REQUIRE(wattle_table_set_text(questions, row, column, path));
        if (fuzz_check(wattle_predictor_ask(predictor, questions, row, &p, &error), &error)) {
            REQUIRE(p.time_s > 0 && isfinite(p.time_s));
            REQUIRE(p.power_w > 0 && isfinite(p.power_w));
            REQUIRE(p.energy_low_j > 0 && p.energy_low_j <= p.energy_j);
            REQUIRE(p.energy_j <= p.energy_high_j && isfinite(p.energy_high_j));
        }
    }
    wattle_predictor_free(predictor);
    wattle_table_free(questions);
}
