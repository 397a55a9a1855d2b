/* One prediction, in words. */
#include "predict/answer.h"

static const char *plural(double count) {
    return count == 1 ? "" : "s";
}

static void say_answer(wattle_report *report, const wt_question *q, const wt_answer *a) {
    const wt_outcome *out = &a->outcome;
    wt_yield yield = wt_question_yield(q);
    char each[112] = "";
    char gpus[32] = "";
    if (yield.name) {
        snprintf(each, sizeof each, ", %s%s",
                 wt_quantity(out->energy_j / yield.count, WT_JOULES).text, wt_per(yield.name).text);
    }
    if (q->pass.tp > 1) {
        snprintf(gpus, sizeof gpus, "%.0f x ", q->pass.tp);
    }
    wt_report_title(report, "%s on %s%s", q->subject, gpus, q->gpu->name);
    wt_report_say(report, WT_BLOCK_ANSWER, "%s on %s%s: %s at %s, %s (90%%: %s to %s)%s",
                  q->subject, gpus, q->gpu->name, wt_quantity(out->time_s, WT_SECONDS).text,
                  wt_quantity(out->power_w, WT_WATTS).text,
                  wt_quantity(out->energy_j, WT_JOULES).text,
                  wt_quantity(out->energy_j / a->confidence.factor, WT_JOULES).text,
                  wt_quantity(out->energy_j * a->confidence.factor, WT_JOULES).text, each);
}

static void name_pass(const wt_question *q, wt_text *text) {
    static const char *const optimizers[] = {"AdamW", "SGD", "no optimizer"};
    const wt_pass *p = &q->pass;
    const char *precision = wt_precision_name(p->precision);
    wt_short_text batch = wt_number_text(p->batch, 15);
    if (p->phase == WT_DECODE) {
        wt_text_printf(text, "%s %s decoding step of %s sequence%s with %.0f tokens cached",
                       p->engine == WT_VLLM ? "a busy server's mean" : "one", precision, batch.text,
                       plural(p->batch), p->tokens);
    } else if (p->phase == WT_GENERATE) {
        wt_text_printf(text, "%s %s request%s of %.0f tokens in and %.0f out", batch.text,
                       precision, plural(p->batch), p->tokens, p->new_tokens);
    } else if (wt_model_takes_images(q->model)) {
        wt_text_printf(text, "one %s %s of %s image%s", precision,
                       p->phase == WT_TRAIN ? "training step" : "forward pass", batch.text,
                       plural(p->batch));
    } else {
        wt_text_printf(text, "one %s %s of %s x %.0f tokens", precision,
                       p->phase == WT_TRAIN ? "training step" : "forward pass", batch.text,
                       p->tokens);
    }
    wt_text_printf(text, " in %s%s%s", p->engine == WT_VLLM ? "vLLM" : "eager PyTorch",
                   p->fused_attention ? "" : ", with naive attention",
                   p->head ? "" : ", without the output layer");
    if (p->phase == WT_TRAIN) {
        wt_text_printf(text, ", with %s%s", optimizers[p->optimizer],
                       p->recompute ? " and recomputation" : "");
    }
}

static void say_workload(wattle_report *report, const wt_question *q, const wt_answer *a) {
    wt_text text = {0};
    if (q->model) {
        name_pass(q, &text);
    } else if (q->recording) {
        wt_text_printf(&text, "one pass through the %s in %s",
                       q->recording->is_trace ? "trace" : "list",
                       q->pass.engine == WT_VLLM ? "a CUDA graph" : "eager PyTorch");
    } else {
        wt_text_printf(&text, "one launch, timed by itself");
    }
    wt_report_say(report, WT_BLOCK_SENTENCE, "Predicted for the GPU%s alone: %s.",
                  plural(q->pass.tp), wt_text_string(&text));
    report->failed |= text.failed;
    wt_text_free(&text);
    if (q->pass.phase == WT_GENERATE && q->pass.new_tokens > 1) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "%s first token takes %s, and each after it %s.",
                      q->pass.engine == WT_VLLM && q->pass.batch > 1 ? "If they start together, the"
                                                                     : "The",
                      wt_quantity(wt_first_token_s(q, a), WT_SECONDS).text,
                      wt_quantity(wt_token_s(q, a), WT_SECONDS).text);
    }
    if (q->recording && q->recording->is_trace) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "From its operators' shapes, its kernels take %s.",
                      wt_quantity(a->outcome.device_s, WT_SECONDS).text);
    }
    if (q->recording && q->recording->recorded_kernels > 0) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "On the GPU that it was recorded on, they took %s.",
                      wt_quantity(q->recording->recorded_kernel_s, WT_SECONDS).text);
    }
    if (q->model) {
        double count = wt_model_parameters(q->model).all;
        wt_report_say(
            report, WT_BLOCK_SENTENCE, "It has %s %s parameters, and needs at least %s GiB%s.",
            wt_rounded(count / (count < 1e9 ? 1e6 : 1e9)).text, count < 1e9 ? "million" : "billion",
            wt_rounded(q->memory_bytes / 0x1p30).text, q->pass.tp > 1 ? " on each GPU" : "");
    }
}

