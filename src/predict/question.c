#include "predict/row.h"

#include "base/array.h"
#include "base/nearest.h"

#define COLUMN_NAME(name, column) #column,
const char *const wt_input_columns[WT_INPUT_COUNT] = {WT_INPUTS(COLUMN_NAME)};

static bool read_gpu(wt_row *r, wt_question *q) {
    const char *name = wt_row_text(r, WT_IN_GPU);
    const char *forced = r->questions->gpu;
    name = forced ? forced : name;
    if (!name) {
        wt_error_set(r->error, WATTLE_BAD_INPUT, "no GPU is named");
        wt_error_set_remedy(r->error, "give --gpu or a gpu column; wattle gpus lists the names");
        return wt_row_at(r, WT_IN_GPU);
    }
    const char *beside = forced ? NULL : wt_row_source(r, WT_IN_GPU);
    q->gpu = wt_catalog_gpu(r->questions->catalog, name, beside, r->error);
    if (q->gpu && q->gpu->is_builtin && !wt_gpu_is_called(q->gpu, name)) {
        wt_row_caution(r, q->gpu, "the GPU \"%s\" is taken to be %s, which nvidia-smi calls %s",
                       name, q->gpu->name, q->gpu->driver_name);
    }
    return q->gpu || wt_row_at(r, WT_IN_GPU);
}

static bool read_knob(wt_row *r, wt_input input, double *value) {
    *value = NAN;
    return !wt_row_text(r, input) || wt_question_is_all(r->questions, r->row, input) ||
           wt_row_number(r, input, value);
}

static bool read_clock(wt_row *r, wt_question *q) {
    const wt_gpu *gpu = q->gpu;
    double freq_mhz = NAN;
    if (!read_knob(r, WT_IN_FREQ, &freq_mhz)) {
        return false;
    }
    if (freq_mhz < gpu->min_freq_mhz || freq_mhz > gpu->max_freq_mhz) {
        wt_error_set(r->error, WATTLE_BAD_INPUT, "%s cannot run at a freq_mhz of %s", gpu->name,
                     wt_number_text(freq_mhz, 10).text);
        wt_error_set_remedy(r->error, "give a clock from %.0f to %.0f MHz", gpu->min_freq_mhz,
                            gpu->max_freq_mhz);
        return wt_row_impossible(r, WT_IN_FREQ);
    }
    q->clock_locked = !isnan(freq_mhz);
    q->setting.freq_mhz = q->clock_locked ? freq_mhz : gpu->max_freq_mhz;
    return true;
}

static bool read_cap(wt_row *r, wt_question *q) {
    const wt_gpu *gpu = q->gpu;
    double cap_w = NAN;
    if (!read_knob(r, WT_IN_POWER_CAP, &cap_w)) {
        return false;
    }
    if (cap_w > gpu->power_cap_w) {
        wt_row_caution(r, gpu,
                       "power_cap_w is %s, above the %.0f W limit of %s, which holds instead",
                       wt_number_text(cap_w, 10).text, gpu->power_cap_w, gpu->name);
    }
    q->setting.power_cap_w = fmin(cap_w, gpu->power_cap_w);
    double least_w = ceil(1.01 * wt_least_cap_w(gpu));
    if (q->setting.power_cap_w < least_w) {
        wt_error_set(r->error, WATTLE_BAD_INPUT,
                     "a power_cap_w of %s leaves %s nothing above its idle power",
                     wt_number_text(q->setting.power_cap_w, 10).text, gpu->name);
        wt_error_set_remedy(r->error, "give a cap of %.0f W or more", least_w);
        return wt_row_impossible(r, WT_IN_POWER_CAP);
    }
    return true;
}

