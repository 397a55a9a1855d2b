#include "run/process.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

bool wt_process_start(wt_process *process, wt_process_body *body, const void *subject,
                      wattle_error *error) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) {
        return wt_fail(error, "cannot start a process: %s", strerror(errno));
    }
    pid_t pid = fork();
    if (pid == 0) {
        close(sockets[0]);
        _exit(body(sockets[1], subject));
    }
    int cause = errno;
    close(sockets[1]);
    *process = (wt_process){pid > 0 ? pid : 0, sockets[0], true};
    return pid > 0 || wt_fail(error, "cannot start a process: %s", strerror(cause));
}

void wt_process_end(wt_process *process) {
    if (process->pid > 0) {
        kill(process->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(process->pid, NULL, 0));
    }
    if (process->connected) {
        close(process->socket);
    }
    *process = (wt_process){0};
}

bool wt_send_number(int socket, int number) {
    return TEMP_FAILURE_RETRY(send(socket, &number, sizeof number, MSG_NOSIGNAL)) == sizeof number;
}

bool wt_receive_number(int socket, int *number) {
    return TEMP_FAILURE_RETRY(recv(socket, number, sizeof *number, MSG_WAITALL)) == sizeof *number;
}
