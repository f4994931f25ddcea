/* Blastune: tuned BLAS routines on an application's own OpenCL queues and buffers.
 *
 * Build with `pkg-config --cflags --libs blastune`. Every function is safe from
 * many threads.
 *
 * The routines share these conventions:
 *  - The precision gives the type of the elements and of what alpha and beta point
 *    to. With BLASTUNE_F16, they point to floats.
 *  - Offsets, increments, leading dimensions and strides count elements. With a
 *    negative increment, the offset is still that of the lowest element.
 *  - A routine enqueues its work and returns. Calls on one queue take effect in
 *    call order, on an out-of-order queue too.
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

typedef enum { BLASTUNE_F16 = 1, BLASTUNE_F32, BLASTUNE_F64, BLASTUNE_C64, BLASTUNE_C128 } blastune_precision;
typedef enum { BLASTUNE_MATH_STRICT, BLASTUNE_MATH_SPLIT_TF32 } blastune_math;

/* These have the values of CBLAS and CLBlast. */
typedef enum { BLASTUNE_ROW_MAJOR = 101, BLASTUNE_COL_MAJOR } blastune_layout;
typedef enum { BLASTUNE_NO_TRANS = 111, BLASTUNE_TRANS, BLASTUNE_CONJ_TRANS } blastune_transpose;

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

/* Level 1 */

/* y += alpha x */
blastune_status blastune_axpy(blastune_precision precision, size_t n, blastune_scalar alpha,
                              cl_mem x, size_t x_offset, ptrdiff_t x_inc,
                              cl_mem y, size_t y_offset, ptrdiff_t y_inc,
                              cl_command_queue queue, cl_event *event);

/* result = the sum of x[i] y[i]; blastune_dotc conjugates x */
blastune_status blastune_dot(blastune_precision precision, size_t n, cl_mem result, size_t result_offset,
                             cl_mem x, size_t x_offset, ptrdiff_t x_inc,
                             cl_mem y, size_t y_offset, ptrdiff_t y_inc,
                             cl_command_queue queue, cl_event *event);
blastune_status blastune_dotc(blastune_precision precision, size_t n, cl_mem result, size_t result_offset,
                              cl_mem x, size_t x_offset, ptrdiff_t x_inc,
                              cl_mem y, size_t y_offset, ptrdiff_t y_inc,
                              cl_command_queue queue, cl_event *event);

/* Level 2 */

/* y = alpha op(A) x + beta y, where A is m by n */
blastune_status blastune_gemv(blastune_precision precision, blastune_layout layout, blastune_transpose a_trans,
                              size_t m, size_t n, blastune_scalar alpha,
                              cl_mem a, size_t a_offset, size_t a_ld,
                              cl_mem x, size_t x_offset, ptrdiff_t x_inc, blastune_scalar beta,
                              cl_mem y, size_t y_offset, ptrdiff_t y_inc,
                              cl_command_queue queue, cl_event *event);

/* Level 3 */

/* C = alpha op(A) op(B) + beta C, where C is m by n. The only routine with BLASTUNE_F16. */
blastune_status blastune_gemm(blastune_precision precision, blastune_layout layout,
                              blastune_transpose a_trans, blastune_transpose b_trans,
                              size_t m, size_t n, size_t k, blastune_scalar alpha,
                              cl_mem a, size_t a_offset, size_t a_ld,
                              cl_mem b, size_t b_offset, size_t b_ld, blastune_scalar beta,
                              cl_mem c, size_t c_offset, size_t c_ld,
                              cl_command_queue queue, cl_event *event);

/* blastune_gemm for count triples of matrices, whose starts are a stride apart */
blastune_status blastune_gemm_batched(blastune_precision precision, blastune_layout layout,
                                      blastune_transpose a_trans, blastune_transpose b_trans,
                                      size_t m, size_t n, size_t k, blastune_scalar alpha,
                                      cl_mem a, size_t a_offset, size_t a_ld, size_t a_stride,
                                      cl_mem b, size_t b_offset, size_t b_ld, size_t b_stride, blastune_scalar beta,
                                      cl_mem c, size_t c_offset, size_t c_ld, size_t c_stride,
                                      size_t count, cl_command_queue queue, cl_event *event);

#ifdef __cplusplus
}
#endif

#endif
