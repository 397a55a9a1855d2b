#include "cli/commands.h"

#include "base/units.h"
#include "table/table.h"

#include <string.h>
#include <wattle/predict.h>

static const cli_option options[] = {
    {"gpu", "GPU", "a name from wattle gpus, or the path of a profile", CLI_ONCE},
    {"model", "MODEL", "a built-in name, or a Hugging Face config.json or its folder", CLI_ONCE},
    {"workload", "FILE", "a kernel list, in place of a model", CLI_ONCE},
    {"batch", "N", "sequences or images in one pass (default 1)", CLI_ONCE},
    {"tokens", "N", "the length of each sequence", CLI_ONCE},
    {"precision", "NAME", "bf16 (default), fp16, tf32 or fp32", CLI_ONCE},
    {"attention", "KIND", "fused (default), or naive: separate matmuls and a softmax", CLI_ONCE},
    {"head", "0|1", "0 leaves out the output layer (default 1)", CLI_ONCE},
    {"freq", "MHZ", "a locked core clock (default: as high as the cap allows)", CLI_ONCE},
    {"power-cap", "WATTS", "a power limit (default: the card's own)", CLI_ONCE},
    {"engine", "NAME", "pytorch, the default and only one", CLI_ONCE},
    {"phase", "NAME", "prefill, the default and only one", CLI_ONCE},
    {"tp", "N", "GPUs that share the model; only 1", CLI_ONCE},
    {"new-tokens", "N", "not used by prefill", CLI_ONCE},
    {"optimizer", "NAME", "not used by prefill", CLI_ONCE},
    {"table", "FILE", "predict each row; the flags above replace its columns", CLI_ONCE},
    CLI_DECIMAL_OPTION,
    CLI_OUTPUT_OPTIONS,
    {0},
};

/* A flag is its column's name with dashes and without the unit. */
static const struct {
    const char *flag, *column;
    wt_unit unit;
} inputs[] = {
    {"gpu", "gpu", WT_PLAIN},
    {"engine", "engine", WT_PLAIN},
    {"precision", "precision", WT_PLAIN},
    {"freq", "freq_mhz", WT_MEGAHERTZ},
    {"power-cap", "power_cap_w", WT_WATTS},
    {"workload", "workload", WT_PLAIN},
    {"model", "model", WT_PLAIN},
    {"phase", "phase", WT_PLAIN},
    {"batch", "batch", WT_PLAIN},
    {"tokens", "tokens", WT_PLAIN},
    {"new-tokens", "new_tokens", WT_PLAIN},
    {"optimizer", "optimizer", WT_PLAIN},
    {"tp", "tp", WT_PLAIN},
    {"head", "head", WT_PLAIN},
    {"attention", "attention", WT_PLAIN},
};

static bool flags_to_row(const cli_args *args, wattle_table *row, wattle_error *error) {
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++) {
        const char *value = cli_value(args, inputs[i].flag);
        double number = 0;
        if (value && wt_is_missing(value)) {
            return wt_bad_input(error, "--%s cannot be \"%s\"", inputs[i].flag, value);
        }
        if (value && inputs[i].unit != WT_PLAIN &&
            wt_quantity_parse(value, inputs[i].unit, 1, &number)) {
            wattle_table_set_number(row, 0, inputs[i].column, number);
        } else if (value) {
            wt_table_put(row, 0, wt_table_column(row, inputs[i].column), WT_CELL_UNTYPED, value,
                         strlen(value));
        }
    }
    return !row->failed || wt_no_memory(error);
}

static wattle_report *predict(const cli_args *args, const wattle_table *flags,
                              wattle_error *error) {
    const char *path = cli_value(args, "table");
    if (!path && wattle_table_rows(flags) == 0) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "predict needs a GPU and a model, a workload or a table");
        wt_error_set_remedy(error, "try: wattle predict --model gpt2 --gpu a10 --tokens 512");
        return NULL;
    }
    if (!path) {
        return wattle_predict(flags, NULL, error);
    }
    wattle_table *table = cli_read_table(args, path, error);
    wattle_report *report = table ? wattle_predict(table, flags, error) : NULL;
    wattle_table_free(table);
    return report;
}

static int run(const cli_args *args, wattle_error *error) {
    wattle_table *flags = wattle_table_new();
    bool ok = (flags || wt_no_memory(error)) && flags_to_row(args, flags, error) &&
              cli_check_outputs(args, error);
    wattle_report *report = ok ? predict(args, flags, error) : NULL;
    wattle_table_free(flags);
    return cli_deliver(args, report, stdout, error);
}

const cli_command cli_predict = {
    .name = "predict",
    .summary = "the time, power and energy of a workload on a GPU, without running it",
    .usage = "predict --gpu GPU --model MODEL --tokens N [OPTIONS]\n"
             "predict --gpu GPU --workload FILE [OPTIONS]\n"
             "predict --table FILE [OPTIONS]",
    .description =
        "Predicts one forward pass in eager PyTorch: its time, and the GPU's power and\n"
        "energy, with a 90% interval. A table has a column for each flag that it uses\n"
        "(freq_mhz and power_cap_w with their units); --csv copies its rows and adds the\n"
        "predictions. Built-in models include gpt2, bert-large, llama-3.1-8b, qwen3-8b\n"
        "and vit-base; any other name lists them all.",
    .options = options,
    .examples =
        "wattle predict --model gpt2 --gpu a100-40gb-pcie --batch 8 --tokens 512\n"
        "wattle predict --model ./config.json --gpu h100-sxm --tokens 4096 --power-cap 400\n"
        "wattle predict --workload resnet.json --gpu a10 --freq 900\n"
        "wattle predict --table jobs.csv --csv predicted.csv",
    .run = run,
};
