#include "logs/stamp.h"

#include "logs/date.h"

#include <math.h>
#include <string.h>

static double read_fraction(const char **at) {
    static const double tenths[] = {0, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9};
    int value = 0;
    if ((**at != '.' && **at != ',' && **at != ':') || !wt_is_digit((*at)[1])) {
        return 0;
    }
    ++*at;
    int count = wt_read_digits(at, 9, &value);
    return value * tenths[count];
}

static bool read_time(const char **at, wt_stamp *stamp, double *time_s) {
    bool dated = stamp->has_date;
    int hours = 0;
    int minutes = 0;
    int seconds = 0;
    int count = wt_read_digits(at, dated ? 6 : 4, &hours);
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
    if (wt_read_digits(at, 2, &minutes) != 2) {
        return false;
    }
    stamp->is_stopwatch = !dated && (**at == '.' || **at == ',') && wt_is_digit((*at)[1]);
    stamp->is_rounded = !stamp->is_stopwatch && **at != mark;
    if (stamp->is_stopwatch) {
        *time_s = hours * 60 + minutes + read_fraction(at);
        return true;
    }
    if (**at == mark && (++*at, wt_read_digits(at, 2, &seconds) != 2)) {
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
    if ((*m | 0x20) == 'm' && strspn(m, WT_LETTERS) == 1) {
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
    } else if (may_be_named && strspn(zone, WT_CAPITALS) >= 3) {
        *at = zone + strspn(zone, WT_CAPITALS);
        return;
    }
    const char *offset = zone + 1;
    if ((*zone == '+' || *zone == '-') && wt_read_digits(&offset, 2, &hours) == 2) {
        offset += *offset == ':';
        wt_read_digits(&offset, 2, &minutes);
        stamp->zone_s = (*zone == '-' ? -60 : 60) * (60.0 * hours + minutes);
        *at = offset;
    }
}

const char *wt_stamp_prefix(const char *text, wt_stamp *stamp) {
    wt_date day = {0};
    bool named = false;
    const char *after_date = wt_date_prefix(text, &day, &named);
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
            wt_read_digits(&at, 4, &day.year);
        }
    }
    stamp->day_first_s = time_s + (after_date ? wt_midnight_s(day.year, day.month, day.day) : 0);
    stamp->month_first_s =
        day.may_swap ? time_s + wt_midnight_s(day.year, day.day, day.month) : stamp->day_first_s;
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
