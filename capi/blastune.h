/* Blastune: tuned BLAS routines on an application's own OpenCL queues and buffers.
 *
 * Build with `pkg-config --cflags --libs blastune`. Every function is safe from
 * many threads.
 *
 * The routines mean what they do in CBLAS, and share these conventions:
 *  - The precision gives the type of the elements and of what alpha and beta point
 *    to. With BLASTUNE_F16 and BLASTUNE_BF16, they point to floats. Hermitian routines are complex, and
 *    in their formulas ' conjugates as it transposes.
 *  - Offsets, increments, leading dimensions and strides count elements. With a
 *    negative increment, the offset is still that of the lowest element.
 *  - A routine enqueues its work and returns. Calls on one queue take effect in
 *    call order, on an out-of-order queue too. There, a barrier or a wait must put
 *    the application's own commands before a call.
 *  - If event is not NULL, it receives an event that ends with the work, which the
 *    caller releases. After a failure it receives NULL.
 *  - Arguments are checked before anything is enqueued. An output may share a
 *    buffer with other operands, but no element.
 */
#ifndef BLASTUNE_H
#define BLASTUNE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The same types as OpenCL's headers declare, which may come before or after this one. */
typedef struct _cl_command_queue *cl_command_queue;
typedef struct _cl_mem *cl_mem;
typedef struct _cl_event *cl_event;

/* A status is one of the values below or, if negative, an OpenCL error code. */
typedef int blastune_status;
enum {
  BLASTUNE_SUCCESS = 0,
  BLASTUNE_INVALID_ARGUMENT = 1,
  BLASTUNE_BUFFER_TOO_SMALL = 2,
  BLASTUNE_WRONG_CONTEXT = 3, /* a buffer is not of the queue's context */
  BLASTUNE_OVERLAP = 4,       /* an output shares an element with another operand */
  BLASTUNE_UNSUPPORTED = 5,   /* the device lacks the precision or the memory */
  BLASTUNE_FAILED = 6         /* see blastune_last_error */
};

typedef enum { BLASTUNE_F16 = 1, BLASTUNE_F32, BLASTUNE_F64, BLASTUNE_C64, BLASTUNE_C128, BLASTUNE_BF16 } blastune_precision;
typedef enum { BLASTUNE_MATH_STRICT, BLASTUNE_MATH_SPLIT_TF32 } blastune_math;

/* These have the values of CBLAS and CLBlast. */
typedef enum { BLASTUNE_ROW_MAJOR = 101, BLASTUNE_COL_MAJOR } blastune_layout;
typedef enum { BLASTUNE_NO_TRANS = 111, BLASTUNE_TRANS, BLASTUNE_CONJ_TRANS } blastune_transpose;
typedef enum { BLASTUNE_UPPER = 121, BLASTUNE_LOWER } blastune_uplo;
typedef enum { BLASTUNE_NON_UNIT = 131, BLASTUNE_UNIT } blastune_diag;
typedef enum { BLASTUNE_LEFT = 141, BLASTUNE_RIGHT } blastune_side;

typedef const void *blastune_scalar;
typedef const char *blastune_path;

/* The message of the calling thread's last failure. It names the argument and the cause. */
const char *blastune_last_error(void);

/* Queues. The first call on a queue retains it, and finds its device's profiles. */

#define BLASTUNE_DEFAULT_SCRATCH ((size_t)-1)

/* Sets a queue up in advance, or anew: with a profile's file or folder to search
 * first (or NULL), a limit on scratch memory in bytes, and a math mode. */
blastune_status blastune_configure(cl_command_queue queue, blastune_path profile, size_t scratch_limit, blastune_math math);

/* Waits for the queue, and gives up its reference, programs and scratch memory.
 * NULL stands for every queue. No call on the queue may be in progress. */
blastune_status blastune_release(cl_command_queue queue);

/* Groups of parameters. A matrix may be in band storage; a packed one has no leading dimension. */
#define BLASTUNE_AT(name) cl_mem name, size_t name##_offset
#define BLASTUNE_VECTOR(name) BLASTUNE_AT(name), ptrdiff_t name##_inc
#define BLASTUNE_MATRIX(name) BLASTUNE_AT(name), size_t name##_ld
#define BLASTUNE_BATCH(name) BLASTUNE_MATRIX(name), size_t name##_stride
#define BLASTUNE_QUEUE cl_command_queue queue, cl_event *event

/* Level 1 */

/* y += alpha x */
blastune_status blastune_axpy(blastune_precision precision, size_t n, blastune_scalar alpha, BLASTUNE_VECTOR(x),
                              BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);

