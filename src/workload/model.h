/* Dense transformers: what a config.json says of one, and the kernels of its forward pass. */
#ifndef WT_WORKLOAD_MODEL_H
#define WT_WORKLOAD_MODEL_H

#include "workload/kernel.h"

typedef enum { WT_DECODER, WT_ENCODER, WT_VISION } wt_model_kind;

/* How an architecture's implementation in Transformers differs from the plainest one. */
enum {
    WT_FUSED_QKV = 1 << 0,     /* one GEMM for queries, keys and values */
    WT_GATED_MLP = 1 << 1,     /* three matrices, not two */
    WT_FUSED_GATE = 1 << 2,    /* the first two of those in one GEMM */
    WT_RMS_NORM = 1 << 3,      /* not layer norm */
    WT_SANDWICH_NORM = 1 << 4, /* a norm after attention and the MLP, as well as before */
    WT_QK_NORM = 1 << 5,
    WT_ROTARY = 1 << 6, /* not learned positions */
    WT_BIASES = 1 << 7,
    WT_QKV_BIASES = 1 << 8,
    WT_FP32_SOFTMAX = 1 << 9,
    WT_SCALES_QUERIES = 1 << 10, /* not the scores */
    WT_MASKS_BY_WHERE = 1 << 11, /* not by adding */
    WT_TIED_EMBEDDINGS = 1 << 12,
    WT_SOFT_CAP = 1 << 13, /* tanh of the scores and the logits */
    WT_QUANTIZED = 1 << 14 /* says the config; the kernels are those of unquantized weights */
};

/* WT_GELU_BY_STEPS is the tanh formula written out in Python: eight kernels. */
typedef enum { WT_RELU, WT_SMOOTH, WT_GELU_BY_STEPS } wt_activation;

typedef struct {
    wt_model_kind kind;
    bool is_builtin;
    unsigned traits;
    wt_activation activation;
    double layers, hidden, heads, kv_heads, head_dim, intermediate;
    double embedding; /* its width, which some models project to `hidden` and back */
    double vocabulary;
    double labels;    /* of a classifier, which has no output layer over the vocabulary; else 0 */
    double positions; /* the context length; 0 if not stated */
    double window;    /* of sliding attention; 0 if there is none */
    double window_layers; /* how many layers have that */
    double patches, patch_elements;
} wt_model;

typedef struct {
    wt_precision precision;
    double batch;
    double tokens; /* ignored by a vision model, which has its patches */
    bool head;     /* with the output layer, at every position */
    bool fused_attention;
} wt_pass;

/* config.c. Reads a config.json, or the one in a folder. */
bool wt_model_read(const char *path, wt_model *model, wattle_error *error);
/* A built-in model. Case, marks and a leading "organisation/" are ignored. */
bool wt_model_builtin(const char *name, wt_model *model, wattle_error *error);

/* model.c. Tied embeddings count once; an encoder's or vision model's head does not count. */
double wt_model_parameters(const wt_model *model);
/* A lower bound: the weights, and the largest tensors that are alive together. */
double wt_model_memory_bytes(const wt_model *model, const wt_pass *pass);
/* The length of the sequence that the layers see. */
double wt_model_tokens(const wt_model *model, const wt_pass *pass);

/* prefill.c. Adds the kernels of one forward pass in eager PyTorch. */
void wt_model_prefill(const wt_model *model, const wt_pass *pass, wt_workload *workload);

#endif
