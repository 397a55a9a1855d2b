/* cmocka, and what several unit tests need. */
#ifndef WT_TESTS_SUPPORT_H
#define WT_TESTS_SUPPORT_H

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* `tolerance` is relative to `expected`. */
#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

void check_near(double actual, double expected, double tolerance, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/* Writes a file in a folder that is removed at exit. The path is valid until the next call. */
const char *scratch_file(const char *name, const char *contents);

/* Uniform in [0, 1), from a seed that the test keeps. */
double next_random(uint64_t *state);

#endif
