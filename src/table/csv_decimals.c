/* Decides, a column at a time, whether "1,5" and "1.234" use a decimal comma or a decimal point. */
#include "table/csv.h"

#include "base/array.h"
#include "base/units.h"

#include <string.h>

enum { POINT = 1, COMMA = 2, EITHER = POINT | COMMA, LONGEST = 64 };

/* Spells typeset spaces, apostrophes and minus signs in ASCII, and trims the ends. False if the
 * text is too long to be a number. */
static bool untypeset(const char *text, char ascii[LONGEST]) {
    static const char *const forms[][2] = {
        {"\u00A0", " "}, {"\u2009", " "}, {"\u202F", " "}, {"\u2019", "'"}, {"\u2212", "-"}};
    size_t length = 0;
    while (*text && length + 1 < LONGEST) {
        char c = *text++;
        for (size_t i = 0; (unsigned char)c >= 0x80 && i < WT_COUNT(forms); i++) {
            if (strncmp(text - 1, forms[i][0], strlen(forms[i][0])) == 0) {
                text += strlen(forms[i][0]) - 1;
                c = forms[i][1][0];
            }
        }
        ascii[length] = c;
        length += length > 0 || c != ' ';
    }
    while (length > 0 && ascii[length - 1] == ' ') {
        length--;
    }
    ascii[length] = '\0';
    return !*text;
}

static size_t digits(const char *text) {
    size_t count = 0;
    while (text[count] >= '0' && text[count] <= '9') {
        count++;
    }
    return count;
}

/* Bytes in the thousands marks and groups at `text`. India writes 12,34,567.8; without
 * decimals, that is more likely a list, such as the shape 8,64,128. */
static size_t groups_length(const char *text, char decimal_mark) {
    size_t length = 0;
    while (decimal_mark == '.' && text[length] == ',' && digits(text + length + 1) == 2) {
        length += 3;
    }
    size_t pairs = length;
    while (text[length] && text[length] != decimal_mark && strchr(".,' ", text[length]) &&
           digits(text + length + 1) == 3) {
        length += 4;
    }
    bool is_list = pairs > 0 && text[length] != '.';
    /* Nobody groups the digits before an exponent, so 1,234E+03 has a decimal comma. */
    return is_list || (text[length] | 0x20) == 'e' || length == pairs ? 0 : length;
}

/* Rewrites a number, perhaps with a unit after it, in the plain form. False if it is not a number
 * with this decimal mark. */
static bool rewrite(const char *cell, char decimal_mark, char plain[LONGEST]) {
    char ascii[LONGEST] = "";
    if (!untypeset(cell, ascii)) {
        return false;
    }
    const char *text = ascii;
    size_t sign = *text == '-' || *text == '+';
    size_t leading = digits(text + sign);
    bool may_group = leading >= 1 && leading <= 3 && text[sign] != '0';
    size_t length = sign + leading;
    memcpy(plain, text, length);
    text += length;
    for (size_t left = may_group ? groups_length(text, decimal_mark) : 0; left > 0; left--) {
        plain[length] = *text;
        length += digits(text++) > 0;
    }
    if (*text == '.' && decimal_mark != '.') {
        return false;
    }
    memcpy(plain + length, text, strlen(text) + 1);
    if (*text == decimal_mark) {
        plain[length] = '.';
    }
    double value = 0;
    wt_unit unit = WT_PLAIN;
    const char *rest = wt_number_prefix(plain, &value);
    return rest && (!*rest || wt_unit_lookup(rest + strspn(rest, " "), &unit, &value));
}

/* The mark in a cell that is digits, a '.' or a ',', and digits; otherwise NULL. Nearly every
 * number is that or whole, and so is spared `rewrite`. */
static const char *only_mark(const char *text) {
    const char *mark = text + digits(text);
    bool is_simple = mark > text && (*mark == '.' || *mark == ',') && !mark[1 + digits(mark + 1)];
    return is_simple ? mark : NULL;
}

/* The conventions under which a cell is a number. */
static int readings(const char *text) {
    const char *mark = only_mark(text);
    if (mark) {
        bool may_group = mark - text <= 3 && *text != '0' && digits(mark + 1) == 3;
        return may_group ? EITHER : (*mark == '.' ? POINT : COMMA);
    }
    if (!text[digits(text)] || !strchr("+-.,0123456789 \xC2\xE2", *text)) {
        return text[digits(text)] ? 0 : EITHER;
    }
    char plain[LONGEST];
    return (rewrite(text, '.', plain) ? POINT : 0) | (rewrite(text, ',', plain) ? COMMA : 0);
}

