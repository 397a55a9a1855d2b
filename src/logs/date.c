#include "logs/date.h"

#include "base/array.h"
#include "logs/stamp.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static inline bool is_date_mark(char c) {
    return c == '-' || c == '/' || c == '.';
}

static const char *past_word(const char *at) {
    while ((*at & 0x80) || (*at && strchr(WT_LETTERS, *at))) {
        at++;
    }
    return at + strspn(at, " ,-/.");
}

/* From 1, or 0 if there is none. date(1) and spreadsheets write the user's language: these are the
 * starts of the names in English, German, French, Spanish, Italian, Portuguese and Dutch. */
static int read_month(const char **at) {
    static const char *const months[][6] = {{"jan", "ene", "gen", "jän"},
                                            {"feb", "fév", "fev", "f\xE9v"},
                                            {"mar", "mär", "mrz", "mrt", "m\xE4r"},
                                            {"apr", "avr", "abr"},
                                            {"may", "mai", "mag", "mei"},
                                            {"jun", "juin", "giu"},
                                            {"jul", "juil", "lug"},
                                            {"aug", "ao", "ago"},
                                            {"sep", "set"},
                                            {"oct", "okt", "ott", "out"},
                                            {"nov"},
                                            {"dec", "dez", "déc", "dic", "d\xE9\x63"}};
    for (size_t month = 0; month < WT_COUNT(months); month++) {
        for (const char *const *name = months[month]; *name; name++) {
            if ((**at | 0x20) == **name && strncasecmp(*at, *name, strlen(*name)) == 0) {
                *at = past_word(*at);
                return (int)month + 1;
            }
        }
    }
    return 0;
}

/* "8. Mär" or "Mar 8". */
static bool read_day_and_month(const char **at, wt_date *found) {
    found->month = read_month(at);
    if (!wt_read_digits(at, 2, &found->day)) {
        return false;
    }
    *at += strspn(*at, " ,-/.");
    int month_after = read_month(at); /* then the word before was "mar." for Tuesday */
    found->month = month_after ? month_after : found->month;
    return found->month != 0;
}

static bool read_named_date(const char **at, wt_date *found) {
    const char *after_weekday = past_word(*at);
    if (!read_day_and_month(at, found) && (*at = after_weekday, !read_day_and_month(at, found))) {
        return false;
    }
    size_t length = strspn(*at, "0123456789");
    found->lacks_year = length != 4 && (length != 2 || (*at)[2] == ':');
    if (!found->lacks_year) {
        wt_read_digits(at, 4, &found->year);
        found->year += length == 2 ? 2000 : 0;
    }
    return true;
}

static bool read_numeric_date(const char **at, wt_date *found) {
    int first = 0;
    int count = wt_read_digits(at, 8, &first);
    if (count == 8) {
        *found = (wt_date){.year = first / 10000, .month = first / 100 % 100, .day = first % 100};
        return found->year >= 1990 && found->year < 2100;
    }
    char mark = **at;
    int last = 0;
    if (!count || !is_date_mark(mark)) {
        return false;
    }
    *at += mark == '.' && (*at)[1] == ' ' ? 2 : 1; /* "8. 3. 2024" */
    if (!wt_read_digits(at, 2, &found->month) || **at != mark) {
        return false;
    }
    *at += mark == '.' && (*at)[1] == ' ' ? 2 : 1;
    int last_count = wt_read_digits(at, count == 4 ? 2 : 4, &last);
    found->may_swap = count != 4;
    found->day = count == 4 ? last : first;
    found->year = count == 4 ? first : last + (last_count == 2 ? 2000 : 0);
    return count == 4 ? last_count > 0 : count <= 2 && (last_count == 2 || last_count == 4);
}

/* A year that starts in March ends with its leap day, and its months repeat every 153 days. */
double wt_midnight_s(int year, int month, int day) {
    if (month < 1 || month > 12 || day < 1 || day > 31) {
        return NAN;
    }
    year -= month < 3;
    int leap_days = year / 4 - year / 100 + year / 400;
    int since_march = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    return (365.0 * year + leap_days + since_march - 719468) * WT_DAY_S;
}

const char *wt_date_prefix(const char *text, wt_date *found, bool *named) {
    const char *at = text;
    if (read_numeric_date(&at, found)) {
        return at;
    }
    at = text;
    *found = (wt_date){.year = 2000};
    *named = read_named_date(&at, found);
    return *named ? at : NULL;
}
