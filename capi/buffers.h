#ifndef BUFFERS_H
#define BUFFERS_H

#include <stdint.h>

#include "arguments.h"

struct buffer_info {
  int32_t status; /* an OpenCL error code; unless it is 0, the rest means nothing */
  uint64_t flags;
  size_t size, origin;
  uintptr_t context, parent, host_pointer;
};

/* Describes the buffer of each of a call's operands that has one. query is the address of clGetMemObjectInfo. */
void inspect_buffers(uintptr_t query, const struct arguments *args, struct buffer_info infos[MAX_OPERANDS]);

#endif
