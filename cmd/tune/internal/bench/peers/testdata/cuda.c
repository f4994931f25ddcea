// A stand-in for NVIDIA's driver and cuBLAS, for machines without a GPU. It has
// their entry points and their rules (column-major storage, scalars by pointer, a
// context for each thread, a pointer mode), and computes with OpenBLAS.
// CUDA_STAND_IN_NAME names its device, and CUDA_STAND_IN_FAIL makes gemm fail.
#include <cblas.h>
#include <stdlib.h>
#include <string.h>
#undef I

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

#define COL CblasColMajor
#define OP (CblasNoTrans + t)
#define UPLO (u == 1 ? CblasUpper : CblasLower)
#define DIAG (d == 1 ? CblasUnit : CblasNonUnit)
#define SIDE (s == 1 ? CblasRight : CblasLeft)
// CBLAS takes real scalars by value and complex ones by pointer.
#define BY_VALUE(p) *p
#define BY_POINTER(p) (void *)p

#define ALL(...) __VA_ARGS__
#define CALL(name, parameters, work) int cublas##name(void *h, ALL parameters) { HOST_SCALARS; return work, 0; }
#define REDUCE(name, parameters, work) int cublas##name(void *h, ALL parameters) { DEVICE_RESULT; return work, 0; }
#define V(T, x) T *x, int inc##x
#define M(T, a) T *a, int ld##a
#define VX x, incx
#define VY y, incy
#define MA a, lda
#define MB b, ldb
#define MC c, ldc

