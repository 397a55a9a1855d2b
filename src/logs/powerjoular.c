/* PowerJoular: a row a second, for the machine or for one process. "Total Power" is the sum of the
 * other two. */
#include "logs/formats.h"
#include "logs/heading.h"
#include "logs/sheet.h"

#include <string.h>

static bool recognises(const char *line) {
    /* R saves the spaces as points. With underscores, it is someone's own table. */
    return wt_name_occurs(line, "CPU Utilization") && wt_name_occurs(line, "CPU Power") &&
           !strcasestr(line, "CPU_") && (strcasestr(line, "Date") || strcasestr(line, "Timestamp"));
}

static wt_gauge *add(wt_sheet *sheet, const char *name, wt_kind kind, const wt_cells *header,
                     const char *heading) {
    wt_gauge *gauge = wt_sheet_gauge(sheet, name, kind);
    gauge->power = wt_header_find_quantity(header, heading);
    gauge->power_scale = wt_heading_scale(header, gauge->power, 1);
    return gauge;
}

static bool describe(wt_log *log, const wt_cells *header, wt_sheet *sheet, wattle_error *error) {
    (void)log;
    sheet->time = wt_header_find(header, "Date");
    sheet->time = sheet->time != WT_ABSENT ? sheet->time : wt_header_find(header, "Timestamp");
    wt_gauge *cpu = add(sheet, "cpu", WT_KIND_PACKAGE, header, "CPU Power");
    if (wt_header_find_quantity(header, "Total Power") == WT_ABSENT) {
        cpu->note = "PowerJoular's estimate of one process's share";
    }
    add(sheet, "gpu", WT_KIND_GPU, header, "GPU Power")->optional = true;
    return cpu->power != WT_ABSENT ||
           wt_bad_input(error, "this PowerJoular log has no CPU Power column");
}

static bool read_log(wt_log *log, wattle_error *error) {
    static const wt_dialect dialect = {.is_header = recognises, .describe = describe};
    return wt_sheet_read(log, &dialect, NULL, error);
}

const wt_log_format wt_format_powerjoular = {"powerjoular", recognises, read_log, false};
