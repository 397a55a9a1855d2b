#include "gpu/coefficients.h"

#include <string.h>

#define INFO(name, prior, spread, most)                                                            \
    {#name, offsetof(wt_coefficients, name), prior, spread, most},
const wt_coefficient_info wt_coefficient_table[WT_COEFFICIENT_COUNT] = {WT_COEFFICIENTS(INFO)};

#define PRIOR(name, prior, spread, most) .name = (prior),
wt_coefficients wt_coefficient_priors(void) {
    return (wt_coefficients){WT_COEFFICIENTS(PRIOR)};
}

double wt_coefficient_get(const wt_coefficients *coefficients, size_t index) {
    double value = 0;
    memcpy(&value, (const char *)coefficients + wt_coefficient_table[index].offset, sizeof value);
    return value;
}

void wt_coefficient_set(wt_coefficients *coefficients, size_t index, double value) {
    memcpy((char *)coefficients + wt_coefficient_table[index].offset, &value, sizeof value);
}
