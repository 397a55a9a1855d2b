/* An NVIDIA GPU's clock lock and power limit. */
#include "device/device.h"

#include "base/environment.h"
#include "base/number.h"
#include "meter/symbol.h"

#include <math.h>
#include <string.h>

enum { MOST_CLOCKS = 1024, LOWEST_MHZ = 210, STEP_MHZ = 15, STEP_W = 5 };

/* The call did nothing, as against failing on the way. */
static bool is_refusal(wt_nvml_result result) {
    return result == WT_NVML_NO_PERMISSION || result == WT_NVML_NOT_SUPPORTED ||
           result == WT_NVML_NO_FUNCTION || result == WT_NVML_BAD_ARGUMENT;
}

static bool check_as(wattle_status status, wt_nvml_result result, const char *what,
                     wattle_error *error) {
    if (result == WT_NVML_SUCCESS) {
        return true;
    }
    wt_error_set(error, status, "cannot %s: %s", what, wt_nvml_cause(result));
    return wt_remedy(error, "%s", wt_nvml_remedy(result));
}

static bool check(wt_nvml_result result, const char *what, wattle_error *error) {
    return check_as(result == WT_NVML_GPU_LOST ? WATTLE_FAILED : WATTLE_NO_SENSOR, result, what,
                    error);
}

static bool check_change(wt_nvml_result result, const char *what, wattle_error *error) {
    return check_as(is_refusal(result) ? WATTLE_NO_SENSOR : WATTLE_FAILED, result, what, error) ||
           (result == WT_NVML_NO_PERMISSION &&
            wt_remedy(error, "start wattle with sudo; in a container it needs CAP_SYS_ADMIN too"));
}

static bool start(wt_card *card, wattle_error *error) {
    if (!check(wt_nvml_start(&card->api, wt_trusted_variable("WATTLE_NVML")), "reach a GPU",
               error)) {
        return false;
    }
#define BIND(ours, symbol, ...) wt_bind_symbol(card->api.library, #symbol, &card->setters.ours);
    WT_NVML_SETTERS(BIND)
    return true;
}

static bool open_card(wt_card *card, unsigned index, char *id, size_t size, wattle_error *error) {
    if (!check(card->api.by_index(index, &card->handle), "open the GPU", error)) {
        return false;
    }
    wt_nvml_result result = WT_NVML_CALL(&card->api, uuid, card->handle, id, (unsigned)size);
    /* After a passing error, the journal would name a GPU that could not be found again. */
    if (!is_refusal(result)) {
        return check(result, "identify the GPU", error);
    }
    snprintf(id, size, "gpu-%u", index);
    return true;
}

static bool check_cap(const wt_card *card, double cap_mw, wattle_error *error) {
    unsigned now_mw = 0;
    return check(WT_NVML_CALL(&card->api, soft_cap_mw, card->handle, &now_mw), "read the cap back",
                 error) &&
           (fabs(now_mw - cap_mw) <= 1000 ||
            wt_fail(error, "a power cap of %.0f W did not take effect: the GPU reports %.0f W",
                    cap_mw / 1e3, now_mw / 1e3));
}

static wt_nvml_result ask_cap(const wt_card *card, double cap_mw) {
    return WT_NVML_CALL(&card->setters, set_cap_mw, card->handle, (unsigned)cap_mw);
}

/* A refusal changed nothing, and resetting the clock after one could only erase another's lock.
 * After any other error, such as a time-out, the change may have been made. */
static bool set(wt_device *device, double setting, wattle_error *error) {
    const wt_card *card = &device->card;
    bool of_cap = device->knob == WATTLE_KNOB_CAP;
    double cap_mw = round(setting * 1e3);
    wt_nvml_result result = of_cap ? ask_cap(card, cap_mw)
                                   : WT_NVML_CALL(&card->setters, lock_clock, card->handle,
                                                  (unsigned)setting, (unsigned)setting);
    device->changed |= !is_refusal(result);
    if (of_cap) {
        return check_change(result, "set the GPU's power cap", error) &&
               check_cap(card, cap_mw, error);
    }
    return check_change(result, "lock the GPU's clock", error) ||
           (result == WT_NVML_NOT_SUPPORTED &&
            wt_remedy(error, "that takes Volta or later; try --knob cap"));
}

static void describe_undo(const wt_device *device, wt_text *text) {
    if (device->knob == WATTLE_KNOB_CAP) {
        wt_text_printf(text, "the cap goes back to %s W",
                       wt_number_text(device->undo.cap_mw / 1e3, 6).text);
    } else {
        wt_text_printf(text, "the clock is reset to its default; a lock that is there now cannot "
                             "be read, and will be lost");
    }
}

static void describe_use(const wt_device *device, double setting, wt_text *text) {
    unsigned index = device->gpu_index;
    wt_short_text number = wt_number_text(setting, 9);
    /* Otherwise the driver unloads when the GPU falls idle, and forgets locks and limits. */
    wt_text_printf(text, "  sudo nvidia-smi -i %u -pm 1    # so that the driver keeps it\n", index);
    if (device->knob == WATTLE_KNOB_CAP) {
        wt_text_printf(
            text,
            "  sudo nvidia-smi -i %u -pl %s\n"
            "  nvidia-smi -pl %s    # in Slurm's Prolog: it has no option for a GPU's cap",
            index, number.text, number.text);
    } else {
        wt_text_printf(text,
                       "  sudo nvidia-smi -i %u -lgc %s,%s\n"
                       "  srun --gpu-freq=%s ...    # for one Slurm job",
                       index, number.text, number.text, number.text);
    }
}

