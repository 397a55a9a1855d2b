/* A Hugging Face config.json -> wt_model. Built-in models are small configs of our own. */
#include "workload/model.h"

#include "base/array.h"
#include "base/nearest.h"
#include "table/document.h"
#include "table/embedded.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#define LLAMA (WT_GATED_MLP | WT_RMS_NORM | WT_ROTARY | WT_FP32_SOFTMAX)
#define GEMMA (LLAMA | WT_TIED_EMBEDDINGS)
#define CLASSIC (WT_BIASES | WT_TIED_EMBEDDINGS)

typedef struct {
    const char *model_type;
    wt_model_kind kind;
    unsigned traits;
    double full_attention_every; /* nth layer, where the others have the window; 0 for none */
} architecture;

static const architecture architectures[] = {
    {"bert", WT_ENCODER, CLASSIC, 0},
    {"gemma", WT_DECODER, GEMMA, 0},
    {"gemma2", WT_DECODER, GEMMA | WT_SANDWICH_NORM | WT_SOFT_CAP, 2},
    {"gemma3_text", WT_DECODER, GEMMA | WT_SANDWICH_NORM | WT_QK_NORM, 6},
    {"gpt2", WT_DECODER, CLASSIC | WT_FUSED_QKV | WT_MASKS_BY_WHERE, 0},
    {"llama", WT_DECODER, LLAMA, 0},
    {"mistral", WT_DECODER, LLAMA, 0},
    {"mpt", WT_DECODER, CLASSIC | WT_FUSED_QKV | WT_FP32_SOFTMAX, 0},
    {"opt", WT_DECODER, CLASSIC | WT_SCALES_QUERIES | WT_FP32_SOFTMAX, 0},
    {"phi3", WT_DECODER, LLAMA | WT_FUSED_QKV | WT_FUSED_GATE, 0},
    {"qwen2", WT_DECODER, LLAMA | WT_QKV_BIASES, 0},
    {"qwen3", WT_DECODER, LLAMA | WT_QK_NORM, 0},
    {"roberta", WT_ENCODER, CLASSIC, 0},
    {"vit", WT_VISION, WT_BIASES, 0},
    {"xlm-roberta", WT_ENCODER, CLASSIC, 0},
};

/* Far above any real model, and low enough that no product of them loses its meaning. */
#define MAX_SIZE 16777216.0

typedef struct {
    const wt_document *document;
    const json_t *keys;
    wattle_error *error;
} config;

/* Architectures call one size by different names: `names` lists them, separated by spaces. A size
 * that is still NAN afterwards had no default, and is an error. */
static bool size(const config *c, const char *names, double fallback, double *value) {
    *value = NAN;
    char key[32] = "";
    for (const char *name = names; *name && isnan(*value); name += strspn(name, " ")) {
        snprintf(key, sizeof key, "%.*s", (int)strcspn(name, " "), name);
        name += strlen(key);
        if (!wt_document_whole(c->document, c->keys, key, 1, MAX_SIZE, value, c->error)) {
            return false;
        }
    }
    *value = isnan(*value) ? fallback : *value;
    if (isnan(*value)) {
        wt_error_set(c->error, WATTLE_BAD_INPUT, "%s: there is no \"%.*s\"", c->document->name,
                     (int)strcspn(names, " "), names);
        return wt_remedy(c->error, "add it, under one of these keys: %s", names);
    }
    return true;
}

static const architecture *find_architecture(const config *c) {
    const char *type = NULL;
    if (!wt_document_text(c->document, c->keys, "model_type", &type, c->error)) {
        return NULL;
    }
    wt_text known = {0};
    for (size_t i = 0; i < WT_COUNT(architectures); i++) {
        if (type && strcmp(type, architectures[i].model_type) == 0) {
            wt_text_free(&known);
            return &architectures[i];
        }
        wt_text_printf(&known, "%s%s", i ? ", " : "", architectures[i].model_type);
    }
    if (type) {
        wt_error_set(c->error, WATTLE_BAD_INPUT, "the architecture \"%.100s\" is not supported",
                     type);
    } else {
        wt_error_set(c->error, WATTLE_BAD_INPUT, "there is no \"model_type\"");
    }
    wt_error_set_remedy(c->error, "wattle knows these dense transformers: %s",
                        wt_text_string(&known));
    wt_text_free(&known);
    wt_document_at(c->document, "model_type", c->error);
    return NULL;
}

