#include "run/cpu_state.h"

#include "base/array.h"
#include "meter/meter.h"
#include "run/proc.h"

#include <math.h>

static double cpu_file(int cpu, const char *name) {
    char file[128];
    double value = NAN;
    snprintf(file, sizeof file, "devices/system/cpu/cpu%d/%s", cpu, name);
    wt_sysfs_count(wt_sysfs_root(), file, &value);
    return value;
}

static double throttlings(void) {
    return cpu_file(0, "thermal_throttle/package_throttle_count");
}

static double freq_mhz(int cpu) {
    return cpu_file(cpu, "cpufreq/scaling_cur_freq") / 1e3;
}

static bool is_cpus(const char *folder) {
    static const char *const drivers[] = {"coretemp", "k10temp", "zenpower", "cpu_thermal"};
    bool found = false;
    for (size_t i = 0; i < WT_COUNT(drivers); i++) {
        found = found || wt_sysfs_is(folder, "name", drivers[i]);
    }
    return found;
}

/* Running out of memory here only leaves the temperature unknown. */
static void search(wt_cpu_tracker *tracker) {
    wt_path monitors = wt_path_in(wt_sysfs_root(), "class/hwmon");
    wt_listing listing = {0};
    wt_listing_read(&listing, monitors.text);
    for (size_t i = 0; i < listing.count; i++) {
        wt_path folder = wt_path_in(monitors.text, wt_listing_name(&listing, i));
        size_t count = tracker->thermometer_count;
        if (count < WT_COUNT(tracker->thermometers) && is_cpus(folder.text)) {
            tracker->thermometer_count +=
                wt_sysfs_open(&tracker->thermometers[count], folder.text, "temp1_input");
        }
    }
    wt_listing_free(&listing);
    tracker->has_clocks = !isnan(freq_mhz(0));
    tracker->searched = true;
}

typedef struct {
    wt_sum *freq;
    int allowance; /* of processes, so that a large tree costs no more than a small one */
} clock_search;

static bool note_clock(const wt_proc *proc, void *subject) {
    clock_search *clocks = subject;
    if (proc->state == 'R') {
        wt_sum_add_sample(clocks->freq, freq_mhz(proc->cpu));
    }
    return proc->state != 'R' && --clocks->allowance > 0;
}

void wt_cpu_start(wt_cpu_tracker *tracker) {
    *tracker = (wt_cpu_tracker){.throttlings_before = throttlings()};
}

void wt_cpu_look(wt_cpu_tracker *tracker, pid_t root) {
    if (!tracker->searched) {
        search(tracker);
    }
    double hottest_c = NAN;
    for (size_t i = 0; i < tracker->thermometer_count; i++) {
        double thousandths = NAN;
        wt_sysfs_read_number(&tracker->thermometers[i], &thousandths);
        hottest_c = fmax(hottest_c, thousandths / 1e3);
    }
    wt_sum_add_sample(&tracker->temperature, hottest_c);
    if (tracker->has_clocks && root > 0) {
        wt_proc_walk(root, note_clock, &(clock_search){&tracker->freq, 8});
    }
}

wt_cpu_state wt_cpu_stop(wt_cpu_tracker *tracker) {
    while (tracker->thermometer_count > 0) {
        wt_sysfs_close(&tracker->thermometers[--tracker->thermometer_count]);
    }
    return (wt_cpu_state){round(wt_sum_mean(tracker->freq)),
                          round(wt_sum_mean(tracker->temperature)),
                          throttlings() - tracker->throttlings_before};
}
