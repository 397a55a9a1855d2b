/* The CPUs' clock, as the ceiling of every cpufreq policy. Busy cores run at it, and idle ones may
 * still slow down, as they will when the result is applied. */
#include "device/device.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char POLICIES[] = "devices/system/cpu/cpufreq";
enum { STEP_MHZ = 100, MOST_STATES = 256 };
/* The kernel rounds a limit to one of the hardware's states. */
static const double ROUNDING = 0.1;

/* The undo holds each policy's ceiling, then its floor. */
static wt_path policy_folder(const wt_undo *undo, const wt_saved_file *ceiling) {
    wt_path path = wt_path_in(undo->sysfs.text, ceiling->name);
    char *slash = strrchr(path.text, '/');
    if (slash) {
        *slash = '\0';
    }
    return path;
}

static double policy_khz(const wt_undo *undo, const wt_saved_file *ceiling, const char *name) {
    double khz = NAN;
    return wt_sysfs_count(policy_folder(undo, ceiling).text, name, &khz) == 0 ? khz : NAN;
}

typedef struct {
    double khz[MOST_STATES];
    size_t count;
} states;

/* Those up to the ceiling in force. Drivers that take any clock, such as intel_pstate, list none.
 */
static states policy_states(const wt_undo *undo, const wt_saved_file *ceiling) {
    states found = {0};
    char list[8 * MOST_STATES];
    wt_sysfs_text(policy_folder(undo, ceiling).text, "scaling_available_frequencies", list,
                  sizeof list);
    char *rest = list;
    for (double khz; found.count < MOST_STATES && (khz = (double)strtoul(rest, &rest, 10)) > 0;) {
        found.khz[found.count] = khz;
        found.count += khz <= ceiling->value;
    }
    return found;
}

/* Cores of another kind go only as far as they can, and to a state of their own: the kernel would
 * round down to that, and the limit would not read back. */
static double reachable_khz(const wt_undo *undo, const wt_saved_file *ceiling, double wanted_khz) {
    if (wanted_khz >= ceiling->value) {
        return ceiling->value;
    }
    double khz = fmax(wanted_khz, policy_khz(undo, ceiling, "cpuinfo_min_freq"));
    states listed = policy_states(undo, ceiling);
    double below = 0;
    for (size_t i = 0; i < listed.count; i++) {
        below = listed.khz[i] <= khz ? fmax(below, listed.khz[i]) : below;
    }
    return below > 0 ? below : khz;
}

/* Older kernels refuse a ceiling below the floor. */
static bool set(wt_device *device, double mhz, wattle_error *error) {
    const wt_undo *undo = &device->undo;
    device->changed = true;
    bool ok = true;
    for (size_t i = 0; ok && i < undo->file_count; i += 2) {
        const wt_saved_file *ceiling = &undo->files[i];
        const wt_saved_file *floor = ceiling + 1;
        double khz = reachable_khz(undo, ceiling, round(mhz * 1e3));
        ok = (!(policy_khz(undo, ceiling, "scaling_min_freq") > khz) ||
              wt_undo_write_file(undo, floor->name, khz, ROUNDING, error)) &&
             wt_undo_write_file(undo, ceiling->name, khz, ROUNDING, error);
    }
    return ok;
}

/* The fastest core is a busy one. */
static double clock_mhz(const wt_device *device) {
    double khz = NAN;
    for (size_t i = 0; i < device->undo.file_count; i += 2) {
        khz = fmax(khz, policy_khz(&device->undo, &device->undo.files[i], "scaling_cur_freq"));
    }
    return khz / 1e3;
}

static void describe_undo(const wt_device *device, wt_text *text) {
    wt_text_printf(text, "the limits of %zu cpufreq polic%s go back to what they are now",
                   device->undo.file_count / 2, device->undo.file_count == 2 ? "y" : "ies");
}

static void describe_use(const wt_device *device, double mhz, wt_text *text) {
    (void)device;
    wt_text_printf(text,
                   "  sudo cpupower frequency-set --max %.0fkHz\n"
                   "  srun --cpu-freq=%.0f ...    # for one Slurm job",
                   mhz * 1e3, mhz * 1e3);
}

/* A policy whose CPUs are offline cannot be read, and is passed over. */
static bool save_policies(wt_undo *undo, wattle_error *error) {
    wt_listing listing = {0};
    bool ok = wt_listing_read(&listing, wt_path_in(undo->sysfs.text, POLICIES).text) ||
              wt_no_memory(error);
    for (size_t i = 0; ok && i < listing.count; i++) {
        const char *name = wt_listing_name(&listing, i);
        wt_path folder = wt_path_in(POLICIES, name);
        if (strncmp(name, "policy", strlen("policy")) == 0 &&
            wt_undo_save_file(undo, wt_path_in(folder.text, "scaling_max_freq").text, NULL)) {
            ok = wt_undo_save_file(undo, wt_path_in(folder.text, "scaling_min_freq").text, error);
        }
    }
    wt_listing_free(&listing);
    if (ok && undo->file_count == 0) {
        wt_error_set(error, WATTLE_NO_SENSOR,
                     "the CPUs' clock cannot be set: there is no policy in %.500s",
                     wt_path_in(undo->sysfs.text, POLICIES).text);
        return wt_remedy(error,
                         "virtual machines have none; otherwise, the firmware may be keeping "
                         "control of the clock");
    }
    return ok;
}

static bool list_states(wt_device *device, const wt_saved_file *ceiling, wattle_error *error) {
    states listed = policy_states(&device->undo, ceiling);
    bool ok = true;
    for (size_t i = 0; ok && i < listed.count; i++) {
        ok = wt_device_add_setting(device, listed.khz[i] / 1e3, error);
    }
    double least = fmin(policy_khz(&device->undo, ceiling, "cpuinfo_min_freq"), ceiling[1].value);
    return ok && wt_device_add_range(device, (device->setting_count ? ceiling->value : least) / 1e3,
                                     ceiling->value / 1e3, STEP_MHZ, error);
}

static bool survey(wt_device *device, wattle_error *error) {
    const wt_undo *undo = &device->undo;
    if (!save_policies(&device->undo, error)) {
        return false;
    }
    const wt_saved_file *fastest = undo->files;
    for (size_t i = 0; i < undo->file_count; i += 2) {
        fastest = undo->files[i].value > fastest->value ? &undo->files[i] : fastest;
    }
    return list_states(device, fastest, error);
}

const wt_device_kind wt_cpufreq = {survey, set, clock_mhz, describe_undo, describe_use};
