#include "base/error.h"

#include "base/number.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

WT_PRINTF(3, 0) static void print(char *text, size_t size, const char *format, va_list args) {
    locale_t previous = wt_enter_c_locale();
    vsnprintf(text, size, format, args);
    wt_leave_c_locale(previous);
}

void wt_error_set(wattle_error *error, wattle_status status, const char *format, ...) {
    if (!error) {
        return;
    }
    va_list args;
    va_start(args, format);
    print(error->message, sizeof error->message, format, args);
    va_end(args);
    error->status = status;
    error->remedy[0] = '\0';
}

void wt_error_set_remedy(wattle_error *error, const char *format, ...) {
    if (!error) {
        return;
    }
    va_list args;
    va_start(args, format);
    print(error->remedy, sizeof error->remedy, format, args);
    va_end(args);
}

void wt_error_set_place(wattle_error *error, const char *format, ...) {
    if (!error) {
        return;
    }
    char place[sizeof error->message / 2];
    va_list args;
    va_start(args, format);
    print(place, sizeof place, format, args);
    va_end(args);

    char joined[2 * sizeof error->message] = "";
    snprintf(joined, sizeof joined, "%s: %s", place, error->message);
    memcpy(error->message, joined, sizeof error->message - 1);
    error->message[sizeof error->message - 1] = '\0';
}
