/* Adding nodes up. Windows on one node may overlap, when steps run side by side or ranks in
 * separate containers cannot meet, and what they share counts once. */
#include "logs/job.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SHARES = 64 }; /* beyond which models of GPU are no longer told apart */

/* Times and counters can be compared only between files for which this is 0. */
static int machine_order(const wt_job_file *a, const wt_job_file *b) {
    if (a->node != b->node) {
        return WT_ORDER(a->node, b->node);
    }
    return a->boot != b->boot ? WT_ORDER(a->boot, b->boot) : WT_ORDER(a->sensors, b->sensors);
}

static int by_machine(const void *left, const void *right) {
    const wt_job_file *a = left;
    const wt_job_file *b = right;
    int order = machine_order(a, b);
    return order ? order : WT_ORDER(a->start_s, b->start_s);
}

static int by_node(const void *left, const void *right) {
    return by_machine(*(const wt_job_file *const *)left, *(const wt_job_file *const *)right);
}

void wt_job_steady_dates(wt_job_file *files, size_t count) {
    qsort(files, count, sizeof *files, by_machine);
    for (size_t i = 1; i < count; i++) {
        if (machine_order(&files[i - 1], &files[i]) == 0) {
            files[i].started = files[i - 1].started + (files[i].start_s - files[i - 1].start_s);
        }
    }
}

static int by_hardware(const void *left, const void *right) {
    const wt_job_span *a = left;
    const wt_job_span *b = right;
    return a->hardware != b->hardware ? WT_ORDER(a->hardware, b->hardware)
                                      : WT_ORDER(a->start_s, b->start_s);
}

/* What `span` adds after the end of `before`, which it overlaps. The counters say exactly, but for
 * whole laps; a steady power says how many of those there were. */
static double energy_after(const wt_job_span *before, const wt_job_span *span, bool *guessed) {
    double steady_j =
        span->energy_j * (span->end_s - before->end_s) / (span->end_s - span->start_s);
    double most_j = span->energy_j + 1e-3;
    double step_j = span->counter_j - before->counter_j;
    if (span->range_j > 0) {
        step_j += span->range_j * round((steady_j - step_j) / span->range_j);
        step_j += step_j < 0 ? span->range_j : step_j > most_j ? -span->range_j : 0;
    }
    bool exact = step_j >= 0 && step_j <= most_j;
    *guessed |= !exact;
    return exact ? step_j : steady_j;
}

static wt_share *share_for(wt_job_total *total, const wt_job_span *span) {
    wattle_reading *reading = total->reading;
    wt_domain domain = wt_domain_of(span->kind, "wattle");
    snprintf(domain.name, sizeof domain.name, "%s", wt_kind_name(span->kind));
    snprintf(domain.device, sizeof domain.device, "%s",
             reading->share_count < MOST_SHARES ? wt_keys_get(&total->all->names, span->device)
                                                : "");
    for (size_t i = 0; i < reading->share_count; i++) {
        wt_share *share = &reading->shares[i];
        if (share->domain.kind == span->kind && share->in_total == span->in_total &&
            share->method == span->method && strcmp(share->domain.device, domain.device) == 0) {
            return share;
        }
    }
    wt_share *share = wt_reading_add(reading, &domain, span->method, (wt_sum){0});
    if (share) {
        share->in_total = span->in_total;
    }
    return share;
}

static bool add_energy(wt_job_total *total, wt_job_node *node, const wt_job_span *span,
                       double energy_j) {
    wt_share *share = share_for(total, span);
    if (!share) {
        return false;
    }
    share->energy_j += energy_j;
    if (span->in_total) {
        node->energy_j = wt_add_known(node->energy_j, energy_j);
    }
    double *part = span->kind == WT_KIND_PACKAGE ? &node->cpu_j
                   : span->kind == WT_KIND_DRAM  ? &node->dram_j
                   : span->kind == WT_KIND_GPU   ? &node->gpu_j
                                                 : NULL;
    if (part) {
        *part = wt_add_known(*part, energy_j);
    }
    return true;
}

static bool add_spans(wt_job_total *total, wt_job_node *node, wt_job_span *spans, size_t count) {
    qsort(spans, count, sizeof *spans, by_hardware);
    const wt_job_span *last = NULL; /* of those counted, the one that ends last */
    for (const wt_job_span *span = spans; span < spans + count; span++) {
        bool overlaps = last && last->hardware == span->hardware && span->start_s < last->end_s;
        if (isnan(span->energy_j) || (overlaps && span->end_s <= last->end_s)) {
            continue;
        }
        double energy_j =
            overlaps ? energy_after(last, span, &total->guessed_overlap) : span->energy_j;
        if (!add_energy(total, node, span, energy_j)) {
            return false;
        }
        last = span;
    }
    return true;
}

/* The files of one node between two reboots, in order of time. */
static bool add_boot(wt_job_total *total, wt_job_node *node, const wt_job_file **files,
                     size_t count) {
    size_t span_count = 0;
    for (size_t i = 0; i < count; i++) {
        span_count += files[i]->span_count;
    }
    wt_job_span *spans = calloc(span_count + 1, sizeof *spans);
    double covered_s = 0;
    for (size_t i = 0, filled = 0; spans && i < count; i++) {
        const wt_job_file *file = files[i];
        for (size_t j = 0; j < file->span_count; j++) {
            spans[filled++] = total->all->spans[file->first_span + j];
        }
        node->time_s += fmax(file->end_s - fmax(file->start_s, covered_s), 0);
        covered_s = fmax(covered_s, file->end_s);
        node->ranks += file->rank_count;
        node->cpu_time_s += file->cpu_time_s;
        node->partial |= file->partial || !file->ended;
        node->ended &= file->ended;
        total->lost_ranks += file->lost_ranks;
        total->exit_status = total->exit_status ? total->exit_status : file->exit_status;
    }
    bool ok = spans && add_spans(total, node, spans, span_count);
    free(spans);
    return ok;
}

static wt_job_node *node_named(wt_job_total *total, size_t name) {
    if (total->node_count == 0 || total->nodes[total->node_count - 1].name != name) {
        if (!WT_RESERVE(total->nodes, total->node_capacity, total->node_count + 1)) {
            return NULL;
        }
        total->nodes[total->node_count++] = (wt_job_node){.name = name,
                                                          .energy_j = NAN,
                                                          .cpu_j = NAN,
                                                          .dram_j = NAN,
                                                          .gpu_j = NAN,
                                                          .ended = true};
    }
    return &total->nodes[total->node_count - 1];
}

bool wt_job_sum(wt_job_total *total) {
    const wt_job_file **files = total->files;
    qsort(files, total->file_count, sizeof(const wt_job_file *), by_node);
    total->reading = wt_reading_new(0);
    bool ok = total->reading != NULL;
    for (size_t first = 0, end = 0; ok && first < total->file_count; first = end) {
        while (end < total->file_count && machine_order(files[end], files[first]) == 0) {
            end++;
        }
        wt_job_node *node = node_named(total, files[first]->node);
        ok = node && add_boot(total, node, files + first, end - first);
    }
    for (size_t i = 0; ok && i < total->node_count; i++) {
        const wt_job_node *node = &total->nodes[i];
        total->reading->energy_j = wt_add_known(total->reading->energy_j, node->energy_j);
        total->reading->time_s = fmax(total->reading->time_s, node->time_s);
        total->cpu_time_s += node->cpu_time_s;
        total->ranks += node->ranks;
    }
    return ok;
}
