/* Telling the user of rows that were left out. */
#include "tune/sweep.h"

void wt_omit(wt_omissions *omissions, const wattle_table *table, size_t row, const char *why) {
    if (omissions->count++ == 0) {
        *omissions = (wt_omissions){1, table, row, why};
    }
}

void wt_warn_of_omissions(const wt_omissions *omissions, wattle_report *report) {
    if (omissions->count == 0) {
        return;
    }
    wt_text text = {0};
    wt_text_printf(&text, "%s: this row", wt_table_place(omissions->table, omissions->row).text);
    /* A row that was imported is known by its log, and its table may only have been piped. */
    wt_column log;
    if (wt_column_find(omissions->table, "file", &log, NULL) &&
        wt_column_text(&log, omissions->row)) {
        wt_text_printf(&text, ", from %.300s,", wt_column_text(&log, omissions->row));
    }
    wt_text_printf(&text, " is left out: %s", omissions->why);
    if (omissions->count > 1) {
        wt_text_printf(&text, "; so %s %zu more", omissions->count == 2 ? "is" : "are",
                       omissions->count - 1);
    }
    wt_report_warn(report, "%s", wt_text_string(&text));
    report->failed |= text.failed;
    wt_text_free(&text);
}
