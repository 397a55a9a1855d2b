/* GPUs as the kernel sees them. Looking here does not wake one, as asking its driver does. */
#ifndef WT_METER_PCI_H
#define WT_METER_PCI_H

#include "meter/sysfs.h"

/* "0000:01:00.0"; empty if unknown. */
typedef struct {
    char text[32];
} wt_pci_address;

/* Of the first function of a device. */
wt_pci_address wt_pci_address_of(unsigned domain, unsigned bus, unsigned device);
/* Opens the device's power/runtime_status, if it has one. False when out of memory. */
bool wt_pci_open_status(wt_sysfs_file *status, const char *sysfs, const wt_pci_address *address);
/* By that file of any device; false if it has no path. */
bool wt_device_is_asleep(wt_sysfs_file *status);
/* Counts the GPUs of a vendor, such as "0x10de", and gives the address of one of them. */
size_t wt_pci_find_gpus(const char *sysfs, const char *vendor, wt_pci_address *address);

#endif
