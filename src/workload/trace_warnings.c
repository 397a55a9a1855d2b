#include "workload/trace_warnings.h"

#include "base/array.h"
#include "base/units.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 8, LONGEST_NAME = 80 };
/* Less of the recorded kernel time than this is not worth a warning of its own. */
#define NOTABLE_SHARE 0.005

static void add_share(wt_trace_share *share, wt_trace_share calls) {
    share->count += calls.count;
    share->recorded_us += calls.recorded_us;
}

bool wt_doubts_note(wt_trace_doubts *doubts, const wt_mapping *mapping, bool understood,
                    wt_trace_share calls) {
    const wt_operator *known = mapping->known;
    const wt_call *call = &mapping->call;
    add_share(&doubts->all, calls);
    doubts->has_wide_products |=
        (known->map == wt_map_product || known->map == wt_map_conv) && call->args[1].bytes >= 8;
    if (understood) {
        doubts->guessed_lists |= known->map == wt_map_lists && call->args[0].tensors == 0;
        doubts->guessed_causality |=
            known->op == WT_ATTENTION && call->args[known->option].values.count == 0;
        return true;
    }
    size_t number = wt_keys_add(&doubts->names, call->name, strlen(call->name));
    if (number == WT_NO_KEY || !WT_RESERVE(doubts->shares, doubts->capacity, number + 1)) {
        return false;
    }
    add_share(&doubts->shares[number], calls);
    add_share(&doubts->unknown, calls);
    return true;
}

WT_PRINTF(2, 3) static bool warn(wt_keys *warnings, const char *format, ...) {
    wt_text text = {0};
    va_list args;
    va_start(args, format);
    wt_text_vprintf(&text, format, args);
    va_end(args);
    bool ok = !text.failed && wt_keys_add(warnings, text.data, text.length) != WT_NO_KEY;
    wt_text_free(&text);
    return ok;
}

/* A name's bytes were never checked, and may be in any encoding. */
static void append_name(wt_text *text, const char *name) {
    for (size_t at = 0; name[at] && at < LONGEST_NAME;) {
        size_t length = wt_utf8_printable(name + at);
        wt_text_append(text, length ? name + at : "?", length ? length : 1);
        at += length ? length : 1;
    }
}

static bool comes_before(const wt_trace_doubts *d, size_t a, size_t b) {
    double a_us = d->shares[a].recorded_us;
    double b_us = d->shares[b].recorded_us;
    return a_us != b_us ? a_us > b_us : a < b;
}

/* Those that took longest, first. */
static void name_unknown(const wt_trace_doubts *d, wt_text *text) {
    size_t last = 0;
    for (size_t named = 0; named < d->names.count && named < MOST_NAMED; named++) {
        size_t next = WT_NO_KEY;
        for (size_t i = 0; i < d->names.count; i++) {
            if ((named == 0 || comes_before(d, last, i)) &&
                (next == WT_NO_KEY || comes_before(d, i, next))) {
                next = i;
            }
        }
        wt_text_printf(text, "%s", named > 0 ? ", " : "");
        append_name(text, wt_keys_get(&d->names, next));
        wt_text_printf(text, " (%s)", wt_fixed(d->shares[next].count, 0).text);
        last = next;
    }
    if (d->names.count > MOST_NAMED) {
        wt_text_printf(text, " and %zu more", d->names.count - MOST_NAMED);
    }
}

static bool warn_unknown(const wt_trace_doubts *d, bool on_gpu, wt_keys *warnings) {
    wt_text names = {0};
    name_unknown(d, &names);
    bool timed = d->all.recorded_us > 0;
    double share =
        timed ? d->unknown.recorded_us / d->all.recorded_us : d->unknown.count / d->all.count;
    bool ok = !names.failed &&
              warn(warnings,
                   "%s of %s operators that do work %s not understood, and may be %s of the "
                   "time, going by %s: %s. Each counts as one pass over its tensors, which may be "
                   "too little",
                   wt_fixed(d->unknown.count, 0).text, wt_fixed(d->all.count, 0).text,
                   d->unknown.count == 1 ? "was" : "were", wt_percent(share).text,
                   !timed   ? "their number"
                   : on_gpu ? "their recorded kernels"
                            : "their time on the CPU",
                   wt_text_string(&names));
    wt_text_free(&names);
    return ok;
}

static bool warn_of_kernels(const wt_trace_doubts *d, const wt_picks *p, wt_keys *warnings) {
    double own_us = p->kernel_us - p->early_us;
    double stray_us = own_us - d->all.recorded_us;
    return (p->early_us <= NOTABLE_SHARE * p->kernel_us ||
            warn(warnings,
                 "%s of its kernels (%s of the %s recorded) are left over from work launched "
                 "before recording began, and are left out; call torch.cuda.synchronize() first",
                 wt_fixed(p->early_kernels, 0).text,
                 wt_quantity(1e-6 * p->early_us, WT_SECONDS).text,
                 wt_quantity(1e-6 * p->kernel_us, WT_SECONDS).text)) &&
           (stray_us <= NOTABLE_SHARE * p->kernel_us ||
            warn(warnings,
                 "%s of its recorded kernel time belongs to no operator, and is missing from the "
                 "prediction: CUDA graphs and kernels launched straight from Python record no "
                 "shapes",
                 wt_percent(stray_us / own_us).text));
}

bool wt_trace_warn(const wt_trace_doubts *doubts, const wt_trace_events *events,
                   const wt_picks *picks, wt_keys *warnings) {
    const wt_trace_doubts *d = doubts;
    bool on_gpu = events->launches > 0;
    int gpus = __builtin_popcountll(events->devices);
    return (d->names.count == 0 || warn_unknown(d, on_gpu, warnings)) &&
           (!on_gpu || warn_of_kernels(d, picks, warnings)) &&
           (gpus <= 1 ||
            warn(warnings, "it ran on %d GPUs, and is predicted as if one did all of it", gpus)) &&
           (on_gpu || !picks->has_compiled ||
            warn(warnings, "the loops that torch.compile makes for a CPU record no operators, and "
                           "are missing from the prediction; record the model uncompiled")) &&
           (!d->has_wide_products ||
            warn(warnings, "its matrix products in fp64 or complex numbers are predicted as fp32, "
                           "and will take longer")) &&
           (events->typed > 0 ||
            warn(warnings, "it does not give its tensors' types, which are taken "
                           "to be fp32; record it with a newer PyTorch")) &&
           (!d->guessed_causality ||
            warn(warnings, "it does not say whether attention is causal, which would halve that "
                           "work; record it with PyTorch 2.1 or later")) &&
           (!d->guessed_lists ||
            warn(warnings, "the profiler leaves out the shapes of long lists of tensors, so the "
                           "optimizer's are taken from the gradients; if it is sharded, that is "
                           "too much"));
}

void wt_doubts_free(wt_trace_doubts *doubts) {
    wt_keys_free(&doubts->names);
    free(doubts->shares);
    *doubts = (wt_trace_doubts){0};
}
