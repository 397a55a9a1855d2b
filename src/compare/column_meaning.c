#include "compare/column_meaning.h"

#include "base/array.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define MARKS " _-.:/()[]"

enum { MOST_WORDS = 32 };

typedef enum { NAME, ENERGY, TIME, FILLER, TOTAL, ESTIMATED, CPU, DRAM, GPU, UNIT } meaning;

static const struct {
    const char *word;
    meaning meaning;
} vocabulary[] = {
    {"energy", ENERGY},       {"time", TIME},
    {"duration", TIME},       {"elapsed", TIME},
    {"runtime", TIME},        {"walltime", TIME},
    {"consumption", FILLER},  {"consumed", FILLER},
    {"usage", FILLER},        {"used", FILLER},
    {"wall", FILLER},         {"execution", FILLER},
    {"total", TOTAL},         {"estimate", ESTIMATED},
    {"estimated", ESTIMATED}, {"cpu", CPU},
    {"package", CPU},         {"pkg", CPU},
    {"dram", DRAM},           {"ram", DRAM},
    {"memory", DRAM},         {"gpu", GPU},
};

static const struct {
    const char *column, *noun;
} roles[WT_ROLE_NONE + 1] = {
    [WT_ROLE_TOTAL] = {"energy_j", "energy"},
    [WT_ROLE_CPU] = {"cpu_j", "CPU energy"},
    [WT_ROLE_DRAM] = {"dram_j", "DRAM energy"},
    [WT_ROLE_GPU] = {"gpu_j", "GPU energy"},
    [WT_ROLE_CPU_TIME] = {"cpu_time_s", "CPU time"},
    [WT_ROLE_ESTIMATE] = {"estimated_energy_j", "estimated energy"},
    [WT_ROLE_TIME] = {"time_s", "time"},
};

typedef struct {
    const char *start;
    size_t length;
    meaning meaning;
    bool numbered;
} word;

static bool is_part(meaning m) {
    return m >= CPU && m <= GPU;
}

static word read_word(const char *start) {
    word w = {start, strcspn(start, MARKS), NAME, false};
    for (size_t i = 0; i < WT_COUNT(vocabulary); i++) {
        size_t length = strlen(vocabulary[i].word);
        if (strncasecmp(start, vocabulary[i].word, length) == 0) {
            size_t digits =
                is_part(vocabulary[i].meaning) ? strspn(start + length, "0123456789") : 0;
            if (length + digits == w.length) {
                w.meaning = vocabulary[i].meaning;
                w.numbered = digits > 0;
            }
        }
    }
    return w;
}

/* A unit ends the name or follows what it measures, as in "energy_j_zstd". False if it is one of
 * neither energy nor time, or divides, as in "tokens/s". */
static bool take_unit(word *words, size_t count, wt_column_meaning *heading) {
    for (size_t i = count; i-- > 1 && !heading->unit[0];) {
        char text[sizeof heading->unit];
        snprintf(text, sizeof text, "%.*s", (int)words[i].length, words[i].start);
        char before = words[i].start[-1];
        bool bracketed = before == '(' || before == '[';
        bool placed = bracketed || i + 1 == count || words[i - 1].meaning != NAME;
        wt_unit unit = WT_PLAIN;
        double scale = 0;
        if (placed && (bracketed || strcasecmp(text, "min") != 0) &&
            wt_unit_lookup(text, &unit, &scale)) {
            if (before == '/' || (unit != WT_JOULES && unit != WT_SECONDS)) {
                return false;
            }
            words[i].meaning = UNIT;
            heading->quantity = unit;
            memcpy(heading->unit, text, sizeof text);
        }
    }
    return true;
}

