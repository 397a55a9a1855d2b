#include "study/protocol.h"

#include "base/array.h"
#include "base/nearest.h"
#include "table/json_fields.h"

const char *const wt_study_domains[] = {"package",  "gpu",  "dram",   "module",
                                        "platform", "wall", "battery"};

static const double LONGEST_S = 86400;

/* A mistyped key would leave a default frozen where the user meant something else. */
static bool check_keys(const wt_document *document, json_t *object, const char *known,
                       wattle_error *error) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        char word[80];
        snprintf(word, sizeof word, " %.70s ", key);
        if (!strstr(known, word) || strchr(key, ' ')) {
            wt_error_set(error, WATTLE_BAD_INPUT, "a protocol has no key \"%.70s\" here", key);
            wt_error_set_remedy(error, "the keys here are:%s", known);
            return wt_document_at(document, key, error);
        }
    }
    return true;
}

static bool section(const wt_document *document, const char *key, const char *known,
                    json_t **object, wattle_error *error) {
    return wt_document_child(document, document->root, key, JSON_OBJECT, object, error) &&
           check_keys(document, *object, known, error);
}

static bool list(const wt_document *document, const char *key, size_t least, size_t most,
                 json_t **array, wattle_error *error) {
    if (!wt_document_child(document, document->root, key, JSON_ARRAY, array, error)) {
        return false;
    }
    if (json_array_size(*array) < least || json_array_size(*array) > most) {
        wt_error_set(error, WATTLE_BAD_INPUT, "%s lists %zu, but must list from %zu to %zu", key,
                     json_array_size(*array), least, most);
        return wt_document_at(document, key, error);
    }
    return true;
}

static bool count(const wt_document *document, const json_t *object, const char *key, double least,
                  double most, size_t *value, wattle_error *error) {
    double number = (double)*value;
    bool ok = wt_document_whole(document, object, key, least, most, &number, error);
    *value = ok ? (size_t)number : *value;
    return ok;
}

static bool read_workload(const wt_protocol *p, json_t *object, wt_study_workload *workload,
                          wattle_error *error) {
    const wt_document *d = &p->document;
    *workload = (wt_study_workload){.flops = NAN, .bytes = NAN};
    if (!check_keys(d, object, " family command flops bytes ", error) ||
        !wt_document_text(d, object, "family", &workload->family, error) ||
        !wt_document_text(d, object, "command", &workload->command, error) ||
        !wt_document_number(d, object, "flops", 1, 1e30, &workload->flops, error) ||
        !wt_document_number(d, object, "bytes", 1, 1e30, &workload->bytes, error)) {
        return false;
    }
    if (!workload->family || wt_is_missing(workload->family)) {
        return wt_bad_input(error, "%s: each workload, and the reference, needs a family's name",
                            d->name);
    }
    const char *name = workload->family;
    if (workload->command && (!*workload->command || isnan(workload->flops))) {
        wt_error_set(error, WATTLE_BAD_INPUT, "\"%.100s\" needs a command and the flops of one run",
                     name);
    } else if (!workload->command &&
               (!p->program || name[strspn(name, "abcdefghijklmnopqrstuvwxyz")])) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "\"%.100s\" has no command, and is no family of a load program", name);
    } else {
        return true;
    }
    return wt_document_at(d, name, error);
}

static bool read_workloads(wt_protocol *p, wt_keys *families, wattle_error *error) {
    const wt_document *d = &p->document;
    json_t *load = NULL;
    json_t *array = NULL;
    json_t *item = NULL;
    bool ok = section(d, "load", " program step_flops most_mismatch ", &load, error) &&
              wt_document_text(d, load, "program", &p->program, error) &&
              wt_document_number(d, load, "step_flops", 1e7, 1e11, &p->step_flops, error) &&
              wt_document_number(d, load, "most_mismatch", 0, 1e6, &p->most_mismatch, error) &&
              read_workload(p, json_object_get(d->root, "reference"), &p->reference, error) &&
              list(d, "workloads", 2, WT_MAX_WORKLOADS, &array, error);
    while (ok && (item = json_array_get(array, p->workload_count))) {
        wt_study_workload *workload = &p->workloads[p->workload_count];
        ok = read_workload(p, item, workload, error) &&
             (wt_keys_add(families, workload->family, strlen(workload->family)) != WT_NO_KEY ||
              wt_no_memory(error)) &&
             (families->count == ++p->workload_count ||
              wt_bad_input(error, "%s: two workloads are called \"%.100s\"", d->name,
                           workload->family));
    }
    return ok;
}

