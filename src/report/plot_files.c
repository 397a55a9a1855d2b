/* A report's plots as SVG files. */
#include "base/output.h"
#include "report/outline.h"
#include "report/plot_data.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_STEM = 80 };

/* Lower-case letters and digits, with single hyphens between them. */
static void make_stem(const char *name, char stem[LONGEST_STEM + 1]) {
    size_t length = 0;
    for (; *name && length < LONGEST_STEM; name++) {
        char c = wt_lower(*name);
        if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
            stem[length++] = c;
        } else if (length > 0 && stem[length - 1] != '-') {
            stem[length++] = '-';
        }
    }
    stem[length - (length > 0 && stem[length - 1] == '-')] = '\0';
}

const char *wt_plot_file_name(const wt_plot *plot, wt_keys *taken) {
    char stem[LONGEST_STEM + 1];
    make_stem(plot->options.name, stem);
    char name[LONGEST_STEM + 32];
    snprintf(name, sizeof name, "%s.svg", *stem ? stem : "plot");
    /* Numbered by its place in the report, which spares a search among many alike. */
    for (size_t n = taken->count + 1; wt_keys_find(taken, name, strlen(name)) != WT_NO_KEY; n++) {
        snprintf(name, sizeof name, "%s-%zu.svg", *stem ? stem : "plot", n);
    }
    size_t number = wt_keys_add(taken, name, strlen(name));
    return number == WT_NO_KEY ? NULL : wt_keys_get(taken, number);
}

static bool write_plot(const void *plot, FILE *stream, wattle_error *error) {
    return wt_plot_write_svg(plot, stream) || wt_no_memory(error);
}

size_t wattle_report_plot_count(const wattle_report *report) {
    return wt_report_count(report, WT_BLOCK_PLOT);
}

static const wt_plot *find_plot(const wattle_report *report, size_t index, wattle_error *error) {
    for (size_t i = 0, seen = 0; i < report->block_count; i++) {
        if (report->blocks[i].plot && seen++ == index) {
            return report->blocks[i].plot;
        }
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "the report has no plot %zu", index);
    return NULL;
}

bool wattle_report_write_plot(const wattle_report *report, size_t index, FILE *stream,
                              wattle_error *error) {
    const wt_plot *plot = find_plot(report, index, error);
    return plot && write_plot(plot, stream, error);
}

char *wattle_report_plot_string(const wattle_report *report, size_t index, wattle_error *error) {
    const wt_plot *plot = find_plot(report, index, error);
    return plot ? wt_output_string(write_plot, plot, error) : NULL;
}

static bool save_plot(const wt_plot *plot, const char *folder, wt_keys *taken,
                      wattle_error *error) {
    const char *name = wt_plot_file_name(plot, taken);
    wt_text path = {0};
    wt_text_printf(&path, "%s/%s", folder, name ? name : "");
    bool ok = ((name && !path.failed) || wt_no_memory(error)) &&
              wt_output_save(path.data, write_plot, plot, error);
    wt_text_free(&path);
    return ok;
}

bool wattle_report_save_plots(const wattle_report *report, const char *folder,
                              wattle_error *error) {
    if (mkdir(folder, 0777) != 0 && errno != EEXIST) {
        return wt_fail(error, "cannot make the folder %s: %s", folder, strerror(errno));
    }
    wt_keys taken = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < report->block_count; i++) {
        ok = !report->blocks[i].plot || save_plot(report->blocks[i].plot, folder, &taken, error);
    }
    wt_keys_free(&taken);
    return ok;
}
