/* Compares every routine with CBLAS, on the first device of the first platform. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <blastune.h>
#include <cblas.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Five operands, in the host's memory and in buffers. Each call starts them afresh. */
enum { A, B, C, X, Y, OPERANDS, DOUBLES = 128 };
static double host[OPERANDS][DOUBLES];
static cl_mem mem[OPERANDS];
static cl_command_queue queue;
static int failures;

static void fill(void) {
  for (int o = 0; o < OPERANDS; o++) {
    for (int i = 0; i < DOUBLES; i++) host[o][i] = (rand() % 4 + 1) * (rand() % 2 ? 1 : -1);
    clEnqueueWriteBuffer(queue, mem[o], CL_TRUE, 0, sizeof host[o], host[o], 0, NULL, NULL);
  }
}

static void compare(const char *name, blastune_status status) {
  int wrong = 0;
  for (int o = 0; o < OPERANDS; o++) {
    double got[DOUBLES];
    clEnqueueReadBuffer(queue, mem[o], CL_TRUE, 0, sizeof got, got, 0, NULL, NULL);
    for (int i = 0; i < DOUBLES; i++)
      wrong += memcmp(&got[i], &host[o][i], sizeof *got) && !(fabs(got[i] - host[o][i]) < 1e-9 * fabs(host[o][i]) + 1e-11);
  }
  if (status || wrong) failures++, printf("%s: %d wrong; status %d %s\n", name, wrong, status, status ? blastune_last_error() : "");
}

/* In each pair, ours takes an operand at an offset of one element, and CBLAS its address. */
#define SAME(theirs, ours, ...) (fill(), theirs, compare(#ours, blastune_##ours(__VA_ARGS__, queue, NULL)))
#define AT(o) mem[o], 1
#define S(o) ((float *)host[o] + 1)
#define D(o) (host[o] + 1)
#define Z(o) (host[o] + 2)
#define F64 BLASTUNE_F64
#define C128 BLASTUNE_C128

enum { M = 3, N = 4, K = 2, LD = 6, IX = 2, IY = -3 };
static const double alpha[] = {2, -1}, beta[] = {-3, 2};

static void level1(void) {
  const double h[] = {1, 2, 3, 4}, param[] = {-1, 1, 3, 2, 4};
  SAME(cblas_zaxpy(N, alpha, Z(X), IX, Z(Y), IY), axpy, C128, N, alpha, AT(X), IX, AT(Y), IY);
  SAME(cblas_zaxpby(N, alpha, Z(X), IX, beta, Z(Y), IY), axpby, C128, N, alpha, AT(X), IX, beta, AT(Y), IY);
  SAME(cblas_zaxpy(N, Z(A), Z(X), IX, Z(Y), IY), axpy_device_alpha, C128, N, AT(A), AT(X), IX, AT(Y), IY);
  SAME(cblas_zscal(N, alpha, Z(X), IX), scal, C128, N, alpha, AT(X), IX);
  SAME(cblas_zdscal(N, *alpha, Z(X), IX), rscal, C128, N, alpha, AT(X), IX);
  SAME(cblas_dcopy(N, D(X), IX, D(Y), IY), copy, F64, N, AT(X), IX, AT(Y), IY);
  SAME(cblas_dswap(N, D(X), IX, D(Y), IY), swap, F64, N, AT(X), IX, AT(Y), IY);
  SAME(cblas_dsbmv(CblasColMajor, CblasUpper, N, 0, *alpha, D(X), IX, D(Y), IY, *beta, D(C), 1),
       had, F64, N, alpha, AT(X), IX, AT(Y), IY, beta, AT(C), 1);
  SAME(cblas_drot(N, D(X), IX, D(Y), IY, 0.6, 0.8), rot, F64, N, AT(X), IX, AT(Y), IY, 0.6, 0.8);
  SAME(cblas_drotm(N, D(X), IX, D(Y), IY, param), rotm, F64, N, AT(X), IX, AT(Y), IY, h);
  SAME(cblas_zdotu_sub(N, Z(X), IX, Z(Y), IY, Z(C)), dot, C128, N, AT(C), AT(X), IX, AT(Y), IY);
  SAME(cblas_zdotc_sub(N, Z(X), IX, Z(Y), IY, Z(C)), dotc, C128, N, AT(C), AT(X), IX, AT(Y), IY);
  /* The upper halves of these doubles are floats of few digits. */
  SAME(*D(C) = cblas_dsdot(N, S(X), 2, S(Y), 4), dsdot, N, AT(C), AT(X), 2, AT(Y), 4);
  SAME(*S(C) = cblas_sdsdot(N, 5, S(X), 2, S(Y), 4), sdsdot, N, 5, AT(C), AT(X), 2, AT(Y), 4);
  SAME(*D(C) = cblas_dznrm2(N, Z(X), IX), nrm2, C128, N, AT(C), AT(X), IX);
  SAME(*D(C) = cblas_dzasum(N, Z(X), IX), asum, C128, N, AT(C), AT(X), IX);
  SAME(*(int64_t *)D(C) = cblas_izamax(N, Z(X), IX), iamax, C128, N, AT(C), AT(X), IX);
}

