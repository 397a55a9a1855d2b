#include "predict/answer.h"

#include <stdlib.h>

bool wt_answer_question(const wt_gpu *gpu, const wt_workload *workload, wt_setting setting,
                        wt_answer *answer, wattle_error *error) {
    wt_cost *costs = calloc(workload->count, sizeof *costs);
    if (!costs) {
        return wt_no_memory(error);
    }
    wt_workload_costs(gpu, workload, costs);
    answer->outcome = wt_execute(gpu, workload, costs, setting);
    answer->confidence = wt_assess(gpu, workload, costs, &answer->outcome);
    answer->breakdown = wt_break_down(gpu, workload, costs, &answer->outcome);
    free(costs);
    return true;
}

static bool is_language_model(const wt_question *question) {
    return question->model && question->model->kind != WT_VISION;
}

double wt_token_j(const wt_question *question, const wt_answer *answer) {
    const wt_pass *pass = &question->pass;
    return is_language_model(question) ? answer->outcome.energy_j / (pass->batch * pass->tokens)
                                       : NAN;
}

void wt_answer_put(wattle_table *table, size_t row, const wt_question *question,
                   const wt_answer *answer) {
    const wt_outcome *out = &answer->outcome;
    double factor = answer->confidence.factor;
    const struct {
        const char *name;
        double value;
    } figures[] = {
        {"predicted_time_s", out->time_s},
        {"predicted_power_w", out->power_w},
        {"predicted_dynamic_power_w", out->power_w - out->idle_w},
        {"predicted_energy_j", out->energy_j},
        {"predicted_energy_low_j", out->energy_j / factor},
        {"predicted_energy_high_j", out->energy_j * factor},
        {"predicted_first_token_s", is_language_model(question) ? out->time_s : NAN},
        {"predicted_token_s", NAN}, /* between generated tokens, of which prefill has none */
        {"predicted_token_j", wt_token_j(question, answer)},
        {"predicted_freq_mhz", round(out->freq_mhz)},
    };
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
        wattle_table_set_number(table, row, figures[i].name, figures[i].value);
    }
    wattle_table_set_text(table, row, "predicted_basis", wt_basis_name(answer->confidence.basis));
}
