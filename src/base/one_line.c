#include "base/one_line.h"

#include <stdio.h>
#include <string.h>

wt_one_line_text wt_one_line(const char *text) {
    wt_one_line_text line;
    snprintf(line.text, sizeof line.text, "%s", text);
    for (char *at = line.text; (at = strchr(at, '\n'));) {
        *at = '?';
    }
    return line;
}
