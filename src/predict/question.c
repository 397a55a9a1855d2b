#include "predict/question.h"

#include "base/array.h"
#include "base/nearest.h"

#include <string.h>

const char *const wt_input_columns[WT_INPUT_COUNT] = {
    "gpu",       "engine",    "precision", "freq_mhz",     "power_cap_w", "workload", "kernel",
    "model",     "phase",     "batch",     "tokens",       "new_tokens",  "tp",       "head",
    "attention", "optimizer", "kv_heads",  "kv_precision", "window"};

typedef struct {
    const wt_questions *questions;
    size_t row;
    wattle_error *error;
} reader;

#define caution(r, subject, ...)                                                                   \
    wt_caution_row((r)->questions->cautions, (r)->questions->table, (r)->row, subject, __VA_ARGS__)

static const wt_column *column(const reader *r, wt_input input) {
    return &r->questions->columns[input];
}

static size_t row_in(const reader *r, wt_input input) {
    return column(r, input)->table == r->questions->table ? r->row : 0;
}

static const char *text(const reader *r, wt_input input) {
    return wt_column_text(column(r, input), row_in(r, input));
}

/* Names the place of the cell at fault. */
static bool at(const reader *r, wt_input input) {
    return wt_table_at(column(r, input)->table, row_in(r, input), r->error);
}

static bool number(const reader *r, wt_input input, double *value) {
    return wt_column_number(column(r, input), row_in(r, input), value, r->error);
}

/* Leaves `value` as it is if the cell is missing. */
static bool whole(const reader *r, wt_input input, double *value) {
    return !text(r, input) ||
           (number(r, input, value) &&
            (wt_check_whole(wt_input_columns[input], *value, 1, WT_MAX_DIMENSION, r->error) ||
             at(r, input)));
}

/* The first name is the default, and the first `modelled` are those that can be predicted. */
static bool choice(const reader *r, wt_input input, const char *const *names, size_t count,
                   size_t modelled, size_t *index) {
    *index = 0;
    const char *what = wt_input_columns[input];
    if (text(r, input) && !wt_choose(what, text(r, input), names, count, index, r->error)) {
        return at(r, input);
    }
    if (*index >= modelled) {
        wt_error_set(r->error, WATTLE_BAD_INPUT, "%s %s is not supported", what, names[*index]);
        wt_error_set_remedy(r->error, "wattle predicts %s %s only", what, names[0]);
        return at(r, input);
    }
    return true;
}

static void ignore(const reader *r, wt_input input, const char *for_what) {
    if (text(r, input)) {
        caution(r, wt_input_columns[input], "%s does not apply to %s, and is ignored",
                wt_input_columns[input], for_what);
    }
}

static bool read_gpu(const reader *r, wt_question *q) {
    q->gpu = r->questions->gpu;
    if (q->gpu) {
        return true;
    }
    if (!text(r, WT_IN_GPU)) {
        wt_error_set(r->error, WATTLE_BAD_INPUT, "no GPU is named");
        wt_error_set_remedy(r->error, "give --gpu or a gpu column; wattle gpus lists the names");
        return at(r, WT_IN_GPU);
    }
    q->gpu = wt_catalog_gpu(r->questions->catalog, text(r, WT_IN_GPU),
                            column(r, WT_IN_GPU)->table->source, r->error);
    return q->gpu || at(r, WT_IN_GPU);
}

static bool read_clock(const reader *r, wt_question *q) {
    const wt_gpu *gpu = q->gpu;
    double freq_mhz = NAN;
    if (!number(r, WT_IN_FREQ, &freq_mhz)) {
        return false;
    }
    if (freq_mhz < gpu->min_freq_mhz || freq_mhz > gpu->max_freq_mhz) {
        wt_error_set(r->error, WATTLE_BAD_INPUT, "%s cannot run at a freq_mhz of %s", gpu->name,
                     wt_number_text(freq_mhz, 10).text);
        wt_error_set_remedy(r->error, "give a clock from %.0f to %.0f MHz", gpu->min_freq_mhz,
                            gpu->max_freq_mhz);
        return at(r, WT_IN_FREQ);
    }
    q->clock_locked = !isnan(freq_mhz);
    q->setting.freq_mhz = q->clock_locked ? freq_mhz : gpu->max_freq_mhz;
    return true;
}

