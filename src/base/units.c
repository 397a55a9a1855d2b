#include "base/units.h"

#include "base/array.h"
#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *spelling;
    wt_unit unit;
    double scale;
} spelling;

/* A lower-case spelling matches in any case; one with a capital only as written. */
static const spelling spellings[] = {
    {"%", WT_PLAIN, 0.01},      {"s", WT_SECONDS, 1},       {"sec", WT_SECONDS, 1},
    {"secs", WT_SECONDS, 1},    {"seconds", WT_SECONDS, 1}, {"ms", WT_SECONDS, 1e-3},
    {"us", WT_SECONDS, 1e-6},   {"µs", WT_SECONDS, 1e-6},   {"μs", WT_SECONDS, 1e-6},
    {"ns", WT_SECONDS, 1e-9},   {"min", WT_SECONDS, 60},    {"h", WT_SECONDS, 3600},
    {"j", WT_JOULES, 1},        {"joules", WT_JOULES, 1},   {"MJ", WT_JOULES, 1e6},
    {"mj", WT_JOULES, 1e-3},    {"uj", WT_JOULES, 1e-6},    {"µj", WT_JOULES, 1e-6},
    {"μj", WT_JOULES, 1e-6},    {"kj", WT_JOULES, 1e3},     {"wh", WT_JOULES, 3600},
    {"kwh", WT_JOULES, 3.6e6},  {"w", WT_WATTS, 1},         {"watts", WT_WATTS, 1},
    {"MW", WT_WATTS, 1e6},      {"mw", WT_WATTS, 1e-3},     {"uw", WT_WATTS, 1e-6},
    {"µw", WT_WATTS, 1e-6},     {"μw", WT_WATTS, 1e-6},     {"kw", WT_WATTS, 1e3},
    {"mhz", WT_MEGAHERTZ, 1},   {"ghz", WT_MEGAHERTZ, 1e3}, {"khz", WT_MEGAHERTZ, 1e-3},
    {"hz", WT_MEGAHERTZ, 1e-6}, {"mv", WT_MILLIVOLTS, 1},   {"v", WT_MILLIVOLTS, 1e3},
    {"bytes", WT_BYTES, 1},     {"kb", WT_BYTES, 1e3},      {"mb", WT_BYTES, 1e6},
    {"gb", WT_BYTES, 1e9},      {"kib", WT_BYTES, 0x1p10},  {"mib", WT_BYTES, 0x1p20},
    {"gib", WT_BYTES, 0x1p30},  {"MWh", WT_JOULES, 3.6e9},  {"mwh", WT_JOULES, 3.6},
    {"joule", WT_JOULES, 1},    {"watt", WT_WATTS, 1},      {"msec", WT_SECONDS, 1e-3},
};

static const struct {
    const char *suffix, *symbol;
    int least_power, greatest_power; /* of 1000, for prefixes */
} units[] = {
    [WT_PLAIN] = {"", "", 0, 0},           [WT_SECONDS] = {"s", "s", -3, 0},
    [WT_JOULES] = {"j", "J", -4, 3},       [WT_WATTS] = {"w", "W", -1, 2},
    [WT_MEGAHERTZ] = {"mhz", "MHz", 0, 0}, [WT_MILLIVOLTS] = {"mv", "mV", 0, 0},
    [WT_BYTES] = {"bytes", "B", 0, 4},
};

bool wt_unit_lookup(const char *text, wt_unit *unit, double *scale) {
    for (size_t i = 0; i < WT_COUNT(spellings); i++) {
        const spelling *known = &spellings[i];
        bool exact = known->spelling[0] == 'M';
        if (exact ? strcmp(text, known->spelling) == 0 : wt_is_word(text, known->spelling)) {
            *unit = known->unit;
            *scale = known->scale;
            return true;
        }
    }
    return false;
}

const char *wt_unit_suffix(wt_unit unit) {
    return units[unit].suffix;
}

bool wt_quantity_parse(const char *text, wt_unit unit, double bare_scale, double *value) {
    const char *rest = wt_number_prefix(text, value);
    if (!rest) {
        return false;
    }
    rest += strspn(rest, " ");
    double scale = bare_scale;
    wt_unit given = unit;
    if (*rest && !wt_unit_lookup(rest, &given, &scale)) {
        return false;
    }
    *value *= scale;
    /* 1.005 * 1000 is just short of 1005. Fifteen digits drop the error of the product. */
    return given == unit && (scale == 1 || wt_number_parse(wt_number_text(*value, 15).text, value));
}

wt_short_text wt_unit_symbol(double value, wt_unit unit, double *scale) {
    static const char *const prefixes[] = {"p", "n", "µ", "m", "", "k", "M", "G", "T"};
    /* From 999.5 up, three digits round into the next prefix. */
    double power = value == 0 ? 0 : floor(log10(fabs(value) / 0.9995) / 3);
    power = fmin(fmax(power, units[unit].least_power), units[unit].greatest_power);
    *scale = pow(1000, power);
    wt_short_text result;
    snprintf(result.text, sizeof result.text, "%s%s", prefixes[(int)power + 4], units[unit].symbol);
    return result;
}

wt_short_text wt_quantity(double value, wt_unit unit) {
    if (!isfinite(value) || unit == WT_PLAIN) {
        return wt_rounded(value);
    }
    wt_short_text result;
    if (unit == WT_MEGAHERTZ) { /* a setting, which users type back as it stands */
        snprintf(result.text, sizeof result.text, "%.0f MHz", value);
        return result;
    }
    double scale = 1;
    wt_short_text symbol = wt_unit_symbol(value, unit, &scale);
    if (unit == WT_SECONDS && fabs(value) >= 1e4) { /* nobody can picture 125,000 s */
        symbol = (wt_short_text){"h"};
        scale = 3600;
    }
    snprintf(result.text, sizeof result.text, "%.32s %.8s", wt_rounded(value / scale).text,
             symbol.text);
    return result;
}
