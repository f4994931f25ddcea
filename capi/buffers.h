#ifndef BUFFERS_H
#define BUFFERS_H

#include <stddef.h>
#include <stdint.h>

struct buffer_info {
  int32_t status; /* an OpenCL error code; unless it is 0, the rest means nothing */
  uint64_t flags;
  size_t size, origin;
  uintptr_t context, parent, host_pointer;
};

/* Describes a cl_mem. query is the address of clGetMemObjectInfo. */
struct buffer_info inspect_buffer(uintptr_t query, uintptr_t mem);

#endif
