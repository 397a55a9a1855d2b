/* The back end for Intel's and AMD's RAPL counters. */
#include "meter/powercap.h"

#include "meter/clock.h"
#include "meter/meter.h"
#include "meter/sysfs.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static double read_j(wt_zone *zone) {
    /* A failure may pass in a moment, and at the edge of a window there is no next sample to make
     * up for it. A zone that was already failing is not waited for. */
    int retries = zone->result == 0 ? 5 : 0;
    double energy_uj = NAN;
    for (int attempt = 0;; attempt++) {
        zone->result = wt_sysfs_read_count(&zone->energy, &energy_uj);
        if (zone->result == 0 || zone->result == EACCES || attempt == retries) {
            return energy_uj / 1e6;
        }
        wt_sleep(ldexp(0.0005, attempt));
    }
}

static bool is_denied(const wt_zone *zone) {
    return zone->result == EACCES || zone->result == EPERM;
}

static bool same_place(const wt_zone *a, const wt_zone *b) {
    return strcmp(a->name, b->name) == 0 && strcmp(a->place, b->place) == 0;
}

/* Some kernels show AMD's one counter for a socket once for each die. Intel's dies have their own,
 * which tells the two apart where the maker is unknown: those are as good as never this close. */
static bool same_counter(const wt_zones *zones, const wt_zone *a, const wt_zone *b) {
    const char *die = strstr(a->place, "-die-");
    return die && a->kind == b->kind && a->mmio == b->mmio &&
           strncmp(a->place, b->place, (size_t)(die - a->place) + 1) == 0 &&
           ((zones->amd && a->kind == WT_KIND_PACKAGE) || fabs(a->first_j - b->first_j) < 5);
}

/* The earlier zone that covers the same hardware, or `index` itself. */
static size_t find_original(const wt_zones *zones, size_t index) {
    const wt_zone *zone = &zones->items[index];
    size_t i = 0;
    while (i < index && !same_counter(zones, zone, &zones->items[i]) &&
           !(zone->mmio != zones->items[i].mmio && same_place(zone, &zones->items[i]))) {
        i++;
    }
    return i;
}

static const char processor_file[] = "devices/system/cpu/modalias";

bool wt_processor_is_amd(const char *sysfs) {
    char processor[64];
    wt_sysfs_text(sysfs, processor_file, processor, sizeof processor);
    return strstr(processor, "x86,ven0002") || strstr(processor, "x86,ven0009"); /* or Hygon */
}

static bool is_amd(const wt_zones *zones, const char *sysfs) {
    if (wt_sysfs_exists(sysfs, processor_file)) {
        return zones->amd;
    }
    bool amd = false;
    for (size_t i = 0; i < zones->count; i++) {
        amd |= !zones->items[i].mmio && find_original(zones, i) != i;
    }
    return amd;
}

static void set_name(const wt_zones *zones, size_t index, wt_domain *domain) {
    const wt_zone *zone = &zones->items[index];
    bool several_packages = false;
    bool taken = false;
    for (size_t i = 0; i < zones->count; i++) {
        const wt_zone *other = &zones->items[i];
        several_packages |= other->place[0] && strcmp(other->place, zone->place) != 0;
        taken |= i < index && other->mmio == zone->mmio && same_place(zone, other);
    }
    const char *suffix = several_packages && zone->kind != WT_KIND_PACKAGE ? zone->place : "";
    if (taken) {
        suffix = zone->id;
    }
    snprintf(domain->name, sizeof domain->name, "%s%s%.48s%s", zone->name, *suffix ? "-" : "",
             suffix, zone->mmio ? "-mmio" : "");
}

static wt_domain describe(const wt_zones *zones, size_t index, size_t first_channel, bool amd) {
    const wt_zone *zone = &zones->items[index];
    wt_domain domain = wt_domain_of(zone->kind, "powercap");
    set_name(zones, index, &domain);
    snprintf(domain.id, sizeof domain.id, "%s", zone->id);
    domain.update_s = 0.001;
    domain.unusable = is_denied(zone) ? "no permission" : NULL;
    domain.note = amd && zone->kind == WT_KIND_CORE ? "one core only" : NULL;
    double range_uj = 0;
    if (wt_sysfs_count(zone->folder, "max_energy_range_uj", &range_uj) == 0 && range_uj > 0) {
        domain.range_j = range_uj / 1e6;
    }
    size_t original = find_original(zones, index);
    if (original != index) {
        domain.same_as = first_channel + original;
        domain.maybe_distinct = !zones->amd && zone->mmio == zones->items[original].mmio;
    }
    return domain;
}

/* Whether the total lacks something for want of permission to read this zone. */
static bool is_missed(const wt_zones *zones, size_t index) {
    bool missed =
        wt_kind_is_summed(zones->items[index].kind) && find_original(zones, index) == index;
    for (size_t i = index; i < zones->count; i++) {
        missed &= find_original(zones, i) != index || is_denied(&zones->items[i]);
    }
    return missed;
}

static void warn_denied(wattle_meter *meter, const wt_zones *zones, size_t first_channel) {
    wt_text names = {0};
    for (size_t i = 0; i < zones->count; i++) {
        if (is_missed(zones, i)) {
            const wt_domain *domain = &meter->channels[first_channel + i].domain;
            wt_text_printf(&names, "%s%s", names.length ? ", " : "", domain->name);
        }
    }
    if (names.length > 0) {
        wt_powercap_warn_denied(&meter->warnings, names.data);
    }
    meter->warnings.failed |= names.failed;
    wt_text_free(&names);
}

static bool discover(wattle_meter *meter, const wt_machine *machine, void **state) {
    wt_zones *zones = calloc(1, sizeof *zones);
    *state = zones;
    if (!zones || !wt_zones_find(zones, machine->sysfs)) {
        return false;
    }
    for (size_t i = 0; i < zones->count; i++) {
        zones->items[i].first_j = read_j(&zones->items[i]);
    }
    zones->amd = zones->count > 0 && wt_processor_is_amd(machine->sysfs);
    size_t first_channel = meter->channel_count;
    bool amd = zones->count > 0 && is_amd(zones, machine->sysfs);
    for (size_t i = 0; i < zones->count; i++) {
        wt_domain domain = describe(zones, i, first_channel, amd);
        if (!wt_meter_add(meter, &domain, i)) {
            return false;
        }
    }
    if (zones->count > 0) {
        warn_denied(meter, zones, first_channel);
    } else if (zones->masked) {
        wt_powercap_warn_masked(&meter->warnings);
    } else {
        wt_powercap_warn_absent(&meter->warnings, machine->sysfs);
    }
    return true;
}

static wt_sample read_zone(void *state, size_t slot, wt_domain *domain) {
    (void)domain;
    wt_zone *zone = &((wt_zones *)state)->items[slot];
    wt_sample sample = wt_empty_sample();
    sample.counter_j = read_j(zone);
    sample.fault = zone->result ? wt_sysfs_cause(zone->result) : NULL;
    return sample;
}

static void close_zones(void *state) {
    wt_zones_free(state);
    free(state);
}

const wt_back_end wt_powercap = {.discover = discover, .read = read_zone, .close = close_zones};
