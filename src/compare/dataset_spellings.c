/* Names that differ only in letter case. "CPU" and "cpu" are mostly one tool typed twice, but
 * `ls -l` and `ls -L` are two: they are one only if nothing was run under both. */
#include "compare/dataset.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t first;  /* the earliest name that differs from this one at most in case */
    size_t number; /* once they are merged */
    bool varies;   /* of that first name: it has other spellings */
    bool distinct; /* and two of them met */
} spelling;

static size_t *name_of(wt_observation *run, bool of_tools) {
    return of_tools ? &run->tool : &run->problem;
}

static bool group_names(const wt_keys *names, spelling *spellings) {
    wt_keys folded = {0};
    size_t *firsts = calloc(names->count + 1, sizeof *firsts);
    wt_text name = {0};
    bool ok = firsts != NULL;
    for (size_t i = 0; ok && i < names->count; i++) {
        name.length = 0;
        wt_text_append(&name, wt_keys_get(names, i), strlen(wt_keys_get(names, i)));
        for (size_t k = 0; k < name.length; k++) {
            name.data[k] = (char)tolower((unsigned char)name.data[k]);
        }
        size_t known = folded.count;
        size_t group = wt_keys_add(&folded, wt_text_string(&name), name.length);
        ok = group != WT_NO_KEY && !name.failed;
        if (ok) {
            firsts[group] = group == known ? i : firsts[group];
            spellings[i].first = firsts[group];
            spellings[firsts[group]].varies = group != known;
        }
    }
    wt_text_free(&name);
    wt_keys_free(&folded);
    free(firsts);
    return ok;
}

/* Two spellings of a tool meet if they ran the same problem; two of a problem, the same tool. */
static bool find_meetings(wt_dataset *data, bool of_tools, spelling *spellings) {
    wt_keys exact = {0};
    wt_keys folded = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < data->run_count; i++) {
        size_t name = *name_of(&data->runs[i], of_tools);
        size_t other = *name_of(&data->runs[i], !of_tools);
        size_t first = spellings[name].first;
        size_t surplus = exact.count - folded.count;
        if (spellings[first].varies) {
            ok = wt_keys_add(&exact, (size_t[]){name, other}, 2 * sizeof name) != WT_NO_KEY &&
                 wt_keys_add(&folded, (size_t[]){first, other}, 2 * sizeof name) != WT_NO_KEY;
            spellings[first].distinct |= exact.count - folded.count > surplus;
        }
    }
    wt_keys_free(&exact);
    wt_keys_free(&folded);
    return ok;
}

static void warn(const wt_dataset *data, const wt_keys *names, const spelling *spellings,
                 bool of_tools) {
    enum { MOST_NAMED = 3 };
    for (size_t i = 0, named = 0; i < names->count && named < MOST_NAMED; i++) {
        size_t first = spellings[i].first;
        bool distinct = spellings[first].distinct;
        if (first != i && (of_tools || !distinct)) {
            named++;
            wt_report_warn(
                data->report, "\"%s\" and \"%s\" are taken as %s", wt_keys_get(names, first),
                wt_keys_get(names, i),
                distinct ? "two tools, since both ran one problem: spell them alike if they are one"
                : of_tools ? "one tool"
                           : "one problem");
        }
    }
}

/* Numbers the names afresh, without those that are merged into another. */
static bool merge(wt_dataset *data, wt_keys *names, spelling *spellings, bool of_tools) {
    wt_keys kept = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < names->count; i++) {
        size_t first = spellings[i].first;
        const char *name = wt_keys_get(names, spellings[first].distinct ? i : first);
        spellings[i].number = wt_keys_add(&kept, name, strlen(name));
        ok = spellings[i].number != WT_NO_KEY;
    }
    for (size_t i = 0; ok && i < data->run_count; i++) {
        size_t *name = name_of(&data->runs[i], of_tools);
        *name = spellings[*name].number;
    }
    wt_keys_free(names);
    *names = kept;
    return ok;
}

static bool unify(wt_dataset *data, bool of_tools) {
    wt_keys *names = of_tools ? &data->tools : &data->problems;
    spelling *spellings = calloc(names->count + 1, sizeof *spellings);
    bool ok = spellings && group_names(names, spellings);
    bool any = false;
    for (size_t i = 0; ok && i < names->count; i++) {
        any |= spellings[i].varies;
    }
    ok = ok && (!any || find_meetings(data, of_tools, spellings));
    if (ok && any) {
        warn(data, names, spellings, of_tools);
        ok = merge(data, names, spellings, of_tools);
    }
    free(spellings);
    return ok;
}

bool wt_unify_spellings(wt_dataset *data, wattle_error *error) {
    return (unify(data, false) && unify(data, true)) || wt_no_memory(error);
}
