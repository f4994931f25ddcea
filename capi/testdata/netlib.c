/* CBLAS's levels 2 and 3 on top of the C library, to be preloaded under Netlib's testers. A call
 * copies all its arrays to the device and all of them back, so the tester sees any stray write. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <blastune.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

static cl_context context;
static cl_command_queue queue;

/* The arrays of the call in progress. */
static struct { cl_mem mem; void *host; size_t bytes; } arrays[3];
static int count;

static void require(int holds, const char *what) {
  if (!holds) printf("FATAL: %s: %s\n", what, blastune_last_error()), exit(1);
}

__attribute__((constructor)) static void open_first_device(void) {
  cl_platform_id platform;
  cl_device_id device;
  require(!clGetPlatformIDs(1, &platform, NULL) && !clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "no device");
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
}

/* Copies runs of width elements, pitch apart, to a buffer of just that size. An empty array is NULL. */
static cl_mem upload(void *host, size_t element, int runs, int pitch, int width) {
  if (runs == 0 || width == 0) return NULL;
  const size_t bytes = element * ((runs - 1) * abs(pitch) + width);
  cl_mem mem = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, host, NULL);
  require(mem != NULL, "no buffer");
  arrays[count].mem = mem, arrays[count].host = host, arrays[count++].bytes = bytes;
  return mem;
}

static cl_mem upload_matrix(void *host, size_t element, int layout, int trans, int rows, int cols, int ld) {
  const int by_rows = (layout == BLASTUNE_ROW_MAJOR) == (trans == BLASTUNE_NO_TRANS);
  return upload(host, element, by_rows ? rows : cols, ld, by_rows ? cols : rows);
}

static void finish(blastune_status status) {
  require(status == BLASTUNE_SUCCESS, "a call failed");
  while (count--) {
    require(!clEnqueueReadBuffer(queue, arrays[count].mem, CL_TRUE, 0, arrays[count].bytes, arrays[count].host, 0, NULL, NULL), "read");
    clReleaseMemObject(arrays[count].mem);
  }
  count = 0;
}

/* netlib.h defines the routines of one precision from these macros:
 *   NAME(routine)           its CBLAS name
 *   PRECISION               its blastune_precision
 *   REAL                    the type of a real scalar
 *   COMPLEX                 whether the precision is complex */
#define NAME(routine) cblas_s##routine
#define PRECISION BLASTUNE_F32
#define REAL float
#define COMPLEX 0
#include "netlib.h"

#define NAME(routine) cblas_d##routine
#define PRECISION BLASTUNE_F64
#define REAL double
#define COMPLEX 0
#include "netlib.h"

#define NAME(routine) cblas_c##routine
#define PRECISION BLASTUNE_C64
#define REAL float
#define COMPLEX 1
#include "netlib.h"

#define NAME(routine) cblas_z##routine
#define PRECISION BLASTUNE_C128
#define REAL double
#define COMPLEX 1
#include "netlib.h"
