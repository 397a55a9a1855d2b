/* The back end for perf events. They are powercap's counters again, so they are used only in its
 * place: an administrator may allow them and not it, and containers do not hide them. */
#include "base/array.h"
#include "base/number.h"
#include "meter/gpu_list.h"
#include "meter/powercap.h"
#include "meter/sysfs.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The package comes first: without it the others are not worth having. */
static const struct {
    const char *event, *name;
    wt_kind kind;
} known_events[] = {{"energy-pkg", "package", WT_KIND_PACKAGE},
                    {"energy-cores", "core", WT_KIND_CORE},
                    {"energy-gpu", "uncore", WT_KIND_UNCORE},
                    {"energy-ram", "dram", WT_KIND_DRAM},
                    {"energy-psys", "psys", WT_KIND_PLATFORM}};

typedef struct {
    wt_domain domain;
    int descriptor;
    double tick_j;
} event;

typedef struct {
    event *items;
    size_t count, capacity;
} event_list;

/* The kernel names one CPU for each package or die; any other would give the same counts again. */
typedef struct {
    int cpus[256];
    size_t count;
    bool shared; /* the dies of a socket have one counter */
} cpu_list;

static double topology(const char *sysfs, int cpu, const char *name, double otherwise) {
    char file[96];
    snprintf(file, sizeof file, "devices/system/cpu/cpu%d/topology/%s", cpu, name);
    wt_sysfs_count(sysfs, file, &otherwise);
    return otherwise;
}

static double socket_of(const char *sysfs, const cpu_list *list, size_t index) {
    return topology(sysfs, list->cpus[index], "physical_package_id", (double)index);
}

/* How many CPUs before this one are on its socket. */
static size_t die_of(const char *sysfs, const cpu_list *list, size_t index) {
    size_t die = 0;
    for (size_t i = 0; i < index; i++) {
        die += socket_of(sysfs, list, i) == socket_of(sysfs, list, index);
    }
    return die;
}

static void read_cpus(const char *sysfs, const char *source, cpu_list *list) {
    char mask[1024];
    wt_sysfs_text(source, "cpumask", mask, sizeof mask);
    const char *rest = mask;
    for (wt_list_entry entry; wt_list_next(&rest, &entry);) {
        char *end = NULL;
        long first = strtol(entry.text, &end, 10);
        long last = *end == '-' ? strtol(end + 1, NULL, 10) : first;
        for (long cpu = first; cpu <= last && list->count < WT_COUNT(list->cpus); cpu++) {
            list->cpus[list->count++] = (int)cpu;
        }
    }
    list->shared = wt_processor_is_amd(sysfs);
}

static bool open_event(const char *source, const char *name, int cpu, event *opened) {
    char file[64];
    char code[64];
    char scale[64];
    double type = 0;
    snprintf(file, sizeof file, "events/%s", name);
    wt_sysfs_text(source, file, code, sizeof code);
    snprintf(file, sizeof file, "events/%s.scale", name);
    wt_sysfs_text(source, file, scale, sizeof scale);
    if (strncmp(code, "event=", 6) != 0 || !wt_number_parse(scale, &opened->tick_j) ||
        wt_sysfs_count(source, "type", &type) != 0) {
        return false;
    }
    /* The kernel refuses a sample period or any exclude_ bit, and widens the count to 64 bits. */
    struct perf_event_attr attributes = {
        .type = (uint32_t)type, .size = sizeof attributes, .config = strtoull(code + 6, NULL, 0)};
    opened->descriptor =
        (int)syscall(SYS_perf_event_open, &attributes, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
    return opened->descriptor >= 0;
}

static wt_domain describe(const char *sysfs, const cpu_list *cpus, size_t index, size_t which) {
    wt_domain domain = wt_domain_of(known_events[which].kind, "perf");
    size_t die = die_of(sysfs, cpus, index);
    bool placed =
        domain.kind == WT_KIND_PACKAGE || (cpus->count > 1 && domain.kind != WT_KIND_PLATFORM);
    const char *name = known_events[which].name;
    double socket = socket_of(sysfs, cpus, index);
    if (die > 0) {
        snprintf(domain.name, sizeof domain.name, "%s-%d-die-%zu", name, (int)socket, die);
    } else if (placed) {
        snprintf(domain.name, sizeof domain.name, "%s-%d", name, (int)socket);
    } else {
        snprintf(domain.name, sizeof domain.name, "%s", name);
    }
    snprintf(domain.id, sizeof domain.id, "%s, cpu %d", known_events[which].event,
             cpus->cpus[index]);
    domain.update_s = 0.001;
    return domain;
}

static bool open_events(event_list *events, const char *sysfs) {
    wt_path source = wt_path_in(sysfs, "bus/event_source/devices/power");
    cpu_list cpus = {0};
    read_cpus(sysfs, source.text, &cpus);
    for (size_t i = 0; i < cpus.count * WT_COUNT(known_events); i++) {
        size_t cpu = i / WT_COUNT(known_events);
        size_t which = i % WT_COUNT(known_events);
        if ((cpu > 0 && known_events[which].kind == WT_KIND_PLATFORM) ||
            (cpus.shared && die_of(sysfs, &cpus, cpu) > 0)) {
            continue;
        }
        if (!WT_RESERVE(events->items, events->capacity, events->count + 1)) {
            return false;
        }
        event *next = &events->items[events->count];
        if (open_event(source.text, known_events[which].event, cpus.cpus[cpu], next)) {
            next->domain = describe(sysfs, &cpus, cpu, which);
            next->domain.range_j = ldexp(next->tick_j, 64); /* 4.3 GJ: five months at 330 W */
            events->count++;
        } else if (i == 0) {
            break; /* refused, which powercap's advice covers */
        }
    }
    return true;
}

static bool has_package(const wattle_meter *meter) {
    for (size_t i = 0; i < meter->channel_count; i++) {
        const wt_domain *domain = &meter->channels[i].domain;
        if (domain->kind == WT_KIND_PACKAGE && !domain->unusable) {
            return true;
        }
    }
    return false;
}

static bool discover(wattle_meter *meter, const wt_machine *machine, void **state) {
    if (!machine->perf || has_package(meter)) {
        return true;
    }
    event_list *events = calloc(1, sizeof *events);
    *state = events;
    bool ok = events && open_events(events, machine->sysfs);
    if (ok && events->count > 0) {
        /* So far there is only what powercap could not read, and its advice. */
        meter->channel_count = 0;
        wt_warnings_free(&meter->warnings);
    }
    for (size_t i = 0; ok && i < events->count; i++) {
        ok = wt_meter_add(meter, &events->items[i].domain, i);
    }
    return ok;
}

static wt_sample read_event(void *state, size_t slot, wt_domain *domain) {
    (void)domain;
    const event *counter = &((event_list *)state)->items[slot];
    wt_sample sample = wt_empty_sample();
    uint64_t ticks = 0;
    ssize_t length = read(counter->descriptor, &ticks, sizeof ticks);
    if (length == sizeof ticks) {
        sample.counter_j = (double)ticks * counter->tick_j;
    } else {
        sample.fault = length < 0 ? wt_sysfs_cause(errno) : "the kernel stopped its event";
    }
    return sample;
}

static void close_events(void *state) {
    event_list *events = state;
    for (size_t i = 0; i < events->count; i++) {
        close(events->items[i].descriptor);
    }
    free(events->items);
    free(events);
}

const wt_back_end wt_perf = {.discover = discover, .read = read_event, .close = close_events};
