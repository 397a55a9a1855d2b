/* From a job's folder to its report. */
#include "logs/job.h"

#include "base/units.h"
#include "logs/join.h"
#include "logs/paths.h"
#include "run/job.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_DESCRIBED = 40 };

static bool note_file(const char *path, wt_keys *files, bool *found, wattle_error *error) {
    if (!wt_ends_with(path, WT_NODE_SUFFIX)) {
        return true;
    }
    *found = true;
    return wt_keys_add(files, path, strlen(path)) != WT_NO_KEY || wt_no_memory(error);
}

static bool search(const char *path, wt_keys *files, bool *found, wattle_error *error) {
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISDIR(info.st_mode)) {
        return note_file(path, files, found, error);
    }
    wt_keys inside = {0};
    bool ok = wt_paths_list(path, &inside, error);
    for (size_t i = 0; ok && i < inside.count; i++) {
        ok = note_file(wt_keys_get(&inside, i), files, found, error);
    }
    wt_keys_free(&inside);
    return ok;
}

bool wt_job_find(const char *const *paths, size_t count, wt_keys *files, wattle_error *error) {
    const char *other = NULL;
    for (size_t i = 0; i < count; i++) {
        bool found = false;
        if (!search(paths[i], files, &found, error)) {
            return false;
        }
        other = other || found ? other : paths[i];
    }
    if (other && files->count > 0) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s: is no part of a job, as %s is", other,
                     wt_keys_get(files, 0));
        return wt_remedy(error, "import jobs and other tools' logs apart");
    }
    return true;
}

static bool check_options(const wattle_import_options *options, wattle_error *error) {
    const char *flag = options->from     ? "from"
                       : options->to     ? "to"
                       : options->active ? "active"
                       : options->name   ? "name"
                                         : NULL;
    if (flag) {
        wt_error_set(error, WATTLE_BAD_INPUT, "--%s is for logs, and these are a job's totals",
                     flag);
        return wt_remedy(error, "leave it out; to tell steps apart, give wattle run a --label");
    }
    return true;
}

/* Which steps make which run. */
typedef struct {
    wt_keys runs;    /* each a job's name, a NUL and its labels */
    size_t *of_step; /* a number among those */
    const wt_job_file **files;
} grouping;

/* Outside a scheduler, each mpirun is a job. */
static size_t run_of(const wt_job_files *all, size_t step, wt_keys *runs) {
    const char *job = wt_keys_get(&all->names, all->steps[step].job);
    job = *job ? job : wt_keys_get(&all->step_names, step);
    char *labels = json_dumps(all->steps[step].labels, JSON_SORT_KEYS);
    wt_text key = {0};
    wt_text_append(&key, job, strlen(job) + 1);
    wt_text_printf(&key, "%s", labels ? labels : "");
    size_t run = key.failed ? WT_NO_KEY : wt_keys_add(runs, key.data, key.length);
    wt_text_free(&key);
    free(labels);
    return run;
}

static int by_date(const void *left, const void *right) {
    const wt_job_file *a = *(const wt_job_file *const *)left;
    const wt_job_file *b = *(const wt_job_file *const *)right;
    return WT_ORDER(a->started, b->started);
}

static int by_run(const void *left, const void *right, void *of_step) {
    size_t a = ((const size_t *)of_step)[(*(const wt_job_file *const *)left)->step];
    size_t b = ((const size_t *)of_step)[(*(const wt_job_file *const *)right)->step];
    return WT_ORDER(a, b);
}

/* Runs are numbered in the order in which they started. */
static bool group(const wt_job_files *all, grouping *g) {
    size_t count = all->ids.count;
    g->files = calloc(count + 1, sizeof(const wt_job_file *));
    g->of_step = calloc(all->step_names.count + 1, sizeof *g->of_step);
    if (!g->files || !g->of_step) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        g->files[i] = &all->files[i];
        g->of_step[all->files[i].step] = WT_NO_KEY;
    }
    qsort(g->files, count, sizeof(const wt_job_file *), by_date);
    for (size_t i = 0; i < count; i++) {
        size_t *run = &g->of_step[g->files[i]->step];
        if (*run == WT_NO_KEY && (*run = run_of(all, g->files[i]->step, &g->runs)) == WT_NO_KEY) {
            return false;
        }
    }
    qsort_r(g->files, count, sizeof(const wt_job_file *), by_run, g->of_step);
    return true;
}

static bool work_out(wt_job_total *total, wattle_error *error) {
    if (!(wt_job_sum(total) || wt_no_memory(error)) || !wt_job_check_steps(total, error)) {
        return false;
    }
    wt_job_raise_doubts(total);
    return true;
}

static void free_total(wt_job_total *total) {
    free(total->nodes);
    wattle_reading_free(total->reading);
    wt_keys_free(&total->missing_nodes);
    wt_text_free(&total->missing_ranks);
}