/* Those that go with the highest memory clock; or, from a driver that will not list them, the
 * usual steps below its highest. */
static bool list_clocks(wt_device *device, wattle_error *error) {
    const wt_card *card = &device->card;
    unsigned clocks[MOST_CLOCKS];
    unsigned count = MOST_CLOCKS;
    unsigned highest = 0;
    wt_nvml_result result =
        WT_NVML_CALL(&card->setters, memory_clocks, card->handle, &count, clocks);
    for (unsigned i = 0; !result && i < count && i < MOST_CLOCKS; i++) {
        highest = clocks[i] > highest ? clocks[i] : highest;
    }
    count = MOST_CLOCKS;
    if (WT_NVML_CALL(&card->setters, clocks, card->handle, highest, &count, clocks)) {
        result =
            WT_NVML_CALL(&card->setters, max_clock_mhz, card->handle, WT_NVML_CLOCK_SM, &highest);
        return check(result, "list the GPU's clocks", error) &&
               wt_device_add_range(device, LOWEST_MHZ, highest, STEP_MHZ, error);
    }
    bool ok = true;
    for (unsigned i = 0; ok && i < count && i < MOST_CLOCKS; i++) {
        ok = wt_device_add_setting(device, clocks[i], error);
    }
    return ok;
}

/* None is above the limit in force, which someone may have lowered for a reason: through the
 * driver, or out of band, as a board's controller does. */
static bool list_caps(wt_device *device, wattle_error *error) {
    const wt_card *card = &device->card;
    unsigned now_mw = 0;
    unsigned least_mw = 0;
    unsigned most_mw = 0;
    bool ok = check(WT_NVML_CALL(&card->api, soft_cap_mw, card->handle, &now_mw),
                    "read the GPU's power cap", error) &&
              check(WT_NVML_CALL(&card->api, cap_range_mw, card->handle, &least_mw, &most_mw),
                    "read the range of the GPU's power cap", error);
    device->undo.cap_mw = now_mw;
    unsigned enforced_mw = 0;
    if (WT_NVML_CALL(&card->api, cap_mw, card->handle, &enforced_mw) == WT_NVML_SUCCESS &&
        enforced_mw >= least_mw && enforced_mw < now_mw) {
        now_mw = enforced_mw;
    }
    return ok && wt_device_add_range(device, ceil(least_mw / 1e3), now_mw / 1e3, STEP_W, error);
}

static bool survey(wt_device *device, wattle_error *error) {
    return (device->undo.locks_clock ? list_clocks : list_caps)(device, error);
}

static bool check_index(const size_t *index, unsigned count, wattle_error *error) {
    if (count == 0) {
        wt_error_set(error, WATTLE_NO_SENSOR, "there is no NVIDIA GPU");
        return wt_remedy(error, "--cpu tunes the CPUs");
    }
    if (index ? *index < count : count == 1) {
        return true;
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "there %s %u GPU%s", count == 1 ? "is only" : "are",
                 count, wt_plural(count));
    return wt_remedy(error, "choose with --gpu-index, from 0 to %u as nvidia-smi numbers them",
                     count - 1);
}

bool wt_device_open_gpu(wt_device *device, const size_t *index, wattle_error *error) {
    static const wt_device_kind kind = {survey, set, NULL, describe_undo, describe_use};
    wt_card *card = &device->card;
    wt_undo *undo = &device->undo;
    unsigned count = 0;
    device->kind = &kind;
    device->gpu_index = index ? (unsigned)*index : 0;
    undo->locks_clock = device->knob != WATTLE_KNOB_CAP;
    if (!start(card, error) || !check(card->api.count(&count), "count the GPUs", error) ||
        !check_index(index, count, error) ||
        !open_card(card, device->gpu_index, undo->id, sizeof undo->id, error)) {
        return false;
    }
    if (WT_NVML_CALL(&card->api, name, card->handle, device->name, sizeof device->name)) {
        snprintf(device->name, sizeof device->name, "GPU");
    }
    return true;
}

/* Indices change when a GPU is lost or hidden, so it is looked for by its id. */
static bool find(wt_card *card, const char *wanted, wattle_error *error) {
    unsigned count = 0;
    if (!start(card, error) || !check(card->api.count(&count), "count the GPUs", error)) {
        return false;
    }
    for (unsigned i = 0; i < count; i++) {
        char id[WT_NVML_UUID_SIZE];
        if (open_card(card, i, id, sizeof id, NULL) && strcmp(id, wanted) == 0) {
            return true;
        }
    }
    wt_error_set(error, WATTLE_FAILED, "cannot find the GPU %s", wanted);
    return wt_remedy(error, "see whether nvidia-smi -L lists it; its journal is kept until then");
}

bool wt_undo_gpu(const wt_undo *undo, const wt_card *open, wattle_error *error) {
    wt_card found = {0};
    const wt_card *card = open ? open : &found;
    bool ok = (open || find(&found, undo->id, error)) &&
              (undo->locks_clock
                   ? check_change(WT_NVML_CALL(&card->setters, reset_clock, card->handle),
                                  "reset the GPU's clock", error)
                   : check_change(ask_cap(card, undo->cap_mw), "set the GPU's power cap", error) &&
                         check_cap(card, undo->cap_mw, error));
    wt_nvml_stop(&found.api);
    return ok;
}
