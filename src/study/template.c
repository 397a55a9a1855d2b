#include "study/template.h"

#include "meter/cpus.h"
#include "study/protocol.h"
#include "table/column.h"
#include "table/json_fields.h"

typedef struct {
    double step_flops, blocks, window_s, warm_up_s, settle_s, idle_s;
} pace;

/* By GPU, then by quickness. A GPU's sensor is slower, and its clocks take longer to fall. */
static const pace paces[2][2] = {{{1e9, 20, 2, 1, 2, 3}, {1e8, 10, 0.4, 0.2, 0.3, 0.7}},
                                 {{1e10, 20, 3, 2, 5, 3}, {1e10, 6, 1, 0.5, 1.5, 1}}};

/* More threads would have too little each to do in a step, and could be replicated by few. */
enum { MOST_TEMPLATE_THREADS = 8 };

static json_t *hypothesis(const char *id, const char *claim, const char *figure, const char *side,
                          double threshold) {
    return json_pack("{ss ss ss sf ss}", "id", id, "claim", claim, "figure", figure, side,
                     threshold, "rule", "interval");
}

/* Leaving one family out of fewer than three leaves too little to fit. */
static json_t *hypotheses(const json_t *workloads) {
    json_t *list =
        json_pack("[o]", hypothesis("H1", "Energy per FLOP is not constant", "ratio", "above", 2));
    bool has_bytes = true;
    const json_t *workload = NULL;
    WT_EACH(workload, workloads) {
        has_bytes &= !json_object_get(workload, "command") || json_object_get(workload, "bytes");
    }
    size_t wanted = json_array_size(workloads) < 3 ? 1 : has_bytes ? 3 : 2;
    if (wanted >= 2) {
        json_array_append_new(list, hypothesis("H2", "Time predicts energy better than FLOPs",
                                               "mape(flops) - mape(time)", "above", 0));
    }
    if (wanted >= 3) {
        json_array_append_new(list, hypothesis("H3", "Bytes add little to time",
                                               "mape(time) - mape(time+bytes)", "below", 0.05));
    }
    if (json_array_size(list) != wanted) {
        json_decref(list);
        return NULL;
    }
    return list;
}

static json_t *read_workload(const wt_column *family, const wt_column *command, size_t row,
                             wattle_error *error) {
    double flops = NAN;
    double bytes = NAN;
    if (!wattle_table_number(family->table, row, "flops", &flops, error) ||
        !wattle_table_number(family->table, row, "bytes", &bytes, error)) {
        return NULL;
    }
    const char *name = wt_column_text(family, row);
    if (!name || !wt_column_text(command, row) || !(flops >= 1) || bytes < 1) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "the workload \"%.100s\" needs a family, a command, and the flops of one run; "
                     "flops and bytes are at least 1",
                     name ? name : "");
        wt_table_at(family->table, row, error);
        return NULL;
    }
    json_t *workload = json_pack("{so so sf so*}", "family", wt_json_text(name), "command",
                                 wt_json_text(wt_column_text(command, row)), "flops", flops,
                                 "bytes", isnan(bytes) ? NULL : json_real(bytes));
    return workload || wt_no_memory(error) ? workload : NULL;
}

static bool read_workloads(const wattle_table *table, json_t *workloads, json_t **reference,
                           wattle_error *error) {
    wt_column family;
    wt_column command;
    bool ok = wt_column_require(table, "family", &family, error) &&
              wt_column_require(table, "command", &command, error);
    for (size_t row = 0; ok && row < wattle_table_rows(table); row++) {
        json_t *workload = read_workload(&family, &command, row, error);
        if (wt_text_is(workload, "family", "reference")) {
            json_decref(*reference);
            *reference = workload;
        } else {
            ok = workload &&
                 (json_array_append_new(workloads, workload) == 0 || wt_no_memory(error));
        }
    }
    size_t count = json_array_size(workloads);
    return ok && ((count >= 2 && count <= WT_MAX_WORKLOADS) ||
                  wt_bad_input(error, "a study compares from 2 to %d families, not %zu",
                               WT_MAX_WORKLOADS, count));
}

static size_t default_threads(const wattle_study_init_options *options) {
    wt_cpus cpus = wt_usable_cpus();
    if (options->workloads) {
        return cpus.count;
    }
    return options->gpu                         ? 1
           : cpus.cores < MOST_TEMPLATE_THREADS ? cpus.cores
                                                : MOST_TEMPLATE_THREADS;
}

/* Takes over the workloads and the reference. */
static json_t *assemble(const wattle_study_init_options *options, json_t *workloads,
                        json_t *reference) {
    const pace *p = &paces[options->gpu][options->quick];
    json_t *load =
        json_object_get(reference, "command")
            ? NULL
            : json_pack("{ss sf sf}", "program", options->gpu ? "wattle-load-cuda" : "wattle-load",
                        "step_flops", p->step_flops, "most_mismatch", 0.02);
    return json_pack(
        "{si ss ss so so so so* sI s[s] sf s[ff] sf sf sf si si s{sf sb sf} s{sf} s{si sf}}",
        "format", 1, "title", "Is energy per FLOP constant?", "notes", "", "hypotheses",
        hypotheses(workloads), "workloads", workloads, "reference", reference, "load", load,
        "threads", (json_int_t)default_threads(options), "domains",
        options->gpu ? "gpu" : "package", "blocks", p->blocks, "window_s", p->window_s,
        3 * p->window_s, "warm_up_s", p->warm_up_s, "settle_s", p->settle_s, "idle_s", p->idle_s,
        "timeout_s", WT_USUAL_TIMEOUT_S, "seed", WT_DEFAULT_STUDY_SEED, "exclusions",
        "other_load_cores", 0.5, "throttled", false, "most_share", 0.1, "stability", "most_drift",
        0.1, "analysis", "resamples", WT_DEFAULT_RESAMPLES, "precision", 0.1);
}

json_t *wt_template_new(const wattle_study_init_options *options, wattle_error *error) {
    json_t *reference = json_pack("{ss}", "family", "reference");
    json_t *workloads =
        options->workloads
            ? json_array()
            : json_pack("[{ss} {ss} {ss} {ss} {ss}]", "family", "dense", "family", "conv", "family",
                        "recurrent", "family", "embedding", "family", "sparse");
    if (options->workloads && !read_workloads(options->workloads, workloads, &reference, error)) {
        json_decref(reference);
        json_decref(workloads);
        return NULL;
    }
    json_t *protocol = assemble(options, workloads, reference);
    return protocol || wt_no_memory(error) ? protocol : NULL;
}
