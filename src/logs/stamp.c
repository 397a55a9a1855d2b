#include "logs/stamp.h"

#include "base/array.h"
#include "logs/cells.h"

#include <math.h>
#include <string.h>
#include <strings.h>

typedef struct {
    int year, month, day;
    bool may_swap;   /* the month and the day */
    bool lacks_year; /* as in date(1), which puts it last */
} date;

static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/* Reads up to `most` digits, and returns how many there were. */
static inline int digits(const char **at, int most, int *value) {
    int count = 0;
    for (*value = 0; count < most && wt_is_digit(**at); count++) {
        *value = 10 * *value + (*(*at)++ - '0');
    }
    return count;
}

static inline bool is_date_mark(char c) {
    return c == '-' || c == '/' || c == '.';
}

static const char *past_word(const char *at) {
    while ((*at & 0x80) || (*at && strchr(LETTERS, *at))) {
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
static bool read_day_and_month(const char **at, date *found) {
    found->month = read_month(at);
    if (!digits(at, 2, &found->day)) {
        return false;
    }
    *at += strspn(*at, " ,-/.");
    int month_after = read_month(at); /* then the word before was "mar." for Tuesday */
    found->month = month_after ? month_after : found->month;
    return found->month != 0;
}

static bool read_named_date(const char **at, date *found) {
    const char *after_weekday = past_word(*at);
    if (!read_day_and_month(at, found) && (*at = after_weekday, !read_day_and_month(at, found))) {
        return false;
    }
    size_t length = strspn(*at, "0123456789");
    found->lacks_year = length != 4 && (length != 2 || (*at)[2] == ':');
    if (!found->lacks_year) {
        digits(at, 4, &found->year);
        found->year += length == 2 ? 2000 : 0;
    }
    return true;
}

static bool read_numeric_date(const char **at, date *found) {
    int first = 0;
    int count = digits(at, 8, &first);
    if (count == 8) {
        *found = (date){.year = first / 10000, .month = first / 100 % 100, .day = first % 100};
        return found->year >= 1990 && found->year < 2100;
    }
    char mark = **at;
    int last = 0;
    if (!count || !is_date_mark(mark)) {
        return false;
    }
    *at += mark == '.' && (*at)[1] == ' ' ? 2 : 1; /* "8. 3. 2024" */
    if (!digits(at, 2, &found->month) || **at != mark) {
        return false;
    }
    *at += mark == '.' && (*at)[1] == ' ' ? 2 : 1;
    int last_count = digits(at, count == 4 ? 2 : 4, &last);
    found->may_swap = count != 4;
    found->day = count == 4 ? last : first;
    found->year = count == 4 ? first : last + (last_count == 2 ? 2000 : 0);
    return count == 4 ? last_count > 0 : count <= 2 && (last_count == 2 || last_count == 4);
}

/* A year that starts in March ends with its leap day, and its months repeat every 153 days. */
static double midnight_s(int year, int month, int day) {
    if (month < 1 || month > 12 || day < 1 || day > 31) {
        return NAN;
    }
    year -= month < 3;
    int leap_days = year / 4 - year / 100 + year / 400;
    int since_march = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    return (365.0 * year + leap_days + since_march - 719468) * WT_DAY_S;
}

static double read_fraction(const char **at) {
    static const double tenths[] = {0, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9};
    int value = 0;
    if ((**at != '.' && **at != ',' && **at != ':') || !wt_is_digit((*at)[1])) {
        return 0;
    }
    ++*at;
    int count = digits(at, 9, &value);
    return value * tenths[count];
}

static bool read_time(const char **at, wt_stamp *stamp, double *time_s) {
    bool dated = stamp->has_date;
    int hours = 0;
    int minutes = 0;
    int seconds = 0;
    int count = digits(at, dated ? 6 : 4, &hours);
    if (count == 6) {
        int whole = hours / 10000 * 3600 + hours / 100 % 100 * 60 + hours % 100;
        *time_s = whole + read_fraction(at);
        return true;
    }
    char mark = **at;
    if (!count || (mark != ':' && !(dated && (mark == '-' || mark == '.')))) {
        return false;
    }
    ++*at;
    if (digits(at, 2, &minutes) != 2) {
        return false;
    }
    stamp->is_stopwatch = !dated && (**at == '.' || **at == ',') && wt_is_digit((*at)[1]);
    stamp->is_rounded = !stamp->is_stopwatch && **at != mark;
    if (stamp->is_stopwatch) {
        *time_s = hours * 60 + minutes + read_fraction(at);
        return true;
    }
    if (**at == mark && (++*at, digits(at, 2, &seconds) != 2)) {
        return false;
    }
    *time_s = hours * 3600.0 + minutes * 60 + seconds + read_fraction(at);
    return minutes < 60 && seconds <= 60 && (hours <= 24 || !dated);
}

static const char *past_space(const char *at) {
    return at + (strncmp(at, "\u202F", 3) == 0   ? 3
                 : strncmp(at, "\u00A0", 2) == 0 ? 2
                                                 : *at == ' ');
}

/* "PM", "p.m." or "p. m.". */
static void read_half_day(const char **at, wt_stamp *stamp, double *time_s) {
    const char *word = past_space(*at);
    bool pm = (*word | 0x20) == 'p';
    if (!pm && (*word | 0x20) != 'a') {
        return;
    }
    bool has_points = word[1] == '.';
    const char *m = has_points ? past_space(word + 2) : word + 1;
    if ((*m | 0x20) == 'm' && strspn(m, LETTERS) == 1) {
        *time_s = fmod(*time_s, WT_DAY_S / 2.0) + (pm ? WT_DAY_S / 2.0 : 0);
        stamp->is_american = !has_points;
        *at = m + 1 + (has_points && m[1] == '.');
    }
}

static void read_zone(const char **at, bool may_be_named, wt_stamp *stamp) {
    const char *zone = *at + (**at == ' ');
    int hours = 0;
    int minutes = 0;
    if (**at == 'Z' || strncmp(zone, "UTC", 3) == 0 || strncmp(zone, "GMT", 3) == 0) {
        stamp->zone_s = 0;
        *at = zone += **at == 'Z' ? 1 : 3;
    } else if (may_be_named && strspn(zone, LETTERS + 26) >= 3) {
        *at = zone + strspn(zone, LETTERS + 26);
        return;
    }
    const char *offset = zone + 1;
    if ((*zone == '+' || *zone == '-') && digits(&offset, 2, &hours) == 2) {
        offset += *offset == ':';
        digits(&offset, 2, &minutes);
        stamp->zone_s = (*zone == '-' ? -60 : 60) * (60.0 * hours + minutes);
        *at = offset;
    }
}

static const char *read_date(const char *text, date *found, bool *named) {
    const char *at = text;
    if (read_numeric_date(&at, found)) {
        return at;
    }
    at = text;
    *found = (date){.year = 2000};
    *named = read_named_date(&at, found);
    return *named ? at : NULL;
}

const char *wt_stamp_prefix(const char *text, wt_stamp *stamp) {
    date day = {0};
    bool named = false;
    const char *after_date = read_date(text, &day, &named);
    *stamp = (wt_stamp){.zone_s = NAN, .has_date = after_date != NULL};
    const char *at = after_date ? after_date : text;
    at += after_date ? strspn(at, " T,_-") + (strncmp(at, ". ", 2) == 0 ? 2 : 0) : 0;
    double time_s = 0;
    if (!read_time(&at, stamp, &time_s)) {
        /* A date alone is its midnight; but eight digits alone are a number. */
        bool is_date = after_date && !day.lacks_year && strspn(text, "0123456789") < 8;
        at = is_date ? after_date : NULL;
        time_s = 0;
        stamp->is_rounded = true;
    } else if (*at) {
        read_half_day(&at, stamp, &time_s);
        read_zone(&at, named, stamp);
        if (day.lacks_year && *at == ' ' && strspn(at + 1, "0123456789") == 4) {
            at++;
            digits(&at, 4, &day.year);
        }
    }
    stamp->day_first_s = time_s + (after_date ? midnight_s(day.year, day.month, day.day) : 0);
    stamp->month_first_s =
        day.may_swap ? time_s + midnight_s(day.year, day.day, day.month) : stamp->day_first_s;
    return isnan(stamp->day_first_s) && isnan(stamp->month_first_s) ? NULL : at;
}

bool wt_stamp_from_epoch(double number, wt_stamp *stamp) {
    while (number >= 1e11 && number < 1e20) {
        number /= 1000;
    }
    *stamp = (wt_stamp){.day_first_s = number, .month_first_s = number, .has_date = true};
    return number >= 1e9 && number < 4e9;
}

const char *wt_stamp_leading(const char *line, wt_stamp *stamp) {
    line += strspn(line, " \t[");
    const char *rest = wt_stamp_prefix(line, stamp);
    double number = 0;
    if (!rest && strspn(line, "0123456789") >= 10) {
        rest = wt_number_prefix(line, &number);
        rest = rest && wt_stamp_from_epoch(number, stamp) ? rest : NULL;
    }
    return rest ? rest + strspn(rest, "]:,| \t") : NULL;
}
