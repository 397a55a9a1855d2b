#include "predict/fit.h"

#include "stats/parallel.h"

#include <stdlib.h>

typedef struct {
    const wt_validation *v;
    size_t *turn_of_group; /* from 1, in the order in which the rows measure each, or 0 */
    wt_answer *answers;
    size_t count;
} folds;

static size_t index_of(const folds *f, size_t i) {
    return (size_t)(f->v->rows->items[i] - f->v->set->items);
}

static bool is_left_out(const folds *f, size_t i, size_t fold) {
    size_t turn = f->turn_of_group[f->v->groups->of[index_of(f, i)]];
    return (turn ? turn - 1 : 0) % f->count == fold;
}

static bool run_fold(size_t fold, void *context, wattle_error *error) {
    const folds *f = context;
    const wt_rows *all = f->v->rows;
    wt_rows rest = {all->kind, calloc(all->count, sizeof(const wt_measurement *)), 0,
                    all->has_power};
    if (!rest.items) {
        return wt_no_memory(error);
    }
    for (size_t i = 0; i < all->count; i++) {
        if (!is_left_out(f, i, fold)) {
            rest.items[rest.count++] = all->items[i];
        }
    }
    wt_gpu gpu = *f->v->start;
    bool ok = wt_fit(&gpu, &rest, error) && wt_learn(&gpu, &rest, error);
    free(rest.items);
    for (size_t i = 0; ok && i < all->count; i++) {
        const wt_measurement *m = all->items[i];
        if (is_left_out(f, i, fold)) {
            ok = wt_answer_question(&gpu, &m->question, &m->task, &f->answers[index_of(f, i)],
                                    error);
        }
    }
    if (f->v->first_fit) {
        *f->v->first_fit = gpu;
    }
    return ok;
}

/* A fit for each group would take time as the square of the table's size. */
static size_t count_folds(const wt_validation *v, size_t groups) {
    size_t most = v->rows->count > WT_MANY_ROWS ? 5 : groups > v->most_singly ? 10 : groups;
    return groups == 0 ? 1 : groups < most ? groups : most;
}

bool wt_cross_validate(const wt_validation *validation, wt_answer *answers, wt_dealing *dealt,
                       wattle_error *error) {
    folds f = {validation, calloc(validation->groups->names.count, sizeof(size_t)), answers, 0};
    if (!f.turn_of_group) {
        return wt_no_memory(error);
    }
    dealt->groups = 0;
    for (size_t i = 0; i < validation->rows->count; i++) {
        size_t *turn = &f.turn_of_group[validation->groups->of[index_of(&f, i)]];
        if (*turn == 0 && wt_measurement_is_usable(validation->rows->items[i])) {
            *turn = ++dealt->groups;
        }
    }
    dealt->folds = f.count = count_folds(validation, dealt->groups);
    bool ok = wt_parallel(validation->first_fit ? 1 : f.count, run_fold, &f, error);
    free(f.turn_of_group);
    return ok;
}
