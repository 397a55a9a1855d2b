/* How a study was made, in words that can go into a paper. */
#include "base/units.h"
#include "study/results.h"
#include "table/json_fields.h"

static const char *joint(size_t index, size_t count) {
    return index == 0 ? "" : index + 1 < count ? ", " : " and ";
}

static wt_short_text plain(double value) {
    return wt_number_text(value, 4);
}

/* The sitting of the first complete block stands for the machine. */
static const json_t *first_sitting(const wt_campaign *campaign, size_t *hosts) {
    const json_t *first = NULL;
    wt_keys names = {0};
    for (size_t i = 0; i < campaign->protocol->blocks; i++) {
        const json_t *sitting = campaign->blocks[i].sitting;
        if (sitting) {
            first = first ? first : sitting;
            wt_keys_add(&names, wt_text_at(sitting, "host"), strlen(wt_text_at(sitting, "host")));
        }
    }
    *hosts = names.count;
    wt_keys_free(&names);
    return first;
}

static void tell_design(wt_text *text, const wt_campaign *campaign) {
    const wt_protocol *p = campaign->protocol;
    wt_text_printf(text, " We compared %zu families (", p->workload_count);
    for (size_t i = 0; i < p->workload_count; i++) {
        wt_text_printf(text, "%s%s", joint(i, p->workload_count), p->workloads[i].family);
    }
    if (isnan(campaign->least_step_flops)) {
        wt_text_printf(text, "), whose FLOPs were declared, not counted,");
    } else {
        wt_text_printf(text, ") of %s GFLOP a training step,",
                       wt_rounded(p->step_flops / 1e9).text);
    }
    wt_text_printf(text,
                   " in %zu randomized blocks (seed %lu) on %zu pinned CPU%s. Each block ran "
                   "every family for at least ",
                   campaign->blocks_done, p->analysis.seed, p->threads, wt_plural(p->threads));
    for (size_t i = 0; i < p->length_count; i++) {
        wt_text_printf(text, "%s%s s", joint(i, p->length_count), plain(p->lengths_s[i]).text);
    }
    wt_text_printf(text,
                   ", each time after %s s of warm-up, and began and ended with %s s of idle "
                   "and a window of a fixed reference kernel.",
                   plain(p->warm_up_s).text, plain(p->idle_s).text);
}

static void tell_sensors(wt_text *text, const json_t *sitting) {
    const json_t *sensors = json_object_get(sitting, "sensors");
    const json_t *sensor = NULL;
    size_t count = 0;
    WT_EACH(sensor, sensors) {
        if (wt_flag_at(sensor, "judged") && wt_flag_at(sensor, "responds")) {
            wt_text_printf(text, "%s%s (%s)", count++ ? ", " : " Energy was read from ",
                           wt_text_at(sensor, "name"), wt_text_at(sensor, "sensor"));
        }
    }
    wt_text_printf(text, "%s",
                   count ? ", whose response to load was checked before each run." : "");
}

static void tell_outcome(wt_text *text, const wt_campaign *campaign, const json_t *document) {
    const wt_protocol *p = campaign->protocol;
    wt_text_printf(text,
                   " The protocol excluded windows in which other processes used over %s "
                   "cores%s; %zu of %zu were disturbed or unread%s.",
                   plain(p->most_other_load).text,
                   p->excludes_throttled ? ", or the hardware throttled" : "",
                   campaign->spoiled_windows, campaign->family_windows,
                   campaign->lenient ? ", too many to leave out" : "");
    size_t failed = 0;
    const json_t *criterion = NULL;
    WT_EACH(criterion, json_object_get(document, "criteria")) {
        if (!wt_flag_at(criterion, "held")) {
            wt_text_printf(text, "%s%s", failed++ ? "; " : " The results confirm nothing, since ",
                           wt_text_at(criterion, "finding"));
        }
    }
    size_t deviations = json_array_size(campaign->deviations);
    wt_text_printf(text, "%s. The log holds %zu deviation%s.",
                   failed ? "" : " Every criterion of the protocol held", deviations,
                   wt_plural(deviations));
}

void wt_results_state_methods(wattle_report *report, const wt_study *study,
                              const wt_campaign *campaign) {
    size_t hosts = 0;
    const json_t *sitting = first_sitting(campaign, &hosts);
    const json_t *load = json_object_get(sitting, "load");
    wt_text text = {0};
    wt_text_printf(&text, "The protocol was frozen before measuring, with SHA-256 digest %s.",
                   study->digest.text);
    tell_design(&text, campaign);
    wt_text_printf(&text, " We used wattle %s on %zu machine%s (%s%s",
                   wt_text_at(sitting, "wattle"), hosts, wt_plural(hosts),
                   hosts > 1 ? "the first: " : "", wt_text_at(sitting, "processor"));
    if (load) {
        wt_text_printf(&text, "; %s on %s", wt_text_at(load, "library"),
                       wt_text_at(load, "device"));
    }
    wt_text_printf(&text, ").");
    tell_sensors(&text, sitting);
    tell_outcome(&text, campaign, report->document);
    wt_report_say(report, WT_BLOCK_METHOD, "%s", wt_text_string(&text));
    wt_report_set(report, report->document, "methods", wt_json_text(wt_text_string(&text)));
    report->failed |= text.failed;
    wt_text_free(&text);
    wt_analysis_state_method(report,
                             json_array_get(json_object_get(report->document, "analyses"), 0));
    wt_report_fact(report, "Frozen", "%s, by this machine's clock",
                   wt_text_at(json_array_get(study->logs[0]->entries, 0), "time"));
    const json_t *log = NULL;
    WT_EACH(log, json_object_get(report->document, "logs")) {
        wt_report_fact(report, wt_text_at(log, "name"), "%zu entries, the last with digest %s",
                       wt_count_at(log, "entries"), wt_text_at(log, "sha256"));
    }
}
