/* One sitting at the machine: from checking its sensors to the last window of the blocks asked for.
 */
#ifndef WT_STUDY_SITTING_H
#define WT_STUDY_SITTING_H

#include "meter/meter.h"
#include "study/worker.h"

#include <wattle/study.h>

/* sitting.c. Measures `blocks`, numbered from 0, into the log: a "start", the windows, and a
 * "finish" or an "interruption". Nothing is logged if the machine is refused. */
bool wt_sitting_hold(const wt_study *study, wt_chain *log, const size_t *blocks, size_t block_count,
                     const wattle_study_run_options *options, wattle_error *error);

/* sensors.c. Both fail with WATTLE_NO_SENSOR unless every domain that the protocol judges has a
 * sensor; the second, one that responds to the reference kernel. It returns each one's response. */
bool wt_study_require_sensors(const wt_study *study, wattle_meter *meter, wattle_error *error);
json_t *wt_study_check_sensors(wt_worker *worker, wattle_meter *meter, wattle_error *error);
/* Fails in the same way if such a sensor was not answering at the end of the reading. */
bool wt_study_check_answers(const wt_protocol *protocol, const wattle_reading *reading,
                            wattle_error *error);
/* Adds a window's "energy_j" by domain, and the domains that are "partial". */
bool wt_study_record_energy(json_t *entry, const wattle_reading *reading);

#endif