static bool read_recording(wt_row *r, wt_question *q) {
    q->recording = wt_catalog_recording(r->questions->catalog, q->subject,
                                        wt_row_source(r, WT_IN_WORKLOAD), r->error);
    if (!q->recording) {
        return wt_row_at(r, WT_IN_WORKLOAD);
    }
    const wt_workload *list = &q->recording->workload;
    double stated_flops = wt_workload_flops(list, q->pass.precision);
    bool contradicted = stated_flops == 0 && list->kernels[0].kernel.precision != q->pass.precision;
    for (wt_precision p = 0; p < WT_PRECISION_COUNT; p++) {
        double flops = wt_workload_flops(list, p);
        if (flops > 0 && !wt_row_check_math(r, q->gpu, p, WT_IN_WORKLOAD)) {
            return false;
        }
        contradicted |= flops > stated_flops;
    }
    /* A trace does not say whether fp32 products were allowed to use tensor cores. */
    q->pass.precision = q->recording->is_trace && q->pass.precision == WT_TF32 ? WT_TF32 : WT_BF16;
    if (q->pass.precision == WT_TF32) {
        return wt_row_check_math(r, q->gpu, WT_TF32, WT_IN_PRECISION);
    }
    if (contradicted) {
        r->read &= ~((uint64_t)1 << WT_IN_PRECISION);
    }
    return true;
}

static bool read_subject(wt_row *r, wt_question *q) {
    const char *file = wt_row_text(r, WT_IN_WORKLOAD);
    const char *model = wt_row_text(r, WT_IN_MODEL);
    const char *kernel = file || model ? NULL : wt_row_text(r, WT_IN_KERNEL);
    if (kernel || !file != !model) {
        q->subject = file ? file : model ? model : kernel;
        return (file ? read_recording : model ? wt_row_model : wt_row_kernel)(r, q);
    }
    wt_error_set(r->error, WATTLE_BAD_INPUT, "%s named",
                 file ? "both a model and a workload are" : "no model, workload or kernel is");
    wt_error_set_remedy(r->error, "give one of --model (a name or a config.json), --workload (a "
                                  "kernel list or a trace) and --kernel, as a flag or a column");
    return wt_table_at(r->questions->table, r->row, r->error);
}

static const char *sort_of_row(const wt_question *q, wt_input input) {
    if (q->recording) {
        return q->recording->is_trace ? "a trace" : "a kernel list";
    }
    if (!q->model) {
        return q->subject;
    }
    if (input == WT_IN_KERNEL || input > WT_IN_KV_PRECISION) {
        return "a model, whose config decides";
    }
    if (input == WT_IN_EP) {
        return "a model without experts";
    }
    return input == WT_IN_TOKENS || input == WT_IN_ATTENTION ? "a vision model"
                                                             : wt_phase_names[q->pass.phase];
}

static void caution_unread(wt_row *r, const wt_question *q) {
    for (wt_input input = 0; input < WT_INPUT_COUNT; input++) {
        const char *name = wt_input_columns[input];
        if (!(r->read >> input & 1) && wt_row_text(r, input)) {
            wt_row_caution(
                r, name, "%s does not apply to %s, and is ignored%s", name, sort_of_row(q, input),
                input == WT_IN_NEW_TOKENS && q->model ? "; --phase generate reads it" : "");
        }
    }
    for (size_t i = 0; q->recording && i < q->recording->warnings.count; i++) {
        const char *warning = wt_keys_get(&q->recording->warnings, i);
        wt_row_caution(r, warning, "%s: %s", q->subject, warning);
    }
}

