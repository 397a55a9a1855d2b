/* Energy between two instants, from the machine's own sensors. This part is libwattle-meter, which
 * needs only the C library. docs/measure.md says what is read and what is summed. */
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
void wattle_meter_free(wattle_meter *meter);

/* The window borrows the meter, which must outlive it. */
wattle_window *wattle_window_open(wattle_meter *meter, wattle_error *error);
/* From the opening until now; the window stays open. The caller frees the reading. */
wattle_reading *wattle_window_read(const wattle_window *window, wattle_error *error);
void wattle_window_free(wattle_window *window);

void wattle_reading_free(wattle_reading *reading);
double wattle_reading_time_s(const wattle_reading *reading);
/* The sum of the domains that are in the total; NAN if there are none. */
double wattle_reading_energy_j(const wattle_reading *reading);
/* Whether a sensor that belongs in the total missed some or all of the window. */
bool wattle_reading_partial(const wattle_reading *reading);

/* A domain is what one sensor covers. Past the last, these give NULL, NAN or false. */
size_t wattle_reading_domain_count(const wattle_reading *reading);
const char *wattle_reading_domain_name(const wattle_reading *reading, size_t index);
/* "package", "core", "uncore", "dram", "gpu" or "platform"; later releases may add kinds. */
const char *wattle_reading_domain_kind(const wattle_reading *reading, size_t index);
/* NAN if it could not be measured. */
double wattle_reading_domain_energy_j(const wattle_reading *reading, size_t index);
bool wattle_reading_domain_in_total(const wattle_reading *reading, size_t index);

/* NULL past the last. A remedy is lines that say what to do about a warning, or "". */
size_t wattle_reading_warning_count(const wattle_reading *reading);
const char *wattle_reading_warning(const wattle_reading *reading, size_t index);
const char *wattle_reading_remedy(const wattle_reading *reading, size_t index);

#ifdef __cplusplus
}
#endif

#endif
