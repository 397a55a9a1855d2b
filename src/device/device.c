#include "device/device.h"

#include "base/array.h"
#include "meter/meter.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>

/* No device has so many: it bounds the work that a bad reading can cause. */
enum { MOST_SETTINGS = 1000 };

bool wt_device_add_setting(wt_device *device, double setting, wattle_error *error) {
    if (device->setting_count == MOST_SETTINGS) {
        return wt_fail(error, "%s claims to have over %d settings", device->name, MOST_SETTINGS);
    }
    if (!WT_RESERVE(device->settings, device->setting_capacity, device->setting_count + 1)) {
        return wt_no_memory(error);
    }
    device->settings[device->setting_count] = setting;
    device->setting_count += setting > 0;
    return true;
}

bool wt_device_add_range(wt_device *device, double least, double most, double step,
                         wattle_error *error) {
    bool ok = wt_device_add_setting(device, fmin(least, most), error);
    for (int i = 1; ok && (floor(least / step) + i) * step < most; i++) {
        ok = wt_device_add_setting(device, (floor(least / step) + i) * step, error);
    }
    return ok && wt_device_add_setting(device, most, error);
}

bool wt_device_survey(wt_device *device, wattle_error *error) {
    if (!device->kind->survey(device, error)) {
        return false;
    }
    gsl_sort(device->settings, 1, device->setting_count);
    size_t kept = 0;
    for (size_t i = 0; i < device->setting_count; i++) {
        if (kept == 0 || device->settings[i] > device->settings[kept - 1]) {
            device->settings[kept++] = device->settings[i];
        }
    }
    device->setting_count = kept;
    if (kept < 2) {
        wt_error_set(error, WATTLE_NO_SENSOR, "%s offers no lower %s", device->name,
                     device->knob == WATTLE_KNOB_CAP ? "power cap" : "clock");
        return wt_remedy(error, "try --knob %s", device->knob == WATTLE_KNOB_CAP ? "clock" : "cap");
    }
    return true;
}

bool wt_device_open_cpu(wt_device *device, wattle_error *error) {
    const char *sysfs = wt_sysfs_root();
    snprintf(device->name, sizeof device->name, "CPU");
    snprintf(device->undo.id, sizeof device->undo.id, "cpu");
    if (!realpath(sysfs, device->undo.sysfs.text)) {
        wt_error_set(error, WATTLE_NO_SENSOR, "there is no %s", sysfs);
        return false;
    }
    device->kind = device->knob == WATTLE_KNOB_CAP ? &wt_cpu_cap : &wt_cpufreq;
    return true;
}

bool wt_undo_apply(const wt_undo *undo, const wt_card *open, wattle_error *error) {
    return undo->file_count ? wt_undo_files(undo, error) : wt_undo_gpu(undo, open, error);
}

void wt_device_close(wt_device *device) {
    wt_nvml_stop(&device->card.api);
    free(device->settings);
    free(device->undo.files);
}
