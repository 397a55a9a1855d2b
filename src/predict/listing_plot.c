/* Ranked predictions, as energy against time. */
#include "predict/listing_rows.h"

#include "report/plot.h"

#include <string.h>

/* A sixth series would be blue circles, like the first. */
enum { MOST_PLOTTED = 1000, MOST_COLOURS = 5 };

static const char *gpu_of(const wt_listing *l, size_t row) {
    return *wt_listing_gpu(l, row) ? wt_listing_gpu(l, row) : "choices";
}

void wt_listing_plot(const wt_listing *l) {
    char label[64];
    snprintf(label, sizeof label, "Energy%s", wt_per(l->each).text);
    bool by_token = !isnan(l->entries[0].token_s);
    const wt_plot_options options = {
        .name = "choices",
        .caption = "Lower and further left is better. The bar is the best choice's 90% interval.",
        .x = {by_token ? "Time a token" : "Time", WT_SECONDS, .log = true},
        .y = {label, WT_JOULES, .log = true}};
    wt_plot *plot = wt_report_plot(l->report, &options, "Energy against time");
    wt_keys gpus = {0};
    wt_series *by_gpu[MOST_COLOURS] = {NULL};
    wt_series *unsuited = wt_plot_series(plot, WT_SERIES_EXCLUDED, "too slow or too large");
    wt_text name = {0};
    for (size_t i = 0; i < l->count && i < MOST_PLOTTED && l->entries[i].verdict == WT_SUITS; i++) {
        wt_keys_add(&gpus, gpu_of(l, i), strlen(gpu_of(l, i)));
    }
    size_t named = gpus.count > MOST_COLOURS ? MOST_COLOURS - 1 : MOST_COLOURS;
    for (size_t i = 0; i < l->count && i < MOST_PLOTTED; i++) {
        const wt_entry *e = &l->entries[i];
        const char *gpu = gpu_of(l, i);
        size_t colour = wt_keys_add(&gpus, gpu, strlen(gpu));
        colour = colour < MOST_COLOURS ? colour : MOST_COLOURS - 1;
        if (e->verdict == WT_SUITS && !by_gpu[colour]) {
            by_gpu[colour] =
                wt_plot_series(plot, WT_SERIES_POINTS, colour < named ? gpu : "others");
        }
        wt_series *into = e->verdict != WT_SUITS ? unsuited
                          : i > 0                ? by_gpu[colour]
                                                 : wt_plot_series(plot, WT_SERIES_HIGHLIGHT, gpu);
        double factor = i == 0 ? e->factor : NAN;
        wt_series_add_range(into, by_token ? e->token_s : e->time_s, e->each_j, e->each_j / factor,
                            e->each_j * factor);
        wt_listing_name_row(l, i, &name);
        wt_series_label(into, "%s", wt_text_string(&name));
    }
    wt_keys_free(&gpus);
    wt_text_free(&name);
}
