#include "predict/fit.h"

#include "stats/parallel.h"

#include <stdlib.h>

typedef struct {
    const wt_validation *v;
    size_t *turn_of_group; /* from 1, in the order in which this GPU's rows measure each, or 0 */
    wt_answer *answers;
} folds;

static bool takes_part(const folds *f, size_t i) {
    return f->v->set->items[i].question.gpu == f->v->whose;
}

static bool is_left_out(const folds *f, size_t i, size_t fold) {
    size_t turn = f->turn_of_group[f->v->groups->of[i]];
    return (turn ? turn - 1 : 0) % f->v->most_folds == fold;
}

static bool run_fold(size_t fold, void *context, wattle_error *error) {
    const folds *f = context;
    const wt_measurements *set = f->v->set;
    const wt_measurement **training = calloc(set->count, sizeof(const wt_measurement *));
    if (!training) {
        return wt_no_memory(error);
    }
    size_t count = 0;
    for (size_t i = 0; i < set->count; i++) {
        if (takes_part(f, i) && !is_left_out(f, i, fold)) {
            training[count++] = &set->items[i];
        }
    }
    wt_gpu gpu = *f->v->start;
    bool ok = wt_fit(&gpu, training, count, error);
    free(training);
    for (size_t i = 0; ok && i < set->count; i++) {
        const wt_measurement *m = &set->items[i];
        if (takes_part(f, i) && is_left_out(f, i, fold)) {
            ok = wt_answer_question(&gpu, wt_measurement_kernels(m), m->question.setting,
                                    &f->answers[i], error);
        }
    }
    return ok;
}

bool wt_cross_validate(const wt_validation *validation, wt_answer *answers, size_t *group_count,
                       wattle_error *error) {
    folds f = {validation, calloc(validation->groups->names.count, sizeof(size_t)), answers};
    if (!f.turn_of_group) {
        return wt_no_memory(error);
    }
    *group_count = 0;
    for (size_t i = 0; i < validation->set->count; i++) {
        size_t *turn = &f.turn_of_group[validation->groups->of[i]];
        if (takes_part(&f, i) && *turn == 0 &&
            wt_measurement_is_usable(&validation->set->items[i])) {
            *turn = ++*group_count;
        }
    }
    size_t fold_count =
        *group_count < validation->most_folds ? *group_count : validation->most_folds;
    bool ok = wt_parallel(fold_count ? fold_count : 1, run_fold, &f, error);
    free(f.turn_of_group);
    return ok;
}
