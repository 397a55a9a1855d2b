/* A forked process, and a socket on which it and we exchange numbers. */
#ifndef WT_RUN_PROCESS_H
#define WT_RUN_PROCESS_H

#include "base/error.h"

#include <sys/types.h>

/* Start from {0}. */
typedef struct {
    pid_t pid; /* 0 once it has been waited for */
    int socket;
    bool connected;
} wt_process;

/* Runs in the new process, which exits with the result. The socket closes on exec. */
typedef int wt_process_body(int socket, const void *subject);

bool wt_process_start(wt_process *process, wt_process_body *body, const void *subject,
                      wattle_error *error);
/* Kills it and waits, unless it has been waited for. */
void wt_process_end(wt_process *process);

/* Both are false once the other side has gone. */
bool wt_send_number(int socket, int number);
bool wt_receive_number(int socket, int *number);

#endif
