/* Calendar dates as logs and spreadsheets write them, in digits or with the month's name. */
#ifndef WT_LOGS_DATE_H
#define WT_LOGS_DATE_H

#include "logs/cells.h"

#define WT_CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define WT_LETTERS "abcdefghijklmnopqrstuvwxyz" WT_CAPITALS

typedef struct {
    int year, month, day;
    bool may_swap;   /* the month and the day */
    bool lacks_year; /* as in date(1), which puts it last */
} wt_date;

/* Reads the date that starts `text`; returns what follows it, or NULL. `named` is set if its month
 * is a word. */
const char *wt_date_prefix(const char *text, wt_date *found, bool *named);
/* Seconds from the start of 1970 to that of the day; NAN for an impossible month or day. */
double wt_midnight_s(int year, int month, int day);

/* Reads up to `most` digits, and returns how many there were. */
static inline int wt_read_digits(const char **at, int most, int *value) {
    int count = 0;
    for (*value = 0; count < most && wt_is_digit(**at); count++) {
        *value = 10 * *value + (*(*at)++ - '0');
    }
    return count;
}

#endif
