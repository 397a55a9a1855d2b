#include "tune/fleet.h"

#include <math.h>
#include <stdlib.h>

static int by_fleet(const void *left, const void *right) {
    const wt_member *a = left;
    const wt_member *b = right;
    if (a->fleet != b->fleet) {
        return a->fleet < b->fleet ? -1 : 1;
    }
    return a->analysis < b->analysis ? -1 : 1;
}

static size_t fleet_of(const wt_tuning *tuning, const wt_analysis *analysis, wt_keys *fleets) {
    wt_text key = {0};
    wt_append_fleet(&key, &tuning->sweeps, wt_tuning_row(tuning, analysis));
    size_t fleet = key.failed ? WT_NO_KEY : wt_keys_add(fleets, key.data, key.length);
    wt_text_free(&key);
    return fleet;
}

wt_member *wt_fleet_members(const wt_tuning *tuning, wattle_error *error) {
    bool weighted = false;
    for (size_t i = 0; i < tuning->count; i++) {
        weighted |= !isnan(tuning->analyses[i].sweep->hours);
    }
    wt_member *members = calloc(tuning->count + 1, sizeof *members);
    wt_keys fleets = {0};
    bool ok = members || wt_no_memory(error);
    for (size_t i = 0; ok && i < tuning->count; i++) {
        const wt_analysis *analysis = &tuning->analyses[i];
        members[i] = (wt_member){analysis, fleet_of(tuning, analysis, &fleets),
                                 weighted ? analysis->sweep->hours : 1};
        ok = members[i].fleet != WT_NO_KEY || wt_no_memory(error);
        if (ok && isnan(members[i].hours)) {
            wt_error_set(error, WATTLE_BAD_INPUT, "%.300s has no hours, though other sweeps have",
                         analysis->sweep->name.data);
            ok = wt_remedy(error, "give its hours; 0 leaves it out of the fleet's total");
        }
    }
    wt_keys_free(&fleets);
    if (!ok) {
        free(members);
        return NULL;
    }
    qsort(members, tuning->count, sizeof *members, by_fleet);
    return members;
}

void wt_member_changes(const wt_fleet *fleet, const wt_member *member, double setting,
                       double *energy_change, double *time_change) {
    wt_choice base = wt_choice_at(member->analysis, fleet->default_setting);
    wt_choice choice = wt_choice_at(member->analysis, setting);
    *energy_change = choice.energy_j / base.energy_j - 1;
    *time_change = choice.time_s / base.time_s - 1;
}

/* Hours times one device's power is a workload's share of the bill. */
static double bill_of(const wt_member *member, wt_choice base) {
    return member->hours / member->analysis->sweep->devices / base.time_s * base.energy_j;
}

/* A workload with no hours has no say. */
wt_fleet_choice wt_fleet_at(const wt_fleet *fleet, double setting) {
    wt_fleet_choice total = {.setting = setting, .worst_time_change = -INFINITY};
    double hours = 0;
    double bill = 0;
    double cautious_mean = 0;
    double cautious_worst = -INFINITY;
    for (const wt_member *m = fleet->members; m < fleet->members + fleet->count; m++) {
        if (m->hours == 0) {
            continue;
        }
        wt_choice base = wt_choice_at(m->analysis, fleet->default_setting);
        wt_choice choice = wt_choice_at(m->analysis, setting);
        double time_change = choice.time_s / base.time_s - 1;
        double cautious = fmax(time_change, choice.cautious_time_s / base.cautious_time_s - 1);
        hours += m->hours;
        bill += bill_of(m, base);
        total.energy_change += bill_of(m, base) * (choice.energy_j / base.energy_j - 1);
        total.mean_time_change += m->hours * time_change;
        total.worst_time_change = fmax(total.worst_time_change, time_change);
        cautious_mean += m->hours * cautious;
        cautious_worst = fmax(cautious_worst, cautious);
    }
    total.energy_change /= bill;
    total.mean_time_change /= hours;
    bool limit_mean = fleet->members->analysis->options->mean_slowdown;
    total.cautious_slowdown = limit_mean ? cautious_mean / hours : cautious_worst;
    return total;
}

wt_fleet_choice wt_fleet_best(const wt_fleet *fleet, double max_slowdown) {
    wt_fleet_choice best = wt_fleet_at(fleet, fleet->default_setting);
    for (size_t i = 0; i < fleet->finest->choice_count; i++) {
        double setting = fleet->finest->choices[i].setting;
        if (setting >= fleet->low && setting <= fleet->high) {
            wt_fleet_choice total = wt_fleet_at(fleet, setting);
            if (total.energy_change < best.energy_change &&
                total.cautious_slowdown <= max_slowdown + 1e-12) {
                best = total;
            }
        }
    }
    return best;
}

wt_fleet wt_fleet_solve(const wt_member *members, size_t left) {
    const wattle_tune_options *options = members->analysis->options;
    wt_fleet fleet = {.members = members,
                      .finest = members->analysis,
                      .high = INFINITY,
                      .energy_low = NAN,
                      .energy_high = NAN};
    for (; fleet.count < left && members[fleet.count].fleet == members->fleet; fleet.count++) {
        const wt_analysis *analysis = members[fleet.count].analysis;
        fleet.low = fmax(fleet.low, analysis->choices[0].setting);
        fleet.high = fmin(fleet.high, analysis->choices[analysis->choice_count - 1].setting);
        fleet.finest =
            analysis->choice_count > fleet.finest->choice_count ? analysis : fleet.finest;
    }
    if (fleet.low <= fleet.high) {
        double wanted = options->default_setting;
        fleet.default_setting = wanted >= fleet.low && wanted <= fleet.high ? wanted : fleet.high;
        fleet.best =
            wt_fleet_best(&fleet, options->limit_slowdown ? options->max_slowdown : INFINITY);
    }
    return fleet;
}

/* The sweeps' own draws share a seed, so their errors would move together: these are drawn anew. */
bool wt_fleet_interval(wt_fleet *fleet, wattle_error *error) {
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    if (!random) {
        return wt_no_memory(error);
    }
    gsl_rng_set(random, fleet->finest->options->seed + 1);
    double totals[WT_DRAWS] = {0};
    double bill = 0;
    bool ok = true;
    for (const wt_member *m = fleet->members; ok && m < fleet->members + fleet->count; m++) {
        double changes[WT_DRAWS];
        double share = bill_of(m, wt_choice_at(m->analysis, fleet->default_setting));
        bill += share;
        ok = wt_draw_energy_changes(m->analysis, fleet->default_setting, fleet->best.setting,
                                    random, changes, error);
        for (size_t draw = 0; ok && draw < WT_DRAWS; draw++) {
            totals[draw] += share * changes[draw];
        }
    }
    gsl_rng_free(random);
    wt_middle_interval(totals, WT_DRAWS, &fleet->energy_low, &fleet->energy_high);
    fleet->energy_low = fmin(fleet->energy_low / bill, fleet->best.energy_change);
    fleet->energy_high = fmax(fleet->energy_high / bill, fleet->best.energy_change);
    return ok;
}
