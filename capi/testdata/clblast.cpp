// Checks what CLBlast's own tests leave out: the C interface, status codes, routines that CLBlast
// only declares, and idle queues. It is linked with the drop-in alone. argv[1] names the platform.
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast.h>
#include <clblast_c.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <vector>

#define CHECK(condition) \
  if (!(condition)) std::printf("line %d: %s\n", __LINE__, #condition), std::exit(1)
#define OK(call) CHECK(static_cast<int>(call) == 0)

using Floats = std::vector<float>;
constexpr auto rows = CLBlastLayoutRowMajor;
constexpr auto plain = CLBlastTransposeNo;

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

template <typename T = float> static cl_mem buffer(std::vector<T> values) {
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T), values.data(), nullptr);
}

template <typename T = float> static bool holds(cl_mem mem, std::vector<T> want) {
  std::vector<T> got(want.size());
  OK(clEnqueueReadBuffer(queue, mem, CL_TRUE, 0, got.size() * sizeof(T), got.data(), 0, nullptr, nullptr));
  return got == want;
}

static void results() {
  cl_mem x = buffer({1, -7, 3, 4}), index = buffer<cl_uint>({9, 9, 9});
  cl_event event = nullptr;
  OK(CLBlastiSamax(4, index, 1, x, 0, 1, &queue, &event));
  OK(clWaitForEvents(1, &event));
  OK(clReleaseEvent(event));
  CHECK(holds<cl_uint>(index, {9, 1, 9}));

  OK(CLBlastCscal(1, {{0, 2}}, x, 1, 1, &queue, nullptr));
  CHECK(holds(x, {1, -7, -8, 6}));

  OK(CLBlastSrot(1, x, 0, 1, x, 1, 1, 2, 3, &queue, nullptr));
  CHECK(holds(x, {-19, -17}));
  // For each flag, the matrix's elements column by column, and what it makes of (1, 10).
  for (auto [flag, want] : {std::pair{-2.f, Floats{1, 10}}, {-1, {42, 53}}, {0, {41, 13}}, {1, {12, 49}}}) {
    cl_mem pair = buffer({1, 10});
    OK(CLBlastSrotm(1, pair, 0, 1, pair, 1, 1, buffer({0, flag, 2, 3, 4, 5}), 1, &queue, nullptr));
    CHECK(holds(pair, want));
  }

  cl_mem b = buffer({2, 14});
  OK(CLBlastStpsv(rows, CLBlastTriangleLower, plain, CLBlastDiagonalNonUnit, 2, buffer({2, 6, 4}), 0, b, 0, 1, &queue, nullptr));
  CHECK(holds(b, {1, 2}));
  OK(CLBlastStbsv(rows, CLBlastTriangleLower, plain, CLBlastDiagonalUnit, 2, 1, buffer({0, 0, 5, 0}), 0, 2, b, 0, 1, &queue, nullptr));
  CHECK(holds(b, {1, -3}));
  OK(CLBlastSomatcopy(rows, plain, 1, 2, 3, b, 0, 2, b, 0, 2, &queue, nullptr));
  CHECK(holds(b, {3, -9}));
  cl_mem write_only = clCreateBuffer(context, CL_MEM_WRITE_ONLY, 4 * sizeof(float), nullptr, nullptr);
  OK(CLBlastSomatcopy(rows, CLBlastTransposeYes, 2, 2, 2, buffer({1, 2, 3, 4}), 0, 2, write_only, 0, 2, &queue, nullptr));
  CHECK(holds(write_only, {2, 6, 4, 8}));

  cl_mem halves = buffer<cl_half>({0x4000, 0x4200, 0x3c00});  // 2, 3 and 1
  OK(CLBlastHgemm(rows, plain, plain, 1, 1, 1, 0x3800, halves, 0, 1, halves, 1, 1, 0x4400, halves, 2, 1, &queue, nullptr));
  CHECK(holds<cl_half>(halves, {0x4000, 0x4200, 0x4700}));
  OK(CLBlastHaxpy(1, 0x3800, halves, 0, 1, halves, 1, 1, &queue, nullptr));
  CHECK(holds<cl_half>(halves, {0x4000, 0x4400, 0x4700}));
}

static void batches() {
  cl_mem a = buffer({1, 2, 3}), c = buffer({0, 0, 0});
  const float twos[] = {2, 2, 2}, zeros[3] = {};
  const size_t even[] = {0, 1, 2}, same[] = {1, 1, 1}, uneven[] = {2, 0, 1}, outside[] = {0, 3, 1};
  const auto run = [&](const size_t *c_offsets) {
    return CLBlastSgemmBatched(rows, plain, plain, 1, 1, 1, twos, a, even, 1, a, same, 1, zeros, c, c_offsets, 1, 3, &queue, nullptr);
  };
  OK(run(even));
  CHECK(holds(c, {4, 8, 12}));
  OK(run(uneven));
  CHECK(holds(c, {8, 12, 4}));
  CHECK(run(outside) == CLBlastInsufficientMemoryC);
  CHECK(holds(c, {8, 12, 4}));
}

