#include "study/criteria.h"

#include "report/plot.h"
#include "table/json_fields.h"

void wt_criterion_add(wattle_report *report, json_t *criteria, const char *name, double value,
                      double limit, const char *format, ...) {
    wt_text finding = {0};
    va_list args;
    va_start(args, format);
    wt_text_vprintf(&finding, format, args);
    va_end(args);
    wt_report_push(report, criteria,
                   json_pack("{ss sb so so so}", "name", name, "held", value <= limit, "value",
                             wt_json_number(value), "limit", wt_json_number(limit), "finding",
                             wt_json_text(wt_text_string(&finding))));
    wt_text_free(&finding);
}

static bool same_host(const wt_campaign_block *a, const wt_campaign_block *b) {
    return a->sitting && b->sitting &&
           wt_text_is(a->sitting, "host", wt_text_at(b->sitting, "host"));
}

/* How far a block's reference lies above the lowest of its host: nodes may differ from each other,
 * but not from themselves. NAN if its host has no other block to compare with. */
static double rise(const wt_campaign *campaign, const wt_campaign_block *block, size_t domain) {
    double least = NAN;
    for (size_t i = 0; i < campaign->protocol->blocks; i++) {
        if (&campaign->blocks[i] != block && same_host(block, &campaign->blocks[i])) {
            least = fmin(least, campaign->blocks[i].reference[domain]);
        }
    }
    double own = block->reference[domain];
    return isnan(own + least) ? NAN : fmin(own, least) <= 0 ? INFINITY : own / fmin(own, least) - 1;
}

static void add_drift(wattle_report *report, json_t *criteria, const wt_campaign *campaign,
                      size_t domain) {
    double drift = NAN;
    for (size_t i = 0; i < campaign->protocol->blocks; i++) {
        drift = fmax(drift, rise(campaign, &campaign->blocks[i], domain));
    }
    const char *what = domain == WT_TIME_DOMAIN ? "speed" : wt_study_domains[domain];
    const char *kind = domain == WT_TIME_DOMAIN ? "" : " energy";
    char name[40];
    snprintf(name, sizeof name, "drift of %s", what);
    double limit = campaign->protocol->most_drift;
    if (isfinite(drift)) {
        wt_criterion_add(report, criteria, name, drift, limit,
                         "the reference kernel's %s%s drifted by %s, where %s is allowed", what,
                         kind, wt_percent(drift).text, wt_percent(limit).text);
    } else {
        wt_criterion_add(report, criteria, name, drift, limit,
                         "the drift of the reference kernel's %s%s is unknown: %s", what, kind,
                         isnan(drift) ? "no host has it in two blocks"
                                      : "it used no more than idle");
    }
}

void wt_criteria_of_machine(wattle_report *report, json_t *criteria, const wt_campaign *campaign) {
    const wt_protocol *protocol = campaign->protocol;
    for (size_t domain = 0; domain <= WT_TIME_DOMAIN; domain++) {
        if (domain == WT_TIME_DOMAIN || (!campaign->time_only && protocol->judges[domain])) {
            add_drift(report, criteria, campaign, domain);
        }
    }
    wt_criterion_add(report, criteria, "exclusions",
                     (double)campaign->spoiled_windows / (double)campaign->family_windows,
                     protocol->most_excluded,
                     "%zu of %zu windows were disturbed or unread, where %s may be",
                     campaign->spoiled_windows, campaign->family_windows,
                     wt_percent(protocol->most_excluded).text);
    double mismatch = campaign->most_step_flops / campaign->least_step_flops - 1;
    if (!isnan(mismatch)) {
        wt_criterion_add(report, criteria, "matched flops", mismatch, protocol->most_mismatch,
                         "the families' FLOPs a step differ by %s, where %s is allowed",
                         wt_percent(mismatch).text, wt_percent(protocol->most_mismatch).text);
    }
}

void wt_criteria_of_study(wattle_report *report, json_t *criteria, const wt_campaign *campaign) {
    size_t blocks = campaign->protocol->blocks;
    wt_criterion_add(report, criteria, "blocks",
                     (double)(blocks - campaign->blocks_done + campaign->blocks_repeated), 0,
                     "%zu of the %zu blocks were measured%s", campaign->blocks_done, blocks,
                     campaign->blocks_repeated ? ", some of them twice" : "");
    wt_criteria_of_machine(report, criteria, campaign);
    wt_criterion_add(report, criteria, "frozen files", (double)campaign->changed_files, 0,
                     "%s frozen file changed during a run", campaign->changed_files ? "a" : "no");
}

void wt_criteria_of_analysis(wattle_report *report, json_t *criteria, const wt_campaign *campaign,
                             const json_t *analysis) {
    size_t families = campaign->protocol->workload_count;
    size_t above = 0;
    const json_t *family = NULL;
    WT_EACH(family, json_object_get(analysis, "families")) {
        above += wt_number_at(family, "j_per_flop") > 0;
    }
    char name[40];
    snprintf(name, sizeof name, "net energy of %s", wt_text_at(analysis, "domain"));
    wt_criterion_add(report, criteria, name, (double)(families - above), 0,
                     "%zu of the %zu families were measured above idle", above, families);
}

const json_t *wt_criteria_failure(const json_t *criteria) {
    const json_t *criterion = NULL;
    WT_EACH(criterion, criteria) {
        if (!wt_flag_at(criterion, "held")) {
            return criterion;
        }
    }
    return NULL;
}

void wt_criteria_tabulate(wattle_report *report, const json_t *criteria) {
    wt_report_grid(report, "criterion|held|finding");
    const json_t *criterion = NULL;
    WT_EACH(criterion, criteria) {
        wt_report_cell(report, "%s", wt_text_at(criterion, "name"));
        wt_report_cell(report, "%s", wt_flag_at(criterion, "held") ? "yes" : "NO");
        wt_report_cell(report, "%s", wt_text_at(criterion, "finding"));
    }
}

void wt_criteria_plot_drift(wattle_report *report, const wt_campaign *campaign) {
    wt_plot_options options = {
        .caption =
            "The reference kernel's cost per FLOP in each block, above its lowest on that host.",
        .x = WT_AXIS("Block", WT_PLAIN),
        .y = {.label = "Drift", .percent = true, .from_zero = true}};
    wt_plot *plot = wt_report_plot(report, &options, "Stability");
    for (size_t domain = 0; domain <= WT_TIME_DOMAIN; domain++) {
        bool is_time = domain == WT_TIME_DOMAIN;
        if (is_time || (!campaign->time_only && campaign->protocol->judges[domain])) {
            wt_series *series =
                wt_plot_series(plot, WT_SERIES_POINTS, is_time ? "time" : wt_study_domains[domain]);
            for (size_t i = 0; i < campaign->protocol->blocks; i++) {
                wt_series_add(series, (double)i + 1, rise(campaign, &campaign->blocks[i], domain));
            }
        }
    }
    wt_plot_mark_y(plot, campaign->protocol->most_drift, "allowed");
}
