/* What a command starts with: its streams, its environment and its user. */
#ifndef WT_RUN_LAUNCH_H
#define WT_RUN_LAUNCH_H

#include "base/text.h"

#include <sys/types.h>

/* Start from {0}, with which the command has everything as we do. It borrows what it points to. */
typedef struct {
    bool quiet;               /* streams that are not given below are /dev/null */
    bool no_input;            /* standard input is /dev/null */
    FILE *output, *errors;    /* files to write to, such as a tmpfile(), or NULL */
    char *const *environment; /* more NAME=VALUE, ending with NULL; or NULL */
    bool as_user;             /* root only: with this user's groups, HOME, USER and LOGNAME */
    uid_t uid;
    gid_t gid;
} wt_launch;

/* All that a launch needs, worked out beforehand: after a fork, a process that had threads may
 * neither allocate nor look a user up. Start from {0}, and free it whatever happens. */
typedef struct {
    wt_launch launch;
    pid_t parent;
    char **environment;
    wt_text identity[3];
    gid_t *groups;
    int group_count;
} wt_launch_plan;

/* `launch` may be NULL. */
bool wt_launch_prepare(wt_launch_plan *plan, const wt_launch *launch, wattle_error *error);
/* In the forked process. Returns only on failure, with the errno. */
int wt_launch_execute(const wt_launch_plan *plan, char *const *argv);
void wt_launch_free(wt_launch_plan *plan);

#endif
