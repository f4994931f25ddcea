#ifndef BUFFERS_H
#define BUFFERS_H

#include <stdint.h>

#include "arguments.h"

struct buffer_info {
  int32_t status; /* an OpenCL error code; unless it is 0, the rest means nothing */
  uint64_t flags;
  size_t size, origin;
  uintptr_t context, parent, host_pointer;
  /* 0 unless the buffer is watched. No two buffers at one address have the same. */
  uint64_t serial;
};

/* Describes the buffer of each of a call's operands that has one. query is the address of clGetMemObjectInfo. */
void inspect_buffers(uintptr_t query, const struct arguments *args, struct buffer_info infos[MAX_OPERANDS]);

/* Asks the driver to say when the buffer is destroyed, so that it gets a serial. That may fail, which
 * costs only time. set_callback is the address of clSetMemObjectDestructorCallback. */
void watch_buffer(uintptr_t set_callback, cl_mem mem);

#endif
