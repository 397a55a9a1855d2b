#include "run/idle.h"

#include "base/units.h"
#include "meter/clock.h"
#include "run/power_trace.h"

#include <math.h>

bool wt_idle_measure(wt_idle *idle, wattle_meter *meter, double time_s, wattle_error *error) {
    wattle_window *window = wattle_window_open(meter, error);
    bool ok = window != NULL;
    for (size_t i = 0; ok && i < WT_IDLE_PARTS; i++) {
        wt_sleep(time_s / WT_IDLE_PARTS);
        idle->so_far[i] = wattle_window_read(window, error);
        ok = idle->so_far[i] != NULL;
    }
    wattle_window_free(window);
    return ok;
}

const wattle_reading *wt_idle_whole(const wt_idle *idle) {
    return idle->so_far[WT_IDLE_PARTS - 1];
}

void wt_idle_free(wt_idle *idle) {
    for (size_t i = 0; i < WT_IDLE_PARTS; i++) {
        wattle_reading_free(idle->so_far[i]);
    }
    *idle = (wt_idle){0};
}

/* A GPU that slept drew next to nothing. */
static bool counts(const wattle_reading *rest, const wattle_reading *run, size_t index) {
    return run->shares[index].in_total && !wt_share_slept(&rest->shares[index]);
}

double wt_idle_power_w(const wt_idle *idle, const wattle_reading *run) {
    const wattle_reading *rest = wt_idle_whole(idle);
    double power_w = isnan(run->energy_j) ? NAN : 0;
    for (size_t i = 0; i < rest->share_count; i++) {
        power_w += counts(rest, run, i) ? wt_share_power_w(&rest->shares[i]) : 0;
    }
    return power_w;
}

static double part_w(const wt_idle *idle, size_t part, const wattle_reading *run) {
    const wattle_reading *rest = wt_idle_whole(idle);
    const wattle_reading *from = part > 0 ? idle->so_far[part - 1] : NULL;
    double power_w = 0;
    for (size_t i = 0; i < rest->share_count; i++) {
        bool resolved = rest->time_s / WT_IDLE_PARTS >= rest->shares[i].domain.update_s;
        if (counts(rest, run, i)) {
            power_w += resolved ? wt_power_between_w(from, idle->so_far[part], i) : NAN;
        }
    }
    return power_w;
}

wt_idle_range wt_idle_power_range(const wt_idle *idle, const wattle_reading *run) {
    wt_idle_range range = {NAN, NAN};
    bool known = !isnan(wt_idle_power_w(idle, run));
    for (size_t part = 0; known && part < WT_IDLE_PARTS; part++) {
        double power_w = part_w(idle, part, run);
        range = (wt_idle_range){fmin(range.least_w, power_w), fmax(range.most_w, power_w)};
        known = !isnan(power_w);
    }
    return known ? range : (wt_idle_range){NAN, NAN};
}

void wt_idle_warn(const wt_idle *idle, wattle_reading *run) {
    const wattle_reading *rest = wt_idle_whole(idle);
    for (size_t i = 0; rest && i < rest->share_count; i++) {
        const wt_share *share = &rest->shares[i];
        if (counts(rest, run, i) && share->method == WT_BY_COUNTER &&
            wt_reading_is_too_short(rest, share)) {
            wt_warn(&run->warnings, WT_ALWAYS,
                    "%s at idle is too short for %s, which is refreshed about every %s",
                    wt_quantity(rest->time_s, WT_SECONDS).text, share->domain.name,
                    wt_quantity(share->domain.update_s, WT_SECONDS).text);
            wt_advise(&run->warnings, "Give --idle 2s or more.");
            return;
        }
    }
}
