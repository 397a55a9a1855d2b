#include "meter/warnings.h"

#include "base/array.h"

#include <stdlib.h>

void wt_warn(wt_warnings *warnings, wt_when when, const char *format, ...) {
    if (warnings->failed || !WT_RESERVE(warnings->items, warnings->capacity, warnings->count + 1)) {
        warnings->failed = true;
        return;
    }
    wt_warning *warning = &warnings->items[warnings->count++];
    warning->when = when;
    va_list args;
    va_start(args, format);
    wt_text_vprintf(&warning->message, format, args);
    va_end(args);
    warnings->failed = warning->message.failed;
}

void wt_advise(wt_warnings *warnings, const char *format, ...) {
    if (warnings->failed) {
        return;
    }
    wt_text *remedy = &warnings->items[warnings->count - 1].remedy;
    va_list args;
    va_start(args, format);
    wt_text_vprintf(remedy, format, args);
    va_end(args);
    warnings->failed = remedy->failed;
}

void wt_warnings_copy(wt_warnings *warnings, const wt_warnings *from, wt_when when) {
    for (size_t i = 0; i < from->count; i++) {
        const wt_warning *warning = &from->items[i];
        if (warning->when <= when) {
            wt_warn(warnings, warning->when, "%s", wt_text_string(&warning->message));
            wt_advise(warnings, "%s", wt_text_string(&warning->remedy));
        }
    }
    warnings->failed |= from->failed;
}

void wt_warnings_free(wt_warnings *warnings) {
    for (size_t i = 0; i < warnings->count; i++) {
        wt_text_free(&warnings->items[i].message);
        wt_text_free(&warnings->items[i].remedy);
    }
    free(warnings->items);
    *warnings = (wt_warnings){0};
}
