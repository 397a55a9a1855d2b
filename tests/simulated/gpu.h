/* A simulated GPU, whose state is numbers in files of the folder $SIMULATED_GPU, so that every
 * process sees the same.
 *
 * "lock_mhz" and "cap_mw" are what the setters write, and "calls" lists them. A test may write
 * "load" (percent of the usual power), "refuse" (the setters' error), "ignore" (they succeed, and
 * do nothing), "fail_once" (the next does its work, and gives this error), "no_reasons" (it never
 * says why it is slow), "enforced_mw" (a limit set out of band), "lost", "count", and "hidden" (how
 * many GPUs before these are not listed). Its name is $SIMULATED_NAME, if that is set. */
#ifndef WT_TESTS_SIMULATED_GPU_H
#define WT_TESTS_SIMULATED_GPU_H

enum { LOWEST_MHZ = 210, HIGHEST_MHZ = 1980, STEP_MHZ = 15, USUAL_CAP_MW = 440000 };

unsigned gpu_read(const char *name, unsigned otherwise);
void gpu_write(const char *name, unsigned value);
void gpu_log(const char *call, unsigned value);

unsigned gpu_wanted_mhz(void);
/* The highest clock that the lock and the cap allow: 1410 MHz under the usual cap. */
unsigned gpu_clock_mhz(void);
/* Its transition, and its least energy, are at 1005 MHz. */
double gpu_power_w(unsigned mhz);

#endif
