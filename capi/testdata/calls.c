/* Calls the library on the first device of the platform that argv[1] names. */
#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 120
#include <blastune.h>

#include <CL/cl.h>
#include <complex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define CHECK(condition)                                                                    \
  if (!(condition)) {                                                                       \
    printf("line %d: %s (last error: %s)\n", __LINE__, #condition, blastune_last_error()); \
    exit(1);                                                                                \
  }
#define OK(call) CHECK((call) == 0)
#define REFUSED(status, words, call) CHECK((call) == (status) && strstr(blastune_last_error(), words))
#define BUFFER(type, ...) buffer((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))
#define HOLDS(mem, type, ...)                                                               \
  {                                                                                         \
    type want[] = {__VA_ARGS__}, got[sizeof want / sizeof *want];                           \
    OK(clFinish(queue));                                                                    \
    OK(clEnqueueReadBuffer(queue, mem, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL));        \
    for (size_t at = 0; at < sizeof want / sizeof *want; at++) CHECK(got[at] == want[at]); \
  }

#define F32 BLASTUNE_F32
#define C64 BLASTUNE_C64
#define ROWS BLASTUNE_ROW_MAJOR
#define COLS BLASTUNE_COL_MAJOR
#define N BLASTUNE_NO_TRANS
#define T BLASTUNE_TRANS
#define H BLASTUNE_CONJ_TRANS

typedef float complex cfloat;

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static const float zero = 0, one = 1, two = 2;

static cl_mem buffer(void *values, size_t size) {
  cl_mem mem = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, values, NULL);
  CHECK(mem);
  return mem;
}

static cl_device_id device_of(const char *platform) {
  cl_platform_id platforms[16];
  cl_uint count;
  OK(clGetPlatformIDs(16, platforms, &count));
  for (cl_uint i = 0; i < count && i < 16; i++) {
    char name[256];
    cl_device_id found;
    OK(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
    if (strstr(name, platform) && clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &found, NULL) == 0) return found;
  }
  return NULL;
}

static void level1(void) {
  cl_mem x = BUFFER(float, 9, 1, 9, 2), y = BUFFER(float, 10, 20), z = BUFFER(cfloat, 1 + 2 * I, 0, 0);
  cl_event event = NULL;
  OK(blastune_axpy(F32, 2, &two, x, 1, -2, y, 0, 1, queue, &event));
  OK(clWaitForEvents(1, &event));
  OK(clReleaseEvent(event));
  HOLDS(y, float, 14, 22);
  OK(blastune_dot(C64, 1, z, 1, z, 0, 1, z, 0, 1, queue, NULL));
  OK(blastune_dotc(C64, 1, z, 2, z, 0, 1, z, 0, 1, queue, NULL));
  HOLDS(z, cfloat, 1 + 2 * I, -3 + 4 * I, 5);
}

static void level2(void) {
  cl_mem a = BUFFER(float, 1, 2, 3, 4, 5, 6), x = BUFFER(float, 1, 10, 100), y = BUFFER(float, 0, 0, 0);
  OK(blastune_gemv(F32, ROWS, N, 2, 3, &one, a, 0, 3, x, 0, 1, &zero, y, 0, 1, queue, NULL));
  HOLDS(y, float, 321, 654, 0);
  OK(blastune_gemv(F32, COLS, T, 2, 3, &one, a, 0, 2, x, 0, 1, &one, y, 0, 1, queue, NULL));
  HOLDS(y, float, 342, 697, 65);
}

static void level3(void) {
  cl_mem a = BUFFER(float, 1, 2, 3, 4), b = BUFFER(float, 1, 10, 100, 1000), c = BUFFER(float, 0, 0, 0, 0);
  OK(blastune_gemm(F32, COLS, N, N, 2, 2, 2, &one, a, 0, 2, b, 0, 2, &zero, c, 0, 2, queue, NULL));
  HOLDS(c, float, 31, 42, 3100, 4200);
  OK(blastune_gemm_batched(F32, ROWS, N, N, 1, 2, 2, &two, a, 0, 2, 2, b, 0, 2, 0, &zero, c, 0, 2, 2, 2, queue, NULL));
  HOLDS(c, float, 402, 4020, 806, 8060);
  cl_mem z = BUFFER(cfloat, 1 + 2 * I, 1);
  OK(blastune_gemm(C64, ROWS, H, N, 1, 1, 1, &(cfloat){I}, z, 0, 1, z, 0, 1, &(cfloat){2}, z, 1, 1, queue, NULL));
  HOLDS(z, cfloat, 1 + 2 * I, 2 + 5 * I);
}

