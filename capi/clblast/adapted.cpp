// The routines of CLBlast that are not one call of Blastune with the same arguments.
#include <algorithm>
#include <cstdint>

#include "support.h"

using namespace dropin;

namespace {

// Checks that a buffer holds, from the offset on, runs of width elements whose starts
// are pitch apart. It gives the code that CLBlast has for the operand's fault.
template <typename T>
StatusCode fits(cl_mem buffer, size_t offset, size_t runs, size_t pitch, size_t width, StatusCode invalid,
                StatusCode too_small) {
  size_t bytes, end;
  if (!buffer || clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, nullptr) != CL_SUCCESS) return invalid;
  const bool overflows = __builtin_mul_overflow(runs - 1, pitch, &end) || __builtin_add_overflow(end, width, &end) ||
                         __builtin_add_overflow(end, offset, &end);
  return overflows || end > bytes / sizeof(T) ? too_small : StatusCode::kSuccess;
}

// Checks the last of a batch's matrices in the buffer, each of which is rows by cols after op.
template <typename T>
StatusCode matrices_fit(cl_mem buffer, const size_t *offsets, size_t count, size_t ld, clblast::Layout layout,
                        clblast::Transpose op, size_t rows, size_t cols, StatusCode invalid, StatusCode too_small) {
  if ((layout == clblast::Layout::kColMajor) == (op == clblast::Transpose::kNo)) std::swap(rows, cols);
  return fits<T>(buffer, *std::max_element(offsets, offsets + count), rows, ld, cols, invalid, too_small);
}

StatusCode first_failure(std::initializer_list<StatusCode> codes) {
  for (StatusCode code : codes) {
    if (code != StatusCode::kSuccess) return code;
  }
  return StatusCode::kSuccess;
}

template <typename T> bool all_equal(const T *values, size_t count) {
  return std::all_of(values, values + count, [&](T value) { return value == values[0]; });
}

bool evenly_spaced(const size_t *offsets, size_t count) {
  for (size_t i = 1; i < count; i++) {
    if (offsets[i] < offsets[i - 1] || offsets[i] - offsets[i - 1] != offsets[1] - offsets[0]) return false;
  }
  return true;
}

// Runs item(i, event) for each item of a batch. Blastune keeps a queue's calls in order, so the
// last one's event stands for all.
template <typename Item> StatusCode each_item(size_t count, cl_event *event, Item item) {
  StatusCode code = StatusCode::kSuccess;
  for (size_t i = 0; i < count && code == StatusCode::kSuccess; i++) code = item(i, i + 1 == count ? event : nullptr);
  return code;
}

}  // namespace

namespace clblast {

// CLBlast's index has 32 bits and Blastune's 64, so it passes through a buffer of its own.
template <typename T> StatusCode Amax(size_t n, AT(result), VECTOR(x), QUEUE) {
  StatusCode code = first_failure({
      check(queue, {{n}, {x_inc}}),
      n - 1 > UINT32_MAX ? StatusCode::kInvalidDimension : StatusCode::kSuccess,
      fits<cl_uint>(PASS_AT(result), 1, 1, 1, StatusCode::kInvalidVectorScalar, StatusCode::kInsufficientMemoryScalar),
  });
  if (code != StatusCode::kSuccess) return code;

  cl_context context;
  cl_int error = clGetCommandQueueInfo(*queue, CL_QUEUE_CONTEXT, sizeof context, &context, nullptr);
  cl_mem index = error ? nullptr : clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(cl_long), nullptr, &error);
  if (error) return static_cast<StatusCode>(error);

  cl_event found;
  code = status(blastune_iamax(precision<T>, n, index, 0, PASS_VECTOR(x), *queue, &found), precision<T>, *queue);
  if (code == StatusCode::kSuccess) {
    constexpr size_t low_half = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 0 : sizeof(cl_uint);
    code = static_cast<StatusCode>(clEnqueueCopyBuffer(*queue, index, result, low_half, result_offset * sizeof(cl_uint),
                                                       sizeof(cl_uint), 1, &found, event));
    clReleaseEvent(found);
  }
  clReleaseMemObject(index);
  return code;
}

