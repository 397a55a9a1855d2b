/* Opening a GPU, and its memory. */
#include "cuda/gpu.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

static size_t free_bytes(load_device *device) {
    size_t available = 0, total;
    bool known = load_cuda_ok((load_gpu *)device, "asking for the GPU's free memory",
                              cudaMemGetInfo(&available, &total));
    return known ? available : SIZE_MAX; /* so that the true cause is what gets reported */
}

static void *allocate(load_device *device, size_t bytes) {
    load_gpu *gpu = (load_gpu *)device;
    void *memory = NULL;
    cudaError_t status = cudaMalloc(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) {
        cudaGetLastError(); /* or the next launch would be blamed */
        return NULL;
    }
    if (!load_cuda_ok(gpu, "allocating on the GPU", status)) {
        return NULL;
    }
    load_cuda_ok(gpu, "zeroing on the GPU", cudaMemset(memory, 0, bytes));
    return memory;
}

static void release(load_device *device, void *memory) {
    load_gpu *gpu = (load_gpu *)device;
    cudaDeviceSynchronize();
    load_gpu_forget_conv(gpu);
    load_gpu_forget_spmms(gpu);
    cudaFree(memory);
}

/* The caller may reuse `from` at once: pageable memory is staged before cudaMemcpy returns. */
static void upload(load_device *device, void *to, const void *from, size_t bytes) {
    load_cuda_ok((load_gpu *)device, "copying to the GPU",
                 cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice));
}

static void download(load_device *device, void *to, const void *from, size_t bytes) {
    load_cuda_ok((load_gpu *)device, "copying from the GPU",
                 cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost));
}

/* Waits for the step before the one just queued, so the GPU is never left without work, and a
 * window overruns by two steps at most. An event that was never recorded counts as complete. */
static void keep_pace(load_device *device) {
    load_gpu *gpu = (load_gpu *)device;
    const char *doing = "waiting for a step";
    load_cuda_ok(gpu, doing, cudaEventRecord(gpu->step_ends[gpu->steps++ % 2], NULL));
    load_cuda_ok(gpu, doing, cudaEventSynchronize(gpu->step_ends[gpu->steps % 2]));
}

static void close_gpu(load_device *device) {
    load_gpu *gpu = (load_gpu *)device;
    release(device, gpu->sums);
    for (size_t i = 0; i < 2 && gpu->step_ends[i]; i++) {
        cudaEventDestroy(gpu->step_ends[i]);
    }
    if (gpu->cusparse) {
        cusparseDestroy(gpu->cusparse);
    }
    if (gpu->cudnn) {
        cudnnDestroy(gpu->cudnn);
    }
    if (gpu->cublas) {
        cublasDestroy(gpu->cublas);
    }
    free(gpu);
}

static bool select_gpu(int index, wattle_error *error) {
    int count = 0;
    cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaSuccess && index >= count) {
        wt_error_set(error, WATTLE_NO_SENSOR, "there is no GPU %d; CUDA sees %d GPU%s", index,
                     count, wt_plural((size_t)count));
        return wt_remedy(error, "check --gpu-index and CUDA_VISIBLE_DEVICES");
    }
    status = status == cudaSuccess ? cudaSetDevice(index) : status;
    if (status != cudaSuccess) {
        wt_error_set(error, WATTLE_NO_SENSOR, "no usable GPU: %s", cudaGetErrorString(status));
        return wt_remedy(error, "this needs an NVIDIA driver for CUDA %d; wattle-load uses the CPU",
                         CUDART_VERSION / 1000);
    }
    return true;
}

/* The events block, so that the host sleeps while it waits. cuDNN is started when it is needed. */
static bool start(load_gpu *gpu) {
    const unsigned flags = cudaEventBlockingSync | cudaEventDisableTiming;
    const char *doing = "starting CUDA";
    return load_cuda_ok(gpu, doing, cudaEventCreateWithFlags(&gpu->step_ends[0], flags)) &&
           load_cuda_ok(gpu, doing, cudaEventCreateWithFlags(&gpu->step_ends[1], flags)) &&
           load_cuda_ok(gpu, doing, cudaMalloc((void **)&gpu->sums, sizeof gpu->host_sums)) &&
           load_cublas_ok(gpu, "starting cuBLAS", cublasCreate(&gpu->cublas)) &&
           load_cusparse_ok(gpu, "starting cuSPARSE", cusparseCreate(&gpu->cusparse));
}

static void describe(load_gpu *gpu, int index) {
    struct cudaDeviceProp properties;
    int cublas = 0, cusparse = 0;
    const char *doing = "describing the GPU";
    if (load_cuda_ok(gpu, doing, cudaGetDeviceProperties(&properties, index)) &&
        load_cublas_ok(gpu, doing, cublasGetVersion(gpu->cublas, &cublas)) &&
        load_cusparse_ok(gpu, doing, cusparseGetVersion(gpu->cusparse, &cusparse))) {
        snprintf(gpu->device.name, sizeof gpu->device.name, "%s", properties.name);
        snprintf(gpu->device.library, sizeof gpu->device.library,
                 "cuBLAS %d, cuDNN %zu, cuSPARSE %d", cublas, cudnnGetVersion(), cusparse);
    }
}

/* Each of these overrides what a program asks for. The first two would move single precision onto
 * tensor cores, and the last would leave the GPU waiting for the host after every kernel. */
static void settle_environment(void) {
    setenv("NVIDIA_TF32_OVERRIDE", "0", 1);
    unsetenv("CUBLAS_EMULATE_SINGLE_PRECISION");
    unsetenv("CUDA_LAUNCH_BLOCKING");
}

load_device *load_gpu_open(int index, wattle_error *error) {
    settle_environment();
    if (!select_gpu(index, error)) {
        return NULL;
    }
    load_gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu) {
        (void)wt_no_memory(error);
        return NULL;
    }
    gpu->device = (load_device){.free_bytes = free_bytes,
                                .allocate = allocate,
                                .release = release,
                                .upload = upload,
                                .download = download,
                                .keep_pace = keep_pace,
                                .wait = load_gpu_wait,
                                .close = close_gpu};
    load_gpu_set_operations(&gpu->device);
    if (start(gpu)) {
        describe(gpu, index);
    }
    if (!load_gpu_wait(&gpu->device, error)) {
        close_gpu(&gpu->device);
        return NULL;
    }
    return &gpu->device;
}
