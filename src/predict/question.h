/* A row of a table -> what to predict, checked. */
#ifndef WT_PREDICT_QUESTION_H
#define WT_PREDICT_QUESTION_H

#include "gpu/execute.h"
#include "predict/catalog.h"
#include "predict/cautions.h"
#include "table/column.h"

typedef struct {
    const wt_gpu *gpu;
    wt_setting setting;
    bool clock_locked;
    const char *subject; /* the model or list, as the row names it */
    const wt_workload *list;
    const wt_model *model; /* if there is no list */
    wt_pass pass;          /* of the model */
} wt_question;

typedef enum {
    WT_IN_GPU,
    WT_IN_ENGINE,
    WT_IN_PRECISION,
    WT_IN_FREQ,
    WT_IN_POWER_CAP,
    WT_IN_WORKLOAD,
    WT_IN_KERNEL,
    WT_IN_MODEL,
    /* From here on they describe a model. */
    WT_IN_PHASE,
    WT_IN_BATCH,
    WT_IN_TOKENS,
    WT_IN_NEW_TOKENS,
    WT_IN_TP,
    WT_IN_HEAD,
    WT_IN_ATTENTION,
    WT_IN_OPTIMIZER,
    /* These describe a single kernel, and are easily taken to change a model. */
    WT_IN_KV_HEADS,
    WT_IN_KV_PRECISION,
    WT_IN_WINDOW,
    WT_INPUT_COUNT
} wt_input;

extern const char *const wt_input_columns[WT_INPUT_COUNT];

/* The caller sets the first three fields, then calls wt_questions_open. */
typedef struct {
    wt_catalog *catalog;
    wt_cautions *cautions;
    const wt_gpu *gpu; /* if not NULL, every row's, whatever it says */
    const wattle_table *table;
    wt_column columns[WT_INPUT_COUNT]; /* each in `table`, or in the overrides */
} wt_questions;

/* `overrides` is NULL, or one row whose cells stand for those of every row. */
bool wt_questions_open(wt_questions *questions, const wattle_table *table,
                       const wattle_table *overrides, wattle_error *error);
bool wt_question_read(const wt_questions *questions, size_t row, wt_question *question,
                      wattle_error *error);

/* The question's kernels: its list, or its model's, built in the empty `storage`. The caller frees
 * that either way. */
const wt_workload *wt_question_kernels(const wt_question *question, wt_workload *storage,
                                       wattle_error *error);

#endif
