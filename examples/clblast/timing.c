/* Times sgemm and sgemv through CLBlast's interface. Run it without and with the drop-in:
 *
 *   cc -O2 examples/clblast/timing.c -o timing -lclblast -lOpenCL
 *   ./timing NVIDIA 1024       (a part of the platform's name, and the size)
 *   LD_PRELOAD=~/.local/lib/libblastune-clblast.so ./timing NVIDIA 1024
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_PLATFORMS = 16, CALLS = 20 };

static void check(int status, const char *doing) {
  if (status == 0) return;
  fprintf(stderr, "%s failed with status %d\n", doing, status);
  exit(1);
}

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + 1e-9 * t.tv_nsec;
}

static cl_device_id find_device(const char *platform_name) {
  cl_platform_id platforms[MOST_PLATFORMS];
  cl_uint count;
  check(clGetPlatformIDs(MOST_PLATFORMS, platforms, &count), "listing the platforms");
  for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) {
    char name[256] = "";
    cl_device_id device;
    clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
    if (strstr(name, platform_name) && clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL) == 0) return device;
  }
  fprintf(stderr, "no platform's name contains \"%s\"; \"tune devices\" lists them\n", platform_name);
  exit(1);
}

/* best_time is the shortest time, in seconds, of one call and its wait. */
static double best_time(cl_command_queue queue, bool gemm, size_t n, cl_mem a, cl_mem b, cl_mem c) {
  const CLBlastLayout rows = CLBlastLayoutRowMajor;
  const CLBlastTranspose plain = CLBlastTransposeNo;
  double best = 0;
  for (int i = 0; i < CALLS; i++) {
    const double start = now();
    if (gemm) check(CLBlastSgemm(rows, plain, plain, n, n, n, 1, a, 0, n, b, 0, n, 0, c, 0, n, &queue, NULL), "sgemm");
    else check(CLBlastSgemv(rows, plain, n, n, 1, a, 0, n, b, 0, 1, 0, c, 0, 1, &queue, NULL), "sgemv");
    check(clFinish(queue), "waiting");
    const double took = now() - start;
    if (i == 0 || took < best) best = took;
  }
  return best;
}

int main(int argc, char **argv) {
  const long n = argc == 3 ? atol(argv[2]) : 0;
  if (n < 1 || n > 16384) {
    fprintf(stderr, "usage: %s PLATFORM SIZE, with a size from 1 to 16384\n", argv[0]);
    return 2;
  }
  cl_int status;
  cl_device_id device = find_device(argv[1]);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "making a context");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  check(status, "making a queue");

  float *values = malloc(n * n * sizeof(float));
  check(values ? 0 : CL_OUT_OF_HOST_MEMORY, "allocating a matrix");
  for (long i = 0; i < n * n; i++) values[i] = rand() / (float)RAND_MAX - 0.5f;
  cl_mem matrices[3];
  for (int i = 0; i < 3; i++) {
    matrices[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, n * n * sizeof(float), values, &status);
    check(status, "making a buffer");
  }
  free(values);

  printf("sgemm %ld: %.1f us\n", n, 1e6 * best_time(queue, true, n, matrices[0], matrices[1], matrices[2]));
  printf("sgemv %ld: %.1f us\n", n, 1e6 * best_time(queue, false, n, matrices[0], matrices[1], matrices[2]));
  return 0;
}
