/* Finds the separator and the header from the first rows. */
#include "table/csv.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

#define SEPARATORS ",;\t|"

enum { SAMPLE_ROWS = 100, SAMPLE_BYTES = 1 << 20 };

typedef struct {
    size_t count, filled, extent, line;
    size_t numbers, number_starts; /* the second counts "1,5" and "5 J" too */
    double first;                  /* the first cell, or NAN */
    bool is_comment, starts_quoted;
} row_shape;

typedef struct {
    row_shape rows[SAMPLE_ROWS];
    size_t count;
    char separator;
} sample;

static bool note_shape(const wt_csv_row *row, void *context) {
    sample *s = context;
    row_shape shape = {.count = row->count,
                       .filled = row->filled,
                       .extent = row->extent,
                       .line = row->line,
                       .first = NAN,
                       .is_comment = row->is_comment,
                       .starts_quoted = row->starts_quoted};
    const char *cell = row->cells;
    for (size_t i = 0; i < row->extent && i < WT_MAX_COLUMNS; i++, cell = wt_csv_next_cell(cell)) {
        double value = 0;
        const char *rest = wt_number_prefix(cell, &value);
        bool is_number = rest && !*rest;
        shape.number_starts += rest != NULL;
        shape.numbers += is_number;
        shape.first = i == 0 && is_number ? value : shape.first;
    }
    s->rows[s->count++] = shape;
    return s->count < SAMPLE_ROWS;
}

/* The lines of a title, which in a short file may outnumber the rest. */
static size_t leading_single_cells(const sample *s) {
    size_t count = 0;
    while (count < s->count && s->rows[count].extent == 1) {
        count++;
    }
    return count + 2 <= s->count ? count : 0;
}

/* The width that at least half the rows reach. */
static size_t usual_extent(const sample *s) {
    size_t rows = s->count - leading_single_cells(s);
    size_t usual = 0;
    for (size_t i = 0; i < s->count; i++) {
        size_t reaching = 0;
        for (size_t j = 0; j < s->count; j++) {
            reaching += s->rows[j].extent >= s->rows[i].extent;
        }
        if (2 * reaching >= rows && s->rows[i].extent > usual) {
            usual = s->rows[i].extent;
        }
    }
    return usual;
}

/* Data can be wider than their header, as when decimal commas are not quoted. That must end in an
 * error, not in a row of data that passes for the header. */
static bool is_data_below(const row_shape *row, const row_shape *above) {
    return row->numbers > 0 && above->numbers == 0 && !above->is_comment &&
           (above->filled > 1 || row->numbers == row->filled);
}

/* The header is the first row that is about as wide as the data and looks no less like a header
 * than the row after it. Narrower rows above it are a title. */
static size_t header_row(const sample *s) {
    size_t usual = usual_extent(s);
    for (size_t i = 0; i < s->count; i++) {
        const row_shape *row = &s->rows[i];
        const row_shape *next = i + 1 < s->count ? row + 1 : NULL;
        bool wide = 2 * row->filled > usual || (row->extent >= usual && usual > 1);
        bool outdone = next && next->numbers == 0 &&
                       (next->filled > row->extent || (row->is_comment && next->filled > 1));
        if (wide && !outdone) {
            return i > 0 && is_data_below(row, row - 1) ? i - 1 : i;
        }
    }
    return 0;
}

/* Each outweighs all after it. A separator is as good as the number of rows that it cuts to
 * the header's width. Unless it lays more numbers bare, the comma loses a tie, since it is also at
 * home in numbers and in headers ("Energy, J"). */
enum { AGREEING_ROWS, FIGURES, IS_NOT_COMMA, WIDTH, HAS_NAMES_ONLY, MERITS };

typedef struct {
    size_t of[MERITS];
} merits;

static merits judge(const sample *s) {
    size_t first = header_row(s);
    const row_shape *header = &s->rows[first];
    if (s->count == 0 || header->count <= 1) {
        return (merits){{0}};
    }
    merits m = {{[IS_NOT_COMMA] = s->separator != ',',
                 [WIDTH] = header->count,
                 [HAS_NAMES_ONLY] = header->numbers == 0}};
    for (const row_shape *row = header; row < s->rows + s->count; row++) {
        m.of[AGREEING_ROWS] += row->count > 1 && row->extent <= header->count;
        m.of[FIGURES] += s->separator == ',' ? row->numbers : row->number_starts;
    }
    return m;
}

