/* The best settings by the posterior mean of energy and time, and their intervals by its draws. */
#include "tune/analysis.h"
#include "tune/curve.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ENERGY, TIME, CURVES };
enum { SETTING, ENERGY_CHANGE, TIME_CHANGE, OUTCOMES };

/* Below this a device is a phone's core or the like, of which less is assumed. */
static const double SERVER_W = 50;
/* The curves take the noise to be the same throughout, but real sweeps are often exact below the
 * transition and rough above it. So the answer goes this much of the way back to each point. */
static const double FOLLOWING = 0.5;
static const double IN_LINE = 0.01;
static const double TIE = 0.015;

/* There is a node for each choice below the plateau; all the choices on it share the last. */
typedef struct {
    const wt_analysis *analysis;
    size_t count, base; /* of nodes, and the default setting's */
    wt_node *nodes[CURVES];
    wt_curve *curves[CURVES];
    double *paths[CURVES];    /* logarithms */
    double *followed[CURVES]; /* what following the points added to the mean, and so to each draw */
    double *straight;         /* the logarithm of time, interpolated */
    double outcomes[WT_GOAL_COUNT][OUTCOMES][WT_DRAWS];
} solver;

static void add_node(solver *s, double setting, const wt_point *point) {
    for (int c = 0; c < CURVES; c++) {
        wt_node node = {setting, log(setting), NAN, 0, 0};
        if (point) {
            double error = c == TIME ? point->time_error : point->energy_error;
            node.y = log(point->time_s * (c == TIME ? 1 : point->power_w));
            node.repeats = (double)point->repeats;
            node.variance = isnan(error) ? 0 : error * error;
        }
        s->nodes[c][s->count] = node;
    }
    s->count++;
}

/* A point that was overruled below the plateau still shows what asking for its setting costs. */
static void place_nodes(solver *s) {
    const wt_analysis *analysis = s->analysis;
    const wt_point *point = analysis->sweep->points;
    const wt_point *level = &analysis->plateau.level;
    for (size_t i = 0; i < analysis->choice_count; i++) {
        double setting = analysis->choices[i].setting;
        s->base = setting <= analysis->default_setting ? i : s->base;
        if (level->repeats && setting >= level->setting) {
            add_node(s, level->setting, level);
            return;
        }
        add_node(s, setting, point->setting == setting ? point : NULL);
        point += point->setting == setting;
    }
}

/* A point that carries on the line of the two before it is no fluke, even at the foot of a V. */
static double following(const wt_node *node, const wt_node *before, const wt_node *earlier) {
    if (!earlier) {
        return FOLLOWING;
    }
    double slope = (before->y - earlier->y) / (before->log_x - earlier->log_x);
    double surprise = node->y - before->y - slope * (node->log_x - before->log_x);
    return 1 - (1 - FOLLOWING) * fmin(fabs(surprise) / IN_LINE, 1);
}

/* Adds some or all of what a path misses the points by, in straight lines between them. */
static void draw_toward(const wt_node *nodes, size_t count, bool fully, double *path) {
    double step_before = (fully ? 1 : FOLLOWING) * (nodes[0].y - path[0]);
    const wt_node *earlier = NULL;
    path[0] += step_before;
    for (size_t from = 0, to = 1; to < count; to++) {
        if (isnan(nodes[to].y)) {
            continue;
        }
        double share = fully ? 1 : following(&nodes[to], &nodes[from], earlier);
        double step = share * (nodes[to].y - path[to]);
        double slope = (step - step_before) / (nodes[to].log_x - nodes[from].log_x);
        for (size_t i = from + 1; i <= to; i++) {
            path[i] += step_before + slope * (nodes[i].log_x - nodes[from].log_x);
        }
        earlier = &nodes[from];
        from = to;
        step_before = step;
    }
}

static void add_host(solver *s) {
    double host_w = s->analysis->options->host_power_w;
    for (size_t i = 0; host_w > 0 && i < s->count; i++) {
        s->paths[ENERGY][i] = log(exp(s->paths[ENERGY][i]) + host_w * exp(s->paths[TIME][i]));
    }
}

/* A promise about slowdown is kept by the points too, and not only by the smoothed curve. */
static double cautious_slowdown(const solver *s, size_t node) {
    return fmax(s->paths[TIME][node] - s->paths[TIME][s->base],
                s->straight[node] - s->straight[s->base]);
}

