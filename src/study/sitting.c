#include "study/sitting.h"

#include "meter/clock.h"
#include "meter/cpus.h"
#include "run/proc.h"
#include "run/record.h"
#include "store/store.h"
#include "study/files.h"
#include "study/plan.h"
#include "table/json_fields.h"

#include <time.h>
#include <wattle/version.h>

typedef struct {
    const wt_study *study;
    const wattle_study_run_options *options;
    wt_chain *log;
    wattle_meter *meter;
    wt_worker worker;
    cpu_set_t affinity; /* that the thread had */
    bool pinned;
    bool sensor_was_out; /* at the end of the last window */
    wattle_study_progress progress;
    double start_s, planned_s, passed_s; /* the last is how much of the plan is behind us */
} sitting;

/* What we start inherits this. The meter's thread is older, and stays free. */
static bool pin(sitting *s, json_t *numbers, wattle_error *error) {
    wt_cpus cpus = wt_usable_cpus();
    size_t threads = s->study->protocol.threads;
    if (threads > cpus.count) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "the protocol has %zu threads, but only %zu CPU%s may be used here", threads,
                     cpus.count, wt_plural(cpus.count));
        if (!s->study->frozen) {
            return wt_remedy(error, "ask for more CPUs, or lower its threads");
        }
        return wt_remedy(
            error, "ask for more CPUs, or: wattle study init NEW --replicate %s --threads %zu",
            s->study->word, cpus.cores);
    }
    cpu_set_t chosen;
    CPU_ZERO(&chosen);
    for (size_t i = 0; i < threads; i++) {
        CPU_SET(cpus.numbers[i], &chosen);
        if (json_array_append_new(numbers, json_integer(cpus.numbers[i])) != 0) {
            return wt_no_memory(error);
        }
    }
    s->pinned = sched_getaffinity(0, sizeof s->affinity, &s->affinity) == 0 &&
                sched_setaffinity(0, sizeof chosen, &chosen) == 0;
    return s->pinned || wt_fail(error, "cannot pin the workloads to CPUs");
}

static bool begin(sitting *s, wattle_error *error) {
    bool time_only = s->options->time_only;
    json_t *cpus = json_array();
    json_t *sensors = NULL;
    s->meter = wattle_meter_new(error);
    bool ok = s->meter && (time_only || wt_study_require_sensors(s->study, s->meter, error)) &&
              pin(s, cpus, error) && wt_worker_start(&s->worker, cpus, error) &&
              (time_only || (sensors = wt_study_check_sensors(&s->worker, s->meter, error)));
    wt_host host = wt_this_host();
    ok = ok &&
         wt_chain_append(s->log, "start",
                         json_pack("{si ss so so sb sO sO* sO*}", "format", 1, "wattle",
                                   WATTLE_VERSION, "host", wt_json_text(host.name), "processor",
                                   wt_json_text(host.processor), "time_only", time_only, "cpus",
                                   cpus, "load", s->worker.greeting, "sensors", sensors),
                         error);
    json_decref(cpus);
    json_decref(sensors);
    return ok;
}

/* The CPU time so far of every process but ours. */
static double others_s(void) {
    struct timespec ours;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &ours);
    return wt_proc_busy_s() - (double)ours.tv_sec - (double)ours.tv_nsec / 1e9;
}

static bool put(json_t *entry, const char *key, double value) {
    return isnan(value) || json_object_set_new(entry, key, wt_json_number(value)) == 0;
}

static bool record(json_t *entry, const wattle_reading *reading, const wt_work *work,
                   double other_cpu_s) {
    wt_gpu_state gpu = wt_record_gpus(&(wt_record){.reading = reading});
    double other_load = (other_cpu_s - work->cpu_time_s) / reading->time_s;
    bool throttled = wt_gpu_state_is_throttled(&gpu) || work->cpu.throttlings > 0;
    return put(entry, "steps", work->steps) && put(entry, "flops", work->flops) &&
           put(entry, "bytes", work->bytes) && put(entry, "time_s", reading->time_s) &&
           put(entry, "work_time_s", work->time_s) && put(entry, "cpu_time_s", work->cpu_time_s) &&
           put(entry, "other_load_cores", other_load < 0 ? 0 : round(100 * other_load) / 100) &&
           put(entry, "cpu_mhz", work->cpu.freq_mhz) &&
           put(entry, "cpu_temperature_c", work->cpu.temperature_c) &&
           put(entry, "gpu_mhz", gpu.freq_mhz) &&
           put(entry, "gpu_temperature_c", gpu.temperature_c) &&
           (!throttled || json_object_set_new(entry, "throttled", json_true()) == 0);
}