static void typed_calls(void) {
  cl_mem x = BUFFER(float, 1, 2), y = BUFFER(float, 10, 20), z = BUFFER(cfloat, 1 + 2 * I);
  OK(blastune_saxpby(2, 3, x, 0, 1, 2, y, 0, 1, queue, NULL));
  HOLDS(y, float, 23, 46);
  OK(blastune_cgemm(ROWS, H, N, 1, 1, 0, (blastune_complex_float){1, 0}, NULL, 0, 1, NULL, 0, 1, (blastune_complex_float){0, 2}, z, 0, 1, queue, NULL));
  HOLDS(z, cfloat, -4 + 2 * I);
  cl_mem halves = BUFFER(uint16_t, 0x4000, 0x4200, 0x3c00); /* 2, 3 and 1 */
  OK(blastune_hgemm(ROWS, N, N, 1, 1, 1, 0.5f, halves, 0, 1, halves, 1, 1, 4, halves, 2, 1, queue, NULL));
  HOLDS(halves, uint16_t, 0x4000, 0x4200, 0x4700);
  OK(blastune_haxpy(1, 0.5f, halves, 0, 1, halves, 1, 1, queue, NULL));
  OK(blastune_hdot(2, x, 0, halves, 0, 1, halves, 1, 1, queue, NULL));
  HOLDS(x, float, 2 * 4 + 4 * 7);
}

static void mixed_and_fused(void) {
  cl_mem weights = BUFFER(uint16_t, 0x3f80, 0xc000, 0x4040, 0x4080); /* 1, -2, 3 and 4 in bfloat16 */
  cl_mem x = BUFFER(float, 1, 10), c = BUFFER(float, 0, 0), bias = BUFFER(float, 0, 100, -50);
  const blastune_precision bf16 = BLASTUNE_BF16;
  blastune_epilogue e = {BLASTUNE_BIAS_PER_COL, bias, 1, BLASTUNE_RELU};
  OK(blastune_gemm_ex(F32, bf16, F32, ROWS, N, T, 1, 2, 2, 1, x, 0, 2, 0, weights, 0, 2, 0, 0, c, 0, 2, 0, 1, &e, queue, NULL));
  HOLDS(c, float, 81, 0);
  OK(blastune_gemv_ex(bf16, F32, F32, COLS, N, 2, 2, 2, weights, 0, 2, x, 0, 1, 1, c, 0, 1, NULL, queue, NULL));
  HOLDS(c, float, 81 + 62, 76);
  e = (blastune_epilogue){BLASTUNE_BIAS_PER_ROW, bias, 1, BLASTUNE_NO_ACTIVATION};
  OK(blastune_gemm_ex(F32, F32, F32, COLS, N, N, 2, 1, 1, 1, x, 0, 2, 0, x, 1, 1, 0, 0, c, 0, 2, 0, 1, &e, queue, NULL));
  HOLDS(c, float, 110, 50);
  e.bias_offset = 2;
  REFUSED(BLASTUNE_BUFFER_TOO_SMALL, "bias:", blastune_gemv_ex(bf16, F32, F32, COLS, N, 2, 2, 2, weights, 0, 2, x, 0, 1, 1, c, 0, 1, &e, queue, NULL));
  REFUSED(BLASTUNE_INVALID_ARGUMENT, "do not go together", blastune_gemv_ex(bf16, F32, bf16, COLS, N, 2, 2, 2, weights, 0, 2, x, 0, 1, 1, c, 0, 1, NULL, queue, NULL));
}

