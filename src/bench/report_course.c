/* How a benchmark went: why it ended, and how it was run. */
#include "bench/report.h"

#include "base/units.h"
#include "store/store.h"

#include <math.h>

static const char *const stop_names[] = {[WT_ALL_RUNS] = "runs",
                                         [WT_PRECISE] = "precision",
                                         [WT_OUT_OF_TIME] = "budget",
                                         [WT_INTERRUPTED] = "interrupted",
                                         [WT_FAILED] = "failed"};

void wt_course_announce(wattle_report *report, const wt_course *course) {
    size_t runs = wattle_table_rows(report->rows);
    json_t *document = report->document;
    wt_report_set(report, document, "stopped", wt_json_text(stop_names[course->stop]));
    wt_report_set(report, document, "bench", course->id ? json_integer(course->id) : json_null());
    if (course->stop == WT_INTERRUPTED) {
        report->exit_status = 128 + course->signal;
        wt_report_say(report, WT_BLOCK_ANSWER, "Interrupted after %zu run%s.", runs,
                      wt_plural(runs));
    } else if (course->stop == WT_FAILED) {
        report->exit_status = (int)course->failure->status;
        wt_report_say(report, WT_BLOCK_ANSWER, "Failed after %zu run%s: %s.", runs, wt_plural(runs),
                      course->failure->message);
        wt_report_advise(report, course->failure->message, course->failure->remedy);
    }
    if (report->exit_status && course->id) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "The same command with --resume goes on from there.");
    }
}

static void say_length(wattle_report *report, const wt_course *course, double precision) {
    const wt_plan *plan = course->plan;
    size_t runs = wattle_table_rows(report->rows);
    const char *order = plan->tools.count > 1 ? " in random blocks" : "";
    const char *subject = plan->tools.count > 1 ? "ratio" : "mean";
    wt_text why = {0};
    if (course->stop == WT_OUT_OF_TIME) {
        wt_text_printf(&why, ", until the budget of %s ended",
                       wt_quantity(plan->budget_s, WT_SECONDS).text);
    } else if (course->stop == WT_ALL_RUNS && plan->precision > 0) {
        wt_text_printf(&why, ", all that --max-runs allows");
    } else if (plan->shard.count) {
        wt_text_printf(&why, ", as shard %zu of %zu", plan->shard.index, plan->shard.count);
    }
    if (!isnan(precision)) {
        wt_text_printf(&why, "; the %s is known to within %s", subject, wt_percent(precision).text);
    }
    bool short_of_aim = course->stop != WT_PRECISE && precision > plan->precision;
    if (short_of_aim && plan->precision > 0) {
        wt_text_printf(&why, ", not the %s aimed at", wt_percent(plan->precision).text);
    }
    wt_report_say(report, WT_BLOCK_NOTE, "%zu run%s%s%s.", runs, wt_plural(runs), order,
                  wt_text_string(&why));
    report->failed |= why.failed;
    wt_text_free(&why);
}

static void say_windows(wattle_report *report, const wt_course *course) {
    const wattle_table *rows = report->rows;
    double most = 1;
    double shortest_s = INFINITY;
    double shortest_window_s = INFINITY;
    for (size_t row = 0; row < wattle_table_rows(rows); row++) {
        double repeats = wt_table_number_at(rows, row, "repeats");
        double time_s = wt_table_number_at(rows, row, "time_s");
        most = fmax(most, repeats);
        shortest_s = fmin(shortest_s, time_s);
        shortest_window_s = fmin(shortest_window_s, time_s * repeats);
    }
    wt_short_text window = wt_quantity(course->window_s, WT_SECONDS);
    if (most > 1) {
        wt_report_say(
            report, WT_BLOCK_SENTENCE,
            "A short command was repeated for %s (up to %.0f times), and each such window "
            "counts as one run, with the mean of its repeats.",
            window.text, most);
    }
    if (shortest_window_s < course->window_s / 2) {
        wt_report_warn(report,
                       "runs as short as %s were measured one by one, since --prepare must come "
                       "between them; the sensor needs %s for a good reading",
                       wt_quantity(shortest_window_s, WT_SECONDS).text, window.text);
    }
    if (!course->plan->direct && shortest_s < 0.02) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "Each run includes starting a shell, which matters for one of %s.",
                      wt_quantity(shortest_s, WT_SECONDS).text);
    }
}

/* Starting short commands keeps up to half a CPU busy by itself. */
static void warn_of_others(wattle_report *report, double cpus) {
    if (cpus >= 0.7) {
        char warning[200];
        snprintf(
            warning, sizeof warning,
            "other processes kept %s CPUs busy meanwhile, and the sensors count their energy too",
            wt_number_text(cpus, cpus < 10 ? 2 : 3).text);
        wt_report_advise(
            report, warning,
            "That pulls a ratio of energy toward the ratio of time: measure on a quiet machine.");
    }
}

static void add_method(wattle_report *report, const wt_course *course) {
    const wt_plan *plan = course->plan;
    const wattle_bench_options *options = plan->given;
    wt_host host = wt_this_host();
    wt_report_say(report, WT_BLOCK_METHOD,
                  "A block runs every command once on one problem, in random order, so that drift "
                  "in the machine falls on all alike. Sensors count the whole machine, idle power "
                  "included.");
    wt_report_fact(report, "Machine", "%s: %s", host.name, host.processor);
    wt_report_fact(report, "Warm-up runs", "%zu of each", plan->warmups);
    wt_report_fact(report, "Cool-down", "%s", wt_quantity(options->cooldown_s, WT_SECONDS).text);
    wt_report_fact(report, "Seed of the order", "%llu", (unsigned long long)options->seed);
    wt_report_fact(report, "Shell", "%s", plan->direct ? "none" : plan->shell);
    for (size_t i = 0; i < options->command_count; i++) {
        const wattle_bench_command *command = &options->commands[i];
        wt_report_fact(report, "Command", "%s%s%s%s%s", command->name ? command->name : "",
                       command->name ? ": " : "", command->command,
                       command->prepare ? ", each time after " : "",
                       command->prepare ? command->prepare : "");
    }
}

void wt_course_describe(wattle_report *report, const wt_course *course, double precision) {
    const wt_plan *plan = course->plan;
    wt_report_set(report, report->document, "precision", wt_json_number(precision));
    wt_report_set(report, report->document, "seed", wt_json_number((double)plan->given->seed));
    say_length(report, course, precision);
    say_windows(report, course);
    if (course->id && !report->exit_status) {
        bool more = course->stop == WT_OUT_OF_TIME;
        wt_report_say(report, WT_BLOCK_SENTENCE, "Kept as benchmark %lld%s.", course->id,
                      more ? "; the same command with --resume adds to it" : "");
    }
    size_t blocks = wattle_table_rows(report->rows) / plan->tools.count;
    if (blocks < wt_plan_blocks(plan, 1)) {
        wt_report_warn(report, "only %zu of the %zu problems were run", blocks,
                       wt_plan_blocks(plan, 1));
    }
    if (course->remeasured > 0) {
        wt_report_warn(report, "%zu run%s that a sensor missed in part or whole %s left out",
                       course->remeasured, wt_plural(course->remeasured),
                       course->remeasured == 1 ? "was" : "were");
    }
    warn_of_others(report, course->other_cpus);
    add_method(report, course);
}
