/* Fakes of cuBLAS's and cuSPARSE's products, written from their definitions. Creating handles and
 * descriptors is left to the real libraries where that needs no GPU. */
#include <cblas.h>
#include <cublas_v2.h>
#include <cusparse.h>
#include <stdbool.h>
#include <stdlib.h>

/* It has no tensor cores, and refuses an environment that would have the real one use them. */
cublasStatus_t cublasCreate(cublasHandle_t *handle) {
    const char *tf32 = getenv("NVIDIA_TF32_OVERRIDE");
    *handle = NULL;
    return (tf32 && *tf32 != '0') || getenv("CUBLAS_EMULATE_SINGLE_PRECISION")
               ? CUBLAS_STATUS_NOT_SUPPORTED
               : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetVersion(cublasHandle_t handle, int *version) {
    (void)handle;
    *version = 0;
    return CUBLAS_STATUS_SUCCESS;
}

/* Matrices are stored by columns. */
cublasStatus_t cublasSgemm(cublasHandle_t handle, cublasOperation_t transa,
                           cublasOperation_t transb, int m, int n, int k, const float *alpha,
                           const float *A, int lda, const float *B, int ldb, const float *beta,
                           float *C, int ldc) {
    (void)handle;
    bool plain_a = transa == CUBLAS_OP_N, plain_b = transb == CUBLAS_OP_N;
    if (lda < (plain_a ? m : k) || ldb < (plain_b ? k : n) || ldc < m) {
        return CUBLAS_STATUS_INVALID_VALUE;
    }
    cblas_sgemm(CblasColMajor, plain_a ? CblasNoTrans : CblasTrans,
                plain_b ? CblasNoTrans : CblasTrans, m, n, k, *alpha, A, lda, B, ldb, *beta, C,
                ldc);
    return CUBLAS_STATUS_SUCCESS;
}

cusparseStatus_t cusparseCreate(cusparseHandle_t *handle) {
    *handle = NULL;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseGetVersion(cusparseHandle_t handle, int *version) {
    (void)handle;
    *version = 0;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpMM_bufferSize(cusparseHandle_t handle, cusparseOperation_t opA,
                                         cusparseOperation_t opB, const void *alpha,
                                         cusparseConstSpMatDescr_t matA,
                                         cusparseConstDnMatDescr_t matB, const void *beta,
                                         cusparseDnMatDescr_t matC, cudaDataType computeType,
                                         cusparseSpMMAlg_t alg, size_t *bufferSize) {
    (void)handle, (void)alpha, (void)matA, (void)matB, (void)beta, (void)matC, (void)alg;
    *bufferSize = 100;
    bool plain = opA == CUSPARSE_OPERATION_NON_TRANSPOSE && opB == opA && computeType == CUDA_R_32F;
    return plain ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_NOT_SUPPORTED;
}

typedef struct {
    int64_t rows, columns, stride;
    float *values;
} dense;

static bool read_dense(cusparseConstDnMatDescr_t descriptor, dense *d) {
    cudaDataType type;
    cusparseOrder_t order;
    return cusparseConstDnMatGet(descriptor, &d->rows, &d->columns, &d->stride,
                                 (const void **)&d->values, &type, &order) == 0 &&
           type == CUDA_R_32F && order == CUSPARSE_ORDER_ROW;
}

cusparseStatus_t cusparseSpMM(cusparseHandle_t handle, cusparseOperation_t opA,
                              cusparseOperation_t opB, const void *alpha,
                              cusparseConstSpMatDescr_t matA, cusparseConstDnMatDescr_t matB,
                              const void *beta, cusparseDnMatDescr_t matC, cudaDataType computeType,
                              cusparseSpMMAlg_t alg, void *externalBuffer) {
    size_t bytes;
    int64_t rows, columns, entries;
    const int32_t *starts, *indices;
    const float *values;
    cusparseIndexType_t start_type, index_type;
    cusparseIndexBase_t base;
    cudaDataType type;
    dense b, c;
    if (cusparseSpMM_bufferSize(handle, opA, opB, alpha, matA, matB, beta, matC, computeType, alg,
                                &bytes) ||
        cusparseConstCsrGet(matA, &rows, &columns, &entries, (const void **)&starts,
                            (const void **)&indices, (const void **)&values, &start_type,
                            &index_type, &base, &type) ||
        !read_dense(matB, &b) || !read_dense(matC, &c) || !externalBuffer || b.rows != columns ||
        c.rows != rows || starts[rows] != entries || *(const float *)beta != 0) {
        return CUSPARSE_STATUS_INVALID_VALUE;
    }
    for (int64_t i = 0; i < rows; i++) {
        for (int64_t j = 0; j < c.columns; j++) {
            float sum = 0;
            for (int32_t at = starts[i]; at < starts[i + 1]; at++) {
                if (at > starts[i] && indices[at] <= indices[at - 1]) {
                    return CUSPARSE_STATUS_INVALID_VALUE;
                }
                sum += values[at] * b.values[indices[at] * b.stride + j];
            }
            c.values[i * c.stride + j] = *(const float *)alpha * sum;
        }
    }
    return CUSPARSE_STATUS_SUCCESS;
}
