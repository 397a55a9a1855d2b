/* nvidia-smi --query-gpu=... --format=csv, with units or without, and with columns that a wrapper
 * has added. headless.c handles noheader. */
#include "logs/formats.h"
#include "logs/heading.h"
#include "logs/sheet.h"

#include "base/array.h"

#include <string.h>

static bool has_figure(const char *line) {
    for (const char *at = line; (at = strpbrk(at, ",;\t")); at++) {
        if (wt_is_digit(at[1 + strspn(at + 1, " ")])) {
            return true;
        }
    }
    return false;
}

static bool recognises(const char *line) {
    static const char *const signs[] = {"power.draw", "utilization.gpu", "temperature.gpu",
                                        "memory.used"};
    for (size_t i = 0; i < WT_COUNT(signs); i++) {
        if (strcasestr(line, signs[i])) {
            return !strstr(line, "--query") && !strpbrk(line, "={") && !has_figure(line);
        }
    }
    return false;
}

/* The column of the earliest of `names` that is there. */
static size_t first_of(size_t (*finder)(const wt_cells *, const char *), const wt_cells *header,
                       const char *names) {
    size_t column = WT_ABSENT;
    while (*names && column == WT_ABSENT) {
        size_t length = strcspn(names, " ");
        column = finder(header, wt_cell_string((wt_cell){names, names + length}).text);
        names += length + (names[length] == ' ');
    }
    return column;
}

static size_t find(const wt_cells *header, const char *names) {
    return first_of(wt_header_find, header, names);
}

static size_t find_quantity(const wt_cells *header, const char *names) {
    return first_of(wt_header_find_quantity, header, names);
}

static void find_throttles(const wt_cells *header, wt_gauge *gauge) {
    static const char *const reasons[] = {"reasons.active",      "sw_power_cap",
                                          "hw_slowdown",         "hw_thermal_slowdown",
                                          "sw_thermal_slowdown", "hw_power_brake_slowdown"};
    for (size_t i = 0; i < header->count; i++) {
        wt_cell_copy name = wt_cell_string(header->items[i]);
        for (size_t j = 0; j < WT_COUNT(reasons); j++) {
            if (wt_cell_starts(header->items[i], "clocks") &&
                wt_name_occurs(name.text, reasons[j]) && !wt_name_occurs(name.text, "counters") &&
                gauge->throttle_count < WT_MAX_THROTTLES) {
                gauge->throttles[gauge->throttle_count++] = i;
            }
        }
    }
}

static bool has_numbers(const wt_log *log, const wt_sheet *sheet, size_t column) {
    return column != WT_ABSENT && wt_sheet_first_figure(log, sheet, column).text[0];
}

/* The three are one GPU's, which may leave some at [N/A]. An average misses less between samples
 * than an instant does. Wrappers rename them. */
static size_t find_power(const wt_log *log, const wt_cells *header, const wt_sheet *sheet) {
    static const char *const names[] = {"power.draw", "power.draw.average", "power.draw.instant"};
    for (size_t i = 0; i < WT_COUNT(names); i++) {
        if (has_numbers(log, sheet, find_quantity(header, names[i]))) {
            return find_quantity(header, names[i]);
        }
    }
    return find_quantity(header, "power.draw power.draw.average power.draw.instant power");
}

static bool describe(wt_log *log, const wt_cells *header, wt_sheet *sheet, wattle_error *error) {
    sheet->time = find_quantity(header, "timestamp time datetime date ts epoch elapsed");
    sheet->time_scale = wt_heading_scale(header, sheet->time, 0);
    sheet->date = find(header, "date");
    sheet->date = sheet->date == sheet->time ? WT_ABSENT : sheet->date;
    sheet->host = find(header, "host hostname node");
    /* A wrapper that asks about each GPU in turn numbers them itself, and may see index 0 for all.
     */
    sheet->device = find(header, "gpu_id gpu_index gpu index uuid gpu_uuid pci.bus_id gpu_bus_id "
                                 "pci.bus serial gpu_serial");
    if (sheet->device == find(header, "gpu") && !has_numbers(log, sheet, sheet->device) &&
        find(header, "index") != WT_ABSENT) {
        sheet->device = find(header, "index");
    }
    sheet->model = find(header, "name gpu_name");
    sheet->takes_turns = true;
    wt_gauge *gauge = wt_sheet_gauge(sheet, "gpu", WT_KIND_GPU);
    gauge->power = find_power(log, header, sheet);
    gauge->power_scale = wt_heading_scale(header, gauge->power, 1);
    gauge->freq =
        find_quantity(header, "clocks.current.sm clocks.sm clocks.current.graphics clocks.gr");
    gauge->power_cap = find_quantity(header, "enforced.power.limit power.limit");
    gauge->use = find(header, "utilization.gpu");
    find_throttles(header, gauge);
    size_t module = find_quantity(header, "module.power.draw.average module.power.draw.instant");
    if (has_numbers(log, sheet, module)) {
        wt_sheet_gauge(sheet, "module", WT_KIND_MODULE)->power = module;
    } else if (gauge->power == WT_ABSENT) {
        wt_error_set(error, WATTLE_BAD_INPUT, "this nvidia-smi log has no power.draw column");
        return wt_remedy(error, "record it with --query-gpu=timestamp,index,name,power.draw,"
                                "clocks.sm,utilization.gpu --format=csv -lms 100");
    }
    return true;
}

bool wt_nvidia_smi_read(wt_log *log, const char *header, wattle_error *error) {
    static const wt_dialect dialect = {.is_header = recognises, .describe = describe};
    log->source = wt_format_nvidia_smi.name;
    return wt_sheet_read(log, &dialect, header, error);
}

static bool read_log(wt_log *log, wattle_error *error) {
    return wt_nvidia_smi_read(log, NULL, error);
}

const wt_log_format wt_format_nvidia_smi = {"nvidia-smi", recognises, read_log, false};
