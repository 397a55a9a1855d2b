/* A run for people. */
#include "run/record.h"

#include "base/units.h"

#include <math.h>
#include <string.h>

const char *wt_share_remark(const wt_share *share) {
    wt_kind kind = share->domain.kind;
    if (share->domain.unusable) {
        return share->domain.unusable;
    }
    if (wt_share_slept(share)) {
        return "asleep";
    }
    if (share->method == WT_BY_NOTHING) {
        return wt_share_is_stuck(share) ? "did not move" : "no reading";
    }
    if (share->partial) {
        return "partial";
    }
    if (share->repeated && !share->domain.caveat) {
        return "the same hardware again";
    }
    if (share->domain.note) {
        return share->domain.note;
    }
    if (kind == WT_KIND_CORE || kind == WT_KIND_UNCORE) {
        return "inside the package";
    }
    if (wt_kind_encloses(kind)) {
        return "encloses the others";
    }
    return share->method == WT_BY_POWER ? "integrated from power" : "";
}

void wt_share_add_remark_cell(const wt_share *share, wattle_report *report) {
    const char *model = share->domain.device;
    const char *remark = wt_share_remark(share);
    wt_report_cell(report, "%s%s%s", model, *model && *remark ? "; " : "", remark);
}

/* What follows "in the 2.01 s". */
static wt_short_text occasion(const wt_record *record) {
    wt_short_text words = {""};
    if (record->argv) {
        const char *slash = strrchr(record->argv[0], '/');
        snprintf(words.text, sizeof words.text, "that %.38s ran",
                 slash ? slash + 1 : record->argv[0]);
    } else if (record->pid) {
        snprintf(words.text, sizeof words.text, "that %.16s (%d) was watched", record->process_name,
                 (int)record->pid);
    } else if (record->source) {
        snprintf(words.text, sizeof words.text, "that %.32s recorded", record->source);
    } else {
        snprintf(words.text, sizeof words.text, "watched");
    }
    return words;
}

/* What the total covers, as the subject of a sentence. */
static wt_short_text subject(const wattle_reading *reading) {
    static const char *const alone[] = {"The platform", "The CPU", "Memory", "The CPU and memory"};
    static const char *const before_gpus[] = {"The", "The CPU and", "Memory and the",
                                              "The CPU, memory and"};
    wt_short_text words = {""};
    unsigned parts = 0;
    for (size_t i = 0; i < reading->share_count; i++) {
        wt_kind kind = reading->shares[i].domain.kind;
        if (reading->shares[i].in_total && wt_kind_encloses(kind)) {
            snprintf(words.text, sizeof words.text, "The %s",
                     kind == WT_KIND_MODULE     ? "module"
                     : kind == WT_KIND_PLATFORM ? "platform"
                                                : "machine");
            return words;
        }
        if (reading->shares[i].in_total) {
            parts |= kind == WT_KIND_PACKAGE ? 1 : kind == WT_KIND_DRAM ? 2 : 0;
        }
    }
    size_t gpus = wt_reading_gpu_count(reading);
    if (gpus > 1) {
        snprintf(words.text, sizeof words.text, "%s %zu GPUs", before_gpus[parts], gpus);
    } else {
        snprintf(words.text, sizeof words.text, "%s%s", gpus ? before_gpus[parts] : alone[parts],
                 gpus ? " GPU" : "");
    }
    return words;
}

static void say_net(const wt_record *record, wattle_report *report) {
    const wattle_reading *reading = record->reading;
    double net_j = wt_record_net_j(record);
    if (isnan(net_j)) {
        return;
    }
    wt_report_say(report, WT_BLOCK_SENTENCE, "That is %s %s than at idle, which drew %s.",
                  wt_quantity(fabs(net_j), WT_JOULES).text, net_j < 0 ? "less" : "more",
                  wt_quantity(wt_record_idle_w(record), WT_WATTS).text);
    wt_idle_range range = wt_idle_power_range(record->idle, reading);
    wt_short_text least = wt_quantity(range.least_w, WT_WATTS);
    wt_short_text most = wt_quantity(range.most_w, WT_WATTS);
    if (strcmp(least.text, most.text) != 0) {
        wt_report_say(
            report, WT_BLOCK_SENTENCE,
            "Idle power varied from %s to %s, which would make the net energy %s to %s.",
            least.text, most.text,
            wt_quantity(reading->energy_j - range.most_w * reading->time_s, WT_JOULES).text,
            wt_quantity(reading->energy_j - range.least_w * reading->time_s, WT_JOULES).text);
    }
}

