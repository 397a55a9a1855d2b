/* Settings that are numbers in files under /sys. */
#include "device/device.h"

#include "base/array.h"
#include "meter/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* cpufreq applies a limit a moment after the write returns. */
enum { LOOKS = 50 };
static const double LOOK_EVERY_S = 0.01;

bool wt_undo_save_file(wt_undo *undo, const char *name, wattle_error *error) {
    wt_saved_file file = {0};
    int result = (size_t)snprintf(file.name, sizeof file.name, "%s", name) < sizeof file.name
                     ? wt_sysfs_count(undo->sysfs.text, name, &file.value)
                     : ENAMETOOLONG;
    if (result) {
        wt_error_set(error, WATTLE_NO_SENSOR, "cannot read %.500s: %s",
                     wt_path_in(undo->sysfs.text, name).text, wt_sysfs_cause(result));
        return false;
    }
    if (!WT_RESERVE(undo->files, undo->file_capacity, undo->file_count + 1)) {
        return wt_no_memory(error);
    }
    undo->files[undo->file_count++] = file;
    return true;
}

/* The ordinary file of a replayed machine is cut to length afterwards, so that it is never empty.
 */
static bool put(const char *path, double value, wattle_error *error) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    int length = file >= 0 ? dprintf(file, "%.0f\n", value) : -1;
    int cause = errno;
    if (length > 0) {
        int result = ftruncate(file, length);
        (void)result; /* it means nothing to the kernel's own files */
    }
    if (file >= 0) {
        close(file);
    }
    if (length > 0) {
        return true;
    }
    bool denied = cause == EACCES || cause == EPERM || cause == EROFS;
    wt_error_set(error, denied ? WATTLE_NO_SENSOR : WATTLE_FAILED, "cannot write %.500s: %s", path,
                 strerror(cause));
    return denied && wt_remedy(error, geteuid() ? "start wattle with sudo"
                                                : "the firmware or a container may have locked it");
}

bool wt_undo_write_file(const wt_undo *undo, const char *name, double value, double tolerance,
                        wattle_error *error) {
    wt_path path = wt_path_in(undo->sysfs.text, name);
    if (!put(path.text, value, error)) {
        return false;
    }
    double now = NAN;
    for (int look = 0; look < LOOKS; look++) {
        if (wt_sysfs_count(undo->sysfs.text, name, &now) == 0 &&
            fabs(now - value) <= tolerance * value) {
            return true;
        }
        wt_sleep(LOOK_EVERY_S);
    }
    return wt_fail(error, "%.0f did not take effect: %.500s reads %.0f", value, path.text, now);
}

/* A file that reads as it should is written too, since another limit may still be on its way there;
 * but then it does not matter if that is refused. */
static bool put_back(const wt_undo *undo, const wt_saved_file *file, wattle_error *error) {
    double now = NAN;
    if (wt_sysfs_count(undo->sysfs.text, file->name, &now) == 0 && now == file->value) {
        put(wt_path_in(undo->sysfs.text, file->name).text, file->value, NULL);
        return true;
    }
    return wt_undo_write_file(undo, file->name, file->value, 0, error);
}

/* In the order saved, a ceiling before its floor. One that fails does not stop the rest. */
bool wt_undo_files(const wt_undo *undo, wattle_error *error) {
    bool ok = true;
    for (const wt_saved_file *file = undo->files; file < undo->files + undo->file_count; file++) {
        ok = put_back(undo, file, ok ? error : NULL) && ok;
    }
    return ok;
}
