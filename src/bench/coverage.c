/* How much of the machine a run's energy covers. Being marked partial does not tell: where DRAM can
 * never be read every run is, before a GPU is lost and after. */
#include "bench/session.h"

#include "table/json_fields.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *kind, *note;
    bool has_energy, in_total, partial;
} domain;

static bool is(const char *text, const char *word) {
    return text && strcmp(text, word) == 0;
}

/* A GPU that one command leaves asleep is as well seen as one that another wakes. A package counts
 * for more than the meter of the whole platform, which takes its place if it fails. */
static int score(domain d) {
    if (is(d.note, "asleep")) {
        return 2;
    }
    if (!d.has_energy || !(d.in_total || is(d.kind, wt_kind_name(WT_KIND_GPU)))) {
        return 0;
    }
    return d.partial ? 1 : is(d.kind, wt_kind_name(WT_KIND_PACKAGE)) ? 3 : 2;
}

int wt_coverage_of_reading(const wattle_reading *reading) {
    int sum = 0;
    for (size_t i = 0; i < reading->share_count; i++) {
        const wt_share *share = &reading->shares[i];
        sum += score((domain){wt_kind_name(share->domain.kind), wt_share_remark(share),
                              !isnan(share->energy_j), share->in_total, share->partial});
    }
    return sum;
}

int wt_coverage_of_details(const json_t *details) {
    const json_t *domains = json_object_get(details, "domains");
    int sum = 0;
    for (size_t i = 0; i < json_array_size(domains); i++) {
        const json_t *d = json_array_get(domains, i);
        sum += score((domain){json_string_value(json_object_get(d, "kind")),
                              json_string_value(json_object_get(d, "note")),
                              json_is_number(json_object_get(d, "energy_j")),
                              wt_flag_at(d, "in_total"), wt_flag_at(d, "partial")});
    }
    return sum;
}