static void say_measurement(const wt_record *record, wattle_report *report) {
    const wattle_reading *reading = record->reading;
    wt_report_say(report, WT_BLOCK_ANSWER, "%s used %s%s in the %s %s, a mean of %s.",
                  subject(reading).text, reading->partial ? "at least " : "",
                  wt_quantity(reading->energy_j, WT_JOULES).text,
                  wt_quantity(reading->time_s, WT_SECONDS).text, occasion(record).text,
                  wt_quantity(reading->energy_j / reading->time_s, WT_WATTS).text);
    say_net(record, report);
    if (!isnan(wt_record_cpu_time_s(record))) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "It took %s of CPU time; the sensors also count whatever else was running.",
                      wt_quantity(record->outcome.cpu_time_s, WT_SECONDS).text);
    }
}

static void say_estimate(const wt_record *record, wattle_report *report) {
    wt_estimate estimate = wt_record_estimate(record);
    if (isnan(estimate.energy_j)) {
        wt_report_say(report, WT_BLOCK_ANSWER, "No sensor measured the %s %s.",
                      wt_quantity(record->reading->time_s, WT_SECONDS).text, occasion(record).text);
        return;
    }
    wt_report_say(
        report, WT_BLOCK_ANSWER, "No sensor measured the %s %s; a rough estimate is %s to %s.",
        wt_quantity(record->reading->time_s, WT_SECONDS).text, occasion(record).text,
        wt_quantity(estimate.low_j, WT_JOULES).text, wt_quantity(estimate.high_j, WT_JOULES).text);
    wt_report_say(report, WT_BLOCK_SENTENCE, "That comes from its %s of CPU time, assuming %s.",
                  wt_quantity(record->outcome.cpu_time_s, WT_SECONDS).text, estimate.assumptions);
}

static void say_outcome(const wt_record *record, wattle_report *report) {
    if (record->outcome.signal) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "The command was ended by signal %d (%s).",
                      record->outcome.signal, strsignal(record->outcome.signal));
    } else if (record->outcome.exit_status != 0) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "The command exited with status %d.",
                      record->outcome.exit_status);
    }
}

void wt_window_sum_add_cells(const wattle_window_sum *sum, wattle_report *report) {
    wt_report_cell(report, "%s", sum->name);
    wt_report_cell(report, "%zu", sum->count);
    wt_report_cell(report, "%s", wt_quantity(sum->time_s, WT_SECONDS).text);
    wt_report_cell(report, "%s", wt_quantity(sum->energy_j, WT_JOULES).text);
    wt_report_cell(report, "%s", wt_quantity(sum->energy_j / sum->time_s, WT_WATTS).text);
}

void wt_reading_list_domains(const wattle_reading *reading, wattle_report *report) {
    wt_report_grid(report, "domain|energy|power|in total|");
    for (size_t i = 0; i < reading->share_count; i++) {
        const wt_share *share = &reading->shares[i];
        wt_report_cell(report, "%s", share->domain.name);
        wt_report_cell(report, "%s", wt_quantity(share->energy_j, WT_JOULES).text);
        wt_report_cell(report, "%s", wt_quantity(wt_share_power_w(share), WT_WATTS).text);
        wt_report_cell(report, "%s", share->in_total ? "yes" : "no");
        wt_share_add_remark_cell(share, report);
    }
}

void wt_reading_advise(const wattle_reading *reading, wattle_report *report) {
    for (size_t i = 0; i < reading->warnings.count; i++) {
        wt_report_advise(report, wattle_reading_warning(reading, i),
                         wattle_reading_remedy(reading, i));
    }
}

void wt_record_describe(const wt_record *record, wattle_report *report) {
    const wattle_reading *reading = record->reading;
    bool measured = !isnan(reading->energy_j);
    if (measured) {
        say_measurement(record, report);
    } else {
        say_estimate(record, report);
    }
    wt_record_say_extras(record, report);
    say_outcome(record, report);
    if (measured) {
        wt_reading_list_domains(reading, report);
    }
    wt_reading_advise(reading, report);
}
