/* A kernel list comes from a trace of PyTorch modules, which misses copies, casts, reductions and
 * batch norms, and cannot tell a broadcast operand from a whole one. Where the shapes of
 * neighbouring kernels show a known idiom, it is replaced by everything that really runs.
 *
 * Each matcher looks at the `left` kernels from `at`, and returns how many it stands for, or 0. */
#include "workload/list.h"

#include "base/array.h"
#include "workload/eager.h"

#include <math.h>

static double elements(const wt_listed *listed) {
    return listed->kernel.stream.rows * listed->kernel.stream.width;
}

static bool is_arithmetic(const wt_listed *listed, double inputs, double size) {
    const wt_stream *stream = &listed->kernel.stream;
    return listed->kernel.op == WT_ARITHMETIC && elements(listed) == size &&
           stream->read_bytes == inputs * stream->write_bytes;
}

static void add_on_scores(const wt_listed *listed, wt_workload *workload) {
    wt_precision precision = listed->kernel.precision;
    double size = elements(listed);
    if (!is_arithmetic(listed, 2, size)) {
        wt_workload_add(workload, listed->kernel, 1);
        return;
    }
    /* The second tensor is a mask shared by all heads. An operation that the tracer cannot name is
     * division by a one-element tensor, after which the mask is applied by torch.where. */
    wt_workload_add(workload, wt_stream_kernel(WT_BROADCAST, precision, 1, size, 1), 1);
    wt_workload_add(workload, wt_stream_kernel(WT_SELECT, precision, 1, size, 1),
                    listed->unspecified);
}

/* A batched GEMM, passes over its result that include a softmax, and another GEMM. */
static size_t match_attention(const wt_listed *at, size_t left, wt_workload *workload) {
    const wt_gemm *first = &at->kernel.gemm;
    if (at->kernel.op != WT_GEMM || first->batch == 1) {
        return 0;
    }
    size_t last = 1;
    bool has_softmax = false;
    for (; last < left && !wt_op_multiplies(at[last].kernel.op) &&
           elements(&at[last]) == first->batch * first->m * first->n;
         last++) {
        has_softmax |= at[last].kernel.op == WT_SOFTMAX;
    }
    if (!has_softmax || last == left || at[last].kernel.op != WT_GEMM) {
        return 0;
    }
    wt_workload_add(workload, at->kernel, 1);
    for (size_t i = 1; i < last; i++) {
        add_on_scores(&at[i], workload);
    }
    wt_workload_add(workload, at[last].kernel, 1);
    wt_eager_head_copies(workload, at->kernel.precision,
                         first->batch * (first->m + first->n) / 2 * first->k, 1);
    return last + 1;
}

/* A pass over a tensor, two over one number for each of its rows, and two more over the tensor. */
static size_t match_rms_norm(const wt_listed *at, size_t left, wt_workload *workload) {
    if (left < 5 || at[0].kernel.op != WT_ARITHMETIC || at[1].kernel.op != WT_ARITHMETIC) {
        return 0;
    }
    double size = elements(&at[0]);
    double rows = elements(&at[1]);
    if (rows >= size || fmod(size, rows) != 0 || !is_arithmetic(&at[0], 1, size) ||
        !is_arithmetic(&at[2], 1, rows) || !is_arithmetic(&at[3], 2, size) ||
        !(is_arithmetic(&at[4], 1, size) || is_arithmetic(&at[4], 2, size))) {
        return 0;
    }
    wt_eager_rms_norm(workload, at[4].kernel.precision, rows, size / rows, 1);
    return 5;
}

/* Two products and their sum, for the queries and then the keys, just before attention. */
static size_t match_rotary(const wt_listed *at, size_t left, wt_workload *workload) {
    if (left < 7 || at[6].kernel.op != WT_GEMM || at[6].kernel.gemm.batch == 1) {
        return 0;
    }
    for (size_t i = 0; i < 6; i++) {
        if (!is_arithmetic(&at[i], 2, elements(&at[i - i % 3]))) {
            return 0;
        }
    }
    wt_eager_rotary(workload, at[0].kernel.precision, elements(&at[0]), 1);
    wt_eager_rotary(workload, at[3].kernel.precision, elements(&at[3]), 1);
    return 6;
}