// The flag and the matrix are in device memory, and Blastune takes them from the host. So
// this routine alone waits, for the commands before it.
template <typename T> StatusCode Rotm(size_t n, VECTOR(x), VECTOR(y), AT(param), QUEUE) {
  T p[5];  // the flag, then the matrix column by column
  const StatusCode code = first_failure({
      check(queue, {{n}, {x_inc, y_inc}}),
      fits<T>(PASS_AT(param), 1, 1, std::size(p), StatusCode::kInvalidVectorScalar, StatusCode::kInsufficientMemoryScalar),
  });
  if (code != StatusCode::kSuccess) return code;
  if (cl_int error = clEnqueueReadBuffer(*queue, param, CL_TRUE, param_offset * sizeof(T), sizeof p, p, 0, nullptr, nullptr)) {
    return static_cast<StatusCode>(error);
  }
  double h[] = {p[1], p[3], p[2], p[4]};
  if (p[0] == -2 || p[0] == 0) h[0] = h[3] = 1;
  if (p[0] == -2) h[1] = h[2] = 0;
  if (p[0] == 1) h[1] = 1, h[2] = -1;
  return status(blastune_rotm(precision<T>, n, PASS_VECTOR(x), PASS_VECTOR(y), h, *queue, event), precision<T>, *queue);
}

// B = alpha op(A), where A is m by n. A gemm with k = 0 does the scaling.
template <typename T>
StatusCode Omatcopy(Layout layout, Transpose a_trans, size_t m, size_t n, T alpha, MATRIX(a), MATRIX(b), QUEUE) {
  cl_mem_flags flags = 0;
  clGetMemObjectInfo(b, CL_MEM_FLAGS, sizeof flags, &flags, nullptr);  // a bad buffer is reported below
  if (flags & CL_MEM_WRITE_ONLY && alpha != T(1) && m > 0 && n > 0) {
    // Scaling reads the result, so that is made in a buffer of its own.
    const size_t rows = a_trans == Transpose::kNo ? m : n, cols = a_trans == Transpose::kNo ? n : m;
    const size_t ld = layout == Layout::kRowMajor ? cols : rows;
    cl_context context = nullptr;
    clGetMemObjectInfo(b, CL_MEM_CONTEXT, sizeof context, &context, nullptr);
    const cl_mem scaled = clCreateBuffer(context, CL_MEM_READ_WRITE, m * n * sizeof(T), nullptr, nullptr);
    if (!scaled) return StatusCode::kTempBufferAllocFailure;
    StatusCode code = Omatcopy(layout, a_trans, m, n, alpha, PASS_MATRIX(a), scaled, 0, ld, queue, nullptr);
    if (code == StatusCode::kSuccess) code = Omatcopy(layout, Transpose::kNo, rows, cols, T(1), scaled, 0, ld, PASS_MATRIX(b), queue, event);
    clReleaseMemObject(scaled);
    return code;
  }
  return run<T>(queue, {{m, n}}, [&] {
    if (a_trans != Transpose::kNo) std::swap(m, n);
    const bool in_place = a_trans == Transpose::kNo && a == b && a_offset == b_offset && a_ld == b_ld;
    const bool scales = alpha != T(1) || in_place;
    if (!in_place) {
      const blastune_status copied = blastune_copy_matrix(precision<T>, option(layout), option(a_trans), m, n, PASS_MATRIX(a),
                                                          PASS_MATRIX(b), *queue, scales ? nullptr : event);
      if (copied != BLASTUNE_SUCCESS || !scales) return copied;
    }
    return blastune_gemm(precision<T>, option(layout), BLASTUNE_NO_TRANS, BLASTUNE_NO_TRANS, m, n, 0, Scalar(T(0)), b, 0, m,
                         b, 0, n, Scalar(alpha), PASS_MATRIX(b), *queue, event);
  });
}

