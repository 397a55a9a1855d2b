#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void wt_error_set(wattle_error *error, wattle_status status, const char *format, ...) {
    if (!error) {
        return;
    }
    va_list args;
    va_start(args, format);
    vsnprintf(error->message, sizeof error->message, format, args);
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
    vsnprintf(error->remedy, sizeof error->remedy, format, args);
    va_end(args);
}

void wt_error_set_place(wattle_error *error, const char *format, ...) {
    if (!error) {
        return;
    }
    char place[sizeof error->message / 2];
    va_list args;
    va_start(args, format);
    vsnprintf(place, sizeof place, format, args);
    va_end(args);

    char joined[2 * sizeof error->message] = "";
    snprintf(joined, sizeof joined, "%s: %s", place, error->message);
    memcpy(error->message, joined, sizeof error->message - 1);
    error->message[sizeof error->message - 1] = '\0';
}
