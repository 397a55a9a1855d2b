/* Numbers in cells: the plain kind quickly, and any locale's correctly. */
#include "logs/cells.h"

#include <math.h>
#include <string.h>

/* A number without the spaces and apostrophes that group its digits. */
typedef struct {
    char text[64];
    size_t points, commas;
    char last_mark;
    bool may_group; /* its only mark has three digits after it, and one to three before */
    const char *end;
} numeral;

static size_t group_mark_length(wt_cell rest) {
    static const char *const marks[] = {
        " ", "'", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x89", "\xE2\x80\x99", "\xA0"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        size_t length = strlen(marks[i]);
        const char *digits = rest.start + length;
        if (wt_cell_length(rest) >= length + 3 && wt_cell_starts(rest, marks[i]) &&
            strspn(digits, "0123456789") == 3) {
            return length;
        }
    }
    return 0;
}

static bool starts_exponent(const char *at, const char *end) {
    if (end - at < 2 || (*at != 'e' && *at != 'E')) {
        return false;
    }
    return wt_is_digit(at[1]) || (end - at > 2 && strchr("+-", at[1]) && wt_is_digit(at[2]));
}

static numeral scan(wt_cell cell) {
    numeral found = {0};
    const char *at = cell.start;
    size_t length = 0;
    size_t mark_at = 0;
    while (at < cell.end && length + 3 < sizeof found.text) {
        size_t grouping = length && !found.last_mark && !wt_is_digit(*at)
                              ? group_mark_length((wt_cell){at, cell.end})
                              : 0;
        at += grouping;
        if (*at == '.' || *at == ',') {
            *(*at == '.' ? &found.points : &found.commas) += 1;
            found.last_mark = *at;
            mark_at = length;
        } else if (length && starts_exponent(at, cell.end)) {
            found.text[length++] = *at++;
        } else if (!wt_is_digit(*at) && !(length == 0 && (*at == '-' || *at == '+'))) {
            break;
        }
        found.text[length++] = *at++;
    }
    size_t sign = found.text[0] == '-' || found.text[0] == '+';
    found.may_group = found.points + found.commas == 1 && length == mark_at + 4 && mark_at > sign &&
                      mark_at <= sign + 3 && found.text[sign] != '0' && !strpbrk(found.text, "eE");
    found.end = at;
    return found;
}

static wattle_decimal shown_mark(const numeral *number) {
    if (!number->last_mark || number->may_group) {
        return WATTLE_DECIMAL_DETECT;
    }
    bool comma = number->last_mark == ',';
    bool repeated = (comma ? number->commas : number->points) > 1;
    return comma != repeated ? WATTLE_DECIMAL_COMMA : WATTLE_DECIMAL_POINT;
}

wattle_decimal wt_cell_decimal(wt_cell cell) {
    numeral number = scan(cell);
    return shown_mark(&number);
}

bool wt_cell_is_doubtful(wt_cell cell) {
    numeral number = scan(cell);
    return number.may_group && number.commas;
}

static double local_number(wt_cell cell, wattle_decimal mark, const char **end) {
    numeral number = scan(cell);
    *end = number.end;
    if (!number.may_group) {
        mark = shown_mark(&number);
    } else if (number.commas && mark == WATTLE_DECIMAL_DETECT) {
        return NAN;
    }
    char grouping = mark == WATTLE_DECIMAL_COMMA ? '.' : ',';
    char *to = number.text;
    for (const char *from = number.text; *from; from++) {
        if (*from != grouping) {
            *to++ = (char)(*from == ',' ? '.' : *from);
        } else if (strspn(from + 1, "0123456789") != 3) {
            return NAN; /* a date, or a version */
        }
    }
    *to = '\0';
    double value = NAN;
    return wt_number_parse(number.text, &value) ? value : NAN;
}

/* Up to 15 digits and a power of ten are both exact, so their quotient is correctly rounded. */
static inline bool plain_number(wt_cell cell, wattle_decimal mark, double *value,
                                const char **end) {
    static const double tens[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *at = cell.start;
    const char *point = NULL;
    unsigned long long digits = 0;
    for (; at < cell.end; at++) {
        if (wt_is_digit(*at)) {
            digits = 10 * digits + (unsigned)(*at - '0');
        } else if (*at == '.' && !point) {
            point = at;
        } else {
            break;
        }
    }
    bool ended = at == cell.end || (*at == ' ' && !wt_is_digit(at[1]));
    if (!ended || at == cell.start || at - cell.start > 15 || !wt_is_digit(at[-1]) ||
        (point && mark == WATTLE_DECIMAL_COMMA)) {
        return false;
    }
    *value = point ? (double)digits / tens[at - point - 1] : (double)digits;
    *end = at;
    return true;
}

double wt_cell_number(wt_cell cell, wattle_decimal mark, wt_cell *rest) {
    double value = NAN;
    const char *end = NULL;
    if (!plain_number(cell, mark, &value, &end)) {
        value = local_number(cell, mark, &end);
    }
    while (end < cell.end && *end == ' ') {
        end++;
    }
    if (rest) {
        *rest = (wt_cell){end, cell.end};
    }
    return value;
}

static bool has_comma(wt_cell cell) {
    return scan(cell).commas > 0;
}

double wt_cell_ungrouped(wt_cell cell, wt_cell *rest) {
    return wt_cell_number(cell, has_comma(cell) ? WATTLE_DECIMAL_COMMA : WATTLE_DECIMAL_POINT,
                          rest);
}

double wt_cell_grouped(wt_cell cell, wt_cell *rest) {
    return wt_cell_number(cell, has_comma(cell) ? WATTLE_DECIMAL_POINT : WATTLE_DECIMAL_COMMA,
                          rest);
}

double wt_cell_quantity(wt_cell cell, wattle_decimal mark, wt_unit unit, double scale) {
    wt_cell rest;
    double value = wt_cell_number(cell, mark, &rest);
    if (rest.start == rest.end) {
        return value * scale;
    }
    if (unit == WT_WATTS && wt_cell_length(rest) == 1 && *rest.start == 'W') {
        return value;
    }
    wt_unit given = unit;
    bool known = wt_unit_lookup(wt_cell_string(rest).text, &given, &scale);
    return known && given == unit ? value * scale : NAN;
}
