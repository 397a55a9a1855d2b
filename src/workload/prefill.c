/* One forward pass, kernel for kernel as Hugging Face Transformers runs it in eager PyTorch. */
#include "workload/model.h"

#include "workload/eager.h"

#include <math.h>

typedef struct {
    const wt_model *model;
    wt_workload *workload;
    wt_precision precision;
    double batch, tokens;
    double rows;  /* batch x tokens */
    double count; /* how often what is being added runs: once, or once in each layer */
} builder;

static bool has(const builder *b, unsigned trait) {
    return (b->model->traits & trait) != 0;
}

static void linear(const builder *b, double rows, double inputs, double outputs, double times) {
    wt_workload_add(b->workload, wt_gemm_kernel(b->precision, 1, rows, outputs, inputs),
                    times * b->count);
}

static void map(const builder *b, wt_op op, double elements, double inputs, double times) {
    wt_workload_add(b->workload, wt_stream_kernel(op, b->precision, 1, elements, inputs),
                    times * b->count);
}

static void norm(const builder *b, double rows, double width, double times) {
    if (has(b, WT_RMS_NORM)) {
        wt_eager_rms_norm(b->workload, b->precision, rows, width, times * b->count);
    } else {
        wt_workload_add(b->workload, wt_stream_kernel(WT_LAYER_NORM, b->precision, rows, width, 1),
                        times * b->count);
    }
}

static void activate(const builder *b, double elements) {
    map(b, b->model->activation == WT_RELU ? WT_ARITHMETIC : WT_ACTIVATION, elements, 1, 1);
    if (b->model->activation == WT_GELU_BY_STEPS) {
        map(b, WT_ARITHMETIC, elements, 1, 5);
        map(b, WT_ARITHMETIC, elements, 2, 2);
    }
}

/* tanh(x / cap) * cap */
static void soft_cap(const builder *b, double elements) {
    map(b, WT_ARITHMETIC, elements, 1, 2 * has(b, WT_SOFT_CAP));
    map(b, WT_ACTIVATION, elements, 1, has(b, WT_SOFT_CAP));
}

static void softmax(const builder *b, double rows) {
    wt_precision worked_in = b->precision;
    if (has(b, WT_FP32_SOFTMAX) && wt_precision_bytes(b->precision) < 4) {
        worked_in = WT_FP32;
        double scores = rows * b->tokens;
        wt_workload_add(b->workload, wt_cast_kernel(b->precision, WT_FP32, scores), b->count);
        wt_workload_add(b->workload, wt_cast_kernel(WT_FP32, b->precision, scores), b->count);
    }
    wt_workload_add(b->workload, wt_stream_kernel(WT_SOFTMAX, worked_in, rows, b->tokens, 1),
                    b->count);
}

/* Every score is computed and stored, whatever the mask or window. */
static void naive_attention(const builder *b) {
    const wt_model *m = b->model;
    double heads = b->batch * m->heads;
    double scores = heads * b->tokens * b->tokens;
    wt_eager_head_copies(b->workload, b->precision, heads * b->tokens * m->head_dim, b->count);
    wt_workload_add(b->workload,
                    wt_gemm_kernel(b->precision, heads, b->tokens, b->tokens, m->head_dim),
                    b->count);
    if (has(b, WT_MASKS_BY_WHERE)) {
        map(b, WT_BROADCAST, scores, 1, 1);
        map(b, WT_SELECT, scores, 1, 1);
    } else {
        map(b, WT_ARITHMETIC, scores, 1, !has(b, WT_SCALES_QUERIES));
        map(b, WT_BROADCAST, scores, 1, m->kind != WT_VISION);
    }
    soft_cap(b, scores);
    softmax(b, heads * b->tokens);
    wt_workload_add(b->workload,
                    wt_gemm_kernel(b->precision, heads, b->tokens, m->head_dim, b->tokens),
                    b->count);
}

/* The mean over a causal sequence of the keys that a query sees, at most `window` of them. */
static double causal_keys(double tokens, double window) {
    double w = fmin(window, tokens);
    return (w * (w + 1) / 2 + (tokens - w) * w) / tokens;
}

