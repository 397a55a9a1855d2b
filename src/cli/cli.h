/* What the commands share. Each command is one file that defines a cli_command: parse, call the
 * library, print. */
#ifndef WT_CLI_CLI_H
#define WT_CLI_CLI_H

#include "base/error.h"

#include <stddef.h>
#include <wattle/report.h>

typedef enum {
    CLI_ONCE,
    CLI_REPEATS,
    CLI_IS_LABEL, /* short for --label NAME=VALUE, as --tool is */
    CLI_READS, /* a file that no output may replace; operands are too, unless they are a command */
    CLI_READS_MANY, /* the same, and may be repeated */
    CLI_SAVES,      /* a file that is written whole, at the end */
    CLI_FILLS,      /* a folder that gets such files, and is made if need be */
    CLI_STREAMS     /* a file that is written as the work goes on */
} cli_use;

typedef struct {
    const char *name;  /* without its dashes; NULL ends a list */
    const char *value; /* what the help calls its value; NULL if it takes none */
    const char *help;
    cli_use use;
} cli_option;

static inline bool cli_repeats(const cli_option *option) {
    return option->use == CLI_REPEATS || option->use == CLI_READS_MANY;
}

/* clang-format off */
#define CLI_OUTPUT_OPTIONS                                                                         \
    {"json", "FILE", "write the result as JSON; - is stdout, in place of the text", CLI_SAVES},    \
    {"csv", "FILE", "write the result as CSV; - is stdout, in place of the text", CLI_SAVES},      \
    {"html", "FILE", "write the result as one page, with plots, that works offline", CLI_SAVES},   \
    {"markdown", "FILE", "write the result as Markdown, for a pull request", CLI_SAVES},           \
    {"svg", "DIR", "write each plot as an SVG file in this folder", CLI_FILLS}
#define CLI_DECIMAL_OPTION                                                                         \
    {"decimal", "MARK", "point or comma, where a table's numbers leave doubt (1,234)", CLI_ONCE}
/* clang-format on */

typedef struct {
    const char *name;
    const char *value; /* "" for an option that takes none */
} cli_flag;

typedef struct {
    const struct cli_command *command;
    cli_flag *flags; /* ends with a NULL name */
    size_t flag_count;
    const char **lists; /* the values again, option by option, for cli_list */
    char **operands;    /* ends with NULL */
    size_t operand_count;
} cli_args;

typedef struct cli_command {
    const char *name;
    const char *summary;     /* one line, for the list of commands */
    const char *usage;       /* lines, each without "wattle " */
    const char *description; /* wrapped by hand at 80 columns */
    const cli_option *options;
    const char *examples;
    size_t least_operands, most_operands;
    const char *operand;      /* what a missing one is called: "a table" */
    const char *stray_option; /* the remedy for an unknown option after an operand, or NULL */
    bool takes_command;       /* its first operand ends the options */
    bool is_program;          /* it stands alone, with no "wattle " before its name */
    /* Returns the exit status. If it has filled `error`, that is printed. */
    int (*run)(const cli_args *args, wattle_error *error);
} cli_command;

static inline const char *cli_prefix(const cli_command *command) {
    return command->is_program ? "" : "wattle ";
}

/* args.c. `argv` starts after the command's name. The caller frees `args` either way. */
bool cli_parse(const cli_command *command, int argc, char **argv, cli_args *args,
               wattle_error *error);
void cli_args_free(cli_args *args);
/* The value of the nth use of an option, from 0; NULL if there was none. */
const char *cli_nth(const cli_args *args, const char *name, size_t n);
const char *cli_value(const cli_args *args, const char *name);
/* The value of each use of an option, then NULL. The list belongs to `args`; `count` may be NULL.
 */
const char *const *cli_list(const cli_args *args, const char *name, size_t *count);

/* help.c */
void cli_print_help(const cli_command *command, FILE *stream);

/* io.c */
void cli_print_error(const wattle_error *error);
void cli_print_warning(const char *warning, const char *remedy);
/* Reads a table under --decimal. */
wattle_table *cli_read_table(const cli_args *args, const char *path, wattle_error *error);
/* One for each operand, then NULL. */
const wattle_table **cli_read_tables(const cli_args *args, wattle_error *error);
void cli_free_tables(const wattle_table **tables);

/* outputs.c. Refuses output files that cannot be written or would replace another, before any work
 * is done. */
bool cli_check_outputs(const cli_args *args, wattle_error *error);

/* deliver.c. Writes the text to `text_stream` unless stdout has replaced it, the warnings to
 * stderr, and the files that were asked for. Frees the report, which may be the NULL of a failed
 * verb. Returns the exit status: that of a failure, or else the one that the report asks for. */
int cli_deliver(const cli_args *args, wattle_report *report, FILE *text_stream,
                wattle_error *error);

#endif
