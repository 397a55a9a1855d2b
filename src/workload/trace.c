#include "workload/trace.h"

#include "base/array.h"
#include "workload/trace_facts.h"
#include "workload/trace_warnings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* PyTorch's kernels for lists take 320 blocks of 65,536 elements, and from 36 to 110 tensors. */
enum { LIST_KERNEL_ELEMENTS = 320 * 65536, LIST_KERNEL_TENSORS = 64 };

/* Picks that launch the same kernels. */
typedef struct {
    uint32_t call, flags, later[WT_LATER_CALLS];
} batch_key;

typedef struct {
    wt_keys keys;
    wt_trace_share *batches;
    size_t capacity;
} tally;

typedef struct {
    const wt_trace_events *events;
    const wt_picks *picks;
    wt_trace_facts facts;
    wt_mapping mapping;
    wt_workload *workload;
    /* Kernels for lists, without their sizes: counted by elements, and in the same order by
     * tensors. */
    wt_workload list_elements, list_tensors;
    wt_trace_doubts doubts;
} builder;

static bool count_batches(const wt_picks *picks, tally *t) {
    for (size_t i = 0; i < picks->count; i++) {
        const wt_pick *pick = &picks->picks[i];
        batch_key key = {pick->call, pick->flags, {0}};
        bool looks_ahead = picks->uses[pick->call].known->looks_ahead;
        for (size_t j = 0; j < WT_LATER_CALLS; j++) {
            key.later[j] =
                looks_ahead && i + j + 1 < picks->count ? pick[j + 1].call : WT_TRACE_NONE;
        }
        size_t number = wt_keys_add(&t->keys, &key, sizeof key);
        if (number == WT_NO_KEY || !WT_RESERVE(t->batches, t->capacity, number + 1)) {
            return false;
        }
        t->batches[number].count++;
        t->batches[number].recorded_us += pick->recorded_us;
    }
    return true;
}

static void add_kernels(builder *b, const wt_workload *kernels, double times, bool merged) {
    b->workload->failed |= kernels->failed;
    for (size_t i = 0; i < kernels->count; i++) {
        wt_kernel kernel = kernels->kernels[i].kernel;
        double count = times * kernels->kernels[i].count;
        if (!merged || wt_op_class(kernel.op) != WT_CLASS_ELEMENTWISE) {
            wt_workload_add(b->workload, kernel, count);
            continue;
        }
        double elements = kernel.stream.rows * kernel.stream.width;
        kernel.op = WT_ARITHMETIC;
        kernel.stream.rows = 1;
        kernel.stream.width = 0;
        wt_workload_add(&b->list_elements, kernel, count * elements);
        wt_workload_add(&b->list_tensors, kernel, count);
    }
}

static void add_list_kernels(builder *b) {
    b->workload->failed |= b->list_elements.failed || b->list_tensors.failed;
    for (size_t i = 0; !b->workload->failed && i < b->list_elements.count; i++) {
        wt_kernel kernel = b->list_elements.kernels[i].kernel;
        double elements = b->list_elements.kernels[i].count;
        double launches = ceil(fmax(elements / LIST_KERNEL_ELEMENTS,
                                    b->list_tensors.kernels[i].count / LIST_KERNEL_TENSORS));
        kernel.stream.width = ceil(elements / launches);
        wt_workload_add(b->workload, kernel, launches);
    }
}

static void read_calls(builder *b, const batch_key *key) {
    wt_mapping *m = &b->mapping;
    m->known = b->picks->uses[key->call].known;
    m->backward = key->flags & WT_PICK_BACKWARD;
    m->parameters = b->facts.parameters / (key->flags & WT_PICK_IN_OPTIMIZER ? b->facts.groups : 1);
    wt_call_read(wt_keys_get(&b->events->calls, key->call), &m->call);
    for (size_t j = 0; m->known->looks_ahead && j < WT_LATER_CALLS; j++) {
        uint32_t later = key->later[j];
        wt_call_read(later == WT_TRACE_NONE ? "\0\0\0\0" : wt_keys_get(&b->events->calls, later),
                     &m->later[j]);
    }
}

static bool add_batch(builder *b, const batch_key *key, wt_trace_share each, wattle_error *error) {
    wt_mapping *m = &b->mapping;
    read_calls(b, key);
    if (m->call.is_absurd) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "a tensor of %.80s has a size that is negative, is not a whole number, or "
                     "is beyond the limit of %g elements",
                     m->call.name, WT_MAX_ELEMENTS);
        return wt_remedy(error, "check its \"Input Dims\"");
    }
    wt_workload kernels = {.kind = WT_INFERENCE};
    m->kernels = &kernels;
    bool understood = m->known->map && m->known->role != WT_ROLE_UNKNOWN && m->known->map(m);
    if (!understood) {
        wt_workload_free(&kernels);
        wt_map_one_pass(m);
    }
    add_kernels(b, &kernels, each.count, understood && key->flags & WT_PICK_MERGED);
    wt_workload_free(&kernels);
    return wt_doubts_note(&b->doubts, m, understood, each) || wt_no_memory(error);
}

static bool build(builder *b, wattle_error *error) {
    tally t = {0};
    bool ok =
        (wt_trace_facts_find(b->events, b->picks, &b->facts) && count_batches(b->picks, &t)) ||
        wt_no_memory(error);
    b->mapping.gpus = b->events->world_size;
    b->mapping.precision = b->facts.precision;
    b->mapping.parameter_precision = b->facts.parameter_precision;
    for (size_t i = 0; ok && i < t.keys.count; i++) {
        batch_key key;
        memcpy(&key, wt_keys_get(&t.keys, i), sizeof key);
        ok = add_batch(b, &key, t.batches[i], error);
    }
    add_list_kernels(b);
    wt_keys_free(&t.keys);
    free(t.batches);
    return ok && (!b->workload->failed || wt_no_memory(error));
}

static bool refuse(const char *cause, wattle_error *error) {
    wt_error_set(error, WATTLE_BAD_INPUT, "%s", cause);
    return wt_remedy(error, "run the model inside `with torch.profiler.profile(record_shapes=True) "
                            "as p:`, then call p.export_chrome_trace(FILE)");
}

bool wt_trace_record(wt_trace_events *events, wt_recording *recording, wattle_error *error) {
    if (events->operators == 0) {
        return refuse("the trace has no PyTorch operators, which come with ProfilerActivity.CPU",
                      error);
    }
    if (events->shaped == 0) {
        return refuse("the trace was recorded without its operators' shapes", error);
    }
    double recorded_kernels = (double)events->kernel_count;
    wt_picks picks = {0};
    builder *b = calloc(1, sizeof *b);
    if (!b) {
        return wt_no_memory(error);
    }
    b->events = events;
    b->picks = &picks;
    b->workload = &recording->workload;
    bool ok =
        (wt_trace_pick(events, &picks) || wt_no_memory(error)) && build(b, error) &&
        (b->workload->count > 0 ||
         refuse("none of the trace's operators would launch a kernel", error)) &&
        (wt_trace_warn(&b->doubts, events, &picks, &recording->warnings) || wt_no_memory(error));
    recording->workload.kind = WT_INFERENCE;
    recording->recorded_kernels = recorded_kernels - picks.early_kernels;
    recording->recorded_kernel_s = 1e-6 * (picks.kernel_us - picks.early_us);
    wt_workload_free(&b->list_elements);
    wt_workload_free(&b->list_tensors);
    wt_doubts_free(&b->doubts);
    wt_picks_free(&picks);
    free(b);
    return ok;
}
