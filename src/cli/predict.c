#include "cli/commands.h"

#include "base/array.h"
#include "base/units.h"
#include "table/table.h"

#include <math.h>
#include <string.h>
#include <wattle/predict.h>

/* Those before "table" are columns. */
static const cli_option options[] = {
    {"gpu", "GPU", "a name from wattle gpus, all, or the path of a profile", CLI_READS},
    {"model", "MODEL", "a built-in name, or a Hugging Face config.json or its folder", CLI_READS},
    {"workload", "FILE", "a PyTorch profiler trace or a kernel list, in place of a model",
     CLI_READS},
    {"engine", "NAME", "pytorch (eager; the default) or vllm", CLI_ONCE},
    {"phase", "NAME", "prefill (default), decode, generate or train", CLI_ONCE},
    {"batch", "N", "sequences or images at once; requests in flight (default 1)", CLI_ONCE},
    {"tokens", "N", "in each prompt; for decode, in each sequence's cache", CLI_ONCE},
    {"new-tokens", "N", "that generate gives each sequence", CLI_ONCE},
    {"precision", "NAME", "bf16 (default), fp16, tf32, fp32, fp8, int8, fp4 or int4", CLI_ONCE},
    {"kv-precision", "NAME", "of the KV cache (default: 16 bits)", CLI_ONCE},
    {"tp", "N", "GPUs that share the model (default 1)", CLI_ONCE},
    {"ep", "N", "ways in which they share out whole experts (default: tp)", CLI_ONCE},
    {"freq", "MHZ", "a locked core clock, or all (default: the highest)", CLI_ONCE},
    {"power-cap", "WATTS", "a power limit, or all (default: the card's own)", CLI_ONCE},
    {"attention", "KIND", "fused (default), or naive: separate matmuls and a softmax", CLI_ONCE},
    {"head", "0|1", "0 leaves out the output layer (default 1)", CLI_ONCE},
    {"optimizer", "NAME", "for train: adamw (default), sgd or none", CLI_ONCE},
    {"recompute", "0|1", "for train: 1 recomputes each layer's activations", CLI_ONCE},
    {"kernel", "NAME", "gemm, attention_prefill, attention_decode, moe, all_reduce...", CLI_ONCE},
    {"m", "N", "gemm: rows of the result", CLI_ONCE},
    {"n", "N", "gemm: columns of the result", CLI_ONCE},
    {"k", "N", "gemm: the length of each sum", CLI_ONCE},
    {"heads", "N", "attention: query heads", CLI_ONCE},
    {"kv-heads", "N", "attention: key and value heads (default: heads)", CLI_ONCE},
    {"head-dim", "N", "attention: the width of a head", CLI_ONCE},
    {"window", "N", "attention: a sliding window", CLI_ONCE},
    {"hidden", "N", "moe: the model's width", CLI_ONCE},
    {"intermediate", "N", "moe: an expert's width", CLI_ONCE},
    {"experts", "N", "moe: how many there are", CLI_ONCE},
    {"top-k", "N", "moe: how many each token is given to", CLI_ONCE},
    {"skew", "X", "moe: the exponent of their popularity (default 0, even)", CLI_ONCE},
    {"size", "BYTES", "collectives: of the whole tensor", CLI_ONCE},
    {"library", "NAME", "collectives: nccl or vllm (default: the engine's)", CLI_ONCE},
    {"table", "FILE", "predict each row; the flags above replace its columns", CLI_READS},
    {"max-time", "TIME", "rank choices that take longer than this last", CLI_ONCE},
    {"max-first-token", "TIME", "likewise, for the time to the first token", CLI_ONCE},
    {"max-token-time", "TIME", "likewise, for the time of each token after it", CLI_ONCE},
    {"max-memory", "SIZE", "likewise, for what a model needs on each GPU, as in 24GB", CLI_ONCE},
    {"rank", NULL, "rank a table's rows too, by energy a token or sample", CLI_ONCE},
    {"rate", "N", "requests a second: gives the GPUs needed, and energy a request", CLI_ONCE},
    {"host-power", "WATTS", "add what the rest of the node draws for each GPU", CLI_ONCE},
    {"pue", "X", "multiply by the building's power usage effectiveness", CLI_ONCE},
    {"price", "X", "of a kWh, in any currency", CLI_ONCE},
    {"carbon", "GRAMS", "of CO2 for each kWh", CLI_ONCE},
    {"explain", NULL, "list each kernel's time and energy, and what bounds it", CLI_ONCE},
    CLI_DECIMAL_OPTION,
    CLI_OUTPUT_OPTIONS,
    {0},
};

/* A flag is its column's name with dashes and without the unit. */
static size_t column_of(wattle_table *row, const char *flag) {
    const char *unit = strcmp(flag, "freq") == 0        ? "_mhz"
                       : strcmp(flag, "power-cap") == 0 ? "_w"
                       : strcmp(flag, "size") == 0      ? "_bytes"
                                                        : "";
    char name[32];
    snprintf(name, sizeof name, "%s%s", flag, unit);
    for (char *dash = strchr(name, '-'); dash; dash = strchr(dash, '-')) {
        *dash = '_';
    }
    return wt_table_column(row, name);
}

