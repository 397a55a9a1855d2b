/* The built-in models, which are small configs of our own, under the names that people give them.
 */
#include "workload/config.h"

#include "base/array.h"
#include "base/nearest.h"
#include "table/embedded.h"

#include <string.h>

/* Takes `part` out of the name, where it follows a dash and ends a word. */
static bool remove_part(char *name, const char *part) {
    for (char *dash = strchr(name, '-'); dash; dash = strchr(dash + 1, '-')) {
        const char *rest = dash + 1 + strcspn(dash + 1, "-");
        char word[16];
        snprintf(word, sizeof word, "%.*s", (int)(rest - dash - 1), dash + 1);
        if (wt_same_name(word, part)) {
            memmove(dash, rest, strlen(rest) + 1);
            return true;
        }
    }
    return false;
}

typedef struct {
    char text[128];
    const char *quantized_as;
} base_name;

/* A model that was tuned for chat or quantized has its base's sizes:
 * "Meta-Llama-3.1-8B-Instruct-FP8" is llama-3.1-8b, and so is Ollama's "llama3.1:8b". */
static base_name base_of(const char *name) {
    static const struct {
        const char *part, *precision;
    } parts[] = {{"instruct", NULL}, {"chat", NULL},   {"it", NULL},      {"hf", NULL},
                 {"uncased", NULL},  {"v0.1", NULL},   {"dynamic", NULL}, {"awq", "int4"},
                 {"gptq", "int4"},   {"int4", "int4"}, {"int8", "int8"},  {"fp8", "fp8"},
                 {"nvfp4", "fp4"},   {"fp4", "fp4"}};
    const char *slash = strrchr(name, '/');
    name = slash ? slash + 1 : name;
    base_name base = {"", NULL};
    snprintf(base.text, sizeof base.text, "%s", name + (strncasecmp(name, "meta-", 5) ? 0 : 5));
    char *colon = strchr(base.text, ':');
    if (colon) {
        *colon = '-';
    }
    for (size_t i = 0; i < WT_COUNT(parts); i++) {
        if (remove_part(base.text, parts[i].part) && parts[i].precision) {
            base.quantized_as = parts[i].precision;
        }
    }
    return base;
}

/* Keeps the nearest name and the choices, which are the remedy of the error just set. */
static bool refuse_name(const char *name, wattle_error *error) {
    wattle_error nearest = error ? *error : (wattle_error){0};
    wt_error_set(error, WATTLE_BAD_INPUT, "unknown model \"%.200s\"", name);
    return wt_remedy(error, "%s\nfor any other, give its config.json, or the folder that has it",
                     nearest.remedy);
}

bool wt_model_builtin(const char *name, wt_model *model, wattle_error *error) {
    base_name base = base_of(name);
    const wt_embedded *file = wt_embedded_choose("model", base.text, wt_embedded_models, error);
    if (!file) {
        return refuse_name(name, error);
    }
    wt_document document;
    bool ok = wt_document_parse(file->name, file->text, &document, error) &&
              wt_read_config(&(wt_config){&document, document.root, error}, model);
    model->is_builtin = true;
    model->quantized_as = base.quantized_as ? base.quantized_as : model->quantized_as;
    wt_document_free(&document);
    return ok;
}