/* x = alpha x. For rscal, x is complex and alpha is real. */
blastune_status blastune_scal(blastune_precision precision, size_t n, blastune_scalar alpha, BLASTUNE_VECTOR(x),
                              BLASTUNE_QUEUE);
blastune_status blastune_rscal(blastune_precision precision, size_t n, blastune_scalar alpha, BLASTUNE_VECTOR(x),
                               BLASTUNE_QUEUE);

/* copy sets y to x; swap exchanges them. */
blastune_status blastune_copy(blastune_precision precision, size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                              BLASTUNE_QUEUE);
blastune_status blastune_swap(blastune_precision precision, size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                              BLASTUNE_QUEUE);

/* z = alpha x y + beta z, element by element */
blastune_status blastune_had(blastune_precision precision, size_t n, blastune_scalar alpha, BLASTUNE_VECTOR(x),
                             BLASTUNE_VECTOR(y), blastune_scalar beta, BLASTUNE_VECTOR(z), BLASTUNE_QUEUE);

/* x, y = cosine x + sine y, cosine y - sine x */
blastune_status blastune_rot(blastune_precision precision, size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                             double cosine, double sine, BLASTUNE_QUEUE);

/* x, y = h[0] x + h[1] y, h[2] x + h[3] y */
blastune_status blastune_rotm(blastune_precision precision, size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                              const double h[4], BLASTUNE_QUEUE);

/* result = the sum of x[i] y[i]; dotc conjugates x. */
blastune_status blastune_dot(blastune_precision precision, size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x),
                             BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_dotc(blastune_precision precision, size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x),
                              BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);

/* The sum of floats in double: dsdot gives a double; sdsdot adds offset and gives a float. */
blastune_status blastune_dsdot(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_sdsdot(size_t n, float offset, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                                BLASTUNE_QUEUE);

/* The Euclidean norm, and the sum of the magnitudes of all parts. The result is real. */
blastune_status blastune_nrm2(blastune_precision precision, size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x),
                              BLASTUNE_QUEUE);
blastune_status blastune_asum(blastune_precision precision, size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x),
                              BLASTUNE_QUEUE);

/* The index of the largest |re| + |im|, from 0, as a 64-bit integer; -1 if n is 0. */
blastune_status blastune_iamax(blastune_precision precision, size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x),
                               BLASTUNE_QUEUE);

/* Level 2 */

/* y = alpha op(A) x + beta y, where A is m by n */
blastune_status blastune_gemv(blastune_precision precision, blastune_layout layout, blastune_transpose a_trans,
                              size_t m, size_t n, blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                              blastune_scalar beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_gbmv(blastune_precision precision, blastune_layout layout, blastune_transpose a_trans,
                              size_t m, size_t n, size_t kl, size_t ku, blastune_scalar alpha, BLASTUNE_MATRIX(a),
                              BLASTUNE_VECTOR(x), blastune_scalar beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);

/* y = alpha A x + beta y for a symmetric or Hermitian A: full, banded or packed */
blastune_status blastune_symv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), blastune_scalar beta,
                              BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_sbmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              size_t k, blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                              blastune_scalar beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_spmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_AT(a), BLASTUNE_VECTOR(x), blastune_scalar beta,
                              BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_hemv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), blastune_scalar beta,
                              BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_hbmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              size_t k, blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                              blastune_scalar beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_hpmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_AT(a), BLASTUNE_VECTOR(x), blastune_scalar beta,
                              BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);

/* x = op(A) x, or the solution of op(A) z = x, for a triangular A: full, banded or packed */
blastune_status blastune_trmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, blastune_diag diag, size_t n, BLASTUNE_MATRIX(a),
                              BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_tbmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, blastune_diag diag, size_t n, size_t k, BLASTUNE_MATRIX(a),
                              BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_tpmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, blastune_diag diag, size_t n, BLASTUNE_AT(a),
                              BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_trsv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, blastune_diag diag, size_t n, BLASTUNE_MATRIX(a),
                              BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_tbsv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, blastune_diag diag, size_t n, size_t k, BLASTUNE_MATRIX(a),
                              BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_tpsv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, blastune_diag diag, size_t n, BLASTUNE_AT(a),
                              BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);

/* A += alpha x y'; gerc conjugates y. */
blastune_status blastune_ger(blastune_precision precision, blastune_layout layout, size_t m, size_t n,
                             blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a),
                             BLASTUNE_QUEUE);
