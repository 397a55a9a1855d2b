/* A workload: the distinct kernels that it launches, and how often. Nothing here knows of a GPU.
 * Sizes are doubles, so that products of them cannot overflow. */
#ifndef WT_WORKLOAD_KERNEL_H
#define WT_WORKLOAD_KERNEL_H

#include "base/keys.h"
#include "workload/precision.h"

/* The largest side of a matrix, and the most elements in a tensor, that any source accepts. */
#define WT_MAX_DIMENSION 2147483647.0
#define WT_MAX_ELEMENTS 1e15

typedef enum {
    WT_GEMM,
    WT_CONV,
    WT_ATTENTION, /* fused; the naive kind is GEMMs and a softmax */
    /* The rest stream through memory, once or nearly so. */
    WT_DEPTHWISE, /* a convolution of each channel by itself; its width is the filter's area */
    WT_SOFTMAX,
    WT_LAYER_NORM,
    WT_BATCH_NORM,
    WT_ARITHMETIC, /* on whole, contiguous tensors, which PyTorch vectorizes */
    WT_ACTIVATION, /* the same, with an exponential or the like for each element */
    WT_BROADCAST,  /* one operand is smaller, so every element needs its index worked out */
    WT_SELECT,     /* torch.where under a broadcast mask */
    WT_REDUCE,
    WT_CAST,
    WT_COPY, /* to another layout */
    WT_OP_COUNT
} wt_op;

/* Operations as users are shown them. */
typedef enum {
    WT_CLASS_GEMM,
    WT_CLASS_CONV,
    WT_CLASS_ATTENTION,
    WT_CLASS_SOFTMAX,
    WT_CLASS_NORM,
    WT_CLASS_ELEMENTWISE,
    WT_CLASS_COPY,
    WT_CLASS_COUNT
} wt_class;

/* `batch` products of m x k by k x n. */
typedef struct {
    double batch, m, n, k;
    double left_elements; /* in memory; fewer than batch m k when a convolution's windows overlap */
    double alignment;     /* 1, 2, 4 or 8: the elements that every row's length is a multiple of */
} wt_gemm;

typedef struct {
    double batch, tokens, heads, kv_heads, head_dim;
    double keys; /* that the mean query attends to, after a causal mask or a window */
} wt_attention;

typedef struct {
    double rows, width;
    double read_bytes, write_bytes; /* for each element */
} wt_stream;

typedef struct {
    wt_op op;
    wt_precision precision;
    union {
        wt_gemm gemm; /* first and largest, so that an initializer zeroes the whole union */
        wt_attention attention;
        wt_stream stream;
    };
} wt_kernel;

typedef struct {
    wt_kernel kernel;
    double count;
} wt_launches;

/* Start from {0}. Running out of memory sets `failed`, for the builder to check at the end. */
typedef struct {
    wt_launches *kernels;
    size_t count, capacity;
    wt_keys index;
    bool failed;
} wt_workload;

/* Whether it is a matrix product of some kind, and not a streaming kernel. */
bool wt_op_multiplies(wt_op op);
wt_class wt_op_class(wt_op op);
const char *wt_class_name(wt_class kernel_class);

/* Row-major, so the rows that must be aligned are n and k long. */
wt_kernel wt_gemm_kernel(wt_precision precision, double batch, double m, double n, double k);
/* Reads `inputs` tensors of rows x width, and writes one. */
wt_kernel wt_stream_kernel(wt_op op, wt_precision precision, double rows, double width,
                           double inputs);
wt_kernel wt_cast_kernel(wt_precision from, wt_precision to, double elements);
double wt_alignment(double length);

void wt_workload_add(wt_workload *workload, wt_kernel kernel, double count);
/* The same kernels, first seen in the same order, and as many of each. */
bool wt_workload_equal(const wt_workload *a, const wt_workload *b);
/* Of its GEMMs, convolutions and attention in that precision. */
double wt_workload_flops(const wt_workload *workload, wt_precision precision);
void wt_workload_free(wt_workload *workload);

#endif
