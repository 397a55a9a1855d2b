/* Many predictions: ranking them, and showing them to people. */
#ifndef WT_PREDICT_LISTING_H
#define WT_PREDICT_LISTING_H

#include "predict/site.h"

/* WT_OVER_LIMIT needs more memory than the options allow, and WT_TOO_LARGE than its GPU has. */
typedef enum { WT_SUITS, WT_TOO_SLOW, WT_OVER_LIMIT, WT_TOO_LARGE } wt_verdict;

/* What is kept of each prediction, beside its row of the report's table. */
typedef struct {
    size_t row;
    wt_verdict verdict;
    wt_basis basis;
    const char *each; /* "token", "image" or "request"; NULL for the whole */
    double each_j, factor;
    double time_s, power_w, first_token_s, token_s;
    double memory_bytes;  /* that a model needs on each GPU; else NAN */
    double throughput;    /* tokens or images a second */
    double in_flight;     /* on each copy of the model, where a rate decides that; else NAN */
    double wait_s;        /* for a batch to fill, where one must; else NAN */
    bool starts_together; /* the times are a batch's, though its engine would not run it so */
    wt_site site;
} wt_entry;

wt_entry wt_entry_of(const wattle_predict_options *options, const wt_question *question,
                     const wt_answer *answer, const wt_site *site);
bool wt_has_limits(const wattle_predict_options *options);
/* Sorts the entries and the report's rows, least energy first, and numbers them. */
bool wt_rank_entries(wattle_report *report, const wattle_predict_options *options,
                     wt_entry *entries, size_t count, wattle_error *error);
/* listing_text.c. A sentence on the limits, if there are any. */
void wt_say_limits(wattle_report *report, const wattle_predict_options *options,
                   const wt_entry *entries, size_t count);
void wt_list_entries(wattle_report *report, const wattle_predict_options *options,
                     const wt_entry *entries, size_t count, bool ranked);

#endif
