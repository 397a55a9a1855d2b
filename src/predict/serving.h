/* Requests as a server that batches continuously runs them: each joins those in flight as it comes.
 * All the figures are means, with no queueing. */
#ifndef WT_PREDICT_SERVING_H
#define WT_PREDICT_SERVING_H

#include "predict/answer.h"

typedef struct {
    double time_s, first_token_s, token_s; /* of a request; NAN where they do not apply */
    double in_flight, rate, power_w;       /* of one copy of the model */
} wt_serving;

/* Whether it asks about whole requests, and of an engine that serves them so. */
bool wt_batches_continuously(const wt_question *question);
/* `rate` is the requests a second that come to one copy, at most what it serves with the question's
 * batch in flight. */
bool wt_serve(const wt_question *question, const wt_answer *answer, double rate,
              wt_serving *serving, wattle_error *error);

#endif
