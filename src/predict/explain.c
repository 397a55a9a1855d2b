/* One prediction, in words and broken down. */
#include "predict/answer.h"

#include <gsl/gsl_sort_double.h>

static const struct {
    const char *key, *label;
} hardware_units[WT_UNIT_COUNT] = {
    {"idle", "idle power"},     {"clocks", "busy SMs' clocks"},     {"dram", "DRAM"},
    {"l2", "L2 cache"},         {"shared_memory", "shared memory"}, {"tensor", "tensor cores"},
    {"vector", "vector units"},
};

static void say_answer(wattle_report *report, const wt_question *q, const wt_answer *a) {
    const wt_outcome *out = &a->outcome;
    char each[96] = "";
    if (q->model) {
        bool images = q->model->kind == WT_VISION;
        double each_j = images ? out->energy_j / q->pass.batch : wt_token_j(q, a);
        snprintf(each, sizeof each, ", %s %s", wt_quantity(each_j, WT_JOULES).text,
                 images ? "an image" : "a token");
    }
    wt_report_say(report, WT_BLOCK_ANSWER, "%s on %s: %s at %s, %s (90%%: %s to %s)%s", q->subject,
                  q->gpu->name, wt_quantity(out->time_s, WT_SECONDS).text,
                  wt_quantity(out->power_w, WT_WATTS).text,
                  wt_quantity(out->energy_j, WT_JOULES).text,
                  wt_quantity(out->energy_j / a->confidence.factor, WT_JOULES).text,
                  wt_quantity(out->energy_j * a->confidence.factor, WT_JOULES).text, each);
}

static void say_workload(wattle_report *report, const wt_question *q) {
    if (!q->model) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "Predicted for the GPU alone: one pass through the list in eager PyTorch.");
        return;
    }
    char shape[64];
    if (q->model->kind == WT_VISION) {
        snprintf(shape, sizeof shape, "%.0f image%s", q->pass.batch, q->pass.batch == 1 ? "" : "s");
    } else {
        snprintf(shape, sizeof shape, "%.0f x %.0f tokens", q->pass.batch, q->pass.tokens);
    }
    wt_report_say(report, WT_BLOCK_SENTENCE,
                  "Predicted for the GPU alone: one %s forward pass of %s in eager PyTorch%s%s.",
                  wt_precision_name(q->pass.precision), shape,
                  q->pass.fused_attention ? "" : ", with naive attention",
                  q->pass.head ? "" : ", without the output layer");
}

static void say_limits(wattle_report *report, const wt_question *q, const wt_outcome *out) {
    if (out->cap_binds) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "The %.0f W power cap holds the clock to about %s.", q->setting.power_cap_w,
                      wt_quantity(10 * round(out->freq_mhz / 10), WT_MEGAHERTZ).text);
    } else {
        wt_report_say(report, WT_BLOCK_SENTENCE, "The clock is %s %s.",
                      q->clock_locked ? "locked at" : "at its highest,",
                      wt_quantity(out->freq_mhz, WT_MEGAHERTZ).text);
    }
    if (out->host_s > out->device_s) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "The host cannot launch kernels as fast as the GPU runs them, so the time "
                      "depends on its CPU.");
    }
}

static void list_item(wt_text *list, bool present, const char *suffix, const char *name) {
    if (present) {
        wt_text_printf(list, "%s%s%s", list->length ? " or " : "", name, suffix);
    }
}

static void say_basis(wattle_report *report, const wt_gpu *gpu, const wt_confidence *c) {
    if (c->basis == WT_FORECAST) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "This is a forecast from a datasheet: %s has not been calibrated.",
                      gpu->name);
    }
    if (c->basis != WT_EXTRAPOLATED) {
        return;
    }
    wt_text unseen = {0};
    list_item(&unseen, c->unseen_clock, "", "this clock");
    list_item(&unseen, c->unseen_power, "", "power readings");
    for (wt_class i = 0; i < WT_CLASS_COUNT; i++) {
        list_item(&unseen, c->unseen_classes[i], i == WT_CLASS_ATTENTION ? "" : " kernels",
                  i == WT_CLASS_ATTENTION ? "fused attention" : wt_class_name(i));
    }
    list_item(&unseen, c->unseen_unaligned, "", "odd-sized GEMMs");
    for (wt_precision i = 0; i < WT_PRECISION_COUNT; i++) {
        list_item(&unseen, c->unseen_precisions[i], "", wt_precision_name(i));
    }
    wt_report_say(report, WT_BLOCK_SENTENCE,
                  "This is extrapolated: the profile was calibrated without %s.",
                  wt_text_string(&unseen));
    report->failed |= unseen.failed;
    wt_text_free(&unseen);
}

