/* A few blocks that are not data, to learn whether the study is worth starting. */
#include "base/array.h"
#include "base/units.h"
#include "study/criteria.h"
#include "study/plan.h"
#include "study/sample_size.h"
#include "study/sitting.h"
#include "table/json_fields.h"

enum { DEFAULT_PILOT_BLOCKS = 3 };

/* A window is off by up to one of its sensor's updates. */
static const double COARSEST_UPDATE = 0.1;

typedef struct {
    double least, most;
} range;

static range range_of(const wt_chain *log, const char *key) {
    range found = {NAN, NAN};
    const json_t *entry = NULL;
    WT_EACH(entry, log->entries) {
        if (wt_text_is(entry, "role", "reference") || strcmp(key, "other_load_cores") == 0) {
            found = (range){fmin(found.least, wt_number_at(entry, key)),
                            fmax(found.most, wt_number_at(entry, key))};
        }
    }
    return found;
}

static void add_resolution(wattle_report *report, json_t *criteria, const wt_protocol *protocol,
                           const json_t *sitting) {
    double update_s = NAN;
    double window_s = INFINITY;
    const json_t *sensor = NULL;
    WT_EACH(sensor, json_object_get(sitting, "sensors")) {
        update_s = wt_flag_at(sensor, "judged") ? fmax(update_s, wt_number_at(sensor, "update_s"))
                                                : update_s;
    }
    for (size_t i = 0; i < protocol->length_count; i++) {
        window_s = fmin(window_s, protocol->lengths_s[i]);
    }
    if (!isnan(update_s)) {
        wt_criterion_add(
            report, criteria, "window length", update_s / window_s, 1.1 * COARSEST_UPDATE,
            "the sensor updates every %s, so windows should last %s; the shortest is %s",
            wt_quantity(update_s, WT_SECONDS).text,
            wt_quantity(update_s / COARSEST_UPDATE, WT_SECONDS).text,
            wt_quantity(window_s, WT_SECONDS).text);
    }
}

static void advise(wattle_report *report, const char *advice, const char *command) {
    json_t *list = json_object_get(report->document, "advice");
    if (json_array_size(list) == 0) {
        wt_report_say(report, WT_BLOCK_HEADING, "What to change");
    }
    wt_report_say(report, WT_BLOCK_SENTENCE, "%s", advice);
    if (command) {
        wt_report_say(report, WT_BLOCK_VERBATIM, "  %s", command);
    }
    wt_report_push(report, list, json_pack("{ss ss?}", "advice", advice, "command", command));
}

static void advise_on_drift(wattle_report *report, const wt_chain *log) {
    range gpu = range_of(log, "gpu_mhz");
    range cpu_heat = range_of(log, "cpu_temperature_c");
    range gpu_heat = range_of(log, "gpu_temperature_c");
    if (gpu.most > 1.01 * gpu.least) {
        advise(report, "The GPU's clock moved. Lock it where it can stay under load:",
               "sudo nvidia-smi --lock-gpu-clocks=MHZ");
    }
    advise(report, "Fix the CPU's clock, and turn its boost off in the firmware or in sysfs:",
           "sudo cpupower frequency-set --governor performance");
    if (fmax(cpu_heat.most - cpu_heat.least, gpu_heat.most - gpu_heat.least) > 5) {
        advise(report, "The temperature moved by over 5 degrees: raise warm_up_s, or cool better.",
               NULL);
    }
    advise(report, "Longer windows, and a machine that nobody shares, steady the figures too.",
           NULL);
}

static void give_advice(wattle_report *report, const json_t *criteria, const wt_chain *log) {
    bool drifts = false;
    wt_report_set(report, report->document, "advice", json_array());
    const json_t *criterion = NULL;
    WT_EACH(criterion, criteria) {
        bool failed = !wt_flag_at(criterion, "held");
        /* The study is longer than its pilot, and will wander further. */
        drifts |= strncmp(wt_text_at(criterion, "name"), "drift", 5) == 0 &&
                  !(wt_number_at(criterion, "value") <= wt_number_at(criterion, "limit") / 2);
        if (failed && wt_text_is(criterion, "name", "exclusions")) {
            advise(report,
                   "Stop what else is running, or ask the scheduler for a whole node. To see it:",
                   "top -o %CPU");
        } else if (failed && wt_text_is(criterion, "name", "window length")) {
            advise(report, "Raise window_s.", NULL);
        }
    }
    if (drifts) {
        advise_on_drift(report, log);
    }
}

