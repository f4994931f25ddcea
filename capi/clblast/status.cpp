#include <cstdint>
#include <cstdio>
#include <string_view>

#include "support.h"

namespace dropin {
namespace {

// Codes are what CLBlast says of one of Blastune's parameters.
struct Codes {
  std::string_view argument;
  StatusCode invalid, too_small = StatusCode::kInvalidValue;
};

constexpr Codes codes_by_argument[] = {
    {"a", StatusCode::kInvalidMatrixA, StatusCode::kInsufficientMemoryA},
    {"b", StatusCode::kInvalidMatrixB, StatusCode::kInsufficientMemoryB},
    {"c", StatusCode::kInvalidMatrixC, StatusCode::kInsufficientMemoryC},
    {"x", StatusCode::kInvalidVectorX, StatusCode::kInsufficientMemoryX},
    {"y", StatusCode::kInvalidVectorY, StatusCode::kInsufficientMemoryY},
    {"z", StatusCode::kInvalidVectorY, StatusCode::kInsufficientMemoryY},
    {"result", StatusCode::kInvalidVectorScalar, StatusCode::kInsufficientMemoryScalar},
    {"a_ld", StatusCode::kInvalidLeadDimA},
    {"b_ld", StatusCode::kInvalidLeadDimB},
    {"c_ld", StatusCode::kInvalidLeadDimC},
    {"queue", StatusCode::kInvalidCommandQueue},
};

bool lacks_doubles(cl_command_queue queue) {
  cl_device_id device;
  cl_device_fp_config config;
  return clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, nullptr) == CL_SUCCESS &&
         clGetDeviceInfo(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof config, &config, nullptr) == CL_SUCCESS &&
         config == 0;
}

// A size_t past the largest ptrdiff_t would reach Blastune as a negative number.
bool positive(size_t n) { return n > 0 && n <= PTRDIFF_MAX; }

}  // namespace

StatusCode check(const cl_command_queue *queue, const Limits &limits) {
  // A program written for CLBlast never calls blastune_release.
  [[maybe_unused]] static const bool once = (blastune_release_idle_queues(), true);

  if (!queue || !*queue) return StatusCode::kInvalidCommandQueue;
  if (!positive(limits.batch_count)) return StatusCode::kInvalidBatchCount;
  for (size_t size : limits.sizes) {
    if (!positive(size)) return StatusCode::kInvalidDimension;
  }
  StatusCode refusal = StatusCode::kInvalidIncrementX;
  for (size_t increment : limits.increments) {
    if (!positive(increment)) return refusal;
    refusal = StatusCode::kInvalidIncrementY;
  }
  return StatusCode::kSuccess;
}

StatusCode status(blastune_status outcome, blastune_precision precision, cl_command_queue queue) {
  if (outcome == BLASTUNE_SUCCESS) return StatusCode::kSuccess;
  for (const Codes &codes : codes_by_argument) {
    if (codes.argument == blastune_last_error_argument()) {
      return outcome == BLASTUNE_BUFFER_TOO_SMALL ? codes.too_small : codes.invalid;
    }
  }
  const bool doubles = precision == BLASTUNE_F64 || precision == BLASTUNE_C128;
  if (outcome == BLASTUNE_UNSUPPORTED && doubles && lacks_doubles(queue)) return StatusCode::kNoDoublePrecision;

  // The remaining codes do not name the cause, and the program cannot ask for it.
  std::fprintf(stderr, "blastune-clblast: %s\n", blastune_last_error());
  switch (outcome) {
    case BLASTUNE_UNSUPPORTED:
      return StatusCode::kOpenCLOutOfResources;
    case BLASTUNE_FAILED:
      return StatusCode::kUnknownError;
    default:
      return outcome < 0 ? static_cast<StatusCode>(outcome) : StatusCode::kInvalidValue;
  }
}

}  // namespace dropin
