/* What the files that read a config.json share. */
#ifndef WT_WORKLOAD_CONFIG_H
#define WT_WORKLOAD_CONFIG_H

#include "table/document.h"
#include "workload/model.h"

/* Far above any real model, and low enough that no product of them loses its meaning. */
#define WT_MAX_CONFIG_SIZE 16777216.0

typedef struct {
    const wt_document *document;
    const json_t *keys;
    wattle_error *error;
} wt_config;

typedef struct {
    const char *model_type;
    wt_model_kind kind;
    unsigned traits;
    double full_attention_every; /* nth layer, where the others have the window; 0 for none */
} wt_architecture;

/* config.c */
bool wt_read_config(const wt_config *c, wt_model *m);
/* Architectures call one size by different names: `names` lists them, separated by
 * spaces. With a `fallback` of NAN it must be there; with one of 0 it may be 0. */
bool wt_config_size(const wt_config *config, const char *names, double fallback, double *value);
/* Sets the error to say that the key has a value that wattle does not understand. Always false. */
bool wt_config_refuse(const wt_config *config, const char *key);

/* architectures.c. NULL for one that is not known, or is made into another by some key. */
const wt_architecture *wt_find_architecture(const wt_config *config);

/* config_parts.c. What only some architectures have; the sizes that all have are read first. */
bool wt_read_mixture(const wt_config *config, wt_model *model);
bool wt_read_latent(const wt_config *config, wt_model *model);
bool wt_read_stages(const wt_config *config, wt_model *model);
void wt_read_quantization(const wt_config *config, wt_model *model);

#endif
