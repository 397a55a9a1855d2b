#include "table/column.h"

#include "base/array.h"
#include "base/nearest.h"
#include "base/one_line.h"

#include <math.h>
#include <string.h>

enum { LONGEST_HEADER = 128 };

/* "Energy (kJ)" is the stem "energy" in thousands of joules. */
typedef struct {
    char stem[LONGEST_HEADER];
    bool has_unit;
    wt_unit unit;
    double scale;
} header;

static const struct {
    const char *theirs, *ours;
} synonyms[] = {
    {"powerdraw", "power"}, {"powerlimit", "powercap"}, {"frequency", "freq"},
    {"clock", "freq"},      {"duration", "time"},       {"elapsed", "time"},
    {"batchsize", "batch"}, {"seqlen", "tokens"},       {"sequencelength", "tokens"},
    {"dtype", "precision"}, {"idlepower", "idle"},
};

/* In lower case, without what stands between words. */
static void make_stem(const char *text, size_t length, char stem[LONGEST_HEADER]) {
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        if (!strchr(" _-.,([#", text[i])) {
            stem[kept++] = wt_lower(text[i]);
        }
    }
    stem[kept] = '\0';
}

/* A spreadsheet's header may be wrapped, or typeset. Closing brackets go too. */
static size_t flatten(const char *name, char text[LONGEST_HEADER]) {
    size_t length = 0;
    for (; *name && length + 1 < LONGEST_HEADER; name++) {
        bool unbreakable = name[0] == '\xC2' && name[1] == '\xA0';
        text[length++] = (char)(unbreakable || (unsigned char)*name < ' ' ? ' ' : *name);
        name += unbreakable;
    }
    while (length > 0 && strchr(" )].", text[length - 1])) {
        length--;
    }
    text[length] = '\0';
    return length;
}

/* Physicists write "energy / kJ" and others "energy in kJ"; but "tokens / s" is a rate. */
static bool drop_link(char stem[LONGEST_HEADER], wt_unit unit) {
    static const struct {
        const char *word;
        wt_unit unit;
    } quantities[] = {{"time", WT_SECONDS},
                      {"duration", WT_SECONDS},
                      {"elapsed", WT_SECONDS},
                      {"energy", WT_JOULES},
                      {"power", WT_WATTS}};
    for (size_t i = 0; i < WT_COUNT(quantities); i++) {
        char *link = quantities[i].unit == unit ? strstr(stem, quantities[i].word) : NULL;
        link = link ? link + strlen(quantities[i].word) : NULL;
        if (link && (strcmp(link, "/") == 0 || strcmp(link, "in") == 0)) {
            *link = '\0';
        }
    }
    return !*stem || stem[strlen(stem) - 1] != '/';
}

static header parse_header(const char *name) {
    char text[LONGEST_HEADER];
    size_t length = flatten(name, text);
    size_t unit_start = length;
    while (unit_start > 0 && !strchr(" _-.,/([", text[unit_start - 1])) {
        unit_start--;
    }
    header result = {.has_unit = true};
    make_stem(text, unit_start, result.stem);
    /* In "time_min" the last word is not the unit. */
    if (unit_start == 0 ||
        (!strchr("([", text[unit_start - 1]) && wt_same_name(text + unit_start, "min")) ||
        !wt_unit_lookup(text + unit_start, &result.unit, &result.scale) ||
        !drop_link(result.stem, result.unit)) {
        result = (header){.unit = WT_PLAIN, .scale = 1};
        make_stem(text, length, result.stem);
    }
    return result;
}

double wt_header_scale(const char *name, wt_unit *unit) {
    header parsed = parse_header(name);
    if (unit) {
        *unit = parsed.unit;
    }
    return parsed.has_unit ? parsed.scale : 0;
}

