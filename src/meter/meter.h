/* The meter's insides, for its back ends and the rest of the library. */
#ifndef WT_METER_METER_H
#define WT_METER_METER_H

#include "base/keys.h"
#include "meter/track.h"
#include "meter/warnings.h"

#include <pthread.h>
#include <sys/types.h>
#include <wattle/meter.h>

/* Where to look. The strings are needed only while the meter is being opened. */
typedef struct {
    const char *sysfs;
    const char *nvml;         /* NULL for the usual library */
    const char *visible_gpus; /* CUDA_VISIBLE_DEVICES, or NULL */
    const char *gpu_order;    /* CUDA_DEVICE_ORDER, or NULL */
    double (*now_s)(void);
    double (*suspended_s)(void); /* may be NULL */
    bool perf;                   /* whether perf events may be tried */
    /* More lists of GPUs, each NULL unless it is set. The first overrules all the others. */
    const char *picked_gpus, *slurm_gpus, *rocr_gpus, *hip_gpus, *intel_gpus;
    const char *intel_hierarchy; /* ZE_FLAT_DEVICE_HIERARCHY, or NULL */
} wt_machine;

/* The processes that have used a GPU, each with a weight in proportion to how much. One process
 * may come several times. */
enum { WT_MOST_USERS = 1024 };
typedef struct {
    pid_t pid;
    unsigned weight;
} wt_user;
typedef struct {
    wt_user items[WT_MOST_USERS];
    size_t count;
} wt_users;

/* A kind of sensor. `state` is its own, and `slot` its own number for one of its domains. */
typedef struct {
    /* Adds its domains, and warnings about what it could not use. False when out of memory. */
    bool (*discover)(wattle_meter *meter, const wt_machine *machine, void **state);
    /* May add to `domain` what could not be known at discovery. */
    wt_sample (*read)(void *state, size_t slot, wt_domain *domain);
    void (*close)(void *state);
    /* Those since it was last asked; false if it cannot tell. NULL if it never can. */
    bool (*users)(void *state, size_t slot, wt_users *users);
} wt_back_end;

extern const wt_back_end wt_powercap, wt_perf, wt_hwmon, wt_nvml, wt_battery;
enum { WT_BACK_END_COUNT = 5 };

typedef struct {
    wt_domain domain;
    wt_track track;
    size_t back_end, slot;
} wt_channel;

/* Start from {0}. */
typedef struct {
    wt_keys names;
    wattle_window_sum *items;
    size_t capacity;
} wt_window_sums;

struct wattle_meter {
    wt_channel *channels;
    size_t channel_count, channel_capacity;
    void *states[WT_BACK_END_COUNT];
    wt_warnings warnings; /* from discovery */
    size_t discovering;   /* the back end that is adding its domains */
    uint64_t found_picks; /* a bit for each entry of `picked_gpus` that has found a GPU */
    double (*now_s)(void), (*read_suspended_s)(void);
    double sampled_s, suspended_s;
    wt_window_sums sums;
    int window_log; /* a descriptor, or -1 */

    pthread_mutex_t lock; /* over the channels, the states, the sums and `stopping` */
    pthread_cond_t wake;
    pthread_t sampler;
    bool sampling, stopping;
    bool relieved; /* another thread is reading often enough */
};

/* meter.c. This one starts no thread: the caller samples. */
wattle_meter *wt_meter_open(const wt_machine *machine, wattle_error *error);
/* For back ends. False when out of memory. */
bool wt_meter_add(wattle_meter *meter, const wt_domain *domain, size_t slot);
/* Reads every sensor. Once there is a sampler, the caller holds the lock. */
void wt_meter_sample(wattle_meter *meter);
/* The longest that may pass between samples. */
double wt_meter_period_s(const wattle_meter *meter);
/* Says that the caller will read a window this often from now on. If that is often enough, the
 * sampler only stands by, since waking a thread costs more than the reading. */
void wt_meter_expect_reads(wattle_meter *meter, double period_s);
/* A copy, since the sampler may be adding to it. */
wt_domain wt_meter_domain(wattle_meter *meter, size_t channel);
/* Who has used a domain since the last call; false if its sensor cannot tell. */
bool wt_meter_users(wattle_meter *meter, size_t channel, wt_users *users);
/* Whether some sensor that could be in a total has answered, or may when it wakes. */
bool wt_meter_has_sensor(wattle_meter *meter);

/* machine.c. "/sys", unless the environment replaces it. */
const char *wt_sysfs_root(void);

/* window.c. Waits for `time_s`, and gives what was used meanwhile. */
wattle_reading *wt_meter_watch(wattle_meter *meter, double time_s, wattle_error *error);

/* sampler.c */
bool wt_sampler_start(wattle_meter *meter, wattle_error *error);
void wt_sampler_stop(wattle_meter *meter);

#endif
