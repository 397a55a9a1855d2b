#include "run/proc.h"

#include "meter/sysfs.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* No real tree is this deep, and numbers that are reused as we read could form a loop. */
enum { DEEPEST = 64 };

/* Whole numbers with spaces between; false if there are too few. */
static bool read_numbers(const char *text, long long *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char *end = NULL;
        numbers[i] = strtoll(text, &end, 10);
        if (end == text) {
            return false;
        }
        text = end;
    }
    return true;
}

static double seconds(long long ticks) {
    return (double)ticks / (double)sysconf(_SC_CLK_TCK);
}

bool wt_proc_read(pid_t pid, wt_proc *proc) {
    /* The fields of proc_pid_stat(5) that are used; the numbers start at the fourth. */
    enum { PARENT = 4, GROUP, USER = 14, SYSTEM, CHILD_USER, CHILD_SYSTEM, START = 22, CPU = 39 };
    char file[32];
    char text[1024];
    snprintf(file, sizeof file, "%d/stat", (int)pid);
    wt_sysfs_text("/proc", file, text, sizeof text);
    const char *open = strchr(text, '(');
    const char *close = strrchr(text, ')'); /* the name between may hold either */
    long long fields[CPU + 1];
    if (!open || !close || strlen(close) < 4 ||
        !read_numbers(close + 3, fields + PARENT, CPU - PARENT + 1)) {
        return false;
    }
    *proc = (wt_proc){.state = close[2],
                      .pid = pid,
                      .parent = (pid_t)fields[PARENT],
                      .group = (pid_t)fields[GROUP],
                      .start_s = seconds(fields[START]),
                      .cpu = (int)fields[CPU],
                      .cpu_time_s = seconds(fields[USER] + fields[SYSTEM] + fields[CHILD_USER] +
                                            fields[CHILD_SYSTEM])};
    snprintf(proc->name, sizeof proc->name, "%.*s", (int)(close - open - 1), open + 1);
    return true;
}

bool wt_proc_is_running(pid_t pid) {
    wt_proc proc;
    return wt_proc_read(pid, &proc) && proc.state != 'Z';
}

static bool walk(pid_t pid, int depth, wt_proc_visitor *visit, void *subject);

static bool walk_children(const char *path, int depth, wt_proc_visitor *visit, void *subject) {
    FILE *children = fopen(path, "re");
    char word[16];
    bool more = true;
    while (more && children && fscanf(children, "%15s", word) == 1) {
        more = walk((pid_t)strtol(word, NULL, 10), depth, visit, subject);
    }
    if (children) {
        fclose(children);
    }
    return more;
}

static bool walk(pid_t pid, int depth, wt_proc_visitor *visit, void *subject) {
    wt_proc proc;
    if (depth > DEEPEST || !wt_proc_read(pid, &proc)) {
        return true;
    }
    char path[96];
    snprintf(path, sizeof path, "/proc/%d/task", (int)pid);
    wt_listing threads = {0}; /* each has its own children */
    bool more = visit(&proc, subject) && wt_listing_read(&threads, path);
    for (size_t i = 0; more && i < threads.count; i++) {
        snprintf(path, sizeof path, "/proc/%d/task/%.16s/children", (int)pid,
                 wt_listing_name(&threads, i));
        more = walk_children(path, depth + 1, visit, subject);
    }
    wt_listing_free(&threads);
    return more;
}

void wt_proc_walk(pid_t root, wt_proc_visitor *visit, void *subject) {
    walk(root, 0, visit, subject);
}

static bool add_cpu_time(const wt_proc *proc, void *subject) {
    double *sum_s = subject;
    *sum_s = fmax(*sum_s, 0) + proc->cpu_time_s;
    return true;
}

double wt_proc_tree_cpu_time_s(pid_t root) {
    double sum_s = NAN;
    wt_proc_walk(root, add_cpu_time, &sum_s);
    return sum_s;
}

wt_kinship wt_proc_kinship(pid_t pid, pid_t root) {
    for (int depth = 0; pid != root; depth++) {
        wt_proc proc;
        if (depth > DEEPEST || !wt_proc_read(pid, &proc)) {
            return depth == 0 ? WT_UNSEEN : WT_UNRELATED;
        }
        pid = proc.parent;
    }
    return WT_DESCENDS;
}

double wt_proc_busy_s(void) {
    enum { USER, NICE, SYSTEM, IDLE, WAITING, INTERRUPTS, SOFT_INTERRUPTS, FIELDS };
    char text[256];
    long long ticks[FIELDS];
    if (wt_sysfs_text("/proc", "stat", text, sizeof text) != 0 || strncmp(text, "cpu ", 4) != 0 ||
        !read_numbers(text + 4, ticks, FIELDS)) {
        return NAN;
    }
    return seconds(ticks[USER] + ticks[NICE] + ticks[SYSTEM] + ticks[INTERRUPTS] +
                   ticks[SOFT_INTERRUPTS]);
}
