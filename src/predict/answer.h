/* One question's prediction. */
#ifndef WT_PREDICT_ANSWER_H
#define WT_PREDICT_ANSWER_H

#include "gpu/confidence.h"
#include "predict/question.h"

typedef struct {
    wt_outcome outcome;  /* with power and energy summed over the GPUs */
    wt_outcome parts[2]; /* of the task, on one GPU */
    wt_confidence confidence;
} wt_answer;

/* answer.c. `gpu` is the question's, or a refit of it. */
bool wt_answer_question(const wt_gpu *gpu, const wt_question *question, const wt_task *task,
                        wt_answer *answer, wattle_error *error);
/* The same without the confidence, from the `costs` of the task's kernels, part after part. */
void wt_answer_from_costs(const wt_gpu *gpu, const wt_question *question, const wt_task *task,
                          const wt_cost *costs, wt_answer *answer);
size_t wt_task_kernels(const wt_task *task);
void wt_task_costs(const wt_gpu *gpu, const wt_task *task, wt_cost *costs);

/* What a question's energy is divided by: the tokens that it reads or generates, or its images. A
 * kernel or a recording is one of itself, which has no name. */
typedef struct {
    double count;
    const char *name; /* "token", "image" or NULL */
} wt_yield;

wt_yield wt_question_yield(const wt_question *question);
/* " a token", " an image"; "" for NULL. */
wt_short_text wt_per(const char *name);
/* These are NAN where they do not apply. */
double wt_first_token_s(const wt_question *question, const wt_answer *answer);
double wt_token_s(const wt_question *question, const wt_answer *answer);
double wt_token_j(const wt_question *question, const wt_answer *answer);
bool wt_question_fits(const wt_question *question);
/* Sets the row's predicted_ columns. */
void wt_answer_put(wattle_table *table, size_t row, const wt_question *question,
                   const wt_answer *answer);

/* describe.c. The sentences of a report of one prediction. */
void wt_answer_describe(wattle_report *report, const wt_question *question,
                        const wt_answer *answer);
/* explain.c. Where its time and energy go, as grids and as keys of `json`. */
bool wt_answer_explain(wattle_report *report, json_t *json, const wt_question *question,
                       const wt_task *task, const wt_answer *answer, bool by_kernel,
                       wattle_error *error);

#endif
