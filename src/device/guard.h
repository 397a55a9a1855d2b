/* The promise that a device is put back: by us, or if we are killed by a watchdog process, or if
 * that is killed too by wattle_restore. */
#ifndef WT_DEVICE_GUARD_H
#define WT_DEVICE_GUARD_H

#include "device/journal.h"
#include "run/process.h"

/* Start from {0}, and release it whatever happens. */
typedef struct {
    wt_process watchdog;
    wt_journal journal;
    bool recorded;
} wt_guard;

/* Call it before opening any device: NVML does not survive a fork. */
bool wt_guard_start(wt_guard *guard, wattle_error *error);
/* Refuses a device that is being tuned, or was left changed. Call it before the survey, which could
 * otherwise take another search's setting for the one to put back. */
bool wt_guard_claim(wt_guard *guard, const wt_device *device, wattle_error *error);
/* Call it before the first change. */
bool wt_guard_record(wt_guard *guard, const wt_device *device, wattle_error *error);
/* True only the first time that it finds so. */
bool wt_guard_watchdog_has_died(wt_guard *guard);
/* Puts the device back. If that fails, the journal stays. */
bool wt_guard_restore(wt_guard *guard, wt_device *device, wattle_error *error);
void wt_guard_release(wt_guard *guard);

#endif