static size_t best_node(const solver *s, wt_goal goal, bool cautious) {
    const wattle_tune_options *options = s->analysis->options;
    const double *time = s->paths[TIME];
    bool limited = goal == WT_GOAL_WITHIN && options->limit_slowdown;
    double limit = limited ? log1p(options->max_slowdown) + 1e-12 : INFINITY;
    double exponent = goal == WT_GOAL_WITHIN ? 0 : goal;
    size_t best = s->base;
    double least = s->paths[ENERGY][best] + exponent * time[best];
    for (size_t i = 0; i < s->count; i++) {
        double cost = s->paths[ENERGY][i] + exponent * time[i];
        if (cost < least &&
            (cautious ? cautious_slowdown(s, i) : time[i] - time[s->base]) <= limit) {
            least = cost;
            best = i;
        }
    }
    return best;
}

static double measured_energy(const solver *s, size_t node) {
    return exp(s->nodes[ENERGY][node].y) +
           s->analysis->options->host_power_w * exp(s->nodes[TIME][node].y);
}

/* Smoothing can favour a point that another beat in both time and energy. Where the curve hardly
 * tells the two apart, the measurements decide. */
static size_t undominated(const solver *s, size_t chosen) {
    size_t best = chosen;
    for (size_t i = chosen + 1; i < s->count && chosen != s->base; i++) {
        if (measured_energy(s, i) < measured_energy(s, best) &&
            s->nodes[TIME][i].y <= s->nodes[TIME][best].y &&
            s->paths[ENERGY][i] < fmin(s->paths[ENERGY][chosen] + TIE, s->paths[ENERGY][s->base]) &&
            cautious_slowdown(s, i) <= cautious_slowdown(s, chosen)) {
            best = i;
        }
    }
    return best;
}

/* Of the settings that are one operating point with the default, the default is the one to name. */
static double setting_of(const solver *s, size_t node) {
    return node == s->base ? s->analysis->default_setting : s->analysis->choices[node].setting;
}

static double change(const solver *s, int curve, size_t node) {
    return expm1(s->paths[curve][node] - s->paths[curve][s->base]);
}

static void take_means(solver *s, bool flat) {
    for (int c = 0; c < CURVES; c++) {
        wt_curve_mean(s->curves[c], s->paths[c]);
        memcpy(s->followed[c], s->paths[c], s->count * sizeof(double));
        draw_toward(s->nodes[c], s->count, false, s->paths[c]);
        for (size_t i = 0; i < s->count; i++) {
            s->followed[c][i] = s->paths[c][i] - s->followed[c][i];
        }
    }
    draw_toward(s->nodes[TIME], s->count, true, s->straight);
    add_host(s);
    for (size_t i = 0; flat && i < s->count; i++) {
        s->paths[ENERGY][i] = s->paths[ENERGY][s->base];
        s->paths[TIME][i] = s->straight[i] = s->paths[TIME][s->base];
    }
}

static void take_draw(solver *s, gsl_rng *random) {
    for (int c = 0; c < CURVES; c++) {
        wt_curve_draw(s->curves[c], random, s->paths[c]);
        for (size_t i = 0; i < s->count; i++) {
            s->paths[c][i] += s->followed[c][i];
        }
    }
    add_host(s);
}

static void fill_choices(const solver *s, wt_choice *choices) {
    for (size_t i = 0; i < s->analysis->choice_count; i++) {
        size_t node = i < s->count ? i : s->count - 1;
        wt_choice *choice = &choices[i];
        choice->energy_j = exp(s->paths[ENERGY][node]);
        choice->time_s = exp(s->paths[TIME][node]);
        choice->cautious_time_s = exp(s->paths[TIME][s->base] + cautious_slowdown(s, node));
    }
}

static void widen(wt_ranged *range, double *draws) {
    wt_middle_interval(draws, WT_DRAWS, &range->low, &range->high);
    range->low = fmin(range->low, range->value);
    range->high = fmax(range->high, range->value);
}