static bool is_better(const sample *a, const sample *b) {
    merits ours = judge(a);
    merits theirs = judge(b);
    size_t i = 0;
    while (i + 1 < MERITS && ours.of[i] == theirs.of[i]) {
        i++;
    }
    return ours.of[i] > theirs.of[i];
}

/* Whether the separator occurs outside quoted cells, before it is known what separates those. */
static bool occurs_bare(const char *text, char separator) {
    char previous = '\n';
    for (const char *start = text; *text && *text != separator; previous = *text++) {
        if (text - start > SAMPLE_BYTES) {
            return false;
        }
        if (*text == '"' && strchr(SEPARATORS "\r\n\"", previous)) {
            text = strchr(text + 1, '"');
            if (!text) {
                return true; /* reading will say where the quote was left open */
            }
        }
    }
    return *text != '\0';
}

static sample sample_by(const char *text, char separator) {
    sample s = {.separator = separator};
    wt_csv_rows("", text, separator, note_shape, &s, NULL);
    return s;
}

/* As R's write.table has it. Spaces separate cells if the names around them are quoted, or if they
 * cut every row alike, and into more than a number and its unit. */
static bool is_spaced(const char *text, const sample *s) {
    if (text[0] == '"') {
        return memmem(text, strcspn(text, "\r\n"), "\" \"", 3) != NULL;
    }
    bool alike = s->count > 1 && s->rows[0].count > 1 && s->rows[0].numbers == 0;
    bool has_numbers = false;
    for (size_t i = 1; alike && i < s->count; i++) {
        const row_shape *row = &s->rows[i];
        alike = row->count == s->rows[1].count && row->count - s->rows[0].count <= 1;
        has_numbers |= row->numbers > !isnan(row->first);
    }
    return alike && has_numbers;
}

/* Excel's line "sep=;". 0 if there is none. */
static char stated_separator(const char *text) {
    text += *text == '"';
    bool stated = strncmp(text, "sep=", 4) == 0 && text[4] && !strchr("\"\r\n", text[4]);
    return (char)(stated && strchr("\"\r\n", text[5]) ? text[4] : 0);
}

static sample take_sample(const char *text) {
    sample best = sample_by(text, ',');
    for (const char *separator = &SEPARATORS[1]; *separator; separator++) {
        sample s = sample_by(occurs_bare(text, *separator) ? text : "", *separator);
        best = is_better(&s, &best) ? s : best;
    }
    if (best.count == 0 || best.rows[header_row(&best)].count == 1) {
        sample spaced = sample_by(text, ' ');
        best = is_spaced(text, &spaced) ? spaced : best;
    }
    return best;
}

/* R's write.table starts each row with its name, and gives that no header. With commas, the extra
 * cell might be half of a decimal comma instead, unless it is a number in quotes. */
static bool is_row_name(const sample *s, const row_shape *row) {
    if (isnan(row->first)) {
        return row->starts_quoted && row->extent == row->count && strchr(" \t", s->separator);
    }
    return row->first == floor(row->first) && row->first != row[-1].first &&
           (row->starts_quoted ||
            (s->separator != ',' && row->first > 0 && !(row->first < row[-1].first)));
}

static bool has_row_names(const sample *s, size_t header) {
    bool found = header + 1 < s->count;
    for (size_t i = header + 1; found && i < s->count; i++) {
        found = s->rows[i].count == s->rows[header].count + 1 && is_row_name(s, &s->rows[i]);
    }
    return found;
}

wt_csv_layout wt_csv_find_layout(const char *text, wattle_decimal decimal) {
    char stated = stated_separator(text);
    sample s = stated ? sample_by(text, stated) : take_sample(text);
    if (stated && s.count > 0) {
        memmove(s.rows, s.rows + 1, --s.count * sizeof *s.rows);
    }
    size_t header = header_row(&s);
    const row_shape *row = &s.rows[header];
    /* A spreadsheet saves one column with no separator, and so with its decimal commas bare. */
    if (decimal == WATTLE_DECIMAL_COMMA && s.separator == ',' && row->count == 1) {
        return (wt_csv_layout){';', row->line, 1, false};
    }
    return (wt_csv_layout){s.separator, s.count ? row->line : SIZE_MAX, row->extent,
                           has_row_names(&s, header)};
}
