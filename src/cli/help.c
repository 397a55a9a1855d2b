#include "cli/cli.h"

#include <string.h>

static void print_lines(const char *first_prefix, const char *prefix, const char *program,
                        const char *lines, FILE *stream) {
    for (const char *lead = first_prefix; *lines; lead = prefix) {
        size_t length = strcspn(lines, "\n");
        fprintf(stream, "%s%s%.*s\n", length ? lead : "", program, (int)length, lines);
        lines += length + (lines[length] != '\0');
    }
}

static int option_width(const cli_option *option) {
    return (int)(strlen(option->name) + (option->value ? 1 + strlen(option->value) : 0));
}

void cli_print_help(const cli_command *command, FILE *stream) {
    print_lines("Usage: ", "       ", cli_prefix(command), command->usage, stream);
    fprintf(stream, "\n%s\n\nOptions:\n", command->description);
    int widest = 0;
    for (const cli_option *option = command->options; option->name; option++) {
        widest = option_width(option) > widest ? option_width(option) : widest;
    }
    for (const cli_option *option = command->options; option->name; option++) {
        fprintf(stream, "  --%s%s%s%*s  %s\n", option->name, option->value ? " " : "",
                option->value ? option->value : "", widest - option_width(option), "",
                option->help);
    }
    fputs("\nExamples:\n", stream);
    print_lines("  ", "  ", "", command->examples, stream);
}
