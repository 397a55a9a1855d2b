/* One question's prediction, and how a report shows it. */
#ifndef WT_PREDICT_ANSWER_H
#define WT_PREDICT_ANSWER_H

#include "gpu/confidence.h"
#include "predict/question.h"

typedef struct {
    wt_outcome outcome;
    wt_confidence confidence;
    wt_breakdown breakdown;
} wt_answer;

/* answer.c. `gpu` is the question's, or a refit of it. */
bool wt_answer_question(const wt_gpu *gpu, const wt_workload *workload, wt_setting setting,
                        wt_answer *answer, wattle_error *error);
/* NAN unless it is a language model. */
double wt_token_j(const wt_question *question, const wt_answer *answer);
/* Sets the row's predicted_ columns. */
void wt_answer_put(wattle_table *table, size_t row, const wt_question *question,
                   const wt_answer *answer);

/* explain.c. The text for a report of one prediction, and its breakdown for the JSON. */
void wt_answer_explain(wattle_report *report, const wt_question *question, const wt_answer *answer);

#endif
