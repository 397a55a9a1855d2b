#include "run/launch.h"

#include "base/array.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static bool look_up_user(wt_launch_plan *plan) {
    const struct passwd *user = getpwuid(plan->launch.uid);
    if (!user) {
        return true; /* as in many containers: a number with no name, and so no other groups */
    }
    wt_text_printf(&plan->identity[0], "HOME=%s", user->pw_dir);
    wt_text_printf(&plan->identity[1], "USER=%s", user->pw_name);
    wt_text_printf(&plan->identity[2], "LOGNAME=%s", user->pw_name);
    int count = 0;
    gid_t none = 0;
    getgrouplist(user->pw_name, plan->launch.gid, &none, &count);
    plan->groups = calloc((size_t)count + 1, sizeof *plan->groups);
    if (plan->groups && getgrouplist(user->pw_name, plan->launch.gid, plan->groups, &count) >= 0) {
        plan->group_count = count;
    }
    return plan->groups && !plan->identity[0].failed && !plan->identity[1].failed &&
           !plan->identity[2].failed;
}

static size_t length_of(char *const *list) {
    size_t count = 0;
    while (list && list[count]) {
        count++;
    }
    return count;
}

static void put_variable(char **environment, char *variable) {
    size_t length = strcspn(variable, "=") + 1;
    while (*environment && strncmp(*environment, variable, length) != 0) {
        environment++;
    }
    *environment = variable;
}

static bool make_environment(wt_launch_plan *plan) {
    size_t inherited = length_of(environ);
    size_t added = length_of(plan->launch.environment);
    plan->environment = calloc(inherited + added + WT_COUNT(plan->identity) + 1, sizeof(char *));
    if (!plan->environment) {
        return false;
    }
    for (size_t i = 0; i < inherited; i++) {
        plan->environment[i] = environ[i];
    }
    for (size_t i = 0; i < WT_COUNT(plan->identity) && plan->identity[i].data; i++) {
        put_variable(plan->environment, plan->identity[i].data);
    }
    for (char *const *more = plan->launch.environment; more && *more; more++) {
        put_variable(plan->environment, *more);
    }
    return true;
}

bool wt_launch_prepare(wt_launch_plan *plan, const wt_launch *launch, wattle_error *error) {
    plan->launch = launch ? *launch : (wt_launch){0};
    plan->parent = getpid();
    return ((!plan->launch.as_user || look_up_user(plan)) && make_environment(plan)) ||
           wt_no_memory(error);
}

static bool redirect(int stream, FILE *file, bool to_nothing) {
    if (!file && !to_nothing) {
        return true;
    }
    int source = file ? fileno(file) : open("/dev/null", O_RDWR);
    bool ok = source >= 0 && dup2(source, stream) == stream;
    if (!file && ok && source != stream) {
        close(source);
    }
    return ok;
}

static bool become_user(const wt_launch_plan *plan) {
    const wt_launch *launch = &plan->launch;
    return !launch->as_user || (launch->uid == geteuid() && launch->gid == getegid()) ||
           (setgroups((size_t)plan->group_count, plan->groups) == 0 && setgid(launch->gid) == 0 &&
            setuid(launch->uid) == 0);
}

int wt_launch_execute(const wt_launch_plan *plan, char *const *argv) {
    const wt_launch *launch = &plan->launch;
    if (redirect(STDIN_FILENO, NULL, launch->quiet || launch->no_input) &&
        redirect(STDOUT_FILENO, launch->output, launch->quiet) &&
        redirect(STDERR_FILENO, launch->errors, launch->quiet) && become_user(plan)) {
        /* SIGKILL cannot be passed on, and must not leave the command running with nobody waiting
         * for it. This comes last, since changing user clears it. */
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (getppid() != plan->parent) {
            return ESRCH; /* it came a moment too early for that */
        }
        execvpe(argv[0], argv, plan->environment);
    }
    return errno;
}

void wt_launch_free(wt_launch_plan *plan) {
    for (size_t i = 0; i < WT_COUNT(plan->identity); i++) {
        wt_text_free(&plan->identity[i]);
    }
    free(plan->environment);
    free(plan->groups);
    *plan = (wt_launch_plan){0};
}
