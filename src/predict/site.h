/* A prediction carried beyond the GPU: to a rate of requests, the node, the bill and CO2. */
#ifndef WT_PREDICT_SITE_H
#define WT_PREDICT_SITE_H

#include "predict/serving.h"

#include <wattle/predict.h>

/* Each is NAN unless the options ask for it. With a rate, the last three are for one request. */
typedef struct {
    double gpus, utilization, request_j; /* request_j is the GPUs', with their idle time */
    double wait_s;                       /* of a batch's first request, for its last */
    double energy_j, cost, carbon_g;     /* with the host and the building */
    wt_yield yield;                      /* that those are the price of */
    bool continuous;                     /* the requests are batched as `serving` says */
    wt_serving serving;
} wt_site;

bool wt_site_check(const wattle_predict_options *options, wattle_error *error);
bool wt_site_of(const wattle_predict_options *options, const wt_question *question,
                const wt_answer *answer, wt_site *site, wattle_error *error);
/* Adds only the columns that were asked for. */
void wt_site_put(wattle_table *table, size_t row, const wt_site *site);
void wt_site_describe(wattle_report *report, const wattle_predict_options *options,
                      const wt_site *site);

#endif
