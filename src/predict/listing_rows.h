/* Telling the rows of a listing apart, for its text and its plot. */
#ifndef WT_PREDICT_LISTING_ROWS_H
#define WT_PREDICT_LISTING_ROWS_H

#include "predict/listing.h"

/* The caller sets the first four fields, then calls wt_listing_find_varying. */
typedef struct {
    wattle_report *report;
    const wattle_predict_options *options;
    const wt_entry *entries;
    size_t count;
    wt_column varying[WT_INPUT_COUNT]; /* the inputs in which the rows differ */
    const char *names[WT_INPUT_COUNT];
    size_t varying_count;
    size_t shared[WT_INPUT_COUNT]; /* each input's column if all rows agree, or WT_NO_COLUMN */
    const char *each;              /* that all the entries share; else NULL */
} wt_listing;

void wt_listing_find_varying(wt_listing *l);
/* Of one of the inputs that vary; a path is cut to its last part. */
const char *wt_listing_cell(const wt_listing *l, size_t input, size_t row);
/* "h100-sxm, batch 64". */
void wt_listing_name_row(const wt_listing *l, size_t row, wt_text *name);
/* Appends what the rows have in common: "qwen3-8b, vllm, decode, tokens 1000". */
void wt_listing_name_shared(const wt_listing *l, wt_text *name);
/* "" if the rows do not differ in it. */
const char *wt_listing_gpu(const wt_listing *l, size_t row);

/* listing_plot.c */
void wt_listing_plot(const wt_listing *l);

#endif
