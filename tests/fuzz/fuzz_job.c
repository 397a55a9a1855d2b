/* The folder of a parallel job. Each of the input's first lines is one node's file. */
#include "support.h"

#include <math.h>
#include <string.h>
#include <wattle/logs.h>

enum { MOST_NODES = 4 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (size_t at = 0, count = 0; at < size && count < MOST_NODES; count++) {
        const uint8_t *end = memchr(data + at, '\n', size - at);
        size_t length = end ? (size_t)(end - data) - at : size - at;
        char name[32];
        snprintf(name, sizeof name, "n%zu.node.json", count);
        fuzz_file(name, data + at, length);
        at += length + 1;
    }

    wattle_error error = {0};
    const char *folder = fuzz_folder();
    wattle_report *report = wattle_import(&folder, 1, NULL, &error);
    if (report) {
        double energy_j = 0;
        REQUIRE(wattle_table_number(wattle_report_table(report), 0, "energy_j", &energy_j, NULL));
        REQUIRE(isnan(energy_j) || (energy_j >= 0 && isfinite(energy_j)));
    }
    fuzz_finish(report, &error);
    fuzz_empty_folder();
    return 0;
}
