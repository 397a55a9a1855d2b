/* The files of sensors, and the variables that pick GPUs. A line PATH=TEXT writes a file of the
 * machine, a line $NAME=TEXT sets a variable, and an empty line lets a second pass. The meter is
 * opened at the first of those. */
#include "support.h"

#include "base/array.h"
#include "meter/meter.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <wattle/windows.h>

static double clock_s;

static double now_s(void) {
    return clock_s;
}

static void set_variable(wt_machine *machine, const char *name, const char *value) {
    const struct {
        const char *name, **value;
    } variables[] = {{"cuda", &machine->visible_gpus}, {"order", &machine->gpu_order},
                     {"gpus", &machine->picked_gpus},  {"slurm", &machine->slurm_gpus},
                     {"rocr", &machine->rocr_gpus},    {"hip", &machine->hip_gpus},
                     {"ze", &machine->intel_gpus}};
    for (size_t i = 0; i < WT_COUNT(variables); i++) {
        if (strcmp(name, variables[i].name) == 0) {
            *variables[i].value = value;
        }
    }
}

/* A path without a dot cannot leave the folder. Any that cannot be written is passed over. */
static void write_file(const char *name, const char *text) {
    wt_path path = wt_path_in(fuzz_folder(), name);
    if (strchr(name, '.') || strlen(name) > 100) {
        return;
    }
    for (char *at = path.text + strlen(fuzz_folder()); (at = strchr(at + 1, '/'));) {
        *at = '\0';
        mkdir(path.text, 0700);
        *at = '/';
    }
    FILE *file = fopen(path.text, "we");
    if (file) {
        fprintf(file, "%s\n", text);
        fclose(file);
    }
}

/* Follows lines up to an empty one, or the end. */
static void follow(char **rest, wt_machine *machine) {
    for (char *line; (line = strsep(rest, "\n")) && *line;) {
        const char *name = strsep(&line, "=");
        if (line && *name == '$') {
            set_variable(machine, name + 1, line);
        } else if (line) {
            write_file(name, line);
        }
    }
}

static void measure(wattle_meter *meter, char *rest, wt_machine *machine) {
    wattle_error error = {0};
    wattle_window *window = wattle_window_open(meter, NULL);
    REQUIRE(window);
    for (int steps = 0; rest && steps < 8; steps++) {
        follow(&rest, machine);
        clock_s++;
        wt_meter_sample(meter);
    }
    wattle_reading *reading = wattle_window_read(window, NULL);
    REQUIRE(reading);
    double energy_j = wattle_reading_energy_j(reading);
    REQUIRE(isnan(energy_j) || (energy_j >= 0 && isfinite(energy_j)));
    fuzz_finish(wattle_reading_report(reading, "window", 1, NULL, &error), &error);
    wattle_reading_free(reading);
    wattle_window_free(window);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static void *kept; /* libFuzzer cannot have an instrumented library unloaded */
    kept = kept ? kept : dlopen(FAKE_NVML_LIBRARY, RTLD_NOW);
    REQUIRE(kept && setenv("FAKE_NVML", wt_path_in(fuzz_folder(), "nvml").text, 1) == 0);

    wattle_error error = {0};
    wt_path sysfs = wt_path_in(fuzz_folder(), "sys");
    wt_machine machine = {.sysfs = sysfs.text, .nvml = FAKE_NVML_LIBRARY, .now_s = now_s};
    char *text = fuzz_string(data, size);
    char *rest = text;
    clock_s = 1000;
    follow(&rest, &machine);
    write_file("nvml/count", "2");
    wattle_meter *meter = wt_meter_open(&machine, &error);
    if (fuzz_check(meter != NULL, &error)) {
        measure(meter, rest, &machine);
    }
    wattle_meter_free(meter);
    free(text);
    fuzz_empty_folder();
    return 0;
}
