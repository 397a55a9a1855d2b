/* What the fuzzers share. A broken promise aborts, so that libFuzzer keeps the input. */
#ifndef WT_FUZZ_SUPPORT_H
#define WT_FUZZ_SUPPORT_H

#include "meter/sysfs.h"

#include <stdint.h>
#include <wattle/report.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
_Noreturn void fuzz_fail(const char *file, int line, const char *what);

/* A folder of this process's own, which is removed when it ends. */
const char *fuzz_folder(void);
void fuzz_empty_folder(void);
/* Writes the file of that name in it. */
wt_path fuzz_file(const char *name, const void *data, size_t size);
/* The input as a string, for the caller to free. */
char *fuzz_string(const uint8_t *data, size_t size);
/* A number below `count` that follows from the input, to pick an option by. It leaves each input a
 * plain file, which the command can be run on. */
size_t fuzz_choice(const uint8_t *data, size_t size, size_t count);

/* Returns `ok`. A refusal must blame the input, and say why. */
bool fuzz_check(bool ok, const wattle_error *error);
/* Writes the report in every format, and frees it. NULL must come with a refusal. */
void fuzz_finish(wattle_report *report, const wattle_error *error);
/* Predicts each row of that CSV, with `column` set to `path`. An answer must be positive and
 * finite, and lie in its interval. */
void fuzz_predict(const char *csv, const char *column, const char *path);

#endif
