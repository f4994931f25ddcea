/* Blastune: tuned BLAS routines on an application's own OpenCL queues and buffers.
 *
 * Build with `pkg-config --cflags --libs blastune`, or load the library with dlopen.
 * Every function is safe from many threads.
 *
 * Each routine comes in two styles:
 *  - Typed calls, such as blastune_sgemm, have the BLAS's names and take scalars by value.
 *    The prefix h stands for IEEE half precision and bf for bfloat16.
 *  - Generic calls, such as blastune_gemm, take a precision and pointers to their scalars.
 * In both, the scalars of a 16-bit precision are floats, and so are its sums and norms.
 *
 * Conventions:
 *  - In the formulas, ' transposes. In a Hermitian routine it also conjugates.
 *  - Offsets, increments, leading dimensions and strides count elements. With a
 *    negative increment, the offset is still that of the lowest element.
 *  - A routine enqueues its work and returns. Calls on one queue take effect in
 *    call order, on an out-of-order queue too. There, a barrier or a wait must put
 *    the application's own commands before a call.
 *  - If event is not NULL, it receives an event that ends with the work, which the
 *    caller releases. After a failure it receives NULL.
 *  - Arguments are checked before anything is enqueued. An output may share a
 *    buffer with other operands, but no element. An operand without elements may be NULL.
 *
 * The routines compute what they do in the reference BLAS, with these differences:
 *  - scal, rscal, asum and iamax take a negative increment as the other routines do, and
 *    walk the vector backwards. The reference BLAS takes such a vector as empty.
 *  - An increment of 0 repeats one element, in every routine. That is allowed for an input.
 *    For an output of two elements or more it gives BLASTUNE_OVERLAP.
 *  - iamax writes a 64-bit index that counts from 0, and -1 for an empty vector.
 *  - rotm takes its whole matrix, row by row, and no flag.
 *  - A leading dimension may be 0 if the matrix has no elements along it.
 *  - The rank-k updates apply any transposition as it is given. The reference BLAS refuses
 *    BLASTUNE_TRANS in herk and her2k, and BLASTUNE_CONJ_TRANS in a complex syrk and syr2k.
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

/* The split modes let level 3 in BLASTUNE_F32 add up products of narrower parts on tensor cores. */
typedef enum { BLASTUNE_MATH_STRICT, BLASTUNE_MATH_SPLIT_TF32, BLASTUNE_MATH_SPLIT_F16 } blastune_math;

/* These have the values of CBLAS and CLBlast. */
typedef enum { BLASTUNE_ROW_MAJOR = 101, BLASTUNE_COL_MAJOR } blastune_layout;
typedef enum { BLASTUNE_NO_TRANS = 111, BLASTUNE_TRANS, BLASTUNE_CONJ_TRANS } blastune_transpose;
typedef enum { BLASTUNE_UPPER = 121, BLASTUNE_LOWER } blastune_uplo;
typedef enum { BLASTUNE_NON_UNIT = 131, BLASTUNE_UNIT } blastune_diag;
typedef enum { BLASTUNE_LEFT = 141, BLASTUNE_RIGHT } blastune_side;

typedef const void *blastune_scalar;
typedef const char *blastune_path;
typedef const char *const *blastune_problems;

/* The complex scalars of typed calls. They are laid out as C's and C++'s own. */
typedef struct { float real, imag; } blastune_complex_float;
typedef struct { double real, imag; } blastune_complex_double;

/* The message of the calling thread's last failure. It names the argument and the cause. */
const char *blastune_last_error(void);

/* The parameter that is to blame for that failure, such as "x" or "a_ld", or "" if it is
 * not one alone. */
const char *blastune_last_error_argument(void);

/* Queues. The first call on a queue retains it, and finds its device's profiles.
 * If BLASTUNE_TRACE names a file, calls are counted in it, at the latest when the process exits. */

#define BLASTUNE_DEFAULT_SCRATCH ((size_t)-1)

/* Sets a queue up in advance, or anew: with a profile's file or folder to search
 * first (or NULL), a limit on scratch memory in bytes, and a math mode. Other threads may
 * be calling routines on the queue: those calls end with the previous settings. */
blastune_status blastune_configure(cl_command_queue queue, blastune_path profile, size_t scratch_limit, blastune_math math);

/* Compiles the programs for count problems, so that the first calls need not wait for that. If count
 * is 0, it takes the problems of the queue's profiles. A problem is written as for the tune
 * command, with a row-major result: "sgemm 512x512x512 NT". It compiles in parallel where the driver
 * allows, other threads' calls go on meanwhile, and all queues of the context and device get the programs. */
blastune_status blastune_compile(cl_command_queue queue, blastune_problems problems, size_t count);

/* Waits for the queue, and gives up its reference, programs and scratch memory.
 * NULL stands for every queue. No call on the queue may be in progress. */
blastune_status blastune_release(cl_command_queue queue);

/* For a program that makes queues as it goes and cannot call blastune_release. From now on,
 * whenever the library meets a new queue, it gives up those that the application has released,
 * and keeps at most 64 others, with 512 MiB of scratch memory in all. It does not wait for
 * them, and it keeps every queue of blastune_configure. A call on a queue that was given up
 * works as a first call does. */
void blastune_release_idle_queues(void);

/* Groups of parameters. A matrix may be in band storage; a packed one has no leading dimension. */
#define BLASTUNE_AT(name) cl_mem name, size_t name##_offset
#define BLASTUNE_VECTOR(name) BLASTUNE_AT(name), ptrdiff_t name##_inc
#define BLASTUNE_MATRIX(name) BLASTUNE_AT(name), size_t name##_ld
#define BLASTUNE_BATCH(name) BLASTUNE_MATRIX(name), size_t name##_stride
#define BLASTUNE_QUEUE cl_command_queue queue, cl_event *event

