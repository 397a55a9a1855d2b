#include "cli/commands.h"

#include "base/array.h"
#include "base/nearest.h"
#include "cli/filter.h"
#include "cli/values.h"

#include <string.h>
#include <wattle/compare.h>

static const cli_option options[] = {
    {"baseline", "TOOL", "what the others are held against (default: the first tool)", CLI_ONCE},
    {"candidate", "TOOL", "compare only this tool with it; may be repeated", CLI_REPEATS},
    {"exclude", "NAME", "leave out a tool or a problem; may be repeated", CLI_REPEATS},
    {"metric", "COLUMN", "compare only this column; may be repeated", CLI_REPEATS},
    {"outcome", "COLUMN", "also give the energy for each unit of this: tokens, tests", CLI_ONCE},
    {"pair", "COLUMNS", "what names the problem (default: problem), or none", CLI_ONCE},
    {"group", "COLUMNS", "what names the tool (default: tool), or file", CLI_ONCE},
    {"size", "COLUMN", "each problem's size (default: size, else the baseline's use)", CLI_ONCE},
    {"columns", "NAMES", "the header of tables without one: problem,cpu_j,time_ms", CLI_ONCE},
    {"drop-incomplete", NULL, "leave out readings that are no number, and name them", CLI_ONCE},
    {"trust-runs", NULL, "keep runs that were very short or exited with an error", CLI_ONCE},
    {"likelihood", "NAME", "normal (default), or student, which outliers do not sway", CLI_ONCE},
    {"prior-mean", "X", "the prior's typical log ratio (default: 0)", CLI_ONCE},
    {"prior-sd", "X", "how far from that it may well be (default: 1)", CLI_ONCE},
    {"prior-spread", "X", "the prior scale of the problems' scatter (default: 1)", CLI_ONCE},
    {"prior-nu", "X", "the prior mean of student's degrees of freedom (default: 20)", CLI_ONCE},
    {"rope", "PERCENT", "tools this close are practically equal (default: 5%)", CLI_ONCE},
    {"precision", "PERCENT", "say how many more pairs this would take (default: 5%)", CLI_ONCE},
    {"fail-if-worse", "PERCENT", "exit 4 if a regression that large is 95% probable", CLI_ONCE},
    {"draws", "FILE", "write posterior draws, for arviz.from_json", CLI_SAVES},
    {"seed", "N", "of those draws, and of the predictive check", CLI_ONCE},
    {"store", NULL, "compare the runs in the store; the next eight imply it", CLI_ONCE},
    CLI_FILTER_OPTIONS,
    CLI_DECIMAL_OPTION,
    CLI_OUTPUT_OPTIONS,
    {0},
};

static bool read_scale(const cli_args *args, const char *name, double *value, wattle_error *error) {
    return cli_number(args, name, value, error) && cli_check_nonzero(args, name, *value, error);
}

static bool read_margin(const cli_args *args, const char *name, double *value,
                        wattle_error *error) {
    return cli_fraction(args, name, value, error) && cli_check_nonzero(args, name, *value, error);
}

static bool read_model(const cli_args *args, wattle_compare_options *o, wattle_error *error) {
    static const char *const likelihoods[] = {"normal", "student"};
    const char *name = cli_value(args, "likelihood");
    size_t likelihood = 0;
    bool ok = !name ||
              wt_choose("likelihood", name, likelihoods, WT_COUNT(likelihoods), &likelihood, error);
    o->likelihood = (wattle_likelihood)likelihood;
    return ok && cli_number(args, "prior-mean", &o->prior_mean, error) &&
           read_scale(args, "prior-sd", &o->prior_sd, error) &&
           read_scale(args, "prior-spread", &o->prior_spread, error) &&
           read_scale(args, "prior-nu", &o->prior_nu, error) &&
           read_margin(args, "rope", &o->rope, error) &&
           read_margin(args, "precision", &o->precision, error) &&
           cli_fraction(args, "fail-if-worse", &o->fail_if_worse, error) &&
           cli_seed(args, &o->seed, error);
}