bool wt_question_read(const wt_questions *questions, size_t row, wt_question *question,
                      bool *impossible, wattle_error *error) {
    static const char *const engines[] = {"pytorch", "vllm"};
    wt_row r = {questions, row, .error = error};
    wt_question *q = question;
    *q = (wt_question){.pass = {.precision = WT_BF16,
                                .batch = 1,
                                .tokens = NAN,
                                .new_tokens = NAN,
                                .tp = 1,
                                .ep = 1,
                                .head = true},
                       .memory_bytes = NAN};
    size_t engine = 0;
    bool ok = read_gpu(&r, q) && read_clock(&r, q) && read_cap(&r, q) &&
              wt_row_choice(&r, WT_IN_ENGINE, engines, WT_COUNT(engines), &engine) &&
              wt_row_precision(&r, WT_IN_PRECISION, &q->pass.precision);
    q->pass.engine = (wt_engine)engine;
    q->pass.kv_precision = wt_activation_precision(q->pass.precision);
    ok = ok && read_subject(&r, q);
    if (ok) {
        caution_unread(&r, q);
    }
    if (impossible) {
        *impossible = r.impossible;
    }
    return ok;
}

static bool is_input(const wt_questions *questions, size_t column) {
    const char *name = wattle_table_column_name(questions->table, column);
    for (size_t i = 0; i < WT_INPUT_COUNT; i++) {
        if (wt_same_name(name, wt_input_columns[i])) {
            return true;
        }
    }
    return false;
}

/* Other columns pass through, so a mistyped one would leave its default in force unremarked. */
static void caution_slips(const wt_questions *questions, wt_input absent) {
    const wattle_table *table = questions->table;
    for (size_t i = 0; i < wattle_table_columns(table); i++) {
        const char *name = wattle_table_column_name(table, i);
        if (wt_is_slip(name, wt_input_columns[absent]) && !is_input(questions, i)) {
            wt_caution_row(questions->cautions, table, 0, name,
                           "the column \"%s\" is not read; did you mean %s?", name,
                           wt_input_columns[absent]);
        }
    }
}

bool wt_questions_open(wt_questions *questions, const wattle_table *table,
                       const wattle_table *overrides, wattle_error *error) {
    questions->table = table;
    for (size_t i = 0; i < WT_INPUT_COUNT; i++) {
        wt_column *found = &questions->columns[i];
        if (overrides && !wt_column_find(overrides, wt_input_columns[i], found, error)) {
            return false;
        }
        if ((!overrides || found->index == WT_NO_COLUMN) &&
            !wt_column_find(table, wt_input_columns[i], found, error)) {
            return false;
        }
        if (found->index == WT_NO_COLUMN) {
            caution_slips(questions, (wt_input)i);
        }
    }
    if (wattle_table_rows(table) == 0) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: there are no rows", wt_table_name(table));
        return wt_remedy(error, "a table is a header and, under it, a row for each workload");
    }
    return true;
}

static void replay(const wt_question *q, wt_workload *workload) {
    const wt_workload *recorded = &q->recording->workload;
    /* The training factors stand for kernels that a config leaves out, and a trace has them all. */
    workload->kind = q->pass.engine == WT_VLLM ? WT_SERVING : WT_INFERENCE;
    for (size_t i = 0; i < recorded->count; i++) {
        wt_kernel kernel = recorded->kernels[i].kernel;
        /* PyTorch lets convolutions use tf32 unless told not to, and other products only if told.
         */
        bool by_default = q->recording->is_trace && kernel.op == WT_CONV;
        if ((by_default || q->pass.precision == WT_TF32) && kernel.precision == WT_FP32 &&
            wt_op_multiplies(kernel.op)) {
            kernel.precision = kernel.kv_precision = WT_TF32;
        }
        wt_workload_add(workload, kernel, recorded->kernels[i].count);
    }
}

bool wt_question_task(const wt_question *question, wt_task *task, wattle_error *error) {
    if (question->model) {
        return wt_task_build(question->model, &question->pass, task) || wt_no_memory(error);
    }
    *task = (wt_task){.count = 1};
    if (question->recording) {
        replay(question, &task->parts[0]);
    } else {
        task->parts[0].kind = wt_lone_kind(&question->lone);
        wt_workload_add(&task->parts[0], wt_lone_kernel(&question->lone), 1);
    }
    return !task->parts[0].failed || wt_no_memory(error);
}