static void solve(solver *s, bool flat, gsl_rng *random, wt_optimum *best) {
    size_t chosen[WT_GOAL_COUNT];
    for (wt_goal goal = 0; goal < WT_GOAL_COUNT; goal++) {
        chosen[goal] = undominated(s, best_node(s, goal, true));
        best[goal].setting.value = setting_of(s, chosen[goal]);
        best[goal].energy_change.value = change(s, ENERGY, chosen[goal]);
        best[goal].time_change.value = change(s, TIME, chosen[goal]);
    }
    for (size_t draw = 0; draw < WT_DRAWS; draw++) {
        take_draw(s, random);
        for (wt_goal goal = 0; goal < WT_GOAL_COUNT; goal++) {
            s->outcomes[goal][SETTING][draw] = setting_of(s, best_node(s, goal, false));
            s->outcomes[goal][ENERGY_CHANGE][draw] = change(s, ENERGY, chosen[goal]);
            s->outcomes[goal][TIME_CHANGE][draw] = change(s, TIME, chosen[goal]);
        }
    }
    for (wt_goal goal = 0; goal < WT_GOAL_COUNT; goal++) {
        widen(&best[goal].setting, s->outcomes[goal][SETTING]);
        widen(&best[goal].energy_change, s->outcomes[goal][ENERGY_CHANGE]);
        widen(&best[goal].time_change, s->outcomes[goal][TIME_CHANGE]);
        if (flat) {
            best[goal].setting.low = s->analysis->choices[0].setting;
            best[goal].setting.high = s->analysis->choices[s->analysis->choice_count - 1].setting;
        }
    }
}

static wt_curve_kind kind_of(const wt_sweep *sweep, int curve) {
    if (sweep->knob == WATTLE_KNOB_CAP) {
        return curve == TIME ? WT_CURVE_CAP_TIME : WT_CURVE_ENERGY;
    }
    bool server = sweep->points[sweep->count - 1].power_w >= SERVER_W;
    return curve == TIME ? WT_CURVE_CLOCK_TIME : server ? WT_CURVE_SERVER_ENERGY : WT_CURVE_ENERGY;
}

static void solver_free(solver *s) {
    if (s) {
        for (int c = 0; c < CURVES; c++) {
            wt_curve_free(s->curves[c]);
        }
        free(s->nodes[0]);
        free(s->paths[0]);
        free(s);
    }
}

static solver *solver_new(const wt_analysis *analysis, wattle_error *error) {
    size_t room = analysis->choice_count;
    solver *s = calloc(1, sizeof *s);
    if (s) {
        s->nodes[0] = calloc(CURVES * room, sizeof(wt_node));
        s->paths[0] = calloc((2 * CURVES + 1) * room, sizeof(double));
    }
    bool ok = (s && s->nodes[0] && s->paths[0]) || wt_no_memory(error);
    if (ok) {
        s->analysis = analysis;
        s->straight = s->paths[0] + CURVES * room;
        for (size_t c = 0; c < CURVES; c++) {
            s->nodes[c] = s->nodes[0] + c * room;
            s->paths[c] = s->paths[0] + c * room;
            s->followed[c] = s->straight + (c + 1) * room;
        }
        place_nodes(s);
    }
    for (int c = 0; ok && c < CURVES; c++) {
        s->curves[c] = wt_curve_new(kind_of(analysis->sweep, c), s->nodes[c], s->count, error);
        ok = s->curves[c] != NULL;
    }
    if (!ok) {
        solver_free(s);
        return NULL;
    }
    return s;
}

bool wt_optima_find(wt_analysis *analysis, bool flat, gsl_rng *random, wattle_error *error) {
    solver *s = solver_new(analysis, error);
    if (!s) {
        return false;
    }
    take_means(s, flat);
    fill_choices(s, analysis->choices);
    solve(s, flat, random, analysis->best);
    solver_free(s);
    return true;
}

/* As wt_choice_at would give it, from the present paths. */
static double energy_at(const solver *s, double setting) {
    const wt_choice *choices = s->analysis->choices;
    size_t i = 0;
    while (i + 1 < s->count && choices[i + 1].setting <= setting) {
        i++;
    }
    double below_j = exp(s->paths[ENERGY][i]);
    if (i + 1 == s->count) {
        return below_j;
    }
    double share = (setting - choices[i].setting) / (choices[i + 1].setting - choices[i].setting);
    return below_j + share * (exp(s->paths[ENERGY][i + 1]) - below_j);
}

bool wt_draw_energy_changes(const wt_analysis *analysis, double from, double to, gsl_rng *random,
                            double *changes, wattle_error *error) {
    solver *s = solver_new(analysis, error);
    if (!s) {
        return false;
    }
    take_means(s, false);
    for (size_t draw = 0; draw < WT_DRAWS; draw++) {
        take_draw(s, random);
        changes[draw] = energy_at(s, to) / energy_at(s, from) - 1;
    }
    solver_free(s);
    return true;
}
