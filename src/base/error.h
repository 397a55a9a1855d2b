/* Filling in a wattle_error. */
#ifndef WT_BASE_ERROR_H
#define WT_BASE_ERROR_H

#include <stdbool.h>
#include <wattle/error.h>

#define WT_PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))

void wt_error_set(wattle_error *error, wattle_status status, const char *format, ...)
    WT_PRINTF(3, 4);
void wt_error_set_remedy(wattle_error *error, const char *format, ...) WT_PRINTF(2, 3);
void wt_error_set_place(wattle_error *error, const char *format, ...) WT_PRINTF(2, 3);

static inline bool wt_false(void) {
    return false;
}

/* Each of these is false, so that `return wt_bad_input(...)` reports and leaves in one line. They
 * are macros so that the compiler and the analyzer can see that. */
#define wt_fail(error, ...) (wt_error_set(error, WATTLE_FAILED, __VA_ARGS__), wt_false())
#define wt_bad_input(error, ...) (wt_error_set(error, WATTLE_BAD_INPUT, __VA_ARGS__), wt_false())
#define wt_no_memory(error) wt_fail(error, "out of memory")
/* Adds what to do about the error just set. */
#define wt_remedy(error, ...) (wt_error_set_remedy(error, __VA_ARGS__), wt_false())
/* Puts "PLACE: " before the message of the error just set. */
#define wt_at(error, ...) (wt_error_set_place(error, __VA_ARGS__), wt_false())

#endif