/* The lines from here to the closing mark are generated from the table of routines in
 * package kernels. DO NOT EDIT them. */

/* Level 1 */

/* y += alpha x */
blastune_status blastune_axpy(blastune_precision precision, size_t n, blastune_scalar alpha, BLASTUNE_VECTOR(x),
                              BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_haxpy(size_t n, float alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_bfaxpy(size_t n, float alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_saxpy(size_t n, float alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_daxpy(size_t n, double alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_caxpy(size_t n, blastune_complex_float alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                               BLASTUNE_QUEUE);
blastune_status blastune_zaxpy(size_t n, blastune_complex_double alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                               BLASTUNE_QUEUE);

/* y = alpha x + beta y */
blastune_status blastune_axpby(blastune_precision precision, size_t n, blastune_scalar alpha, BLASTUNE_VECTOR(x),
                               blastune_scalar beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_saxpby(size_t n, float alpha, BLASTUNE_VECTOR(x), float beta, BLASTUNE_VECTOR(y),
                                BLASTUNE_QUEUE);
blastune_status blastune_daxpby(size_t n, double alpha, BLASTUNE_VECTOR(x), double beta, BLASTUNE_VECTOR(y),
                                BLASTUNE_QUEUE);
blastune_status blastune_caxpby(size_t n, blastune_complex_float alpha, BLASTUNE_VECTOR(x), blastune_complex_float beta,
                                BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_zaxpby(size_t n, blastune_complex_double alpha, BLASTUNE_VECTOR(x),
                                blastune_complex_double beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);

/* y += alpha x, for an alpha in device memory */
blastune_status blastune_axpy_device_alpha(blastune_precision precision, size_t n, BLASTUNE_AT(alpha),
                                           BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_saxpy_device_alpha(size_t n, BLASTUNE_AT(alpha), BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                                            BLASTUNE_QUEUE);
blastune_status blastune_daxpy_device_alpha(size_t n, BLASTUNE_AT(alpha), BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                                            BLASTUNE_QUEUE);
blastune_status blastune_caxpy_device_alpha(size_t n, BLASTUNE_AT(alpha), BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                                            BLASTUNE_QUEUE);
blastune_status blastune_zaxpy_device_alpha(size_t n, BLASTUNE_AT(alpha), BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                                            BLASTUNE_QUEUE);

/* x = alpha x */
blastune_status blastune_scal(blastune_precision precision, size_t n, blastune_scalar alpha, BLASTUNE_VECTOR(x),
                              BLASTUNE_QUEUE);
blastune_status blastune_hscal(size_t n, float alpha, BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_bfscal(size_t n, float alpha, BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_sscal(size_t n, float alpha, BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_dscal(size_t n, double alpha, BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_cscal(size_t n, blastune_complex_float alpha, BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_zscal(size_t n, blastune_complex_double alpha, BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);

/* x = alpha x, for a real alpha */
blastune_status blastune_rscal(blastune_precision precision, size_t n, blastune_scalar alpha, BLASTUNE_VECTOR(x),
                               BLASTUNE_QUEUE);
blastune_status blastune_csscal(size_t n, float alpha, BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_zdscal(size_t n, double alpha, BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);

/* y = x */
blastune_status blastune_copy(blastune_precision precision, size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                              BLASTUNE_QUEUE);
blastune_status blastune_hcopy(size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_bfcopy(size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_scopy(size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_dcopy(size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_ccopy(size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_zcopy(size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);

/* x, y = y, x */
blastune_status blastune_swap(blastune_precision precision, size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                              BLASTUNE_QUEUE);
blastune_status blastune_sswap(size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_dswap(size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_cswap(size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_zswap(size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);

/* the plane rotation x, y = cosine x + sine y, cosine y - sine x */
blastune_status blastune_rot(blastune_precision precision, size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                             double cosine, double sine, BLASTUNE_QUEUE);
blastune_status blastune_srot(size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), double cosine, double sine,
                              BLASTUNE_QUEUE);
blastune_status blastune_drot(size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), double cosine, double sine,
                              BLASTUNE_QUEUE);
blastune_status blastune_csrot(size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), double cosine, double sine,
                               BLASTUNE_QUEUE);
blastune_status blastune_zdrot(size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), double cosine, double sine,
                               BLASTUNE_QUEUE);

/* the modified rotation x, y = h[0] x + h[1] y, h[2] x + h[3] y */
blastune_status blastune_rotm(blastune_precision precision, size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                              const double h[4], BLASTUNE_QUEUE);
blastune_status blastune_srotm(size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), const double h[4], BLASTUNE_QUEUE);
blastune_status blastune_drotm(size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), const double h[4], BLASTUNE_QUEUE);
blastune_status blastune_csrotm(size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), const double h[4], BLASTUNE_QUEUE);
blastune_status blastune_zdrotm(size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), const double h[4], BLASTUNE_QUEUE);

/* z = alpha x y + beta z, element by element */
blastune_status blastune_had(blastune_precision precision, size_t n, blastune_scalar alpha, BLASTUNE_VECTOR(x),
                             BLASTUNE_VECTOR(y), blastune_scalar beta, BLASTUNE_VECTOR(z), BLASTUNE_QUEUE);
blastune_status blastune_hhad(size_t n, float alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), float beta,
                              BLASTUNE_VECTOR(z), BLASTUNE_QUEUE);
blastune_status blastune_bfhad(size_t n, float alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), float beta,
                               BLASTUNE_VECTOR(z), BLASTUNE_QUEUE);
blastune_status blastune_shad(size_t n, float alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), float beta,
                              BLASTUNE_VECTOR(z), BLASTUNE_QUEUE);
blastune_status blastune_dhad(size_t n, double alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), double beta,
                              BLASTUNE_VECTOR(z), BLASTUNE_QUEUE);
blastune_status blastune_chad(size_t n, blastune_complex_float alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                              blastune_complex_float beta, BLASTUNE_VECTOR(z), BLASTUNE_QUEUE);
blastune_status blastune_zhad(size_t n, blastune_complex_double alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                              blastune_complex_double beta, BLASTUNE_VECTOR(z), BLASTUNE_QUEUE);

/* the sum of x[i] y[i] */
blastune_status blastune_dot(blastune_precision precision, size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x),
                             BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_hdot(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_bfdot(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_sdot(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_ddot(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_cdotu(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_zdotu(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);

/* the sum of conj(x[i]) y[i] */
blastune_status blastune_dotc(blastune_precision precision, size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x),
                              BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_cdotc(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_zdotc(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);

/* the sum of x[i] y[i] in double precision */
blastune_status blastune_dsdot(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);

/* the scalar plus the sum of x[i] y[i] in double precision, rounded to single */
blastune_status blastune_sdsdot(size_t n, float offset, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                                BLASTUNE_QUEUE);

/* the Euclidean norm of x */
blastune_status blastune_nrm2(blastune_precision precision, size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x),
                              BLASTUNE_QUEUE);
blastune_status blastune_hnrm2(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_bfnrm2(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_snrm2(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_dnrm2(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_scnrm2(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_dznrm2(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);

/* the sum of the magnitudes of all real and imaginary parts of x */
blastune_status blastune_asum(blastune_precision precision, size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x),
                              BLASTUNE_QUEUE);
blastune_status blastune_hasum(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_bfasum(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_sasum(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_dasum(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_scasum(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_dzasum(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);

/* the first index of the largest |re| + |im|, from 0, or -1 if x is empty */
blastune_status blastune_iamax(blastune_precision precision, size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x),
                               BLASTUNE_QUEUE);
blastune_status blastune_ihamax(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_ibfamax(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_isamax(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_idamax(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_icamax(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_izamax(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);

/* Level 2 */

/* y = alpha op(A) x + beta y, where A is m by n */
blastune_status blastune_gemv(blastune_precision precision, blastune_layout layout, blastune_transpose a_trans,
                              size_t m, size_t n, blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                              blastune_scalar beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_hgemv(blastune_layout layout, blastune_transpose a_trans, size_t m, size_t n, float alpha,
                               BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), float beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_bfgemv(blastune_layout layout, blastune_transpose a_trans, size_t m, size_t n, float alpha,
                                BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), float beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_sgemv(blastune_layout layout, blastune_transpose a_trans, size_t m, size_t n, float alpha,
                               BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), float beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_dgemv(blastune_layout layout, blastune_transpose a_trans, size_t m, size_t n, double alpha,
                               BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), double beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_cgemv(blastune_layout layout, blastune_transpose a_trans, size_t m, size_t n,
                               blastune_complex_float alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                               blastune_complex_float beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_zgemv(blastune_layout layout, blastune_transpose a_trans, size_t m, size_t n,
                               blastune_complex_double alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                               blastune_complex_double beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);

/* y = alpha op(A) x + beta y, where A is m by n with kl diagonals below the main one and ku above */
blastune_status blastune_gbmv(blastune_precision precision, blastune_layout layout, blastune_transpose a_trans,
                              size_t m, size_t n, size_t kl, size_t ku, blastune_scalar alpha, BLASTUNE_MATRIX(a),
                              BLASTUNE_VECTOR(x), blastune_scalar beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_sgbmv(blastune_layout layout, blastune_transpose a_trans, size_t m, size_t n, size_t kl,
                               size_t ku, float alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), float beta,
                               BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_dgbmv(blastune_layout layout, blastune_transpose a_trans, size_t m, size_t n, size_t kl,
                               size_t ku, double alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), double beta,
                               BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_cgbmv(blastune_layout layout, blastune_transpose a_trans, size_t m, size_t n, size_t kl,
                               size_t ku, blastune_complex_float alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                               blastune_complex_float beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_zgbmv(blastune_layout layout, blastune_transpose a_trans, size_t m, size_t n, size_t kl,
                               size_t ku, blastune_complex_double alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                               blastune_complex_double beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);

/* A += alpha x y' */
blastune_status blastune_ger(blastune_precision precision, blastune_layout layout, size_t m, size_t n,
                             blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a),
                             BLASTUNE_QUEUE);
blastune_status blastune_sger(blastune_layout layout, size_t m, size_t n, float alpha, BLASTUNE_VECTOR(x),
                              BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);
blastune_status blastune_dger(blastune_layout layout, size_t m, size_t n, double alpha, BLASTUNE_VECTOR(x),
                              BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);
blastune_status blastune_cgeru(blastune_layout layout, size_t m, size_t n, blastune_complex_float alpha,
                               BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);
blastune_status blastune_zgeru(blastune_layout layout, size_t m, size_t n, blastune_complex_double alpha,
                               BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);

/* A += alpha x conj(y)' */
blastune_status blastune_gerc(blastune_precision precision, blastune_layout layout, size_t m, size_t n,
                              blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a),
                              BLASTUNE_QUEUE);
blastune_status blastune_cgerc(blastune_layout layout, size_t m, size_t n, blastune_complex_float alpha,
                               BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);
blastune_status blastune_zgerc(blastune_layout layout, size_t m, size_t n, blastune_complex_double alpha,
                               BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);

/* y = alpha A x + beta y, for a symmetric A */
blastune_status blastune_symv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), blastune_scalar beta,
                              BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_ssymv(blastune_layout layout, blastune_uplo uplo, size_t n, float alpha, BLASTUNE_MATRIX(a),
                               BLASTUNE_VECTOR(x), float beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_dsymv(blastune_layout layout, blastune_uplo uplo, size_t n, double alpha, BLASTUNE_MATRIX(a),
                               BLASTUNE_VECTOR(x), double beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_csymv(blastune_layout layout, blastune_uplo uplo, size_t n, blastune_complex_float alpha,
                               BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), blastune_complex_float beta, BLASTUNE_VECTOR(y),
                               BLASTUNE_QUEUE);
blastune_status blastune_zsymv(blastune_layout layout, blastune_uplo uplo, size_t n, blastune_complex_double alpha,
                               BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), blastune_complex_double beta, BLASTUNE_VECTOR(y),
                               BLASTUNE_QUEUE);

/* y = alpha A x + beta y, for a symmetric A with k diagonals beside the main one */
blastune_status blastune_sbmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              size_t k, blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                              blastune_scalar beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_ssbmv(blastune_layout layout, blastune_uplo uplo, size_t n, size_t k, float alpha,
                               BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), float beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_dsbmv(blastune_layout layout, blastune_uplo uplo, size_t n, size_t k, double alpha,
                               BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), double beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_csbmv(blastune_layout layout, blastune_uplo uplo, size_t n, size_t k,
                               blastune_complex_float alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                               blastune_complex_float beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_zsbmv(blastune_layout layout, blastune_uplo uplo, size_t n, size_t k,
                               blastune_complex_double alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                               blastune_complex_double beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);

/* y = alpha A x + beta y, for a symmetric A in packed storage */
blastune_status blastune_spmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_AT(a), BLASTUNE_VECTOR(x), blastune_scalar beta,
                              BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_sspmv(blastune_layout layout, blastune_uplo uplo, size_t n, float alpha, BLASTUNE_AT(a),
                               BLASTUNE_VECTOR(x), float beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_dspmv(blastune_layout layout, blastune_uplo uplo, size_t n, double alpha, BLASTUNE_AT(a),
                               BLASTUNE_VECTOR(x), double beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_cspmv(blastune_layout layout, blastune_uplo uplo, size_t n, blastune_complex_float alpha,
                               BLASTUNE_AT(a), BLASTUNE_VECTOR(x), blastune_complex_float beta, BLASTUNE_VECTOR(y),
                               BLASTUNE_QUEUE);
blastune_status blastune_zspmv(blastune_layout layout, blastune_uplo uplo, size_t n, blastune_complex_double alpha,
                               BLASTUNE_AT(a), BLASTUNE_VECTOR(x), blastune_complex_double beta, BLASTUNE_VECTOR(y),
                               BLASTUNE_QUEUE);

/* y = alpha A x + beta y, for a Hermitian A */
blastune_status blastune_hemv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), blastune_scalar beta,
                              BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_chemv(blastune_layout layout, blastune_uplo uplo, size_t n, blastune_complex_float alpha,
                               BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), blastune_complex_float beta, BLASTUNE_VECTOR(y),
                               BLASTUNE_QUEUE);
blastune_status blastune_zhemv(blastune_layout layout, blastune_uplo uplo, size_t n, blastune_complex_double alpha,
                               BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), blastune_complex_double beta, BLASTUNE_VECTOR(y),
                               BLASTUNE_QUEUE);

/* y = alpha A x + beta y, for a Hermitian A with k diagonals beside the main one */
blastune_status blastune_hbmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              size_t k, blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                              blastune_scalar beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_chbmv(blastune_layout layout, blastune_uplo uplo, size_t n, size_t k,
                               blastune_complex_float alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                               blastune_complex_float beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_zhbmv(blastune_layout layout, blastune_uplo uplo, size_t n, size_t k,
                               blastune_complex_double alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                               blastune_complex_double beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);

/* y = alpha A x + beta y, for a Hermitian A in packed storage */
blastune_status blastune_hpmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_AT(a), BLASTUNE_VECTOR(x), blastune_scalar beta,
                              BLASTUNE_VECTOR(y), BLASTUNE_QUEUE);
blastune_status blastune_chpmv(blastune_layout layout, blastune_uplo uplo, size_t n, blastune_complex_float alpha,
                               BLASTUNE_AT(a), BLASTUNE_VECTOR(x), blastune_complex_float beta, BLASTUNE_VECTOR(y),
                               BLASTUNE_QUEUE);
blastune_status blastune_zhpmv(blastune_layout layout, blastune_uplo uplo, size_t n, blastune_complex_double alpha,
                               BLASTUNE_AT(a), BLASTUNE_VECTOR(x), blastune_complex_double beta, BLASTUNE_VECTOR(y),
                               BLASTUNE_QUEUE);

/* x = op(A) x, for a triangular A */
blastune_status blastune_trmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, blastune_diag diag, size_t n, BLASTUNE_MATRIX(a),
                              BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_strmv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_dtrmv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_ctrmv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_ztrmv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);

/* x = op(A) x, for a triangular A with k diagonals beside the main one */
blastune_status blastune_tbmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, blastune_diag diag, size_t n, size_t k, BLASTUNE_MATRIX(a),
                              BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_stbmv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, size_t k, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                               BLASTUNE_QUEUE);
blastune_status blastune_dtbmv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, size_t k, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                               BLASTUNE_QUEUE);
blastune_status blastune_ctbmv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, size_t k, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                               BLASTUNE_QUEUE);
blastune_status blastune_ztbmv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, size_t k, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                               BLASTUNE_QUEUE);

/* x = op(A) x, for a triangular A in packed storage */
blastune_status blastune_tpmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, blastune_diag diag, size_t n, BLASTUNE_AT(a),
                              BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_stpmv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, BLASTUNE_AT(a), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_dtpmv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, BLASTUNE_AT(a), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_ctpmv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, BLASTUNE_AT(a), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_ztpmv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, BLASTUNE_AT(a), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);

/* x = inverse(op(A)) x, for a triangular A */
blastune_status blastune_trsv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, blastune_diag diag, size_t n, BLASTUNE_MATRIX(a),
                              BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_strsv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_dtrsv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_ctrsv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_ztrsv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);

/* x = inverse(op(A)) x, for a triangular A with k diagonals beside the main one */
blastune_status blastune_tbsv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, blastune_diag diag, size_t n, size_t k, BLASTUNE_MATRIX(a),
                              BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_stbsv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, size_t k, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                               BLASTUNE_QUEUE);
blastune_status blastune_dtbsv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, size_t k, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                               BLASTUNE_QUEUE);
blastune_status blastune_ctbsv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, size_t k, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                               BLASTUNE_QUEUE);
blastune_status blastune_ztbsv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, size_t k, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                               BLASTUNE_QUEUE);

/* x = inverse(op(A)) x, for a triangular A in packed storage */
blastune_status blastune_tpsv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, blastune_diag diag, size_t n, BLASTUNE_AT(a),
                              BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_stpsv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, BLASTUNE_AT(a), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_dtpsv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, BLASTUNE_AT(a), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_ctpsv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, BLASTUNE_AT(a), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);
blastune_status blastune_ztpsv(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans,
                               blastune_diag diag, size_t n, BLASTUNE_AT(a), BLASTUNE_VECTOR(x), BLASTUNE_QUEUE);

/* A += alpha x x', for a symmetric A */
blastune_status blastune_syr(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                             blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);
blastune_status blastune_ssyr(blastune_layout layout, blastune_uplo uplo, size_t n, float alpha, BLASTUNE_VECTOR(x),
                              BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);
blastune_status blastune_dsyr(blastune_layout layout, blastune_uplo uplo, size_t n, double alpha, BLASTUNE_VECTOR(x),
                              BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);
blastune_status blastune_csyr(blastune_layout layout, blastune_uplo uplo, size_t n, blastune_complex_float alpha,
                              BLASTUNE_VECTOR(x), BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);
blastune_status blastune_zsyr(blastune_layout layout, blastune_uplo uplo, size_t n, blastune_complex_double alpha,
                              BLASTUNE_VECTOR(x), BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);

/* A += alpha x x', for a symmetric A in packed storage */
blastune_status blastune_spr(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                             blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_AT(a), BLASTUNE_QUEUE);
blastune_status blastune_sspr(blastune_layout layout, blastune_uplo uplo, size_t n, float alpha, BLASTUNE_VECTOR(x),
                              BLASTUNE_AT(a), BLASTUNE_QUEUE);
blastune_status blastune_dspr(blastune_layout layout, blastune_uplo uplo, size_t n, double alpha, BLASTUNE_VECTOR(x),
                              BLASTUNE_AT(a), BLASTUNE_QUEUE);
blastune_status blastune_cspr(blastune_layout layout, blastune_uplo uplo, size_t n, blastune_complex_float alpha,
                              BLASTUNE_VECTOR(x), BLASTUNE_AT(a), BLASTUNE_QUEUE);
blastune_status blastune_zspr(blastune_layout layout, blastune_uplo uplo, size_t n, blastune_complex_double alpha,
                              BLASTUNE_VECTOR(x), BLASTUNE_AT(a), BLASTUNE_QUEUE);

/* A += alpha x x', for a Hermitian A and a real alpha */
blastune_status blastune_her(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                             blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);
blastune_status blastune_cher(blastune_layout layout, blastune_uplo uplo, size_t n, float alpha, BLASTUNE_VECTOR(x),
                              BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);
blastune_status blastune_zher(blastune_layout layout, blastune_uplo uplo, size_t n, double alpha, BLASTUNE_VECTOR(x),
                              BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);

/* A += alpha x x', for a Hermitian A in packed storage and a real alpha */
blastune_status blastune_hpr(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                             blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_AT(a), BLASTUNE_QUEUE);
blastune_status blastune_chpr(blastune_layout layout, blastune_uplo uplo, size_t n, float alpha, BLASTUNE_VECTOR(x),
                              BLASTUNE_AT(a), BLASTUNE_QUEUE);
blastune_status blastune_zhpr(blastune_layout layout, blastune_uplo uplo, size_t n, double alpha, BLASTUNE_VECTOR(x),
                              BLASTUNE_AT(a), BLASTUNE_QUEUE);

/* A += alpha x y' + (alpha x y')', for a symmetric A */
blastune_status blastune_syr2(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a),
                              BLASTUNE_QUEUE);
blastune_status blastune_ssyr2(blastune_layout layout, blastune_uplo uplo, size_t n, float alpha, BLASTUNE_VECTOR(x),
                               BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);
blastune_status blastune_dsyr2(blastune_layout layout, blastune_uplo uplo, size_t n, double alpha, BLASTUNE_VECTOR(x),
                               BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);
blastune_status blastune_csyr2(blastune_layout layout, blastune_uplo uplo, size_t n, blastune_complex_float alpha,
                               BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);
blastune_status blastune_zsyr2(blastune_layout layout, blastune_uplo uplo, size_t n, blastune_complex_double alpha,
                               BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);

/* A += alpha x y' + (alpha x y')', for a symmetric A in packed storage */
blastune_status blastune_spr2(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_AT(a),
                              BLASTUNE_QUEUE);
blastune_status blastune_sspr2(blastune_layout layout, blastune_uplo uplo, size_t n, float alpha, BLASTUNE_VECTOR(x),
                               BLASTUNE_VECTOR(y), BLASTUNE_AT(a), BLASTUNE_QUEUE);
blastune_status blastune_dspr2(blastune_layout layout, blastune_uplo uplo, size_t n, double alpha, BLASTUNE_VECTOR(x),
                               BLASTUNE_VECTOR(y), BLASTUNE_AT(a), BLASTUNE_QUEUE);
blastune_status blastune_cspr2(blastune_layout layout, blastune_uplo uplo, size_t n, blastune_complex_float alpha,
                               BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_AT(a), BLASTUNE_QUEUE);
blastune_status blastune_zspr2(blastune_layout layout, blastune_uplo uplo, size_t n, blastune_complex_double alpha,
                               BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_AT(a), BLASTUNE_QUEUE);

/* A += alpha x y' + (alpha x y')', for a Hermitian A */
blastune_status blastune_her2(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a),
                              BLASTUNE_QUEUE);
blastune_status blastune_cher2(blastune_layout layout, blastune_uplo uplo, size_t n, blastune_complex_float alpha,
                               BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);
blastune_status blastune_zher2(blastune_layout layout, blastune_uplo uplo, size_t n, blastune_complex_double alpha,
                               BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a), BLASTUNE_QUEUE);

/* A += alpha x y' + (alpha x y')', for a Hermitian A in packed storage */
blastune_status blastune_hpr2(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_AT(a),
                              BLASTUNE_QUEUE);
blastune_status blastune_chpr2(blastune_layout layout, blastune_uplo uplo, size_t n, blastune_complex_float alpha,
                               BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_AT(a), BLASTUNE_QUEUE);
blastune_status blastune_zhpr2(blastune_layout layout, blastune_uplo uplo, size_t n, blastune_complex_double alpha,
                               BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_AT(a), BLASTUNE_QUEUE);

/* B = op(A), where B is m by n: a copy, or a transposition out of place */
blastune_status blastune_copy_matrix(blastune_precision precision, blastune_layout layout, blastune_transpose a_trans,
                                     size_t m, size_t n, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE);
blastune_status blastune_scopy_matrix(blastune_layout layout, blastune_transpose a_trans, size_t m, size_t n,
                                      BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE);
blastune_status blastune_dcopy_matrix(blastune_layout layout, blastune_transpose a_trans, size_t m, size_t n,
                                      BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE);
blastune_status blastune_ccopy_matrix(blastune_layout layout, blastune_transpose a_trans, size_t m, size_t n,
                                      BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE);
blastune_status blastune_zcopy_matrix(blastune_layout layout, blastune_transpose a_trans, size_t m, size_t n,
                                      BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE);

/* Level 3 */

/* C = alpha op(A) op(B) + beta C, where C is m by n */
blastune_status blastune_gemm(blastune_precision precision, blastune_layout layout, blastune_transpose a_trans,
                              blastune_transpose b_trans, size_t m, size_t n, size_t k, blastune_scalar alpha,
                              BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), blastune_scalar beta, BLASTUNE_MATRIX(c),
                              BLASTUNE_QUEUE);
blastune_status blastune_hgemm(blastune_layout layout, blastune_transpose a_trans, blastune_transpose b_trans, size_t m,
                               size_t n, size_t k, float alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), float beta,
                               BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);
blastune_status blastune_bfgemm(blastune_layout layout, blastune_transpose a_trans, blastune_transpose b_trans,
                                size_t m, size_t n, size_t k, float alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b),
                                float beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);
blastune_status blastune_sgemm(blastune_layout layout, blastune_transpose a_trans, blastune_transpose b_trans, size_t m,
                               size_t n, size_t k, float alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), float beta,
                               BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);
blastune_status blastune_dgemm(blastune_layout layout, blastune_transpose a_trans, blastune_transpose b_trans, size_t m,
                               size_t n, size_t k, double alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), double beta,
                               BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);
blastune_status blastune_cgemm(blastune_layout layout, blastune_transpose a_trans, blastune_transpose b_trans, size_t m,
                               size_t n, size_t k, blastune_complex_float alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b),
                               blastune_complex_float beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);
blastune_status blastune_zgemm(blastune_layout layout, blastune_transpose a_trans, blastune_transpose b_trans, size_t m,
                               size_t n, size_t k, blastune_complex_double alpha, BLASTUNE_MATRIX(a),
                               BLASTUNE_MATRIX(b), blastune_complex_double beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);

/* gemm for count triples of matrices, each a stride after the one before */
blastune_status blastune_gemm_batched(blastune_precision precision, blastune_layout layout, blastune_transpose a_trans,
                                      blastune_transpose b_trans, size_t m, size_t n, size_t k, blastune_scalar alpha,
                                      BLASTUNE_BATCH(a), BLASTUNE_BATCH(b), blastune_scalar beta, BLASTUNE_BATCH(c),
                                      size_t count, BLASTUNE_QUEUE);
blastune_status blastune_hgemm_batched(blastune_layout layout, blastune_transpose a_trans, blastune_transpose b_trans,
                                       size_t m, size_t n, size_t k, float alpha, BLASTUNE_BATCH(a), BLASTUNE_BATCH(b),
                                       float beta, BLASTUNE_BATCH(c), size_t count, BLASTUNE_QUEUE);
blastune_status blastune_bfgemm_batched(blastune_layout layout, blastune_transpose a_trans, blastune_transpose b_trans,
                                        size_t m, size_t n, size_t k, float alpha, BLASTUNE_BATCH(a), BLASTUNE_BATCH(b),
                                        float beta, BLASTUNE_BATCH(c), size_t count, BLASTUNE_QUEUE);
blastune_status blastune_sgemm_batched(blastune_layout layout, blastune_transpose a_trans, blastune_transpose b_trans,
                                       size_t m, size_t n, size_t k, float alpha, BLASTUNE_BATCH(a), BLASTUNE_BATCH(b),
                                       float beta, BLASTUNE_BATCH(c), size_t count, BLASTUNE_QUEUE);
blastune_status blastune_dgemm_batched(blastune_layout layout, blastune_transpose a_trans, blastune_transpose b_trans,
                                       size_t m, size_t n, size_t k, double alpha, BLASTUNE_BATCH(a), BLASTUNE_BATCH(b),
                                       double beta, BLASTUNE_BATCH(c), size_t count, BLASTUNE_QUEUE);
blastune_status blastune_cgemm_batched(blastune_layout layout, blastune_transpose a_trans, blastune_transpose b_trans,
                                       size_t m, size_t n, size_t k, blastune_complex_float alpha, BLASTUNE_BATCH(a),
                                       BLASTUNE_BATCH(b), blastune_complex_float beta, BLASTUNE_BATCH(c), size_t count,
                                       BLASTUNE_QUEUE);
blastune_status blastune_zgemm_batched(blastune_layout layout, blastune_transpose a_trans, blastune_transpose b_trans,
                                       size_t m, size_t n, size_t k, blastune_complex_double alpha, BLASTUNE_BATCH(a),
                                       BLASTUNE_BATCH(b), blastune_complex_double beta, BLASTUNE_BATCH(c), size_t count,
                                       BLASTUNE_QUEUE);

/* C = alpha A B + beta C, or on the right alpha B A + beta C, for a symmetric A */
blastune_status blastune_symm(blastune_precision precision, blastune_layout layout, blastune_side side,
                              blastune_uplo uplo, size_t m, size_t n, blastune_scalar alpha, BLASTUNE_MATRIX(a),
                              BLASTUNE_MATRIX(b), blastune_scalar beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);
blastune_status blastune_ssymm(blastune_layout layout, blastune_side side, blastune_uplo uplo, size_t m, size_t n,
                               float alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), float beta, BLASTUNE_MATRIX(c),
                               BLASTUNE_QUEUE);
blastune_status blastune_dsymm(blastune_layout layout, blastune_side side, blastune_uplo uplo, size_t m, size_t n,
                               double alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), double beta, BLASTUNE_MATRIX(c),
                               BLASTUNE_QUEUE);
blastune_status blastune_csymm(blastune_layout layout, blastune_side side, blastune_uplo uplo, size_t m, size_t n,
                               blastune_complex_float alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b),
                               blastune_complex_float beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);
blastune_status blastune_zsymm(blastune_layout layout, blastune_side side, blastune_uplo uplo, size_t m, size_t n,
                               blastune_complex_double alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b),
                               blastune_complex_double beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);

/* C = alpha A B + beta C, or on the right alpha B A + beta C, for a Hermitian A */
blastune_status blastune_hemm(blastune_precision precision, blastune_layout layout, blastune_side side,
                              blastune_uplo uplo, size_t m, size_t n, blastune_scalar alpha, BLASTUNE_MATRIX(a),
                              BLASTUNE_MATRIX(b), blastune_scalar beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);
blastune_status blastune_chemm(blastune_layout layout, blastune_side side, blastune_uplo uplo, size_t m, size_t n,
                               blastune_complex_float alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b),
                               blastune_complex_float beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);
blastune_status blastune_zhemm(blastune_layout layout, blastune_side side, blastune_uplo uplo, size_t m, size_t n,
                               blastune_complex_double alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b),
                               blastune_complex_double beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);

/* C = alpha op(A) op(A)' + beta C, for a symmetric C of order n */
blastune_status blastune_syrk(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, size_t n, size_t k, blastune_scalar alpha, BLASTUNE_MATRIX(a),
                              blastune_scalar beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);
blastune_status blastune_ssyrk(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans, size_t n,
                               size_t k, float alpha, BLASTUNE_MATRIX(a), float beta, BLASTUNE_MATRIX(c),
                               BLASTUNE_QUEUE);
blastune_status blastune_dsyrk(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans, size_t n,
                               size_t k, double alpha, BLASTUNE_MATRIX(a), double beta, BLASTUNE_MATRIX(c),
                               BLASTUNE_QUEUE);
blastune_status blastune_csyrk(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans, size_t n,
                               size_t k, blastune_complex_float alpha, BLASTUNE_MATRIX(a), blastune_complex_float beta,
                               BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);
blastune_status blastune_zsyrk(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans, size_t n,
                               size_t k, blastune_complex_double alpha, BLASTUNE_MATRIX(a),
                               blastune_complex_double beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);

/* C = alpha op(A) op(A)' + beta C, for a Hermitian C of order n and real scalars */
blastune_status blastune_herk(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, size_t n, size_t k, blastune_scalar alpha, BLASTUNE_MATRIX(a),
                              blastune_scalar beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);
blastune_status blastune_cherk(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans, size_t n,
                               size_t k, float alpha, BLASTUNE_MATRIX(a), float beta, BLASTUNE_MATRIX(c),
                               BLASTUNE_QUEUE);
blastune_status blastune_zherk(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans, size_t n,
                               size_t k, double alpha, BLASTUNE_MATRIX(a), double beta, BLASTUNE_MATRIX(c),
                               BLASTUNE_QUEUE);

/* C = alpha op(A) op(B)' + (alpha op(A) op(B)')' + beta C, for a symmetric C of order n */
blastune_status blastune_syr2k(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                               blastune_transpose a_trans, size_t n, size_t k, blastune_scalar alpha,
                               BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), blastune_scalar beta, BLASTUNE_MATRIX(c),
                               BLASTUNE_QUEUE);
blastune_status blastune_ssyr2k(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans, size_t n,
                                size_t k, float alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), float beta,
                                BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);