blastune_status blastune_gerc(blastune_precision precision, blastune_layout layout, size_t m, size_t n,
                              blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a),
                              BLASTUNE_QUEUE);

/* A += alpha x x' in one triangle. For her and hpr, alpha is real. */
blastune_status blastune_syr(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                             blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);
blastune_status blastune_spr(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                             blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_AT(a), BLASTUNE_QUEUE);
blastune_status blastune_her(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                             blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);
blastune_status blastune_hpr(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                             blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_AT(a), BLASTUNE_QUEUE);

/* A += alpha x y' + (alpha x y')' in one triangle */
blastune_status blastune_syr2(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a),
                              BLASTUNE_QUEUE);
blastune_status blastune_spr2(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_AT(a),
                              BLASTUNE_QUEUE);
blastune_status blastune_her2(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a),
                              BLASTUNE_QUEUE);
blastune_status blastune_hpr2(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_AT(a),
                              BLASTUNE_QUEUE);

/* B = op(A), where B is m by n: a copy, or a transposition out of place */
blastune_status blastune_copy_matrix(blastune_precision precision, blastune_layout layout, blastune_transpose a_trans,
                                     size_t m, size_t n, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE);

/* Level 3 */

/* C = alpha op(A) op(B) + beta C, where C is m by n; or that for count triples of
 * matrices. Only these take BLASTUNE_F16 and BLASTUNE_BF16. */
blastune_status blastune_gemm(blastune_precision precision, blastune_layout layout, blastune_transpose a_trans,
                              blastune_transpose b_trans, size_t m, size_t n, size_t k, blastune_scalar alpha,
                              BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), blastune_scalar beta, BLASTUNE_MATRIX(c),
                              BLASTUNE_QUEUE);
blastune_status blastune_gemm_batched(blastune_precision precision, blastune_layout layout, blastune_transpose a_trans,
                                      blastune_transpose b_trans, size_t m, size_t n, size_t k, blastune_scalar alpha,
                                      BLASTUNE_BATCH(a), BLASTUNE_BATCH(b), blastune_scalar beta, BLASTUNE_BATCH(c),
                                      size_t count, BLASTUNE_QUEUE);

/* C = alpha A B + beta C, or on the right alpha B A + beta C, for a symmetric or Hermitian A */
blastune_status blastune_symm(blastune_precision precision, blastune_layout layout, blastune_side side,
                              blastune_uplo uplo, size_t m, size_t n, blastune_scalar alpha, BLASTUNE_MATRIX(a),
                              BLASTUNE_MATRIX(b), blastune_scalar beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);
blastune_status blastune_hemm(blastune_precision precision, blastune_layout layout, blastune_side side,
                              blastune_uplo uplo, size_t m, size_t n, blastune_scalar alpha, BLASTUNE_MATRIX(a),
                              BLASTUNE_MATRIX(b), blastune_scalar beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);

/* C = alpha op(A) op(A)' + beta C in one triangle, where op(A) is n by k. For herk,
 * alpha and beta are real. */
blastune_status blastune_syrk(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, size_t n, size_t k, blastune_scalar alpha, BLASTUNE_MATRIX(a),
                              blastune_scalar beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);
blastune_status blastune_herk(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, size_t n, size_t k, blastune_scalar alpha, BLASTUNE_MATRIX(a),
                              blastune_scalar beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);

/* C = alpha op(A) op(B)' + (alpha op(A) op(B)')' + beta C likewise. For her2k, beta is real. */
blastune_status blastune_syr2k(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                               blastune_transpose a_trans, size_t n, size_t k, blastune_scalar alpha,
                               BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), blastune_scalar beta, BLASTUNE_MATRIX(c),
                               BLASTUNE_QUEUE);
blastune_status blastune_her2k(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                               blastune_transpose a_trans, size_t n, size_t k, blastune_scalar alpha,
                               BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), blastune_scalar beta, BLASTUNE_MATRIX(c),
                               BLASTUNE_QUEUE);

/* B = alpha op(A) B, or the solution of op(A) X = alpha B, for a triangular A on either side */
blastune_status blastune_trmm(blastune_precision precision, blastune_layout layout, blastune_side side,
                              blastune_uplo uplo, blastune_transpose a_trans, blastune_diag diag, size_t m, size_t n,
                              blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE);
blastune_status blastune_trsm(blastune_precision precision, blastune_layout layout, blastune_side side,
                              blastune_uplo uplo, blastune_transpose a_trans, blastune_diag diag, size_t m, size_t n,
                              blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE);

#ifdef __cplusplus
}
#endif

#endif
