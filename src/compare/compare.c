/* A comparison from start to end. Each stage has the files that start with its name:
 *
 *   input      tables of any shape, made a row a run
 *   dataset    their runs and readings, less those that cannot be true
 *   pairs      a candidate's log ratios and totals against the baseline, in one metric
 *   posterior  the model of those ratios
 *   check      whether the model suits them
 *   finding    all that follows for that candidate and metric
 *   report     the findings as text, JSON, plots and warnings */
#include "compare/for_bench.h"
#include "compare/report.h"
#include "stats/parallel.h"

#include <gsl/gsl_errno.h>
#include <math.h>
#include <stdlib.h>

static bool settle(const char *name, double *value, double usual, double least, double most,
                   wattle_error *error) {
    *value = *value == 0 ? usual : *value;
    if (*value >= least && *value <= most) {
        return true;
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "--%s is %s, which is out of range", name,
                 wt_number_text(*value, 6).text);
    return wt_remedy(error, "give a number from %s to %s", wt_number_text(least, 6).text,
                     wt_number_text(most, 6).text);
}

static bool settle_options(const wattle_compare_options *given, wattle_compare_options *o,
                           wattle_error *error) {
    *o = given ? *given : (wattle_compare_options){0};
    return settle("prior-mean", &o->prior_mean, 0, -50, 50, error) &&
           settle("prior-sd", &o->prior_sd, 1, 0.001, 1000, error) &&
           settle("prior-spread", &o->prior_spread, 1, 0.001, 1000, error) &&
           settle("prior-nu", &o->prior_nu, 20, 1, 1000, error) &&
           settle("rope", &o->rope, 0.05, 1e-6, 100, error) &&
           settle("precision", &o->precision, 0.05, 1e-6, 100, error) &&
           settle("fail-if-worse", &o->fail_if_worse, 0, 0, 100, error);
}

static bool open_comparison(const wattle_table *const *tables, size_t table_count,
                            const wattle_compare_options *options, wt_comparison *c,
                            wattle_error *error) {
    gsl_set_error_handler_off();
    *c = (wt_comparison){.report = wt_report_new(error)};
    if (!c->report || !settle_options(options, &c->options, error) ||
        !wt_dataset_read(tables, table_count, &c->options, c->report, &c->data, error)) {
        return false;
    }
    c->candidates = c->data.tools.count - 1;
    c->findings = calloc(c->data.metric_count * c->candidates + 1, sizeof *c->findings);
    bool ok = c->findings || wt_no_memory(error);
    for (size_t m = 0; ok && m < c->data.metric_count && c->data.metrics[m].shown; m++) {
        for (size_t tool = 0; ok && tool < c->data.tools.count; tool++) {
            if (tool != c->data.baseline) {
                wt_finding *f = &c->findings[c->count++];
                ok = wt_pairing_make(&c->data, &c->data.metrics[m], tool, &f->pairing, error);
                if (!c->headline && f->pairing.count > 0) {
                    c->headline = &c->findings[m * c->candidates];
                }
            }
        }
    }
    if (ok && !c->headline) {
        wt_error_set(
            error, WATTLE_BAD_INPUT,
            "%s: no problem has a reading of %s above 0 for both \"%.200s\" and \"%.200s\"",
            wt_table_name(tables[0]), c->data.metrics->name,
            wt_finding_tool(c->findings, WT_BASELINE), wt_finding_tool(c->findings, WT_CANDIDATE));
        wt_error_set_remedy(error,
                            "a ratio needs both: check the problems' names, --pair and --metric");
        wt_blame_flaws(&c->data, error);
        return false;
    }
    return ok;
}

static void close_comparison(wt_comparison *c) {
    for (size_t i = 0; i < c->count; i++) {
        wt_pairing_free(&c->findings[i].pairing);
    }
    free(c->findings);
    wt_dataset_free(&c->data);
}

static bool work_out(size_t index, void *findings, wattle_error *error) {
    wt_finding *f = (wt_finding *)findings + index;
    return f->pairing.count == 0 || wt_finding_work_out(f, error);
}

typedef struct {
    double log_ratio;
    size_t index;
} standing;

