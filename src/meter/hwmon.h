/* The kernel's hardware monitors. Each driver gives the same files another meaning, so only those
 * that are known here are read. */
#ifndef WT_METER_HWMON_H
#define WT_METER_HWMON_H

#include "meter/probe.h"

typedef struct {
    char *folder;    /* that holds its files */
    char id[32];     /* "hwmon3", which changes from boot to boot */
    char driver[32]; /* "amdgpu" */
    char device[64]; /* its device's name: for a GPU, the PCI address; may be empty */
} wt_chip;

typedef struct {
    wattle_meter *meter;
    const wt_machine *machine;
    void **state;
    wt_chip *chips; /* in the order of their devices */
    size_t count, capacity;
} wt_hwmon_search;

#define WT_CHIP_SLEEP_FILE "device/power/runtime_status"

bool wt_chip_is(const wt_chip *chip, const char *driver);
/* That driver's next chip after `chip`, or its first for NULL; NULL if there is none. */
const wt_chip *wt_chip_next(const wt_hwmon_search *search, const wt_chip *chip, const char *driver);
/* With its id, and the update period that most chips have. */
wt_domain wt_chip_domain(const wt_chip *chip, wt_kind kind, const char *name, ...) WT_PRINTF(3, 4);

/* Each adds the domains of one family of chips. False when out of memory. */
bool wt_hwmon_add_acpi(const wt_hwmon_search *search);
bool wt_hwmon_add_jetson(const wt_hwmon_search *search);
bool wt_hwmon_add_amd(const wt_hwmon_search *search);
bool wt_hwmon_add_intel(const wt_hwmon_search *search);

#endif
