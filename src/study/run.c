/* Running what is left of a frozen study. */
#include "run/blocks.h"
#include "study/campaign.h"
#include "study/files.h"
#include "study/replication.h"
#include "study/sitting.h"
#include "table/json_fields.h"

/* Two runs that measured one block would leave the study a mere measurement, for good. */
static wt_chain *claim_log(wt_study *study, wt_shard shard, wattle_error *error) {
    char name[WT_CHAIN_NAME_SIZE] = WT_MAIN_LOG;
    if (shard.count > 1) {
        snprintf(name, sizeof name, WT_MAIN_LOG "-%zu-of-%zu", wt_shard_block(shard, 0) + 1,
                 shard.count);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < wt_shard_size(shard, study->protocol.blocks); i++) {
        ok = wt_chain_claim_block(study->logs[0], wt_shard_block(shard, i), error);
    }
    wt_chain *log =
        ok && wt_study_read_logs(study, error) ? wt_study_log(study, name, error) : NULL;
    return log && wt_chain_claim(log, error) ? log : NULL;
}

/* We hold the log, so a run that began in it and did not end was killed, or lost its machine. */
static bool log_crash(wt_chain *log, wattle_error *error) {
    const json_t *last = NULL;
    const json_t *entry = NULL;
    WT_EACH(entry, log->entries) {
        if (wt_text_is(entry, "type", "start") || wt_text_is(entry, "type", "window")) {
            last = entry;
        } else if (wt_text_is(entry, "type", "finish") ||
                   wt_text_is(entry, "type", "interruption")) {
            last = NULL;
        }
    }
    char text[120];
    snprintf(text, sizeof text, "a run was killed, or lost its machine, after %.30s",
             wt_text_at(last, "time"));
    return !last || wt_chain_append(log, "interruption",
                                    json_pack("{so}", "text", wt_json_text(text)), error);
}

static bool read_progress(wt_campaign *campaign, const wt_study *study, bool time_only,
                          wattle_error *error) {
    wt_campaign_free(campaign);
    return wt_campaign_read(campaign, &study->protocol, study->logs, study->log_count, time_only,
                            error);
}

static bool measure(wt_study *study, wt_shard shard, const wattle_study_run_options *options,
                    wt_campaign *campaign, wattle_error *error) {
    if (wt_shard_size(shard, study->protocol.blocks) == 0) {
        return read_progress(campaign, study, options->time_only, error); /* and leave no log */
    }
    wt_chain *log = claim_log(study, shard, error);
    if (!log || !log_crash(log, error) ||
        !read_progress(campaign, study, options->time_only, error)) {
        return false;
    }
    size_t blocks[WT_MAX_BLOCKS];
    size_t count = 0;
    for (size_t block = 0; block < study->protocol.blocks; block++) {
        if (wt_shard_has(shard, block) && !campaign->blocks[block].sitting) {
            blocks[count++] = block;
        }
    }
    return count == 0 || (wt_sitting_hold(study, log, blocks, count, options, error) &&
                          read_progress(campaign, study, options->time_only, error));
}

wattle_report *wattle_study_run(const char *folder, const wattle_study_run_options *options,
                                wattle_error *error) {
    options = options ? options : &(wattle_study_run_options){0};
    wt_shard shard = {0};
    wt_campaign campaign = {0};
    wt_study *study =
        wt_shard_parse(options->shard, &shard, error) ? wt_study_open(folder, false, error) : NULL;
    bool ok = study && wt_study_check_files(study, error) && wt_replication_check(study, error) &&
              measure(study, shard, options, &campaign, error);
    /* Shards may finish together, and must not each write the report. */
    wattle_report *report = ok && shard.count > 1 ? wt_report_new(error) : NULL;
    if (report) {
        wt_report_say(report, WT_BLOCK_ANSWER, "Shard %s of %s is done.", options->shard,
                      study->folder.text);
        wt_campaign_say_progress(&campaign, study, report);
    }
    wt_campaign_free(&campaign);
    wt_study_free(study);
    return ok && shard.count <= 1 ? wattle_study_analyze(folder, error)
                                  : wt_report_finish(report, ok, error);
}
