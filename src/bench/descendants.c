/* Ending a tree of processes that shares our process group, and so cannot be signalled as one. It
 * shares it so that Ctrl-Z, and sudo's prompt in a --prepare, work as they do without us. */
#include "bench/runner.h"

#include "meter/clock.h"
#include "run/proc.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_ours(pid_t pid) {
    wt_proc proc;
    return pid > 0 && pid != getpid() && getsid(pid) == getsid(0) && wt_proc_read(pid, &proc) &&
           proc.state != 'Z' && wt_proc_kinship(pid, getpid()) == WT_DESCENDS;
}

static size_t signal_all(int number) {
    size_t count = 0;
    DIR *folder = opendir("/proc");
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        count += is_ours(pid) && kill(pid, number) == 0;
    }
    if (folder) {
        closedir(folder);
    }
    while (waitpid(-1, NULL, WNOHANG) > 0) {
    }
    return count;
}

static void signal_until_gone(int number, double patience_s) {
    for (double end_s = wt_now_s() + patience_s; signal_all(number) > 0 && wt_now_s() < end_s;) {
        wt_sleep(0.01);
    }
}

void wt_end_descendants(void) {
    signal_until_gone(0, 0.1); /* after Ctrl-C they are already on their way */
    signal_all(SIGTERM);
    signal_until_gone(0, 2);
    signal_until_gone(SIGKILL, 2);
}
