#include "workload/step.h"

#include "workload/resnet.h"

#include <math.h>

const char *const wt_phase_names[WT_PHASE_COUNT] = {"prefill", "decode", "generate", "train"};

double wt_model_tokens(const wt_model *model, const wt_pass *pass) {
    return wt_model_takes_images(model) ? model->patches + 1 : pass->tokens;
}

wt_precision wt_dense_precision(const wt_model *model, const wt_pass *pass) {
    return model->traits & WT_ROUTED && pass->precision >= WT_FP4 ? WT_BF16 : pass->precision;
}

static void layers(const wt_step *step) {
    if (step->model->kind == WT_RESNET) {
        wt_resnet_forward(step->model, step->pass, step->workload);
    } else {
        wt_transformers_layers(step);
    }
}

static void ends(const wt_step *step) {
    if (step->model->kind != WT_RESNET) {
        wt_transformers_ends(step);
    }
}

static void prefill(const wt_step *step) {
    if (step->pass->engine == WT_VLLM) {
        wt_vllm_prefill(step);
    } else {
        layers(step);
        ends(step);
    }
}

static void train(const wt_step *step) {
    wt_workload forward = {.kind = WT_TRAINING};
    const wt_step going_forward = {step->model, step->pass, &forward, 1};
    layers(&going_forward);
    wt_workload_merge(step->workload, &forward, step->pass->recompute);
    ends(&going_forward);
    wt_workload_merge(step->workload, &forward, 1);
    wt_backward(&forward, step->workload);
    wt_loss_and_update(step);
    wt_workload_free(&forward);
}

/* The cache grows as the steps go by, and their cost nearly in proportion: the two points of
 * Gauss's rule stand for them all. */
static void generate(wt_step step, double steps) {
    step.times = steps / 2;
    for (int side = -1; side <= 1; side += 2) {
        double cached = step.pass->tokens + (steps + 1) / 2 + side * sqrt((steps * steps - 1) / 12);
        (step.pass->engine == WT_VLLM ? wt_vllm_decode : wt_transformers_decode)(&step,
                                                                                 round(cached));
    }
}

bool wt_task_build(const wt_model *model, const wt_pass *pass, wt_task *task) {
    wt_work_kind kind = pass->engine == WT_VLLM   ? WT_SERVING
                        : pass->phase == WT_TRAIN ? WT_TRAINING
                                                  : WT_INFERENCE;
    *task = (wt_task){.parts = {{.kind = kind}, {.kind = kind}}, .count = 1};
    const wt_step step = {model, pass, &task->parts[0], 1};
    if (pass->phase == WT_TRAIN) {
        train(&step);
    } else if (pass->phase != WT_DECODE) {
        prefill(&step);
    } else if (pass->engine == WT_VLLM) {
        wt_vllm_serve(&step);
    } else {
        wt_transformers_decode(&step, pass->tokens);
    }
    if (pass->phase == WT_GENERATE && pass->new_tokens > 1) { /* prefill gave the first */
        generate((wt_step){model, pass, &task->parts[task->count++], 1}, pass->new_tokens - 1);
    }
    for (size_t i = 0; i < task->count; i++) {
        bool *features = task->parts[i].features;
        features[WT_DECODING] = pass->phase == WT_DECODE || i > 0;
        features[WT_MIXTURE] = model->mixture.layers > 0;
        features[WT_SEVERAL_GPUS] = pass->tp > 1;
        features[WT_SEVERAL_NODES] = pass->tp > 8;
    }
    return !task->parts[0].failed && !task->parts[1].failed;
}

void wt_task_free(wt_task *task) {
    wt_workload_free(&task->parts[0]);
    wt_workload_free(&task->parts[1]);
    task->count = 0;
}
