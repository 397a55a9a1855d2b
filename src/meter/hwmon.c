/* The back end for hwmon: finding the chips. */
#include "meter/hwmon.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool wt_chip_is(const wt_chip *chip, const char *driver) {
    return strcmp(chip->driver, driver) == 0;
}

const wt_chip *wt_chip_next(const wt_hwmon_search *search, const wt_chip *chip,
                            const char *driver) {
    for (chip = chip ? chip + 1 : search->chips; chip < search->chips + search->count; chip++) {
        if (wt_chip_is(chip, driver)) {
            return chip;
        }
    }
    return NULL;
}

wt_domain wt_chip_domain(const wt_chip *chip, wt_kind kind, const char *name, ...) {
    wt_domain domain = wt_domain_of(kind, "hwmon");
    va_list args;
    va_start(args, name);
    vsnprintf(domain.name, sizeof domain.name, name, args);
    va_end(args);
    snprintf(domain.id, sizeof domain.id, "%s", chip->id);
    domain.update_s = 0.1;
    return domain;
}

static void name_device(const char *folder, wt_chip *chip) {
    wt_path target = {""};
    if (readlink(wt_path_in(folder, "device").text, target.text, sizeof target.text - 1) > 0) {
        const char *slash = strrchr(target.text, '/');
        snprintf(chip->device, sizeof chip->device, "%.63s", slash ? slash + 1 : target.text);
    }
}

static bool add_chip(wt_hwmon_search *search, const char *monitors, const char *id) {
    wt_chip chip = {0};
    wt_path folder = wt_path_in(monitors, id);
    snprintf(chip.id, sizeof chip.id, "%.31s", id);
    name_device(folder.text, &chip);
    /* Older drivers keep their files, and their name, with the device. */
    if (wt_sysfs_text(folder.text, "name", chip.driver, sizeof chip.driver) != 0) {
        folder = wt_path_in(folder.text, "device");
        wt_sysfs_text(folder.text, "name", chip.driver, sizeof chip.driver);
    }
    if (!WT_RESERVE(search->chips, search->capacity, search->count + 1)) {
        return false;
    }
    chip.folder = strdup(folder.text);
    search->chips[search->count++] = chip;
    return chip.folder != NULL;
}

static int compare_chips(const void *first, const void *second) {
    const wt_chip *a = first;
    const wt_chip *b = second;
    int order = strcmp(a->device, b->device);
    return order ? order : strverscmp(a->id, b->id);
}

static bool discover(wattle_meter *meter, const wt_machine *machine, void **state) {
    wt_hwmon_search search = {.meter = meter, .machine = machine, .state = state};
    wt_path monitors = wt_path_in(machine->sysfs, "class/hwmon");
    wt_listing listing = {0};
    bool ok = wt_listing_read(&listing, monitors.text);
    for (size_t i = 0; ok && i < listing.count; i++) {
        ok = add_chip(&search, monitors.text, wt_listing_name(&listing, i));
    }
    wt_listing_free(&listing);
    if (ok && search.count > 0) {
        qsort(search.chips, search.count, sizeof *search.chips, compare_chips);
        ok = wt_hwmon_add_acpi(&search) && wt_hwmon_add_jetson(&search) &&
             wt_hwmon_add_amd(&search) && wt_hwmon_add_intel(&search);
    }
    for (size_t i = 0; i < search.count; i++) {
        free(search.chips[i].folder);
    }
    free(search.chips);
    return ok;
}

const wt_back_end wt_hwmon = {
    .discover = discover, .read = wt_probe_read, .close = wt_probes_close};