blastune_status blastune_dsyr2k(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans, size_t n,
                                size_t k, double alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), double beta,
                                BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);
blastune_status blastune_csyr2k(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans, size_t n,
                                size_t k, blastune_complex_float alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b),
                                blastune_complex_float beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);
blastune_status blastune_zsyr2k(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans, size_t n,
                                size_t k, blastune_complex_double alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b),
                                blastune_complex_double beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);

/* C = alpha op(A) op(B)' + (alpha op(A) op(B)')' + beta C, for a Hermitian C of order n and a real beta */
blastune_status blastune_her2k(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                               blastune_transpose a_trans, size_t n, size_t k, blastune_scalar alpha,
                               BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), blastune_scalar beta, BLASTUNE_MATRIX(c),
                               BLASTUNE_QUEUE);
blastune_status blastune_cher2k(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans, size_t n,
                                size_t k, blastune_complex_float alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b),
                                float beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);
blastune_status blastune_zher2k(blastune_layout layout, blastune_uplo uplo, blastune_transpose a_trans, size_t n,
                                size_t k, blastune_complex_double alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b),
                                double beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE);

/* B = alpha op(A) B, or on the right alpha B op(A), for a triangular A */
blastune_status blastune_trmm(blastune_precision precision, blastune_layout layout, blastune_side side,
                              blastune_uplo uplo, blastune_transpose a_trans, blastune_diag diag, size_t m, size_t n,
                              blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE);
