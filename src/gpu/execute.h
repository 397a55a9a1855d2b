/* A workload's costs -> its time and power on one GPU, at a clock and under a cap. */
#ifndef WT_GPU_EXECUTE_H
#define WT_GPU_EXECUTE_H

#include "gpu/cost.h"

typedef struct {
    double freq_mhz;    /* within the GPU's range */
    double power_cap_w; /* above wt_least_cap_w */
} wt_setting;

typedef struct {
    double time_s, power_w, energy_j;
    double idle_w;
    double freq_mhz; /* lower than was set, if the cap binds */
    /* Each alone. In eager PyTorch they run side by side, and in vLLM by turns. */
    double device_s, host_s;
    bool cap_binds;
    bool cap_unreachable; /* even at the lowest clock: the GPU is taken to pause between kernels */
} wt_outcome;

/* The parts of a GPU that draw power. */
enum {
    WT_UNIT_IDLE,
    WT_UNIT_CLOCKS, /* what a busy SM draws whatever it does */
    WT_UNIT_DRAM,
    WT_UNIT_L2,
    WT_UNIT_SHARED,
    WT_UNIT_TENSOR,
    WT_UNIT_VECTOR,
    WT_UNIT_COUNT
};

/* Fills `costs`, which has room for one for each of the workload's kernels. */
void wt_workload_costs(const wt_gpu *gpu, const wt_workload *workload, wt_cost *costs);
wt_outcome wt_execute(const wt_gpu *gpu, const wt_workload *workload, const wt_cost *costs,
                      wt_setting setting);
/* The outcome of running one and then the other. */
wt_outcome wt_outcome_then(wt_outcome first, wt_outcome second);
/* What each unit uses in one launch at that clock. */
void wt_launch_energy(const wt_gpu *gpu, wt_work_kind kind, const wt_cost *cost, double freq_mhz,
                      double unit_j[WT_UNIT_COUNT]);

double wt_idle_w(const wt_gpu *gpu, double freq_mhz);
/* The cap that idle power at the lowest clock would just fill. */
double wt_least_cap_w(const wt_gpu *gpu);

#endif