static void compiling_ahead(void) {
  const char *problems[] = {"saxpy 100", "sgemm 64x64"};
  OK(blastune_configure(queue, NULL, BLASTUNE_DEFAULT_SCRATCH, BLASTUNE_MATH_SPLIT_F16));
  OK(blastune_compile(queue, problems, 1));
  REFUSED(BLASTUNE_INVALID_ARGUMENT, "problems: invalid argument: number 1", blastune_compile(queue, problems, 2));
  REFUSED(BLASTUNE_INVALID_ARGUMENT, "problems", blastune_compile(queue, NULL, 1));
  REFUSED(BLASTUNE_INVALID_ARGUMENT, "math", blastune_configure(queue, NULL, 0, 7));
}

/* The header lists these. */
static void differences_from_the_reference(void) {
  cl_mem x = BUFFER(float, 1, -5, 5, 2), sum = BUFFER(float, 9), index = BUFFER(int64_t, 9);
  OK(blastune_sscal(2, 2, x, 0, -3, queue, NULL));
  HOLDS(x, float, 2, -5, 5, 4);
  OK(blastune_sasum(4, sum, 0, x, 0, -1, queue, NULL));
  HOLDS(sum, float, 16);
  OK(blastune_sasum(3, sum, 0, x, 1, 0, queue, NULL));
  HOLDS(sum, float, 15);
  OK(blastune_isamax(3, index, 0, x, 0, -1, queue, NULL));
  HOLDS(index, int64_t, 0);
  REFUSED(BLASTUNE_OVERLAP, "x:", blastune_sscal(2, 2, x, 0, 0, queue, NULL));
}

static void empty_operands(void) {
  cl_mem sum = BUFFER(float, 9);
  cl_event event = NULL;
  OK(blastune_saxpy(0, 1, NULL, 0, 1, NULL, 0, 1, queue, &event));
  OK(clWaitForEvents(1, &event));
  OK(clReleaseEvent(event));
  OK(blastune_sasum(0, sum, 0, NULL, 0, 1, queue, NULL));
  HOLDS(sum, float, 0);
  OK(blastune_stpmv(ROWS, BLASTUNE_UPPER, N, BLASTUNE_UNIT, 0, NULL, 0, NULL, 0, 1, queue, NULL));
  REFUSED(BLASTUNE_INVALID_ARGUMENT, "result: invalid argument: it is NULL", blastune_sasum(0, NULL, 0, NULL, 0, 1, queue, NULL));
}

static void *fail_on_a_thread(void *unused) {
  CHECK(*blastune_last_error() == 0);
  REFUSED(BLASTUNE_INVALID_ARGUMENT, "queue", blastune_axpy(F32, 0, &one, NULL, 0, 1, NULL, 0, 1, NULL, NULL));
  return unused;
}

