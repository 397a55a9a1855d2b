#include "meter/gpu_list.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_PICKS = 64 }; /* the bits of the meter's `found_picks` */

bool wt_list_next(const char **rest, wt_list_entry *entry) {
    *rest += strspn(*rest, " ");
    if (!**rest) {
        return false;
    }
    snprintf(entry->text, sizeof entry->text, "%.*s", (int)strcspn(*rest, ", "), *rest);
    *rest += strcspn(*rest, ",");
    *rest += **rest == ',';
    return true;
}

size_t wt_list_index(const wt_list_entry *entry) {
    char *end = NULL;
    unsigned long index = strtoul(entry->text, &end, 10);
    return isdigit((unsigned char)entry->text[0]) && !*end ? index : WT_NO_DOMAIN;
}

size_t wt_list_length(const char *list) {
    size_t length = 0;
    for (wt_list_entry entry; wt_list_next(&list, &entry);) {
        length++;
    }
    return length;
}

static bool names(const wt_list_entry *entry, size_t index, const char *uuid) {
    size_t length = strlen(entry->text);
    return wt_list_index(entry) == index || (length > 4 && strncmp(entry->text, "GPU-", 4) == 0 &&
                                             strncasecmp(entry->text, uuid, length) == 0);
}

size_t wt_list_place(const char *list, size_t index, const char *uuid) {
    wt_list_entry entry;
    for (size_t place = 0; wt_list_next(&list, &entry) && entry.text[0] != '-'; place++) {
        if (index != WT_NO_DOMAIN && names(&entry, index, uuid)) {
            return place;
        }
    }
    return WT_NO_DOMAIN;
}

bool wt_gpu_is_picked(wattle_meter *meter, const wt_machine *machine, const wt_domain *domain,
                      size_t index) {
    bool picked = strcmp(machine->picked_gpus, "all") == 0;
    const char *rest = machine->picked_gpus;
    wt_list_entry entry;
    for (size_t i = 0; i < MOST_PICKS && wt_list_next(&rest, &entry); i++) {
        if (names(&entry, index, domain->id) || strcmp(entry.text, domain->name) == 0) {
            meter->found_picks |= UINT64_C(1) << i;
            picked = true;
        }
    }
    return picked;
}

bool wt_gpu_check_picks(const wattle_meter *meter, const wt_machine *machine, wattle_error *error) {
    const char *rest = machine->picked_gpus;
    if (!rest || strcmp(rest, "all") == 0 || strcmp(rest, "none") == 0) {
        return true;
    }
    if (wt_list_length(rest) == 0 || wt_list_length(rest) > MOST_PICKS) {
        return wt_bad_input(error, "a list of GPUs is all, none, or 1 to %d of them", MOST_PICKS);
    }
    wt_list_entry entry;
    for (size_t i = 0; wt_list_next(&rest, &entry); i++) {
        if (!(meter->found_picks >> i & 1)) {
            wt_error_set(error, WATTLE_BAD_INPUT, "there is no GPU \"%s\" to measure", entry.text);
            return wt_remedy(error, "give indices, names or UUIDs, with commas between; wattle "
                                    "sensors --gpus all lists them");
        }
    }
    return true;
}

static bool all_below(const char *list, size_t limit) {
    for (wt_list_entry entry; wt_list_next(&list, &entry);) {
        if (wt_list_index(&entry) >= limit) {
            return false;
        }
    }
    return true;
}

size_t wt_gpu_index_in_job(const char *allocated, const char *list, size_t index) {
    bool renumbered = allocated && (!list || all_below(list, wt_list_length(allocated)));
    return renumbered ? wt_list_place(allocated, index, "") : index;
}