template <typename T>
StatusCode AxpyBatched(size_t n, const T *alphas, cl_mem x, const size_t *x_offsets, size_t x_inc, cl_mem y,
                       const size_t *y_offsets, size_t y_inc, size_t count, QUEUE) {
  StatusCode code = check(queue, {{n}, {x_inc, y_inc}, count});
  if (code != StatusCode::kSuccess) return code;
  // No item may start unless all fit.
  code = first_failure({
      fits<T>(x, *std::max_element(x_offsets, x_offsets + count), n, x_inc, 1, StatusCode::kInvalidVectorX,
              StatusCode::kInsufficientMemoryX),
      fits<T>(y, *std::max_element(y_offsets, y_offsets + count), n, y_inc, 1, StatusCode::kInvalidVectorY,
              StatusCode::kInsufficientMemoryY),
  });
  if (code != StatusCode::kSuccess) return code;
  return each_item(count, event, [&](size_t i, cl_event *done) {
    return Axpy<T>(n, alphas[i], x, x_offsets[i], x_inc, y, y_offsets[i], y_inc, queue, done);
  });
}

// A batch with one alpha, one beta and evenly spaced matrices is one call. Any other is a call for each item.
template <typename T>
StatusCode GemmBatched(Layout layout, Transpose a_trans, Transpose b_trans, size_t m, size_t n, size_t k, const T *alphas,
                       cl_mem a, const size_t *a_offsets, size_t a_ld, cl_mem b, const size_t *b_offsets, size_t b_ld,
                       const T *betas, cl_mem c, const size_t *c_offsets, size_t c_ld, size_t count, QUEUE) {
  StatusCode code = check(queue, {{m, n, k}, {}, count});
  if (code != StatusCode::kSuccess) return code;
  if (count > 1 && all_equal(alphas, count) && all_equal(betas, count) && evenly_spaced(a_offsets, count) &&
      evenly_spaced(b_offsets, count) && evenly_spaced(c_offsets, count)) {
    return GemmStridedBatched<T>(layout, a_trans, b_trans, m, n, k, alphas[0],
                                 a, a_offsets[0], a_ld, a_offsets[1] - a_offsets[0],
                                 b, b_offsets[0], b_ld, b_offsets[1] - b_offsets[0], betas[0],
                                 c, c_offsets[0], c_ld, c_offsets[1] - c_offsets[0], count, queue, event);
  }
  // No item may start unless all fit.
  code = first_failure({
      matrices_fit<T>(a, a_offsets, count, a_ld, layout, a_trans, m, k, StatusCode::kInvalidMatrixA,
                      StatusCode::kInsufficientMemoryA),
      matrices_fit<T>(b, b_offsets, count, b_ld, layout, b_trans, k, n, StatusCode::kInvalidMatrixB,
                      StatusCode::kInsufficientMemoryB),
      matrices_fit<T>(c, c_offsets, count, c_ld, layout, Transpose::kNo, m, n, StatusCode::kInvalidMatrixC,
                      StatusCode::kInsufficientMemoryC),
  });
  if (code != StatusCode::kSuccess) return code;
  return each_item(count, event, [&](size_t i, cl_event *done) {
    return Gemm<T>(layout, a_trans, b_trans, m, n, k, alphas[i], a, a_offsets[i], a_ld, b, b_offsets[i], b_ld, betas[i], c,
                   c_offsets[i], c_ld, queue, done);
  });
}

// Blastune keeps its own scratch memory, so gemm needs no temporary buffer and ignores any.
template <typename T>
StatusCode GemmTempBufferSize(Layout, Transpose, Transpose, size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t,
                              size_t, cl_command_queue *, size_t &bytes) {
  bytes = 0;
  return StatusCode::kSuccess;
}

}  // namespace clblast

// Each macro below defines routines of both interfaces for one precision: its letter, its type in
// C++, and its type in C.

