/* The kernel's one-line files. Each read opens its file afresh, so a driver that is reloaded, or a
 * replayed file that is replaced, is followed. Functions that give an int give 0 or an errno. */
#ifndef WT_METER_SYSFS_H
#define WT_METER_SYSFS_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char text[PATH_MAX];
} wt_path;

/* FOLDER/NAME; if that is too long, "", which no call can open. */
wt_path wt_path_in(const char *folder, const char *name);
bool wt_sysfs_exists(const char *folder, const char *name);

/* The first line. ENODATA if it is empty; on any failure `text` is "". */
int wt_sysfs_text(const char *folder, const char *name, char *text, size_t size);
/* A whole number without a sign. EBADMSG if the file holds anything else. */
int wt_sysfs_count(const char *folder, const char *name, double *value);
/* One of those results, in words. */
const char *wt_sysfs_cause(int result);

#endif