blastune_status blastune_strmm(blastune_layout layout, blastune_side side, blastune_uplo uplo,
                               blastune_transpose a_trans, blastune_diag diag, size_t m, size_t n, float alpha,
                               BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE);
blastune_status blastune_dtrmm(blastune_layout layout, blastune_side side, blastune_uplo uplo,
                               blastune_transpose a_trans, blastune_diag diag, size_t m, size_t n, double alpha,
                               BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE);
blastune_status blastune_ctrmm(blastune_layout layout, blastune_side side, blastune_uplo uplo,
                               blastune_transpose a_trans, blastune_diag diag, size_t m, size_t n,
                               blastune_complex_float alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE);
blastune_status blastune_ztrmm(blastune_layout layout, blastune_side side, blastune_uplo uplo,
                               blastune_transpose a_trans, blastune_diag diag, size_t m, size_t n,
                               blastune_complex_double alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE);

/* B = alpha inverse(op(A)) B, or on the right alpha B inverse(op(A)), for a triangular A */
blastune_status blastune_trsm(blastune_precision precision, blastune_layout layout, blastune_side side,
                              blastune_uplo uplo, blastune_transpose a_trans, blastune_diag diag, size_t m, size_t n,
                              blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE);
blastune_status blastune_strsm(blastune_layout layout, blastune_side side, blastune_uplo uplo,
                               blastune_transpose a_trans, blastune_diag diag, size_t m, size_t n, float alpha,
                               BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE);
