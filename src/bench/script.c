#include "bench/script.h"

#include "base/shell.h"
#include "bench/shell_scan.h"

#include <ctype.h>
#include <string.h>

enum { PLACEHOLDER_LENGTH = sizeof WT_PLACEHOLDER - 1 };

static bool at_placeholder(const char *text) {
    return strncmp(text, WT_PLACEHOLDER, PLACEHOLDER_LENGTH) == 0;
}

bool wt_script_is_simple(const char *script) {
    script += strspn(script, " ");
    size_t spaces = 0;
    for (const char *c = script; *c; c += at_placeholder(c) ? PLACEHOLDER_LENGTH : 1) {
        spaces += *c == ' ';
        if (*c != ' ' && !at_placeholder(c) && !wt_shell_is_plain((char[]){*c, '\0'})) {
            return false;
        }
    }
    bool assigns = script[strcspn(script, " =")] == '=';
    return *script && !assigns && spaces < WT_MOST_WORDS;
}

bool wt_script_runs_problem(const char *script) {
    for (const char *c = script; *c; c += strcspn(c, ";|&(\n")) {
        c += strspn(c, ";|&(\n \t'\"");
        if (at_placeholder(c)) {
            return true;
        }
    }
    return false;
}

void wt_script_words(const char *script, const char *problem, wt_text *words) {
    while (*(script += strspn(script, " "))) {
        while (*script && *script != ' ') {
            bool replaced = problem && at_placeholder(script);
            wt_text_append(words, replaced ? problem : script, replaced ? strlen(problem) : 1);
            script += replaced ? PLACEHOLDER_LENGTH : 1;
        }
        wt_text_append(words, "", 1);
    }
}

/* Moves past the next piece of a script, and says whether that was the placeholder. Where the shell
 * would expand ${problem}, whoever wrote that meant the placeholder. */
static bool advance(wt_shell_scan *scan, const char **script) {
    const char *c = *script;
    size_t length = wt_shell_scan_step(scan, c);
    bool dollar = *c == '$' && length == 1 && wt_shell_scan_context(scan) != WT_IN_SINGLE_QUOTES;
    bool found = at_placeholder(c + dollar);
    *script += found ? dollar + (size_t)PLACEHOLDER_LENGTH : length;
    return found;
}

static bool ends_in_variable(const wt_text *line) {
    size_t start = line->length;
    while (start > 0 &&
           (isalnum((unsigned char)line->data[start - 1]) || line->data[start - 1] == '_')) {
        start--;
    }
    return start > 0 && start < line->length && line->data[start - 1] == '$';
}

/* A plain problem goes in as it is, which also serves arithmetic and a second shell. Quotes keep
 * it from joining the name of a variable, and from being an assignment or the 2 of "2>file". */
static void put_plain(const char *problem, wt_shell_context context, char next, wt_text *line) {
    bool unquoted = context <= WT_IN_BACKQUOTES;
    bool joins = ends_in_variable(line);
    if (unquoted && (joins || next == '<' || next == '>' || strpbrk(problem, "=,"))) {
        wt_text_printf(line, "'%s'", problem);
    } else {
        wt_text_printf(line, "%s%s", context == WT_IN_DOUBLE_QUOTES && joins ? "\"\"" : "",
                       problem);
    }
}

/* The shell never parses what a variable holds, so even where the scan misreads a script (in a case
 * pattern, say) nothing in the problem can run. */
static const char *stand_in(wt_shell_context context) {
    return context == WT_IN_DOUBLE_QUOTES   ? "${WATTLE_PROBLEM}"
           : context == WT_IN_SINGLE_QUOTES ? "'\"$WATTLE_PROBLEM\"'"
                                            : "\"$WATTLE_PROBLEM\"";
}

void wt_script_line(const char *script, const char *problem, wt_text *line) {
    wt_shell_scan scan = {0};
    while (*script) {
        const char *piece = script;
        if (!advance(&scan, &script) || !problem) {
            wt_text_append(line, piece, (size_t)(script - piece));
        } else if (wt_shell_is_plain(problem)) {
            put_plain(problem, wt_shell_scan_context(&scan), *script, line);
        } else {
            wt_text_printf(line, "%s", stand_in(wt_shell_scan_context(&scan)));
        }
    }
}

const char *wt_script_unsafe_place(const char *script) {
    static const char *const places[] = {[WT_IN_DOLLAR_QUOTES] = "in $'...'",
                                         [WT_IN_ARITHMETIC] = "in arithmetic",
                                         [WT_IN_HERE_DOCUMENT] = "in or after a here-document"};
    wt_shell_scan scan = {0};
    const char *place = NULL;
    while (*script && !place) {
        if (advance(&scan, &script)) {
            place = wt_shell_scan_is_code(&scan) ? "in the code for a second shell"
                                                 : places[wt_shell_scan_context(&scan)];
        }
    }
    return place;
}
