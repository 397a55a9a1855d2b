/* One knob of a GPU, or of all the CPUs. Opening only finds the device, and surveying only
 * reads it; see guard.h before setting. */
#ifndef WT_DEVICE_DEVICE_H
#define WT_DEVICE_DEVICE_H

#include "base/text.h"
#include "device/nvml_setters.h"
#include "meter/sysfs.h"

#include <wattle/device.h>

/* A number in a file under /sys, as it was. */
typedef struct {
    char name[256];
    double value;
} wt_saved_file;

/* All that it takes to put a device back, in any process. Start from {0}. */
typedef struct {
    char id[96];      /* a GPU's UUID, or "gpu-N" if it has none; or "cpu" */
    bool locks_clock; /* a lock cannot be read back, only reset */
    double cap_mw;    /* 0 unless the GPU's cap is changed */
    wt_path sysfs;
    wt_saved_file *files;
    size_t file_count, file_capacity;
} wt_undo;

typedef struct wt_device wt_device;

typedef struct {
    /* Lists the settings, and notes in the undo what is in force. */
    bool (*survey)(wt_device *device, wattle_error *error);
    /* Checks that it took effect, as far as that can be read back. */
    bool (*set)(wt_device *device, double setting, wattle_error *error);
    /* NULL where the meter samples the clock. NAN if it is unknown. */
    double (*clock_mhz)(const wt_device *device);
    /* What will be put back, as the end of a sentence. */
    void (*describe_undo)(const wt_device *device, wt_text *text);
    /* Commands that make a setting last, one to a line. */
    void (*describe_use)(const wt_device *device, double setting, wt_text *text);
} wt_device_kind;

/* Start from {0} with the knob, and close it whatever happens. */
struct wt_device {
    wattle_knob knob;
    const wt_device_kind *kind;
    char name[96];
    double *settings; /* ascending; a cap's end at the one that was in force */
    size_t setting_count, setting_capacity;
    double averaging_s; /* the time over which a cap is kept to, or 0 if that is unknown */
    wt_undo undo;
    bool changed;
    wt_card card; /* of a GPU */
    unsigned gpu_index;
};

/* card.c. A NULL index takes the only GPU. */
bool wt_device_open_gpu(wt_device *device, const size_t *index, wattle_error *error);
/* With the card open, or not: then it is found by the undo's id. */
bool wt_undo_gpu(const wt_undo *undo, const wt_card *open, wattle_error *error);

/* cpufreq.c and cpu_cap.c */
extern const wt_device_kind wt_cpufreq, wt_cpu_cap;

/* files.c. Notes a file's number in the undo. False if it cannot be read. */
bool wt_undo_save_file(wt_undo *undo, const char *name, wattle_error *error);
/* Writes a number, and waits for it to read back within `tolerance`, a fraction. */
bool wt_undo_write_file(const wt_undo *undo, const char *name, double value, double tolerance,
                        wattle_error *error);
bool wt_undo_files(const wt_undo *undo, wattle_error *error);

/* device.c */
bool wt_device_open_cpu(wt_device *device, wattle_error *error);
/* Reads the settings of an open device; it fails unless there are two or more. */
bool wt_device_survey(wt_device *device, wattle_error *error);
void wt_device_close(wt_device *device);
bool wt_device_add_setting(wt_device *device, double setting, wattle_error *error);
/* `least`, the multiples of `step` above it, and `most`. */
bool wt_device_add_range(wt_device *device, double least, double most, double step,
                         wattle_error *error);
/* `open` may be NULL. */
bool wt_undo_apply(const wt_undo *undo, const wt_card *open, wattle_error *error);

#endif