static void refusals(void) {
  cl_mem x = BUFFER(float, 1, 2), y = BUFFER(float, 3, 4);
  cl_mem foreign = clCreateBuffer(clCreateContext(NULL, 1, &device, NULL, NULL, NULL), 0, 8, NULL, NULL);
  cl_event event = (cl_event)&event;
  REFUSED(BLASTUNE_WRONG_CONTEXT, "x:", blastune_axpy(F32, 2, &one, foreign, 0, 1, y, 0, 1, queue, &event));
  CHECK(event == NULL);
  REFUSED(BLASTUNE_BUFFER_TOO_SMALL, "y: out of range: with its offset of 1 elements it needs 12 bytes, and its buffer has 8", blastune_axpy(F32, 2, &one, x, 0, 1, y, 1, 1, queue, NULL));
  REFUSED(BLASTUNE_BUFFER_TOO_SMALL, "x", blastune_axpy(F32, 2, &one, x, (size_t)-1, 1, y, 0, 1, queue, NULL));
  REFUSED(BLASTUNE_BUFFER_TOO_SMALL, "more bytes than any buffer has", blastune_axpy(F32, (size_t)-1, &one, x, 0, 1, y, 0, 1, queue, NULL));
  REFUSED(BLASTUNE_OVERLAP, "y:", blastune_axpy(F32, 2, &one, y, 0, -1, y, 0, 1, queue, NULL));
  REFUSED(BLASTUNE_INVALID_ARGUMENT, "precision", blastune_swap(BLASTUNE_F16, 2, x, 0, 1, y, 0, 1, queue, NULL));
  REFUSED(BLASTUNE_INVALID_ARGUMENT, "x: invalid argument: it is NULL", blastune_axpy(F32, 2, &one, NULL, 0, 1, y, 0, 1, queue, NULL));
  REFUSED(BLASTUNE_INVALID_ARGUMENT, "beta", blastune_gemv(F32, ROWS, N, 1, 1, &one, x, 0, 1, x, 0, 1, NULL, y, 0, 1, queue, NULL));
  REFUSED(BLASTUNE_INVALID_ARGUMENT, "layout", blastune_gemv(F32, 0, N, 1, 1, &one, x, 0, 1, x, 0, 1, &one, y, 0, 1, queue, NULL));
  REFUSED(BLASTUNE_INVALID_ARGUMENT, "a_trans", blastune_gemv(F32, ROWS, 0, 1, 1, &one, x, 0, 1, x, 0, 1, &one, y, 0, 1, queue, NULL));
  REFUSED(BLASTUNE_INVALID_ARGUMENT, "leading", blastune_gemv(F32, ROWS, N, 1, 2, &one, x, 0, 1, x, 0, 1, &one, y, 0, 1, queue, NULL));
  CHECK(strcmp(blastune_last_error_argument(), "a_ld") == 0);
  REFUSED(BLASTUNE_BUFFER_TOO_SMALL, "needs 100 bytes, and its buffer has 8", blastune_sgemv(COLS, N, 2, 3, 1, x, 3, 10, x, 0, 1, 1, y, 0, 1, queue, NULL));
  CHECK(strcmp(blastune_last_error_argument(), "a") == 0);
  REFUSED(BLASTUNE_FAILED, "missing.json", blastune_configure(queue, "missing.json", BLASTUNE_DEFAULT_SCRATCH, BLASTUNE_MATH_STRICT));
  pthread_t thread;
  OK(pthread_create(&thread, NULL, fail_on_a_thread, NULL));
  OK(pthread_join(thread, NULL));
  CHECK(strstr(blastune_last_error(), "missing.json"));
  HOLDS(y, float, 3, 4);
}

static void host_memory(void) {
  static _Alignas(16) float values[17] = {0, 1, 2};
  cl_mem mem = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 16 * sizeof *values, values + 1, NULL);
  CHECK(mem);
  OK(blastune_axpy(F32, 2, &two, mem, 0, 1, mem, 2, 1, queue, NULL));
  HOLDS(mem, float, 1, 2, 2, 4);
  REFUSED(BLASTUNE_INVALID_ARGUMENT, "not aligned", blastune_scal(C64, 1, &(cfloat){2}, mem, 0, 1, queue, NULL));
}

/* Drivers give the address of a released buffer to a new one, of any size and kind. Each
 * holds other values than the one before, so a kernel that kept the old one would show. */
static void reused_addresses(void) {
  cl_mem seen[200];
  int small[200], reused = 0;
  for (int i = 0; i < 200; i++) {
    small[i] = rand() % 2;
    cl_mem mem = seen[i] = small[i] ? BUFFER(float, 1, i) : BUFFER(float, 1, i, 0, 0);
    for (int j = 0; j < i; j++) reused += seen[j] == mem && small[i] != small[j];
    CHECK(blastune_axpy(F32, 1, &one, mem, 0, 1, mem, 3, 1, queue, NULL) == (small[i] ? BLASTUNE_BUFFER_TOO_SMALL : 0));
    OK(blastune_axpy(F32, 1, &one, mem, 0, 1, mem, 1, 1, queue, NULL));
    HOLDS(mem, float, 1, i + 1);
    OK(clReleaseMemObject(mem));
  }
  CHECK(reused);
}

