/* A task: a model, and what is asked of it, as the kernels that each of its GPUs runs. */
#ifndef WT_WORKLOAD_TASK_H
#define WT_WORKLOAD_TASK_H

#include "workload/model.h"
#include "workload/workload.h"

/* The most tokens that one of vLLM's steps takes of the waiting prompts, by default. */
#define WT_MOST_STEP_TOKENS 8192.0

typedef enum { WT_PYTORCH, WT_VLLM } wt_engine;
typedef enum { WT_PREFILL, WT_DECODE, WT_GENERATE, WT_TRAIN, WT_PHASE_COUNT } wt_phase;
typedef enum { WT_ADAMW, WT_SGD, WT_NO_OPTIMIZER } wt_optimizer;

extern const char *const wt_phase_names[WT_PHASE_COUNT];

typedef struct {
    wt_engine engine;
    wt_phase phase;
    wt_precision precision, kv_precision;
    double batch;
    double tokens;     /* in each prompt, or in the cache; a model of images ignores it */
    double new_tokens; /* to generate */
    double tp;         /* GPUs */
    double ep;         /* ways in which they share out whole experts; it divides `tp` */
    bool head;         /* with the output layer */
    bool fused_attention;
    wt_optimizer optimizer;
    bool recompute; /* each layer's activations, in the backward pass */
} wt_pass;

/* Its parts run one after the other, each at the clock that its own power allows. Generating has
 * two: the prompts, and the steps that follow. Start from {0}. */
typedef struct {
    wt_workload parts[2];
    size_t count;
} wt_task;

/* task.c. False when out of memory; the caller frees the task either way. */
bool wt_task_build(const wt_model *model, const wt_pass *pass, wt_task *task);
void wt_task_free(wt_task *task);
/* The length of the sequence that a transformer's layers see. */
double wt_model_tokens(const wt_model *model, const wt_pass *pass);
/* Of the weights outside the routed experts, which alone a mixture keeps in 4 bits. */
wt_precision wt_dense_precision(const wt_model *model, const wt_pass *pass);

/* memory.c. Bytes on each GPU; a lower bound, with nothing for the framework's own needs. */
typedef struct {
    double weights; /* in training, with their gradients and the optimizer's state */
    double cache, activations, all;
} wt_memory;

wt_memory wt_task_memory(const wt_model *model, const wt_pass *pass);

#endif
