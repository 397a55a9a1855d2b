/* Overrides whose cells are lists, gone through in every combination. */
#ifndef WT_PREDICT_CHOICES_H
#define WT_PREDICT_CHOICES_H

#include "predict/question.h"

enum { WT_MOST_COMBINATIONS = 1000000 };

typedef struct {
    size_t column;
    wt_keys items;
} wt_choice;

/* Start from {0}, and free it whatever happens. */
typedef struct {
    wattle_table *row; /* the overrides, with one item in place of each list */
    wt_choice lists[WT_INPUT_COUNT];
    size_t list_count, combinations;
} wt_choices;

/* `overrides` may be NULL. A list that may have been meant as one number is warned of. */
bool wt_choices_open(wt_choices *choices, const wattle_table *overrides, wattle_report *report,
                     wattle_error *error);
/* Puts that combination into `row`. The last list changes fastest. */
void wt_choices_select(wt_choices *choices, size_t combination);
void wt_choices_free(wt_choices *choices);

/* The settings that "all" stands for, from the highest down. */
enum { WT_MOST_SETTINGS = 48 };

typedef struct {
    size_t count;
    double values[WT_MOST_SETTINGS];
} wt_settings;

wt_settings wt_all_clocks(const wt_gpu *gpu);
wt_settings wt_all_caps(const wt_gpu *gpu);

#endif
