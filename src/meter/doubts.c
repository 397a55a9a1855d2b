/* Every reason to doubt a reading, in words. */
#include "meter/reading.h"

#include "base/units.h"

#include <math.h>

/* With fewer updates than this in a window, one more or less changes the result by over 20%. */
enum { FEWEST_UPDATES = 5 };

static wt_short_text seconds(double time_s) {
    return wt_quantity(fmax(time_s, 0), WT_SECONDS);
}

static wt_short_text joules(double energy_j) {
    return wt_quantity(energy_j, WT_JOULES);
}

static const char *fault(const wt_share *share) {
    return share->track.fault ? share->track.fault : "it was not read in time";
}

bool wt_reading_is_too_short(const wattle_reading *reading, const wt_share *share) {
    return reading->time_s < FEWEST_UPDATES * share->domain.update_s;
}

static void doubt_power(wattle_reading *reading, const wt_share *share) {
    wt_warn(&reading->warnings, WT_ALWAYS,
            "%s reported %s against a limit of %s, which is implausible; such readings are "
            "discarded",
            share->domain.name, wt_quantity(share->track.implausible_w, WT_WATTS).text,
            wt_quantity(share->domain.most_w, WT_WATTS).text);
}

static void explain_missing(wattle_reading *reading, const wt_share *share) {
    wt_warnings *warnings = &reading->warnings;
    const char *name = share->domain.name;
    if (share->tally.implausible > 0) {
        doubt_power(reading, share);
    } else if (wt_share_is_stuck(share) && wt_reading_is_too_short(reading, share)) {
        wt_warn(warnings, WT_ALWAYS,
                "%s did not move in %s: either the run was too short for it, or it is stuck", name,
                seconds(reading->time_s).text);
    } else if (wt_share_is_stuck(share)) {
        wt_warn(warnings, WT_ALWAYS, "%s is stuck: its counter did not move in %s", name,
                seconds(reading->time_s).text);
        if (share->domain.kind == WT_KIND_PACKAGE) {
            wt_advise(warnings, "A virtual machine often shows counters that it does not drive. "
                                "Measure on its host, or on a bare-metal instance.");
        }
    } else if (share->tally.resets > 0) {
        wt_warn(warnings, WT_ALWAYS, "%s was reset, and its energy is unknown", name);
    } else if (share->tally.power.time_s > 0) {
        wt_warn(warnings, WT_ALWAYS, "%s reported no power at all, which is implausible", name);
    } else {
        wt_warn(warnings, WT_ALWAYS, "%s could not be read (%s)", name, fault(share));
    }
}

static void doubt_coverage(wattle_reading *reading, const wt_share *share) {
    wt_warnings *warnings = &reading->warnings;
    const char *name = share->domain.name;
    const wt_track *track = &share->track;
    double blind_s = share->tally.awake_s - wt_share_sum(share, &share->tally).time_s;
    if (track->failing) {
        wt_warn(warnings, WT_ALWAYS, "%s stopped answering after %s (%s), so its energy is partial",
                name, seconds(track->answered_s - reading->start_s).text, fault(share));
    } else if (share->method == WT_BY_COUNTER && wt_share_stalled_s(share) > 0) {
        wt_warn(warnings, WT_ALWAYS,
                "%s got stuck after %s, and stood still for %s, so its energy is partial", name,
                seconds(track->stall_s - reading->start_s).text,
                seconds(wt_share_stalled_s(share)).text);
    } else if (share->partial && share->tally.resets + share->tally.lapses == 0) {
        wt_warn(warnings, WT_ALWAYS, "%s gave no reading for %s (%s), so its energy is partial",
                name, seconds(blind_s).text, fault(share));
    } else if (share->tally.outages > 0) {
        wt_warn(warnings, WT_ALWAYS,
                "%s could not be read between %s and %s (%s); the readings on either side bridge "
                "the gap",
                name, seconds(track->outage_start_s - reading->start_s).text,
                seconds(track->outage_end_s - reading->start_s).text, fault(share));
    }
}

static void doubt_counter(wattle_reading *reading, const wt_share *share) {
    wt_warnings *warnings = &reading->warnings;
    const char *name = share->domain.name;
    const wt_tally *tally = &share->tally;
    if (tally->resets > 0) {
        wt_warn(warnings, WT_ALWAYS,
                "%s was reset after %s; the energy between the two readings around that is lost",
                name, seconds(share->track.reset_s - reading->start_s).text);
    }
    if (tally->lapses > 0) {
        wt_warn(warnings, WT_ALWAYS,
                "%s went unread for long enough to wrap unseen, so its energy is partial", name);
    }
    if (tally->jumps > 0) {
        wt_warn(warnings, WT_ALWAYS,
                "%s rose by %s at once, more than such hardware can use; that is counted, but may "
                "be a fault",
                name, joules(share->track.counter.largest_jump_j).text);
    }
    if (!wt_reading_is_too_short(reading, share) && wt_share_disagrees(share)) {
        wt_warn(warnings, WT_ALWAYS,
                "%s disagrees with itself: its counter gives %s and its integrated power %s; the "
                "counter is used",
                name, joules(tally->counter.amount).text, joules(tally->power.amount).text);
    }
}