/* The conventions under which every number in the column can be read; 0 for a column of text. A
 * few cells of text among numbers do not count, so that an error later names them and no other. */
static int conventions(const wattle_table *table, size_t column) {
    int possible = EITHER;
    size_t numbers = 0;
    size_t others = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        const char *text = wattle_table_text(table, row, column);
        int readable = readings(text);
        if (!wt_is_missing(text)) {
            possible &= readable ? readable : EITHER;
            numbers += readable != 0;
            others += readable == 0;
        }
    }
    return numbers >= others ? possible : 0;
}

static void rewrite_column(wattle_table *table, size_t column, int convention) {
    char decimal_mark = convention == COMMA ? ',' : '.';
    for (size_t row = 0; row < table->row_count; row++) {
        const char *text = wattle_table_text(table, row, column);
        const char *mark = only_mark(text);
        char plain[LONGEST];
        if (wt_table_type(table, row, column) == WT_CELL_DOUBTFUL ||
            (convention == EITHER && strchr(text, ','))) {
            continue;
        }
        if (mark && *mark == decimal_mark) {
            table->text.data[mark - table->text.data] = '.';
        } else if (text[digits(text)] && rewrite(text, decimal_mark, plain) &&
                   strcmp(plain, text) != 0) {
            wt_table_put(table, row, column, WT_CELL_UNTYPED, plain, strlen(plain));
        }
    }
}

static void mark_points_doubtful(wattle_table *table, size_t column) {
    for (size_t row = 0; row < table->row_count; row++) {
        const char *text = wattle_table_text(table, row, column);
        char plain[LONGEST];
        if (strchr(text, '.') && rewrite(text, ',', plain)) {
            memcpy(plain, text, strlen(text) + 1); /* the table's own text may move */
            wt_table_put(table, row, column, WT_CELL_DOUBTFUL, plain, strlen(plain));
        }
    }
}

/* Semicolons come from places where 1.234 may be 1234. Beside a 987 it probably is; otherwise the
 * point is more likely decimal, and the user is told of the guess. */
static void question_points(wattle_table *table, size_t column) {
    size_t line = 0;
    bool has_whole = false;
    for (size_t row = 0; row < table->row_count && row < table->line_capacity; row++) {
        const char *text = wattle_table_text(table, row, column);
        line = !line && strchr(text, '.') && readings(text) ? table->lines[row] : line;
        has_whole |= digits(text) > 0 && digits(text) <= 3 && !text[digits(text)];
    }
    if (line && has_whole) {
        mark_points_doubtful(table, column);
    } else if (!table->guess_line) {
        table->guess_line = line;
    }
}

void wt_csv_settle_decimals(wattle_table *table, char separator, wattle_decimal decimal) {
    size_t columns = wattle_table_columns(table);
    unsigned char possible[WT_MAX_COLUMNS];
    int shown = 0; /* by the columns that can be read in only one way */
    for (size_t i = 0; i < columns; i++) {
        possible[i] = (unsigned char)conventions(table, i);
        shown |= possible[i] == EITHER ? 0 : possible[i];
    }
    int file = shown ? shown : EITHER;
    if (decimal != WATTLE_DECIMAL_DETECT) {
        file = decimal == WATTLE_DECIMAL_COMMA ? COMMA : POINT;
    } else if (file == EITHER && shown && separator == ',') {
        file = POINT; /* among decimal points, a quoted "0,1" is a list */
    }
    /* For the same reason, a quoted "0,1" alone is too little to multiply a 1.234 by 1000. */
    bool shaky = decimal == WATTLE_DECIMAL_DETECT && file == COMMA && separator == ',';
    for (size_t i = 0; i < columns; i++) {
        if (shaky && possible[i] == EITHER) {
            mark_points_doubtful(table, i);
        } else if (file == EITHER && separator == ';' && possible[i] == EITHER) {
            question_points(table, i);
        }
        if (possible[i] & file) {
            rewrite_column(table, i, possible[i] & file);
        }
    }
}
