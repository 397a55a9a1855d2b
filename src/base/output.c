#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; /* as in the kernel */

static bool cannot_write(const char *path, wattle_error *error) {
    return wt_fail(error, "cannot write %s: %s", path, strerror(errno));
}

static bool write_and_flush(FILE *stream, const char *path, wt_writer *write, const void *subject,
                            wattle_error *error) {
    if (!write(subject, stream, error)) {
        return false;
    }
    return (fflush(stream) == 0 && !ferror(stream)) || cannot_write(path, error);
}

static bool save_in_place(const char *path, wt_writer *write, const void *subject,
                          wattle_error *error) {
    FILE *stream = fopen(path, "ae");
    if (!stream) {
        return cannot_write(path, error);
    }
    bool ok = write_and_flush(stream, path, write, subject, error);
    fclose(stream);
    return ok;
}

/* Bytes up to and including the last slash. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Where writing to `path` leads, so that a link stays a link. Unlike realpath, this works before
 * the file exists. Failure sets errno. */
static bool follow_links(const char *path, char target[PATH_MAX]) {
    int length = snprintf(target, PATH_MAX, "%s", path);
    for (int hops = 0; hops < MOST_LINKS && length < PATH_MAX; hops++) {
        char link[PATH_MAX] = "";
        if (readlink(target, link, sizeof link - 1) < 0) {
            return errno == EINVAL || (errno == ENOENT && *target);
        }
        int kept = link[0] == '/' ? 0 : folder_length(target);
        length = kept + snprintf(target + kept, (size_t)(PATH_MAX - kept), "%s", link);
    }
    errno = length < PATH_MAX ? ELOOP : ENAMETOOLONG;
    return false;
}

/* The file that will replace the target. Where the system allows, it has no name until it is whole,
 * so that a process killed while writing leaves nothing behind. */
typedef struct {
    char target[PATH_MAX];
    char name[PATH_MAX + 64]; /* "" while it has none */
    char handle[32];          /* its path under /proc, through which it can be given one */
    int descriptor;
} draft;

/* Not made from the target's name, which may be as long as a name can be. Unlike mkstemp's, a new
 * file gets the mode that the umask gives any other. Failure sets errno. */
static bool give_name(draft *self) {
    for (int attempt = 0; attempt < 100; attempt++) {
        snprintf(self->name, sizeof self->name, "%.*s.wattle-%ld-%d.tmp",
                 folder_length(self->target), self->target, (long)getpid(), attempt);
        if (self->descriptor < 0) {
            self->descriptor = open(self->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
            if (self->descriptor >= 0) {
                return true;
            }
        } else if (linkat(AT_FDCWD, self->handle, AT_FDCWD, self->name, AT_SYMLINK_FOLLOW) == 0) {
            return true;
        }
        if (errno != EEXIST) {
            break;
        }
    }
    self->name[0] = '\0';
    return false;
}

static int open_folder(const draft *self, int flags) {
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(self->target), self->target);
    return open(folder, flags | O_CLOEXEC, 0666);
}

/* NFS has no files without names, and a chroot may have no /proc. */
static bool open_draft(draft *self) {
    self->descriptor = open_folder(self, O_WRONLY | O_TMPFILE);
    snprintf(self->handle, sizeof self->handle, "/proc/self/fd/%d", self->descriptor);
    if (self->descriptor >= 0 && access(self->handle, F_OK) != 0) {
        close(self->descriptor);
        self->descriptor = -1;
    }
    return self->descriptor >= 0 || give_name(self);
}

/* Closes the draft either way. */
static bool fill_draft(draft *self, const char *path, wt_writer *write, const void *subject,
                       wattle_error *error) {
    FILE *stream = fdopen(self->descriptor, "w");
    if (!stream) {
        close(self->descriptor);
        return wt_no_memory(error);
    }
    bool ok = write_and_flush(stream, path, write, subject, error) &&
              (fsync(self->descriptor) == 0 || errno == EINVAL || cannot_write(path, error)) &&
              (*self->name || give_name(self) || cannot_write(path, error));
    return (fclose(stream) == 0 || (ok && cannot_write(path, error))) && ok;
}

/* As far as we may, and the file system can. A file that root replaces stays its owner's. */
static void inherit(const draft *self, const struct stat *old) {
    bool same_group = fchown(self->descriptor, old->st_uid, old->st_gid) == 0 ||
                      fchown(self->descriptor, (uid_t)-1, old->st_gid) == 0;
    mode_t mode = old->st_mode & 0777;
    /* Another group gets what it had before, as part of everyone else. */
    (void)fchmod(self->descriptor, same_group ? mode : (mode & 0707) | (mode & 07) << 3);
}

/* Until then, a power cut could undo the rename. The file is in place whether or not this works. */
static void sync_folder(const draft *self) {
    int folder = open_folder(self, O_RDONLY | O_DIRECTORY);
    if (folder >= 0) {
        (void)fsync(folder);
        close(folder);
    }
}

static bool save_by_rename(const char *path, const struct stat *old, wt_writer *write,
                           const void *subject, wattle_error *error) {
    draft file = {.descriptor = -1};
    if (!follow_links(path, file.target) || !open_draft(&file)) {
        return cannot_write(path, error);
    }
    if (old) {
        inherit(&file, old);
    }
    bool ok = fill_draft(&file, path, write, subject, error) &&
              (rename(file.name, file.target) == 0 || cannot_write(path, error));
    if (ok) {
        sync_folder(&file);
    } else if (*file.name) {
        unlink(file.name);
    }
    return ok;
}

bool wt_path_is_descriptor(const char *path) {
    return strncmp(path, "/dev/std", 8) == 0 || strncmp(path, "/dev/fd/", 8) == 0 ||
           strncmp(path, "/proc/self/fd/", 14) == 0;
}

static bool is_stream(const char *path, const struct stat *info) {
    return !S_ISREG(info->st_mode) || wt_path_is_descriptor(path);
}

bool wt_output_save(const char *path, wt_writer *write, const void *subject, wattle_error *error) {
    if (strcmp(path, "-") == 0) {
        return write_and_flush(stdout, "standard output", write, subject, error);
    }
    struct stat info;
    if (stat(path, &info) != 0) {
        return save_by_rename(path, NULL, write, subject, error);
    }
    if (access(path, W_OK) != 0) {
        return cannot_write(path, error);
    }
    return is_stream(path, &info) ? save_in_place(path, write, subject, error)
                                  : save_by_rename(path, &info, write, subject, error);
}

char *wt_output_string(wt_writer *write, const void *subject, wattle_error *error) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    bool ok = stream && write(subject, stream, error);
    bool whole = stream && !ferror(stream);
    whole = stream && fclose(stream) == 0 && whole;
    if ((whole || wt_no_memory(error)) && ok) {
        return text;
    }
    free(text);
    return NULL;
}

bool wt_output_check(const char *path, wattle_error *error) {
    if (strcmp(path, "-") == 0) {
        return true;
    }
    struct stat info;
    if (stat(path, &info) == 0) {
        errno = EISDIR;
        if (S_ISDIR(info.st_mode) || access(path, W_OK) != 0) {
            return cannot_write(path, error);
        }
        if (is_stream(path, &info)) {
            return true;
        }
    }
    char folder[PATH_MAX];
    if (!follow_links(path, folder)) {
        return cannot_write(path, error);
    }
    folder[folder_length(folder)] = '\0';
    return access(*folder ? folder : ".", W_OK | X_OK) == 0 || cannot_write(path, error);
}