/* Jobs may have shared a node, so their total is worked out afresh, and is not the rows' sum. */
static bool say_overall(const wt_job_files *all, const grouping *g, bool partial,
                        wattle_report *report, wattle_error *error) {
    wt_job_total total = {.all = all, .files = g->files, .file_count = all->ids.count};
    bool ok = wt_job_sum(&total) || wt_no_memory(error);
    double energy_j = ok ? total.reading->energy_j : NAN;
    double sum_j = 0;
    for (size_t row = 0; row < wattle_table_rows(report->rows); row++) {
        double run_j = NAN;
        wattle_table_number(report->rows, row, "energy_j", &run_j, NULL);
        sum_j += fmax(run_j, 0);
    }
    if (isnan(energy_j)) {
        wt_report_say(report, WT_BLOCK_ANSWER, "No energy was measured in any of the %zu runs.",
                      g->runs.count);
    } else {
        wt_report_say(report, WT_BLOCK_ANSWER, "The %zu runs used %s%s on %zu node%s.",
                      g->runs.count, partial ? "at least " : "",
                      wt_quantity(energy_j, WT_JOULES).text, total.node_count,
                      wt_plural(total.node_count));
    }
    if (sum_j > energy_j * (1 + 1e-6)) {
        wt_report_warn(report,
                       "some runs shared a node, and each of their rows counts all of it: "
                       "the rows add up to %s, but the nodes used %s",
                       wt_quantity(sum_j, WT_JOULES).text, wt_quantity(energy_j, WT_JOULES).text);
    }
    wt_report_set(report, report->document, "energy_j", wt_json_number(energy_j));
    free_total(&total);
    return ok;
}

static bool add_runs(const wt_job_files *all, const grouping *g,
                     const wattle_import_options *options, wattle_report *report,
                     wattle_error *error) {
    wattle_report *details = wt_report_new(error);
    bool ok = details != NULL;
    bool partial = false;
    for (size_t run = 0, first = 0; ok && run < g->runs.count; run++) {
        wt_job_total total = {
            .all = all, .files = g->files + first, .name = wt_keys_get(&g->runs, run)};
        for (; first < all->ids.count && g->of_step[g->files[first]->step] == run; first++) {
            total.file_count++;
        }
        ok = work_out(&total, error);
        if (ok) {
            partial |= total.reading->partial || isnan(total.reading->energy_j);
            wt_job_add_run(&total, options, report);
        }
        if (ok && run < MOST_DESCRIBED) {
            wt_job_describe(&total, g->runs.count == 1, details);
        }
        free_total(&total);
    }
    ok = ok && (g->runs.count == 1 || say_overall(all, g, partial, report, error));
    wt_report_append(report, details);
    if (g->runs.count > MOST_DESCRIBED) {
        wt_report_say(report, WT_BLOCK_NOTE,
                      "These are the first %d; --json has them all, with their warnings.",
                      MOST_DESCRIBED);
    }
    return ok;
}

static bool join(const wt_job_files *all, const wattle_import_options *options,
                 wattle_report *report, wattle_error *error) {
    wt_keys labels = {0};
    bool ok = wt_keys_add(&labels, "job", 3) != WT_NO_KEY;
    for (size_t i = 0; i < all->step_names.count; i++) {
        json_t *object = all->steps[i].labels;
        for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
            const char *name = json_object_iter_key(at);
            ok = ok && wt_keys_add(&labels, name, strlen(name)) != WT_NO_KEY;
        }
    }
    ok = ok ? wt_join(report, &labels, options, error) : wt_no_memory(error);
    wt_keys_free(&labels);
    return ok;
}

bool wt_job_import(const wt_keys *files, const wattle_import_options *options,
                   wattle_report *report, wattle_error *error) {
    wt_job_files all = {0};
    grouping g = {0};
    bool ok = check_options(options, error);
    for (size_t i = 0; ok && i < files->count; i++) {
        ok = wt_job_read(&all, wt_keys_get(files, i), error);
    }
    if (ok) {
        wt_job_steady_dates(all.files, all.ids.count);
    }
    ok = ok && (group(&all, &g) || wt_no_memory(error)) &&
         add_runs(&all, &g, options, report, error) &&
         (!wt_join_table(options, 0) || join(&all, options, report, error));
    wt_report_title(report, "Energy of %s", g.runs.count == 1 ? "a job" : "jobs");
    wt_report_say(
        report, WT_BLOCK_METHOD,
        "Each node's own sensors were read from the start of its first rank to the end of "
        "its last. The total adds up only parts that do not overlap. It includes whatever "
        "else ran on those nodes, and not the network, storage or cooling.");
    wt_keys_free(&g.runs);
    free(g.of_step);
    free(g.files);
    wt_job_files_free(&all);
    return ok;
}