static int compare_standings(const void *left, const void *right) {
    const standing *a = left;
    const standing *b = right;
    bool before = a->log_ratio != b->log_ratio ? a->log_ratio < b->log_ratio : a->index < b->index;
    return before ? -1 : 1;
}

/* A tool whose runs may all have failed would otherwise win. */
static bool rank(wt_comparison *c, wattle_error *error) {
    standing *order = calloc(c->candidates, sizeof *order);
    wt_finding *moved = calloc(c->candidates, sizeof *moved);
    bool ok = (order && moved) || wt_no_memory(error);
    for (size_t i = 0; ok && i < c->candidates; i++) {
        const wt_finding *f = &c->headline[i];
        order[i] = (standing){f->pairing.count == 0 ? INFINITY
                              : f->suspect          ? 1e9
                                                    : f->mu.median,
                              i};
    }
    if (ok) {
        qsort(order, c->candidates, sizeof *order, compare_standings);
    }
    for (size_t first = 0; ok && first < c->count; first += c->candidates) {
        for (size_t i = 0; i < c->candidates; i++) {
            moved[i] = c->findings[first + order[i].index];
        }
        for (size_t i = 0; i < c->candidates; i++) {
            c->findings[first + i] = moved[i];
        }
    }
    free(order);
    free(moved);
    return ok;
}

/* On the metrics that were named, else on the first. A gate that cannot be judged must not pass. */
static bool apply_gate(wt_comparison *c, wattle_error *error) {
    size_t gated = !c->options.gate ? 0 : c->options.metric_count > 0 ? c->count : c->candidates;
    for (wt_finding *f = c->findings; f < c->findings + gated; f++) {
        if (f->pairing.count == 0) {
            wt_error_set(error, WATTLE_BAD_INPUT,
                         "--fail-if-worse cannot judge \"%.200s\", which has no ratio of %s",
                         wt_finding_tool(f, WT_CANDIDATE), f->pairing.metric->name);
            return wt_remedy(error, "choose another --metric, or --exclude the tool");
        }
        f->gated = true;
        if (f->p_worse >= WT_GATE_CHANCE) {
            c->report->exit_status = WATTLE_EXIT_REGRESSION;
        }
    }
    return true;
}

static wattle_report *compare(const wattle_table *const *tables, size_t table_count,
                              const wattle_compare_options *options, const wt_short_names *names,
                              wattle_report *opening, wattle_error *error) {
    wt_comparison c;
    bool ok = open_comparison(tables, table_count, options, &c, error);
    c.data.short_names = names;
    ok = ok && wt_parallel(c.count, work_out, c.findings, error) && rank(&c, error) &&
         apply_gate(&c, error);
    c.totals_said = ok && opening && wt_compare_say_totals(&c, opening);
    ok = ok && wt_compare_add_json(&c, error) && wt_compare_add_text(&c, error);
    if (ok) {
        wt_compare_add_flaws(&c.data);
        wt_compare_add_warnings(&c);
    }
    ok = ok && (!c.options.draws_path || wt_compare_save_draws(&c, error));
    close_comparison(&c);
    return wt_report_finish(c.report, ok, error);
}

wattle_report *wattle_compare(const wattle_table *const *tables, size_t table_count,
                              const wattle_compare_options *options, wattle_error *error) {
    return compare(tables, table_count, options, NULL, NULL, error);
}

wattle_report *wt_compare_benchmark(const wattle_table *table,
                                    const wattle_compare_options *options,
                                    const wt_short_names *names, wattle_report *opening,
                                    wattle_error *error) {
    return compare(&table, 1, options, names, opening, error);
}

bool wt_compare_precision(const wattle_table *table, const wattle_compare_options *options,
                          wt_compare_interval *widest, wattle_error *error) {
    wt_comparison c;
    bool ok = open_comparison(&table, 1, options, &c, error);
    for (size_t i = 0; ok && i < c.candidates; i++) {
        wt_suite suite = wt_suite_of(&c.headline[i].pairing, NULL);
        double half_width = isnan(suite.high) ? INFINITY : suite.high / suite.ratio - 1;
        if (i == 0 || half_width > widest->half_width) {
            *widest = (wt_compare_interval){suite.ratio, suite.low, suite.high, half_width};
        }
    }
    close_comparison(&c);
    wattle_report_free(c.report);
    return ok;
}