static void level2(int l, int u, int t, int d) {
  SAME(cblas_zgemv(l, t, M, N, alpha, Z(A), LD, Z(X), IX, beta, Z(Y), IY), gemv, C128, l, t, M, N, alpha, AT(A), LD, AT(X), IX, beta, AT(Y), IY);
  SAME(cblas_dgbmv(l, t, M, N, 1, 2, *alpha, D(A), LD, D(X), IX, *beta, D(Y), IY), gbmv, F64, l, t, M, N, 1, 2, alpha, AT(A), LD, AT(X), IX, beta, AT(Y), IY);
  SAME(cblas_dsymv(l, u, N, *alpha, D(A), LD, D(X), IX, *beta, D(Y), IY), symv, F64, l, u, N, alpha, AT(A), LD, AT(X), IX, beta, AT(Y), IY);
  SAME(cblas_dsbmv(l, u, N, K, *alpha, D(A), LD, D(X), IX, *beta, D(Y), IY), sbmv, F64, l, u, N, K, alpha, AT(A), LD, AT(X), IX, beta, AT(Y), IY);
  SAME(cblas_dspmv(l, u, N, *alpha, D(A), D(X), IX, *beta, D(Y), IY), spmv, F64, l, u, N, alpha, AT(A), AT(X), IX, beta, AT(Y), IY);
  SAME(cblas_zhemv(l, u, N, alpha, Z(A), LD, Z(X), IX, beta, Z(Y), IY), hemv, C128, l, u, N, alpha, AT(A), LD, AT(X), IX, beta, AT(Y), IY);
  SAME(cblas_zhbmv(l, u, N, K, alpha, Z(A), LD, Z(X), IX, beta, Z(Y), IY), hbmv, C128, l, u, N, K, alpha, AT(A), LD, AT(X), IX, beta, AT(Y), IY);
  SAME(cblas_zhpmv(l, u, N, alpha, Z(A), Z(X), IX, beta, Z(Y), IY), hpmv, C128, l, u, N, alpha, AT(A), AT(X), IX, beta, AT(Y), IY);
  SAME(cblas_ztrmv(l, u, t, d, N, Z(A), LD, Z(X), IX), trmv, C128, l, u, t, d, N, AT(A), LD, AT(X), IX);
  SAME(cblas_ztbmv(l, u, t, d, N, K, Z(A), LD, Z(X), IX), tbmv, C128, l, u, t, d, N, K, AT(A), LD, AT(X), IX);
  SAME(cblas_ztpmv(l, u, t, d, N, Z(A), Z(X), IX), tpmv, C128, l, u, t, d, N, AT(A), AT(X), IX);
  SAME(cblas_dtrsv(l, u, t, d, N, D(A), LD, D(X), IX), trsv, F64, l, u, t, d, N, AT(A), LD, AT(X), IX);
  SAME(cblas_dtbsv(l, u, t, d, N, K, D(A), LD, D(X), IX), tbsv, F64, l, u, t, d, N, K, AT(A), LD, AT(X), IX);
  SAME(cblas_dtpsv(l, u, t, d, N, D(A), D(X), IX), tpsv, F64, l, u, t, d, N, AT(A), AT(X), IX);
  SAME(cblas_zgeru(l, M, N, alpha, Z(X), IX, Z(Y), IY, Z(A), LD), ger, C128, l, M, N, alpha, AT(X), IX, AT(Y), IY, AT(A), LD);
  SAME(cblas_zgerc(l, M, N, alpha, Z(X), IX, Z(Y), IY, Z(A), LD), gerc, C128, l, M, N, alpha, AT(X), IX, AT(Y), IY, AT(A), LD);
  SAME(cblas_dsyr(l, u, N, *alpha, D(X), IX, D(A), LD), syr, F64, l, u, N, alpha, AT(X), IX, AT(A), LD);
  SAME(cblas_dspr(l, u, N, *alpha, D(X), IX, D(A)), spr, F64, l, u, N, alpha, AT(X), IX, AT(A));
  SAME(cblas_zher(l, u, N, *alpha, Z(X), IX, Z(A), LD), her, C128, l, u, N, alpha, AT(X), IX, AT(A), LD);
  SAME(cblas_zhpr(l, u, N, *alpha, Z(X), IX, Z(A)), hpr, C128, l, u, N, alpha, AT(X), IX, AT(A));
  SAME(cblas_dsyr2(l, u, N, *alpha, D(X), IX, D(Y), IY, D(A), LD), syr2, F64, l, u, N, alpha, AT(X), IX, AT(Y), IY, AT(A), LD);
  SAME(cblas_dspr2(l, u, N, *alpha, D(X), IX, D(Y), IY, D(A)), spr2, F64, l, u, N, alpha, AT(X), IX, AT(Y), IY, AT(A));
  SAME(cblas_zher2(l, u, N, alpha, Z(X), IX, Z(Y), IY, Z(A), LD), her2, C128, l, u, N, alpha, AT(X), IX, AT(Y), IY, AT(A), LD);
  SAME(cblas_zhpr2(l, u, N, alpha, Z(X), IX, Z(Y), IY, Z(A)), hpr2, C128, l, u, N, alpha, AT(X), IX, AT(Y), IY, AT(A));
  const int plain = t == CblasNoTrans;
  SAME(cblas_zomatcopy(l, t, plain ? M : N, plain ? N : M, (double[]){1, 0}, Z(A), LD, Z(B), LD), copy_matrix, C128, l, t, M, N, AT(A), LD, AT(B), LD);
}

