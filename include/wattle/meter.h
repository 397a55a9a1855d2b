/* Energy between two instants, from the machine's own sensors. This part is libwattle-meter, which
 * needs only the C library. docs/sensors.md says what is read and what is summed. */
#ifndef WATTLE_METER_H
#define WATTLE_METER_H

#include <stdbool.h>
#include <stddef.h>
#include <wattle/error.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The sensors, and a thread that reads them often enough to miss nothing. */
typedef struct wattle_meter wattle_meter;
/* A starting instant. Windows may nest and overlap; any thread may open or read one. */
typedef struct wattle_window wattle_window;
/* What was used in a window. It owns its strings, and may outlive the window and the meter. */
typedef struct wattle_reading wattle_reading;

/* Having no sensor is no failure: readings then have no energy, and warnings that say why. A meter
 * does not survive fork. */
wattle_meter *wattle_meter_new(wattle_error *error);
/* `gpus` picks them by hand: "all", "none", or indices, names and UUIDs with commas between. NULL
 * leaves it to CUDA_VISIBLE_DEVICES, its AMD and Intel equivalents, and Slurm. */
wattle_meter *wattle_meter_new_for(const char *gpus, wattle_error *error);
void wattle_meter_free(wattle_meter *meter);

/* The window borrows the meter, which must outlive it. */
wattle_window *wattle_window_open(wattle_meter *meter, wattle_error *error);
/* From the opening until now; the window stays open. The caller frees the reading. */
wattle_reading *wattle_window_read(const wattle_window *window, wattle_error *error);
void wattle_window_free(wattle_window *window);

enum { WATTLE_WINDOW_NAME_SIZE = 256 };

/* Opens a window with a name. Within a `parent`, which may be NULL or another thread's, its full
 * name is "parent/name". The parent is not kept, and may end first. */
wattle_window *wattle_window_begin(wattle_meter *meter, const char *name,
                                   const wattle_window *parent, wattle_error *error);
/* The full name, or "". It belongs to the window. */
const char *wattle_window_name(const wattle_window *window);
/* Reads the window, adds it to the meter's sum for its name, and frees it, even on failure. The
 * caller frees the reading. */
wattle_reading *wattle_window_end(wattle_window *window, wattle_error *error);

/* All the windows of one name that have ended. Each counts the whole machine, so windows that
 * overlap in time count the same joules. */
typedef struct {
    char name[WATTLE_WINDOW_NAME_SIZE];
    size_t count;
    double time_s, energy_j; /* the energy is NAN if none had any */
    bool partial;
    WATTLE_RESERVED(8);
} wattle_window_sum;

/* Names are numbered from 0 as each first ends. False past the last. */
bool wattle_meter_sum(wattle_meter *meter, size_t index, wattle_window_sum *sum);

void wattle_reading_free(wattle_reading *reading);
double wattle_reading_time_s(const wattle_reading *reading);
/* The sum of the domains that are in the total; NAN if there are none. */
double wattle_reading_energy_j(const wattle_reading *reading);
/* Whether a sensor that belongs in the total missed some or all of the window. */
bool wattle_reading_partial(const wattle_reading *reading);

/* A domain is what one sensor covers. Past the last, these give NULL, NAN or false. */
size_t wattle_reading_domain_count(const wattle_reading *reading);
const char *wattle_reading_domain_name(const wattle_reading *reading, size_t index);
/* "package", "core", "uncore", "dram", "gpu", "module", "platform", "battery" or "wall"; later
 * releases may add kinds. */
const char *wattle_reading_domain_kind(const wattle_reading *reading, size_t index);
/* NAN if it could not be measured. */
double wattle_reading_domain_energy_j(const wattle_reading *reading, size_t index);
bool wattle_reading_domain_in_total(const wattle_reading *reading, size_t index);
bool wattle_reading_domain_partial(const wattle_reading *reading, size_t index);

/* NULL past the last. A remedy is lines that say what to do about a warning, or "". */
size_t wattle_reading_warning_count(const wattle_reading *reading);
const char *wattle_reading_warning(const wattle_reading *reading, size_t index);
const char *wattle_reading_remedy(const wattle_reading *reading, size_t index);

#ifdef __cplusplus
}
#endif

#endif
