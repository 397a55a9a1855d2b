#include "device/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

static bool other_end_is_closed(int socket, int timeout_ms) {
    struct pollfd end = {.fd = socket}; /* a hang-up is reported without being asked for */
    return TEMP_FAILURE_RETRY(poll(&end, 1, timeout_ms)) > 0;
}

/* It is told which journal, and then waits for the socket to close. It has a session and a name of
 * its own, so that what kills wattle's group, or every "wattle", passes it over. */
static int watch(int socket, const void *subject) {
    (void)subject;
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    setsid();
    prctl(PR_SET_NAME, "clock-watchdog");
    wt_path path;
    if (!wt_send_number(socket, 1) ||
        TEMP_FAILURE_RETRY(recv(socket, &path, sizeof path, MSG_WAITALL)) != sizeof path ||
        !other_end_is_closed(socket, -1)) {
        return 0;
    }
    wt_journal journal = {0};
    wt_undo undo = {0};
    wt_journal_state state = WT_JOURNAL_NONE;
    bool busy = false;
    if (wt_journal_open(&journal, path.text, true, &busy, NULL) &&
        wt_journal_read(&journal, &undo, &state, NULL) && state == WT_JOURNAL_CURRENT &&
        wt_undo_apply(&undo, NULL, NULL)) {
        wt_journal_remove(&journal);
    }
    free(undo.files);
    return 0;
}

/* If a standard stream were closed, the socket or the journal's lock would take its number, and be
 * handed to the command as its output. The watchdog would then wait for that too. */
static void fill_closed_streams(void) {
    int spare = 0;
    do {
        spare = open("/dev/null", O_RDWR | O_CLOEXEC);
    } while (spare >= 0 && spare <= STDERR_FILENO);
    if (spare >= 0) {
        close(spare);
    }
}

bool wt_guard_start(wt_guard *guard, wattle_error *error) {
    fill_closed_streams();
    int ready = 0;
    return wt_process_start(&guard->watchdog, watch, NULL, error) &&
           (wt_receive_number(guard->watchdog.socket, &ready) ||
            wt_fail(error, "the watchdog did not start"));
}

bool wt_guard_claim(wt_guard *guard, const wt_device *device, wattle_error *error) {
    bool busy = false;
    if (!wt_journal_open(&guard->journal, wt_journal_path(device->undo.id).text, false, &busy,
                         error)) {
        return false;
    }
    if (busy) {
        wt_error_set(error, WATTLE_FAILED, "%s is being tuned by another wattle", device->name);
        return wt_remedy(error, "wait for that to finish");
    }
    wt_undo left = {0};
    wt_journal_state state = WT_JOURNAL_NONE;
    bool ok = wt_journal_read(&guard->journal, &left, &state, error);
    free(left.files);
    if (ok && state == WT_JOURNAL_CURRENT) {
        wt_error_set(error, WATTLE_FAILED, "a search that was killed left %s changed",
                     device->name);
        return wt_remedy(error, "put it back first: sudo wattle tune --restore");
    }
    return ok;
}

bool wt_guard_record(wt_guard *guard, const wt_device *device, wattle_error *error) {
    const wt_path *path = &guard->journal.path;
    guard->recorded = (TEMP_FAILURE_RETRY(send(guard->watchdog.socket, path, sizeof *path,
                                               MSG_NOSIGNAL)) == sizeof *path ||
                       wt_fail(error, "the watchdog has died")) &&
                      wt_journal_write(&guard->journal, &device->undo, error);
    return guard->recorded;
}

bool wt_guard_watchdog_has_died(wt_guard *guard) {
    bool died = guard->watchdog.connected && other_end_is_closed(guard->watchdog.socket, 0);
    if (died) {
        wt_process_end(&guard->watchdog);
    }
    return died;
}

bool wt_guard_restore(wt_guard *guard, wt_device *device, wattle_error *error) {
    if (device->changed && !wt_undo_apply(&device->undo, &device->card, error)) {
        wt_error_set_place(error, "%s may still be changed", device->name);
        return wt_remedy(error, "once that is mended, run: sudo wattle tune --restore");
    }
    if (guard->recorded) {
        wt_journal_remove(&guard->journal);
    }
    device->changed = guard->recorded = false;
    return true;
}

void wt_guard_release(wt_guard *guard) {
    wt_process_end(&guard->watchdog);
    wt_journal_close(&guard->journal);
}
