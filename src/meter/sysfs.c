#include "meter/sysfs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

wt_path wt_path_in(const char *folder, const char *name) {
    wt_path path;
    int length = snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    if (!*folder || length < 0 || (size_t)length >= sizeof path.text) {
        path.text[0] = '\0';
    }
    return path;
}

bool wt_sysfs_exists(const char *folder, const char *name) {
    return access(wt_path_in(folder, name).text, F_OK) == 0;
}

static int open_path(const char *path) {
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

/* The kernel writes the text afresh for each read from the start. */
static int read_line(int descriptor, char *text, size_t size) {
    ssize_t length = descriptor < 0 ? -1 : pread(descriptor, text, size - 1, 0);
    if (length < 0 && descriptor >= 0 && errno == ESPIPE) {
        length = read(descriptor, text, size - 1);
    }
    int cause = length < 0 ? errno : ENODATA;
    text[length < 0 ? 0 : length] = '\0';
    text[strcspn(text, "\r\n")] = '\0';
    return text[0] ? 0 : cause;
}

int wt_sysfs_text(const char *folder, const char *name, char *text, size_t size) {
    int descriptor = open_path(wt_path_in(folder, name).text);
    int result = read_line(descriptor, text, size);
    if (descriptor >= 0) {
        close(descriptor);
    }
    return result;
}

bool wt_sysfs_is(const char *folder, const char *name, const char *text) {
    char found[64];
    return wt_sysfs_text(folder, name, found, sizeof found) == 0 && strcmp(found, text) == 0;
}

static int parse_count(const char *text, double *value) {
    const char *digits = text + strspn(text, " ");
    char *end = NULL;
    errno = 0;
    unsigned long long count = strtoull(digits, &end, 10);
    if (*digits < '0' || *digits > '9' || errno != 0 || end[strspn(end, " ")]) {
        return EBADMSG;
    }
    *value = (double)count;
    return 0;
}

int wt_sysfs_count(const char *folder, const char *name, double *value) {
    char text[64];
    int result = wt_sysfs_text(folder, name, text, sizeof text);
    return result ? result : parse_count(text, value);
}

bool wt_sysfs_open(wt_sysfs_file *file, const char *folder, const char *name) {
    *file = (wt_sysfs_file){.path = strdup(wt_path_in(folder, name).text)};
    return file->path != NULL;
}

static void let_go(wt_sysfs_file *file) {
    if (file->is_open) {
        close(file->descriptor);
    }
    file->is_open = false;
}

/* One of the kernel's that has gone says so when it is read. An ordinary file does not; that its
 * folder has been moved shows only by looking for it again. */
static bool may_be_stale(wt_sysfs_file *file) {
    struct stat info;
    return file->replayed &&
           (++file->reads % 10 == 0 || fstat(file->descriptor, &info) != 0 || info.st_nlink == 0);
}

int wt_sysfs_read_text(wt_sysfs_file *file, char *text, size_t size) {
    if (file->is_open && !may_be_stale(file) && read_line(file->descriptor, text, size) == 0) {
        return 0;
    }
    let_go(file);
    file->descriptor = open_path(file->path);
    file->is_open = file->descriptor >= 0;
    int result = read_line(file->descriptor, text, size);
    struct statfs system;
    if (file->is_open && !file->replayed) {
        file->replayed = fstatfs(file->descriptor, &system) != 0 || system.f_type != SYSFS_MAGIC;
    }
    if (file->is_open && file->replayed) {
        fcntl(file->descriptor, F_SETFL, O_NONBLOCK | O_NOATIME); /* or each read writes to disk */
    }
    if (result != 0) {
        let_go(file);
    }
    return result;
}

int wt_sysfs_read_count(wt_sysfs_file *file, double *value) {
    char text[64];
    int result = wt_sysfs_read_text(file, text, sizeof text);
    return result ? result : parse_count(text, value);
}

int wt_sysfs_read_number(wt_sysfs_file *file, double *value) {
    char text[64];
    int result = wt_sysfs_read_text(file, text, sizeof text);
    bool negative = text[0] == '-';
    result = result ? result : parse_count(text + negative, value);
    if (result == 0 && negative) {
        *value = -*value;
    }
    return result;
}

void wt_sysfs_close(wt_sysfs_file *file) {
    let_go(file);
    free(file->path);
    file->path = NULL;
}

static int is_shown(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

bool wt_listing_read(wt_listing *listing, const char *folder) {
    int count = scandir(folder, &listing->entries, is_shown, versionsort);
    listing->count = count > 0 ? (size_t)count : 0;
    return count >= 0 || errno != ENOMEM;
}

const char *wt_listing_name(const wt_listing *listing, size_t index) {
    return listing->entries[index]->d_name;
}

void wt_listing_free(wt_listing *listing) {
    for (size_t i = 0; i < listing->count; i++) {
        free(listing->entries[i]);
    }
    free(listing->entries);
    *listing = (wt_listing){0};
}

const char *wt_sysfs_cause(int result) {
    switch (result) {
    case ENODATA: /* which drivers also give, for a sensor with no reading */
        return "its file was empty";
    case EBADMSG:
        return "its file held no number";
    default:
        return strerror(result);
    }
}
