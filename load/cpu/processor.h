/* Getting the most from whichever processor this is. */
#ifndef LOAD_CPU_PROCESSOR_H
#define LOAD_CPU_PROCESSOR_H

#include "cpu/loops.h"
#include "device.h"

typedef enum { LOAD_BASELINE, LOAD_SSE3, LOAD_AVX2, LOAD_AVX512 } load_level;

const load_loops *load_best_loops(void);
/* Fills in the device's `name` and `library`. */
void load_describe_processor(load_device *device);

/* OpenBLAS reads its settings from the environment before main. Where those would start threads of
 * its own or leave it with slow kernels, this corrects them and starts the program again. */
void load_settle_openblas(char **argv);
/* The kernels to ask for in place of those chosen; NULL unless the choice is known to be poor.
 * Declared here so that tests can try processors other than the one at hand. */
const char *load_better_kernels(const char *chosen, load_level level);

/* The value in the first line such as "NAME : VALUE". */
bool load_proc_field(const char *path, const char *name, char *value, size_t capacity);

#endif
