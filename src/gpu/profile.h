/* A GPU profile: datasheet figures, curves against the clock, fitted coefficients, and what the fit
 * has seen. It is plain data, and may be copied. docs/profiles.md describes its file. */
#ifndef WT_GPU_PROFILE_H
#define WT_GPU_PROFILE_H

#include "gpu/coefficients.h"
#include "gpu/curve.h"
#include "workload/kernel.h"

typedef struct {
    const char *name;
    double byte_pj; /* moving one byte, controller and interface included */
} wt_memory_type;

/* What a profile was fitted on, and how it did on workloads left out of the fit. */
typedef struct {
    double rows, workloads; /* 0 for a forecast */
    double least_freq_mhz, most_freq_mhz;
    bool has_power;
    bool has_unaligned; /* GEMMs, which libraries run by other kernels */
    bool classes[WT_CLASS_COUNT], precisions[WT_PRECISION_COUNT];
    double time_mape, power_mape, energy_mape; /* NAN if unknown */
    /* 90% of energies were within this factor of the prediction, either way; NAN if unknown. */
    double device_bound_factor, host_bound_factor;
} wt_calibration;

typedef struct {
    char name[64];
    char like[64];        /* the built-in profile that it descends from, or "" */
    char driver_name[96]; /* as NVML and nvidia-smi give it, or "" */
    bool is_builtin;
    double sm_count, l2_mib, memory_gib, memory_gb_s;
    const wt_memory_type *memory;
    double min_freq_mhz, max_freq_mhz, power_cap_w;
    double tflops[WT_PRECISION_COUNT]; /* dense; 0 where it has no such unit */
    double tensor_freq_mhz;            /* the clock at which the tensor figures hold */
    wt_curve idle_w, voltage_mv;
    wt_coefficients k;
    wt_calibration calibration;
} wt_gpu;

/* profile.c */
bool wt_gpu_read(const char *path, wt_gpu *gpu, wattle_error *error);
/* By its name, or its driver's name for it. */
bool wt_gpu_builtin(const char *name, wt_gpu *gpu, wattle_error *error);
/* The calibration of a forecast. */
wt_calibration wt_no_calibration(void);
/* Forgets the coefficients and the calibration, and keeps the datasheet and the curves. */
void wt_gpu_reset(wt_gpu *gpu);
bool wt_gpu_is_calibrated(const wt_gpu *gpu);
/* Of one SM. */
double wt_gpu_cycle_flops(const wt_gpu *gpu, wt_precision precision);

/* profile_write.c. Whole or not at all; "-" is stdout. */
bool wt_gpu_save(const wt_gpu *gpu, const char *path, wattle_error *error);

#endif