static bool read_hypothesis(const wt_document *d, json_t *object, const wt_keys *families,
                            wt_hypothesis *h, wattle_error *error) {
    static const char *const rules[] = {"interval", "estimate"};
    const char *rule = rules[0];
    size_t chosen = 0;
    double above = NAN;
    double below = NAN;
    wt_figure figure;
    h->claim = "";
    if (!check_keys(d, object, " id claim figure above below rule ", error) ||
        !wt_document_text(d, object, "id", &h->id, error) ||
        !wt_document_text(d, object, "claim", &h->claim, error) ||
        !wt_document_text(d, object, "figure", &h->figure, error) ||
        !wt_document_text(d, object, "rule", &rule, error) ||
        !wt_document_number(d, object, "above", -1e30, 1e30, &above, error) ||
        !wt_document_number(d, object, "below", -1e30, 1e30, &below, error)) {
        return false;
    }
    if (!h->id || !h->figure || isnan(above) == isnan(below)) {
        wt_error_set(
            error, WATTLE_BAD_INPUT,
            "a hypothesis needs an id, a figure, and a threshold as one of above and below");
        return wt_document_at(d, h->id ? h->id : "hypotheses", error);
    }
    bool ok = wt_choose("rule", rule, rules, WT_COUNT(rules), &chosen, error) &&
              wt_figure_parse(h->figure, families, &figure, error);
    h->above = !isnan(above);
    h->threshold = h->above ? above : below;
    h->by_estimate = chosen == 1;
    return ok || wt_document_at(d, h->id, error);
}

static bool read_analysis(wt_protocol *p, const wt_keys *families, wattle_error *error) {
    const wt_document *d = &p->document;
    json_t *analysis = NULL;
    json_t *array = NULL;
    json_t *item = NULL;
    size_t seed = WT_DEFAULT_STUDY_SEED;
    bool ok = section(d, "analysis", " resamples precision ", &analysis, error) &&
              count(d, analysis, "resamples", WT_LEAST_RESAMPLES, WT_MAX_RESAMPLES,
                    &p->analysis.resamples, error) &&
              wt_document_number(d, analysis, "precision", 0.001, 10, &p->precision, error) &&
              count(d, d->root, "seed", 0, UINT32_MAX, &seed, error) &&
              list(d, "hypotheses", 0, WT_MAX_HYPOTHESES, &array, error);
    p->analysis.seed = seed;
    p->analysis.hypotheses = p->hypotheses;
    while (ok && (item = json_array_get(array, p->analysis.hypothesis_count))) {
        ok = read_hypothesis(d, item, families, &p->hypotheses[p->analysis.hypothesis_count++],
                             error);
    }
    return ok;
}

static bool read_lists(wt_protocol *p, wattle_error *error) {
    const wt_document *d = &p->document;
    json_t *domains = NULL;
    json_t *lengths = NULL;
    const json_t *item = NULL;
    if (!list(d, "domains", 1, WT_STUDY_DOMAINS, &domains, error) ||
        !list(d, "window_s", 1, WT_MAX_LENGTHS, &lengths, error)) {
        return false;
    }
    WT_EACH(item, domains) {
        size_t domain = 0;
        if (!wt_choose("domain", json_is_string(item) ? json_string_value(item) : "",
                       wt_study_domains, WT_STUDY_DOMAINS, &domain, error)) {
            return wt_document_at(d, "domains", error);
        }
        p->judges[domain] = true;
    }
    WT_EACH(item, lengths) {
        p->lengths_s[p->length_count++] = json_number_value(item);
        if (json_number_value(item) < 0.001 || json_number_value(item) > LONGEST_S) {
            wt_error_set(error, WATTLE_BAD_INPUT,
                         "each window_s must be from 0.001 to %.0f seconds", LONGEST_S);
            return wt_document_at(d, "window_s", error);
        }
    }
    return true;
}

