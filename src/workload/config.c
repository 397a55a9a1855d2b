/* A Hugging Face config.json -> wt_model. */
#include "workload/config.h"

#include "base/array.h"
#include "base/nearest.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

bool wt_config_size(const wt_config *config, const char *names, double fallback, double *value) {
    const wt_config *c = config;
    *value = NAN;
    char key[48] = "";
    for (const char *name = names; *name && isnan(*value); name += strspn(name, " ")) {
        snprintf(key, sizeof key, "%.*s", (int)strcspn(name, " "), name);
        name += strlen(key);
        if (!wt_document_whole(c->document, c->keys, key, fallback != 0, WT_MAX_CONFIG_SIZE, value,
                               c->error)) {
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

bool wt_config_refuse(const wt_config *config, const char *key) {
    wt_error_set(config->error, WATTLE_BAD_INPUT, "the %s \"%.100s\" is not supported", key,
                 json_string_value(json_object_get(config->keys, key)));
    return wt_document_at(config->document, key, config->error);
}

static bool check_divides(const wt_config *c, const char *part_name, double part,
                          const char *whole_name, double whole) {
    if (fmod(whole, part) == 0) {
        return true;
    }
    wt_error_set(c->error, WATTLE_BAD_INPUT, "%s (%.0f) does not divide %s (%.0f)", part_name, part,
                 whole_name, whole);
    return wt_document_at(c->document, part_name, c->error);
}

static bool read_layers(const wt_config *c, wt_model *m) {
    double expansion = 4;
    if (!wt_config_size(c, "num_hidden_layers n_layer n_layers num_layers", NAN, &m->layers) ||
        !wt_config_size(c, "hidden_size n_embd d_model", NAN, &m->hidden) ||
        !wt_config_size(c, "num_attention_heads n_head n_heads num_heads", NAN, &m->heads) ||
        !wt_config_size(c, "num_key_value_heads", m->heads, &m->kv_heads) ||
        !wt_config_size(c, "head_dim d_kv v_head_dim", 0, &m->head_dim) ||
        !wt_config_size(c, "word_embed_proj_dim", m->hidden, &m->embedding) ||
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
    return wt_config_size(c, "intermediate_size ffn_dim n_inner d_ff",
                          has_default ? floor(expansion * m->hidden) : NAN, &m->intermediate);
}

static bool read_image(const wt_config *c, wt_model *m) {
    double image = 0;
    double patch = 0;
    double channels = 0;
    if (!wt_config_size(c, "image_size", NAN, &image) ||
        !wt_config_size(c, "patch_size", NAN, &patch) ||
        !wt_config_size(c, "num_channels", 3, &channels) ||
        !check_divides(c, "patch_size", patch, "image_size", image)) {
        return false;
    }
    m->patches = (image / patch) * (image / patch);
    m->patch_elements = channels * patch * patch;
    return true;
}

static bool read_window(const wt_config *c, const wt_architecture *a, wt_model *m) {
    /* Qwen's configs state a window, but use it only when asked, and then in the upper layers. */
    bool used = !json_object_get(c->keys, "max_window_layers");
    double full_layers = 0;
    double every = 0;
    json_t *layer_types = NULL;
    if (!wt_document_flag(c->document, c->keys, "use_sliding_window", &used, c->error) ||
        !wt_document_whole(c->document, c->keys, "max_window_layers", 0, WT_MAX_CONFIG_SIZE,
                           &full_layers, c->error) ||
        !wt_document_child(c->document, c->keys, "layer_types", JSON_ARRAY, &layer_types,
                           c->error) ||
        !wt_config_size(c, "sliding_window_pattern", a->full_attention_every, &every) ||
        (used && !wt_config_size(c, "sliding_window", 0, &m->window))) {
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

static bool read_activation(const wt_config *c, wt_model *m) {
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

static bool read_labels(const wt_config *c, wt_model *m) {
    const char *task =
        json_string_value(json_array_get(json_object_get(c->keys, "architectures"), 0));
    if (!wt_model_takes_images(m) &&
        !(task && (strstr(task, "Classification") || strstr(task, "QuestionAnswering")))) {
        return true;
    }
    size_t named = json_object_size(json_object_get(c->keys, "id2label"));
    return wt_config_size(c, "num_labels", named ? (double)named : 2, &m->labels);
}

/* T5 names its activation, and says whether the MLP is gated, in one key. */
static bool read_decoder(const wt_config *c, wt_model *m) {
    const char *mlp = "relu";
    if (!wt_config_size(c, "num_decoder_layers", m->layers, &m->decoder_layers) ||
        !wt_document_text(c->document, c->keys, "feed_forward_proj", &mlp, c->error)) {
        return false;
    }
    bool gated = strcmp(mlp, "gated-gelu") == 0;
    m->traits |= gated ? WT_GATED_MLP : 0;
    m->activation = gated ? WT_GELU_BY_STEPS : WT_RELU;
    return gated || strcmp(mlp, "relu") == 0 || wt_config_refuse(c, "feed_forward_proj");
}

static bool read_language(const wt_config *c, const wt_architecture *a, wt_model *m) {
    return wt_config_size(c, "vocab_size", NAN, &m->vocabulary) &&
           wt_config_size(c, "max_position_embeddings n_positions max_seq_len", 0, &m->positions) &&
           (a->kind != WT_DECODER || read_window(c, a, m)) &&
           (a->kind != WT_ENCODER_DECODER || read_decoder(c, m)) &&
           (!(a->traits & WT_ROUTED) || wt_read_mixture(c, m)) &&
           (!(a->traits & WT_LATENT) || wt_read_latent(c, m));
}

bool wt_read_config(const wt_config *c, wt_model *m) {
    const wt_architecture *a = wt_find_architecture(c);
    if (!a) {
        return false;
    }
    *m = (wt_model){.kind = a->kind, .traits = a->traits};
    if (a->kind == WT_RESNET) {
        return wt_read_stages(c, m) && read_labels(c, m);
    }
    bool tied = a->traits & WT_TIED_EMBEDDINGS;
    if (!read_layers(c, m) || !read_labels(c, m) || !read_activation(c, m) ||
        !wt_document_flag(c->document, c->keys, "tie_word_embeddings", &tied, c->error)) {
        return false;
    }
    m->traits = (m->traits & ~(unsigned)WT_TIED_EMBEDDINGS) | (tied ? WT_TIED_EMBEDDINGS : 0);
    wt_read_quantization(c, m);
    return a->kind == WT_VISION ? read_image(c, m) : read_language(c, a, m);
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
              wt_read_config(&(wt_config){&document, document.root, error}, model);
    wt_document_free(&document);
    return ok;
}
