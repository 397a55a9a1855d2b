/* dcgmi dmon: "#Entity" and the fields' short names, a line of units, then "GPU 0" and its values.
 * It prints no times, though wrappers put one before each line. */
#include "logs/formats.h"
#include "logs/sheet.h"

#include <string.h>

static bool recognises(const char *line) {
    const char *mark = strchr(line, '#');
    if (!mark) {
        return false;
    }
    mark += strspn(mark, "# ");
    return strncmp(mark, "Entity ", 7) == 0 ||
           (strncmp(mark, "GPU ", 4) == 0 && (strstr(mark, " POWER") || strstr(mark, " TOTEC")));
}

/* A model's name has single spaces in it, and wider ones after it. */
static void join_model(wt_cells *cells) {
    size_t kept = 0;
    bool in_name = false;
    for (size_t i = 0; i < cells->count; i++) {
        wt_cell cell = cells->items[i];
        if (in_name && cell.start == cells->items[kept - 1].end + 1) {
            cells->items[kept - 1].end = cell.end;
        } else {
            cells->items[kept++] = cell;
            in_name = wt_cell_is(cell, "NVIDIA") || wt_cell_is(cell, "Tesla");
        }
    }
    cells->count = kept;
}

static bool split(const char *line, wt_cells *cells) {
    line += strspn(line, " \t");
    if (recognises(line)) {
        line += strspn(line, "# ");
    } else if (strncmp(line, "GPU ", 4) == 0) {
        line += 4;
    } else if (!wt_is_digit(*line)) {
        return false; /* units, or a slice ("GPU-I 3") that repeats its card's power */
    }
    wt_cells_split(cells, line, strlen(line), ' ');
    join_model(cells);
    return true;
}

static size_t either(const wt_cells *header, const char *name, const char *other) {
    size_t column = wt_header_find(header, name);
    return column != WT_ABSENT ? column : wt_header_find(header, other);
}

static bool describe(wt_log *log, const wt_cells *header, wt_sheet *sheet, wattle_error *error) {
    (void)log;
    sheet->device = 0;
    sheet->model = wt_header_find(header, "DVNAM");
    wt_gauge *gauge = wt_sheet_gauge(sheet, "gpu", WT_KIND_GPU);
    gauge->power = either(header, "POWER", "POWINST");
    gauge->counter = wt_header_find(header, "TOTEC");
    gauge->counter_scale = 1e-3;
    gauge->freq = wt_header_find(header, "SMCLK");
    gauge->power_cap = either(header, "EPLMT", "PMLMT");
    gauge->use = wt_header_find(header, "GPUTL");
    if (gauge->power == WT_ABSENT && gauge->counter == WT_ABSENT) {
        wt_error_set(error, WATTLE_BAD_INPUT, "this dcgmi log has neither POWER nor TOTEC");
        return wt_remedy(error, "record them with dcgmi dmon -e 155,156");
    }
    return true;
}

static bool read_log(wt_log *log, wattle_error *error) {
    static const wt_dialect dialect = {recognises, describe, split};
    return wt_sheet_read(log, &dialect, NULL, error);
}

const wt_log_format wt_format_dcgmi = {"dcgmi", recognises, read_log, false};