blastune_status blastune_dtrsm(blastune_layout layout, blastune_side side, blastune_uplo uplo,
                               blastune_transpose a_trans, blastune_diag diag, size_t m, size_t n, double alpha,
                               BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE);
blastune_status blastune_ctrsm(blastune_layout layout, blastune_side side, blastune_uplo uplo,
                               blastune_transpose a_trans, blastune_diag diag, size_t m, size_t n,
                               blastune_complex_float alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE);
blastune_status blastune_ztrsm(blastune_layout layout, blastune_side side, blastune_uplo uplo,
                               blastune_transpose a_trans, blastune_diag diag, size_t m, size_t n,
                               blastune_complex_double alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE);

/* End of the generated lines. */

/* Mixed precisions and a fused epilogue */

typedef enum { BLASTUNE_NO_BIAS, BLASTUNE_BIAS_PER_ROW, BLASTUNE_BIAS_PER_COL } blastune_bias;
typedef enum { BLASTUNE_NO_ACTIVATION, BLASTUNE_RELU, BLASTUNE_GELU, BLASTUNE_SILU } blastune_activation;

/* What is done to a product before it is stored. The bias has one element for each row or each
 * column of the result, in the result's precision and without gaps. A batch shares it. */
typedef struct {
  blastune_bias bias_kind;
  cl_mem bias;
  size_t bias_offset;
  blastune_activation activation;
} blastune_epilogue;

