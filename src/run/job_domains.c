/* Domains and warnings, as they pass from ranks to their keeper and on to the node's file. */
#include "run/job.h"

#include "meter/meter.h"
#include "table/json_fields.h"

#include <math.h>
#include <string.h>

static json_t *appended(json_t *array, json_t *element) {
    if (json_array_append_new(array, element) != 0) {
        json_decref(array);
        return NULL;
    }
    return array;
}

/* Under a cgroup each rank may call its own GPU gpu-0, so only a UUID tells them apart. */
static const char *uuid_of(const wt_domain *domain) {
    return strncmp(domain->id, "GPU-", 4) == 0 ? domain->id : NULL;
}

static json_t *domain_json(const wt_domain *domain) {
    return json_pack("{s:o, s:s, s:o}", "name", wt_json_text(domain->name), "kind",
                     wt_kind_name(domain->kind), "uuid", wt_json_text(uuid_of(domain)));
}

json_t *wt_job_domains_json(wattle_meter *meter) {
    json_t *array = json_array();
    for (size_t i = 0; i < meter->channel_count; i++) {
        wt_domain domain = wt_meter_domain(meter, i);
        json_t *object = domain_json(&domain);
        json_object_set_new(object, "usable", json_boolean(!domain.unusable));
        array = appended(array, object);
    }
    return array;
}

size_t wt_job_find_domain(wattle_meter *meter, const json_t *domain) {
    const char *name = json_string_value(json_object_get(domain, "name"));
    const char *kind = json_string_value(json_object_get(domain, "kind"));
    const char *uuid = json_string_value(json_object_get(domain, "uuid"));
    bool usable = wt_flag_at(domain, "usable");
    size_t found = WT_NO_DOMAIN;
    for (size_t i = 0; name && kind && i < meter->channel_count; i++) {
        wt_domain ours = wt_meter_domain(meter, i);
        bool same_name = strcmp(name, ours.name) == 0;
        bool same = uuid && uuid_of(&ours) ? strcmp(uuid, ours.id) == 0 : same_name;
        if (same && strcmp(kind, wt_kind_name(ours.kind)) == 0 && usable == !ours.unusable &&
            (found == WT_NO_DOMAIN || same_name)) {
            found = i;
        }
    }
    return found;
}

static size_t index_among(const bool *wanted, size_t index) {
    if (index == WT_NO_DOMAIN || !wanted[index]) {
        return WT_NO_DOMAIN;
    }
    size_t before = 0;
    for (size_t i = 0; i < index; i++) {
        before += wanted[i];
    }
    return before;
}

void wt_job_narrow(wattle_reading *reading, const bool *wanted) {
    size_t kept = 0;
    for (size_t i = 0; i < reading->share_count; i++) {
        if (wanted[i]) {
            wt_share share = reading->shares[i];
            share.domain.same_as = index_among(wanted, share.domain.same_as);
            reading->shares[kept++] = share;
        }
    }
    reading->share_count = kept;
    wt_warnings_free(&reading->warnings);
    reading->warnings = (wt_warnings){0};
}

static json_t *seconds_json(double time_s) {
    return wt_json_number(round(time_s * 1e6) / 1e6);
}

/* With the counter's last value, two windows that overlap can be joined exactly. A perf event's is
 * of no use for that, since it starts from 0 for each reader. */
static json_t *share_json(const wattle_reading *reading, const wt_share *share) {
    bool counts = share->method == WT_BY_COUNTER && strcmp(share->domain.sensor, "perf") != 0;
    json_t *object = domain_json(&share->domain);
    json_t *figures = json_pack(
        "{s:o, s:o, s:b, s:o, s:o, s:o, s:o, s:o}", "device", wt_json_text(share->domain.device),
        "method", wt_json_text(wt_method_name(share->method)), "in_total", share->in_total,
        "energy_j", wt_json_number(share->energy_j), "start_s", seconds_json(reading->start_s),
        "time_s", seconds_json(reading->time_s), "counter_j",
        wt_json_number(counts ? share->track.counter.last_j : NAN), "range_j",
        wt_json_number(share->domain.range_j));
    if (json_object_update_new(object, figures) != 0) {
        json_decref(object);
        return NULL;
    }
    return object;
}

json_t *wt_job_shares_json(const wattle_reading *reading) {
    json_t *array = json_array();
    for (size_t i = 0; i < reading->share_count; i++) {
        if (!reading->shares[i].repeated) {
            array = appended(array, share_json(reading, &reading->shares[i]));
        }
    }
    return array;
}

json_t *wt_job_warnings_json(const wt_warnings *warnings, wt_when when) {
    json_t *array = json_array();
    for (size_t i = 0; i < warnings->count; i++) {
        const wt_warning *warning = &warnings->items[i];
        if (warning->when <= when) {
            json_t *message = wt_json_text(wt_text_string(&warning->message));
            json_t *remedy = wt_json_text(wt_text_string(&warning->remedy));
            array = appended(array, json_pack("{s:o, s:o}", "warning", message, "remedy", remedy));
        }
    }
    return array;
}

void wt_job_add_warnings(json_t *warnings, json_t *more) {
    for (size_t i = 0; i < json_array_size(more); i++) {
        bool known = false;
        for (size_t j = 0; !known && j < json_array_size(warnings); j++) {
            known = json_equal(json_array_get(warnings, j), json_array_get(more, i));
        }
        if (!known) {
            json_array_append(warnings, json_array_get(more, i));
        }
    }
}
