/* Signals as events. A handler may run on any thread, a GPU driver's included, so it only writes to
 * a pipe that the waiting thread reads. */
#ifndef WT_RUN_SIGNALS_H
#define WT_RUN_SIGNALS_H

#include "base/error.h"

#include <signal.h>

enum { WT_CAUGHT_SIGNALS = 9 };

/* Start from {0}. */
typedef struct {
    bool catching;
    int pipe[2];
    struct sigaction previous[WT_CAUGHT_SIGNALS];
    sigset_t previous_mask;
} wt_signals;

typedef struct {
    int number;       /* 0 if none came */
    bool from_kernel; /* as a terminal's are */
} wt_signal;

/* Catches SIGCHLD, those of a write that fails, and those with which people stop or prod us. A
 * hang-up that is ignored, as under nohup, stays so. */
bool wt_signals_catch(wt_signals *signals, wattle_error *error);
/* Waits for one, for at most `timeout_s`, which may be infinite. */
wt_signal wt_signals_next(wt_signals *signals, double timeout_s);
/* The same, but also returns once `descriptor` can be read, unless that is negative. */
wt_signal wt_signals_next_or(wt_signals *signals, int descriptor, double timeout_s);
void wt_signals_restore(wt_signals *signals);
/* INT, QUIT, TERM or HUP. */
bool wt_signal_means_stop(wt_signal signal);

#endif