static bool read_cap(const reader *r, wt_question *q) {
    const wt_gpu *gpu = q->gpu;
    double cap_w = NAN;
    if (!number(r, WT_IN_POWER_CAP, &cap_w)) {
        return false;
    }
    if (cap_w > gpu->power_cap_w) {
        caution(r, gpu, "power_cap_w is %s, above the %.0f W limit of %s, which holds instead",
                wt_number_text(cap_w, 10).text, gpu->power_cap_w, gpu->name);
    }
    q->setting.power_cap_w = fmin(cap_w, gpu->power_cap_w);
    double least_w = ceil(1.01 * wt_least_cap_w(gpu));
    if (q->setting.power_cap_w < least_w) {
        wt_error_set(r->error, WATTLE_BAD_INPUT,
                     "a power_cap_w of %s leaves %s nothing above its idle power",
                     wt_number_text(q->setting.power_cap_w, 10).text, gpu->name);
        wt_error_set_remedy(r->error, "give a cap of %.0f W or more", least_w);
        return at(r, WT_IN_POWER_CAP);
    }
    return true;
}

static bool check_unit(const reader *r, const wt_gpu *gpu, wt_precision precision, wt_input input) {
    if (gpu->tflops[precision] > 0) {
        return true;
    }
    wt_error_set(r->error, WATTLE_BAD_INPUT, "%s has no tensor cores for %s", gpu->name,
                 wt_precision_name(precision));
    wt_error_set_remedy(r->error,
                        "use another precision, or add it to the profile's tensor_tflops");
    return at(r, input);
}

static bool read_list(const reader *r, wt_question *q) {
    q->list = wt_catalog_list(r->questions->catalog, q->subject,
                              column(r, WT_IN_WORKLOAD)->table->source, r->error);
    if (!q->list) {
        return at(r, WT_IN_WORKLOAD);
    }
    double stated_flops = wt_workload_flops(q->list, q->pass.precision);
    bool contradicted = false;
    for (wt_precision p = 0; p < WT_PRECISION_COUNT; p++) {
        double flops = wt_workload_flops(q->list, p);
        if (flops > 0 && !check_unit(r, q->gpu, p, WT_IN_WORKLOAD)) {
            return false;
        }
        contradicted |= flops > stated_flops;
    }
    if (contradicted ||
        (stated_flops == 0 && q->list->kernels[0].kernel.precision != q->pass.precision)) {
        ignore(r, WT_IN_PRECISION, "a kernel list, which states its own");
    }
    for (wt_input input = WT_IN_PHASE; input < WT_INPUT_COUNT; input++) {
        ignore(r, input, "a kernel list");
    }
    return true;
}

static bool read_shape(const reader *r, wt_question *q) {
    q->pass.batch = 1;
    q->pass.tokens = NAN;
    if (q->model->kind == WT_VISION) {
        ignore(r, WT_IN_TOKENS, "a vision model");
    } else if (!text(r, WT_IN_TOKENS)) {
        wt_error_set(r->error, WATTLE_BAD_INPUT, "%s needs a number of tokens", q->subject);
        wt_error_set_remedy(r->error,
                            "give --tokens or a tokens column: the length of each prompt");
        return at(r, WT_IN_TOKENS);
    } else if (!whole(r, WT_IN_TOKENS, &q->pass.tokens)) {
        return false;
    }
    if (!whole(r, WT_IN_BATCH, &q->pass.batch)) {
        return false;
    }
    return wt_check_whole("batch x tokens", q->pass.batch * wt_model_tokens(q->model, &q->pass), 1,
                          WT_MAX_DIMENSION, r->error) ||
           wt_table_at(r->questions->table, r->row, r->error);
}

static bool read_head(const reader *r, bool *head) {
    const char *given = text(r, WT_IN_HEAD);
    double value = 1;
    if (given && (wt_same_name(given, "true") || wt_same_name(given, "false"))) {
        value = wt_same_name(given, "true");
    } else if (given && !number(r, WT_IN_HEAD, &value)) {
        return false;
    }
    *head = value != 0;
    return wt_check_whole("head", value, 0, 1, r->error) || at(r, WT_IN_HEAD);
}

