/* The chips that measure the power rails of NVIDIA's Jetson modules. */
#include "meter/hwmon.h"

#include "base/array.h"
#include "meter/jetson.h"

#include <string.h>

/* An INA3221's higher channels are shunt voltages, and their sum. */
enum { CHANNELS = 3 };

/* Other boards use the same chips for other things, so only these names are taken. */
/* clang-format off */
static const char *const known_rails[] = {
    "POM_5V_IN", "POM_5V_CPU", "POM_5V_GPU",                       /* Nano */
    "VDD_IN", "VDD_CPU_GPU_CV", "VDD_SOC",                         /* NX, Orin Nano */
    "VDD_GPU_SOC", "VDD_CPU_CV", "VIN_SYS_5V0", "VDDQ_VDD2_1V8AO", /* AGX Orin */
    "VIN", "VDD_GPU", "VDD_CPU_SOC_MSS",                           /* Thor */
};
/* clang-format on */

/* Its name, or "" if that channel is no known rail. */
static const char *find_rail(const wt_chip *chip, int channel) {
    char file[32];
    char label[32] = "";
    snprintf(file, sizeof file, "in%d_label", channel);
    bool single = wt_chip_is(chip, "ina238") && channel == 1;
    if (single && wt_sysfs_exists(chip->folder, "label")) {
        snprintf(file, sizeof file, "label");
    }
    if (single || wt_chip_is(chip, "ina3221")) {
        wt_sysfs_text(chip->folder, file, label, sizeof label);
    }
    for (size_t i = 0; i < WT_COUNT(known_rails); i++) {
        if (strcmp(label, known_rails[i]) == 0) {
            return known_rails[i];
        }
    }
    return "";
}

static bool add_rail(const wt_hwmon_search *search, const wt_chip *chip, int channel,
                     bool has_input) {
    const char *name = find_rail(chip, channel);
    if (!*name) {
        return true;
    }
    wt_rail rail = wt_jetson_rail(name, has_input);
    wt_domain domain = wt_chip_domain(chip, rail.kind, "%s", name);
    domain.note = rail.note;
    char current[32];
    char voltage[32];
    snprintf(current, sizeof current, "curr%d_input", channel);
    snprintf(voltage, sizeof voltage, "in%d_input", channel);
    wt_probe_layout layout = {
        .names = {[WT_PROBE_POWER] = wt_chip_is(chip, "ina238") ? "power1_input" : NULL,
                  [WT_PROBE_CURRENT] = current,
                  [WT_PROBE_VOLTAGE] = voltage},
        .product_w = 1e-6};
    return wt_probe_add(search->meter, search->state, &domain, chip->folder, &layout);
}

bool wt_hwmon_add_jetson(const wt_hwmon_search *search) {
    size_t count = search->count * CHANNELS;
    bool has_input = false;
    for (size_t i = 0; i < count; i++) {
        has_input |=
            wt_jetson_is_input(find_rail(&search->chips[i / CHANNELS], (int)(i % CHANNELS) + 1));
    }
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = add_rail(search, &search->chips[i / CHANNELS], (int)(i % CHANNELS) + 1, has_input);
    }
    return ok;
}
