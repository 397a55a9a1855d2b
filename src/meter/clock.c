#include "meter/clock.h"

#include <errno.h>
#include <math.h>

double wt_now_s(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

struct timespec wt_timespec(double seconds) {
    double whole = 0;
    double fraction = modf(fmax(seconds, 0), &whole);
    return (struct timespec){(time_t)whole, (long)fmin(fraction * 1e9, 999999999)};
}

void wt_sleep(double seconds) {
    struct timespec until = wt_timespec(wt_now_s() + seconds);
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR) {
    }
}
