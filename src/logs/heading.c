#include "logs/heading.h"

#include <ctype.h>
#include <string.h>

/* The heading's words in lower case, each between spaces: " active power kw ". */
typedef struct {
    char text[2 * sizeof(wt_cell_copy) + 2];
    size_t count;
    wt_unit unit; /* that of the last word which is one */
    double scale;
} words;

static bool is_letter(char c) {
    return isalpha((unsigned char)c) || (c & 0x80);
}

static void take_word(words *found, wt_cell word) {
    wt_cell_copy copy = wt_cell_string(word);
    wt_unit unit = WT_PLAIN;
    double scale = 1;
    if (wt_cell_is(word, "watt") || wt_cell_is(word, "wattage")) {
        unit = WT_WATTS;
    } else if (wt_cell_is(word, "joule")) {
        unit = WT_JOULES;
    } else if (wt_cell_is(word, "hours") || wt_cell_is(word, "hour")) {
        unit = found->unit == WT_WATTS ? WT_JOULES : WT_SECONDS;
        scale = 3600 * (found->unit == WT_WATTS ? found->scale : 1);
    } else if (wt_cell_is(word, "minutes") || wt_cell_starts(word, "millis")) {
        unit = WT_SECONDS;
        scale = wt_cell_is(word, "minutes") ? 60 : 1e-3;
    } else if (wt_cell_starts(word, "milliwatt") || wt_cell_is(word, "mwatts")) {
        unit = WT_WATTS;
        scale = 1e-3;
    } else if (wt_unit_lookup(copy.text, &unit, &scale) && unit == WT_SECONDS && found->unit) {
        unit = WT_PLAIN; /* "Power (W) 1 s" */
    }
    if (unit != WT_PLAIN) {
        found->unit = unit;
        found->scale = scale;
    }
    char *to = found->text + strlen(found->text);
    for (const char *from = copy.text; *from; from++) {
        *to++ = (char)tolower((unsigned char)*from);
    }
    *to = ' ';
    found->count++;
}

static words words_of(wt_cell cell) {
    words found = {.text = " "};
    wt_cell_copy copy = wt_cell_string(cell);
    for (const char *at = copy.text; *at;) {
        const char *start = at;
        while (is_letter(*at)) {
            at++;
            /* "activePower" is two words, but "kWh" one. */
            if (at - start > 2 && islower((unsigned char)at[-1]) && isupper((unsigned char)*at)) {
                break;
            }
        }
        if (at > start) {
            take_word(&found, (wt_cell){start, at});
        } else {
            at++;
        }
    }
    return found;
}

/* `list` has a space before and after each word. */
static bool has_any(const words *found, const char *list) {
    for (const char *at = found->text; at[1]; at = strchr(at + 1, ' ')) {
        if (memmem(list, strlen(list), at, strcspn(at + 1, " ") + 2)) {
            return true;
        }
    }
    return false;
}

static wt_kind kind_of(const words *found) {
    return has_any(found, " gpu sm vram ")            ? WT_KIND_GPU
           : has_any(found, " cpu pkg package rapl ") ? WT_KIND_PACKAGE
           : has_any(found, " dram ram ")             ? WT_KIND_DRAM
           : has_any(found, " core cores ")           ? WT_KIND_CORE
                                                      : WT_KIND_WALL;
}

static wt_heading as_reading(const words *found) {
    static const char not_real[] =
        " apparent reactive factor pf va var kva kvar limit cap max maximum min minimum peak idle "
        "cost price state status mode tdp std scheinleistung blindleistung apparente aparente ";
    bool is_power = has_any(found, " power pwr leistung wirkleistung puissance potencia potenza "
                                   "vermogen effekt apower ");
    wt_heading heading = {.kind = kind_of(found),
                          .scale = found->scale,
                          .is_mains = has_any(found, " wall system ac mains pdu node machine ")};
    if (has_any(found, not_real) ||
        (found->unit && found->unit != WT_WATTS && found->unit != WT_JOULES)) {
        return heading;
    }
    if (found->unit == WT_JOULES) {
        heading.holds = WT_HOLDS_ENERGY;
    } else if (found->unit == WT_WATTS || is_power) {
        heading.holds = WT_HOLDS_POWER;
    }
    bool is_plain = found->count == (size_t)(found->unit != WT_PLAIN) + is_power;
    heading.rank = 4 * has_any(found, " total sum ") + 2 * (found->unit != WT_PLAIN) +
                   (is_plain || has_any(found, " active actual real true wirkleistung "));
    return heading;
}

double wt_heading_scale(const wt_cells *header, size_t column, double otherwise) {
    words found = words_of(wt_cells_at(header, column));
    return found.unit == WT_PLAIN ? otherwise : found.scale;
}

wt_heading wt_heading_read(wt_cell cell) {
    words found = words_of(cell);
    wt_heading heading = as_reading(&found);
    if (heading.holds == WT_HOLDS_OTHER && heading.kind == WT_KIND_GPU &&
        !has_any(&found, " mem memory vram max ")) {
        heading.holds =
            has_any(&found, " util utilization utilisation ") ? WT_HOLDS_USE
            : has_any(&found, " clock clocks clk mhz ") && (!found.unit || found.scale == 1)
                ? WT_HOLDS_CLOCK
                : WT_HOLDS_OTHER;
    }
    if (heading.holds != WT_HOLDS_OTHER || (found.unit && found.unit != WT_SECONDS)) {
        return heading;
    }
    bool is_date = has_any(&found, " date datum fecha day ");
    bool is_stamp = has_any(&found, " timestamp datetime stamp ts epoch unix unixtime utc "
                                    "zeitstempel horodatage changed updated ");
    bool is_time = has_any(&found, " time zeit uhrzeit heure temps hora tiempo ");
    bool is_elapsed = has_any(&found, " elapsed uptime ") ||
                      (found.count <= 2 && has_any(&found, " t ")) ||
                      (found.count == 1 && found.unit);
    if (has_any(&found, " delta interval zone cpu user duration ")) {
        return heading;
    }
    if (is_stamp || is_time || is_elapsed) {
        heading.holds = WT_HOLDS_TIME;
        heading.rank = is_stamp || is_date ? 3 : is_time ? 2 : 1;
    } else if (is_date) {
        heading.holds = WT_HOLDS_DATE;
    } else if (found.count <= 2 && has_any(&found, " host hostname node ")) {
        heading.holds = WT_HOLDS_HOST;
    } else if (has_any(&found, " device meter outlet plug channel sensor entity gpu socket ") &&
               (found.count == 1 || (found.count == 2 && has_any(&found, " id index idx ")))) {
        heading.holds = WT_HOLDS_DEVICE;
    } else if (has_any(&found, " id idx index uuid name serial rank label domain address ip ")) {
        heading.holds = WT_HOLDS_NAME;
    }
    return heading;
}
