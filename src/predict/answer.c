#include "predict/answer.h"

#include <stdlib.h>

size_t wt_task_kernels(const wt_task *task) {
    return task->parts[0].count + task->parts[1].count;
}

void wt_task_costs(const wt_gpu *gpu, const wt_task *task, wt_cost *costs) {
    wt_workload_costs(gpu, &task->parts[0], costs);
    wt_workload_costs(gpu, &task->parts[1], costs + task->parts[0].count);
}

void wt_answer_from_costs(const wt_gpu *gpu, const wt_question *question, const wt_task *task,
                          const wt_cost *costs, wt_answer *answer) {
    wt_outcome *out = &answer->outcome;
    for (size_t i = 0; i < task->count; costs += task->parts[i++].count) {
        answer->parts[i] = wt_execute(gpu, &task->parts[i], costs, question->setting);
        *out = i ? wt_outcome_then(*out, answer->parts[i]) : answer->parts[i];
    }
    out->power_w *= question->pass.tp;
    out->energy_j *= question->pass.tp;
    out->idle_w *= question->pass.tp;
}

bool wt_answer_question(const wt_gpu *gpu, const wt_question *question, const wt_task *task,
                        wt_answer *answer, wattle_error *error) {
    wt_cost *costs = malloc(wt_task_kernels(task) * sizeof *costs);
    if (!costs) {
        return wt_no_memory(error);
    }
    wt_task_costs(gpu, task, costs);
    wt_answer_from_costs(gpu, question, task, costs, answer);
    /* The part with most of the energy decides how sure the whole is. */
    bool second = task->count > 1 && answer->parts[1].energy_j > answer->parts[0].energy_j;
    answer->confidence =
        wt_assess(gpu, &task->parts[second], costs + (second ? task->parts[0].count : 0),
                  question->setting, &answer->parts[second]);
    free(costs);
    return true;
}

static bool is_language_model(const wt_question *question) {
    return question->model && !wt_model_takes_images(question->model);
}

wt_yield wt_question_yield(const wt_question *question) {
    const wt_pass *p = &question->pass;
    if (!is_language_model(question)) {
        return (wt_yield){p->batch, question->model ? "image" : NULL};
    }
    double each = p->phase == WT_DECODE ? 1 : p->phase == WT_GENERATE ? p->new_tokens : p->tokens;
    return (wt_yield){p->batch * each, "token"};
}

wt_short_text wt_per(const char *name) {
    wt_short_text text = {""};
    if (name) {
        snprintf(text.text, sizeof text.text, " a%s %s", name[0] == 'i' ? "n" : "", name);
    }
    return text;
}

double wt_first_token_s(const wt_question *question, const wt_answer *answer) {
    bool has_prompt = question->pass.phase == WT_PREFILL || question->pass.phase == WT_GENERATE;
    return is_language_model(question) && has_prompt ? answer->parts[0].time_s : NAN;
}

double wt_token_s(const wt_question *question, const wt_answer *answer) {
    const wt_pass *p = &question->pass;
    if (p->phase == WT_GENERATE && p->new_tokens > 1) {
        return answer->parts[1].time_s / (p->new_tokens - 1);
    }
    return p->phase == WT_DECODE ? answer->outcome.time_s : NAN;
}

double wt_token_j(const wt_question *question, const wt_answer *answer) {
    return is_language_model(question)
               ? answer->outcome.energy_j / wt_question_yield(question).count
               : NAN;
}

bool wt_question_fits(const wt_question *question) {
    return !(question->memory_bytes > question->gpu->memory_gib * 0x1p30);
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
        {"predicted_first_token_s", wt_first_token_s(question, answer)},
        {"predicted_token_s", wt_token_s(question, answer)},
        {"predicted_token_j", wt_token_j(question, answer)},
        {"predicted_freq_mhz", round(out->freq_mhz)},
        {"predicted_kernel_time_s", out->device_s},
        {"predicted_memory_bytes", round(question->memory_bytes)},
    };
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
        wattle_table_set_number(table, row, figures[i].name, figures[i].value);
    }
    wattle_table_set_text(table, row, "predicted_basis", wt_basis_name(answer->confidence.basis));
}
