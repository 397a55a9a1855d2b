/* Intel's discrete GPUs. */
#include "meter/gpu_list.h"
#include "meter/hwmon.h"

#include <string.h>

/* xe counts the card and, inside it, the GPU's package; on some cards the first stays at zero. */
static bool add_card(const wt_hwmon_search *search, const wt_chip *chip, wt_domain *domain) {
    wt_probe_layout layout = {.names = {[WT_PROBE_ENERGY] = "energy1_input",
                                        [WT_PROBE_CAP] = "power1_max",
                                        [WT_PROBE_SLEEP] = WT_CHIP_SLEEP_FILE}};
    wattle_meter *meter = search->meter;
    size_t card = meter->channel_count;
    domain->update_s = 0.001;
    if (!wt_probe_add(meter, search->state, domain, chip->folder, &layout)) {
        return false;
    }
    size_t length = strlen(domain->name);
    snprintf(domain->name + length, sizeof domain->name - length, "-package");
    domain->same_as = meter->channel_count > card ? card : WT_NO_DOMAIN;
    domain->note = "the GPU package only";
    domain->caveat = "covers the GPU package only, not the whole card";
    layout.names[WT_PROBE_ENERGY] = "energy2_input";
    return !wt_chip_is(chip, "xe") ||
           wt_probe_add(meter, search->state, domain, chip->folder, &layout);
}

/* Level Zero numbers the tiles of a Max card as GPUs, unless it is told not to. Each has a chip of
 * its own, i915_gt0 and i915_gt1, which is part of the card's and so is not read. */
static size_t numbers_a_card(const wt_hwmon_search *search) {
    const char *hierarchy = search->machine->intel_hierarchy;
    bool by_card = hierarchy && strcmp(hierarchy, "COMPOSITE") == 0;
    return !by_card && wt_chip_next(search, NULL, "i915_gt1") ? 2 : 1;
}

static bool is_visible(const wt_hwmon_search *search, size_t index) {
    const wt_machine *machine = search->machine;
    const char *rest = machine->intel_gpus && *machine->intel_gpus ? machine->intel_gpus : NULL;
    index = wt_gpu_index_in_job(machine->slurm_gpus, rest, index);
    bool visible = !rest;
    for (wt_list_entry entry; rest && wt_list_next(&rest, &entry);) {
        char *tile = strchr(entry.text, '.'); /* "1.0" is a tile of card 1 */
        if (tile) {
            *tile = '\0';
        }
        visible |= wt_list_index(&entry) / (tile ? 1 : numbers_a_card(search)) == index;
    }
    return visible && index != WT_NO_DOMAIN;
}

bool wt_hwmon_add_intel(const wt_hwmon_search *search) {
    const wt_machine *machine = search->machine;
    size_t index = 0;
    bool ok = true;
    for (const wt_chip *chip = search->chips; ok && chip < search->chips + search->count; chip++) {
        if (wt_chip_is(chip, "xe") || wt_chip_is(chip, "i915")) {
            wt_domain domain = wt_chip_domain(chip, WT_KIND_GPU, "intel-gpu-%zu", index);
            bool wanted = machine->picked_gpus
                              ? wt_gpu_is_picked(search->meter, machine, &domain, index)
                              : is_visible(search, index);
            ok = !wanted || add_card(search, chip, &domain);
            index++;
        }
    }
    return ok;
}