static bool check_divides(const config *c, const char *part_name, double part,
                          const char *whole_name, double whole) {
    if (fmod(whole, part) == 0) {
        return true;
    }
    wt_error_set(c->error, WATTLE_BAD_INPUT, "%s (%.0f) does not divide %s (%.0f)", part_name, part,
                 whole_name, whole);
    return wt_document_at(c->document, part_name, c->error);
}

static bool read_layers(const config *c, wt_model *m) {
    double expansion = 4;
    if (!size(c, "num_hidden_layers n_layer n_layers", NAN, &m->layers) ||
        !size(c, "hidden_size n_embd d_model", NAN, &m->hidden) ||
        !size(c, "num_attention_heads n_head n_heads", NAN, &m->heads) ||
        !size(c, "num_key_value_heads", m->heads, &m->kv_heads) ||
        !size(c, "head_dim", 0, &m->head_dim) ||
        !size(c, "word_embed_proj_dim", m->hidden, &m->embedding) ||
        !wt_document_number(c->document, c->keys, "expansion_ratio", 1, 64, &expansion, c->error) ||
        !check_divides(c, "num_key_value_heads", m->kv_heads, "num_attention_heads", m->heads)) {
        return false;
    }
    if (m->head_dim == 0) {
        m->head_dim = m->hidden / m->heads;
        if (!check_divides(c, "num_attention_heads", m->heads, "hidden_size", m->hidden)) {
            return false;
        }
    }
    /* Only GPT-2 and MPT, which fuse their projections but gate nothing, may leave this out. */
    bool has_default = (m->traits & (WT_FUSED_QKV | WT_GATED_MLP)) == WT_FUSED_QKV;
    return size(c, "intermediate_size ffn_dim n_inner",
                has_default ? floor(expansion * m->hidden) : NAN, &m->intermediate);
}

static bool read_image(const config *c, wt_model *m) {
    double image = 0;
    double patch = 0;
    double channels = 0;
    if (!size(c, "image_size", NAN, &image) || !size(c, "patch_size", NAN, &patch) ||
        !size(c, "num_channels", 3, &channels) ||
        !check_divides(c, "patch_size", patch, "image_size", image)) {
        return false;
    }
    m->patches = (image / patch) * (image / patch);
    m->patch_elements = channels * patch * patch;
    return true;
}

static bool read_window(const config *c, const architecture *a, wt_model *m) {
    /* Qwen's configs state a window, but use it only when asked, and then in the upper layers. */
    bool used = !json_object_get(c->keys, "max_window_layers");
    double full_layers = 0;
    double every = 0;
    json_t *layer_types = NULL;
    if (!wt_document_flag(c->document, c->keys, "use_sliding_window", &used, c->error) ||
        !wt_document_whole(c->document, c->keys, "max_window_layers", 0, MAX_SIZE, &full_layers,
                           c->error) ||
        !wt_document_child(c->document, c->keys, "layer_types", JSON_ARRAY, &layer_types,
                           c->error) ||
        !size(c, "sliding_window_pattern", a->full_attention_every, &every) ||
        (used && !size(c, "sliding_window", 0, &m->window))) {
        return false;
    }
    full_layers = every > 0 ? floor(m->layers / every) : full_layers;
    if (layer_types) {
        full_layers = m->layers;
        for (size_t i = 0; i < json_array_size(layer_types); i++) {
            const char *type = json_string_value(json_array_get(layer_types, i));
            full_layers -= type && strcmp(type, "sliding_attention") == 0;
        }
    }
    m->window_layers = m->window > 0 ? fmin(fmax(m->layers - full_layers, 0), m->layers) : 0;
    return true;
}

static bool read_activation(const config *c, wt_model *m) {
    static const char *const keys[] = {"hidden_act", "hidden_activation", "activation_function"};
    static const char *const names[] = {"relu", "gelu_new", "gelu_fast",        "gelu",
                                        "silu", "swish",    "gelu_pytorch_tanh"};
    static const wt_activation kinds[] = {WT_RELU,   WT_GELU_BY_STEPS, WT_GELU_BY_STEPS, WT_SMOOTH,
                                          WT_SMOOTH, WT_SMOOTH,        WT_SMOOTH};
    /* GPT-2's and OPT's defaults. */
    m->activation = m->traits & WT_MASKS_BY_WHERE   ? WT_GELU_BY_STEPS
                    : m->traits & WT_SCALES_QUERIES ? WT_RELU
                                                    : WT_SMOOTH;
    for (size_t i = 0; i < WT_COUNT(keys); i++) {
        const char *name = NULL;
        size_t index = 0;
        if (!wt_document_text(c->document, c->keys, keys[i], &name, c->error)) {
            return false;
        }
        if (name && !wt_choose("activation", name, names, WT_COUNT(names), &index, c->error)) {
            return wt_document_at(c->document, keys[i], c->error);
        }
        m->activation = name ? kinds[index] : m->activation;
    }
    return true;
}