static void status_codes() {
  cl_mem a = buffer({1, 2, 3, 4}), x = buffer({1, 2}), y = buffer({1, 2});
  const auto gemv = [&](size_t m, cl_mem matrix, size_t ld, size_t x_inc, size_t y_offset, size_t y_inc) {
    return CLBlastSgemv(rows, plain, m, 2, 1, matrix, 0, ld, x, 0, x_inc, 0, y, y_offset, y_inc, &queue, nullptr);
  };
  CHECK(gemv(0, a, 2, 1, 0, 1) == CLBlastInvalidDimension);
  CHECK(gemv(2, nullptr, 2, 1, 0, 1) == CLBlastInvalidMatrixA);
  CHECK(gemv(2, a, 1, 1, 0, 1) == CLBlastInvalidLeadDimA);
  CHECK(gemv(2, a, 3, 1, 0, 1) == CLBlastInsufficientMemoryA);
  CHECK(gemv(2, a, 2, 0, 0, 1) == CLBlastInvalidIncrementX);
  CHECK(gemv(2, a, 2, 2, 0, 1) == CLBlastInsufficientMemoryX);
  CHECK(gemv(2, a, 2, 1, 0, 0) == CLBlastInvalidIncrementY);
  CHECK(gemv(2, a, 2, 1, 1, 1) == CLBlastInsufficientMemoryY);
  CHECK(CLBlastSdot(2, x, 2, a, 0, 1, a, 0, 1, &queue, nullptr) == CLBlastInsufficientMemoryScalar);
  CHECK(CLBlastiSamax(2, x, 2, a, 0, 1, &queue, nullptr) == CLBlastInsufficientMemoryScalar);
  CHECK(CLBlastSgemmStridedBatched(rows, plain, plain, 1, 1, 1, 1, a, 0, 1, 1, x, 0, 1, 1, 0, y, 0, 1, 1, 0, &queue, nullptr) ==
        CLBlastInvalidBatchCount);
  CHECK(clblast::Scal<float>(2, 1, x, 0, 1, nullptr) == clblast::StatusCode::kInvalidCommandQueue);
  CHECK(clblast::Axpy<float>(2, 1, a, 0, 1, a, 1, 1, &queue) == clblast::StatusCode::kInvalidValue);
  CHECK(holds(y, {1, 2}));
}

static cl_uint references(cl_command_queue q) {
  cl_uint count;
  OK(clGetCommandQueueInfo(q, CL_QUEUE_REFERENCE_COUNT, sizeof count, &count, nullptr));
  return count;
}

// Makes a queue with one call on it. An empty product leaves no command to hold a reference.
static cl_command_queue used_queue(cl_mem mem) {
  cl_command_queue q = clCreateCommandQueue(context, device, 0, nullptr);
  OK(CLBlastSaxpy(1, 0, mem, 0, 1, mem, 1, 1, &q, nullptr));
  return q;
}

template <typename Condition> static bool soon(Condition holds) {
  for (int i = 0; i < 1000 && !holds(); i++) usleep(10000);
  return holds();
}

static void idle_queues() {
  cl_mem mem = buffer({1, 2});
  // This queue's work cannot end until the gate opens, so a library that waited for it would hang.
  cl_command_queue blocked = used_queue(mem), kept = used_queue(mem);
  cl_event gate = clCreateUserEvent(context, nullptr);
  OK(clEnqueueBarrierWithWaitList(blocked, 1, &gate, nullptr));
  CHECK(references(kept) > 1);
  std::vector<cl_command_queue> others;
  for (int i = 0; i < 66; i++) others.push_back(used_queue(mem));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(soon([&] { return references(kept) == 1; }));
  CHECK(references(others.back()) > 1);

  // Each queue holds its context, so that count shows when released queues are gone.
  const auto in_context = [] {
    cl_uint count;
    OK(clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, nullptr));
    return count;
  };
  const cl_uint before = in_context();
  for (cl_command_queue q : others) OK(clReleaseCommandQueue(q));
  OK(CLBlastSaxpy(1, 1, mem, 0, 1, mem, 1, 1, &kept, nullptr));
  OK(clFinish(kept));
  CHECK(soon([&] { return in_context() + 60 < before; }));
  CHECK(holds(mem, {1, 3}));
}

int main(int argc, char **argv) {
  cl_platform_id platforms[16];
  cl_uint count;
  OK(clGetPlatformIDs(16, platforms, &count));
  for (cl_uint i = 0; i < count && i < 16 && !device; i++) {
    char name[256];
    OK(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, nullptr));
    if (argc > 1 && std::strstr(name, argv[1])) clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  }
  CHECK(context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr));
  CHECK(queue = clCreateCommandQueue(context, device, 0, nullptr));
  results();
  batches();
  status_codes();
  idle_queues();

  // The test finds this last call in the trace, once: neither lost at exit, nor written by the child too.
  OK(CLBlastSscal(3, 2, buffer({1, 2, 3}), 0, 1, &queue, nullptr));
  OK(clFinish(queue));
  if (const pid_t child = fork(); child == 0) {
    std::exit(0);
  } else {
    CHECK(waitpid(child, nullptr, 0) == child);
  }
  std::puts("all match");
}
