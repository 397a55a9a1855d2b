#include "predict/serving.h"

bool wt_batches_continuously(const wt_question *question) {
    const wt_pass *p = &question->pass;
    return question->model && p->engine == WT_VLLM &&
           (p->phase == WT_PREFILL || p->phase == WT_GENERATE);
}

static bool answer_for_batch(const wt_question *question, double batch, wt_answer *answer,
                             wattle_error *error) {
    wt_question q = *question;
    wt_task task = {0};
    q.pass.batch = batch;
    bool ok =
        wt_question_task(&q, &task, error) && wt_answer_question(q.gpu, &q, &task, answer, error);
    wt_task_free(&task);
    return ok;
}

/* While a request is in flight, the server does the work of one whole batch: as many prompts, and
 * the same steps. Only the order differs, for the others' prompts come between its tokens. */
static wt_serving steady(const wt_question *q, double in_flight, const wt_answer *batch,
                         double own_prompt_s) {
    const wt_outcome *out = &batch->outcome;
    double step_s = wt_token_s(q, batch);
    wt_serving s = {out->time_s, wt_first_token_s(q, batch), step_s,
                    in_flight,   in_flight / out->time_s,    out->power_w};
    if (!isnan(step_s) && in_flight > 1) {
        double steps = q->pass.new_tokens - 1;
        s.first_token_s = step_s + own_prompt_s; /* it comes while a step is under way */
        s.token_s += fmax(batch->parts[0].time_s - own_prompt_s, 0) / steps;
        s.time_s = s.first_token_s + steps * s.token_s;
    }
    return s;
}

static double between(double from, double to, double share) {
    return from + share * (to - from);
}

/* Part of the time in each state, so as to serve that rate. */
static wt_serving mix(const wt_serving *few, const wt_serving *many, double rate) {
    double of_time = fmin((rate - few->rate) / (many->rate - few->rate), 1);
    double of_requests = of_time * many->rate / rate;
    return (wt_serving){between(few->time_s, many->time_s, of_requests),
                        between(few->first_token_s, many->first_token_s, of_requests),
                        between(few->token_s, many->token_s, of_requests),
                        between(few->in_flight, many->in_flight, of_time),
                        rate,
                        between(few->power_w, many->power_w, of_time)};
}

bool wt_serve(const wt_question *question, const wt_answer *answer, double rate,
              wt_serving *serving, wattle_error *error) {
    wt_answer other;
    if (!answer_for_batch(question, 1, &other, error)) {
        return false;
    }
    double own_prompt_s = other.parts[0].time_s;
    wt_serving many = steady(question, question->pass.batch, answer, own_prompt_s);
    if (!(rate < many.rate)) {
        *serving = many;
        return true;
    }
    /* By Little's law, the rate is those in flight over the time that each takes. Bisect for the
     * two numbers in flight whose rates lie either side of this one. */
    wt_serving few = {.power_w =
                          question->pass.tp * wt_idle_w(question->gpu, question->setting.freq_mhz)};
    while (many.in_flight - few.in_flight > 1) {
        double middle = floor((few.in_flight + many.in_flight) / 2);
        if (!answer_for_batch(question, middle, &other, error)) {
            return false;
        }
        wt_serving s = steady(question, middle, &other, own_prompt_s);
        *(s.rate < rate ? &few : &many) = s;
    }
    *serving = mix(&few, &many, rate);
    return true;
}
