/* The little of NVIDIA's management library that we call, declared here so that the build does not
 * need its header. scripts/check-nvml holds every list below against the real nvml.h. */
#ifndef WT_METER_NVML_API_H
#define WT_METER_NVML_API_H

#include <stdbool.h>

typedef struct nvmlDevice_st *wt_nvml_device;
typedef unsigned wt_nvml_result;

typedef struct {
    char busIdLegacy[16];
    unsigned domain, bus, device, pciDeviceId, pciSubSystemId;
    char busId[32];
} wt_nvml_pci;

typedef struct {
    unsigned fieldId, scopeId;
    long long timestamp, latencyUsec;
    unsigned valueType;
    wt_nvml_result nvmlReturn;
    union {
        double dVal;
        unsigned uiVal;
        unsigned long long ullVal;
    } value;
} wt_nvml_field;

typedef struct {
    unsigned pid;
    unsigned long long timeStamp;
    unsigned smUtil, memUtil, encUtil, decUtil;
} wt_nvml_use;

/* clang-format off */
/* Ours, NVIDIA's, the value. */
#define WT_NVML_CONSTANTS(X)                                                                       \
    X(WT_NVML_SUCCESS, NVML_SUCCESS, 0)                                                            \
    X(WT_NVML_NOT_SUPPORTED, NVML_ERROR_NOT_SUPPORTED, 3)                                          \
    X(WT_NVML_NO_PERMISSION, NVML_ERROR_NO_PERMISSION, 4)                                          \
    X(WT_NVML_NOT_FOUND, NVML_ERROR_NOT_FOUND, 6)                                                  \
    X(WT_NVML_NO_POWER, NVML_ERROR_INSUFFICIENT_POWER, 8)                                          \
    X(WT_NVML_NO_DRIVER, NVML_ERROR_DRIVER_NOT_LOADED, 9)                                          \
    X(WT_NVML_BAD_INTERRUPT, NVML_ERROR_IRQ_ISSUE, 11)                                             \
    X(WT_NVML_NO_LIBRARY, NVML_ERROR_LIBRARY_NOT_FOUND, 12)                                        \
    X(WT_NVML_NO_FUNCTION, NVML_ERROR_FUNCTION_NOT_FOUND, 13)                                      \
    X(WT_NVML_GPU_LOST, NVML_ERROR_GPU_IS_LOST, 15)                                                \
    X(WT_NVML_RESET_NEEDED, NVML_ERROR_RESET_REQUIRED, 16)                                         \
    X(WT_NVML_BLOCKED, NVML_ERROR_OPERATING_SYSTEM, 17)                                            \
    X(WT_NVML_VERSION_MISMATCH, NVML_ERROR_LIB_RM_VERSION_MISMATCH, 18)                            \
    X(WT_NVML_NOT_READY, NVML_ERROR_NOT_READY, 27)                                                 \
    X(WT_NVML_CLOCK_SM, NVML_CLOCK_SM, 1)                                                          \
    X(WT_NVML_DIE, NVML_TEMPERATURE_GPU, 0)                                                        \
    X(WT_NVML_POWER_AVERAGE, NVML_FI_DEV_POWER_AVERAGE, 185)                                       \
    X(WT_NVML_POWER_INSTANT, NVML_FI_DEV_POWER_INSTANT, 186)                                       \
    X(WT_NVML_SCOPE_GPU, NVML_POWER_SCOPE_GPU, 0)                                                  \
    X(WT_NVML_SCOPE_MODULE, NVML_POWER_SCOPE_MODULE, 1)                                            \
    X(WT_NVML_DOUBLE, NVML_VALUE_TYPE_DOUBLE, 0)                                                   \
    X(WT_NVML_UNSIGNED_LONG, NVML_VALUE_TYPE_UNSIGNED_LONG, 2)                                     \
    X(WT_NVML_UNSIGNED_LONG_LONG, NVML_VALUE_TYPE_UNSIGNED_LONG_LONG, 3)                           \
    X(WT_NVML_NAME_SIZE, NVML_DEVICE_NAME_V2_BUFFER_SIZE, 96)                                      \
    X(WT_NVML_UUID_SIZE, NVML_DEVICE_UUID_V2_BUFFER_SIZE, 96)                                      \
    X(WT_NVML_IDLE, nvmlClocksEventReasonGpuIdle, 0x1)                                             \
    X(WT_NVML_POWER_CAP, nvmlClocksEventReasonSwPowerCap, 0x4)                                     \
    X(WT_NVML_SLOWDOWN, nvmlClocksThrottleReasonHwSlowdown, 0x8)                                   \
    X(WT_NVML_SOFT_THERMAL, nvmlClocksEventReasonSwThermalSlowdown, 0x20)                          \
    X(WT_NVML_HARD_THERMAL, nvmlClocksThrottleReasonHwThermalSlowdown, 0x40)                       \
    X(WT_NVML_POWER_BRAKE, nvmlClocksThrottleReasonHwPowerBrakeSlowdown, 0x80)