static wattle_report *compare_stored(const wattle_store_filter *filter,
                                     const wattle_compare_options *settings, wattle_error *error) {
    wattle_table *runs = wattle_store_table(NULL, filter, error);
    const wattle_table *tables[] = {runs};
    bool ok = runs && (wattle_table_rows(runs) > 0 ||
                       wt_bad_input(error, "no such runs are in the store") ||
                       wt_remedy(error, "wattle runs lists them"));
    wattle_report *report = ok ? wattle_compare(tables, 1, settings, error) : NULL;
    /* A whole store is mostly unrelated runs, and then that is the likely cause. */
    if (ok && !report && cli_filter_is_empty(filter) && !settings->candidate_count) {
        size_t used = strlen(error->remedy);
        bool mid_line = used > 0 && error->remedy[used - 1] != '\n';
        snprintf(error->remedy + used, sizeof error->remedy - used,
                 "%sthis was every run in the store: choose some, as with --bench last",
                 mid_line ? "\n" : "");
    }
    wattle_table_free(runs);
    return report;
}

static wattle_report *compare(const cli_args *args, const wattle_compare_options *settings,
                              wattle_error *error) {
    wattle_store_filter filter;
    if (!cli_read_filter(args, &filter, error)) {
        return NULL;
    }
    bool stored = cli_value(args, "store") || !cli_filter_is_empty(&filter);
    if (stored == (args->operand_count > 0)) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     stored ? "the options that choose stored runs do not apply to a table"
                            : "compare needs a table of runs, or --store");
        wt_error_set_remedy(error, stored ? "--candidate and --exclude choose among a table's"
                                          : "see wattle compare --help");
        return NULL;
    }
    if (stored) {
        return compare_stored(&filter, settings, error);
    }
    const wattle_table **tables = cli_read_tables(args, error);
    wattle_report *report =
        tables ? wattle_compare(tables, args->operand_count, settings, error) : NULL;
    cli_free_tables(tables);
    return report;
}

static int run(const cli_args *args, wattle_error *error) {
    wattle_compare_options settings = {
        .pair = cli_value(args, "pair"),
        .group = cli_value(args, "group"),
        .outcome = cli_value(args, "outcome"),
        .size = cli_value(args, "size"),
        .columns = cli_value(args, "columns"),
        .baseline = cli_value(args, "baseline"),
        .drop_incomplete = cli_value(args, "drop-incomplete") != NULL,
        .trust_runs = cli_value(args, "trust-runs") != NULL,
        .gate = cli_value(args, "fail-if-worse") != NULL,
        .draws_path = cli_value(args, "draws"),
    };
    settings.candidates = cli_list(args, "candidate", &settings.candidate_count);
    settings.exclude = cli_list(args, "exclude", &settings.exclude_count);
    settings.metrics = cli_list(args, "metric", &settings.metric_count);
    bool ok = read_model(args, &settings, error) && cli_check_outputs(args, error);
    wattle_report *report = ok ? compare(args, &settings, error) : NULL;
    bool piped = settings.draws_path && strcmp(settings.draws_path, "-") == 0;
    return cli_deliver(args, report, piped ? stderr : stdout, error);
}

const cli_command cli_compare = {
    .name = "compare",
    .summary = "which tool uses less energy, by how much, and how sure that is",
    .usage = "compare TABLE... [OPTIONS]\n"
             "compare --store [OPTIONS]",
    .description =
        "Pairs each tool's runs with the baseline's, problem by problem, and gives the\n"
        "ratio on a typical problem, on a new one, and in total, for every column of\n"
        "energy and time. A table has a row a run (problem, tool, energy_j) or a column\n"
        "a tool; or give a file a tool. Readings that cannot be true are left out, and\n"
        "named.",
    .options = options,
    .examples = "wattle compare results.csv\n"
                "wattle compare --bench last\n"
                "wattle compare before.csv after.csv --fail-if-worse 5% --markdown -\n"
                "wattle compare results.csv --baseline cpu --outcome faults --html report.html",
    .most_operands = SIZE_MAX,
    .run = run,
};
