#include "meter/pci.h"

#include "meter/sysfs.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>

static bool starts_with(const char *sysfs, const char *address, const char *file,
                        const char *prefix) {
    char name[96];
    char text[32];
    snprintf(name, sizeof name, "bus/pci/devices/%.31s/%s", address, file);
    wt_sysfs_text(sysfs, name, text, sizeof text);
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool wt_pci_is_asleep(const char *sysfs, const wt_pci_address *address) {
    /* "suspended" or "suspending" */
    return address->text[0] && starts_with(sysfs, address->text, "power/runtime_status", "suspend");
}

size_t wt_pci_find_gpus(const char *sysfs, const char *vendor, wt_pci_address *address) {
    DIR *listing = opendir(wt_path_in(sysfs, "bus/pci/devices").text);
    if (!listing) {
        return 0;
    }
    size_t count = 0;
    for (struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        /* Class 3 is display controllers; a card's sound device has the same vendor. */
        if (starts_with(sysfs, entry->d_name, "vendor", vendor) &&
            starts_with(sysfs, entry->d_name, "class", "0x03")) {
            snprintf(address->text, sizeof address->text, "%.31s", entry->d_name);
            count++;
        }
    }
    closedir(listing);
    return count;
}
