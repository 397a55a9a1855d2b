#include "predict/site.h"

#include "base/array.h"

static const double kwh_j = 3.6e6;

bool wt_site_check(const wattle_predict_options *options, wattle_error *error) {
    const wattle_predict_options *o = options;
    const struct {
        const char *name;
        double value, least, most;
    } given[] = {
        {"the limit on time", o->max_time_s, 0, 1e12},
        {"the limit on time to the first token", o->max_first_token_s, 0, 1e12},
        {"the limit on time a token", o->max_token_s, 0, 1e12},
        {"the limit on memory", o->max_memory_bytes, 0, 1e18},
        {"the rate", o->rate, 0, 1e12},
        {"the host's power", o->host_power_w, 0, 1e6},
        {"the PUE", o->pue, 1, 10},
        {"the price", o->price_per_kwh, 0, 1e9},
        {"the carbon intensity", o->carbon_g_per_kwh, 0, 1e5},
    };
    for (size_t i = 0; i < WT_COUNT(given); i++) {
        if (given[i].value != 0 &&
            !(given[i].value >= given[i].least && given[i].value <= given[i].most)) {
            return wt_bad_input(error, "%s is %s, which is not from %s to %s", given[i].name,
                                wt_number_text(given[i].value, 6).text,
                                wt_number_text(given[i].least, 6).text,
                                wt_number_text(given[i].most, 6).text);
        }
    }
    return true;
}

/* Whole copies of the model serve full batches, and idle at their clock for the rest of the time. A
 * copy that batches continuously serves as many when it is full, so their number is the same. */
static bool serve(double rate, const wt_question *q, const wt_answer *answer, wt_site *site,
                  wattle_error *error) {
    const wt_outcome *out = &answer->outcome;
    if (q->model && (q->pass.phase == WT_DECODE || q->pass.phase == WT_TRAIN)) {
        wt_error_set(error, WATTLE_BAD_INPUT, "a rate is of whole requests, and this is one step");
        return wt_remedy(error, "use --phase generate with --new-tokens, or prefill");
    }
    double busy = rate * out->time_s / q->pass.batch; /* copies' worth */
    double copies = ceil(busy);
    site->gpus = copies * q->pass.tp;
    site->utilization = busy / copies;
    site->continuous = wt_batches_continuously(q);
    if (site->continuous) {
        bool ok = wt_serve(q, answer, rate / copies, &site->serving, error);
        site->wait_s = 0;
        site->request_j = copies * site->serving.power_w / rate;
        return ok;
    }
    site->wait_s = (q->pass.batch - 1) / rate;
    double idle_w = q->pass.tp * wt_idle_w(q->gpu, q->setting.freq_mhz);
    site->request_j = (busy * out->power_w + (copies - busy) * idle_w) / rate;
    return true;
}

bool wt_site_of(const wattle_predict_options *options, const wt_question *question,
                const wt_answer *answer, wt_site *site, wattle_error *error) {
    const wattle_predict_options *o = options;
    const wt_outcome *out = &answer->outcome;
    *site = (wt_site){.gpus = NAN,
                      .utilization = NAN,
                      .request_j = NAN,
                      .wait_s = NAN,
                      .yield = o->rate > 0 ? (wt_yield){1, "request"} : wt_question_yield(question),
                      .serving = {NAN, NAN, NAN, NAN, NAN, NAN}};
    if (o->rate > 0 && !serve(o->rate, question, answer, site, error)) {
        return false;
    }
    double gpu_s = o->rate > 0 ? site->gpus / o->rate : question->pass.tp * out->time_s;
    double energy_j = ((o->rate > 0 ? site->request_j : out->energy_j) + o->host_power_w * gpu_s) *
                      fmax(o->pue, 1);
    site->energy_j = o->host_power_w > 0 || o->pue > 0 ? energy_j : NAN;
    site->cost = o->price_per_kwh > 0 ? energy_j / kwh_j * o->price_per_kwh : NAN;
    site->carbon_g = o->carbon_g_per_kwh > 0 ? energy_j / kwh_j * o->carbon_g_per_kwh : NAN;
    return true;
}

void wt_site_put(wattle_table *table, size_t row, const wt_site *site) {
    const struct {
        const char *name;
        double value;
    } figures[] = {
        {"predicted_gpus", site->gpus},
        {"predicted_wait_s", site->wait_s},
        {"predicted_utilization", site->utilization},
        {"predicted_request_j", site->request_j},
        {"predicted_site_energy_j", site->energy_j},
        {"predicted_cost", site->cost},
        {"predicted_carbon_g", site->carbon_g},
        {"serving_time_s", site->serving.time_s},
        {"serving_first_token_s", site->serving.first_token_s},
        {"serving_token_s", site->serving.token_s},
        {"serving_in_flight", site->serving.in_flight},
    };
    for (size_t i = 0; i < WT_COUNT(figures); i++) {
        if (!isnan(figures[i].value)) {
            wattle_table_set_number(table, row, figures[i].name, figures[i].value);
        }
    }
}

static void describe_serving(wattle_report *report, double rate, const wt_site *site) {
    const wt_serving *s = &site->serving;
    wt_report_say(report, WT_BLOCK_SENTENCE,
                  "%s requests a second need %.0f GPU%s, at %s of capacity, with %s in flight "
                  "on each copy of the model: %s a request, idle time included.",
                  wt_number_text(rate, 6).text, site->gpus, site->gpus == 1 ? "" : "s",
                  wt_percent(site->utilization).text, wt_rounded(s->in_flight).text,
                  wt_quantity(site->request_j, WT_JOULES).text);
    if (!isnan(s->token_s)) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "Batched continuously, a request has its first token in %s, and another "
                      "every %s: means, with no queueing.",
                      wt_quantity(s->first_token_s, WT_SECONDS).text,
                      wt_quantity(s->token_s, WT_SECONDS).text);
    } else {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "Batched continuously, a request takes %s: a mean, with no queueing.",
                      wt_quantity(s->time_s, WT_SECONDS).text);
    }
}

void wt_site_describe(wattle_report *report, const wattle_predict_options *options,
                      const wt_site *site) {
    const char *each = site->yield.name ? site->yield.name : "run";
    double million = 1e6 / site->yield.count;
    if (site->continuous) {
        describe_serving(report, options->rate, site);
    } else if (options->rate > 0) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "%s requests a second, in full batches, need %.0f GPU%s, busy %s of the "
                      "time: %s a request, idle time included.",
                      wt_number_text(options->rate, 6).text, site->gpus, site->gpus == 1 ? "" : "s",
                      wt_percent(site->utilization).text,
                      wt_quantity(site->request_j, WT_JOULES).text);
    }
    if (site->wait_s > 0) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "A request waits up to %s for its batch to fill.",
                      wt_quantity(site->wait_s, WT_SECONDS).text);
    }
    if (!isnan(site->energy_j)) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "With %s for each GPU's share of the host, and a PUE of %s, that is %s.",
                      wt_quantity(options->host_power_w, WT_WATTS).text,
                      wt_number_text(fmax(options->pue, 1), 4).text,
                      wt_quantity(site->energy_j, WT_JOULES).text);
    }
    if (!isnan(site->cost)) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "A million %ss cost %s in energy, at %s a kWh.",
                      each, wt_rounded(million * site->cost).text,
                      wt_number_text(options->price_per_kwh, 6).text);
    }
    if (!isnan(site->carbon_g)) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "A million %ss emit %s kg of CO2, at %s g a kWh.",
                      each, wt_rounded(million / 1e3 * site->carbon_g).text,
                      wt_number_text(options->carbon_g_per_kwh, 6).text);
    }
}