/* The same for buffers that are used often enough to be watched, and differ in nothing but their values. */
static void reused_addresses_of_watched_buffers(void) {
  cl_mem seen[40];
  int reused = 0;
  for (int i = 0; i < 40; i++) {
    cl_mem mem = seen[i] = BUFFER(float, i, 0);
    for (int j = 0; j < i; j++) reused += seen[j] == mem;
    for (int call = 0; call < 50; call++) OK(blastune_saxpy(1, 1, mem, 0, 1, mem, 1, 1, queue, NULL));
    HOLDS(mem, float, i, 50 * i);
    OK(clReleaseMemObject(mem));
  }
  CHECK(reused);
}

static void sub_buffers(void) {
  static float values[1024];
  cl_mem whole = buffer(values, sizeof values);
  cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){2048, 8}, NULL);
  REFUSED(BLASTUNE_OVERLAP, "y:", blastune_axpy(F32, 2, &one, whole, 513, 1, part, 0, 1, queue, NULL));
  OK(blastune_axpy(F32, 2, &one, whole, 0, 1, part, 0, 1, queue, NULL));
  cl_mem constant = clCreateBuffer(context, CL_MEM_READ_ONLY, 8, NULL, NULL);
  REFUSED(BLASTUNE_INVALID_ARGUMENT, "read-only", blastune_axpy(F32, 2, &one, whole, 0, 1, constant, 0, 1, queue, NULL));
}

static void *add_ones(void *mem) {
  for (int i = 0; i < 100; i++) OK(blastune_axpy(F32, 1, &one, mem, 0, 1, mem, 1, 1, queue, NULL));
  return NULL;
}

static atomic_int adding;

static void *keep_configuring(void *unused) {
  do {
    OK(blastune_configure(queue, NULL, BLASTUNE_DEFAULT_SCRATCH, BLASTUNE_MATH_STRICT));
  } while (adding);
  return unused;
}

/* No call fails or is lost while another thread replaces the queue's settings. */
static void threads(void) {
  cl_mem mem = BUFFER(float, 1, 0);
  pthread_t all[8], configuring;
  adding = 1;
  OK(pthread_create(&configuring, NULL, keep_configuring, NULL));
  for (int i = 0; i < 8; i++) OK(pthread_create(&all[i], NULL, add_ones, mem));
  for (int i = 0; i < 8; i++) OK(pthread_join(all[i], NULL));
  adding = 0;
  OK(pthread_join(configuring, NULL));
  HOLDS(mem, float, 1, 800);
}

/* settled gives the sum of three reference counts once it equals want, or after five
 * seconds. Drivers keep a buffer's last command, and drop others a little late. */
static cl_uint settled(cl_mem mem, cl_uint want) {
  float value;
  cl_uint counts[3] = {0};
  OK(clFinish(queue));
  OK(clEnqueueReadBuffer(queue, mem, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
  for (int i = 0; i < (want ? 50 : 1); i++) {
    nanosleep(&(struct timespec){0, 100000000}, NULL);
    OK(clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof *counts, &counts[0], NULL));
    OK(clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof *counts, &counts[1], NULL));
    OK(clGetMemObjectInfo(mem, CL_MEM_REFERENCE_COUNT, sizeof *counts, &counts[2], NULL));
    if (counts[0] + counts[1] + counts[2] == want) break;
  }
  return counts[0] + counts[1] + counts[2];
}

static void references(void) {
  cl_mem mem = BUFFER(float, 1, 0);
  cl_uint before = settled(mem, 0);
  OK(blastune_configure(queue, NULL, 0, BLASTUNE_MATH_STRICT));
  add_ones(mem);
  CHECK(settled(mem, 0) > before);
  OK(blastune_release(queue));
  CHECK(settled(mem, before) == before);
}

int main(int argc, char **argv) {
  CHECK(argc > 1 && (device = device_of(argv[1])));
  CHECK(context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL));
  CHECK(queue = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL));
  references();
  level1();
  level2();
  level3();
  typed_calls();
  mixed_and_fused();
  compiling_ahead();
  differences_from_the_reference();
  empty_operands();
  refusals();
  host_memory();
  reused_addresses();
  reused_addresses_of_watched_buffers();
  sub_buffers();
  threads();
  OK(blastune_release(NULL));
  puts("all match");
  return 0;
}
