/* A stand-in for NVML that answers from files in the folder $FAKE_NVML.
 *
 * "init" and "count" are for the library; "0/energy_mj", "0/name" and so on are for each GPU. A
 * file holds the answer, or "error N"; one that is missing means "not supported". "0/error" fails
 * every call on that GPU, and "0/handle" its opening. A file named as a MIG slice holds the index
 * of its card. Starting creates "started", and asking a GPU anything but its address "0/asked". */
#include "meter/nvml_api.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DECLARE(ours, symbol, ...) wt_nvml_result symbol(__VA_ARGS__);
WT_NVML_FUNCTIONS(DECLARE)

enum { MOST_GPUS = 16, BAD_ARGUMENT = 2 };

struct nvmlDevice_st {
    char folder[16];
    unsigned index;
};

static struct nvmlDevice_st cards[MOST_GPUS];

static int open_file(const char *folder, const char *name, int flags) {
    char path[PATH_MAX];
    const char *root = getenv("FAKE_NVML");
    snprintf(path, sizeof path, "%s/%s/%s", root ? root : "", folder, name);
    return open(path, flags, 0644);
}

static wt_nvml_result read_text(const char *folder, const char *name, char *text, size_t size) {
    int file = open_file(folder, name, O_RDONLY);
    if (file < 0) {
        return WT_NVML_NOT_SUPPORTED;
    }
    ssize_t length = read(file, text, size - 1);
    close(file);
    text[length < 0 ? 0 : length] = '\0';
    text[strcspn(text, "\n")] = '\0';
    return strncmp(text, "error ", 6) == 0 ? (wt_nvml_result)strtoul(text + 6, NULL, 10) : 0;
}

/* The error in a file that need not exist. */
static wt_nvml_result planted(const char *folder, const char *name) {
    char text[32];
    wt_nvml_result result = read_text(folder, name, text, sizeof text);
    return result == WT_NVML_NOT_SUPPORTED ? 0 : result;
}

static wt_nvml_result ask_text(wt_nvml_device device, const char *name, char *text, size_t size) {
    int mark = open_file(device->folder, "asked", O_WRONLY | O_CREAT);
    if (mark >= 0) {
        close(mark);
    }
    wt_nvml_result result = planted(device->folder, "error");
    return result ? result : read_text(device->folder, name, text, size);
}

static wt_nvml_result ask_long(wt_nvml_device device, const char *name, unsigned long long *value) {
    char text[32] = "";
    wt_nvml_result result = ask_text(device, name, text, sizeof text);
    *value =
        result ? 0xBAD : strtoull(text, NULL, 0); /* a failed call's output is not to be used */
    return result;
}

static wt_nvml_result ask(wt_nvml_device device, const char *name, unsigned *value) {
    unsigned long long wide = 0;
    wt_nvml_result result = ask_long(device, name, &wide);
    *value = (unsigned)wide;
    return result;
}

wt_nvml_result nvmlInit_v2(void) {
    /* Left open, and not closed on exec, as a driver's device file may be. */
    static int device_file = -1;
    if (device_file >= 0) {
        close(device_file);
    }
    device_file = open_file(".", "started", O_WRONLY | O_CREAT);
    return planted(".", "init");
}

wt_nvml_result nvmlDeviceGetCount_v2(unsigned *count) {
    char text[32] = "";
    wt_nvml_result result = read_text(".", "count", text, sizeof text);
    *count = (unsigned)strtoul(text, NULL, 10);
    return result;
}

wt_nvml_result nvmlDeviceGetHandleByIndex_v2(unsigned index, wt_nvml_device *device) {
    if (index >= MOST_GPUS) {
        return BAD_ARGUMENT;
    }
    cards[index].index = index;
    snprintf(cards[index].folder, sizeof cards[index].folder, "%u", index);
    *device = &cards[index];
    return planted(cards[index].folder, "handle");
}

wt_nvml_result nvmlDeviceGetPowerUsage(wt_nvml_device device, unsigned *power) {
    return ask(device, "power_mw", power);
}

#ifndef MINIMAL

static struct nvmlDevice_st slices[MOST_GPUS];

