/* A block's windows as rows, one for each domain. The columns and their order are part of the
 * folder's format: a study is verified by writing them again. */
#include "study/campaign.h"

#include "base/array.h"
#include "table/json_fields.h"

typedef struct {
    wt_campaign *campaign;
    const json_t *sitting, *windows;
    const char *flaw;
    double idle_w[WT_STUDY_DOMAINS];
    bool has_quiet_idle;
} block;

/* NAN unless the sensors read all of the window. */
static double energy_j(const json_t *window, size_t domain) {
    const char *name = wt_study_domains[domain];
    return wt_flag_at(json_object_get(window, "partial"), name)
               ? NAN
               : wt_number_at(json_object_get(window, "energy_j"), name);
}

static const char *own_disturbance(const wt_protocol *protocol, const json_t *window) {
    if (wt_number_at(window, "other_load_cores") > protocol->most_other_load) {
        return "other load";
    }
    return protocol->excludes_throttled && wt_flag_at(window, "throttled") ? "throttled" : NULL;
}

static const char *disturbance(const block *b, const json_t *window) {
    const char *own = own_disturbance(b->campaign->protocol, window);
    return own || b->has_quiet_idle || b->campaign->time_only ? own : "its idle windows";
}

static void find_idle(block *b) {
    const json_t *ends[] = {json_array_get(b->windows, 0),
                            json_array_get(b->windows, json_array_size(b->windows) - 1)};
    bool quiet[2];
    for (size_t i = 0; i < 2; i++) {
        ends[i] = wt_text_is(ends[i], "role", "idle") ? ends[i] : ends[0];
        quiet[i] = !own_disturbance(b->campaign->protocol, ends[i]);
    }
    b->has_quiet_idle = quiet[0] || quiet[1];
    for (size_t domain = 0; domain < WT_STUDY_DOMAINS; domain++) {
        double sum_j = 0;
        double time_s = 0;
        for (size_t i = 0; i < 2; i++) {
            if ((quiet[i] || !b->has_quiet_idle) && !isnan(energy_j(ends[i], domain))) {
                sum_j += energy_j(ends[i], domain);
                time_s += wt_number_at(ends[i], "time_s");
            }
        }
        b->idle_w[domain] = time_s > 0 ? sum_j / time_s : NAN;
    }
}

static double cost(const block *b, const json_t *window, size_t domain) {
    double time_s = wt_number_at(window, "time_s");
    return domain == WT_TIME_DOMAIN ? time_s
                                    : energy_j(window, domain) - b->idle_w[domain] * time_s;
}

static const char *exclusion(const block *b, const json_t *window, size_t domain) {
    if (b->flaw) {
        return b->flaw;
    }
    if (isnan(cost(b, window, domain))) {
        return "no full reading";
    }
    return disturbance(b, window) && !b->campaign->lenient ? "disturbed" : NULL;
}

static void copy_numbers(wattle_table *table, size_t row, const json_t *window,
                         const char *const *keys, size_t count) {
    for (size_t i = 0; i < count; i++) {
        wattle_table_set_number(table, row, keys[i], wt_number_at(window, keys[i]));
    }
}

static void add_row(const block *b, const json_t *window, size_t domain) {
    static const char *const work[] = {"block", "position", "steps", "flops", "bytes", "time_s"};
    static const char *const conditions[] = {"other_load_cores", "cpu_mhz", "cpu_temperature_c",
                                             "gpu_mhz", "gpu_temperature_c"};
    bool is_family = wt_text_is(window, "role", "family");
    bool is_time = domain == WT_TIME_DOMAIN;
    wattle_table *table = is_family ? b->campaign->windows : b->campaign->controls;
    size_t row = wattle_table_rows(table);
    wattle_table_set_text(table, row, "domain", is_time ? NULL : wt_study_domains[domain]);
    wattle_table_set_text(table, row, is_family ? "family" : "role",
                          wt_text_at(window, is_family ? "family" : "role"));
    copy_numbers(table, row, window, work, WT_COUNT(work));
    wattle_table_set_number(table, row, "energy_j", is_time ? NAN : energy_j(window, domain));
    wattle_table_set_number(table, row, "idle_w", is_time ? NAN : b->idle_w[domain]);
    copy_numbers(table, row, window, conditions, WT_COUNT(conditions));
    wattle_table_set_text(table, row, "throttled", wt_flag_at(window, "throttled") ? "true" : NULL);
    wattle_table_set_text(table, row, "disturbed_by", disturbance(b, window));
    wattle_table_set_text(table, row, "excluded", exclusion(b, window, domain));
    wattle_table_set_text(table, row, "host", wt_text_at(b->sitting, "host"));
    wattle_table_set_text(table, row, "logged", wt_text_at(window, "time"));
}

/* The domains that the protocol judges come first, and so do their analyses. */
static void add_rows(const block *b, const json_t *window) {
    const wt_protocol *protocol = b->campaign->protocol;
    if (b->campaign->time_only) {
        add_row(b, window, WT_TIME_DOMAIN);
        return;
    }
    for (size_t domain = 0; domain < WT_STUDY_DOMAINS; domain++) {
        if (protocol->judges[domain]) {
            add_row(b, window, domain);
        }
    }
    for (size_t domain = 0; domain < WT_STUDY_DOMAINS; domain++) {
        if (!protocol->judges[domain] && !isnan(energy_j(window, domain))) {
            add_row(b, window, domain);
        }
    }
}

static void count_window(const block *b, const json_t *window) {
    wt_campaign *campaign = b->campaign;
    const wt_protocol *protocol = campaign->protocol;
    bool spoiled = disturbance(b, window) != NULL;
    for (size_t domain = 0; !campaign->time_only && domain < WT_STUDY_DOMAINS; domain++) {
        spoiled |= protocol->judges[domain] && isnan(cost(b, window, domain));
    }
    campaign->family_windows++;
    campaign->spoiled_windows += spoiled;
    for (size_t i = 0; i < protocol->workload_count; i++) {
        if (!protocol->workloads[i].command &&
            wt_text_is(window, "family", protocol->workloads[i].family)) {
            double step_flops = wt_number_at(window, "flops") / wt_number_at(window, "steps");
            campaign->least_step_flops = fmin(campaign->least_step_flops, step_flops);
            campaign->most_step_flops = fmax(campaign->most_step_flops, step_flops);
        }
    }
}

static double reference_cost(const block *b, size_t domain) {
    double sum = 0;
    double flops = 0;
    const json_t *window = NULL;
    WT_EACH(window, b->windows) {
        if (wt_text_is(window, "role", "reference") && !exclusion(b, window, domain)) {
            /* The workload's own clock leaves out our delay in hearing from it. */
            sum += domain == WT_TIME_DOMAIN ? wt_number_at(window, "work_time_s")
                                            : cost(b, window, domain);
            flops += wt_number_at(window, "flops");
        }
    }
    return flops > 0 ? sum / flops : NAN;
}

void wt_campaign_add_block(wt_campaign *campaign, const json_t *sitting, const json_t *windows,
                           const char *flaw) {
    block b = {.campaign = campaign, .sitting = sitting, .windows = windows, .flaw = flaw};
    find_idle(&b);
    const json_t *window = NULL;
    WT_EACH(window, windows) {
        add_rows(&b, window);
        if (!flaw && wt_text_is(window, "role", "family")) {
            count_window(&b, window);
        }
    }
    size_t number = wt_count_at(json_array_get(windows, 0), "block") - 1;
    for (size_t domain = 0; !flaw && domain <= WT_TIME_DOMAIN; domain++) {
        campaign->blocks[number].reference[domain] = reference_cost(&b, domain);
    }
}
