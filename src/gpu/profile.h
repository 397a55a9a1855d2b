/* A GPU profile: datasheet figures, curves against the clock, fitted coefficients, and what the fit
 * has seen. It is plain data, and may be copied. docs/profiles.md describes its file. */
#ifndef WT_GPU_PROFILE_H
#define WT_GPU_PROFILE_H

#include "gpu/coefficients.h"
#include "gpu/correction.h"
#include "gpu/curve.h"

typedef struct {
    const char *name;
    double byte_pj; /* moving one byte, controller and interface included */
} wt_memory_type;

/* What a profile was fitted on of one kind, and how it did on workloads left out of the fit. */
typedef struct {
    double rows, workloads; /* 0 if it has seen none of that kind */
    double least_freq_mhz, most_freq_mhz;
    bool has_power;
    bool has_unaligned; /* GEMMs, which libraries run by other kernels */
    bool classes[WT_CLASS_COUNT], precisions[WT_PRECISION_COUNT], features[WT_FEATURE_COUNT];
    double time_mape, power_mape, energy_mape; /* NAN if unknown */
    /* 90% of energies were within this factor of the prediction, either way; NAN if unknown. */
    double device_bound_factor, host_bound_factor, mixture_factor;
} wt_calibration;

typedef struct {
    char name[64];
    char like[64];          /* the built-in profile that it descends from, or "" */
    char driver_name[96];   /* as NVML and nvidia-smi give it, or "" */
    char serving_note[160]; /* said with each prediction for vLLM, or "" */
    bool is_builtin;
    double sm_count, l2_mib, memory_gib, memory_gb_s;
    double link_gb_s; /* to the other GPUs of its node, in one direction */
    const wt_memory_type *memory;
    double min_freq_mhz, max_freq_mhz, power_cap_w;
    double tflops[WT_PRECISION_COUNT]; /* dense; 0 where it has no such unit */
    double tensor_freq_mhz;            /* the clock at which the tensor figures hold */
    wt_curve idle_w, voltage_mv;
    wt_coefficients k;
    wt_weights corrections[WT_CORRECTION_COUNT];
    wt_calibration calibrations[WT_WORK_KINDS];
} wt_gpu;

/* profile.c */
bool wt_gpu_read(const char *path, wt_gpu *gpu, wattle_error *error);
/* By its name, or its driver's name for it. */
bool wt_gpu_builtin(const char *name, wt_gpu *gpu, wattle_error *error);
/* Makes it a forecast, with the coefficients that it has. */
void wt_gpu_forget_calibration(wt_gpu *gpu);
/* Puts those lists of coefficients back to their priors, and forgets what else their kinds' rows
 * had taught it. */
void wt_gpu_reset(wt_gpu *gpu, wt_coefficient_set lists);
bool wt_gpu_is_calibrated(const wt_gpu *gpu);
/* By its name, or its driver's name for it. */
bool wt_gpu_is_called(const wt_gpu *gpu, const char *name);
/* The precision in which it multiplies operands of `precision`: where it has no tensor cores for
 * that, fp32 stands in for tf32, and 16 bits for the rest. It may have none for the result. */
wt_precision wt_gpu_math(const wt_gpu *gpu, wt_precision precision);
/* Of one SM. */
double wt_gpu_cycle_flops(const wt_gpu *gpu, wt_precision precision);

/* profile_write.c. Whole or not at all; "-" is stdout. */
bool wt_gpu_save(const wt_gpu *gpu, const char *path, wattle_error *error);

#endif