wt_nvml_result nvmlShutdown(void) {
    return WT_NVML_SUCCESS;
}

wt_nvml_result nvmlDeviceGetHandleByUUID(const char *uuid, wt_nvml_device *device) {
    char text[32] = "";
    if (read_text(".", uuid, text, sizeof text) != WT_NVML_SUCCESS) {
        return WT_NVML_NOT_FOUND;
    }
    unsigned index = (unsigned)strtoul(text, NULL, 10) % MOST_GPUS;
    slices[index] = (struct nvmlDevice_st){"slice", index};
    *device = &slices[index];
    return WT_NVML_SUCCESS;
}

wt_nvml_result nvmlDeviceGetDeviceHandleFromMigDeviceHandle(wt_nvml_device slice,
                                                            wt_nvml_device *card) {
    return nvmlDeviceGetHandleByIndex_v2(slice->index, card);
}

wt_nvml_result nvmlDeviceGetName(wt_nvml_device device, char *name, unsigned size) {
    return ask_text(device, "name", name, size);
}

wt_nvml_result nvmlDeviceGetUUID(wt_nvml_device device, char *uuid, unsigned size) {
    return ask_text(device, "uuid", uuid, size);
}

wt_nvml_result nvmlDeviceGetPciInfo_v3(wt_nvml_device device, wt_nvml_pci *pci) {
    *pci = (wt_nvml_pci){.bus = device->index + 1};
    return WT_NVML_SUCCESS;
}

wt_nvml_result nvmlDeviceGetTotalEnergyConsumption(wt_nvml_device device,
                                                   unsigned long long *energy) {
    return ask_long(device, "energy_mj", energy);
}

wt_nvml_result nvmlDeviceGetFieldValues(wt_nvml_device device, int count, wt_nvml_field *fields) {
    for (wt_nvml_field *field = fields; field < fields + count; field++) {
        const char *name = field->scopeId == WT_NVML_SCOPE_MODULE ? "module_mw" : "gpu_mw";
        field->valueType = 1; /* unsigned int */
        field->nvmlReturn = ask(device, name, &field->value.uiVal);
    }
    return WT_NVML_SUCCESS;
}

wt_nvml_result nvmlDeviceGetTemperature(wt_nvml_device device, unsigned sensor, unsigned *degrees) {
    return sensor == WT_NVML_DIE ? ask(device, "temperature_c", degrees) : BAD_ARGUMENT;
}

/* The file holds a process and its utilization, any number of times. */
wt_nvml_result nvmlDeviceGetProcessUtilization(wt_nvml_device device, wt_nvml_use *uses,
                                               unsigned *count, unsigned long long seen_us) {
    char text[256] = "";
    wt_nvml_result result = ask_text(device, "users", text, sizeof text);
    unsigned room = *count;
    *count = 0;
    for (char *rest = text; !result && *count < room && *rest; ++*count) {
        uses[*count] =
            (wt_nvml_use){.pid = (unsigned)strtoul(rest, &rest, 10), .timeStamp = seen_us + 1};
        uses[*count].smUtil = (unsigned)strtoul(rest, &rest, 10);
    }
    return result || *count ? result : WT_NVML_NOT_FOUND;
}

wt_nvml_result nvmlDeviceGetEnforcedPowerLimit(wt_nvml_device device, unsigned *limit) {
    return ask(device, "cap_mw", limit);
}

wt_nvml_result nvmlDeviceGetPowerManagementLimitConstraints(wt_nvml_device device, unsigned *least,
                                                            unsigned *most) {
    *least = 0;
    return ask(device, "most_mw", most);
}

wt_nvml_result nvmlDeviceGetClockInfo(wt_nvml_device device, unsigned clock, unsigned *mhz) {
    return ask(device, clock == WT_NVML_CLOCK_SM ? "freq_mhz" : "other_mhz", mhz);
}

/* Only the older name, as in a driver from before 535. */
wt_nvml_result nvmlDeviceGetCurrentClocksThrottleReasons(wt_nvml_device device,
                                                         unsigned long long *reasons) {
    return ask_long(device, "reasons", reasons);
}

#endif
