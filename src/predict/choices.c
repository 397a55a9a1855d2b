#include "predict/choices.h"

#include "base/nearest.h"
#include "table/embedded.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool split(const char *name, const char *text, wt_keys *items, wattle_error *error) {
    for (const char *item = text;; item += strcspn(item, ",") + 1) {
        item += strspn(item, " ");
        size_t length = strcspn(item, ",");
        if (length == 0 || (item != text && item[0] == '0' && isdigit((unsigned char)item[1]))) {
            wt_error_set(error, WATTLE_BAD_INPUT, "%s \"%.100s\" is neither one value nor a list",
                         name, text);
            return wt_remedy(
                error,
                "commas separate the items of a list, as in 1,8,64; write a number without them");
        }
        if (wt_keys_add(items, item, length) == WT_NO_KEY) {
            return wt_no_memory(error);
        }
        if (!item[length]) {
            return true;
        }
    }
}

static bool is_power_of_two(double value) {
    int exponent = 0;
    return frexp(value, &exponent) == 0.5;
}

/* As "1,150" and "262,144" may be, but hardly "1,128" or "200,250", which are usual lists. */
static bool may_be_one_number(const char *text, double *number) {
    static const char digits[] = "0123456789";
    size_t lead = strspn(text, digits);
    bool all_powers = true;
    *number = 0;
    for (const char *item = text;; item += strspn(item, digits) + 1) {
        size_t length = strspn(item, digits);
        double value = (double)strtol(item, NULL, 10);
        if ((item == text ? length > 3 : length != 3) || (item[length] && item[length] != ',')) {
            return false;
        }
        all_powers &= is_power_of_two(value);
        *number = 1000 * *number + value;
        if (!item[length]) {
            return is_power_of_two(*number) || (lead < 3 && !all_powers);
        }
    }
}

static void warn_if_doubtful(const char *name, const char *text, wattle_report *report) {
    double number = 0;
    if (may_be_one_number(text, &number)) {
        wt_report_warn(report,
                       "%s \"%s\" is taken as a list; for one number, write %.0f, and for a "
                       "list without this warning, put a space after a comma",
                       name, text, number);
    }
}

static bool every_gpu(wt_keys *items, wattle_error *error) {
    for (const wt_embedded *file = wt_embedded_gpus; file->name; file++) {
        if (wt_keys_add(items, file->name, strlen(file->name)) == WT_NO_KEY) {
            return wt_no_memory(error);
        }
    }
    return true;
}

bool wt_choices_open(wt_choices *choices, const wattle_table *overrides, wattle_report *report,
                     wattle_error *error) {
    choices->combinations = 1;
    choices->row = overrides ? wt_table_copy(overrides) : wattle_table_new();
    bool ok = choices->row || wt_no_memory(error);
    for (wt_input input = 0; ok && overrides && input < WT_INPUT_COUNT; input++) {
        wt_column column;
        ok = wt_column_find(overrides, wt_input_columns[input], &column, error);
        const char *text = ok ? wt_column_text(&column, 0) : NULL;
        bool all = text && input == WT_IN_GPU && wt_same_name(text, "all");
        if (!all && (!text || !strchr(text, ',') || access(text, F_OK) == 0)) {
            continue;
        }
        wt_choice *list = &choices->lists[choices->list_count++];
        list->column = column.index;
        ok = all ? every_gpu(&list->items, error)
                 : split(wt_input_columns[input], text, &list->items, error);
        if (ok && list->items.count > WT_MOST_COMBINATIONS / choices->combinations) {
            wt_error_set(error, WATTLE_BAD_INPUT, "the lists have more than %d combinations",
                         WT_MOST_COMBINATIONS);
            return wt_remedy(error, "shorten them");
        }
        warn_if_doubtful(wt_input_columns[input], text, report);
        choices->combinations *= list->items.count;
    }
    return ok;
}

void wt_choices_select(wt_choices *choices, size_t combination) {
    for (size_t i = choices->list_count; i-- > 0;) {
        const wt_choice *list = &choices->lists[i];
        const char *item = wt_keys_get(&list->items, combination % list->items.count);
        wt_table_put(choices->row, 0, list->column, WT_CELL_UNTYPED, item, strlen(item));
        combination /= list->items.count;
    }
}

void wt_choices_free(wt_choices *choices) {
    for (size_t i = 0; i < choices->list_count; i++) {
        wt_keys_free(&choices->lists[i].items);
    }
    wattle_table_free(choices->row);
}

/* In steps of a multiple of `grain`, at most `most` of them. */
static wt_settings steps_down(double highest, double lowest, double grain, double most) {
    double step = grain * fmax(ceil((highest - lowest) / grain / (most - 1)), 1);
    wt_settings settings = {1, {highest}};
    for (; settings.count < WT_MOST_SETTINGS && highest - step * (double)settings.count >= lowest;
         settings.count++) {
        settings.values[settings.count] = highest - step * (double)settings.count;
    }
    return settings;
}

/* NVIDIA's clocks are 15 MHz apart. Far below a third of the highest, nothing is saved. */
wt_settings wt_all_clocks(const wt_gpu *gpu) {
    return steps_down(gpu->max_freq_mhz, fmax(gpu->min_freq_mhz, gpu->max_freq_mhz / 4), 15, 40);
}

wt_settings wt_all_caps(const wt_gpu *gpu) {
    return steps_down(gpu->power_cap_w, fmax(0.35 * gpu->power_cap_w, 1.3 * wt_least_cap_w(gpu)), 5,
                      16);
}
