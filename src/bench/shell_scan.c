#include "bench/shell_scan.h"

#include "base/array.h"

#include <string.h>

#define SEPARATORS ";|&(`\n"
#define WORD_ENDS " \t" SEPARATORS

wt_shell_context wt_shell_scan_context(const wt_shell_scan *scan) {
    return scan->open[scan->depth];
}

bool wt_shell_scan_is_code(const wt_shell_scan *scan) {
    return scan->stage >= WT_IN_CODE_WORD;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool ends_with(const char *word, size_t length, const char *end) {
    return length >= strlen(end) && starts_with(word + length - strlen(end), end);
}

static bool is_word(const char *word, size_t length, const char *wanted) {
    return length == strlen(wanted) && starts_with(word, wanted);
}

static wt_shell_stage after_word(wt_shell_stage stage, const char *word) {
    static const char *const preludes[] = {"if", "then", "elif", "else", "while",
                                           "do", "!",    "{",    "time"};
    size_t length = strcspn(word, WORD_ENDS);
    length -= length > 1 && strchr("'\"", word[length - 1]);
    bool is_option = *word == '-' || *word == '+';
    if (stage == WT_IN_CODE || (stage == WT_BEFORE_CODE && is_option)) {
        return stage;
    }
    if (stage == WT_BEFORE_CODE) {
        return WT_IN_CODE_WORD;
    }
    if (stage == WT_IN_SHELL_OPTIONS && (is_option || is_word(word, length, "pipefail"))) {
        return is_option && word[1] != '-' && memchr(word, 'c', length) ? WT_BEFORE_CODE : stage;
    }
    for (size_t i = 0; stage == WT_BEFORE_PROGRAM && i < WT_COUNT(preludes); i++) {
        if (is_word(word, length, preludes[i])) {
            return stage;
        }
    }
    if (is_word(word, length, "ssh") || ends_with(word, length, "/ssh") ||
        (stage == WT_BEFORE_PROGRAM && is_word(word, length, "eval"))) {
        return WT_IN_CODE;
    }
    bool is_shell = (ends_with(word, length, "sh") && !ends_with(word, length, ".sh")) ||
                    ends_with(word, length, "$SHELL");
    return is_shell ? WT_IN_SHELL_OPTIONS : WT_IN_ARGUMENTS;
}

/* What a substitution prints within code is code too, whatever commands it has. */
static void follow_words(wt_shell_scan *scan, const char *c) {
    bool starts_word = !scan->in_word && !strchr(WORD_ENDS, *c);
    scan->in_word = !strchr(WORD_ENDS, *c);
    if (wt_shell_scan_is_code(scan) && scan->depth > scan->stage_depth) {
        return;
    }
    scan->stage_depth = scan->depth;
    if (starts_word) {
        scan->stage = after_word(scan->stage, c);
    } else if (*c == '`' && scan->stage >= WT_BEFORE_CODE) {
        scan->stage = after_word(scan->stage, "");
    } else if (strchr(SEPARATORS, *c)) {
        scan->stage = WT_BEFORE_PROGRAM;
    }
}

static void enter(wt_shell_scan *scan, wt_shell_context context) {
    if (scan->depth + 1 < WT_COUNT(scan->open)) {
        scan->open[++scan->depth] = context;
    }
}

/* What only counts outside quotes. */
static size_t follow_unquoted(wt_shell_scan *scan, const char *c) {
    if (starts_with(c, "$'")) {
        enter(scan, WT_IN_DOLLAR_QUOTES);
        return 2;
    }
    if (starts_with(c, "<<")) {
        scan->here_document_due |= c[2] != '<';
        return c[2] == '<' ? 3 : 2;
    }
    if (*c == '\n' && scan->here_document_due) {
        enter(scan, WT_IN_HERE_DOCUMENT);
    } else if (*c == '(') {
        enter(scan, c[1] == '(' ? WT_IN_ARITHMETIC : WT_UNQUOTED);
    } else if (*c == '\'' || *c == '"') {
        enter(scan, *c == '"' ? WT_IN_DOUBLE_QUOTES : WT_IN_SINGLE_QUOTES);
    }
    return 1;
}

/* What counts in double quotes too. 0 if there is none here. */
static size_t follow_expansion(wt_shell_scan *scan, const char *c) {
    if (starts_with(c, "$(")) {
        enter(scan, c[2] == '(' ? WT_IN_ARITHMETIC : WT_UNQUOTED);
        scan->in_word = false;
        scan->stage = wt_shell_scan_is_code(scan) ? scan->stage : WT_BEFORE_PROGRAM;
        return 2;
    }
    if (*c == '`') {
        enter(scan, WT_IN_BACKQUOTES);
        return 1;
    }
    return (*c == '\\' && c[1]) || starts_with(c, "$$") ? 2 : 0;
}

size_t wt_shell_scan_step(wt_shell_scan *scan, const char *text) {
    static const char closers[] = {
        [WT_UNQUOTED] = ')',          [WT_IN_BACKQUOTES] = '`',     [WT_IN_DOUBLE_QUOTES] = '"',
        [WT_IN_SINGLE_QUOTES] = '\'', [WT_IN_DOLLAR_QUOTES] = '\'', [WT_IN_ARITHMETIC] = ')',
        [WT_IN_COMMENT] = '\n',       [WT_IN_HERE_DOCUMENT] = '\0'};
    wt_shell_context context = wt_shell_scan_context(scan);
    if (scan->depth > 0 && *text == closers[context]) {
        scan->depth--;
        scan->in_word = true;
        scan->stage = scan->depth < scan->stage_depth ? WT_IN_ARGUMENTS : scan->stage;
        /* A comment's newline also ends the command before it. */
        return context == WT_IN_COMMENT ? wt_shell_scan_step(scan, text) : 1;
    }
    if (context == WT_IN_SINGLE_QUOTES || context >= WT_IN_COMMENT) {
        return 1;
    }
    if (context == WT_IN_DOLLAR_QUOTES) {
        return *text == '\\' && text[1] ? 2 : 1;
    }
    bool unquoted = context <= WT_IN_BACKQUOTES;
    if (unquoted && *text == '#' && !scan->in_word) {
        enter(scan, WT_IN_COMMENT);
        return 1;
    }
    if (unquoted) {
        follow_words(scan, text);
    }
    size_t length = follow_expansion(scan, text);
    if (context == WT_IN_ARITHMETIC && *text == '(') {
        enter(scan, WT_IN_ARITHMETIC);
    }
    return length ? length : unquoted ? follow_unquoted(scan, text) : 1;
}