static void add_depthwise(const wt_listed *conv, wt_workload *workload) {
    const wt_gemm *g = &conv->kernel.gemm;
    double outputs = g->batch * g->m * g->n;
    wt_kernel kernel =
        wt_stream_kernel(WT_DEPTHWISE, conv->kernel.precision, outputs, conv->filter_area,
                         g->left_elements / outputs / conv->filter_area);
    kernel.stream.write_bytes /= conv->filter_area;
    wt_workload_add(workload, kernel, 1);
}

/* A convolution that feeds an activation, a sum or another convolution has a batch norm after it.
 */
static size_t match_conv(const wt_listed *at, size_t left, wt_workload *workload) {
    if (at->kernel.op != WT_CONV) {
        return 0;
    }
    if (at->groups > 1) {
        add_depthwise(at, workload);
    } else {
        wt_eager_conv(workload, at->kernel, 1);
    }
    wt_precision precision = at->kernel.precision;
    double outputs = at->kernel.gemm.batch * at->kernel.gemm.m * at->kernel.gemm.n;
    wt_op next = left > 1 ? at[1].kernel.op : WT_OP_COUNT;
    wt_workload_add(workload, wt_stream_kernel(WT_BATCH_NORM, precision, 1, outputs, 1),
                    next == WT_ARITHMETIC || next == WT_ACTIVATION || next == WT_CONV);
    /* The residual sum is made in place, and so is seldom listed. */
    wt_workload_add(workload, wt_stream_kernel(WT_ARITHMETIC, precision, 1, outputs, 2),
                    at->ends_bottleneck && !(left > 1 && is_arithmetic(&at[1], 2, outputs)));
    return 1;
}

/* A wide filter that keeps its channels, between two 1 x 1 convolutions. If it has more channels
 * than come in and go out, the block is an inverted bottleneck, whose filter is depthwise though
 * lists give it as dense. If fewer go through it than out, it is a residual bottleneck. */
static void mark_block(const wt_listed *first, wt_listed *middle, wt_listed *last) {
    double channels = middle->channels_in;
    if (first->filter_area != 1 || last->filter_area != 1 || middle->filter_area == 1 ||
        first->kernel.gemm.n != channels || middle->kernel.gemm.n != channels ||
        last->channels_in != channels) {
        return;
    }
    last->ends_bottleneck = last->kernel.gemm.n > channels;
    if (middle->groups == 0 && first->channels_in < channels && last->kernel.gemm.n < channels) {
        middle->groups = channels;
    }
}

static void mark_blocks(wt_listed *listed, size_t count) {
    wt_listed *first = NULL;
    wt_listed *middle = NULL;
    for (size_t i = 0; i < count; i++) {
        if (listed[i].kernel.op == WT_CONV) {
            if (first) {
                mark_block(first, middle, &listed[i]);
            }
            first = middle;
            middle = &listed[i];
        }
    }
}

static size_t match_anything(const wt_listed *at, size_t left, wt_workload *workload) {
    (void)left;
    wt_workload_add(workload, at->kernel, 1);
    return 1;
}

void wt_list_complete(wt_listed *listed, size_t count, wt_workload *workload) {
    static size_t (*const matchers[])(const wt_listed *, size_t, wt_workload *) = {
        match_attention, match_rms_norm, match_rotary, match_conv, match_anything};
    mark_blocks(listed, count);
    for (size_t done = 0; done < count;) {
        size_t taken = 0;
        for (size_t i = 0; i < WT_COUNT(matchers) && !taken; i++) {
            taken = matchers[i](listed + done, count - done, workload);
        }
        done += taken;
    }
}