static void tabulate_conditions(wattle_report *report, const wt_chain *log) {
    static const struct {
        const char *key, *name;
    } conditions[] = {{"other_load_cores", "other load, in cores"},
                      {"cpu_mhz", "CPU clock under the reference kernel, MHz"},
                      {"cpu_temperature_c", "CPU temperature then, degrees C"},
                      {"gpu_mhz", "GPU clock under the reference kernel, MHz"},
                      {"gpu_temperature_c", "GPU temperature then, degrees C"}};
    json_t *object = wt_report_set(report, report->document, "conditions", json_object());
    wt_report_grid(report, "condition|least|most");
    for (size_t i = 0; i < WT_COUNT(conditions); i++) {
        range found = range_of(log, conditions[i].key);
        wt_report_set(report, object, conditions[i].key,
                      json_pack("{so so}", "least", wt_json_number(found.least), "most",
                                wt_json_number(found.most)));
        if (!isnan(found.least)) {
            wt_report_cell(report, "%s", conditions[i].name);
            wt_report_cell(report, "%s", wt_fixed(found.least, i == 0 ? 2 : 0).text);
            wt_report_cell(report, "%s", wt_fixed(found.most, i == 0 ? 2 : 0).text);
        }
    }
}

static void say_size(wattle_report *report, const wt_protocol *protocol, double needed) {
    if (isnan(needed)) {
        wt_report_say(
            report, WT_BLOCK_SENTENCE,
            "How many blocks it needs is unknown: fewer than two had every family above idle.");
        return;
    }
    wt_report_say(
        report, WT_BLOCK_SENTENCE,
        "To know the ratio within %s takes about %.0f blocks (%s); the protocol has %zu%s.",
        wt_percent(protocol->precision).text, needed,
        wt_duration_text(needed * wt_plan_block_s(protocol)).text, protocol->blocks,
        needed > (double)protocol->blocks ? ", too few" : "");
}

static bool assess(wattle_report *report, const wt_study *study, const wt_campaign *campaign,
                   const wt_chain *log, wattle_error *error) {
    wt_window_sets sets = {0};
    double needed = NAN;
    bool ok = wt_window_sets_read(campaign->windows, &sets, error) &&
              wt_blocks_needed(&sets.sets[0], study->protocol.precision, &needed, error);
    wt_window_sets_free(&sets);
    json_t *criteria = json_array();
    wt_criteria_of_machine(report, criteria, campaign);
    add_resolution(report, criteria, &study->protocol, campaign->blocks[0].sitting);
    const json_t *failure = wt_criteria_failure(criteria);
    wt_report_title(report, "Pilot: %s", study->protocol.title);
    wt_report_say(report, WT_BLOCK_ANSWER, "This machine is %s%s.",
                  failure ? "not ready: " : "quiet and stable enough",
                  failure               ? wt_text_at(failure, "finding")
                  : campaign->time_only ? " in time; energy was not measured"
                                        : "");
    say_size(report, &study->protocol, needed);
    wt_report_set(report, report->document, "ready", json_boolean(!failure));
    wt_report_set(report, report->document, "blocks_needed", wt_json_number(needed));
    wt_table_set_flag(report->rows, 0, "ready", !failure);
    wattle_table_set_number(report->rows, 0, "blocks_needed", needed);
    wt_criteria_tabulate(report, criteria);
    tabulate_conditions(report, log);
    wt_criteria_plot_drift(report, campaign);
    give_advice(report, criteria, log);
    wt_report_set(report, report->document, "criteria", criteria);
    return ok;
}

wattle_report *wattle_study_pilot(const char *folder, const wattle_study_run_options *options,
                                  wattle_error *error) {
    options = options ? options : &(wattle_study_run_options){0};
    size_t count = options->blocks ? options->blocks : DEFAULT_PILOT_BLOCKS;
    wt_study *study = wt_check_whole("blocks", (double)count, 2, WT_MAX_BLOCKS, error)
                          ? wt_study_open(folder, true, error)
                          : NULL;
    if (!study) {
        return NULL;
    }
    wt_study rehearsal = *study;
    rehearsal.protocol.blocks = count;
    size_t blocks[WT_MAX_BLOCKS];
    for (size_t i = 0; i < count; i++) {
        blocks[i] = i;
    }
    wt_chain log = {0};
    wt_campaign campaign = {0};
    bool ok = wt_sitting_hold(&rehearsal, &log, blocks, count, options, error) &&
              (!study->frozen || wt_chain_append(wt_study_find_log(study, WT_MAIN_LOG), "pilot",
                                                 json_pack("{si}", "blocks", (int)count), error)) &&
              wt_campaign_read(&campaign, &rehearsal.protocol, &(wt_chain *){&log}, 1,
                               options->time_only, error);
    wattle_report *report = ok ? wt_report_new(error) : NULL;
    ok = report && assess(report, study, &campaign, &log, error);
    wt_campaign_free(&campaign);
    wt_chain_free(&log);
    wt_study_free(study);
    return wt_report_finish(report, ok, error);
}
