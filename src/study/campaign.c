#include "study/campaign.h"

#include "study/plan.h"
#include "table/json_fields.h"

#include <stdlib.h>

/* The reading of one log. */
typedef struct {
    wt_campaign *campaign;
    const wt_chain *log;
    const json_t *sitting; /* NULL during a run of the other kind */
    json_t *attempt;       /* the windows so far of the block under way */
    bool failed;
} reader;

static void deviate(reader *r, const json_t *entry, const char *text) {
    json_t *deviation = json_pack("{ss ss ss sI ss}", "type", wt_text_at(entry, "type"), "time",
                                  wt_text_at(entry, "time"), "log", r->log->name, "entry",
                                  (json_int_t)wt_count_at(entry, "entry"), "text", text);
    r->failed |= json_array_append_new(r->campaign->deviations, deviation) != 0;
}

static void end_attempt(reader *r) {
    wt_campaign *campaign = r->campaign;
    size_t count = json_array_size(r->attempt);
    size_t block = wt_count_at(json_array_get(r->attempt, 0), "block") - 1;
    if (count == 0) {
        return;
    }
    const char *flaw = NULL;
    if (count < wt_plan_window_count(campaign->protocol)) {
        flaw = "its block was not finished";
    } else if (campaign->blocks[block].sitting) {
        flaw = "its block was measured twice";
        campaign->blocks_repeated++;
    } else {
        campaign->blocks[block].sitting = r->sitting;
        campaign->blocks_done++;
    }
    wt_campaign_add_block(campaign, r->sitting, r->attempt, flaw);
    json_array_clear(r->attempt);
}

/* Only a log that was written by other means can hold a window that the protocol did not plan. */
static bool is_planned(const reader *r, const json_t *entry) {
    const wt_protocol *protocol = r->campaign->protocol;
    size_t block = wt_count_at(entry, "block");
    size_t position = json_array_size(r->attempt);
    if (block < 1 || block > protocol->blocks || wt_count_at(entry, "position") != position + 1 ||
        (position > 0 && wt_count_at(json_array_get(r->attempt, 0), "block") != block)) {
        return false;
    }
    wt_planned_window plan = wt_plan_window(protocol, block - 1, position);
    return wt_text_is(entry, "role", plan.role) &&
           (!plan.workload || wt_text_is(entry, "family", plan.workload->family));
}

static bool take_window(reader *r, json_t *entry, wattle_error *error) {
    if (!is_planned(r, entry)) {
        return wt_bad_input(error, "%s:%zu: this window is not the one that the protocol puts here",
                            wt_chain_path(r->log, ".jsonl").text, wt_count_at(entry, "entry"));
    }
    r->failed |= json_array_append(r->attempt, entry) != 0;
    if (json_array_size(r->attempt) == wt_plan_window_count(r->campaign->protocol)) {
        end_attempt(r);
    }
    return true;
}

static bool take_entry(reader *r, json_t *entry, wattle_error *error) {
    if (wt_text_is(entry, "type", "window")) {
        return !r->sitting || take_window(r, entry, error);
    }
    if (wt_text_is(entry, "type", "start")) {
        end_attempt(r);
        r->sitting = wt_flag_at(entry, "time_only") == r->campaign->time_only ? entry : NULL;
        if (!r->sitting && !r->campaign->time_only) {
            deviate(r, entry, "a run of time alone, which is left out");
        }
    } else if (wt_text_is(entry, "type", "repair")) {
        deviate(r, entry, "an entry whose writing was cut short was set aside");
    } else if (wt_text_is(entry, "type", "pilot")) {
        deviate(r, entry, "a pilot was run after freezing");
    } else if (wt_text_is(entry, "type", "note") || wt_text_is(entry, "type", "interruption")) {
        deviate(r, entry, wt_text_at(entry, "text"));
    }
    r->campaign->changed_files += r->sitting && wt_flag_at(entry, "files_changed");
    return true;
}

static bool read_logs(wt_campaign *campaign, wt_chain *const *logs, size_t log_count,
                      wattle_error *error) {
    campaign->windows = wattle_table_new();
    campaign->controls = wattle_table_new();
    campaign->blocks = calloc(campaign->protocol->blocks, sizeof *campaign->blocks);
    campaign->deviations = json_array();
    campaign->least_step_flops = campaign->most_step_flops = NAN;
    reader r = {.campaign = campaign, .attempt = json_array()};
    bool ok = (campaign->windows && campaign->controls && campaign->blocks && r.attempt) ||
              wt_no_memory(error);
    for (size_t i = 0; ok && i < log_count; i++) {
        r.log = logs[i];
        r.sitting = NULL;
        json_t *entry = NULL;
        WT_EACH(entry, logs[i]->entries) {
            ok = ok && take_entry(&r, entry, error);
        }
        end_attempt(&r);
    }
    json_decref(r.attempt);
    return ok && (!(r.failed || campaign->windows->failed || campaign->controls->failed) ||
                  wt_no_memory(error));
}

bool wt_campaign_read(wt_campaign *campaign, const wt_protocol *protocol, wt_chain *const *logs,
                      size_t log_count, bool time_only, wattle_error *error) {
    *campaign = (wt_campaign){.protocol = protocol, .time_only = time_only};
    if (!read_logs(campaign, logs, log_count, error)) {
        return false;
    }
    if ((double)campaign->spoiled_windows <=
        protocol->most_excluded * (double)campaign->family_windows) {
        return true;
    }
    /* What would be left is no fair sample, and may be nothing. */
    wt_campaign_free(campaign);
    *campaign = (wt_campaign){.protocol = protocol, .time_only = time_only, .lenient = true};
    return read_logs(campaign, logs, log_count, error);
}

bool wt_campaign_of_study(wt_campaign *campaign, const wt_study *study, wattle_error *error) {
    bool ok =
        wt_campaign_read(campaign, &study->protocol, study->logs, study->log_count, false, error);
    if (ok && campaign->blocks_done == 0) {
        wt_campaign_free(campaign);
        ok = wt_campaign_read(campaign, &study->protocol, study->logs, study->log_count, true,
                              error);
    }
    return ok;
}

void wt_campaign_say_progress(const wt_campaign *campaign, const wt_study *study,
                              wattle_report *report) {
    size_t blocks = study->protocol.blocks;
    wt_report_say(report, WT_BLOCK_SENTENCE, "It has %zu of its %zu blocks. %s",
                  campaign->blocks_done, blocks,
                  campaign->blocks_done < blocks ? "When the other shards' logs are there too:"
                                                 : "Next:");
    wt_report_say(report, WT_BLOCK_VERBATIM, "  wattle study analyze %s", study->word);
    wt_report_set(report, report->document, "blocks_done",
                  json_integer((json_int_t)campaign->blocks_done));
    wt_report_set(report, report->document, "blocks_planned", json_integer((json_int_t)blocks));
    wattle_table_set_number(report->rows, 0, "blocks_done", (double)campaign->blocks_done);
    wattle_table_set_number(report->rows, 0, "blocks_planned", (double)blocks);
}

void wt_campaign_free(wt_campaign *campaign) {
    wattle_table_free(campaign->windows);
    wattle_table_free(campaign->controls);
    free(campaign->blocks);
    json_decref(campaign->deviations);
    *campaign = (wt_campaign){0};
}
