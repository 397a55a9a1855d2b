#include "run/orphans.h"

#include "meter/clock.h"
#include "meter/sysfs.h"
#include "run/proc.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/select.h>
#include <unistd.h>

typedef struct {
    pid_t pids[4096];
    size_t count;
} victims;

/* They are listed first, since a parent that has been ended no longer leads to its children. */
static bool note(const wt_proc *proc, void *subject) {
    victims *list = subject;
    list->pids[list->count++] = proc->pid;
    return list->count < sizeof list->pids / sizeof *list->pids;
}

static void end_tree(pid_t root) {
    victims list = {.count = 0};
    wt_proc_walk(root, note, &list);
    for (size_t i = 0; i < list.count; i++) {
        kill(list.pids[i], SIGTERM);
    }
}

void wt_orphans_end(wt_lineage lineage, pid_t command) {
    if (getpgrp() != lineage.self) {
        return;
    }
    /* Others learn of our death by the closing of these, and the command may take its time. */
    for (int descriptor = 0; descriptor < FD_SETSIZE; descriptor++) {
        close(descriptor);
    }
    /* The kernel closes a dead process's files before it finds its children a new parent. */
    while (wt_proc_is_running(command) || getppid() == lineage.self) {
        wt_sleep(0.05);
    }
    wt_proc self;
    wt_listing all = {0};
    bool ok = wt_proc_read(getpid(), &self) && self.parent != lineage.parent &&
              wt_listing_read(&all, "/proc");
    for (size_t i = 0; ok && i < all.count; i++) {
        wt_proc other;
        /* Whoever adopted this process has adopted them too. */
        if (wt_proc_read((pid_t)strtol(wt_listing_name(&all, i), NULL, 10), &other) &&
            other.group == self.group && other.parent == self.parent &&
            other.start_s >= self.start_s && other.pid != self.pid) {
            end_tree(other.pid);
        }
    }
    wt_listing_free(&all);
}