static bool read_labels(const config *c, wt_model *m) {
    const char *task =
        json_string_value(json_array_get(json_object_get(c->keys, "architectures"), 0));
    if (m->kind != WT_VISION &&
        !(task && (strstr(task, "Classification") || strstr(task, "QuestionAnswering")))) {
        return true;
    }
    size_t named = json_object_size(json_object_get(c->keys, "id2label"));
    return size(c, "num_labels", named ? (double)named : 2, &m->labels);
}

/* Keys that make a known architecture into one that is not. */
static bool check_plain(const config *c) {
    static const struct {
        const char *parent, *key;
    } variants[] = {{NULL, "num_local_experts"},       {NULL, "num_experts"},
                    {NULL, "n_routed_experts"},        {"ffn_config", "ffn_hidden_size"},
                    {"ffn_config", "moe_num_experts"}, {"attn_config", "kv_n_heads"}};
    for (size_t i = 0; i < WT_COUNT(variants); i++) {
        const json_t *parent =
            variants[i].parent ? json_object_get(c->keys, variants[i].parent) : c->keys;
        if (json_number_value(json_object_get(parent, variants[i].key)) > 1) {
            wt_error_set(c->error, WATTLE_BAD_INPUT, "a model with %s is not supported",
                         variants[i].key);
            return wt_document_at(c->document, variants[i].key, c->error);
        }
    }
    const char *mlp =
        json_string_value(json_object_get(json_object_get(c->keys, "ffn_config"), "ffn_type"));
    if (mlp && strcmp(mlp, "mptmlp") != 0) {
        wt_error_set(c->error, WATTLE_BAD_INPUT, "the ffn_type \"%.100s\" is not supported", mlp);
        return wt_document_at(c->document, "ffn_type", c->error);
    }
    return true;
}

static bool read_config(const config *c, wt_model *m) {
    const architecture *a = find_architecture(c);
    if (!a) {
        return false;
    }
    *m = (wt_model){.kind = a->kind, .traits = a->traits};
    bool tied = a->traits & WT_TIED_EMBEDDINGS;
    if (!check_plain(c) || !read_layers(c, m) || !read_labels(c, m) || !read_activation(c, m) ||
        !wt_document_flag(c->document, c->keys, "tie_word_embeddings", &tied, c->error)) {
        return false;
    }
    m->traits = (m->traits & ~(unsigned)WT_TIED_EMBEDDINGS) | (tied ? WT_TIED_EMBEDDINGS : 0);
    m->traits |= json_is_object(json_object_get(c->keys, "quantization_config")) ? WT_QUANTIZED : 0;
    if (a->kind == WT_VISION) {
        return read_image(c, m);
    }
    return size(c, "vocab_size", NAN, &m->vocabulary) &&
           size(c, "max_position_embeddings n_positions max_seq_len", 0, &m->positions) &&
           (a->kind != WT_DECODER || read_window(c, a, m));
}

bool wt_model_read(const char *path, wt_model *model, wattle_error *error) {
    char inside[PATH_MAX + 16];
    struct stat info;
    if (stat(path, &info) == 0 && S_ISDIR(info.st_mode)) {
        snprintf(inside, sizeof inside, "%s/config.json", path);
        path = inside;
    }
    wt_document document;
    bool ok = wt_document_read(path, "a model's config", &document, error) &&
              read_config(&(config){&document, document.root, error}, model);
    wt_document_free(&document);
    return ok;
}

bool wt_model_builtin(const char *name, wt_model *model, wattle_error *error) {
    const char *slash = strrchr(name, '/');
    const wt_embedded *file =
        wt_embedded_choose("model", slash ? slash + 1 : name, wt_embedded_models, error);
    if (!file) {
        return false;
    }
    wt_document document;
    bool ok = wt_document_parse(file->name, file->text, &document, error) &&
              read_config(&(config){&document, document.root, error}, model);
    model->is_builtin = true;
    wt_document_free(&document);
    return ok;
}
