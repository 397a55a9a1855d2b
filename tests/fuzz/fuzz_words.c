/* What is typed on a command line or found in a variable. Commands are only taken apart, not run.
 */
#include "support.h"

#include "base/array.h"
#include "base/units.h"
#include "bench/script.h"
#include "cli/commands.h"
#include "logs/job_hosts.h"
#include "logs/paths.h"
#include "logs/stamp.h"
#include "meter/gpu_list.h"
#include "run/blocks.h"
#include "run/job_place.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <wattle/store.h>

static void read_quantities(const char *text) {
    for (wt_unit unit = WT_PLAIN; unit <= WT_BYTES; unit++) {
        double value = 0;
        if (wt_quantity_parse(text, unit, 1, &value)) {
            REQUIRE(isfinite(value) && wt_quantity(value, unit).text[0]);
        }
    }
}

/* Our own fast paths must agree with the C library, to the bit. */
static void read_number(const char *text) {
    double value = 0;
    double again = 0;
    if (wt_number_parse(text, &value)) {
        REQUIRE(value == strtod(text, NULL));
        REQUIRE(wt_number_parse(wt_number_text(value, 17).text, &again) && again == value);
        REQUIRE(wt_rounded(value).text[0] && wt_fixed(value, 2).text[0]);
        REQUIRE(wt_percent(value).text[0]);
    }
}

static void read_stamp(const char *text) {
    wt_stamp stamp;
    const char *rest = wt_stamp_leading(text, &stamp);
    if (rest) {
        REQUIRE(rest > text && rest <= text + strlen(text));
        wt_stamp_clock clock = {0};
        double time_s = wt_stamp_clock_read(&clock, &stamp);
        REQUIRE(isfinite(time_s) && wt_stamp_clock_text(&clock, time_s).text[0]);
    }
}

static void read_gpu_list(const char *text) {
    wt_list_entry entry;
    for (const char *rest = text; wt_list_next(&rest, &entry);) {
        size_t place = wt_list_place(text, wt_list_index(&entry), "GPU-8f6c1d2e");
        REQUIRE(place == WT_NO_DOMAIN || place < wt_list_length(text));
    }
}

static void read_script(const char *text) {
    wt_text made = {0};
    if (wt_script_is_simple(text)) {
        wt_script_words(text, "a 'b", &made);
    }
    wt_script_line(text, "a 'b", &made);
    (void)wt_script_unsafe_place(text);
    wt_text_free(&made);
}

static void read_job(const char *text) {
    static const char *const variables[] = {"SLURM_JOB_ID", "SLURM_TASKS_PER_NODE", "SLURM_PROCID"};
    wattle_error error = {0};
    wt_shard shard;
    if (fuzz_check(wt_shard_parse(text, &shard, &error), &error)) {
        REQUIRE(wt_shard_has(shard, wt_shard_block(shard, 3)));
    }
    wt_keys hosts = {0};
    fuzz_check(wt_hosts_expand(text, &hosts, &error), &error);
    wt_keys_free(&hosts);
    for (size_t i = 0; i < WT_COUNT(variables); i++) {
        REQUIRE(setenv(variables[i], text, 1) == 0);
    }
    REQUIRE(setenv("SLURM_NODEID", "5", 1) == 0 && wt_job_place_here().rank >= -1);
}

static void read_pattern(const char *text) {
    wattle_error error = {0};
    if (fuzz_check(wt_pattern_check(text, &error), &error)) {
        wattle_table *labels = wattle_table_new();
        REQUIRE(labels);
        wt_pattern_match(text, "logs/a100/md_big_1410.csv", labels);
        wt_pattern_match(text, text, labels);
        wattle_table_free(labels);
    }
}

static void read_filters(const char *text) {
    const wattle_store_filter filters[] = {
        {.ids = &text, .id_count = 1}, {.where = &text, .where_count = 1}, {.since = text}};
    for (size_t i = 0; i < WT_COUNT(filters); i++) {
        wattle_error error = {0};
        wt_path absent = wt_path_in(fuzz_folder(), "runs.db");
        fuzz_finish(wattle_store_list(absent.text, &filters[i], &error), &error);
    }
}

/* It cuts the text into words. */
static void read_arguments(char *text) {
    char *words[17] = {0};
    int count = 0;
    while (text && count < 16) {
        words[count++] = strsep(&text, " ");
    }
    wattle_error error = {0};
    cli_args args;
    fuzz_check(cli_parse(count % 2 ? &cli_run : &cli_import, count, words, &args, &error), &error);
    cli_args_free(&args);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_string(data, size);
    read_quantities(text);
    read_number(text);
    read_stamp(text);
    read_gpu_list(text);
    read_script(text);
    read_job(text);
    read_pattern(text);
    read_filters(text);
    read_arguments(text);
    free(text);
    return 0;
}
