#include "cli/cli.h"

#include "base/nearest.h"

#include <stdlib.h>
#include <string.h>

static const cli_option help_option = {"help", NULL, "", CLI_ONCE};

static bool see_help(const cli_command *command, wattle_error *error) {
    return wt_remedy(error, "see %s%s --help", cli_prefix(command), command->name);
}

static const cli_option *find_option(const cli_args *args, const char *word, wattle_error *error) {
    const cli_command *command = args->command;
    if (strcmp(word, "-h") == 0 || strcmp(word, "--help") == 0) {
        return &help_option;
    }
    size_t dashes = strspn(word, "-");
    char name[80];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + dashes, "="), word + dashes);
    wt_nearest nearest = {.typed = name};
    wt_nearest_offer(&nearest, help_option.name);
    for (const cli_option *option = command->options; option->name; option++) {
        if (dashes == 2 && strcmp(option->name, name) == 0) {
            return option;
        }
        wt_nearest_offer(&nearest, option->name);
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "%s has no option %.*s%s", command->name, (int)dashes,
                 word, name);
    if (command->stray_option && args->operand_count > 0 && (dashes == 1 || !nearest.best)) {
        wt_error_set_remedy(error, "%s", command->stray_option);
    } else if (nearest.best) {
        wt_error_set_remedy(error, "did you mean --%s?", nearest.best);
    } else {
        see_help(command, error);
    }
    return NULL;
}

/* Takes the option at argv[*index], and its value, leaving *index at the last word used. */
static bool take_option(cli_args *args, int argc, char **argv, int *index, wattle_error *error) {
    const cli_option *option = find_option(args, argv[*index], error);
    if (!option) {
        return false;
    }
    const char *equals = strchr(argv[*index], '=');
    const char *value = equals ? equals + 1 : "";
    if (option->value && !equals && *index + 1 < argc && strncmp(argv[*index + 1], "--", 2) != 0) {
        value = argv[++*index];
    }
    if (option->value && !*value) {
        wt_error_set(error, WATTLE_BAD_INPUT, "--%s needs a value", option->name);
        return wt_remedy(error, "--%s %s: %s", option->name, option->value, option->help);
    }
    if (!option->value && equals) {
        return wt_bad_input(error, "--%s takes no value", option->name);
    }
    if (option->value && !cli_repeats(option) && cli_value(args, option->name)) {
        return wt_bad_input(error, "--%s is given twice", option->name);
    }
    args->flags[args->flag_count++] = (cli_flag){option->name, value};
    return true;
}

static bool check_operands(const cli_args *args, wattle_error *error) {
    const cli_command *command = args->command;
    if (args->operand_count < command->least_operands) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s needs %s", command->name, command->operand);
        return see_help(command, error);
    }
    if (!command->takes_command && args->operand_count > command->most_operands) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s did not expect \"%.200s\"", command->name,
                     args->operands[command->most_operands]);
        return see_help(command, error);
    }
    return true;
}

/* Each option's name, then its values, then NULL; one more NULL ends them all. */
static bool list_values(cli_args *args, wattle_error *error) {
    size_t option_count = 0;
    while (args->command->options[option_count].name) {
        option_count++;
    }
    const char **next = calloc(args->flag_count + 2 * option_count + 1, sizeof *next);
    args->lists = next;
    for (const cli_option *option = args->command->options; next && option->name; option++) {
        *next++ = option->name;
        for (size_t i = 0; i < args->flag_count; i++) {
            if (args->flags[i].name == option->name) {
                *next++ = args->flags[i].value;
            }
        }
        next++;
    }
    return args->lists || wt_no_memory(error);
}

bool cli_parse(const cli_command *command, int argc, char **argv, cli_args *args,
               wattle_error *error) {
    *args = (cli_args){.command = command};
    args->flags = calloc((size_t)argc + 1, sizeof *args->flags);
    args->operands = calloc((size_t)argc + 1, sizeof *args->operands);
    if (!args->flags || !args->operands) {
        return wt_no_memory(error);
    }
    bool options_ended = false;
    for (int i = 0; i < argc; i++) {
        if (options_ended || argv[i][0] != '-' || argv[i][1] == '\0') {
            args->operands[args->operand_count++] = argv[i];
            options_ended |= command->takes_command;
        } else if (strcmp(argv[i], "--") == 0) {
            options_ended = true;
        } else if (!take_option(args, argc, argv, &i, error)) {
            return false;
        }
    }
    return (cli_value(args, "help") || check_operands(args, error)) && list_values(args, error);
}

void cli_args_free(cli_args *args) {
    free(args->flags);
    free(args->lists);
    free(args->operands);
}

const char *cli_nth(const cli_args *args, const char *name, size_t n) {
    for (const cli_flag *flag = args->flags; flag->name; flag++) {
        if (strcmp(flag->name, name) == 0 && n-- == 0) {
            return flag->value;
        }
    }
    return NULL;
}

const char *cli_value(const cli_args *args, const char *name) {
    return cli_nth(args, name, 0);
}

const char *const *cli_list(const cli_args *args, const char *name, size_t *count) {
    const char *const *list = args->lists;
    size_t length = 0;
    for (bool found = false; !found && *list;) {
        found = strcmp(*list++, name) == 0;
        while (list[length]) {
            length++;
        }
        if (!found) {
            list += length + 1;
            length = 0;
        }
    }
    if (count) {
        *count = length;
    }
    return list;
}