static bool read_pass(const reader *r, wt_question *q) {
    static const char *const phases[] = {"prefill", "decode", "generate", "train"};
    static const char *const attentions[] = {"fused", "naive"};
    size_t phase = 0;
    size_t attention = 0;
    double tp = 1;
    if (!choice(r, WT_IN_PHASE, phases, WT_COUNT(phases), 1, &phase) ||
        !choice(r, WT_IN_ATTENTION, attentions, WT_COUNT(attentions), 2, &attention) ||
        !whole(r, WT_IN_TP, &tp) || !read_head(r, &q->pass.head) || !read_shape(r, q)) {
        return false;
    }
    if (tp != 1) {
        wt_error_set(r->error, WATTLE_BAD_INPUT, "tp %.0f is not supported", tp);
        wt_error_set_remedy(r->error, "wattle predicts for one GPU only");
        return at(r, WT_IN_TP);
    }
    q->pass.fused_attention = attention == 0;
    ignore(r, WT_IN_NEW_TOKENS, "prefill");
    ignore(r, WT_IN_OPTIMIZER, "prefill");
    for (wt_input input = WT_IN_KV_HEADS; input < WT_INPUT_COUNT; input++) {
        ignore(r, input, "a model, whose config decides");
    }
    return check_unit(r, q->gpu, q->pass.precision, WT_IN_PRECISION);
}

static bool read_model(const reader *r, wt_question *q) {
    const wt_model *model = wt_catalog_model(r->questions->catalog, q->subject,
                                             column(r, WT_IN_MODEL)->table->source, r->error);
    if (!model) {
        return at(r, WT_IN_MODEL);
    }
    q->model = model;
    if (!read_pass(r, q)) {
        return false;
    }
    if (model->positions > 0 && q->pass.tokens > model->positions) {
        caution(r, model, "%.0f tokens is past the context length of %s, which is %.0f",
                q->pass.tokens, q->subject, model->positions);
    }
    if (model->is_builtin && strchr(q->subject, '/')) {
        caution(r, model, "there is no folder %s, so the built-in model of that name is used",
                q->subject);
    }
    if (model->traits & WT_QUANTIZED) {
        caution(r, model, "%s is quantized, but is predicted with %s weights", q->subject,
                wt_precision_name(q->pass.precision));
    }
    double needed_gib = wt_model_memory_bytes(model, &q->pass) / 0x1p30;
    if (needed_gib > q->gpu->memory_gib) {
        caution(r, q->gpu, "%s would not fit: it needs at least %s GiB, and %s has %s", q->subject,
                wt_rounded(needed_gib).text, q->gpu->name,
                wt_number_text(q->gpu->memory_gib, 4).text);
    }
    return true;
}

static bool read_subject(const reader *r, wt_question *q) {
    const char *list = text(r, WT_IN_WORKLOAD);
    const char *model = text(r, WT_IN_MODEL);
    if (!list != !model) {
        q->subject = list ? list : model;
        ignore(r, WT_IN_KERNEL, "a model or a kernel list");
        return list ? read_list(r, q) : read_model(r, q);
    }
    if (!list && text(r, WT_IN_KERNEL)) {
        wt_error_set(r->error, WATTLE_BAD_INPUT,
                     "kernel %.100s: rows of single kernels are not supported",
                     text(r, WT_IN_KERNEL));
    } else {
        wt_error_set(r->error, WATTLE_BAD_INPUT, "%s named",
                     list ? "both a model and a workload are" : "no model or workload is");
    }
    wt_error_set_remedy(r->error, "give one of --model (a name or a config.json) and --workload (a "
                                  "kernel list), as a flag or a column");
    return wt_table_at(r->questions->table, r->row, r->error);
}

bool wt_question_read(const wt_questions *questions, size_t row, wt_question *question,
                      wattle_error *error) {
    static const char *const engines[] = {"pytorch", "vllm"};
    const reader r = {questions, row, error};
    *question = (wt_question){.pass.precision = WT_BF16};
    const char *precision = text(&r, WT_IN_PRECISION);
    size_t engine = 0;
    return read_gpu(&r, question) && read_clock(&r, question) && read_cap(&r, question) &&
           choice(&r, WT_IN_ENGINE, engines, WT_COUNT(engines), 1, &engine) &&
           (!precision || wt_precision_parse(precision, &question->pass.precision, error) ||
            at(&r, WT_IN_PRECISION)) &&
           read_subject(&r, question);
}

/* Other columns pass through, so a mistyped one would leave its default in force unremarked. */
static void caution_slips(const wt_questions *questions, wt_input absent) {
    const wattle_table *table = questions->table;
    for (size_t i = 0; i < wattle_table_columns(table); i++) {
        const char *name = wattle_table_column_name(table, i);
        if (wt_is_slip(name, wt_input_columns[absent])) {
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

const wt_workload *wt_question_kernels(const wt_question *question, wt_workload *storage,
                                       wattle_error *error) {
    if (question->list) {
        return question->list;
    }
    wt_model_prefill(question->model, &question->pass, storage);
    return !storage->failed || wt_no_memory(error) ? storage : NULL;
}