/* C = activation(alpha op(A) op(B) + beta C + bias), for count triples of matrices; epilogue may be NULL.
 * The three precisions are the same real one. Or the result's is BLASTUNE_F32, and each input's is that or
 * a 16-bit precision, the same for both. */
blastune_status blastune_gemm_ex(blastune_precision a_precision, blastune_precision b_precision,
                                 blastune_precision c_precision, blastune_layout layout, blastune_transpose a_trans,
                                 blastune_transpose b_trans, size_t m, size_t n, size_t k, double alpha,
                                 BLASTUNE_BATCH(a), BLASTUNE_BATCH(b), double beta, BLASTUNE_BATCH(c), size_t count,
                                 const blastune_epilogue *epilogue, BLASTUNE_QUEUE);

/* The same for gemv. Its result is a column, so a bias is BLASTUNE_BIAS_PER_ROW. */
blastune_status blastune_gemv_ex(blastune_precision a_precision, blastune_precision x_precision,
                                 blastune_precision y_precision, blastune_layout layout, blastune_transpose a_trans,
                                 size_t m, size_t n, double alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), double beta,
                                 BLASTUNE_VECTOR(y), const blastune_epilogue *epilogue, BLASTUNE_QUEUE);

#ifdef __cplusplus
}
#endif

#endif