#define TRIANGULAR(U, l, T, f) \
  CALL(U##tr##f##_v2, (int u, int t, int d, int n, M(T, a), V(T, x)), cblas_##l##tr##f(COL, UPLO, OP, DIAG, n, MA, VX)) \
  CALL(U##tb##f##_v2, (int u, int t, int d, int n, int k, M(T, a), V(T, x)), cblas_##l##tb##f(COL, UPLO, OP, DIAG, n, k, MA, VX)) \
  CALL(U##tp##f##_v2, (int u, int t, int d, int n, T *a, V(T, x)), cblas_##l##tp##f(COL, UPLO, OP, DIAG, n, a, VX))

// f, band and pack start the names of the symmetric or Hermitian routines. R is the real type.
#define SYMMETRIC(U, l, T, R, S, f, band, pack) \
  CALL(U##f##mv_v2, (int u, int n, T *alpha, M(T, a), V(T, x), T *beta, V(T, y)), cblas_##l##f##mv(COL, UPLO, n, S(alpha), MA, VX, S(beta), VY)) \
  CALL(U##band##mv_v2, (int u, int n, int k, T *alpha, M(T, a), V(T, x), T *beta, V(T, y)), \
       cblas_##l##band##mv(COL, UPLO, n, k, S(alpha), MA, VX, S(beta), VY)) \
  CALL(U##pack##mv_v2, (int u, int n, T *alpha, T *a, V(T, x), T *beta, V(T, y)), cblas_##l##pack##mv(COL, UPLO, n, S(alpha), a, VX, S(beta), VY)) \
  CALL(U##f##r_v2, (int u, int n, R *alpha, V(T, x), M(T, a)), cblas_##l##f##r(COL, UPLO, n, *alpha, VX, MA)) \
  CALL(U##pack##r_v2, (int u, int n, R *alpha, V(T, x), T *a), cblas_##l##pack##r(COL, UPLO, n, *alpha, VX, a)) \
  CALL(U##f##r2_v2, (int u, int n, T *alpha, V(T, x), V(T, y), M(T, a)), cblas_##l##f##r2(COL, UPLO, n, S(alpha), VX, VY, MA)) \
  CALL(U##pack##r2_v2, (int u, int n, T *alpha, V(T, x), V(T, y), T *a), cblas_##l##pack##r2(COL, UPLO, n, S(alpha), VX, VY, a))

#define GER(U, l, T, S, f) CALL(U##f##_v2, (int m, int n, T *alpha, V(T, x), V(T, y), M(T, a)), cblas_##l##f(COL, m, n, S(alpha), VX, VY, MA))
#define NORMS(U, l, T, R) \
  REDUCE(U##nrm2_v2, (int n, V(T, x), R *r), *r = cblas_##l##nrm2(n, VX)) \
  REDUCE(U##asum_v2, (int n, V(T, x), R *r), *r = cblas_##l##asum(n, VX))
#define BY_REALS(U, l, T, R) \
  CALL(U##scal_v2, (int n, R *alpha, V(T, x)), cblas_##l##scal(n, *alpha, VX)) \
  CALL(U##rot_v2, (int n, V(T, x), V(T, y), R *c, R *s), cblas_##l##rot(n, VX, VY, *c, *s))

// f starts the names of the symmetric or Hermitian routines, of which some scalars have the type R.
#define LEVEL3(U, l, T, S, R, RS, f) \
  CALL(U##f##mm_v2, (int s, int u, int m, int n, T *alpha, M(T, a), M(T, b), T *beta, M(T, c)), \
       cblas_##l##f##mm(COL, SIDE, UPLO, m, n, S(alpha), MA, MB, S(beta), MC)) \
  CALL(U##f##rk_v2, (int u, int t, int n, int k, R *alpha, M(T, a), R *beta, M(T, c)), \
       cblas_##l##f##rk(COL, UPLO, OP, n, k, RS(alpha), MA, RS(beta), MC)) \
  CALL(U##f##r2k_v2, (int u, int t, int n, int k, T *alpha, M(T, a), M(T, b), R *beta, M(T, c)), \
       cblas_##l##f##r2k(COL, UPLO, OP, n, k, S(alpha), MA, MB, RS(beta), MC))

// Trmm works only in place here, and geam only on its first matrix.
#define COMMON(U, l, T, S) TRIANGULAR(U, l, T, mv) TRIANGULAR(U, l, T, sv) LEVEL3(U, l, T, S, T, S, sy) \
  CALL(U##trsm_v2, (int s, int u, int t, int d, int m, int n, T *alpha, M(T, a), M(T, b)), \
       cblas_##l##trsm(COL, SIDE, UPLO, OP, DIAG, m, n, S(alpha), MA, MB)) \
  CALL(U##trmm_v2, (int s, int u, int t, int d, int m, int n, T *alpha, M(T, a), M(T, b), M(T, c)), \
       b != c || ldb != ldc ? abort() : cblas_##l##trmm(COL, SIDE, UPLO, OP, DIAG, m, n, S(alpha), MA, MB)) \
  CALL(U##geam, (int t, int tb, int m, int n, T *alpha, M(T, a), T *beta, M(T, b), M(T, c)), \
       tb || *beta || b != c || ldb != ldc ? abort() : cblas_##l##omatcopy(COL, OP, t ? n : m, t ? m : n, S(alpha), (void *)a, lda, (void *)c, ldc)) \
  CALL(U##axpy_v2, (int n, T *alpha, V(T, x), V(T, y)), cblas_##l##axpy(n, S(alpha), VX, VY)) \
  CALL(U##copy_v2, (int n, V(T, x), V(T, y)), cblas_##l##copy(n, VX, VY)) \
  CALL(U##swap_v2, (int n, V(T, x), V(T, y)), cblas_##l##swap(n, VX, VY)) \
  REDUCE(I##l##amax_v2, (int n, V(T, x), int *r), *r = 1 + cblas_i##l##amax(n, VX)) \
  CALL(U##gemv_v2, (int t, int m, int n, T *alpha, M(T, a), V(T, x), T *beta, V(T, y)), cblas_##l##gemv(COL, OP, m, n, S(alpha), MA, VX, S(beta), VY)) \
  CALL(U##gbmv_v2, (int t, int m, int n, int kl, int ku, T *alpha, M(T, a), V(T, x), T *beta, V(T, y)), \
       cblas_##l##gbmv(COL, OP, m, n, kl, ku, S(alpha), MA, VX, S(beta), VY)) \
  int cublas##U##gemm_v2(void *h, int t, int tb, int m, int n, int k, T *alpha, M(T, a), M(T, b), T *beta, M(T, c)) { \
    HOST_SCALARS; if (getenv("CUDA_STAND_IN_FAIL")) return EXECUTION_FAILED; \
    return cblas_##l##gemm(COL, OP, CblasNoTrans + tb, m, n, k, S(alpha), MA, MB, S(beta), MC), 0; } \
  int cublas##U##gemmStridedBatched(void *h, int ta, int tb, int m, int n, int k, T *alpha, M(T, a), long long sa, \
                                    M(T, b), long long sb, T *beta, M(T, c), long long sc, int count) { \
    int status = 0; \
    for (; count > 0; count--, a += sa, b += sb, c += sc) status |= cublas##U##gemm_v2(h, ta, tb, m, n, k, alpha, MA, MB, beta, MC); \
    return status; }

#define REAL(U, l, T) COMMON(U, l, T, BY_VALUE) SYMMETRIC(U, l, T, T, BY_VALUE, sy, sb, sp) \
  GER(U, l, T, BY_VALUE, ger) NORMS(U, l, T, T) BY_REALS(U, l, T, T) \
  CALL(U##rotm_v2, (int n, V(T, x), V(T, y), T *p), cblas_##l##rotm(n, VX, VY, p)) \
  REDUCE(U##dot_v2, (int n, V(T, x), V(T, y), T *r), *r = cblas_##l##dot(n, VX, VY))

#define COMPLEX(U, l, R) COMMON(U, l, R _Complex, BY_POINTER) SYMMETRIC(U, l, R _Complex, R, BY_POINTER, he, hb, hp) \
  LEVEL3(U, l, R _Complex, BY_POINTER, R, BY_VALUE, he) GER(U, l, R _Complex, BY_POINTER, geru) GER(U, l, R _Complex, BY_POINTER, gerc) \
  CALL(U##scal_v2, (int n, void *alpha, V(void, x)), cblas_##l##scal(n, alpha, VX)) \
  REDUCE(U##dotu_v2, (int n, V(void, x), V(void, y), void *r), cblas_##l##dotu_sub(n, VX, VY, r)) \
  REDUCE(U##dotc_v2, (int n, V(void, x), V(void, y), void *r), cblas_##l##dotc_sub(n, VX, VY, r))

REAL(S, s, float) REAL(D, d, double) COMPLEX(C, c, float) COMPLEX(Z, z, double)
NORMS(Sc, sc, void, float) NORMS(Dz, dz, void, double) BY_REALS(Cs, cs, void, float) BY_REALS(Zd, zd, void, double)

#define R_16F 2
#define R_16BF 14
#define COMPUTE_32F 68

// A 16-bit element is f16 or bf16, which is the upper half of an f32.
typedef union { _Float16 f16; unsigned short bf16; } Half;
typedef union { float value; unsigned bits; } Single;

static float widen(Half x, int type) { return type == R_16F ? x.f16 : (Single){.bits = (unsigned)x.bf16 << 16}.value; }

static Half narrow(float x, int type) {
  unsigned bits = (Single){.value = x}.bits;
  return type == R_16F ? (Half){.f16 = x} : (Half){.bf16 = (bits + 0x7fff + (bits >> 16 & 1)) >> 16};
}

int cublasGemmStridedBatchedEx(void *h, int ta, int tb, int m, int n, int k, float *alpha, Half *a, int typea, int lda, long long sa,
                               Half *b, int typeb, int ldb, long long sb, float *beta, Half *c, int typec, int ldc, long long sc,
                               int count, int compute, int algorithm) {
  HOST_SCALARS;
  if ((typec != R_16F && typec != R_16BF) || typea != typec || typeb != typec || compute != COMPUTE_32F || algorithm != -1) return INVALID_VALUE;
  for (; count > 0; count--, a += sa, b += sb, c += sc)
    for (int i = 0; i < m; i++)
      for (int j = 0; j < n; j++) {
        float sum = 0;
        for (int l = 0; l < k; l++) sum += widen(a[ta ? l + i * lda : i + l * lda], typea) * widen(b[tb ? j + l * ldb : l + j * ldb], typeb);
        c[i + j * ldc] = narrow(*alpha * sum + (*beta ? *beta * widen(c[i + j * ldc], typec) : 0), typec);
      }
  return 0;
}

int cublasGemmEx(void *h, int ta, int tb, int m, int n, int k, float *alpha, Half *a, int typea, int lda, Half *b, int typeb, int ldb,
                 float *beta, Half *c, int typec, int ldc, int compute, int algorithm) {
  return cublasGemmStridedBatchedEx(h, ta, tb, m, n, k, alpha, a, typea, lda, 0, b, typeb, ldb, 0, beta, c, typec, ldc, 0, 1, compute, algorithm);
}
