/* A row that names a model. */
#include "predict/row.h"

#include "base/array.h"

#include <string.h>

static bool refuse(wt_row *r, wt_input input, const char *remedy) {
    wt_error_set_remedy(r->error, "%s", remedy);
    return wt_row_at(r, input);
}

static bool read_phase(wt_row *r, wt_question *q) {
    size_t phase = 0;
    if (!wt_row_choice(r, WT_IN_PHASE, wt_phase_names, WT_PHASE_COUNT, &phase)) {
        return false;
    }
    const wt_pass *p = &q->pass;
    q->pass.phase = (wt_phase)phase;
    if ((p->phase == WT_DECODE || p->phase == WT_GENERATE) && !wt_model_generates(q->model)) {
        wt_error_set(r->error, WATTLE_BAD_INPUT,
                     "%s does not generate tokens, so it has no phase %s", q->subject,
                     wt_phase_names[phase]);
        return refuse(r, WT_IN_PHASE, "use prefill, which is one forward pass, or train");
    }
    if (p->engine == WT_VLLM &&
        (p->phase == WT_TRAIN || (q->model->kind != WT_DECODER && q->model->kind != WT_ENCODER))) {
        wt_error_set(r->error, WATTLE_BAD_INPUT, "vllm does not %s %s",
                     p->phase == WT_TRAIN ? "train" : "serve", q->subject);
        r->impossible = true;
        return refuse(r, WT_IN_ENGINE, "use --engine pytorch");
    }
    if (wt_is_quantized(p->precision) &&
        (q->model->kind == WT_RESNET || (p->phase == WT_TRAIN && p->precision != WT_FP8))) {
        wt_error_set(r->error, WATTLE_BAD_INPUT, "wattle has no model of %s in %s",
                     p->phase == WT_TRAIN ? "training" : "convolutions",
                     wt_precision_name(p->precision));
        r->impossible = true;
        return refuse(r, WT_IN_PRECISION, "use bf16, fp16, tf32 or fp32");
    }
    return true;
}

static bool read_shape(wt_row *r, wt_question *q) {
    wt_pass *p = &q->pass;
    if (!wt_model_takes_images(q->model)) {
        if (!wt_row_text(r, WT_IN_TOKENS)) {
            wt_error_set(r->error, WATTLE_BAD_INPUT, "%s needs a number of tokens", q->subject);
            return refuse(
                r, WT_IN_TOKENS,
                p->phase == WT_DECODE
                    ? "give --tokens or a tokens column: how many each sequence has cached"
                    : "give --tokens or a tokens column: the length of each prompt");
        }
        if (!wt_row_whole(r, WT_IN_TOKENS, 1, &p->tokens)) {
            return false;
        }
    }
    if (p->phase == WT_GENERATE && !wt_row_text(r, WT_IN_NEW_TOKENS)) {
        wt_error_set(r->error, WATTLE_BAD_INPUT, "generate needs a number of new tokens");
        return refuse(r, WT_IN_NEW_TOKENS,
                      "give --new-tokens or a new_tokens column: the length of each answer");
    }
    /* A mean over a server's steps need not be whole. */
    bool is_mean = p->phase == WT_DECODE && p->engine == WT_VLLM;
    if ((p->phase == WT_GENERATE && !wt_row_whole(r, WT_IN_NEW_TOKENS, 1, &p->new_tokens)) ||
        !wt_row_number(r, WT_IN_BATCH, &p->batch) ||
        (!(is_mean && p->batch >= 1 && p->batch <= WT_MAX_DIMENSION) &&
         !wt_row_whole(r, WT_IN_BATCH, 1, &p->batch))) {
        return false;
    }
    double rows = ceil(p->batch) * (p->phase == WT_DECODE ? 1 : wt_model_tokens(q->model, p));
    return wt_check_whole("batch x tokens", rows, 1, WT_MAX_DIMENSION, r->error) ||
           wt_table_at(r->questions->table, r->row, r->error);
}

static bool can_split(const wt_model *model, double tp) {
    return tp == 1 || (model->kind != WT_RESNET && fmod(model->heads, tp) == 0);
}

static bool read_split(wt_row *r, wt_question *q) {
    wt_pass *p = &q->pass;
    if (!wt_row_whole(r, WT_IN_TP, 1, &p->tp)) {
        return false;
    }
    if (!can_split(q->model, p->tp)) {
        wt_error_set(r->error, WATTLE_BAD_INPUT, "%s cannot be split over a tp of %.0f", q->subject,
                     p->tp);
        wt_error_set_remedy(r->error, "tp must divide its number of attention heads, %.0f",
                            q->model->heads);
        return wt_row_impossible(r, WT_IN_TP);
    }
    double experts = q->model->mixture.count;
    p->ep = experts >= p->tp ? p->tp : 1;
    if (experts > 0 && !wt_row_whole(r, WT_IN_EP, 1, &p->ep)) {
        return false;
    }
    if (fmod(p->tp, p->ep) != 0 || p->ep > fmax(experts, 1)) {
        wt_error_set(
            r->error, WATTLE_BAD_INPUT,
            "ep is %.0f, which must divide tp (%.0f) and be at most the number of experts (%.0f)",
            p->ep, p->tp, experts);
        return wt_row_impossible(r, WT_IN_EP);
    }
    if (p->tp > 8) {
        wt_row_caution(
            r, NULL, "a tp of %.0f is taken to be within one node; links between nodes are slower",
            p->tp);
    }
    return true;
}

