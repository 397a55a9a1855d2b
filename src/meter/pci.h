/* GPUs as the kernel sees them. Looking here does not wake one, as asking its driver does. */
#ifndef WT_METER_PCI_H
#define WT_METER_PCI_H

#include <stdbool.h>
#include <stddef.h>

/* "0000:01:00.0"; empty if unknown. */
typedef struct {
    char text[32];
} wt_pci_address;

bool wt_pci_is_asleep(const char *sysfs, const wt_pci_address *address);
/* Counts the GPUs of a vendor, such as "0x10de", and gives the address of one of them. */
size_t wt_pci_find_gpus(const char *sysfs, const char *vendor, wt_pci_address *address);

#endif
