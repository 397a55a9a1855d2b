/* Which tool is the baseline, and which are candidates. */
#include "compare/dataset.h"

#include "base/nearest.h"
#include "compare/input_reshape.h"

#include <stdlib.h>
#include <string.h>

static bool find_tool(const wt_dataset *data, const char *what, const char *name, size_t *tool,
                      wattle_error *error) {
    *tool = wt_keys_find(&data->tools, name, strlen(name));
    if (*tool != WT_NO_KEY) {
        return true;
    }
    const char **names = calloc(data->tools.count, sizeof *names);
    for (size_t i = 0; names && i < data->tools.count; i++) {
        names[i] = wt_dataset_tool(data, i);
    }
    bool ok = (names || wt_no_memory(error)) &&
              wt_choose(what, name, names, data->tools.count, tool, error);
    free(names);
    return ok;
}

/* Numbers afresh the tools that are `kept`, and drops the runs of the others. */
static bool keep_tools(wt_dataset *data, size_t *kept, wattle_error *error) {
    wt_keys tools = {0};
    bool ok = true;
    for (size_t i = 0; i < data->tools.count; i++) {
        const char *name = wt_dataset_tool(data, i);
        ok = ok && (!kept[i] || wt_keys_add(&tools, name, strlen(name)) != WT_NO_KEY);
        kept[i] = wt_keys_find(&tools, name, strlen(name));
    }
    size_t count = 0;
    for (size_t i = 0; i < data->run_count; i++) {
        data->runs[count] = data->runs[i];
        data->runs[count].tool = kept[data->runs[i].tool];
        count += data->runs[count].tool != WT_NO_KEY;
    }
    data->run_count = count;
    data->baseline = kept[data->baseline];
    wt_keys_free(&data->tools);
    data->tools = tools;
    return ok || wt_no_memory(error);
}

static bool choose_candidates(wt_dataset *data, wattle_error *error) {
    const wattle_compare_options *options = data->options;
    size_t *kept = calloc(data->tools.count, sizeof *kept);
    bool ok = kept || wt_no_memory(error);
    for (size_t i = 0, tool = 0; ok && i < options->candidate_count; i++) {
        ok = find_tool(data, "candidate", options->candidates[i], &tool, error);
        if (ok) {
            kept[tool] = true;
        }
    }
    while (ok && !options->baseline && kept[data->baseline] &&
           data->baseline + 1 < data->tools.count) {
        data->baseline++;
    }
    if (ok && kept[data->baseline]) {
        ok = wt_bad_input(error, "\"%.200s\" cannot be both the baseline and a candidate",
                          wt_dataset_tool(data, data->baseline));
    }
    if (ok) {
        kept[data->baseline] = true;
        ok = keep_tools(data, kept, error);
    }
    free(kept);
    return ok;
}

bool wt_choose_tools(wt_dataset *data, wattle_error *error) {
    const char *table = wt_table_name(data->sources->table);
    if (data->tools.count == 0) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: no run names its tool", table);
        return wt_remedy(error, "name the column that tells the runs apart with --group");
    }
    if (data->tools.count == 1) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: every run is of the one tool \"%.200s\"", table,
                     wt_dataset_tool(data, 0));
        return wt_remedy(error, "give a second file, or name the column that differs with --group");
    }
    const char *baseline = data->options->baseline;
    return wt_check_tool_count(data->sources->table, data->tools.count, error) &&
           (!baseline || find_tool(data, "baseline", baseline, &data->baseline, error)) &&
           (data->options->candidate_count == 0 || choose_candidates(data, error));
}