/* One failed read costs a window. A sensor that stays lost would cost every block that is left, and
 * a finished block is never measured again. */
static bool check_sensors(sitting *s, const wattle_reading *reading, wattle_error *error) {
    bool was_out = s->sensor_was_out;
    s->sensor_was_out =
        !wt_study_check_answers(&s->study->protocol, reading, was_out ? error : NULL);
    return !(was_out && s->sensor_was_out);
}

static bool measure(sitting *s, const wt_planned_window *plan, json_t *entry, wattle_error *error) {
    wt_work work = {0};
    double before_s = others_s();
    wattle_window *window = wattle_window_open(s->meter, error);
    wattle_reading *reading =
        window && wt_worker_run(&s->worker, plan->workload, plan->length_s, &work, error)
            ? wattle_window_read(window, error)
            : NULL;
    bool ok = reading && ((record(entry, reading, &work, others_s() - before_s) &&
                           (s->options->time_only || wt_study_record_energy(entry, reading))) ||
                          wt_no_memory(error));
    ok = ok && (s->options->time_only || check_sensors(s, reading, error));
    wattle_reading_free(reading);
    wattle_window_free(window);
    return ok;
}

static bool tell_progress(sitting *s, size_t block, const wt_planned_window *plan,
                          wattle_error *error) {
    double pace = s->passed_s > 0 ? (wt_now_s() - s->start_s) / s->passed_s : 1;
    s->progress.block = block + 1;
    s->progress.family = plan->workload ? plan->workload->family : plan->role;
    s->progress.remaining_s = pace * (s->planned_s - s->passed_s);
    bool go_on = !s->options->progress || s->options->progress(&s->progress, s->options->context);
    s->progress.done++;
    s->passed_s += plan->lead_s + plan->length_s;
    return go_on || wt_fail(error, "stopped by the caller");
}

static bool run_block(sitting *s, size_t block, wattle_error *error) {
    const wt_protocol *protocol = &s->study->protocol;
    bool ok = true;
    for (size_t position = 0; ok && position < wt_plan_window_count(protocol); position++) {
        wt_planned_window plan = wt_plan_window(protocol, block, position);
        json_t *entry =
            json_pack("{si si ss ss*}", "block", (int)block + 1, "position", (int)position + 1,
                      "role", plan.role, "family", plan.workload ? plan.workload->family : NULL);
        ok = tell_progress(s, block, &plan, error) &&
             wt_worker_warm_up(&s->worker, plan.workload, plan.lead_s, error) &&
             measure(s, &plan, entry, error) &&
             wt_chain_append(s->log, "window", json_incref(entry), error);
        json_decref(entry);
    }
    return ok;
}

/* `cause` is NULL if every block was done. */
static bool end(sitting *s, wattle_error *cause, wattle_error *error) {
    bool changed = s->log->folder && !wt_study_check_files(s->study, NULL);
    if (!cause) {
        return wt_chain_append(s->log, "finish", json_pack("{sb}", "files_changed", changed),
                               error);
    }
    wt_chain_append(
        s->log, "interruption",
        json_pack("{so sb}", "text", wt_json_text(cause->message), "files_changed", changed), NULL);
    if (s->log->folder) {
        size_t length = strlen(cause->remedy);
        snprintf(cause->remedy + length, sizeof cause->remedy - length,
                 "%sWhat was measured is kept. To go on: the same command again",
                 length && cause->remedy[length - 1] != '\n' ? "\n" : "");
    }
    if (error) {
        *error = *cause;
    }
    return false;
}

bool wt_sitting_hold(const wt_study *study, wt_chain *log, const size_t *blocks, size_t block_count,
                     const wattle_study_run_options *options, wattle_error *error) {
    const wt_protocol *protocol = &study->protocol;
    sitting s = {.study = study,
                 .options = options,
                 .log = log,
                 .worker.study = study,
                 .progress = {.total = block_count * wt_plan_window_count(protocol),
                              .blocks = protocol->blocks},
                 .planned_s = (double)block_count * wt_plan_block_s(protocol)};
    bool ok = begin(&s, error);
    if (ok) {
        wattle_error cause = {0};
        s.start_s = wt_now_s();
        for (size_t i = 0; ok && i < block_count; i++) {
            ok = run_block(&s, blocks[i], &cause);
        }
        ok = end(&s, ok ? NULL : &cause, error);
    }
    wt_worker_stop(&s.worker);
    wattle_meter_free(s.meter);
    if (s.pinned) {
        sched_setaffinity(0, sizeof s.affinity, &s.affinity);
    }
    return ok;
}
