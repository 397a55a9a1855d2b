/* nvidia-smi dmon: a line of names and one of units, each after a '#', then a row for each GPU.
 * With -o T or -o DT a stamp starts each row; with --format csv, commas part the cells. */
#include "logs/formats.h"
#include "logs/sheet.h"

#include <string.h>

static const char *names_of(const char *line) {
    const char *mark = strchr(line, '#');
    const char *gpu = mark ? strstr(mark, "gpu") : NULL;
    /* Only "Date" and "Time" come before it. */
    return gpu && mark + strspn(mark, "#DateTim, \t") == gpu && strchr(" ,", gpu[3]) ? gpu : NULL;
}

static bool recognises(const char *line) {
    const char *names = names_of(line);
    return names && (strstr(names, " pwr") || strstr(names, " sm") || strstr(names, "clk") ||
                     strstr(names, " fb"));
}

static bool split(const char *line, wt_cells *cells) {
    const char *names = names_of(line);
    line = names ? names : line;
    wt_cells_split(cells, line, strlen(line), strchr(line, ',') ? ',' : ' ');
    return cells->count > 0 && *cells->items[0].start != '#';
}

static bool describe(wt_log *log, const wt_cells *header, wt_sheet *sheet, wattle_error *error) {
    (void)log;
    sheet->device = wt_header_find(header, "gpu");
    wt_gauge *gauge = wt_sheet_gauge(sheet, "gpu", WT_KIND_GPU);
    gauge->power = wt_header_find(header, "pwr");
    gauge->freq = wt_header_find(header, "pclk");
    gauge->use = wt_header_find(header, "sm");
    if (gauge->power == WT_ABSENT) {
        wt_error_set(error, WATTLE_BAD_INPUT, "this nvidia-smi dmon log has no pwr column");
        return wt_remedy(error, "record it with nvidia-smi dmon -s puc -o DT");
    }
    return true;
}

static bool read_log(wt_log *log, wattle_error *error) {
    static const wt_dialect dialect = {recognises, describe, split};
    return wt_sheet_read(log, &dialect, NULL, error);
}

const wt_log_format wt_format_dmon = {"nvidia-smi-dmon", recognises, read_log, false};