static void fused_attention(const builder *b) {
    const wt_model *m = b->model;
    wt_kernel kernel = {WT_ATTENTION, b->precision, .gemm = {0}};
    double keys = m->kind == WT_DECODER ? causal_keys(b->tokens, b->tokens) : b->tokens;
    kernel.attention =
        (wt_attention){b->batch, b->tokens, m->heads, m->kv_heads, m->head_dim, keys};
    wt_workload_add(b->workload, kernel, m->layers - m->window_layers);
    kernel.attention.keys = causal_keys(b->tokens, m->window);
    wt_workload_add(b->workload, kernel, m->window_layers);
    /* Shared keys and values are first repeated for each head. */
    map(b, WT_COPY, b->rows * m->heads * m->head_dim, 1, m->kv_heads < m->heads ? 2 : 0);
}

static void attention(const builder *b, bool fused) {
    const wt_model *m = b->model;
    double queries = m->heads * m->head_dim;
    double keys = m->kv_heads * m->head_dim;
    if (has(b, WT_FUSED_QKV)) {
        linear(b, b->rows, m->hidden, queries + 2 * keys, 1);
    } else {
        linear(b, b->rows, m->hidden, queries, 1);
        linear(b, b->rows, m->hidden, keys, 2);
    }
    norm(b, b->rows * m->heads, m->head_dim, has(b, WT_QK_NORM));
    norm(b, b->rows * m->kv_heads, m->head_dim, has(b, WT_QK_NORM));
    if (has(b, WT_ROTARY)) {
        wt_eager_rotary(b->workload, b->precision, b->rows * queries, b->count);
        wt_eager_rotary(b->workload, b->precision, b->rows * keys, b->count);
    }
    map(b, WT_ARITHMETIC, b->rows * queries, 1, has(b, WT_SCALES_QUERIES));
    (fused ? fused_attention : naive_attention)(b);
    linear(b, b->rows, queries, m->hidden, 1);
}

static void mlp(const builder *b) {
    const wt_model *m = b->model;
    if (has(b, WT_FUSED_GATE)) {
        linear(b, b->rows, m->hidden, 2 * m->intermediate, 1);
    } else {
        linear(b, b->rows, m->hidden, m->intermediate, 1 + has(b, WT_GATED_MLP));
    }
    activate(b, b->rows * m->intermediate);
    map(b, WT_ARITHMETIC, b->rows * m->intermediate, 2, has(b, WT_GATED_MLP));
    linear(b, b->rows, m->intermediate, m->hidden, 1);
}

static void embed(const builder *b) {
    const wt_model *m = b->model;
    if (m->kind == WT_VISION) { /* patches do not overlap, so their convolution is a GEMM */
        linear(b, b->batch * m->patches, m->patch_elements, m->hidden, 1);
    }
    map(b, WT_COPY, b->rows * m->embedding, 1, 1);
    linear(b, b->rows, m->embedding, m->hidden, m->embedding != m->hidden);
    map(b, WT_BROADCAST, b->rows * m->hidden, 1, !has(b, WT_ROTARY));
}

static void finish(const builder *b, bool head) {
    const wt_model *m = b->model;
    norm(b, b->rows, m->hidden, 1);
    linear(b, b->rows, m->hidden, m->embedding, m->embedding != m->hidden);
    if (!head || m->labels > 0) {
        /* An encoder pools its first token, and a classifier's few outputs cost next to nothing. */
        linear(b, b->batch, m->hidden, m->hidden, m->kind == WT_ENCODER);
        map(b, WT_ACTIVATION, b->batch * m->hidden, 1, m->kind == WT_ENCODER);
        linear(b, b->batch, m->embedding, m->labels, head);
        return;
    }
    if (m->kind == WT_ENCODER) {
        linear(b, b->rows, m->hidden, m->hidden, 1);
        activate(b, b->rows * m->hidden);
        norm(b, b->rows, m->hidden, 1);
    }
    linear(b, b->rows, m->embedding, m->vocabulary, 1);
    soft_cap(b, b->rows * m->vocabulary);
}

void wt_model_prefill(const wt_model *model, const wt_pass *pass, wt_workload *workload) {
    double tokens = wt_model_tokens(model, pass);
    builder once = {model, workload, pass->precision, pass->batch, tokens, pass->batch * tokens, 1};
    builder each_layer = once;
    each_layer.count = model->layers;

    embed(&once);
    attention(&each_layer, pass->fused_attention);
    mlp(&each_layer);
    norm(&each_layer, once.rows, model->hidden, has(&once, WT_SANDWICH_NORM) ? 4 : 2);
    map(&each_layer, WT_ARITHMETIC, once.rows * model->hidden, 2, 2); /* the residual sums */
    finish(&once, pass->head);
}