static bool flags_to_row(const cli_args *args, wattle_table *row, wattle_error *error) {
    for (const cli_option *option = options; strcmp(option->name, "table") != 0; option++) {
        const char *value = cli_value(args, option->name);
        if (value && wt_is_missing(value)) {
            return wt_bad_input(error, "--%s cannot be \"%s\"", option->name, value);
        }
        if (value) {
            wt_table_put(row, 0, column_of(row, option->name), WT_CELL_UNTYPED, value,
                         strlen(value));
        }
    }
    return !row->failed || wt_no_memory(error);
}

static const char *example_of(wt_unit unit) {
    return unit == WT_SECONDS ? "a time, such as 50ms or 2s"
           : unit == WT_BYTES ? "a size with its unit, such as 24GB or 22GiB"
                              : "a number of 0 or more";
}

static bool read_settings(const cli_args *args, wattle_predict_options *o, wattle_error *error) {
    const struct {
        const char *flag;
        wt_unit unit;
        double *value;
    } numbers[] = {
        {"max-time", WT_SECONDS, &o->max_time_s},
        {"max-first-token", WT_SECONDS, &o->max_first_token_s},
        {"max-token-time", WT_SECONDS, &o->max_token_s},
        {"max-memory", WT_BYTES, &o->max_memory_bytes},
        {"rate", WT_PLAIN, &o->rate},
        {"host-power", WT_WATTS, &o->host_power_w},
        {"pue", WT_PLAIN, &o->pue},
        {"price", WT_PLAIN, &o->price_per_kwh},
        {"carbon", WT_PLAIN, &o->carbon_g_per_kwh},
    };
    for (size_t i = 0; i < WT_COUNT(numbers); i++) {
        const char *text = cli_value(args, numbers[i].flag);
        wt_unit unit = numbers[i].unit;
        double *value = numbers[i].value;
        bool is_limit = unit == WT_SECONDS || unit == WT_BYTES; /* for which 0 would mean none */
        if (text && !(wt_quantity_parse(text, unit, unit == WT_BYTES ? NAN : 1, value) &&
                      (is_limit ? *value > 0 : *value >= 0))) {
            wt_error_set(error, WATTLE_BAD_INPUT, "--%s cannot be \"%.100s\"", numbers[i].flag,
                         text);
            return wt_remedy(error, "give %s", example_of(unit));
        }
    }
    o->rank = cli_value(args, "rank") != NULL;
    o->explain = cli_value(args, "explain") != NULL;
    return true;
}

static wattle_report *predict(const cli_args *args, const wattle_table *flags,
                              const wattle_predict_options *settings, wattle_error *error) {
    const char *path = cli_value(args, "table");
    if (!path && wattle_table_rows(flags) == 0) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "predict needs a GPU and a model, a workload or a table");
        wt_error_set_remedy(error, "try: wattle predict --model gpt2 --gpu a10 --tokens 512");
        return NULL;
    }
    wattle_table *table = path ? cli_read_table(args, path, error) : NULL;
    wattle_report *report =
        table || !path ? wattle_predict_with(table, flags, settings, error) : NULL;
    wattle_table_free(table);
    return report;
}

static int run(const cli_args *args, wattle_error *error) {
    wattle_table *flags = wattle_table_new();
    wattle_predict_options settings = {0};
    bool ok = (flags || wt_no_memory(error)) && flags_to_row(args, flags, error) &&
              read_settings(args, &settings, error) && cli_check_outputs(args, error);
    wattle_report *report = ok ? predict(args, flags, &settings, error) : NULL;
    wattle_table_free(flags);
    return cli_deliver(args, report, stdout, error);
}

const cli_command cli_predict = {
    .name = "predict",
    .summary = "the time, power and energy of a workload on a GPU, without running it",
    .usage = "predict --gpu GPU --model MODEL --tokens N [OPTIONS]\n"
             "predict --gpu GPU --workload FILE [OPTIONS]\n"
             "predict --gpu GPU --kernel NAME SIZES... [OPTIONS]\n"
             "predict --table FILE [OPTIONS]",
    .description =
        "Predicts the time, and the GPUs' power and energy with a 90% interval. Flags take\n"
        "lists, such as --batch 1,8,64: every combination is predicted, and ranked by\n"
        "energy a token or sample. A table has a column for each flag that it uses\n"
        "(freq_mhz, power_cap_w and size_bytes with their units); --csv copies its rows\n"
        "and adds the predictions. Built-in models include llama-3.1-8b, qwen3-30b-a3b,\n"
        "deepseek-v3, bert-large, vit-base and resnet-50; any other name lists them all.",
    .options = options,
    .examples =
        "wattle predict --model gpt2 --gpu a100-40gb-pcie --batch 8 --tokens 512\n"
        "wattle predict --model llama-3.1-8b --engine vllm --phase generate --tokens 1000 \\\n"
        "    --new-tokens 300 --gpu l40s,h100-sxm --batch 1,8,64 --max-token-time 30ms\n"
        "wattle predict --model resnet-50 --phase train --gpu a10 --batch 64 --freq all\n"
        "wattle predict --workload trace.json.gz --gpu h100-sxm --explain\n"
        "wattle predict --table jobs.csv --csv predicted.csv",
    .run = run,
};
