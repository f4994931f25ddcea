// A stand-in for NVIDIA's driver and cuBLAS, for machines without a GPU. It has
// their entry points and their rules (column-major storage, scalars by pointer, a
// context for each thread, a pointer mode), and computes with OpenBLAS.
// CUDA_STAND_IN_NAME names its device, and CUDA_STAND_IN_FAIL makes gemm fail.
#include <cblas.h>
#include <complex.h>
#include <stdlib.h>
#include <string.h>

static int context, handle, on_device;
static __thread void *current;

#define INVALID_CONTEXT 201
#define IN_CONTEXT if (current != &context) return INVALID_CONTEXT

int cuInit(unsigned flags) { return flags; }
int cuDeviceGetCount(int *count) { return *count = 2, 0; }
int cuDeviceGet(int *device, int ordinal) { return *device = 10 + ordinal, 0; }
int cuDeviceGetName(char *name, int size, int device) {
  return strncpy(name, device == 11 ? getenv("CUDA_STAND_IN_NAME") : "another GPU", size - 1), 0;
}
int cuDevicePrimaryCtxRetain(void **c, int device) { return *c = &context, device != 11; }
int cuDevicePrimaryCtxRelease_v2(int device) { return device != 11; }
int cuCtxSetCurrent(void *c) { return current = c, 0; }
int cuStreamSynchronize(void *stream) { IN_CONTEXT; return stream != 0; }
int cuMemAlloc_v2(void **p, size_t size) { IN_CONTEXT; return !(*p = malloc(size)); }
int cuMemFree_v2(void *p) { IN_CONTEXT; return free(p), 0; }
#define COPY(name) int name(void *to, void *from, size_t size) { IN_CONTEXT; return memcpy(to, from, size), 0; }
COPY(cuMemcpyHtoD_v2) COPY(cuMemcpyDtoH_v2) COPY(cuMemcpyDtoD_v2)
int cuModuleLoadData(void **module, char *ptx) { IN_CONTEXT; return !(*module = strstr(ptx, ".entry empty")); }
int cuModuleGetFunction(void **f, void *module, char *name) { IN_CONTEXT; return *f = &handle, !module || strcmp(name, "empty"); }
int cuLaunchKernel(void *f, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                   unsigned shared, void *stream, void *arguments, void *extra) {
  IN_CONTEXT;
  return f != &handle || gx * gy * gz * bx * by * bz != 1 || shared || stream || arguments || extra;
}

#define INVALID_VALUE 7
#define EXECUTION_FAILED 13
#define IN_SESSION IN_CONTEXT; if (h != &handle) return 1
#define HOST_SCALARS IN_SESSION; if (on_device) return INVALID_VALUE
#define DEVICE_RESULT IN_SESSION; if (!on_device) return INVALID_VALUE

int cublasCreate_v2(void **h) { IN_CONTEXT; return *h = &handle, on_device = 0; }
int cublasDestroy_v2(void *h) { IN_SESSION; return 0; }
int cublasGetVersion_v2(void *h, int *version) { IN_SESSION; return *version = 130102, 0; }
int cublasSetPointerMode_v2(void *h, int mode) { IN_SESSION; return on_device = mode, 0; }
// The low bits would ask for tensor cores or pedantry.
int cublasSetMathMode(void *h, int mode) { IN_SESSION; return mode & 15 ? INVALID_VALUE : 0; }

#define OP(o) (CblasNoTrans + o)
// CBLAS takes real scalars by value and complex ones by pointer.
#define BY_VALUE(p) *p
#define BY_POINTER(p) p

#define ROUTINES(U, l, T, S) \
  int cublas##U##axpy_v2(void *h, int n, T *alpha, T *x, int incx, T *y, int incy) { \
    HOST_SCALARS; return cblas_##l##axpy(n, S(alpha), x, incx, y, incy), 0; } \
  int cublas##U##gemv_v2(void *h, int t, int m, int n, T *alpha, T *a, int lda, T *x, int incx, T *beta, T *y, int incy) { \
    HOST_SCALARS; return cblas_##l##gemv(CblasColMajor, OP(t), m, n, S(alpha), a, lda, x, incx, S(beta), y, incy), 0; } \
  int cublas##U##gemm_v2(void *h, int ta, int tb, int m, int n, int k, T *alpha, T *a, int lda, T *b, int ldb, T *beta, T *c, int ldc) { \
    HOST_SCALARS; if (getenv("CUDA_STAND_IN_FAIL")) return EXECUTION_FAILED; \
    return cblas_##l##gemm(CblasColMajor, OP(ta), OP(tb), m, n, k, S(alpha), a, lda, b, ldb, S(beta), c, ldc), 0; } \
  int cublas##U##gemmStridedBatched(void *h, int ta, int tb, int m, int n, int k, T *alpha, T *a, int lda, long long sa, \
                                    T *b, int ldb, long long sb, T *beta, T *c, int ldc, long long sc, int count) { \
    int status = 0; \
    for (int i = 0; i < count; i++) \
      status |= cublas##U##gemm_v2(h, ta, tb, m, n, k, alpha, a + i * sa, lda, b + i * sb, ldb, beta, c + i * sc, ldc); \
    return status; }

#define REAL(U, l, T) ROUTINES(U, l, T, BY_VALUE) \
  int cublas##U##dot_v2(void *h, int n, T *x, int incx, T *y, int incy, T *r) { \
    DEVICE_RESULT; return *r = cblas_##l##dot(n, x, incx, y, incy), 0; }

#define COMPLEX_DOT(U, l, T, name) \
  int cublas##U##name##_v2(void *h, int n, T *x, int incx, T *y, int incy, T *r) { \
    DEVICE_RESULT; return cblas_##l##name##_sub(n, x, incx, y, incy, r), 0; }
#define COMPLEX(U, l, T) ROUTINES(U, l, T, BY_POINTER) COMPLEX_DOT(U, l, T, dotu) COMPLEX_DOT(U, l, T, dotc)

REAL(S, s, float) REAL(D, d, double) COMPLEX(C, c, float complex) COMPLEX(Z, z, double complex)

#define R_16F 2
#define COMPUTE_32F 68

int cublasGemmStridedBatchedEx(void *h, int ta, int tb, int m, int n, int k, float *alpha, _Float16 *a, int typea, int lda, long long sa,
                               _Float16 *b, int typeb, int ldb, long long sb, float *beta, _Float16 *c, int typec, int ldc, long long sc,
                               int count, int compute, int algorithm) {
  HOST_SCALARS;
  if (typea != R_16F || typeb != R_16F || typec != R_16F || compute != COMPUTE_32F || algorithm != -1) return INVALID_VALUE;
  for (; count > 0; count--, a += sa, b += sb, c += sc)
    for (int i = 0; i < m; i++)
      for (int j = 0; j < n; j++) {
        float sum = 0;
        for (int l = 0; l < k; l++) sum += (float)a[ta ? l + i * lda : i + l * lda] * (float)b[tb ? j + l * ldb : l + j * ldb];
        c[i + j * ldc] = *alpha * sum + (*beta ? *beta * (float)c[i + j * ldc] : 0);
      }
  return 0;
}

int cublasGemmEx(void *h, int ta, int tb, int m, int n, int k, float *alpha, _Float16 *a, int typea, int lda, _Float16 *b, int typeb, int ldb,
                 float *beta, _Float16 *c, int typec, int ldc, int compute, int algorithm) {
  return cublasGemmStridedBatchedEx(h, ta, tb, m, n, k, alpha, a, typea, lda, 0, b, typeb, ldb, 0, beta, c, typec, ldc, 0, 1, compute, algorithm);
}
