#include "study/results.h"

#include "study/criteria.h"
#include "study/replication.h"
#include "table/json_fields.h"

const wt_study_page wt_study_pages[] = {{"report.html", WATTLE_FORMAT_HTML},
                                        {"report.md", WATTLE_FORMAT_MARKDOWN}};

static bool analyse(wattle_report *report, const wt_campaign *campaign, const wt_window_sets *sets,
                    wattle_error *error) {
    const wt_protocol *protocol = campaign->protocol;
    json_t *criteria = wt_report_set(report, report->document, "criteria", json_array());
    wt_criteria_of_study(report, criteria, campaign);
    for (size_t i = 0; i < sets->count; i++) {
        bool judged = wt_protocol_judges(protocol, sets->sets[i].domain);
        wt_analysis_plan plan = protocol->analysis;
        plan.hypothesis_count = judged ? plan.hypothesis_count : 0;
        const json_t *analysis = wt_analysis_add(report, &sets->sets[i], &plan, error);
        if (!analysis) {
            return false;
        }
        if (judged) {
            wt_criteria_of_analysis(report, criteria, campaign, analysis);
        }
    }
    const char *status = wt_criteria_failure(criteria) ? "measurement" : "confirmatory";
    for (size_t i = 0; i < sets->count && wt_protocol_judges(protocol, sets->sets[i].domain); i++) {
        json_t *analysis = json_array_get(json_object_get(report->document, "analyses"), i);
        wt_report_set(report, analysis, "status", json_string(status));
    }
    return true;
}

static void record_sources(wattle_report *report, const wt_study *study,
                           const wt_campaign *campaign) {
    json_t *document = report->document;
    wt_report_set(report, document, "digest", json_string(study->digest.text));
    wt_report_set(report, document, "time_only", json_boolean(campaign->time_only));
    wt_report_set(report, document, "deviations", json_incref(campaign->deviations));
    json_t *logs = wt_report_set(report, document, "logs", json_array());
    for (size_t i = 0; i < study->log_count; i++) {
        const wt_chain *log = study->logs[i];
        size_t count = json_array_size(log->entries);
        if (count > 0) {
            wt_report_push(report, logs,
                           json_pack("{so sI ss}", "name", wt_json_text(log->name), "entries",
                                     (json_int_t)count, "sha256", wt_chain_link(log, count)));
        }
    }
}

static void say_status(wattle_report *report, const wt_campaign *campaign) {
    const json_t *failure = wt_criteria_failure(json_object_get(report->document, "criteria"));
    size_t deviations = json_array_size(campaign->deviations);
    if (campaign->time_only) {
        wt_report_say(
            report, WT_BLOCK_SENTENCE,
            "This is exploratory, and says nothing about energy: only time was measured.");
    } else if (failure) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "This is a measurement only, and confirms no hypothesis: %s.",
                      wt_text_at(failure, "finding"));
    } else {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "This is confirmatory: every criterion of the frozen protocol held.");
    }
    if (campaign->lenient) {
        wt_report_say(
            report, WT_BLOCK_SENTENCE,
            "Too many windows were disturbed to leave them out, so the figures include them.");
    }
    if (deviations > 0) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "The log holds %zu deviation%s, listed below.",
                      deviations, wt_plural(deviations));
    }
}

static void list_deviations(wattle_report *report, const json_t *deviations) {
    if (json_array_size(deviations) > 0) {
        wt_report_grid(report, "deviation|when|what");
    }
    const json_t *deviation = NULL;
    WT_EACH(deviation, deviations) {
        wt_report_cell(report, "%s", wt_text_at(deviation, "type"));
        wt_report_cell(report, "%s", wt_text_at(deviation, "time"));
        wt_report_cell(report, "%s", wt_text_at(deviation, "text"));
    }
}

static void describe(wattle_report *report, const wt_campaign *campaign,
                     const wt_window_sets *sets) {
    const json_t *analyses = json_object_get(report->document, "analyses");
    wt_report_title(report, "%s",
                    campaign->time_only ? "Time per FLOP" : campaign->protocol->title);
    size_t i = 0;
    for (; i < sets->count &&
           (i == 0 || wt_protocol_judges(campaign->protocol, sets->sets[i].domain));
         i++) {
        const json_t *analysis = json_array_get(analyses, i);
        wt_analysis_answer(report, analysis, i == 0 ? WT_BLOCK_ANSWER : WT_BLOCK_NOTE);
        if (i == 0) {
            say_status(report, campaign);
        }
        wt_analysis_describe(report, analysis);
        wt_analysis_plot(report, analysis, &sets->sets[i]);
    }
    wt_criteria_tabulate(report, json_object_get(report->document, "criteria"));
    wt_criteria_plot_drift(report, campaign);
    list_deviations(report, campaign->deviations);
    if (i < sets->count) {
        wt_report_say(report, WT_BLOCK_HEADING,
                      "Exploratory: domains that the protocol does not judge");
    }
    for (; i < sets->count; i++) {
        wt_analysis_answer(report, json_array_get(analyses, i), WT_BLOCK_SENTENCE);
        report->pages_only = true;
        wt_analysis_describe(report, json_array_get(analyses, i));
        report->pages_only = false;
    }
}

wattle_report *wt_results_new(const wt_study *study, const wt_campaign *campaign,
                              wattle_error *error) {
    wattle_report *report = wt_report_new(error);
    wt_window_sets sets = {0};
    bool ok = report && wt_window_sets_read(campaign->windows, &sets, error) &&
              analyse(report, campaign, &sets, error);
    if (ok) {
        record_sources(report, study, campaign);
        describe(report, campaign, &sets);
        ok = wt_replication_compare(study, report, error);
        wt_results_state_methods(report, study, campaign);
        wt_analysis_promote(report);
    }
    wt_window_sets_free(&sets);
    return wt_report_finish(report, ok, error);
}
