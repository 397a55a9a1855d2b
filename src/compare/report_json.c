/* The findings as JSON and as rows. */
#include "compare/report.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const char *key;
    double value;
} figure;

static json_t *add_figures(wattle_report *report, json_t *object, const figure *figures) {
    for (; figures->key; figures++) {
        wt_report_set(report, object, figures->key, wt_json_number(figures->value));
    }
    return object;
}

#define ADD_FIGURES(report, object, ...) add_figures(report, object, (figure[]){__VA_ARGS__, {0}})
#define ADD_OBJECT(report, parent, key, ...)                                                       \
    ADD_FIGURES(report, wt_report_set(report, parent, key, json_object()), __VA_ARGS__)

static void add_summary(wattle_report *report, json_t *parent, const char *key, wt_summary s) {
    ADD_OBJECT(report, parent, key, {"mean", s.mean}, {"sd", s.sd}, {"low", s.low},
               {"high", s.high});
}

static json_t *add_ratio(wattle_report *report, json_t *parent, const char *key, wt_summary mu) {
    return ADD_OBJECT(report, parent, key, {"median", exp(mu.median)}, {"low", exp(mu.low)},
                      {"high", exp(mu.high)});
}

static void add_checks(wattle_report *report, json_t *parent, const wt_finding *f) {
    json_t *checks = ADD_OBJECT(report, parent, "checks", {"p_tails", f->shape.p_tails},
                                {"p_skew", f->shape.p_skew});
    wt_report_set(report, checks, "recommend_student", json_boolean(wt_finding_wants_student(f)));
    json_t *outliers = wt_report_set(report, checks, "outliers", json_array());
    for (size_t i = 0; i < wt_outlier_count(&f->shape); i++) {
        const wt_pair *pair = wt_outlier(&f->pairing, &f->shape, i);
        json_t *outlier = wt_report_push(report, outliers, json_object());
        wt_report_set(report, outlier, "problem", wt_json_text(wt_finding_problem(f, pair)));
        ADD_FIGURES(report, outlier, {"ratio", exp(pair->log_ratio)});
    }
    json_t *wide = add_ratio(report, checks, "wide_prior", f->wide_mu);
    wt_report_set(report, wide, "matters", json_boolean(f->prior_matters));
    const wt_size_check *s = &f->size;
    json_t *size =
        ADD_OBJECT(report, checks, "size", {"slope", s->slope}, {"low", s->low}, {"high", s->high},
                   {"break_even", s->break_even}, {"break_even_low", s->break_even_low},
                   {"break_even_high", s->break_even_high});
    wt_report_set(report, size, "column", wt_json_text(wt_size_metric(&f->pairing)->name));
    wt_report_set(report, size, "depends", json_boolean(s->depends));
}

static void add_totals(wattle_report *report, json_t *entry, const wt_finding *f) {
    const wt_suite *s = &f->suite;
    json_t *suite =
        ADD_OBJECT(report, entry, "suite", {"ratio", s->ratio}, {"low", s->low}, {"high", s->high},
                   {"baseline", s->total[WT_BASELINE]}, {"candidate", s->total[WT_CANDIDATE]});
    wt_report_set(report, suite, "disagrees", json_boolean(f->disagree));
    if (f->pairing.data->outcome.values) {
        s = &f->per_outcome;
        json_t *outcome =
            ADD_OBJECT(report, entry, "per_outcome", {"ratio", s->ratio}, {"low", s->low},
                       {"high", s->high}, {"baseline", wt_suite_each(s, WT_BASELINE)},
                       {"candidate", wt_suite_each(s, WT_CANDIDATE)},
                       {"baseline_outcome", s->outcome[WT_BASELINE]},
                       {"candidate_outcome", s->outcome[WT_CANDIDATE]});
        wt_report_set(report, outcome, "column", wt_json_text(f->pairing.data->outcome.name));
    }
}

static json_t *start_entry(wattle_report *report, json_t *list, const wt_finding *f) {
    json_t *entry = wt_report_push(report, list, json_object());
    wt_report_set(report, entry, "candidate", wt_json_text(wt_finding_tool(f, WT_CANDIDATE)));
    wt_report_set(report, entry, "metric", wt_json_text(f->pairing.metric->name));
    return entry;
}

/* Every candidate may lack nearly every problem, so the lists share one string for each. */
static json_t *name_unpaired(const wt_pairing *p, size_t index, json_t **names) {
    size_t problem = p->unpaired[index];
    names[problem] =
        names[problem] ? names[problem] : wt_json_text(wt_dataset_problem(p->data, problem));
    return json_incref(names[problem]);
}

static void add_comparison(wattle_report *report, json_t *list, const wt_finding *f,
                           json_t **names) {
    const wt_pairing *p = &f->pairing;
    json_t *entry = start_entry(report, list, f);
    ADD_FIGURES(report, entry, {"pairs", (double)p->ratios.count});
    add_summary(report, entry, "mu", f->mu);
    add_summary(report, entry, "sigma", f->sigma);
    if (f->model.likelihood == WATTLE_LIKELIHOOD_STUDENT) {
        add_summary(report, entry, "nu", f->nu);
    }
    add_ratio(report, entry, "ratio", f->mu);
    ADD_FIGURES(report, entry, {"p_lower", f->p_lower}, {"p_equal", f->p_equal});
    ADD_OBJECT(report, entry, "new_problem", {"low", f->new_problem.low},
               {"high", f->new_problem.high}, {"p_lower", f->new_problem.p_lower});
    add_totals(report, entry, f);
    ADD_OBJECT(report, entry, "plan", {"precision", p->data->options->precision},
               {"pairs", f->pairs_needed},
               {"more_pairs", f->pairs_needed - (double)p->ratios.count});
    if (f->gated) {
        json_t *gate = ADD_OBJECT(report, entry, "gate", {"worse", p->data->options->fail_if_worse},
                                  {"p_worse", f->p_worse});
        wt_report_set(report, gate, "on", json_string(isnan(f->suite.low) ? "ratio" : "suite"));
        wt_report_set(report, gate, "failed", json_boolean(f->p_worse >= WT_GATE_CHANCE));
    }
    add_checks(report, entry, f);
    wt_report_set(report, entry, "run_against_run", json_boolean(p->run_against_run));
    wt_report_set(report, entry, "suspect", json_boolean(f->suspect));
    wt_report_set(report, entry, "predicted", json_boolean(wt_metric_is_predicted(p->metric)));
    json_t *unpaired = wt_report_set(report, entry, "unpaired", json_array());
    for (size_t i = 0; i < p->unpaired_count; i++) {
        wt_report_push(report, unpaired, name_unpaired(p, i, names));
    }
}