static bool is_synonym(const header *theirs, const header *ours) {
    for (size_t i = 0; i < WT_COUNT(synonyms); i++) {
        if (strcmp(theirs->stem, synonyms[i].theirs) == 0) {
            return strcmp(ours->stem, synonyms[i].ours) == 0;
        }
    }
    return false;
}

/* 0 for no match. Our own word beats a synonym, which beats a header that leaves its unit out. */
static int match_quality(const header *theirs, const header *ours) {
    bool same_stem = strcmp(theirs->stem, ours->stem) == 0;
    if (!same_stem && !is_synonym(theirs, ours)) {
        return 0;
    }
    if (theirs->unit == ours->unit) {
        return same_stem ? 4 : 3;
    }
    return theirs->has_unit ? 0 : 1 + same_stem;
}

/* A column "gpu" that holds names is no gpu_j with its unit left out. */
static bool starts_with_number(const wattle_table *table, size_t column) {
    for (size_t row = 0; row < wattle_table_rows(table); row++) {
        const char *text = wattle_table_text(table, row, column);
        double value = 0;
        if (!wt_is_missing(text)) {
            const char *rest = wt_number_prefix(text, &value);
            wt_unit unit = WT_PLAIN;
            return rest && (!*rest || *rest == ',' ||
                            wt_unit_lookup(rest + strspn(rest, " "), &unit, &value));
        }
    }
    return false;
}

bool wt_column_find(const wattle_table *table, const char *name, wt_column *column,
                    wattle_error *error) {
    header ours = parse_header(name);
    *column = (wt_column){table, WT_NO_COLUMN, ours.unit, 1};
    if (!wt_table_check_header(table, error)) {
        return false;
    }
    column->index = wt_keys_find(&table->names, name, strlen(name));
    if (column->index != WT_NO_KEY) { /* nothing beats it, so a wide table need not be searched */
        column->scale = ours.scale;
        return true;
    }
    column->index = WT_NO_COLUMN;
    int best = 0;
    const char *rival = NULL;
    for (size_t i = 0; i < wattle_table_columns(table); i++) {
        const char *candidate = wattle_table_column_name(table, i);
        header theirs = parse_header(candidate);
        int quality = match_quality(&theirs, &ours);
        if (quality > 0 && theirs.unit != ours.unit && !starts_with_number(table, i)) {
            continue;
        }
        if (quality > best) {
            best = quality;
            rival = NULL;
            column->index = i;
            column->scale = theirs.unit == ours.unit ? theirs.scale : NAN;
        } else if (quality == best && quality > 0) {
            rival = candidate;
        }
    }
    if (rival) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: both \"%s\" and \"%s\" could be the column %s",
                     wt_table_name(table), wattle_table_column_name(table, column->index), rival,
                     name);
        return wt_remedy(error, "rename the one you mean to %s", wt_one_line(name).text);
    }
    return true;
}

bool wt_has_column(const wattle_table *table, const char *name) {
    wt_column column;
    return !wt_column_find(table, name, &column, NULL) || column.index != WT_NO_COLUMN;
}

bool wt_column_require(const wattle_table *table, const char *name, wt_column *column,
                       wattle_error *error) {
    if (!wt_column_find(table, name, column, error)) {
        return false;
    }
    if (column->index != WT_NO_COLUMN) {
        return true;
    }
    wt_nearest nearest = {.typed = name};
    wt_text all = {0};
    for (size_t i = 0; i < wattle_table_columns(table); i++) {
        wt_nearest_offer(&nearest, wattle_table_column_name(table, i));
        wt_text_printf(&all, "%s%s", i ? ", " : "", wattle_table_column_name(table, i));
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "%s: there is no column \"%.200s\"", wt_table_name(table),
                 name);
    if (nearest.best) {
        wt_error_set_remedy(error, "the nearest is \"%s\"", wt_one_line(nearest.best).text);
    } else {
        wt_error_set_remedy(error, "its columns are %s", wt_one_line(wt_text_string(&all)).text);
    }
    wt_text_free(&all);
    return false;
}
