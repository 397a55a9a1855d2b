#include "meter/jetson.h"

#include "base/text.h"

#include <string.h>

bool wt_jetson_is_input(const char *name) {
    return strcmp(name, "VDD_IN") == 0 || strcmp(name, "POM_5V_IN") == 0 ||
           strcmp(name, "VIN") == 0;
}

/* A rail that feeds several things is none of them. */
static wt_kind part_kind(const char *name) {
    return strstr(name, "CPU_GPU")     ? WT_KIND_UNCORE
           : wt_ends_with(name, "GPU") ? WT_KIND_GPU
           : wt_ends_with(name, "CPU") ? WT_KIND_PACKAGE
           : wt_ends_with(name, "DDR") ? WT_KIND_DRAM
                                       : WT_KIND_UNCORE;
}

wt_rail wt_jetson_rail(const char *name, bool has_input) {
    static const char inside[] = "inside the module";
    if (wt_jetson_is_input(name)) {
        return (wt_rail){WT_KIND_MODULE, "the module's input"};
    }
    if (strncmp(name, "VDDQ_VDD2", 9) == 0) { /* AGX Orin's memory, which VIN_SYS_5V0 feeds */
        return (wt_rail){WT_KIND_DRAM, inside};
    }
    return has_input ? (wt_rail){part_kind(name), inside}
                     : (wt_rail){WT_KIND_MODULE, "one of the module's supplies"};
}