static bool add_description(wattle_report *report, json_t *list, const wt_finding *f,
                            wattle_error *error) {
    static const char *const keys[] = {"baseline_use", "candidate_use"};
    json_t *entry = start_entry(report, list, f);
    for (int side = 0; side < WT_SIDES; side++) {
        wt_usage usage;
        if (!wt_finding_usage(f, side, &usage, error)) {
            return false;
        }
        ADD_OBJECT(report, entry, keys[side], {"problems", (double)usage.used},
                   {"total", usage.total}, {"median", usage.median});
    }
    return true;
}

static void add_row(wattle_table *rows, const wt_finding *f) {
    size_t row = rows->row_count;
    wattle_table_set_text(rows, row, "baseline", wt_finding_tool(f, WT_BASELINE));
    wattle_table_set_text(rows, row, "candidate", wt_finding_tool(f, WT_CANDIDATE));
    wattle_table_set_text(rows, row, "metric", f->pairing.metric->name);
    const figure figures[] = {
        {"pairs", (double)f->pairing.ratios.count},
        {"ratio", exp(f->mu.median)},
        {"low", exp(f->mu.low)},
        {"high", exp(f->mu.high)},
        {"p_lower", f->p_lower},
        {"p_equal", f->p_equal},
        {"mu", f->mu.mean},
        {"sigma", f->sigma.mean},
        {"new_problem_low", f->new_problem.low},
        {"new_problem_high", f->new_problem.high},
        {"new_problem_p_lower", f->new_problem.p_lower},
        {"suite_ratio", f->suite.ratio},
        {"suite_low", f->suite.low},
        {"suite_high", f->suite.high},
    };
    for (size_t i = 0; i < WT_COUNT(figures); i++) {
        wattle_table_set_number(rows, row, figures[i].key, figures[i].value);
    }
    if (f->pairing.data->outcome.values) {
        const wt_suite *s = &f->per_outcome;
        wattle_table_set_number(rows, row, "baseline_per_outcome", wt_suite_each(s, 0));
        wattle_table_set_number(rows, row, "candidate_per_outcome", wt_suite_each(s, 1));
        wattle_table_set_number(rows, row, "per_outcome_ratio", s->ratio);
    }
}

static void add_ranking(const wt_comparison *c) {
    wattle_report *report = c->report;
    json_t *ranking = wt_report_set(report, report->document, "ranking", json_array());
    size_t place = wt_baseline_place(c);
    for (size_t i = 0; i <= c->candidates; i++) {
        const wt_finding *f = &c->headline[i - (i > place || i == c->candidates)];
        if (i == place || (f->pairing.count > 0 && !f->suspect)) {
            const char *tool = wt_finding_tool(f, i == place ? WT_BASELINE : WT_CANDIDATE);
            wt_report_push(report, ranking, wt_json_text(tool));
        }
    }
}

static void add_model(const wt_comparison *c) {
    wattle_report *report = c->report;
    const wattle_compare_options *o = &c->options;
    bool student = o->likelihood == WATTLE_LIKELIHOOD_STUDENT;
    wt_report_set(report, report->document, "likelihood",
                  json_string(student ? "student" : "normal"));
    ADD_OBJECT(report, report->document, "prior", {"mean", o->prior_mean}, {"sd", o->prior_sd},
               {"spread", o->prior_spread}, {"nu", student ? o->prior_nu : NAN},
               {"least_sigma", WT_LEAST_SIGMA});
    ADD_FIGURES(report, report->document, {"rope", o->rope});
    json_t *terms = wt_report_set(report, report->document, "total_of", json_array());
    for (size_t i = 0; i < c->data.metric_count; i++) {
        if (c->data.metrics[i].in_sum) {
            wt_report_push(report, terms, wt_json_text(c->data.metrics[i].name));
        }
    }
}

bool wt_compare_add_json(const wt_comparison *c, wattle_error *error) {
    wattle_report *report = c->report;
    json_t *document = report->document;
    wt_report_set(report, document, "baseline",
                  wt_json_text(wt_finding_tool(c->findings, WT_BASELINE)));
    json_t *compared = wt_report_set(report, document, "comparisons", json_array());
    json_t *described = wt_report_set(report, document, "not_compared", json_array());
    json_t **names = calloc(c->data.problems.count, sizeof(json_t *));
    bool ok = names || wt_no_memory(error);
    for (const wt_finding *f = c->findings; ok && f < c->findings + c->count; f++) {
        if (f->pairing.count > 0) {
            add_comparison(report, compared, f, names);
            add_row(report->rows, f);
        } else {
            ok = add_description(report, described, f, error);
        }
    }
    for (size_t i = 0; names && i < c->data.problems.count; i++) {
        json_decref(names[i]);
    }
    free(names);
    add_ranking(c);
    add_model(c);
    return ok;
}