static bool read_design(wt_protocol *p, wattle_error *error) {
    const wt_document *d = &p->document;
    json_t *out = NULL;
    json_t *stability = NULL;
    return count(d, d->root, "threads", 1, WT_MAX_THREADS, &p->threads, error) &&
           count(d, d->root, "blocks", 2, WT_MAX_BLOCKS, &p->blocks, error) &&
           wt_document_number(d, d->root, "warm_up_s", 0, LONGEST_S, &p->warm_up_s, error) &&
           wt_document_number(d, d->root, "settle_s", 0, LONGEST_S, &p->settle_s, error) &&
           wt_document_number(d, d->root, "idle_s", 0.001, LONGEST_S, &p->idle_s, error) &&
           wt_document_number(d, d->root, "timeout_s", 0.001, 30 * LONGEST_S, &p->timeout_s,
                              error) &&
           section(d, "exclusions", " other_load_cores throttled most_share ", &out, error) &&
           wt_document_number(d, out, "other_load_cores", 0, 1e6, &p->most_other_load, error) &&
           wt_document_flag(d, out, "throttled", &p->excludes_throttled, error) &&
           wt_document_number(d, out, "most_share", 0, 0.5, &p->most_excluded, error) &&
           section(d, "stability", " most_drift ", &stability, error) &&
           wt_document_number(d, stability, "most_drift", 0, 1e6, &p->most_drift, error) &&
           read_lists(p, error);
}

static bool read_heading(wt_protocol *p, wattle_error *error) {
    const wt_document *d = &p->document;
    if (isnan(wt_number_at(d->root, "format"))) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "this is not a protocol, which is a JSON object with \"format\": 1");
        return wt_document_at(d, "format", error);
    }
    if (wt_number_at(d->root, "format") != 1) {
        wt_error_set(error, WATTLE_BAD_INPUT,
                     "format is not 1, which is all that this release reads");
        wt_error_set_remedy(error, "if a later wattle made the study, use that one");
        return wt_document_at(d, "format", error);
    }
    return check_keys(d, d->root,
                      " format title notes hypotheses workloads reference load directory threads "
                      "domains blocks window_s warm_up_s settle_s idle_s timeout_s seed exclusions "
                      "stability "
                      "analysis replicates files ",
                      error) &&
           wt_document_text(d, d->root, "title", &p->title, error) &&
           wt_document_text(d, d->root, "directory", &p->directory, error) &&
           wt_document_child(d, d->root, "files", JSON_OBJECT, &p->files, error) &&
           wt_document_child(d, d->root, "replicates", JSON_OBJECT, &p->replicates, error);
}

bool wt_protocol_parse(wt_protocol *protocol, wattle_error *error) {
    /* These are part of format 1: a frozen protocol that leaves a key out relies on them. */
    *protocol = (wt_protocol){.document = protocol->document,
                              .title = "An energy study",
                              .analysis.resamples = 10000,
                              .precision = 0.1,
                              .step_flops = 1e9,
                              .most_mismatch = 0.02,
                              .directory = ".",
                              .threads = 1,
                              .blocks = 20,
                              .warm_up_s = 1,
                              .settle_s = 2,
                              .idle_s = 3,
                              .timeout_s = WT_USUAL_TIMEOUT_S,
                              .most_other_load = 0.5,
                              .most_excluded = 0.1,
                              .most_drift = 0.1};
    wt_keys families = {0};
    bool ok = read_heading(protocol, error) && read_workloads(protocol, &families, error) &&
              read_analysis(protocol, &families, error) && read_design(protocol, error);
    wt_keys_free(&families);
    return ok;
}

bool wt_protocol_judges(const wt_protocol *protocol, const char *domain) {
    for (size_t i = 0; domain && i < WT_STUDY_DOMAINS; i++) {
        if (strcmp(domain, wt_study_domains[i]) == 0) {
            return protocol->judges[i];
        }
    }
    return false;
}
