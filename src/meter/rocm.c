#include "meter/rocm.h"

#include "base/array.h"
#include "meter/gpu_list.h"

#include <stdlib.h>
#include <string.h>

/* A node's properties are lines of a name and a number. */
static wt_pci_address address_of(const char *node) {
    unsigned long domain = 0;
    unsigned long location = 0;
    FILE *properties = fopen(wt_path_in(node, "properties").text, "re");
    for (char line[128]; properties && fgets(line, sizeof line, properties);) {
        if (strncmp(line, "domain ", 7) == 0) {
            domain = strtoul(line + 7, NULL, 10);
        } else if (strncmp(line, "location_id ", 12) == 0) {
            location = strtoul(line + 12, NULL, 10);
        }
    }
    if (properties) {
        fclose(properties);
    }
    /* The three lowest bits, a function's in an address, number the partitions. */
    return wt_pci_address_of((unsigned)domain, location >> 8 & 0xff, location >> 3 & 0x1f);
}

void wt_rocm_read_order(const char *sysfs, wt_rocm_order *order) {
    wt_path nodes = wt_path_in(sysfs, "class/kfd/kfd/topology/nodes");
    wt_listing listing = {0};
    wt_listing_read(&listing, nodes.text);
    for (size_t i = 0; i < listing.count && order->count < WT_COUNT(order->cards); i++) {
        wt_path node = wt_path_in(nodes.text, wt_listing_name(&listing, i));
        double gpu_id = 0; /* which a CPU's is */
        order->confined |= wt_sysfs_count(node.text, "gpu_id", &gpu_id) != 0;
        if (gpu_id > 0) {
            order->cards[order->count++] = address_of(node.text);
        }
    }
    wt_listing_free(&listing);
}

/* ROCm's runtime filters first, and HIP then chooses among what is left. */
static bool is_listed(const wt_machine *machine, const char *allocated, const char *uuid,
                      size_t index) {
    const char *rocr = machine->rocr_gpus;
    const char *hip = machine->hip_gpus;
    if (!hip && !wt_sysfs_exists(machine->sysfs, "module/nvidia")) {
        hip = machine->visible_gpus; /* HIP obeys CUDA's variable too */
    }
    index = wt_gpu_index_in_job(allocated, rocr ? rocr : hip, index);
    if (rocr) {
        index = wt_list_place(rocr, index, uuid);
    }
    /* Slurm gives every vendor's variable the same list, and means it once. */
    if (hip && !(rocr && machine->slurm_gpus && strcmp(hip, rocr) == 0)) {
        index = wt_list_place(hip, index, uuid);
    }
    return index != WT_NO_DOMAIN;
}

bool wt_rocm_sees(const wt_machine *machine, const wt_rocm_order *order, const char *address,
                  const char *uuid, size_t index) {
    const char *allocated = order->confined && order->count > 0 ? NULL : machine->slurm_gpus;
    bool numbered = false;
    bool seen = false;
    for (size_t i = 0; i < order->count; i++) {
        const char *card = order->cards[i].text;
        if (strncmp(address, card, strcspn(card, ".")) == 0) {
            numbered = true;
            seen |= is_listed(machine, allocated, uuid, i);
        }
    }
    if (numbered || (order->confined && order->count > 0)) {
        return seen;
    }
    /* A card that ROCm cannot use comes after all that it can. */
    return is_listed(machine, allocated, uuid, order->count + index);
}
