/* The thread that reads the sensors when nobody else has. */
#include "meter/clock.h"
#include "meter/meter.h"

#include <signal.h>
#include <string.h>

static void *sample_until_stopped(void *subject) {
    wattle_meter *meter = subject;
    pthread_mutex_lock(&meter->lock);
    while (!meter->stopping) {
        double due_s = meter->sampled_s + wt_meter_period_s(meter);
        if (wt_now_s() >= due_s) {
            wt_meter_sample(meter);
        } else {
            struct timespec due = wt_timespec(due_s);
            pthread_cond_timedwait(&meter->wake, &meter->lock, &due);
        }
    }
    pthread_mutex_unlock(&meter->lock);
    return NULL;
}

bool wt_sampler_start(wattle_meter *meter, wattle_error *error) {
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&meter->wake, &monotonic);
    pthread_condattr_destroy(&monotonic);

    /* The thread inherits this mask, and so never takes a signal meant for the program. */
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    int result = pthread_create(&meter->sampler, NULL, sample_until_stopped, meter);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (result != 0) {
        pthread_cond_destroy(&meter->wake);
        return wt_fail(error, "cannot start a thread to read the sensors: %s", strerror(result));
    }
    meter->sampling = true;
    return true;
}

void wt_sampler_stop(wattle_meter *meter) {
    if (!meter->sampling) {
        return;
    }
    pthread_mutex_lock(&meter->lock);
    meter->stopping = true;
    pthread_cond_signal(&meter->wake);
    pthread_mutex_unlock(&meter->lock);
    pthread_join(meter->sampler, NULL);
    pthread_cond_destroy(&meter->wake);
    meter->sampling = false;
}