static bool read_options(wt_row *r, wt_question *q) {
    static const char *const attentions[] = {"fused", "naive"};
    static const char *const optimizers[] = {"adamw", "sgd", "none"};
    wt_pass *p = &q->pass;
    size_t attention = 0;
    size_t optimizer = 0;
    bool has_cache = wt_model_generates(q->model) &&
                     (p->engine == WT_VLLM || p->phase == WT_DECODE || p->phase == WT_GENERATE);
    bool ok = wt_row_flag(r, WT_IN_HEAD, &p->head) &&
              (q->model->kind == WT_RESNET ||
               wt_row_choice(r, WT_IN_ATTENTION, attentions, WT_COUNT(attentions), &attention)) &&
              (!has_cache || wt_row_precision(r, WT_IN_KV_PRECISION, &p->kv_precision)) &&
              (p->phase != WT_TRAIN ||
               (wt_row_choice(r, WT_IN_OPTIMIZER, optimizers, WT_COUNT(optimizers), &optimizer) &&
                wt_row_flag(r, WT_IN_RECOMPUTE, &p->recompute)));
    if (attention != 0 && p->engine == WT_VLLM) {
        wt_row_caution(r, NULL, "naive attention does not apply to vllm, and is ignored");
    }
    p->fused_attention = attention == 0 || p->engine == WT_VLLM;
    p->optimizer = (wt_optimizer)optimizer;
    return ok;
}

static wt_short_text gib(double bytes) {
    return wt_rounded(bytes / 0x1p30);
}

static void check_memory(wt_row *r, wt_question *q) {
    wt_memory need = wt_task_memory(q->model, &q->pass);
    double has = q->gpu->memory_gib * 0x1p30;
    q->memory_bytes = need.all;
    if (need.all <= has) {
        return;
    }
    wt_pass more = q->pass;
    do {
        more.tp = exp2(floor(log2(more.tp)) + 1);
    } while (can_split(q->model, more.tp) && wt_task_memory(q->model, &more).all > has);
    char remedy[64] = "no --tp would be enough";
    if (can_split(q->model, more.tp)) {
        snprintf(remedy, sizeof remedy, "it would with --tp %.0f", more.tp);
    }
    wt_row_caution(r, q->model,
                   "on %s, batch %s of %s would not fit: it needs at least %s GiB a GPU (weights "
                   "%s, %s %s), and the card has %s; %s",
                   q->gpu->name, wt_number_text(q->pass.batch, 15).text, q->subject,
                   gib(need.all).text, gib(need.weights).text,
                   need.cache > need.activations ? "KV cache" : "activations",
                   gib(fmax(need.cache, need.activations)).text,
                   wt_number_text(q->gpu->memory_gib, 4).text, remedy);
}

static void caution_model(wt_row *r, const wt_question *q) {
    const wt_model *model = q->model;
    double length = q->pass.tokens + (q->pass.phase == WT_GENERATE ? q->pass.new_tokens : 0);
    if (model->positions > 0 && length > model->positions) {
        wt_row_caution(r, model, "%.0f tokens is past the context length of %s, which is %.0f",
                       length, q->subject, model->positions);
    }
    if (model->is_builtin && strchr(q->subject, '/')) {
        wt_row_caution(r, model,
                       "there is no folder %s, so the built-in model of that name is used",
                       q->subject);
    }
    if (model->quantized_as && !wt_row_text(r, WT_IN_PRECISION)) {
        wt_row_caution(r, model,
                       "%s is quantized, but is predicted with bf16 weights; give --precision %s",
                       q->subject, model->quantized_as);
    }
}

bool wt_row_model(wt_row *row, wt_question *question) {
    wt_question *q = question;
    q->model = wt_catalog_model(row->questions->catalog, q->subject,
                                wt_row_source(row, WT_IN_MODEL), row->error);
    if (!q->model) {
        return wt_row_at(row, WT_IN_MODEL);
    }
    if (!read_phase(row, q) || !read_shape(row, q) || !read_split(row, q) ||
        !read_options(row, q) ||
        !wt_row_check_math(row, q->gpu, q->pass.precision, WT_IN_PRECISION)) {
        return false;
    }
    caution_model(row, q);
    check_memory(row, q);
    return true;
}
