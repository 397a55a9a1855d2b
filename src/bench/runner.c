/* Our side of the runner. */
#include "bench/runner.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

bool wt_send_all(int socket, const void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t sent = send(socket, (const char *)bytes + done, length - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

bool wt_receive_all(int socket, void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t got = TEMP_FAILURE_RETRY(recv(socket, (char *)bytes + done, length - done, 0));
        if (got <= 0) {
            return false;
        }
        done += (size_t)got;
    }
    return true;
}

bool wt_runner_start(wt_process *runner, const wt_runner_options *options, wattle_error *error) {
    return wt_process_start(runner, wt_runner_serve, options, error);
}

bool wt_runner_send(wt_process *runner, wt_request request, const wt_text *strings) {
    request.length = strings->length;
    return wt_send_all(runner->socket, &request, sizeof request) &&
           wt_send_all(runner->socket, strings->data, strings->length);
}

bool wt_runner_receive(wt_process *runner, wt_reply *result) {
    return wt_receive_all(runner->socket, result, sizeof *result);
}

void wt_runner_stop(wt_process *runner, bool tidy) {
    if (tidy && runner->pid > 0) {
        shutdown(runner->socket, SHUT_RDWR); /* to the runner, just as if we had died */
        TEMP_FAILURE_RETRY(waitpid(runner->pid, NULL, 0));
        runner->pid = 0;
    }
    wt_process_end(runner);
}
