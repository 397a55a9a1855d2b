#include "cli/values.h"

#include "base/array.h"
#include "base/nearest.h"
#include "base/units.h"

#include <stdlib.h>
#include <string.h>

static bool refuse(const char *name, const char *text, const char *what, const char *examples,
                   wattle_error *error) {
    wt_error_set(error, WATTLE_BAD_INPUT, "--%s is \"%.200s\", which is not %s", name, text, what);
    return wt_remedy(error, "write it like %s", examples);
}

bool cli_number(const cli_args *args, const char *name, double *value, wattle_error *error) {
    const char *text = cli_value(args, name);
    return !text || wt_number_parse(text, value) || refuse(name, text, "a number", "0.5", error);
}

bool cli_whole(const cli_args *args, const char *name, double least, double most, size_t *value,
               wattle_error *error) {
    const char *text = cli_value(args, name);
    char option[64];
    snprintf(option, sizeof option, "--%s", name);
    double number = 0;
    bool ok = !text ||
              (wt_number_parse(text, &number) ? wt_check_whole(option, number, least, most, error)
                                              : refuse(name, text, "a number", "10", error));
    *value = ok && text ? (size_t)number : *value;
    return ok;
}

bool cli_time(const cli_args *args, const char *name, double *value_s, wattle_error *error) {
    const char *text = cli_value(args, name);
    return !text || (wt_quantity_parse(text, WT_SECONDS, 1, value_s) && *value_s >= 0) ||
           refuse(name, text, "a time", "100ms, 2s or 5min", error);
}

bool cli_fraction(const cli_args *args, const char *name, double *value, wattle_error *error) {
    const char *text = cli_value(args, name);
    return !text ||
           (wt_quantity_parse(text, WT_PLAIN, 1, value) && *value >= 0 &&
            (*value < 1 || strchr(text, '%'))) ||
           refuse(name, text, "a fraction", "5% or 0.05", error);
}

bool cli_seed(const cli_args *args, uint64_t *seed, wattle_error *error) {
    size_t value = (size_t)*seed;
    bool ok = cli_whole(args, "seed", 0, 1e15, &value, error);
    *seed = value;
    return ok;
}

bool cli_check_nonzero(const cli_args *args, const char *name, double value, wattle_error *error) {
    return value != 0 || !cli_value(args, name) || wt_bad_input(error, "--%s cannot be 0", name);
}

bool cli_decimal(const cli_args *args, wattle_decimal *decimal, wattle_error *error) {
    static const char *const names[] = {"point", "comma"};
    static const wattle_decimal marks[] = {WATTLE_DECIMAL_POINT, WATTLE_DECIMAL_COMMA};
    const char *mark = cli_value(args, "decimal");
    size_t index = 0;
    if (mark && !wt_choose("decimal mark", mark, names, WT_COUNT(names), &index, error)) {
        return false;
    }
    *decimal = mark ? marks[index] : *decimal;
    return true;
}

static bool is_label(const cli_command *command, const char *name) {
    const cli_option *option = command->options;
    while (option->name && strcmp(option->name, name) != 0) {
        option++;
    }
    return option->use == CLI_IS_LABEL;
}

cli_flag *cli_labels(const cli_args *args, size_t *count, wattle_error *error) {
    size_t name_bytes = 0;
    for (const char *const *label = cli_list(args, "label", NULL); *label; label++) {
        size_t length = strcspn(*label, "=");
        if (length == 0 || !(*label)[length]) {
            wt_error_set(error, WATTLE_BAD_INPUT, "--label is \"%.200s\", which has no %s", *label,
                         length ? "value" : "name");
            wt_error_set_remedy(error, "give NAME=VALUE, such as --label batch=8");
            return NULL;
        }
        name_bytes += length + 1;
    }
    cli_flag *labels = calloc(1, (args->flag_count + 1) * sizeof *labels + name_bytes);
    if (!labels) {
        wt_no_memory(error);
        return NULL;
    }
    char *name = (char *)(labels + args->flag_count + 1);
    size_t used = 0;
    for (const cli_flag *flag = args->flags; flag < args->flags + args->flag_count; flag++) {
        if (strcmp(flag->name, "label") == 0) {
            size_t length = strcspn(flag->value, "=");
            labels[used++] =
                (cli_flag){memcpy(name, flag->value, length), flag->value + length + 1};
            name += length + 1;
        } else if (is_label(args->command, flag->name)) {
            labels[used++] = *flag;
        }
    }
    if (count) {
        *count = used;
    }
    return labels;
}
