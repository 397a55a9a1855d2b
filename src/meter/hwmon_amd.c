/* AMD's GPUs. */
#include "meter/gpu_list.h"
#include "meter/hwmon.h"
#include "meter/rocm.h"

#include <string.h>

static bool has_pci_id(const wt_chip *chip, const char *id) {
    return wt_sysfs_is(chip->folder, "device/device", id);
}

/* An MI250 or MI250X is two GPUs, and the first has the sensor of both. The second has no file for
 * its power, or in older kernels one that stays at 0. */
static bool is_second_die(const wt_chip *chip) {
    double power_uw = 0;
    return (has_pci_id(chip, "0x7408") || has_pci_id(chip, "0x740c")) &&
           (wt_sysfs_count(chip->folder, "power1_average", &power_uw) == 0
                ? power_uw == 0
                : !wt_sysfs_exists(chip->folder, "power1_average") &&
                      !wt_sysfs_exists(chip->folder, "power1_input"));
}

/* An APU's sensor covers its CPU too, so it is one more sensor of the package. */
static void describe_apu(const wattle_meter *meter, wt_domain *domain) {
    domain->kind = WT_KIND_PACKAGE;
    domain->note = "the CPU and its integrated GPU";
    for (size_t i = meter->channel_count; i-- > 0;) {
        const wt_domain *other = &meter->channels[i].domain;
        if (other->kind == WT_KIND_PACKAGE && strcmp(other->sensor, "hwmon") != 0) {
            domain->same_as = i;
        }
    }
}

static wt_domain describe(const wattle_meter *meter, const wt_chip *chip, size_t index) {
    wt_domain domain = wt_chip_domain(chip, WT_KIND_GPU, "amdgpu-%zu", index);
    char serial[32];
    if (wt_sysfs_text(chip->folder, "device/unique_id", serial, sizeof serial) == 0) {
        snprintf(domain.id, sizeof domain.id, "GPU-%s", serial); /* as ROCm spells it */
    }
    wt_sysfs_text(chip->folder, "device/product_name", domain.device, sizeof domain.device);
    if (wt_sysfs_is(chip->folder, "in1_label", "vddnb")) {
        describe_apu(meter, &domain);
    } else if (has_pci_id(chip, "0x74a0")) { /* MI300A, the one APU without that voltage */
        domain.kind = WT_KIND_MODULE;
        domain.note = WT_MODULE_NOTE;
    }
    return domain;
}

static bool add_gpu(const wt_hwmon_search *search, const wt_chip *chip, const wt_domain *domain) {
    bool has_edge = wt_sysfs_exists(chip->folder, "temp1_input"); /* MI300 has only a hot spot */
    wt_probe_layout layout = {
        .names = {[WT_PROBE_POWER] = "power1_average",
                  [WT_PROBE_OTHER_POWER] = "power1_input",
                  [WT_PROBE_FREQ] = "freq1_input",
                  [WT_PROBE_TEMPERATURE] = has_edge ? "temp1_input" : "temp2_input",
                  [WT_PROBE_CAP] = "power1_cap",
                  [WT_PROBE_MOST] = "power1_cap_max",
                  [WT_PROBE_SLEEP] = WT_CHIP_SLEEP_FILE}};
    wattle_meter *meter = search->meter;
    size_t before = meter->channel_count;
    bool ok = wt_probe_add(meter, search->state, domain, chip->folder, &layout);
    if (ok && meter->channel_count == before) {
        wt_warn(&meter->warnings, domain->kind == WT_KIND_PACKAGE ? WT_IF_ASKED : WT_ALWAYS,
                "%s has no power sensor, so it is not measured", domain->name);
    }
    return ok;
}

static bool is_wanted(const wt_hwmon_search *search, const wt_rocm_order *order,
                      const wt_chip *chip, size_t index) {
    wt_domain domain = describe(search->meter, chip, index);
    const wt_machine *machine = search->machine;
    bool chosen = machine->picked_gpus
                      ? wt_gpu_is_picked(search->meter, machine, &domain, index)
                      : wt_rocm_sees(machine, order, chip->device, domain.id, index);
    return chosen || domain.kind == WT_KIND_PACKAGE;
}

bool wt_hwmon_add_amd(const wt_hwmon_search *search) {
    const wt_chip *chip = wt_chip_next(search, NULL, "amdgpu");
    wt_rocm_order order = {0};
    if (chip) {
        wt_rocm_read_order(search->machine->sysfs, &order);
    }
    for (size_t index = 0; chip; index++) {
        const wt_chip *next = wt_chip_next(search, chip, "amdgpu");
        wt_domain domain = describe(search->meter, chip, index);
        bool wanted = is_wanted(search, &order, chip, index);
        if (next && is_second_die(next)) {
            domain.note = "both dies of the card";
            if (wanted != is_wanted(search, &order, next, ++index)) {
                domain.caveat = "covers both dies of its card, whoever uses the other";
                wanted = true;
            }
            next = wt_chip_next(search, next, "amdgpu");
        }
        if (wanted && !add_gpu(search, chip, &domain)) {
            return false;
        }
        chip = next;
    }
    return true;
}
