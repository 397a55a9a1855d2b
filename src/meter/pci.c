#include "meter/pci.h"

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

wt_pci_address wt_pci_address_of(unsigned domain, unsigned bus, unsigned device) {
    wt_pci_address address;
    snprintf(address.text, sizeof address.text, "%04x:%02x:%02x.0", domain, bus, device);
    return address;
}

bool wt_pci_open_status(wt_sysfs_file *status, const char *sysfs, const wt_pci_address *address) {
    char name[96];
    snprintf(name, sizeof name, "bus/pci/devices/%s/power/runtime_status", address->text);
    return !address->text[0] || !wt_sysfs_exists(sysfs, name) || wt_sysfs_open(status, sysfs, name);
}

bool wt_device_is_asleep(wt_sysfs_file *status) {
    char text[32];
    return status->path && wt_sysfs_read_text(status, text, sizeof text) == 0 &&
           strncmp(text, "suspend", 7) == 0; /* "suspended" or "suspending" */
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
