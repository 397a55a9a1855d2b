#include "workload/model.h"

#include <math.h>

static double norm_parameters(const wt_model *m) {
    return m->traits & WT_RMS_NORM ? m->hidden : 2 * m->hidden;
}

static double layer_parameters(const wt_model *m) {
    double queries = m->heads * m->head_dim;
    double projected = queries + 2 * m->kv_heads * m->head_dim;
    double mlp_inputs = m->traits & WT_GATED_MLP ? 2 : 1;
    double count = m->hidden * (projected + queries + (mlp_inputs + 1) * m->intermediate);
    count += (m->traits & WT_SANDWICH_NORM ? 4 : 2) * norm_parameters(m);
    count += m->traits & WT_QK_NORM ? 2 * m->head_dim : 0;
    count += m->traits & (WT_BIASES | WT_QKV_BIASES) ? projected : 0;
    count += m->traits & WT_BIASES ? 2 * m->hidden + mlp_inputs * m->intermediate : 0;
    return count;
}

static double embedding_parameters(const wt_model *m) {
    if (m->kind == WT_VISION) {
        /* The patch projection and its bias, the class token, and the positions. */
        return (m->patch_elements + 2 + m->patches + 1) * m->hidden;
    }
    bool own_head = m->kind == WT_DECODER && !(m->traits & WT_TIED_EMBEDDINGS);
    double count = (own_head ? 2 : 1) * m->vocabulary * m->embedding;
    count += m->embedding != m->hidden ? 2 * m->embedding * m->hidden : 0;
    count += m->traits & WT_ROTARY ? 0 : m->positions * m->hidden;
    /* Two token types, and the pooler. */
    return count + (m->kind == WT_ENCODER ? (2 + m->hidden + 1) * m->hidden : 0);
}

double wt_model_parameters(const wt_model *model) {
    return embedding_parameters(model) + model->layers * layer_parameters(model) +
           norm_parameters(model);
}

double wt_model_tokens(const wt_model *model, const wt_pass *pass) {
    return model->kind == WT_VISION ? model->patches + 1 : pass->tokens;
}

double wt_model_memory_bytes(const wt_model *model, const wt_pass *pass) {
    double bytes = wt_precision_bytes(pass->precision);
    double tokens = wt_model_tokens(model, pass);
    double score_bytes = model->traits & WT_FP32_SOFTMAX ? 4 : bytes;
    double scores = pass->fused_attention ? 0 : 2 * model->heads * tokens * score_bytes;
    double logits = pass->head && model->labels == 0 ? model->vocabulary * bytes : 0;
    double each_token = fmax(fmax(scores, logits), 2 * model->intermediate * bytes);
    return wt_model_parameters(model) * bytes + pass->batch * tokens * each_token;
}
