/* What a live search will try. */
#include "tune/live.h"

#include <math.h>
#include <stdlib.h>

static bool narrow(wt_live *live, wattle_error *error) {
    const wt_device *device = &live->device;
    const double *from = device->settings;
    const double *end = from + device->setting_count;
    while (from < end && *from < live->live.lowest) {
        from++;
    }
    while (end > from && live->options.default_setting > 0 &&
           end[-1] > live->options.default_setting) {
        end--;
    }
    live->settings = (wt_settings){from, (size_t)(end - from)};
    live->options.default_setting = 0; /* now the highest */
    if (live->settings.count < WT_LEAST_SETTINGS) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s has %zu setting%s to try, and a curve takes %d",
                     device->name, live->settings.count, wt_plural(live->settings.count),
                     WT_LEAST_SETTINGS);
        return wt_remedy(
            error, "it has %zu in all, from %s to %s", device->setting_count,
            wt_setting_text(device->knob, device->settings[0]).text,
            wt_setting_text(device->knob, device->settings[device->setting_count - 1]).text);
    }
    return true;
}

/* Every shard has the default, by which the shards are levelled when they merge. It comes first in
 * each pass; the rest are shuffled, so that drift, such as warming up, does not look like a trend.
 */
static bool lay_out(wt_live *live, wattle_error *error) {
    size_t available = live->settings.count;
    size_t count = live->live.runs && live->live.runs < available ? live->live.runs : available;
    size_t mine = wt_shard_size(live->shard, count - 1);
    size_t *order = calloc(mine + 1, sizeof *order);
    live->plan = calloc((mine + 1) * live->live.repeats, sizeof *live->plan);
    bool ok = order && live->plan;
    for (size_t pass = 0; ok && pass < live->live.repeats; pass++) {
        live->plan[live->plan_count++] = live->settings.values[available - 1];
        wt_block_order(live->options.seed, pass, order, mine);
        for (size_t i = 0; i < mine; i++) {
            size_t nth = wt_shard_block(live->shard, order[i]);
            live->plan[live->plan_count++] =
                live->settings.values[(nth * (available - 1) + (count - 1) / 2) / (count - 1)];
        }
    }
    free(order);
    return ok || wt_no_memory(error);
}

bool wt_live_plan(wt_live *live, wattle_error *error) {
    enum { USUAL_RUNS = 6 };
    if (!live->live.all && !live->live.runs) {
        live->live.runs = USUAL_RUNS;
    }
    return narrow(live, error) && (!live->live.all || lay_out(live, error));
}

void wt_live_intent(const wt_live *live, wt_text *text) {
    const wt_device *device = &live->device;
    const wt_settings *settings = &live->settings;
    wt_text_printf(text, "This changes the %s of ", wt_knob(device->knob)->noun);
    if (live->live.cpu) {
        wt_text_printf(text, "the CPUs");
    } else {
        wt_text_printf(text, "GPU %u (%s)", device->gpu_index, device->name);
    }
    wt_text_printf(text, " for all its users, between %s and %s, ",
                   wt_number_text(settings->values[0], 6).text,
                   wt_setting_text(device->knob, settings->values[settings->count - 1]).text);
    if (live->live.online) {
        wt_text_printf(text, "while the command runs");
    } else {
        size_t runs = live->plan ? live->plan_count : live->live.runs * live->live.repeats;
        runs += live->live.warmups;
        wt_text_printf(text, "for %s%zu run%s", live->plan ? "" : "up to ", runs, wt_plural(runs));
    }
    wt_text_printf(text, ". Afterwards ");
    device->kind->describe_undo(device, text);
    wt_text_printf(text, ".");
}

void wt_live_describe_plan(const wt_live *live, wattle_report *report) {
    wattle_knob knob = live->device.knob;
    double first[WT_BLIND_SETTINGS] = {live->settings.values[live->settings.count - 1]};
    wt_point top = {.setting = first[0], .power_w = NAN, .actual_mhz = NAN};
    wt_sweep start = {.knob = knob, .points = &top, .count = 1, .devices = 1};
    const double *plan = live->plan ? live->plan : first;
    size_t count = live->plan
                       ? live->plan_count
                       : 1 + wt_more_settings(&start, live->settings, WT_BLIND_SETTINGS, first + 1);
    wt_text text = {0};
    wt_live_intent(live, &text);
    wt_report_say(report, WT_BLOCK_ANSWER, "A dry run: nothing was changed, and nothing was run.");
    wt_report_say(report, WT_BLOCK_NOTE, "%s", wt_text_string(&text));
    text.length = 0;
    for (size_t i = 0; i < count; i++) {
        wt_text_printf(&text, "%s%s", i ? ", " : "", wt_setting_text(knob, plan[i]).text);
        wattle_table_set_number(report->rows, i, wt_knob(knob)->column, plan[i]);
    }
    wt_report_say(report, WT_BLOCK_NOTE, "It would run %s at %s%s.", live->workload.data,
                  wt_text_string(&text),
                  live->plan ? ""
                             : " (lower, if the first does not hold or bind), and then "
                               "wherever the curve so far puts the best");
    report->failed |= text.failed;
    report->rows_key = "plan";
    wt_text_free(&text);
}
