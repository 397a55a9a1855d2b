/* EnergiBridge: Delta, Time in milliseconds since 1970, and whatever the machine offers. Its
 * energies are the raw RAPL counters, which wrap. */
#include "logs/formats.h"
#include "logs/heading.h"
#include "logs/sheet.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *start, *name;
    wt_kind kind;
} columns[] = {
    {"PACKAGE_ENERGY", "package", WT_KIND_PACKAGE}, {"CPU_ENERGY", "package", WT_KIND_PACKAGE},
    {"CPU_POWER", "package", WT_KIND_PACKAGE},      {"DRAM_ENERGY", "dram", WT_KIND_DRAM},
    {"PP0_ENERGY", "core", WT_KIND_CORE},           {"PP1_ENERGY", "uncore", WT_KIND_UNCORE},
    {"SYSTEM_POWER", "system", WT_KIND_PLATFORM},
};

static bool recognises(const char *line) {
    if (!strcasestr(line, "Delta") || strchr(line, '=')) {
        return false;
    }
    bool has_column = wt_name_occurs(line, "CPU_USAGE_0") || wt_name_occurs(line, "GPU0_POWER");
    for (size_t i = 0; i < WT_COUNT(columns); i++) {
        has_column |= wt_name_occurs(line, columns[i].start);
    }
    wt_cells cells = {0};
    wt_cells_split(&cells, line, strlen(line), wt_separator_of(line));
    bool has_times = wt_header_find(&cells, "Delta") != WT_ABSENT &&
                     wt_header_find_quantity(&cells, "Time") != WT_ABSENT;
    free(cells.items);
    return has_column && has_times;
}

static wt_gauge *add(wt_sheet *sheet, const char *name, wt_kind kind, const wt_cells *header,
                     size_t column) {
    wt_gauge *gauge = wt_sheet_gauge(sheet, name, kind);
    if (gauge) {
        bool is_energy = wt_name_occurs(wt_cell_string(header->items[column]).text, "ENERGY");
        *(is_energy ? &gauge->counter : &gauge->power) = column;
        /* NVML's milliwatts went without a unit in early versions. */
        gauge->power_scale = gauge->counter_scale =
            wt_heading_scale(header, column, kind == WT_KIND_GPU ? 1e-3 : 1);
        gauge->may_wrap = true;
        gauge->optional = true;
    }
    return gauge;
}

static void add_gpu(const wt_cells *header, size_t column, wt_sheet *sheet) {
    wt_cell_copy heading = wt_cell_string(header->items[column]);
    int digits = (int)strspn(heading.text + 3, "0123456789");
    char name[48];
    snprintf(name, sizeof name, "gpu%s%.*s", digits ? "-" : "", digits, heading.text + 3);
    wt_gauge *gauge = add(sheet, name, WT_KIND_GPU, header, column);
    if (gauge) {
        snprintf(name, sizeof name, "GPU%.*s_USAGE", digits, heading.text + 3);
        gauge->use = wt_header_find(header, name);
    }
}

static bool describe(wt_log *log, const wt_cells *header, wt_sheet *sheet, wattle_error *error) {
    sheet->time = wt_header_find_quantity(header, "Time");
    sheet->time_scale = wt_heading_scale(header, sheet->time, 1e-3);
    if (strspn(wt_sheet_first_figure(log, sheet, sheet->time).text, "0123456789") >= 10) {
        sheet->time_scale = 0; /* an epoch, whose size tells its unit */
    }
    for (size_t j = 0; j < WT_COUNT(columns); j++) {
        for (size_t i = 0; i < header->count; i++) {
            if (wt_name_skip(header->items[i], columns[j].start)) {
                add(sheet, columns[j].name, columns[j].kind, header, i);
            }
        }
    }
    for (size_t i = 0; i < header->count; i++) {
        wt_cell_copy heading = wt_cell_string(header->items[i]);
        if (wt_cell_starts(header->items[i], "GPU") && wt_name_occurs(heading.text, "POWER") &&
            !wt_name_occurs(heading.text, "LIMIT")) {
            add_gpu(header, i, sheet);
        }
    }
    if (sheet->gauge_count == 0) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "this EnergiBridge log has no energy or power column");
        return wt_remedy(error, "record it again with access to the machine's sensors");
    }
    return true;
}

static bool read_log(wt_log *log, wattle_error *error) {
    static const wt_dialect dialect = {.is_header = recognises, .describe = describe};
    return wt_sheet_read(log, &dialect, NULL, error);
}

const wt_log_format wt_format_energibridge = {"energibridge", recognises, read_log, false};
