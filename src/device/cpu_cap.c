/* The CPUs' power cap: the long-term limit of each package. A setting is their sum, which is what
 * the meter's packages draw, and is shared out in proportion to the limits in force. */
#include "device/device.h"

#include "base/shell.h"
#include "meter/powercap.h"

#include <math.h>
#include <string.h>

enum { MOST_CONSTRAINTS = 4, STEP_W = 5 };
/* The hardware holds a limit in eighths of a watt. */
static const double ROUNDING = 0.05;
/* The kernel states no lowest limit; below this share, a package cannot keep to one. */
static const double LOWEST_SHARE = 0.3;

static double usual_w(const wt_undo *undo) {
    double total_uw = 0;
    for (size_t i = 0; i < undo->file_count; i++) {
        total_uw += undo->files[i].value;
    }
    return total_uw / 1e6;
}

static double share_uw(const wt_device *device, size_t index, double total_w) {
    return round(device->undo.files[index].value * (total_w / usual_w(&device->undo)));
}

static bool set(wt_device *device, double total_w, wattle_error *error) {
    device->changed = true;
    bool ok = true;
    for (size_t i = 0; ok && i < device->undo.file_count; i++) {
        ok = wt_undo_write_file(&device->undo, device->undo.files[i].name,
                                share_uw(device, i, total_w), ROUNDING, error);
    }
    return ok;
}

static void describe_undo(const wt_device *device, wt_text *text) {
    bool several = device->undo.file_count > 1;
    wt_text_printf(text, "the long-term limit%s back to %.0f W%s",
                   several ? "s of the packages go" : " goes", usual_w(&device->undo),
                   several ? " in all" : "");
}

static void describe_use(const wt_device *device, double total_w, wt_text *text) {
    for (size_t i = 0; i < device->undo.file_count; i++) {
        wt_text_printf(text, "  echo %.0f | sudo tee ", share_uw(device, i, total_w));
        wt_shell_append_word(text,
                             wt_path_in(device->undo.sysfs.text, device->undo.files[i].name).text);
        wt_text_printf(text, "\n");
    }
    wt_text_printf(text, "  # Slurm has no option for this: put it in the Prolog");
}

/* Constraints are told by their names, not their numbers. */
static bool save_limit(wt_device *device, const wt_zone *zone, wattle_error *error) {
    wt_undo *undo = &device->undo;
    double enabled = 1;
    if (wt_sysfs_count(zone->folder, "enabled", &enabled) == 0 && enabled == 0) {
        wt_error_set(error, WATTLE_NO_SENSOR,
                     "the power limit of %s is turned off, or locked by the firmware", zone->name);
        return wt_remedy(error, "write 1 to %.500s/enabled; if that is refused, try --knob clock",
                         zone->folder);
    }
    for (int i = 0; i < MOST_CONSTRAINTS; i++) {
        char name[64];
        snprintf(name, sizeof name, "constraint_%d_name", i);
        if (wt_sysfs_is(zone->folder, name, "long_term")) {
            double window_us = 0;
            snprintf(name, sizeof name, "constraint_%d_time_window_us", i);
            if (wt_sysfs_count(zone->folder, name, &window_us) == 0) {
                device->averaging_s = fmax(device->averaging_s, window_us / 1e6);
            }
            snprintf(name, sizeof name, "constraint_%d_power_limit_uw", i);
            const char *folder = zone->folder + strlen(undo->sysfs.text) + 1;
            return wt_undo_save_file(undo, wt_path_in(folder, name).text, error);
        }
    }
    return true;
}

static bool survey(wt_device *device, wattle_error *error) {
    wt_undo *undo = &device->undo;
    wt_zones zones = {0};
    bool ok = wt_zones_find(&zones, undo->sysfs.text) || wt_no_memory(error);
    for (size_t i = 0; ok && i < zones.count; i++) {
        const wt_zone *zone = &zones.items[i];
        ok = zone->kind != WT_KIND_PACKAGE || zone->mmio || save_limit(device, zone, error);
    }
    wt_zones_free(&zones);
    if (ok && undo->file_count == 0) {
        wt_error_set(error, WATTLE_NO_SENSOR, "no CPU package has a long-term power limit");
        return wt_remedy(error, "try --knob clock");
    }
    double total_w = usual_w(undo);
    /* A limit of thousands of watts is how firmware says that there is none. */
    double least_w = ceil(LOWEST_SHARE * fmin(total_w, 100 * (double)undo->file_count));
    double step_w = total_w < 50 ? 1 : STEP_W * ceil(total_w / (STEP_W * 900));
    return ok && wt_device_add_range(device, least_w, total_w, step_w, error);
}

const wt_device_kind wt_cpu_cap = {survey, set, NULL, describe_undo, describe_use};