static void say_limits(wattle_report *report, const wt_question *q, const wt_answer *a) {
    const wt_outcome *out = &a->outcome;
    bool only_prompts =
        q->pass.phase == WT_GENERATE && q->pass.new_tokens > 1 && !a->parts[1].cap_binds;
    if (out->cap_binds) {
        wt_report_say(
            report, WT_BLOCK_SENTENCE, "The %.0f W power cap holds the clock to about %s%s.",
            q->setting.power_cap_w,
            wt_quantity(10 * round((only_prompts ? a->parts : out)->freq_mhz / 10), WT_MEGAHERTZ)
                .text,
            only_prompts ? " during the prompts" : "");
    } else {
        wt_report_say(report, WT_BLOCK_SENTENCE, "The clock is %s %s.",
                      q->clock_locked ? "locked at" : "at its highest,",
                      wt_quantity(out->freq_mhz, WT_MEGAHERTZ).text);
    }
    if (out->host_s > out->device_s) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "The host cannot launch kernels as fast as the GPU runs them, so the time "
                      "depends on its CPU.");
    }
    if (q->model && q->pass.engine == WT_VLLM && q->gpu->serving_note[0]) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "%s", q->gpu->serving_note);
    }
}

static void list_item(wt_text *list, bool present, const char *name, const char *suffix) {
    if (present) {
        wt_text_printf(list, "%s%s%s", list->length ? " or " : "", name, suffix);
    }
}

static const char *kind_of(const wt_question *q) {
    if (!q->model && !q->recording) {
        return "such kernels";
    }
    return q->pass.engine == WT_VLLM   ? "runs of vLLM"
           : q->pass.phase == WT_TRAIN ? "training steps"
                                       : "runs of eager PyTorch";
}

static void say_basis(wattle_report *report, const wt_question *q, const wt_confidence *c) {
    if (c->basis == WT_FORECAST) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "This is a forecast from a datasheet: %s has not been calibrated.",
                      q->gpu->name);
        return;
    }
    if (c->basis == WT_CALIBRATED || c->unseen_kind) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "This is %s: the profile was fitted %s %s.",
                      wt_basis_name(c->basis), c->unseen_kind ? "without any" : "to measured",
                      kind_of(q));
        return;
    }
    wt_text unseen = {0};
    list_item(&unseen, c->unseen_clock, "this clock", "");
    list_item(&unseen, c->unseen_power, "power readings", "");
    for (wt_class i = 0; i < WT_CLASS_COUNT; i++) {
        list_item(&unseen, c->unseen_classes[i],
                  i == WT_CLASS_ATTENTION ? "fused attention" : wt_class_name(i),
                  i == WT_CLASS_ATTENTION ? "" : " kernels");
    }
    for (wt_feature i = 0; i < WT_FEATURE_COUNT; i++) {
        list_item(&unseen, c->unseen_features[i], wt_feature_name(i), "");
    }
    list_item(&unseen, c->unseen_unaligned, "odd-sized GEMMs", "");
    for (wt_precision i = 0; i < WT_PRECISION_COUNT; i++) {
        list_item(&unseen, c->unseen_precisions[i], wt_precision_name(i), "");
    }
    wt_report_say(report, WT_BLOCK_SENTENCE,
                  "This is extrapolated: the profile was fitted to %s without %s.", kind_of(q),
                  wt_text_string(&unseen));
    report->failed |= unseen.failed;
    wt_text_free(&unseen);
}

void wt_answer_describe(wattle_report *report, const wt_question *question,
                        const wt_answer *answer) {
    say_answer(report, question, answer);
    say_workload(report, question, answer);
    say_limits(report, question, answer);
    say_basis(report, question, &answer->confidence);
}
