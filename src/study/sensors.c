/* A study's view of the sensors: by kind, each summed over the machine. */
#include "study/sitting.h"

#include "base/units.h"
#include "meter/reading.h"
#include "run/response.h"
#include "study/plan.h"
#include "table/json_fields.h"

#include <stdlib.h>

static bool is_of(const wt_domain *domain, size_t study_domain) {
    return strcmp(wt_kind_name(domain->kind), wt_study_domains[study_domain]) == 0;
}

/* The first warning that is about GPUs if they are wanted, or else that is not. */
static const char *why_absent(const wattle_reading *reading, size_t domain) {
    bool wants_gpu = strcmp(wt_study_domains[domain], wt_kind_name(WT_KIND_GPU)) == 0;
    for (size_t i = 0; i < wattle_reading_warning_count(reading); i++) {
        if ((strstr(wattle_reading_warning(reading, i), "GPU") != NULL) == wants_gpu) {
            return wattle_reading_warning(reading, i);
        }
    }
    return NULL;
}

static bool refuse_absence(const wt_study *study, const wattle_reading *reading, size_t domain,
                           bool has_others, wattle_error *error) {
    const char *why = has_others ? NULL : why_absent(reading, domain);
    wt_error_set(error, WATTLE_NO_SENSOR, "the study needs a %s sensor, but %s",
                 wt_study_domains[domain], why ? why : "none can be read");
    return wt_remedy(error,
                     "wattle sensors says what there is, and how to get more. To measure time "
                     "alone:\nwattle study run %s --time-only",
                     study->word);
}

bool wt_study_require_sensors(const wt_study *study, wattle_meter *meter, wattle_error *error) {
    bool has_any = wt_meter_has_sensor(meter);
    wattle_reading *reading = wt_meter_watch(meter, 0, error);
    bool ok = reading != NULL;
    for (size_t domain = 0; ok && domain < WT_STUDY_DOMAINS; domain++) {
        bool found = false;
        for (size_t i = 0; i < reading->share_count; i++) {
            found |=
                is_of(&reading->shares[i].domain, domain) && !reading->shares[i].domain.unusable;
        }
        ok = (found && has_any) || !study->protocol.judges[domain] ||
             refuse_absence(study, reading, domain, has_any, error);
    }
    wattle_reading_free(reading);
    return ok;
}

static bool run_reference(void *subject, double time_s, wattle_error *error) {
    wt_worker *worker = subject;
    return wt_worker_run(worker, &worker->study->protocol.reference, time_s, &(wt_work){0}, error);
}

/* A pinned load may leave a second socket, or the other GPUs, at rest: one that responds will do.
 */
static bool check_kind(const wt_response *responses, size_t count, size_t domain,
                       wattle_error *error) {
    const wt_response *first = NULL;
    for (const wt_response *r = responses; r < responses + count; r++) {
        if (is_of(&r->domain, domain) && r->responds) {
            return true;
        }
        first = first || !is_of(&r->domain, domain) ? first : r;
    }
    wt_error_set(error, WATTLE_NO_SENSOR,
                 "the sensor %s does not respond to load: it read %s at rest, and %s under the "
                 "reference kernel",
                 first ? first->domain.name : wt_study_domains[domain],
                 first && first->idle_w > 0 ? wt_quantity(first->idle_w, WT_WATTS).text : "nothing",
                 first && first->load_w > 0 ? wt_quantity(first->load_w, WT_WATTS).text
                                            : "nothing");
    return wt_remedy(error,
                     "stop other work and try again; a virtual machine's sensors are often not "
                     "real. wattle sensors --check\nshows more, and --time-only needs no sensor");
}

static json_t *describe(const wt_protocol *protocol, const wt_response *r) {
    bool judged = wt_protocol_judges(protocol, wt_kind_name(r->domain.kind));
    return json_pack("{so ss ss so sb sb so so so so so}", "name", wt_json_text(r->domain.name),
                     "kind", wt_kind_name(r->domain.kind), "sensor", r->domain.sensor, "device",
                     wt_json_text(r->domain.device), "judged", judged, "responds", r->responds,
                     "idle_w", wt_json_number(r->idle_w), "load_w", wt_json_number(r->load_w),
                     "update_s", wt_json_number(r->update_s), "lag_s", wt_json_number(r->lag_s),
                     "power_cap_w", wt_json_number(r->domain.power_cap_w));
}

json_t *wt_study_check_sensors(wt_worker *worker, wattle_meter *meter, wattle_error *error) {
    const wt_protocol *p = &worker->study->protocol;
    wt_response_options options = {.rest_s = fmin(fmax(p->idle_s, 0.5), 2),
                                   .load_s = fmin(fmax(wt_plan_window(p, 0, 1).length_s, 0.5), 2),
                                   .load = run_reference,
                                   .subject = worker};
    bool ok = wt_worker_warm_up(worker, &p->reference, 0, error) &&
              wt_worker_rest(worker, p->settle_s, error);
    wt_response *responses = ok ? wt_response_check(meter, &options, error) : NULL;
    ok = responses != NULL;
    for (size_t domain = 0; ok && domain < WT_STUDY_DOMAINS; domain++) {
        ok = !p->judges[domain] || check_kind(responses, meter->channel_count, domain, error);
    }
    json_t *sensors = ok ? json_array() : NULL;
    for (size_t i = 0; ok && i < meter->channel_count; i++) {
        ok = json_array_append_new(sensors, describe(p, &responses[i])) == 0 || wt_no_memory(error);
    }
    free(responses);
    if (!ok) {
        json_decref(sensors);
    }
    return ok ? sensors : NULL;
}

static bool counts(const wt_share *share) {
    return !share->repeated && !share->domain.unusable && !wt_share_slept(share);
}

bool wt_study_check_answers(const wt_protocol *protocol, const wattle_reading *reading,
                            wattle_error *error) {
    for (const wt_share *s = reading->shares; s < reading->shares + reading->share_count; s++) {
        if (s->track.failing && counts(s) &&
            wt_protocol_judges(protocol, wt_kind_name(s->domain.kind))) {
            wt_error_set(error, WATTLE_NO_SENSOR, "the sensor %s stopped answering (%s)",
                         s->domain.name, s->track.fault ? s->track.fault : "no cause given");
            return wt_remedy(error, "wattle sensors shows when it is back");
        }
    }
    return true;
}

bool wt_study_record_energy(json_t *entry, const wattle_reading *reading) {
    json_t *energies = json_object();
    json_t *partial = json_object();
    bool ok = true;
    for (const wt_share *s = reading->shares; s < reading->shares + reading->share_count; s++) {
        for (size_t domain = 0; domain < WT_STUDY_DOMAINS; domain++) {
            if (!is_of(&s->domain, domain) || !counts(s)) {
                continue;
            }
            const char *name = wt_study_domains[domain];
            json_t *energy = wt_json_number(wt_reading_kind_j(reading, s->domain.kind));
            ok &= json_object_set_new(energies, name, energy) == 0;
            if (s->partial || isnan(s->energy_j)) {
                ok &= json_object_set_new(partial, name, json_true()) == 0;
            }
        }
    }
    ok &= json_object_set_new(entry, "energy_j", energies) == 0;
    ok &= json_object_size(partial) == 0 || json_object_set(entry, "partial", partial) == 0;
    json_decref(partial);
    return ok;
}