static void doubt_integral(wattle_reading *reading, const wt_share *share) {
    const char *why = "has no energy counter";
    if (wt_share_is_stuck(share)) {
        why = wt_reading_is_too_short(reading, share) ? "has a counter that did not move"
                                                      : "has a frozen energy counter";
    } else if (wt_share_stalled_s(share) > 0) {
        why = "has a counter that got stuck";
    } else if (share->tally.counter.time_s > 0) {
        why = "has a counter that missed part of the time";
    }
    if (!share->domain.never_counts) {
        wt_warn(&reading->warnings, WT_ALWAYS,
                "%s %s, so its energy is integrated from power readings", share->domain.name, why);
    }
    if (share->tally.implausible > 0) {
        doubt_power(reading, share);
    }
}

static void doubt_share(wattle_reading *reading, const wt_share *share) {
    if (!share->works) {
        explain_missing(reading, share);
        return;
    }
    doubt_coverage(reading, share);
    if (share->in_total && share->domain.caveat) {
        wt_warn(&reading->warnings, WT_ALWAYS, "%s %s", share->domain.name, share->domain.caveat);
    }
    if (share->method == WT_BY_COUNTER) {
        doubt_counter(reading, share);
    } else {
        doubt_integral(reading, share);
    }
}

static void doubt_platform(wattle_reading *reading, const wt_share *share) {
    double enclosed_j = wt_reading_enclosed_j(reading);
    double platform_j = fmax(wt_reading_circuit_j(reading, share), 0);
    bool answered = share->works || wt_share_is_stuck(share);
    if (answered && !share->partial && platform_j < enclosed_j) {
        wt_warn(&reading->warnings, WT_ALWAYS,
                "%s is implausible: it measured %s, less than the %s of what it encloses",
                share->domain.name, joules(platform_j).text, joules(enclosed_j).text);
    } else {
        doubt_share(reading, share);
    }
}

/* For the slowest sensor that matters. The CPU's counters are too quick for any run to. */
static void doubt_length(wattle_reading *reading) {
    const wt_share *slowest = NULL;
    for (size_t i = 0; i < reading->share_count; i++) {
        const wt_share *share = &reading->shares[i];
        bool matters = share->in_total || (share->domain.kind == WT_KIND_GPU && share->works);
        if (matters && share->domain.update_s > (slowest ? slowest->domain.update_s : 0.001)) {
            slowest = share;
        }
    }
    if (slowest && !reading->brief_on_purpose && wt_reading_is_too_short(reading, slowest)) {
        double update_s = slowest->domain.update_s;
        wt_warn(&reading->warnings, WT_ALWAYS,
                "%s is too short for %s, which is refreshed about every %s",
                seconds(reading->time_s).text,
                slowest->domain.kind == WT_KIND_GPU ? "a GPU's sensor" : slowest->domain.name,
                seconds(update_s).text);
        wt_advise(&reading->warnings,
                  "Repeat the work so that it lasts %.0f s or more, or let wattle bench do so.",
                  fmax(5, 20 * update_s));
    }
}

/* A part of a package that gives nothing takes nothing from the total; nor does a battery while
 * the machine is plugged in. */
static bool is_worth_doubting(const wattle_reading *reading, const wt_share *share) {
    wt_kind kind = share->domain.kind;
    if (share->domain.unusable || share->repeated || wt_share_slept(share)) {
        return false;
    }
    if (kind == WT_KIND_BATTERY) {
        return share->in_total || isnan(reading->energy_j) || (share->works && !share->partial);
    }
    return share->works || wt_kind_is_summed(kind) || wt_kind_encloses(kind);
}

void wt_reading_raise_doubts(wattle_reading *reading) {
    if (reading->suspended_s > 0) {
        wt_warn(&reading->warnings, WT_ALWAYS,
                "the machine was suspended for %s, which is in neither the time nor the energy",
                seconds(reading->suspended_s).text);
    }
    for (size_t i = 0; i < reading->share_count; i++) {
        const wt_share *share = &reading->shares[i];
        if (!is_worth_doubting(reading, share)) {
            continue;
        }
        if (wt_kind_encloses(share->domain.kind) && share->domain.kind != WT_KIND_MODULE) {
            doubt_platform(reading, share);
        } else {
            doubt_share(reading, share);
        }
    }
    doubt_length(reading);
}
