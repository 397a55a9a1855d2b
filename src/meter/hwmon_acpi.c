/* ACPI power meters: on most servers the whole machine, but on NVIDIA's Grace and Vera its parts.
 */
#include "meter/hwmon.h"

#include "base/array.h"

#include <string.h>

static const char CPU_NOTE[] = "the CPU and its memory";

/* A socket's number follows each label. A module encloses a package, and that the rest. */
static const struct {
    const char *label, *name, *note;
    wt_kind kind;
} parts[] = {
    {"Module Power Socket ", "module", WT_MODULE_NOTE, WT_KIND_MODULE},
    {"Grace Power Socket ", "grace", CPU_NOTE, WT_KIND_PACKAGE},
    {"CPU Power Socket ", "cpu", NULL, WT_KIND_CORE},
    {"SysIO Power Socket ", "sysio", NULL, WT_KIND_UNCORE},
    {"Total Power in uW socket ", "vera", CPU_NOTE, WT_KIND_PACKAGE},
    {"CPU Rail Power in uW socket ", "cpu", NULL, WT_KIND_CORE},
    {"SOC Rail Power in uW socket ", "soc", NULL, WT_KIND_UNCORE},
};

/* False for a socket's meter that is not known here. It does not cover the machine, and need not
 * give power at all: Vera's firmware passes energy and counts of throttling through such meters. */
static bool describe(const wt_chip *chip, const char *folder, size_t *others, wt_domain *domain) {
    char label[96];
    wt_sysfs_text(folder, "power1_oem_info", label, sizeof label);
    for (size_t i = 0; i < WT_COUNT(parts); i++) {
        size_t length = strlen(parts[i].label);
        if (strncmp(label, parts[i].label, length) == 0) {
            *domain = wt_chip_domain(chip, parts[i].kind, "%s-%.*s", parts[i].name,
                                     (int)strspn(label + length, "0123456789"), label + length);
            domain->note = parts[i].note;
            return true;
        }
    }
    if (strcasestr(label, " socket ")) {
        return false;
    }
    *domain = wt_chip_domain(chip, WT_KIND_PLATFORM, "power-meter-%zu", *others);
    domain->circuit = ++*others; /* nothing says whether two of them overlap */
    domain->update_s = 1;
    return true;
}

bool wt_hwmon_add_acpi(const wt_hwmon_search *search) {
    static const wt_probe_layout layout = {.names[WT_PROBE_POWER] = "power1_average"};
    size_t others = 0;
    bool ok = true;
    for (const wt_chip *chip = NULL; ok && (chip = wt_chip_next(search, chip, "power_meter"));) {
        bool here = wt_sysfs_exists(chip->folder, "power1_average");
        wt_path folder = wt_path_in(chip->folder, here ? "." : "device");
        bool labelled = wt_sysfs_exists(folder.text, "power1_oem_info");
        wt_domain domain;
        if (!describe(chip, wt_path_in(folder.text, labelled ? "." : "device").text, &others,
                      &domain)) {
            continue;
        }
        double interval_ms = 0;
        if (wt_sysfs_count(folder.text, "power1_average_interval", &interval_ms) == 0 &&
            interval_ms > 0) {
            domain.update_s = interval_ms / 1e3;
        }
        ok = wt_probe_add(search->meter, search->state, &domain, folder.text, &layout);
    }
    return ok;
}
