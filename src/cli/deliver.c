/* Handing a report to the user, in each form that was asked for. */
#include "cli/cli.h"

#include "base/array.h"
#include "base/shell.h"
#include "report/report.h"

#include <string.h>

enum { LONGEST_INVOCATION = 2000 };

static const struct {
    const char *option;
    wattle_format format;
} outputs[] = {{"json", WATTLE_FORMAT_JSON},
               {"csv", WATTLE_FORMAT_CSV},
               {"html", WATTLE_FORMAT_HTML},
               {"markdown", WATTLE_FORMAT_MARKDOWN}};

static bool is_output(const cli_flag *flag) {
    bool found = strcmp(flag->name, "svg") == 0;
    for (size_t i = 0; i < WT_COUNT(outputs); i++) {
        found |= strcmp(flag->name, outputs[i].option) == 0;
    }
    return found;
}

/* Tells the reader of a page how to get its result again. */
static void sign(const cli_args *args, wattle_report *report) {
    wt_text line = {0};
    wt_text_printf(&line, "wattle %s", args->command->name);
    for (const cli_flag *flag = args->flags; flag < args->flags + args->flag_count; flag++) {
        if (!is_output(flag)) {
            wt_text_printf(&line, " --%s%s", flag->name, *flag->value ? " " : "");
        }
        if (!is_output(flag) && *flag->value) {
            wt_shell_append_word(&line, flag->value);
        }
    }
    for (size_t i = 0; i < args->operand_count && line.length < LONGEST_INVOCATION; i++) {
        wt_text_printf(&line, i == 0 && args->command->takes_command ? " -- " : " ");
        wt_shell_append_word(&line, args->operands[i]);
    }
    wt_report_fact(report, "Invoked as", "%.*s%s", LONGEST_INVOCATION, wt_text_string(&line),
                   line.length >= LONGEST_INVOCATION ? " …" : "");
    if (report->title.length == 0) {
        wt_report_title(report, "wattle %s", args->command->name);
    }
    wt_text_free(&line);
}

/* One file that fails does not cost the user the others. */
static bool save_files(const cli_args *args, const wattle_report *report, wattle_error *error) {
    bool ok = true;
    for (size_t i = 0; i < WT_COUNT(outputs); i++) {
        const char *path = cli_value(args, outputs[i].option);
        if (path && strcmp(path, "-") != 0) {
            ok = wattle_report_save(report, outputs[i].format, path, ok ? error : NULL) && ok;
        }
    }
    const char *folder = cli_value(args, "svg");
    if (folder && wattle_report_plot_count(report) == 0) {
        cli_print_warning("this result has no plots, so --svg wrote nothing", "");
    } else if (folder) {
        ok = wattle_report_save_plots(report, folder, ok ? error : NULL) && ok;
    }
    return ok;
}

static bool print(const cli_args *args, const wattle_report *report, FILE *text_stream,
                  wattle_error *error) {
    for (size_t i = 0; i < WT_COUNT(outputs); i++) {
        const char *path = cli_value(args, outputs[i].option);
        if (path && strcmp(path, "-") == 0) {
            return wattle_report_save(report, outputs[i].format, path, error);
        }
    }
    return text_stream == stdout
               ? wattle_report_save(report, WATTLE_FORMAT_TEXT, "-", error)
               : wattle_report_write(report, WATTLE_FORMAT_TEXT, text_stream, error);
}

int cli_deliver(const cli_args *args, wattle_report *report, FILE *text_stream,
                wattle_error *error) {
    if (!report) {
        return (int)error->status;
    }
    sign(args, report);
    /* The files come first, since a pager may hold up the text until the user interrupts it. */
    bool ok = save_files(args, report, error);
    ok = print(args, report, text_stream, ok ? error : NULL) && ok;
    for (size_t i = 0; i < wattle_report_warning_count(report); i++) {
        cli_print_warning(wattle_report_warning(report, i), wattle_report_remedy(report, i));
    }
    int status = ok ? wattle_report_exit_status(report) : (int)error->status;
    wattle_report_free(report);
    return status;
}