#define GEMM_FAMILY(letter, T, C)                                                                                      \
  INSTANTIATE(clblast::GemmBatched<T>);                                                                                \
  INSTANTIATE(clblast::GemmTempBufferSize<T>);                                                                         \
  CLBlastStatusCode CLBlast##letter##gemmBatched(                                                                      \
      CLBlastLayout layout, CLBlastTranspose a_trans, CLBlastTranspose b_trans, size_t m, size_t n, size_t k,          \
      const C *alphas, cl_mem a, const size_t *a_offsets, size_t a_ld, cl_mem b, const size_t *b_offsets, size_t b_ld, \
      const C *betas, cl_mem c, const size_t *c_offsets, size_t c_ld, size_t count, QUEUE) {                           \
    return fromC<clblast::GemmBatched<T>>(layout, a_trans, b_trans, m, n, k, alphas, a, a_offsets, a_ld, b, b_offsets, \
                                          b_ld, betas, c, c_offsets, c_ld, count, queue, event);                       \
  }                                                                                                                    \
  CLBlastStatusCode CLBlast##letter##gemmWithTempBuffer(                                                               \
      CLBlastLayout layout, CLBlastTranspose a_trans, CLBlastTranspose b_trans, size_t m, size_t n, size_t k, C alpha, \
      MATRIX(a), MATRIX(b), C beta, MATRIX(c), QUEUE, cl_mem) {                                                        \
    return CLBlast##letter##gemm(layout, a_trans, b_trans, m, n, k, alpha, PASS_MATRIX(a), PASS_MATRIX(b), beta,       \
                                 PASS_MATRIX(c), queue, event);                                                        \
  }                                                                                                                    \
  CLBlastStatusCode CLBlast##letter##GemmTempBufferSize(CLBlastLayout, CLBlastTranspose, CLBlastTranspose, size_t,     \
                                                        size_t, size_t, size_t, size_t, size_t, size_t, size_t,        \
                                                        size_t, cl_command_queue *, size_t *bytes) {                   \
    *bytes = 0;                                                                                                        \
    return CLBlastSuccess;                                                                                             \
  }

#define ALL_FIVE(letter, T, C)                                                                                         \
  GEMM_FAMILY(letter, T, C)                                                                                            \
  INSTANTIATE(clblast::Amax<T>);                                                                                       \
  INSTANTIATE(clblast::AxpyBatched<T>);                                                                                \
  CLBlastStatusCode CLBlasti##letter##amax(size_t n, AT(result), VECTOR(x), QUEUE) {                                   \
    return fromC<clblast::Amax<T>>(n, PASS_AT(result), PASS_VECTOR(x), queue, event);                                  \
  }                                                                                                                    \
  CLBlastStatusCode CLBlast##letter##axpyBatched(size_t n, const C *alphas, cl_mem x, const size_t *x_offsets,         \
                                                 size_t x_inc, cl_mem y, const size_t *y_offsets, size_t y_inc,        \
                                                 size_t count, QUEUE) {                                                \
    return fromC<clblast::AxpyBatched<T>>(n, alphas, x, x_offsets, x_inc, y, y_offsets, y_inc, count, queue, event);   \
  }

#define ALL_FOUR(letter, T, C)                                                                                         \
  ALL_FIVE(letter, T, C)                                                                                               \
  INSTANTIATE(clblast::Omatcopy<T>);                                                                                   \
  CLBlastStatusCode CLBlast##letter##omatcopy(CLBlastLayout layout, CLBlastTranspose a_trans, size_t m, size_t n,      \
                                              C alpha, MATRIX(a), MATRIX(b), QUEUE) {                                  \
    return fromC<clblast::Omatcopy<T>>(layout, a_trans, m, n, alpha, PASS_MATRIX(a), PASS_MATRIX(b), queue, event);    \
  }

#define REAL(letter, T)                                                                                                \
  ALL_FOUR(letter, T, T)                                                                                               \
  INSTANTIATE(clblast::Rotm<T>);                                                                                       \
  CLBlastStatusCode CLBlast##letter##rotm(size_t n, VECTOR(x), VECTOR(y), AT(param), QUEUE) {                          \
    return fromC<clblast::Rotm<T>>(n, PASS_VECTOR(x), PASS_VECTOR(y), PASS_AT(param), queue, event);                   \
  }

ALL_FIVE(H, half, cl_half)
REAL(S, float)
REAL(D, double)
ALL_FOUR(C, float2, cl_float2)
ALL_FOUR(Z, double2, cl_double2)
