#include "meter/sysfs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

int wt_sysfs_text(const char *folder, const char *name, char *text, size_t size) {
    text[0] = '\0';
    int file = open(wt_path_in(folder, name).text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        return errno;
    }
    ssize_t length = read(file, text, size - 1);
    int cause = length < 0 ? errno : ENODATA;
    close(file);
    text[length < 0 ? 0 : length] = '\0';
    text[strcspn(text, "\r\n")] = '\0';
    return text[0] ? 0 : cause;
}

int wt_sysfs_count(const char *folder, const char *name, double *value) {
    char text[64];
    int result = wt_sysfs_text(folder, name, text, sizeof text);
    if (result != 0) {
        return result;
    }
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

const char *wt_sysfs_cause(int result) {
    switch (result) {
    case ENODATA:
        return "its file was empty";
    case EBADMSG:
        return "its file held no number";
    default:
        return strerror(result);
    }
}