/* Our name, the symbol, the parameters. Only the first three must exist. */
#define WT_NVML_FUNCTIONS(X)                                                                       \
    X(init, nvmlInit_v2, void)                                                                     \
    X(count, nvmlDeviceGetCount_v2, unsigned *)                                                    \
    X(by_index, nvmlDeviceGetHandleByIndex_v2, unsigned, wt_nvml_device *)                         \
    X(shutdown, nvmlShutdown, void)                                                                \
    X(by_uuid, nvmlDeviceGetHandleByUUID, const char *, wt_nvml_device *)                          \
    X(parent, nvmlDeviceGetDeviceHandleFromMigDeviceHandle, wt_nvml_device, wt_nvml_device *)      \
    X(name, nvmlDeviceGetName, wt_nvml_device, char *, unsigned)                                   \
    X(uuid, nvmlDeviceGetUUID, wt_nvml_device, char *, unsigned)                                   \
    X(pci, nvmlDeviceGetPciInfo_v3, wt_nvml_device, wt_nvml_pci *)                                 \
    X(energy_mj, nvmlDeviceGetTotalEnergyConsumption, wt_nvml_device, unsigned long long *)        \
    X(power_mw, nvmlDeviceGetPowerUsage, wt_nvml_device, unsigned *)                               \
    X(fields, nvmlDeviceGetFieldValues, wt_nvml_device, int, wt_nvml_field *)                      \
    X(temperature_c, nvmlDeviceGetTemperature, wt_nvml_device, unsigned, unsigned *)               \
    X(uses, nvmlDeviceGetProcessUtilization, wt_nvml_device, wt_nvml_use *, unsigned *,            \
      unsigned long long)                                                                          \
    X(cap_mw, nvmlDeviceGetEnforcedPowerLimit, wt_nvml_device, unsigned *)                         \
    X(soft_cap_mw, nvmlDeviceGetPowerManagementLimit, wt_nvml_device, unsigned *)                  \
    X(cap_range_mw, nvmlDeviceGetPowerManagementLimitConstraints, wt_nvml_device, unsigned *,      \
      unsigned *)                                                                                  \
    X(clock_mhz, nvmlDeviceGetClockInfo, wt_nvml_device, unsigned, unsigned *)                     \
    X(reasons, nvmlDeviceGetCurrentClocksEventReasons, wt_nvml_device, unsigned long long *)       \
    X(old_reasons, nvmlDeviceGetCurrentClocksThrottleReasons, wt_nvml_device, unsigned long long *)
/* clang-format on */

#define WT_NVML_ENUMERATOR(ours, theirs, value) ours = (value),
enum { WT_NVML_CONSTANTS(WT_NVML_ENUMERATOR) };

#define WT_NVML_MEMBER(ours, symbol, ...) wt_nvml_result (*(ours))(__VA_ARGS__);
/* Start from {0}. */
typedef struct {
    void *library;
    bool started;
    WT_NVML_FUNCTIONS(WT_NVML_MEMBER)
} wt_nvml_api;

/* Calls a function that this driver may not have. */
#define WT_NVML_CALL(api, function, ...)                                                           \
    ((api)->function ? (api)->function(__VA_ARGS__) : (wt_nvml_result)WT_NVML_NO_FUNCTION)

/* Loads and initialises the library at `path`, or the usual one if that is NULL. */
wt_nvml_result wt_nvml_start(wt_nvml_api *api, const char *path);
void wt_nvml_stop(wt_nvml_api *api);

/* A failure in words, and what to do about it, which may be "". */
const char *wt_nvml_cause(wt_nvml_result result);
const char *wt_nvml_remedy(wt_nvml_result result);

#endif
