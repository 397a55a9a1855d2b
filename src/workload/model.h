/* Models: what a config.json says of one, and its size. */
#ifndef WT_WORKLOAD_MODEL_H
#define WT_WORKLOAD_MODEL_H

#include "base/error.h"

#include <stddef.h>

typedef enum { WT_DECODER, WT_ENCODER, WT_ENCODER_DECODER, WT_VISION, WT_RESNET } wt_model_kind;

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
    WT_SOFT_CAP = 1 << 13,     /* tanh of the scores and the logits */
    WT_ROUTED = 1 << 14,       /* a mixture of experts */
    WT_LATENT = 1 << 15,       /* keys and values are cached as one short vector */
    WT_POSITION_BIAS = 1 << 16 /* added to the scores, in place of scaling them */
};

/* WT_GELU_BY_STEPS is the tanh formula written out in Python: eight kernels. */
typedef enum { WT_RELU, WT_SMOOTH, WT_GELU_BY_STEPS } wt_activation;

typedef struct {
    double layers; /* the others have a dense MLP */
    double count, top_k, intermediate;
    double shared_intermediate; /* of an MLP that every token passes through too; 0 for none */
} wt_mixture;

/* DeepSeek's latent attention. The model's `head_dim` is that of its queries and keys. */
typedef struct {
    double query_rank; /* 0 if queries are projected in one step */
    double rank, rotary_dim, value_dim;
} wt_latent;

enum { WT_MOST_STAGES = 8 };

typedef struct {
    size_t count;
    double blocks[WT_MOST_STAGES], channels[WT_MOST_STAGES];
    double stem_channels, image_side;
    bool bottleneck;
} wt_stages;

typedef struct {
    wt_model_kind kind;
    bool is_builtin;
    const char *quantized_as; /* the precision, if its config or name says that it is; else NULL */
    unsigned traits;
    wt_activation activation;
    double layers, hidden, heads, kv_heads, head_dim, intermediate;
    double decoder_layers; /* of an encoder-decoder, whose `layers` are its encoder's */
    double embedding;      /* its width, which some models project to `hidden` and back */
    double vocabulary;
    double labels;    /* of a classifier, which has no output layer over the vocabulary; else 0 */
    double positions; /* the context length; 0 if not stated */
    double window;    /* of sliding attention; 0 if there is none */
    double window_layers; /* how many layers have that */
    double patches, patch_elements;
    wt_mixture mixture;
    wt_latent latent;
    wt_stages stages; /* of a ResNet */
} wt_model;

/* config.c. Reads a config.json, or the one in a folder. */
bool wt_model_read(const char *path, wt_model *model, wattle_error *error);
/* builtin.c. Case, marks, "organisation/" and suffixes such as "-Instruct" are ignored. */
bool wt_model_builtin(const char *name, wt_model *model, wattle_error *error);

/* model.c */
bool wt_model_takes_images(const wt_model *model);
bool wt_model_generates(const wt_model *model);

/* Tied embeddings count once; an encoder's or a vision transformer's head does not count. */
typedef struct {
    double all;
    double embeddings; /* with the output layer */
    double experts;    /* routed ones */
} wt_parameters;

wt_parameters wt_model_parameters(const wt_model *model);

#endif