/* Keeps the last part named, if it may be one, and makes names of the others. */
static meaning take_part(word *words, size_t count, wt_parts parts, wt_column_meaning *heading) {
    size_t others = 0;
    size_t last = count;
    for (size_t i = 0; i < count; i++) {
        others += words[i].meaning == NAME || is_part(words[i].meaning);
        last = is_part(words[i].meaning) ? i : last;
    }
    bool allowed = parts == WT_PARTS_ALWAYS || (parts == WT_PARTS_AFTER_NAME && others > 1);
    for (size_t i = 0; i < count; i++) {
        if (is_part(words[i].meaning) && (i != last || !allowed)) {
            words[i].meaning = NAME;
        }
    }
    if (last == count || !allowed) {
        return NAME;
    }
    word *next = &words[last + 1];
    bool apart = parts == WT_PARTS_ALWAYS && last + 1 < count &&
                 strspn(next->start, "0123456789") == next->length; /* "package-0" */
    if (apart) {
        next->meaning = FILLER;
    }
    heading->numbered = apart || words[last].numbered;
    return words[last].meaning;
}

static wt_role role_of(wt_unit quantity, meaning part, bool estimated) {
    if (quantity == WT_JOULES) {
        return estimated       ? WT_ROLE_ESTIMATE
               : is_part(part) ? (wt_role)(WT_ROLE_CPU + (part - CPU))
                               : WT_ROLE_TOTAL;
    }
    if (quantity != WT_SECONDS || estimated || part > CPU) {
        return WT_ROLE_NONE;
    }
    return part == CPU ? WT_ROLE_CPU_TIME : WT_ROLE_TIME;
}

wt_column_meaning wt_column_meaning_of(const char *name, wt_parts parts) {
    wt_column_meaning heading = {.role = WT_ROLE_NONE};
    word words[MOST_WORDS];
    size_t count = 0;
    for (const char *c = name + strspn(name, MARKS); *c && count < MOST_WORDS; count++) {
        words[count] = read_word(c);
        c += words[count].length;
        c += strspn(c, MARKS);
    }
    if (!take_unit(words, count, &heading)) {
        return heading;
    }
    meaning part = take_part(words, count, parts, &heading);
    bool estimated = false;
    for (size_t i = 0; i < count; i++) {
        const word *w = &words[i];
        estimated |= w->meaning == ESTIMATED;
        heading.says_total |= w->meaning == TOTAL;
        if (heading.quantity == WT_PLAIN && (w->meaning == ENERGY || w->meaning == TIME)) {
            heading.quantity = w->meaning == ENERGY ? WT_JOULES : WT_SECONDS;
        }
        if (w->meaning == NAME) {
            size_t used = strlen(heading.rest);
            int mark = used > 0; /* the one before the word */
            snprintf(heading.rest + used, sizeof heading.rest - used, "%.*s", (int)w->length + mark,
                     w->start - mark);
        }
    }
    heading.role = role_of(heading.quantity, part, estimated);
    return heading;
}

static bool is_qualifier(const char *start, size_t length) {
    static const char *const qualifiers[] = {"low", "high", "lower", "upper", "min",
                                             "max", "sd",   "std",   "stdev", "stddev",
                                             "se",  "err",  "error", "ci"};
    bool found = false;
    for (size_t i = 0; i < WT_COUNT(qualifiers); i++) {
        found |= strlen(qualifiers[i]) == length && strncasecmp(start, qualifiers[i], length) == 0;
    }
    return found;
}

bool wt_column_qualifies_another(const char *name, const wt_keys *columns) {
    for (const char *c = name; *c; c += strspn(c, MARKS)) {
        const char *start = c;
        c += strcspn(c, MARKS);
        if (is_qualifier(start, (size_t)(c - start))) {
            /* The word goes with the mark before it, or at the front with the one after. */
            bool first = start == name;
            char other[256];
            snprintf(other, sizeof other, "%.*s%s", (int)(start - name) - !first, name,
                     c + (first && *c));
            if (wt_keys_find(columns, other, strlen(other)) != WT_NO_KEY) {
                return true;
            }
        }
    }
    return false;
}

const char *wt_role_column(wt_role role) {
    return roles[role].column;
}

const char *wt_role_noun(wt_role role) {
    return roles[role].noun;
}