static void level3(int l, int s, int u, int t, int d) {
  SAME(cblas_dgemm(l, t, CblasTrans, M, N, K, *alpha, D(A), LD, D(B), LD, *beta, D(C), LD),
       gemm, F64, l, t, BLASTUNE_TRANS, M, N, K, alpha, AT(A), LD, AT(B), LD, beta, AT(C), LD);
  SAME(cblas_dsymm(l, s, u, M, N, *alpha, D(A), LD, D(B), LD, *beta, D(C), LD), symm, F64, l, s, u, M, N, alpha, AT(A), LD, AT(B), LD, beta, AT(C), LD);
  SAME(cblas_zhemm(l, s, u, M, N, alpha, Z(A), LD, Z(B), LD, beta, Z(C), LD), hemm, C128, l, s, u, M, N, alpha, AT(A), LD, AT(B), LD, beta, AT(C), LD);
  SAME(cblas_dsyrk(l, u, t, N, K, *alpha, D(A), LD, *beta, D(C), LD), syrk, F64, l, u, t, N, K, alpha, AT(A), LD, beta, AT(C), LD);
  SAME(cblas_zherk(l, u, t, N, K, *alpha, Z(A), LD, *beta, Z(C), LD), herk, C128, l, u, t, N, K, alpha, AT(A), LD, beta, AT(C), LD);
  SAME(cblas_dsyr2k(l, u, t, N, K, *alpha, D(A), LD, D(B), LD, *beta, D(C), LD), syr2k, F64, l, u, t, N, K, alpha, AT(A), LD, AT(B), LD, beta, AT(C), LD);
  SAME(cblas_zher2k(l, u, t, N, K, alpha, Z(A), LD, Z(B), LD, *beta, Z(C), LD), her2k, C128, l, u, t, N, K, alpha, AT(A), LD, AT(B), LD, beta, AT(C), LD);
  SAME(cblas_dtrmm(l, s, u, t, d, M, N, *alpha, D(A), LD, D(B), LD), trmm, F64, l, s, u, t, d, M, N, alpha, AT(A), LD, AT(B), LD);
  SAME(cblas_dtrsm(l, s, u, t, d, M, N, *alpha, D(A), LD, D(B), LD), trsm, F64, l, s, u, t, d, M, N, alpha, AT(A), LD, AT(B), LD);
}

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) return puts("no device");
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  for (int o = 0; o < OPERANDS; o++) mem[o] = clCreateBuffer(context, 0, sizeof host[o], NULL, NULL);
  level1();
  level2(CblasColMajor, CblasUpper, CblasConjTrans, CblasNonUnit);
  level2(CblasRowMajor, CblasLower, CblasNoTrans, CblasUnit);
  level3(CblasColMajor, CblasRight, CblasUpper, CblasConjTrans, CblasNonUnit);
  level3(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasUnit);
  if (!failures) puts("all match");
  return failures || blastune_release(queue);
}
