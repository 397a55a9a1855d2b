/* A row of a table -> what to predict, checked. */
#ifndef WT_PREDICT_QUESTION_H
#define WT_PREDICT_QUESTION_H

#include "gpu/execute.h"
#include "predict/catalog.h"
#include "predict/cautions.h"
#include "table/column.h"
#include "workload/lone.h"
#include "workload/task.h"

typedef struct {
    const wt_gpu *gpu;
    wt_setting setting;
    bool clock_locked;
    const char *subject; /* the model, file or kernel, as the row names it */
    /* It is one of these two, or else `lone`. */
    const wt_recording *recording;
    const wt_model *model;
    wt_pass pass; /* of the model; the others have only its engine and precision, and a tp of 1 */
    double memory_bytes; /* that the model needs on each GPU; else NAN */
    wt_lone lone;
} wt_question;

/* clang-format off */
#define WT_INPUTS(X)                                                                               \
    X(GPU, gpu) X(ENGINE, engine) X(PRECISION, precision) X(FREQ, freq_mhz)                        \
    X(POWER_CAP, power_cap_w) X(WORKLOAD, workload) X(KERNEL, kernel) X(MODEL, model)              \
    X(PHASE, phase) X(BATCH, batch) X(TOKENS, tokens) X(NEW_TOKENS, new_tokens) X(TP, tp)          \
    X(EP, ep) X(HEAD, head) X(ATTENTION, attention) X(OPTIMIZER, optimizer)                        \
    X(RECOMPUTE, recompute) X(KV_PRECISION, kv_precision) X(M, m) X(N, n) X(K, k) X(HEADS, heads)  \
    X(KV_HEADS, kv_heads) X(HEAD_DIM, head_dim) X(WINDOW, window) X(HIDDEN, hidden)                \
    X(INTERMEDIATE, intermediate) X(EXPERTS, experts) X(TOP_K, top_k) X(SKEW, skew)                \
    X(SIZE, size_bytes) X(LIBRARY, library)
/* clang-format on */

#define WT_INPUT_NAME(name, column) WT_IN_##name,
typedef enum { WT_INPUTS(WT_INPUT_NAME) WT_INPUT_COUNT } wt_input;

extern const char *const wt_input_columns[WT_INPUT_COUNT];

/* The caller sets the first four fields, then calls wt_questions_open. */
typedef struct {
    wt_catalog *catalog;
    wt_cautions *cautions;
    const char *gpu; /* if not NULL, every row's, whatever it says */
    bool sweeps; /* a clock or cap may be "all", which is read as the default for the caller to vary
                  */
    const wattle_table *table;
    wt_column columns[WT_INPUT_COUNT]; /* each in `table`, or in the overrides */
} wt_questions;

/* `overrides` is NULL, or one row whose cells stand for those of every row. */
bool wt_questions_open(wt_questions *questions, const wattle_table *table,
                       const wattle_table *overrides, wattle_error *error);
/* Where it fails because that GPU cannot do what is asked, though another might, it sets
 * `impossible`, which may be NULL. */
bool wt_question_read(const wt_questions *questions, size_t row, wt_question *question,
                      bool *impossible, wattle_error *error);
bool wt_question_is_all(const wt_questions *questions, size_t row, wt_input input);

/* The caller frees the task either way. */
bool wt_question_task(const wt_question *question, wt_task *task, wattle_error *error);

#endif