static void show_energy(wattle_report *report, double energy_j, const wt_answer *a) {
    wt_report_cell(report, "%s", wt_quantity(energy_j, WT_JOULES).text);
    wt_report_cell(report, "%s", wt_percent(energy_j / a->outcome.energy_j).text);
}

static void show_class(wattle_report *report, json_t *list, const char *name, double launches,
                       double time_s, double energy_j, const wt_answer *a) {
    wt_report_push(report, list,
                   json_pack("{sssosfsf}", "class", name, "launches", wt_json_number(launches),
                             "time_s", time_s, "energy_j", energy_j));
    if (launches > 0 || energy_j >= 0.0005 * a->outcome.energy_j) {
        wt_report_cell(report, "%s", name);
        wt_report_cell(report, "%s", launches > 0 ? wt_number_text(launches, 15).text : "");
        wt_report_cell(report, "%s", wt_quantity(time_s, WT_SECONDS).text);
        show_energy(report, energy_j, a);
    }
}

static void show_classes(wattle_report *report, json_t *extras, const wt_answer *a) {
    const wt_breakdown *b = &a->breakdown;
    double energies[WT_CLASS_COUNT];
    size_t order[WT_CLASS_COUNT];
    for (size_t i = 0; i < WT_CLASS_COUNT; i++) {
        energies[i] = b->classes[i].energy_j;
    }
    gsl_sort_largest_index(order, WT_CLASS_COUNT, energies, 1, WT_CLASS_COUNT);
    json_t *list = wt_report_set(report, extras, "by_class", json_array());
    wt_report_grid(report, "Kernel class|Launches|Time|Energy|Share");
    for (size_t i = 0; i < WT_CLASS_COUNT && energies[order[i]] > 0; i++) {
        size_t c = order[i];
        show_class(report, list, wt_class_name((wt_class)c), b->classes[c].launches,
                   b->classes[c].time_s, energies[c], a);
    }
    show_class(report, list, "waiting", 0, b->waiting_s, b->waiting_j, a);
}

static void show_units(wattle_report *report, json_t *extras, const wt_answer *a) {
    const double *unit_j = a->breakdown.unit_j;
    size_t order[WT_UNIT_COUNT];
    gsl_sort_largest_index(order, WT_UNIT_COUNT, unit_j, 1, WT_UNIT_COUNT);
    json_t *list = wt_report_set(report, extras, "by_unit", json_array());
    wt_report_grid(report, "Hardware unit|Energy|Share");
    for (size_t i = 0; i < WT_UNIT_COUNT && unit_j[order[i]] > 0; i++) {
        size_t u = order[i];
        wt_report_push(report, list,
                       json_pack("{sssf}", "unit", hardware_units[u].key, "energy_j", unit_j[u]));
        wt_report_cell(report, "%s", hardware_units[u].label);
        show_energy(report, unit_j[u], a);
    }
}

void wt_answer_explain(wattle_report *report, const wt_question *question,
                       const wt_answer *answer) {
    say_answer(report, question, answer);
    say_workload(report, question);
    say_limits(report, question, &answer->outcome);
    say_basis(report, question->gpu, &answer->confidence);

    report->row_extras = json_array();
    json_t *extras = wt_report_push(report, report->row_extras, json_object());
    show_classes(report, extras, answer);
    show_units(report, extras, answer);
    wt_report_say(report, WT_BLOCK_NOTE,
                  "The shares are the model's estimates; only totals were checked against "
                  "measurements.");
}
