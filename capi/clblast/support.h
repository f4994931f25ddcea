// What the drop-in's routines share: CLBlast's types as Blastune's, and Blastune's failures as
// CLBlast's status codes. All of CLBlast's declarations come from its own headers.
#ifndef BLASTUNE_CLBLAST_SUPPORT_H
#define BLASTUNE_CLBLAST_SUPPORT_H

#define CL_TARGET_OPENCL_VERSION 120

#include <clblast.h>
#include <clblast_c.h>
#include <clblast_half.h>

#include <algorithm>
#include <complex>
#include <cstdint>
#include <initializer_list>

#include "../blastune.h"

#pragma GCC visibility push(hidden)

namespace dropin {

using clblast::StatusCode;
using float2 = std::complex<float>;
using double2 = std::complex<double>;

template <typename T> constexpr blastune_precision precision{};
template <> inline constexpr blastune_precision precision<half> = BLASTUNE_F16;
template <> inline constexpr blastune_precision precision<float> = BLASTUNE_F32;
template <> inline constexpr blastune_precision precision<double> = BLASTUNE_F64;
template <> inline constexpr blastune_precision precision<float2> = BLASTUNE_C64;
template <> inline constexpr blastune_precision precision<double2> = BLASTUNE_C128;

// real_offset restates an offset in elements as one in real numbers. It saturates.
template <typename T> size_t real_offset(size_t offset) {
  constexpr bool is_complex = precision<T> == BLASTUNE_C64 || precision<T> == BLASTUNE_C128;
  return is_complex ? 2 * std::min(offset, SIZE_MAX / 2) : offset;
}

// The options of CLBlast's two interfaces and of Blastune's all have the values of CBLAS.
inline blastune_layout option(clblast::Layout o) { return static_cast<blastune_layout>(o); }
inline blastune_transpose option(clblast::Transpose o) { return static_cast<blastune_transpose>(o); }
inline blastune_uplo option(clblast::Triangle o) { return static_cast<blastune_uplo>(o); }
inline blastune_diag option(clblast::Diagonal o) { return static_cast<blastune_diag>(o); }
inline blastune_side option(clblast::Side o) { return static_cast<blastune_side>(o); }

// In its rank-k updates, CLBlast takes either transposition as the one that the routine allows.
inline blastune_transpose option(clblast::Transpose o, blastune_transpose allowed) {
  return o == clblast::Transpose::kYes || o == clblast::Transpose::kConjugate ? allowed : option(o);
}

// Scalar holds alpha or beta as Blastune takes it, for as long as the call's expression lasts.
template <typename T> struct Scalar {
  explicit Scalar(T given) : value(given) {}
  operator blastune_scalar() const { return &value; }
  T value;
};

template <> struct Scalar<half> : Scalar<float> {
  explicit Scalar(half given) : Scalar<float>(HalfToFloat(given)) {}
};

// cpp turns an argument of CLBlast's C interface into that of its C++ interface.
template <typename T> T cpp(T value) { return value; }
inline float2 cpp(cl_float2 z) { return {z.s[0], z.s[1]}; }
inline double2 cpp(cl_double2 z) { return {z.s[0], z.s[1]}; }
inline const float2 *cpp(const cl_float2 *z) { return reinterpret_cast<const float2 *>(z); }
inline const double2 *cpp(const cl_double2 *z) { return reinterpret_cast<const double2 *>(z); }
inline clblast::Layout cpp(CLBlastLayout o) { return static_cast<clblast::Layout>(o); }
inline clblast::Transpose cpp(CLBlastTranspose o) { return static_cast<clblast::Transpose>(o); }
inline clblast::Triangle cpp(CLBlastTriangle o) { return static_cast<clblast::Triangle>(o); }
inline clblast::Diagonal cpp(CLBlastDiagonal o) { return static_cast<clblast::Diagonal>(o); }
inline clblast::Side cpp(CLBlastSide o) { return static_cast<clblast::Side>(o); }

// fromC calls a routine of the C++ interface for the C interface.
template <auto routine, typename... Args> CLBlastStatusCode fromC(Args... args) {
  return static_cast<CLBlastStatusCode>(routine(cpp(args)...));
}

// Limits lists the arguments that CLBlast refuses if they are 0, though Blastune takes that.
struct Limits {
  std::initializer_list<size_t> sizes;
  // x comes first. CLBlast reports any other vector as y.
  std::initializer_list<size_t> increments = {};
  size_t batch_count = 1;
};

// check begins every routine.
StatusCode check(const cl_command_queue *queue, const Limits &limits);

// status gives CLBlast's code for the outcome of the thread's last call of Blastune.
StatusCode status(blastune_status outcome, blastune_precision precision, cl_command_queue queue);

// run checks a call as CLBlast does, and then makes it.
template <typename T, typename Call> StatusCode run(cl_command_queue *queue, const Limits &limits, Call call) {
  const StatusCode refusal = check(queue, limits);
  return refusal != StatusCode::kSuccess ? refusal : status(call(), precision<T>, *queue);
}

}  // namespace dropin

#pragma GCC visibility pop

// Groups of parameters, and the arguments that pass them on.
#define AT(name) cl_mem name, size_t name##_offset
#define VECTOR(name) AT(name), size_t name##_inc
#define MATRIX(name) AT(name), size_t name##_ld
#define BATCH(name) MATRIX(name), size_t name##_stride
#define QUEUE cl_command_queue *queue, cl_event *event

#define PASS_AT(name) name, name##_offset
#define PASS_VECTOR(name) PASS_AT(name), name##_inc
#define PASS_MATRIX(name) PASS_AT(name), name##_ld
#define PASS_BATCH(name) PASS_MATRIX(name), name##_stride

// Instantiates one of CLBlast's templates. If its definition here differed from CLBlast's
// declaration, the name would be ambiguous and this would not compile.
#define INSTANTIATE(...) template decltype(__VA_ARGS__) __VA_ARGS__

#endif
